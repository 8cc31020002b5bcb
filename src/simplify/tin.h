/* A triangulated irregular network over a chunk's samples, as half-edges. */
#ifndef KNOLL_SRC_SIMPLIFY_TIN_H
#define KNOLL_SRC_SIMPLIFY_TIN_H

#include "core/surface.h"
#include "simplify/half_edge.h"

/* All zero is empty. Its memory is reused from one chunk to the next. */
typedef struct kn_tin {
    kn_point *points;
    kn_half_edge *edges;
    /* Removed vertices and triangles are counted too: they keep their numbers. */
    uint32_t vertex_count, triangle_count;
    /* There is room for twice as many triangles. */
    uint32_t vertex_capacity;
    /* The triangles that the last insertion made. */
    uint32_t *fan;
    uint32_t fan_count;
    kn_buffer point_memory, edge_memory, cavity_memory;
} kn_tin;

static inline kn_point kn_tin_origin(const kn_tin *tin, uint32_t edge)
{
    return tin->points[tin->edges[edge].origin];
}

/* The vertex that a half-edge ends at. */
static inline uint32_t kn_tin_target(const kn_tin *tin, uint32_t edge)
{
    return tin->edges[kn_next_edge(edge)].origin;
}

/* The next half-edge out of the same vertex, counter-clockwise. */
static inline uint32_t kn_tin_turn(const kn_tin *tin, uint32_t edge)
{
    return tin->edges[kn_previous_edge(edge)].twin;
}

static inline bool kn_tin_is_removed(const kn_tin *tin, uint32_t triangle)
{
    return tin->edges[kn_first_edge(triangle)].origin == KN_NONE;
}

static inline void kn_tin_mark_removed(kn_tin *tin, uint32_t triangle)
{
    tin->edges[kn_first_edge(triangle)].origin = KN_NONE;
}

/* Whether a point lies strictly inside the circle through a triangle. Exact: no product passes
 * 2^44. */
static inline bool kn_circle_holds(kn_point a, kn_point b, kn_point c, kn_point point)
{
    const int64_t ax = a.x - point.x;
    const int64_t az = a.z - point.z;
    const int64_t bx = b.x - point.x;
    const int64_t bz = b.z - point.z;
    const int64_t cx = c.x - point.x;
    const int64_t cz = c.z - point.z;
    return (ax * ax + az * az) * (bz * cx - bx * cz) + (bx * bx + bz * bz) * (cz * ax - cx * az) +
               (cx * cx + cz * cz) * (az * bx - ax * bz) >
           0;
}

/* Makes room for at least so many vertices, and keeps what is there. */
knoll_status kn_tin_reserve(kn_tin *tin, uint32_t vertices, const knoll_allocator *allocator,
                            knoll_error *error);
void kn_tin_release(kn_tin *tin, const knoll_allocator *allocator);

/* Starts again with two triangles between four corners, given row by row. */
void kn_tin_start(kn_tin *tin, const kn_point corners[4]);

/* The triangle that holds a point, found by walking from `triangle`. There must be no holes yet. */
uint32_t kn_tin_locate(const kn_tin *tin, uint32_t triangle, kn_point point);

/* Adds a vertex in the circle of a triangle, keeping the network Delaunay. There must be room for
 * it. */
void kn_tin_insert(kn_tin *tin, uint32_t triangle, kn_point point);

/* Removes a triangle, whose edges become an outline. */
void kn_tin_cut(kn_tin *tin, uint32_t triangle);

#endif
