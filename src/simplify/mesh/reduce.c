/* The loop of Garland and Heckbert: the cheapest edge that is safe collapses. */
#include "base/error.h"
#include "simplify/mesh/reducer.h"

#define POPS_BETWEEN_REPORTS 8192
#define BATCH 16

/* The top of the heap, and its children. */
#define UPCOMING 5

static uint32_t item_of(const kn_net *net, uint32_t edge)
{
    const uint32_t twin = net->edges[edge].twin;
    return edge < twin ? edge : twin;
}

static void key_edge(kn_reducer *reducer, uint32_t edge)
{
    const uint32_t item = item_of(&reducer->net, edge);
    kn_queue_set(&reducer->queue, item, kn_edge_key(reducer, item));
}

static void key_all_edges(kn_reducer *reducer)
{
    const kn_net *net = &reducer->net;
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        if (!kn_net_is_live(net, triangle))
            continue;
        for (uint32_t edge = kn_first_edge(triangle); edge % 4 < 3; edge++)
            if (edge < net->edges[edge].twin)
                key_edge(reducer, edge);
    }
}

/* All the keys of a batch are worked out before any is stored, so their long sums overlap. */
static void key_star(kn_reducer *reducer, kn_node *node)
{
    const kn_net *net = &reducer->net;
    node->is_waiting = false;
    uint32_t last = node->edge;
    for (uint32_t spoke = last; spoke != KN_NONE;) {
        uint32_t items[BATCH];
        float keys[BATCH];
        int count = 0;
        for (; spoke != KN_NONE && count < BATCH; spoke = kn_net_turn(net, node, spoke), count++) {
            items[count] = item_of(net, spoke);
            keys[count] = kn_edge_key(reducer, items[count]);
            last = spoke;
        }
        for (int i = 0; i < count; i++)
            kn_queue_set(&reducer->queue, items[i], keys[i]);
    }
    if (node->is_on_border)
        key_edge(reducer, kn_previous_edge(last));
}

/* Only the node's own edges have new costs. Its neighbours' refused edges may now be safe. */
static void update_around(kn_reducer *reducer, kn_node *node)
{
    const kn_net *net = &reducer->net;
    key_star(reducer, node);
    for (uint32_t spoke = node->edge; spoke != KN_NONE; spoke = kn_net_turn(net, node, spoke)) {
        if (kn_net_target(net, spoke)->is_waiting)
            key_star(reducer, kn_net_target(net, spoke));
        if (node->is_on_border && kn_net_origin(net, kn_previous_edge(spoke))->is_waiting)
            key_star(reducer, kn_net_origin(net, kn_previous_edge(spoke)));
    }
}

/* The other two sides of a triangle that is about to change. */
static void unkey_sides(kn_reducer *reducer, uint32_t edge)
{
    if (edge == KN_NONE)
        return;
    kn_queue_set(&reducer->queue, item_of(&reducer->net, kn_next_edge(edge)), INFINITY);
    kn_queue_set(&reducer->queue, item_of(&reducer->net, kn_previous_edge(edge)), INFINITY);
}

static void collapse(kn_reducer *reducer, const kn_move *move)
{
    kn_net *net = &reducer->net;
    const uint32_t edge = move->offer.edge;
    const bool origin_stays = move->landing == KN_LANDING_ORIGIN;
    kn_node *kept = origin_stays ? kn_net_origin(net, edge) : kn_net_target(net, edge);
    if (reducer->witness)
        reducer->witness(reducer->witness_user, net, move);
    unkey_sides(reducer, edge);
    unkey_sides(reducer, net->edges[edge].twin);
    kn_pay_for_move(reducer, move);
    kn_net_collapse(net, edge, origin_stays);
    reducer->error = move->error > reducer->error ? move->error : reducer->error;
    update_around(reducer, kept);
}

static void try_collapse(kn_reducer *reducer, uint32_t edge)
{
    kn_move move;
    if (!kn_make_offer(reducer, edge, &move.offer))
        return;
    for (unsigned i = 0; i < KN_LANDING_KINDS; i++) {
        if (!kn_make_move(reducer, (move.offer.cheapest + i) % KN_LANDING_KINDS, &move))
            continue;
        if (move.error > reducer->max_error) {
            reducer->is_held_by_error = true;
            return;
        }
        if (kn_move_is_safe(reducer, &move)) {
            collapse(reducer, &move);
            return;
        }
    }
    kn_net_origin(&reducer->net, edge)->is_waiting = true;
    kn_net_target(&reducer->net, edge)->is_waiting = true;
}

/*
 * A node amid straight runs of pins can reach none of them without flattening a triangle. Flipping
 * its edges away from them cuts the corners off its ring, until it can.
 */
