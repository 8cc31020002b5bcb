#include "core/emit.h"

#include "base/convention.h"
#include "base/error.h"
#include "base/mesh.h"

#include <string.h>

/* Repeating UVs drop whole multiples of this, which leaves a float 15 bits within a repeat. */
#define UV_WRAP 256.0

/* Positions and UVs along x or z, for each column or row of the chunk. */
typedef struct ruler {
    double origin;
    float positions[KNOLL_MAX_CHUNK_SIZE + 1];
    float uvs[KNOLL_MAX_CHUNK_SIZE + 1];
} ruler;

/* How the chunk lies on the map along x or z. */
typedef struct extent {
    int64_t first_sample, map_samples;
    int32_t cells;
    double cell_size, map_origin;
} extent;

static void mark_ruler(const knoll_grid_options *options, extent along, ruler *marks)
{
    const double first = (double)along.first_sample;
    const double offset = options->space == KNOLL_SPACE_WORLD ? first : 0.0;
    marks->origin = along.map_origin + (first - offset) * along.cell_size;
    for (int32_t i = 0; i <= along.cells; i++)
        marks->positions[i] = (float)((offset + i) * along.cell_size);

    const double repeat = options->uv_repeat / along.cell_size;
    const bool repeats = options->uv_mode == KNOLL_UV_REPEAT;
    const bool spans_chunk = options->uv_mode == KNOLL_UV_CHUNK;
    const double whole = spans_chunk ? along.cells : (double)(along.map_samples - 1);
    const double unit = repeats ? repeat : whole;
    const double start = spans_chunk ? 0.0 : first;
    const double dropped = repeats ? trunc(first / repeat / UV_WRAP) * UV_WRAP : 0.0;
    for (int32_t i = 0; i <= along.cells; i++)
        marks->uvs[i] = (float)((start + i) / unit - dropped);
}

static void emit_points(const kn_layout *layout, const kn_patch *patch, const kn_surface *surface,
                        knoll_mesh *mesh)
{
    const knoll_source *map = &layout->source;
    ruler columns;
    ruler rows;
    mark_ruler(&layout->options,
               (extent){patch->rect.x, map->width, patch->cells_x, map->cell_size, map->origin_x},
               &columns);
    mark_ruler(
        &layout->options,
        (extent){patch->rect.z, map->height, patch->cells_z, map->cell_size_z, map->origin_z},
        &rows);

    const kn_convention axes = *kn_convention_of(layout->options.convention);
    mesh->origin[0] = columns.origin;
    mesh->origin[axes.row_axis] = rows.origin;
    for (size_t i = 0; i < surface->point_count; i++) {
        const kn_point point = surface->points[i];
        float *position = mesh->positions + 3 * i;
        position[0] = columns.positions[point.x];
        position[axes.up_axis] = point.y;
        position[axes.row_axis] = rows.positions[point.z];
        mesh->uvs[2 * i] = columns.uvs[point.x];
        mesh->uvs[2 * i + 1] = rows.uvs[point.z];
    }
    kn_mesh_update_bounds(mesh);
}

static void emit_triangles(const kn_layout *layout, const kn_surface *surface, knoll_mesh *mesh)
{
    /* Swapping two axes turns the cross product round, as the other winding does. */
    const kn_convention *axes = kn_convention_of(layout->options.convention);
    memcpy(mesh->indices, surface->indices, surface->index_count * sizeof *mesh->indices);
    if (axes->front_opposes_cross != (axes->up_axis == 2)) {
        for (uint32_t i = 0; i < surface->index_count; i += 3) {
            mesh->indices[i + 1] = surface->indices[i + 2];
            mesh->indices[i + 2] = surface->indices[i + 1];
        }
    }
    mesh->submeshes[0] = (knoll_submesh){0, surface->index_count, 0};
}

