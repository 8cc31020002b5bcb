/*
 * The cheapest edges lie all over the mesh, and going round a node would wait for memory at each
 * triangle. So scouts go round the ends of the upcoming edges, a triangle at a time between
 * collapses, and ask for what lies there. Nothing that they find changes a result.
 */
#include "simplify/mesh/reducer.h"

/*
 * Sends a scout on to `spoke`, and asks for that triangle and for the node at `corner`. A record
 * may lie across lines of the cache. GCC would drop the call if it did nothing but prefetch.
 */
static inline void send_scout(kn_reducer *reducer, uint32_t *scout, uint32_t spoke, uint32_t corner)
{
    const kn_net *net = &reducer->net;
    *scout = spoke;
    KN_PREFETCH(&net->edges[kn_first_edge(kn_triangle_of(spoke))]);
    KN_PREFETCH(&net->edges[kn_first_edge(kn_triangle_of(spoke)) + 2]);
    KN_PREFETCH(&reducer->queue.heap.places[spoke]);
    KN_PREFETCH(&reducer->queue.tags[spoke]);
    if (net->wedges)
        KN_PREFETCH(&net->wedges[spoke]);

    /* The triangle may be gone by now. */
    const uint32_t node = net->edges[corner].origin == KN_NONE ? 0 : net->edges[corner].origin;
    KN_PREFETCH(&net->nodes[node]);
    KN_PREFETCH(&net->nodes[node].is_waiting);
    KN_PREFETCH(&reducer->planes[node]);
    KN_PREFETCH(&reducer->planes[node].quadric.zz);
    KN_PREFETCH(&reducer->planes[node].area);

    const kn_trends *trends = &reducer->trends;
    if (trends->count > 0) {
        const size_t wedge = net->wedges ? net->wedges[corner] : node;
        KN_PREFETCH(&trends->trends[wedge * trends->count]);
        KN_PREFETCH(&trends->trends[(wedge + 1) * trends->count - 1].value);
        KN_PREFETCH(&trends->areas[wedge]);
    }
}

void kn_scout_edge(kn_reducer *reducer, uint32_t edge)
{
    uint32_t(*scouts)[2] = reducer->scouts;
    /* The scout round the last edge's origin would come to its target last. */
    const uint32_t last_target = scouts[0][1];
    for (int age = KN_UPCOMING - 1; age-- > 1;) {
        for (int end = 0; end < 2; end++) {
            const uint32_t back = kn_previous_edge(scouts[age - 1][end]);
            const uint32_t next = reducer->net.edges[back].twin;
            send_scout(reducer, &scouts[age][end], next == KN_NONE ? back : next, back);
        }
    }
    send_scout(reducer, &scouts[0][0], edge, last_target);
    scouts[0][1] = kn_next_edge(edge);
}