static void flip_spokes_away(kn_reducer *reducer, kn_node *node)
{
    kn_net *net = &reducer->net;
    for (uint32_t spoke = node->edge; spoke != KN_NONE;) {
        const kn_node *end = kn_net_target(net, spoke);
        if ((!end->is_pinned && end->creases == 0) || end->is_locked ||
            !kn_flip_is_safe(reducer, spoke, reducer->error)) {
            spoke = kn_net_turn(net, node, spoke);
            continue;
        }
        const uint32_t twin = net->edges[spoke].twin;
        kn_queue_set(&reducer->queue, item_of(net, spoke), INFINITY);
        unkey_sides(reducer, spoke);
        unkey_sides(reducer, twin);
        kn_net_flip(net, spoke);
        const uint32_t changed[] = {spoke, kn_next_edge(spoke), kn_previous_edge(spoke), twin,
                                    kn_next_edge(twin)};
        for (size_t i = 0; i < sizeof changed / sizeof *changed; i++)
            key_edge(reducer, changed[i]);
        spoke = node->edge;
    }
    key_star(reducer, node);
}

static void unblock(kn_reducer *reducer)
{
    const kn_net *net = &reducer->net;
    for (kn_node *node = net->nodes; node < net->nodes + net->node_count; node++)
        if (node->is_waiting && node->edge != KN_NONE && node->creases == 0 && !node->is_pinned)
            flip_spokes_away(reducer, node);
}

/* The cheapest edges lie all over the mesh, so a large one would wait for memory at each. */
static void fetch_ahead(const kn_reducer *reducer)
{
    const kn_net *net = &reducer->net;
    const kn_heap *heap = &reducer->queue.heap;
    if (heap->count < UPCOMING)
        return;
    for (uint32_t place = 1; place < UPCOMING; place++)
        KN_PREFETCH(&net->edges[(uint32_t)heap->entries[place]]);
    const uint32_t next = kn_first_edge(kn_triangle_of(kn_heap_top(heap)));
    KN_PREFETCH(&net->wedges[next]);
    for (uint32_t edge = next; edge % 4 < 3; edge++) {
        const kn_half_edge side = net->edges[edge];
        KN_PREFETCH(&net->nodes[side.origin]);
        kn_fetch_planes(reducer, side.origin);
        KN_PREFETCH(&net->edges[side.twin == KN_NONE ? edge : side.twin]);
    }
}

static bool is_reached(const kn_reducer *reducer, const kn_goal *goal)
{
    return reducer->net.live_triangles <= goal->triangles ||
           kn_reducer_vertices(reducer) <= goal->vertices;
}

static double share_done(const kn_reducer *reducer, uint32_t last_triangles)
{
    return (double)(reducer->first_triangles - reducer->net.live_triangles) /
           (reducer->first_triangles - last_triangles);
}

knoll_status kn_reducer_report(const kn_reducer *reducer, double done, knoll_error *error)
{
    const knoll_simplify_options *options = &reducer->options;
    if (options->progress && !options->progress(options->progress_user, done))
        return KN_FAIL(error, KNOLL_CANCELLED, "cancelled by the progress callback");
    return KNOLL_OK;
}

knoll_status kn_reducer_run(kn_reducer *reducer, const kn_goal *goal, uint32_t last_triangles,
                            knoll_stop *stop, knoll_error *error)
{
    if (goal->max_error > reducer->max_error && !is_reached(reducer, goal)) {
        key_all_edges(reducer);
        reducer->is_held_by_error = false;
    }
    reducer->max_error = is_reached(reducer, goal) ? reducer->max_error : goal->max_error;

    uint32_t triangles_when_blocked = KN_NONE;
    for (uint32_t pops = 0; !is_reached(reducer, goal); pops++) {
        if (pops % POPS_BETWEEN_REPORTS == 0)
            KN_TRY(kn_reducer_report(reducer, share_done(reducer, last_triangles), error));
        const uint32_t edge = kn_queue_pop(&reducer->queue);
        if (edge != KN_HEAP_ABSENT) {
            fetch_ahead(reducer);
            try_collapse(reducer, edge);
        } else if (!reducer->witness && reducer->net.live_triangles < triangles_when_blocked) {
            triangles_when_blocked = reducer->net.live_triangles;
            unblock(reducer);
        } else {
            *stop = reducer->is_held_by_error ? KNOLL_STOP_ERROR : KNOLL_STOP_BLOCKED;
            return KNOLL_OK;
        }
    }
    *stop = KNOLL_STOP_TARGET;
    return KNOLL_OK;
}
