#include "solid.h"

#include "support/check.h"

#include <math.h>
#include <stdlib.h>

/* Its ends are in sorted order, and `reversed` says whether it runs against that. */
typedef struct edge {
    const float *low, *high;
    bool reversed;
} edge;

double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void cross(const double a[3], const double b[3], double product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

double distance_between(const double a[3], const double b[3])
{
    const double gap[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return sqrt(dot(gap, gap));
}

static int compare_points(const float *a, const float *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left;
    const edge *b = right;
    const int order = compare_points(a->low, b->low);
    return order != 0 ? order : compare_points(a->high, b->high);
}

static size_t count_open_edges(const knoll_mesh *mesh)
{
    edge *edges = malloc(mesh->index_count * sizeof *edges);
    assert_non_null(edges);
    for (size_t i = 0; i < mesh->index_count; i++) {
        const float *from = mesh->positions + (size_t)3 * mesh->indices[i];
        const float *to = mesh->positions + (size_t)3 * mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        edges[i] = compare_points(from, to) < 0 ? (edge){from, to, false} : (edge){to, from, true};
    }
    qsort(edges, mesh->index_count, sizeof *edges, compare_edges);
    size_t open = 0;
    for (size_t first = 0, end = 0; first < mesh->index_count; first = end) {
        size_t runs[2] = {0, 0};
        for (; end < mesh->index_count && compare_edges(&edges[first], &edges[end]) == 0; end++)
            runs[edges[end].reversed]++;
        open += runs[0] != runs[1];
    }
    free(edges);
    return open;
}

static void add_triangle(solid *body, const knoll_mesh *mesh, const uint32_t indices[3])
{
    double corner[3];
    double sides[2][3];
    for (size_t axis = 0; axis < 3; axis++) {
        const double first = mesh->positions[(size_t)3 * indices[0] + axis];
        corner[axis] = first - mesh->positions[axis];
        for (int i = 0; i < 2; i++)
            sides[i][axis] = mesh->positions[(size_t)3 * indices[i + 1] + axis] - first;
    }
    double face[3];
    cross(sides[0], sides[1], face);
    body->volume += dot(corner, face) / 6;
    body->area += sqrt(dot(face, face)) / 2;
    body->degenerate += !(dot(face, face) > 0);
    body->facing_down += face[1] < 0;
    for (int i = 0; i < 3; i++) {
        const float *given = mesh->normals + (size_t)3 * indices[i];
        const double normal[3] = {given[0], given[1], given[2]};
        body->bad_normals += !(fabs(sqrt(dot(normal, normal)) - 1) < 1e-3 && dot(normal, face) > 0);
    }
}

solid measure_solid(const knoll_mesh *mesh)
{
    solid body = {.open_edges = count_open_edges(mesh)};
    for (size_t i = 0; i < mesh->index_count; i += 3)
        add_triangle(&body, mesh, mesh->indices + i);
    return body;
}

bool is_sound(const solid *body)
{
    return body->volume > 0 && body->open_edges + body->degenerate + body->bad_normals == 0;
}
