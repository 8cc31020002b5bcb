#include "simplify/tin.h"

#include "base/error.h"

#include <assert.h>

/* Each vertex has a place in `fan`, in the stack of edges to visit, and among the rim's edges. */
#define CAVITY_BYTES (2 * sizeof(uint32_t) + sizeof(kn_half_edge))

knoll_status kn_tin_reserve(kn_tin *tin, uint32_t vertices, const knoll_allocator *allocator,
                            knoll_error *error)
{
    if (vertices <= tin->vertex_capacity)
        return KNOLL_OK;
    const bool has_room =
        kn_buffer_reserve(&tin->point_memory, allocator, vertices, sizeof(kn_point)) &&
        kn_buffer_reserve(&tin->edge_memory, allocator, vertices, sizeof(kn_half_edge[2][4])) &&
        kn_buffer_reserve(&tin->cavity_memory, allocator, vertices, CAVITY_BYTES);
    tin->points = tin->point_memory.data;
    tin->edges = tin->edge_memory.data;
    tin->fan = tin->cavity_memory.data;
    if (!has_room)
        return KN_OUT_OF_MEMORY(error, "the triangulation of a chunk");
    tin->vertex_capacity = vertices;
    return KNOLL_OK;
}

void kn_tin_release(kn_tin *tin, const knoll_allocator *allocator)
{
    kn_buffer_release(&tin->point_memory, allocator);
    kn_buffer_release(&tin->edge_memory, allocator);
    kn_buffer_release(&tin->cavity_memory, allocator);
}

void kn_tin_start(kn_tin *tin, const kn_point corners[4])
{
    static const kn_half_edge TWO_TRIANGLES[] = {{0, KN_NONE}, {2, KN_NONE}, {3, 4},      {0, 0},
                                                 {0, 2},       {3, KN_NONE}, {1, KN_NONE}};
    for (int i = 0; i < 4; i++)
        tin->points[i] = corners[i];
    for (size_t i = 0; i < sizeof TWO_TRIANGLES / sizeof *TWO_TRIANGLES; i++)
        tin->edges[i] = TWO_TRIANGLES[i];
    tin->vertex_count = 4;
    tin->triangle_count = 2;
    tin->fan[0] = 0;
    tin->fan[1] = 1;
    tin->fan_count = 2;
}

static int32_t side_of(const kn_tin *tin, uint32_t edge, kn_point point)
{
    return kn_doubled_area(kn_tin_origin(tin, edge), kn_tin_origin(tin, kn_next_edge(edge)), point);
}

uint32_t kn_tin_locate(const kn_tin *tin, uint32_t triangle, kn_point point)
{
    uint32_t edge = kn_first_edge(triangle);
    for (int passed = 0; passed < 3; passed++) {
        if (side_of(tin, edge, point) < 0) {
            edge = tin->edges[edge].twin;
            passed = 0;
        }
        edge = kn_next_edge(edge);
    }
    return kn_triangle_of(edge);
}

static bool circle_holds(const kn_tin *tin, uint32_t triangle, kn_point point)
{
    const uint32_t edge = kn_first_edge(triangle);
    return kn_circle_holds(kn_tin_origin(tin, edge), kn_tin_origin(tin, edge + 1),
                           kn_tin_origin(tin, edge + 2), point);
}

/*
 * Gathers into `fan` the triangles whose circumcircle holds the point, and into `rim` the edges
 * around them, counter-clockwise: Bowyer and Watson, 1981. Returns the number of those edges.
 */
static uint32_t dig_cavity(kn_tin *tin, uint32_t triangle, kn_point point, kn_half_edge *rim)
{
    uint32_t *stack = tin->fan + tin->vertex_capacity;
    uint32_t depth = 0;
    uint32_t dug = 0;
    uint32_t count = 0;
    tin->fan[dug++] = triangle;
    for (uint32_t i = 3; i-- > 0;)
        stack[depth++] = kn_first_edge(triangle) + i;

    while (depth > 0) {
        const kn_half_edge edge = tin->edges[stack[--depth]];
        if (edge.twin == KN_NONE || !circle_holds(tin, kn_triangle_of(edge.twin), point)) {
            rim[count++] = edge;
            continue;
        }
        tin->fan[dug++] = kn_triangle_of(edge.twin);
        stack[depth++] = kn_previous_edge(edge.twin);
        stack[depth++] = kn_next_edge(edge.twin);
    }
    assert(count == dug + 2);
    return count;
}

void kn_tin_insert(kn_tin *tin, uint32_t triangle, kn_point point)
{
    assert(tin->vertex_count < tin->vertex_capacity);
    kn_half_edge *rim = (kn_half_edge *)(tin->fan + (size_t)2 * tin->vertex_capacity);
    const uint32_t count = dig_cavity(tin, triangle, point, rim);
    const uint32_t apex = tin->vertex_count++;
    tin->points[apex] = point;

    uint32_t made = 0;
    uint32_t first_spoke = KN_NONE;
    uint32_t last_spoke = KN_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t to = rim[i + 1 < count ? i + 1 : 0].origin;
        /* A point on the border splits its edge, and the fan stays open there. */
        if (rim[i].twin == KN_NONE &&
            kn_doubled_area(point, tin->points[rim[i].origin], tin->points[to]) == 0) {
            last_spoke = KN_NONE;
            continue;
        }
        if (made + 2 >= count)
            tin->fan[made] = tin->triangle_count++;
        const uint32_t edge = kn_first_edge(tin->fan[made++]);
        tin->edges[edge].origin = apex;
        tin->edges[edge + 1].origin = rim[i].origin;
        tin->edges[edge + 2] = (kn_half_edge){to, KN_NONE};
        kn_link_edges(tin->edges, edge, last_spoke);
        kn_link_edges(tin->edges, edge + 1, rim[i].twin);
        first_spoke = i == 0 ? edge : first_spoke;
        last_spoke = edge + 2;
    }
    kn_link_edges(tin->edges, first_spoke, last_spoke);
    tin->fan_count = made;
}

void kn_tin_cut(kn_tin *tin, uint32_t triangle)
{
    for (uint32_t i = 0; i < 3; i++)
        kn_link_edges(tin->edges, tin->edges[kn_first_edge(triangle) + i].twin, KN_NONE);
    kn_tin_mark_removed(tin, triangle);
}
