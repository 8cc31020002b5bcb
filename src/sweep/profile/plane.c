#include "sweep/profile/plane.h"

#include "base/convention.h"
#include "base/error.h"
#include "base/view.h"

#include <float.h>
#include <math.h>

/* How far a vertex may be from the plane, as a share of the template's size. */
#define FLATNESS 1e-4
/* A plane is level if its normal is within about a degree of vertical. */
#define MIN_LEVEL_COSINE 0.9998

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3])
{
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static void divide(double vector[3], double divisor)
{
    for (int k = 0; k < 3; k++)
        vector[k] /= divisor;
}

/* From the vertex at one index to that at another. */
static void offset_between(const knoll_mesh_view *view, size_t from, size_t to, double offset[3])
{
    const float *a = kn_view_position(view, kn_view_index(view, from));
    const float *b = kn_view_position(view, kn_view_index(view, to));
    for (int k = 0; k < 3; k++)
        offset[k] = (double)b[k] - (double)a[k];
}

/* Each triangle adds to the sum, whichever way it is wound. */
static void sum_normals(const knoll_mesh_view *view, double sum[3])
{
    sum[0] = sum[1] = sum[2] = 0.0;
    for (size_t i = 0; i < view->index_count; i += 3) {
        double first[3], second[3], normal[3];
        offset_between(view, i, i + 1, first);
        offset_between(view, i, i + 2, second);
        cross(first, second, normal);
        const double sign = dot(normal, sum) < 0.0 ? -1.0 : 1.0;
        for (int k = 0; k < 3; k++)
            sum[k] += sign * normal[k];
    }
}

static knoll_status check_flat(const knoll_mesh_view *view, const double normal[3],
                               knoll_error *error)
{
    double size_squared = 0.0;
    double farthest = 0.0;
    uint32_t worst = 0;
    for (size_t i = 0; i < view->index_count; i++) {
        double offset[3];
        offset_between(view, 0, i, offset);
        if (dot(offset, offset) > size_squared)
            size_squared = dot(offset, offset);
        if (fabs(dot(offset, normal)) > farthest) {
            farthest = fabs(dot(offset, normal));
            worst = kn_view_index(view, i);
        }
    }
    const float *first = kn_view_position(view, kn_view_index(view, 0));
    double rounding = 0.0;
    for (int k = 0; k < 3; k++)
        rounding += 2.0 * (double)FLT_EPSILON * fabs((double)first[k] * normal[k]);
    if (farthest > FLATNESS * sqrt(size_squared) + rounding)
        return KN_FAIL(error, KNOLL_ERROR_DATA,
                       "the template is not flat: vertex %u is %g out of the plane of vertex %u",
                       worst, farthest, kn_view_index(view, 0));
    return KNOLL_OK;
}

static void choose_axes(kn_template_plane *plane, const kn_convention *axes)
{
    const double *normal = plane->normal;
    const double south = axes->rows_run_north ? -1.0 : 1.0;
    const bool is_level = fabs(normal[axes->up_axis]) > MIN_LEVEL_COSINE;
    double upward[3] = {0.0, 0.0, 0.0};
    upward[is_level ? axes->row_axis : axes->up_axis] = is_level ? -south : 1.0;
    for (int k = 0; k < 3; k++)
        plane->y[k] = upward[k] - dot(upward, normal) * normal[k];
    divide(plane->y, sqrt(dot(plane->y, plane->y)));
    cross(plane->y, normal, plane->x);
    const bool faces_along_x = !is_level && fabs(normal[0]) > fabs(normal[axes->row_axis]);
    if ((faces_along_x ? south * plane->x[axes->row_axis] : plane->x[0]) < 0.0)
        divide(plane->x, -1.0);
    plane->v_runs_up = axes->rows_run_north;
}

knoll_status kn_template_plane_find(const knoll_mesh_view *view, knoll_convention convention,
                                    kn_template_plane *plane, knoll_error *error)
{
    sum_normals(view, plane->normal);
    const double length = sqrt(dot(plane->normal, plane->normal));
    if (length == 0.0)
        return KN_FAIL(error, KNOLL_ERROR_DATA, "the template has no area");
    divide(plane->normal, length);
    choose_axes(plane, kn_convention_of(convention));
    return check_flat(view, plane->normal, error);
}

/* It points out of the cap whichever way the template faces. One without a direction is unused. */
static void project_normal(const kn_template_plane *plane, const float given[3], float turned[3])
{
    const double normal[3] = {given[0], given[1], given[2]};
    const double length = sqrt(dot(normal, normal));
    if (!(length > 0.0 && isfinite(length)))
        return;
    turned[0] = (float)(dot(normal, plane->x) / length);
    turned[1] = (float)(dot(normal, plane->y) / length);
    turned[2] = (float)(fabs(dot(normal, plane->normal)) / length);
}

knoll_status kn_template_plane_project(const kn_template_plane *plane, const knoll_mesh_view *view,
                                       uint32_t vertex, kn_cap_vertex *projected,
                                       knoll_error *error)
{
    double position[3];
    for (int k = 0; k < 3; k++)
        position[k] = view->origin[k] + (double)kn_view_position(view, vertex)[k];
    /* Adding 0 turns -0 into 0, so that vertices in one place have the same bits. */
    const double x = dot(position, plane->x) + 0.0;
    const double y = dot(position, plane->y) + 0.0;
    if (!(fabs(x) <= KNOLL_MAX_DISTANCE && fabs(y) <= KNOLL_MAX_DISTANCE))
        return KN_FAIL(error, KNOLL_ERROR_DATA, "vertex %u of the template is farther than %g",
                       vertex, KNOLL_MAX_DISTANCE);
    *projected = (kn_cap_vertex){(float)x, (float)y, {0.0F, 0.0F, 1.0F}, 0.0F, 0.0F};
    if (view->normals)
        project_normal(plane, kn_view_normal(view, vertex), projected->normal);
    if (!view->uvs)
        return KNOLL_OK;
    const float *uv = kn_view_uv(view, vertex);
    if (!isfinite(uv[0]) || !isfinite(uv[1]))
        return KN_FAIL(error, KNOLL_ERROR_DATA, "the UV of vertex %u of the template is not finite",
                       vertex);
    projected->u = uv[0];
    projected->v = plane->v_runs_up ? 1.0F - uv[1] : uv[1];
    return KNOLL_OK;
}
