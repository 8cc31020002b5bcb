#include "flight.h"
#include "support/engines.h"

#include <stdlib.h>
#include <string.h>

typedef struct corner {
    int32_t x, z;
    /* The bits of the height and of the normal. */
    uint32_t rest[4];
} corner;

/* Its ends are in order, and `turn` says whether the triangle runs that way or back. */
typedef struct edge {
    corner ends[2];
    int32_t turn;
} edge;

static corner corner_of(const knoll_mesh *mesh, size_t index, size_t up)
{
    const size_t vertex = mesh->indices[index];
    const float *at = mesh->positions + 3 * vertex;
    const float *normal = mesh->normals + 3 * vertex;
    const float rest[] = {at[up] + 0.0F, normal[0], normal[1], normal[2]};
    corner made = {.x = (int32_t)lround(mesh->origin[0] + at[0]),
                   .z = (int32_t)lround(mesh->origin[3 - up] + at[3 - up])};
    memcpy(made.rest, rest, sizeof rest);
    return made;
}

static int compare_ends(const void *one, const void *other)
{
    return memcmp(one, other, 2 * sizeof(corner));
}

static edge edge_between(corner from, corner to)
{
    return memcmp(&from, &to, sizeof from) < 0 ? (edge){{from, to}, 1} : (edge){{to, from}, -1};
}

/* Cuts an open edge into steps of one cell, without their heights. */
static size_t add_steps(const edge *open, edge *steps)
{
    const corner from = open->ends[0];
    const int32_t dx = open->ends[1].x - from.x;
    const int32_t dz = open->ends[1].z - from.z;
    if ((dx != 0) == (dz != 0))
        fail_msg("a crack: the edge from (%d, %d) by (%d, %d) is open", from.x, from.z, dx, dz);
    const int32_t length = abs(dx + dz);
    for (int32_t i = 0; i < length; i++) {
        const corner start = {.x = from.x + i * dx / length, .z = from.z + i * dz / length};
        steps[i] =
            edge_between(start, (corner){.x = start.x + dx / length, .z = start.z + dz / length});
    }
    return (size_t)length;
}

static void assert_only_outline_is_open(edge *edges, size_t count)
{
    static edge steps[1 << 15];
    size_t step_count = 0;
    qsort(edges, count, sizeof *edges, compare_ends);
    int balance = 0;
    for (size_t i = 0; i < count; i++) {
        balance += edges[i].turn;
        if (i + 1 < count && compare_ends(&edges[i], &edges[i + 1]) == 0)
            continue;
        assert_true(abs(balance) <= 1 && step_count + KNOLL_MAX_CHUNK_SIZE < COUNT_OF(steps));
        if (balance != 0)
            step_count += add_steps(&edges[i], steps + step_count);
        balance = 0;
    }
    qsort(steps, step_count, sizeof *steps, compare_ends);
    for (size_t i = 1; i < step_count; i++)
        if (compare_ends(&steps[i - 1], &steps[i]) == 0)
            fail_msg("a crack at (%d, %d)", steps[i].ends[0].x, steps[i].ends[0].z);
}

double assert_watertight(const knoll_mesh *const *meshes, size_t count, knoll_convention axes)
{
    static edge edges[1 << 16];
    const size_t up = ENGINES[axes].up[1] > 0.0 ? 1 : 2;
    size_t edge_count = 0;
    double area = 0.0;
    for (size_t m = 0; m < count; m++) {
        assert_true(edge_count + meshes[m]->index_count <= COUNT_OF(edges));
        for (size_t i = 0; i < meshes[m]->index_count; i += 3) {
            const corner p[] = {corner_of(meshes[m], i, up), corner_of(meshes[m], i + 1, up),
                                corner_of(meshes[m], i + 2, up)};
            for (int k = 0; k < 3; k++)
                edges[edge_count++] = edge_between(p[k], p[(k + 1) % 3]);
            area += 0.5 * abs((p[1].x - p[0].x) * (p[2].z - p[0].z) -
                              (p[1].z - p[0].z) * (p[2].x - p[0].x));
        }
    }
    assert_only_outline_is_open(edges, edge_count);
    return area;
}