static void sum_face_normals(kn_surface *surface)
{
    memset(surface->normals, 0, surface->point_count * sizeof *surface->normals);
    for (uint32_t i = 0; i < surface->index_count; i += 3) {
        const uint32_t *corners = surface->indices + i;
        const kn_point a = surface->points[corners[0]];
        const kn_point b = surface->points[corners[1]];
        const kn_point c = surface->points[corners[2]];
        const float rise_b = b.y - a.y;
        const float rise_c = c.y - a.y;
        const kn_direction face = {rise_b * (float)(c.z - a.z) - rise_c * (float)(b.z - a.z),
                                   (float)kn_doubled_area(a, b, c),
                                   rise_c * (float)(b.x - a.x) - rise_b * (float)(c.x - a.x)};
        for (int corner = 0; corner < 3; corner++) {
            kn_direction *sum = &surface->normals[corners[corner]];
            *sum = (kn_direction){sum->x + face.x, sum->y + face.y, sum->z + face.z};
        }
    }
}

/* The fall over one cell. A vertex is the corner of a cell, so it has data on one side at least. */
static float fall_across(const float *sample, ptrdiff_t step)
{
    const float both_sides = (sample[-step] - sample[step]) * 0.5F;
    if (!isnan(both_sides))
        return both_sides;
    return isnan(sample[step]) ? sample[-step] - sample[0] : sample[0] - sample[step];
}

static void take_sample_normals(const kn_patch *patch, kn_surface *surface)
{
    for (uint32_t i = 0; i < surface->point_count; i++) {
        const kn_point point = surface->points[i];
        const float *sample = patch->heights + kn_patch_index(patch, point.x, point.z);
        surface->normals[i] =
            (kn_direction){fall_across(sample, 1), 1.0F, fall_across(sample, patch->stride)};
    }
}

void kn_emit_normals(const kn_layout *layout, const kn_direction *directions, uint32_t first,
                     uint32_t count, knoll_mesh *mesh)
{
    const kn_convention axes = *kn_convention_of(layout->options.convention);
    const double per_x = 1.0 / layout->source.cell_size;
    const double per_z = 1.0 / layout->source.cell_size_z;
    /* cross(up, +X) points along growing V if Z is up, and against it if Y is. */
    const float handedness = axes.bitangent_follows_v == (axes.up_axis == 2) ? 1.0F : -1.0F;

    for (size_t i = 0; i < count; i++) {
        const double x = directions[i].x * per_x;
        const double y = directions[i].y;
        const double z = directions[i].z * per_z;
        const double scale = 1.0 / sqrt(x * x + y * y + z * z);
        float *normal = mesh->normals + 3 * (first + i);
        normal[0] = (float)(x * scale);
        normal[axes.up_axis] = (float)(y * scale);
        normal[axes.row_axis] = (float)(z * scale);
        if (!mesh->tangents)
            continue;

        /* U grows along a row, so the tangent is the ground's direction along it. */
        const double along = 1.0 / sqrt(x * x + y * y);
        float *tangent = mesh->tangents + 4 * (first + i);
        tangent[0] = (float)(y * along);
        tangent[axes.up_axis] = (float)(-x * along);
        tangent[axes.row_axis] = 0.0F;
        tangent[3] = handedness;
    }
}

knoll_status kn_emit_mesh(const kn_layout *layout, const kn_patch *patch, kn_surface *surface,
                          knoll_mesh **mesh, knoll_error *error)
{
    const kn_mesh_shape shape = {.vertex_count = surface->point_count,
                                 .index_count = surface->index_count,
                                 .submesh_count = surface->index_count ? 1 : 0,
                                 .normals = true,
                                 .uvs = true,
                                 .tangents = layout->options.tangents};
    KN_TRY(kn_mesh_allocate(&shape, &layout->allocator, mesh, error));
    emit_points(layout, patch, surface, *mesh);
    if (surface->index_count == 0)
        return KNOLL_OK;

    emit_triangles(layout, surface, *mesh);
    if (layout->options.normals == KNOLL_NORMALS_MESH)
        sum_face_normals(surface);
    else
        take_sample_normals(patch, surface);
    kn_emit_normals(layout, surface->normals, 0, surface->point_count, *mesh);
    (*mesh)->error = surface->error;
    return KNOLL_OK;
}
