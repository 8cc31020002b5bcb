/* The loop of Garland and Heckbert: the cheapest edge that is safe collapses. */
#include "base/error.h"
#include "simplify/mesh/reducer.h"

#define POPS_BETWEEN_REPORTS 8192

static uint32_t item_of(const kn_net *net, uint32_t edge)
{
    const uint32_t twin = net->edges[edge].twin;
    return edge < twin ? edge : twin;
}

static void key_batch(kn_reducer *reducer, const kn_candidate *batch, uint32_t count)
{
    float keys[KN_BATCH];
    kn_edge_keys(reducer, batch, count, keys);
    for (uint32_t i = 0; i < count; i++)
        kn_queue_set(&reducer->queue, batch[i].edge, keys[i]);
}

static void key_edge(kn_reducer *reducer, uint32_t edge)
{
    const uint32_t item = item_of(&reducer->net, edge);
    kn_queue_set(&reducer->queue, item, kn_edge_key(reducer, item));
}

static void key_all_edges(kn_reducer *reducer)
{
    const kn_net *net = &reducer->net;
    kn_candidate batch[KN_BATCH] = {{0}};
    uint32_t count = 0;
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        for (uint32_t corner = 0; corner < 3 && kn_net_is_live(net, triangle); corner++) {
            const uint32_t edge = kn_first_edge(triangle) + corner;
            batch[count] = kn_candidate_of(net, edge);
            count += edge < net->edges[edge].twin;
            if (count == KN_BATCH) {
                key_batch(reducer, batch, count);
                count = 0;
            }
        }
    }
    key_batch(reducer, batch, count);
}

static void key_spokes(kn_reducer *reducer, uint32_t node)
{
    const kn_ring *ring = &reducer->ring;
    for (uint32_t done = 0; done < ring->count; done += KN_BATCH) {
        const kn_blade *blades = ring->blades + done;
        const uint32_t count = ring->count - done < KN_BATCH ? ring->count - done : KN_BATCH;
        kn_candidate batch[KN_BATCH];
        for (uint32_t i = 0; i < count; i++)
            batch[i] =
                (kn_candidate){item_of(&reducer->net, blades[i].spoke), {node, blades[i].first}};
        key_batch(reducer, batch, count);
    }
}

static void key_star(kn_reducer *reducer, kn_node *node)
{
    const kn_net *net = &reducer->net;
    node->is_waiting = false;
    uint32_t last = node->edge;
    for (uint32_t spoke = last; spoke != KN_NONE; spoke = kn_net_turn(net, node, spoke)) {
        key_edge(reducer, spoke);
        last = spoke;
    }
    if (node->is_on_border)
        key_edge(reducer, kn_previous_edge(last));
}

/* Only the node's own edges have new costs. Its neighbours' refused edges may now be safe. */
static void update_around(kn_reducer *reducer, kn_node *node)
{
    const kn_net *net = &reducer->net;
    const kn_ring *ring = &reducer->ring;
    node->is_waiting = false;
    key_spokes(reducer, (uint32_t)(node - net->nodes));
    for (const kn_blade *blade = ring->blades; blade < ring->blades + ring->count; blade++) {
        if (net->nodes[blade->first].is_waiting)
            key_star(reducer, &net->nodes[blade->first]);
        if (!node->is_on_border || net->edges[kn_previous_edge(blade->spoke)].twin != KN_NONE)
            continue;
        key_edge(reducer, kn_previous_edge(blade->spoke));
        if (net->nodes[blade->second].is_waiting)
            key_star(reducer, &net->nodes[blade->second]);
    }
}

/* The other two sides of a triangle that is about to change. */
static void unkey_sides(kn_reducer *reducer, uint32_t edge)
{
    if (edge == KN_NONE)
        return;
    kn_queue_remove(&reducer->queue, item_of(&reducer->net, kn_next_edge(edge)));
    kn_queue_remove(&reducer->queue, item_of(&reducer->net, kn_previous_edge(edge)));
}

static void collapse(kn_reducer *reducer, const kn_move *move)
{
    kn_net *net = &reducer->net;
    const uint32_t edge = move->offer.edge;
    const bool origin_stays = move->landing == KN_LANDING_ORIGIN;
    kn_node *kept = origin_stays ? kn_net_origin(net, edge) : kn_net_target(net, edge);
    if (reducer->witness)
        reducer->witness(reducer->witness_user, net, move);
    /* The witness may have put other moves to the guards. */
    if (reducer->ring.edge != edge)
        kn_net_find_ring(net, edge, &reducer->ring);
    unkey_sides(reducer, edge);
    unkey_sides(reducer, net->edges[edge].twin);
    kn_pay_for_move(reducer, move);
    kn_net_collapse(net, &reducer->ring, origin_stays);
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
        kn_queue_remove(&reducer->queue, item_of(net, spoke));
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

static uint32_t pop_edge(kn_reducer *reducer)
{
    kn_heap *heap = &reducer->queue.heap;
    while (heap->count < KN_UPCOMING) {
        const uint32_t edge = kn_queue_admit(&reducer->queue);
        if (edge == KN_HEAP_ABSENT)
            break;
        kn_scout_edge(reducer, edge);
    }
    return heap->count > 0 ? kn_heap_pop(heap) : KN_NONE;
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
        const uint32_t edge = pop_edge(reducer);
        if (edge != KN_NONE) {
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
