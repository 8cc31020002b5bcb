/* A chunk's triangles on the grid of its samples, before they are given metres and attributes. */
#ifndef KNOLL_SRC_CORE_SURFACE_H
#define KNOLL_SRC_CORE_SURFACE_H

#include "base/memory.h"

/* A column and a row of the patch, and a height in metres. */
typedef struct kn_point {
    int16_t x, z;
    float y;
} kn_point;

/* Twice the area seen from above, in cells: exact, and positive if the triangle faces up. */
static inline int32_t kn_doubled_area(kn_point a, kn_point b, kn_point c)
{
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

/* An upward direction of any length, with x and z in cells. Those of faces add up by area. */
typedef struct kn_direction {
    float x, y, z;
} kn_direction;

/* All zero is empty. Its memory is reused from one chunk to the next. */
typedef struct kn_surface {
    kn_point *points;
    /* One for each point. Emitting the mesh fills them. */
    kn_direction *normals;
    uint32_t *indices;
    uint32_t point_count, index_count;
    float error;
    /* Whether the points are only the border of a mesh that has every sample, row by row. */
    bool is_grid_border;
    kn_buffer memory;
} kn_surface;

/* Empties the surface, and makes room for so much. */
knoll_status kn_surface_reset(kn_surface *surface, uint32_t points, uint32_t triangles,
                              const knoll_allocator *allocator, knoll_error *error);

/* The same for points alone. Returns further room for so many floats, or NULL. */
float *kn_surface_reset_to_border(kn_surface *surface, uint32_t points, size_t floats,
                                  const knoll_allocator *allocator);

#endif
