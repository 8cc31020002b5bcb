/*
 * The cheapest edges lie all over the mesh, and going round a node would wait for memory at each
 * triangle. So scouts go round the ends of the upcoming edges, a triangle at a time between
 * collapses, and ask for what lies there. Nothing that they find changes a result.
 */
#include "simplify/mesh/reducer.h"

/* A record may lie across lines of the cache. A scout's triangle may be gone, and have no node. */
static inline void fetch_node(const kn_reducer *reducer, uint32_t origin)
{
    const uint32_t node = origin == KN_NONE ? 0 : origin;
    KN_PREFETCH(&reducer->net.nodes[node]);
    KN_PREFETCH(&reducer->net.nodes[node].is_waiting);
    KN_PREFETCH(&reducer->planes[node]);
    KN_PREFETCH(&reducer->planes[node].quadric.zz);
    KN_PREFETCH(&reducer->planes[node].area);
}

static inline void fetch_triangle(const kn_reducer *reducer, uint32_t edge)
{
    const uint32_t first = kn_first_edge(kn_triangle_of(edge));
    KN_PREFETCH(&reducer->net.edges[first]);
    KN_PREFETCH(&reducer->net.edges[first + 2]);
    KN_PREFETCH(&reducer->queue.heap.places[edge]);
    KN_PREFETCH(&reducer->queue.tags[edge]);
    if (reducer->net.wedges)
        KN_PREFETCH(&reducer->net.wedges[edge]);
}

static inline void fetch_trends(const kn_trends *trends, uint32_t wedge)
{
    const kn_trend *first = trends->trends + (size_t)wedge * trends->count;
    KN_PREFETCH(first);
    KN_PREFETCH(&first[trends->count - 1].value);
    KN_PREFETCH(&trends->areas[wedge]);
}

static uint32_t step_round(const kn_reducer *reducer, uint32_t spoke)
{
    const kn_half_edge back = reducer->net.edges[kn_previous_edge(spoke)];
    const uint32_t next = back.twin == KN_NONE ? spoke : back.twin;
    fetch_node(reducer, back.origin);
    fetch_triangle(reducer, next);
    if (reducer->trends.count > 0 && back.origin != KN_NONE)
        fetch_trends(&reducer->trends, kn_net_wedge(&reducer->net, kn_previous_edge(spoke)));
    return next;
}

void kn_scout_edge(kn_reducer *reducer, uint32_t edge)
{
    /* The scout round an edge's origin would come to its target last. */
    fetch_node(reducer, reducer->net.edges[reducer->scouts[0][1]].origin);
    for (int age = KN_UPCOMING - 1; age-- > 1;)
        for (int end = 0; end < 2; end++)
            reducer->scouts[age][end] = step_round(reducer, reducer->scouts[age - 1][end]);
    reducer->scouts[0][0] = edge;
    reducer->scouts[0][1] = kn_next_edge(edge);
    fetch_triangle(reducer, edge);
}
