/*
 * The cheapest edges lie all over the mesh, and going round a node would wait for memory at each
 * triangle. So scouts go round the ends of the upcoming edges, a triangle at a time between
 * collapses, and ask for what lies there. Nothing that they find changes a result.
 */
#include "simplify/mesh/reducer.h"

/* Its triangle may be gone by now, but the numbers in it still lie within the arrays. */
static uint32_t step_round(const kn_reducer *reducer, uint32_t spoke)
{
    const kn_net *net = &reducer->net;
    const kn_half_edge back = net->edges[kn_previous_edge(spoke)];
    const uint32_t node = back.origin == KN_NONE ? 0 : back.origin;
    const uint32_t next = back.twin == KN_NONE ? spoke : back.twin;
    KN_PREFETCH(&net->edges[next]);
    KN_PREFETCH(&reducer->queue.heap.places[next]);
    KN_PREFETCH(&reducer->queue.tags[next]);
    KN_PREFETCH(&net->nodes[node]);
    KN_PREFETCH(&reducer->planes[node]);
    KN_PREFETCH(&reducer->planes[node].quadric.zz);
    KN_PREFETCH(&reducer->planes[node].area);
    return next;
}

void kn_scout_edge(kn_reducer *reducer, uint32_t edge)
{
    for (int age = KN_UPCOMING - 1; age-- > 1;)
        for (int end = 0; end < 2; end++)
            reducer->scouts[age][end] = step_round(reducer, reducer->scouts[age - 1][end]);
    reducer->scouts[0][0] = edge;
    reducer->scouts[0][1] = kn_next_edge(edge);
    KN_PREFETCH(&reducer->net.edges[edge]);
}
