#include "seam/rim.h"

#include "base/error.h"
#include "core/emit.h"

#include <string.h>

typedef struct rim_vertex {
    int16_t x, z;
    uint32_t vertex;
    kn_direction sum;
} rim_vertex;

/* In the same block, `vertices` and then `slots` follow. */
struct kn_rim {
    int32_t cells_x, cells_z;
    uint32_t count;
    rim_vertex *vertices;
    /* For each sample of the border: 1 more than its place in `vertices`, or 0. */
    uint16_t *slots;
};

static bool is_on_border(const kn_patch *patch, kn_point point)
{
    return point.x == 0 || point.z == 0 || point.x == patch->cells_x || point.z == patch->cells_z;
}

/* The two rows come first, with the corners; then the two columns. */
static uint16_t *slot_of(const kn_rim *rim, int32_t x, int32_t z)
{
    const int32_t row = rim->cells_x + 1;
    if (z == 0 || z == rim->cells_z)
        return rim->slots + (z == 0 ? 0 : row) + x;
    return rim->slots + (x == 0 ? 2 * row : 2 * row + rim->cells_z) + z;
}

knoll_status kn_rim_create(const kn_patch *patch, const kn_surface *surface,
                           const knoll_allocator *allocator, kn_rim **rim, knoll_error *error)
{
    size_t count = 0;
    for (uint32_t i = 0; i < surface->point_count; i++)
        count += is_on_border(patch, surface->points[i]);
    const size_t slot_bytes = 2 * (size_t)(patch->cells_x + 1 + patch->cells_z) * sizeof(uint16_t);
    kn_rim *made =
        kn_allocate(allocator, sizeof *made + count * sizeof(rim_vertex) + slot_bytes, 1);
    if (!made)
        return KN_OUT_OF_MEMORY(error, "the border of a chunk");

    rim_vertex *vertices = (rim_vertex *)(made + 1);
    *made = (kn_rim){patch->cells_x, patch->cells_z, 0, vertices, (uint16_t *)(vertices + count)};
    memset(made->slots, 0, slot_bytes);
    for (uint32_t i = 0; i < surface->point_count; i++) {
        const kn_point point = surface->points[i];
        if (!is_on_border(patch, point))
            continue;
        vertices[made->count++] = (rim_vertex){point.x, point.z, i, surface->normals[i]};
        *slot_of(made, point.x, point.z) = (uint16_t)made->count;
    }
    *rim = made;
    return KNOLL_OK;
}

/* A column or row of the middle chunk, as the chunk at `place` (0 to 2) of the ring counts it. */
static int32_t seen_from(int place, int32_t sample, int32_t its_cells)
{
    if (place == 1)
        return sample;
    return place == 0 ? its_cells : 0;
}

/* Every chunk that shares the vertex adds the same sums in the same order: row by row. */
static kn_direction sum_around(const kn_rim_ring *ring, const rim_vertex *vertex)
{
    const kn_rim *own = ring->rims[1][1];
    const int last_row = vertex->z == own->cells_z ? 2 : 1;
    const int last_column = vertex->x == own->cells_x ? 2 : 1;
    kn_direction total = {0.0F, 0.0F, 0.0F};
    for (int row = vertex->z == 0 ? 0 : 1; row <= last_row; row++) {
        for (int column = vertex->x == 0 ? 0 : 1; column <= last_column; column++) {
            const kn_rim *rim = ring->rims[row][column];
            const uint16_t slot = rim ? *slot_of(rim, seen_from(column, vertex->x, rim->cells_x),
                                                 seen_from(row, vertex->z, rim->cells_z))
                                      : 0;
            if (slot == 0)
                continue;
            const kn_direction sum = rim->vertices[slot - 1].sum;
            total = (kn_direction){total.x + sum.x, total.y + sum.y, total.z + sum.z};
        }
    }
    return total;
}

void kn_rim_join(const kn_layout *layout, const kn_rim_ring *ring, knoll_mesh *mesh)
{
    const kn_rim *own = ring->rims[1][1];
    for (uint32_t i = 0; i < own->count; i++) {
        const kn_direction total = sum_around(ring, &own->vertices[i]);
        kn_emit_normals(layout, &total, own->vertices[i].vertex, 1, mesh);
    }
}
