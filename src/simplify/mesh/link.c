/* From a list of triangles to a net whose every node is known to be manifold, or else locked. */
#include "base/error.h"
#include "simplify/mesh/net.h"
#include "simplify/mesh/table.h"

static void drop_triangle(kn_net *net, uint32_t triangle)
{
    net->edges[kn_first_edge(triangle)].origin = KN_NONE;
    net->live_triangles--;
}

static void drop_triangles_with_two_corners(kn_net *net)
{
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        const kn_half_edge *edges = net->edges + kn_first_edge(triangle);
        if (edges[0].origin == edges[1].origin || edges[1].origin == edges[2].origin ||
            edges[2].origin == edges[0].origin)
            drop_triangle(net, triangle);
    }
}

static bool are_same_corners(const void *user, uint32_t one, uint32_t other)
{
    const kn_half_edge *edges = user;
    return edges[one].origin == edges[other].origin &&
           edges[kn_next_edge(one)].origin == edges[kn_next_edge(other)].origin &&
           edges[kn_previous_edge(one)].origin == edges[kn_previous_edge(other)].origin;
}

static knoll_status drop_repeats(kn_net *net, const knoll_allocator *allocator, knoll_error *error)
{
    kn_table table = kn_table_create(net->triangle_count, allocator);
    if (!table.slots)
        return KN_OUT_OF_MEMORY(error, "finding repeated triangles");
    const kn_half_edge *edges = net->edges;
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        if (!kn_net_is_live(net, triangle))
            continue;
        uint32_t least = kn_first_edge(triangle);
        for (uint32_t edge = least + 1; edge % 4 < 3; edge++)
            least = edges[edge].origin < edges[least].origin ? edge : least;
        const uint64_t hash =
            kn_hash(kn_hash(kn_hash(0, edges[least].origin), edges[kn_next_edge(least)].origin),
                    edges[kn_previous_edge(least)].origin);
        if (kn_table_first(&table, hash, least, are_same_corners, edges) != least)
            drop_triangle(net, triangle);
    }
    kn_release(allocator, table.slots);
    return KNOLL_OK;
}

/* Chains the half-edges by their lower node: from its `edge`, through their twins. */
static void chain_edges(kn_net *net)
{
    for (uint32_t node = 0; node < net->node_count; node++) {
        net->nodes[node].edge = net->nodes[node].stamp = KN_NONE;
        net->nodes[node].is_locked = false;
    }
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        if (!kn_net_is_live(net, triangle))
            continue;
        for (uint32_t edge = kn_first_edge(triangle); edge % 4 < 3; edge++) {
            kn_node *from = kn_net_origin(net, edge);
            kn_node *to = kn_net_target(net, edge);
            kn_node *lower = from < to ? from : to;
            net->edges[edge].twin = lower->edge;
            lower->edge = edge;
        }
    }
}

/* Returns false if an edge has more than two triangles, or two that face opposite ways. */
static bool pair_edges(kn_net *net)
{
    chain_edges(net);
    bool is_manifold = true;
    for (kn_node *lower = net->nodes; lower < net->nodes + net->node_count; lower++) {
        for (uint32_t edge = lower->edge, next; edge != KN_NONE; edge = next) {
            next = net->edges[edge].twin;
            net->edges[edge].twin = KN_NONE;
            kn_node *from = kn_net_origin(net, edge);
            kn_node *higher = from == lower ? kn_net_target(net, edge) : from;

            /* The higher node's stamp is the last half-edge that reached it. */
            const uint32_t seen = higher->stamp;
            higher->stamp = edge;
            if (seen == KN_NONE ||
                (kn_net_origin(net, seen) != lower && kn_net_target(net, seen) != lower))
                continue;
            if (net->edges[seen].twin == KN_NONE && kn_net_origin(net, seen) != from) {
                kn_link_edges(net->edges, edge, seen);
                continue;
            }
            lower->is_locked = higher->is_locked = true;
            is_manifold = false;
        }
    }
    return is_manifold;
}

/* Finds each node's first edge, and locks the nodes where two fans meet. */
static void anchor_nodes(kn_net *net)
{
    for (kn_node *node = net->nodes; node < net->nodes + net->node_count; node++) {
        node->edge = KN_NONE;
        node->stamp = 0;
        node->is_on_border = false;
    }
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        if (!kn_net_is_live(net, triangle))
            continue;
        for (uint32_t edge = kn_first_edge(triangle); edge % 4 < 3; edge++) {
            kn_node *node = kn_net_origin(net, edge);
            node->stamp++;
            node->edge = node->is_on_border ? node->edge : edge;
            node->is_on_border |= net->edges[edge].twin == KN_NONE;
        }
    }
    for (kn_node *node = net->nodes; node < net->nodes + net->node_count; node++) {
        for (uint32_t spoke = node->edge; spoke != KN_NONE; spoke = kn_net_turn(net, node, spoke))
            node->stamp--;
        node->is_locked |= node->stamp != 0;
        node->stamp = 0;
    }
}

static bool has_area(const kn_net *net, uint32_t edge)
{
    const kn_vector area = kn_net_area_vector(net, edge);
    return kn_dot(area, area) > 0.0;
}

static uint32_t longest_edge(const kn_net *net, uint32_t triangle)
{
    uint32_t longest = KN_NONE;
    double most = -1.0;
    for (uint32_t edge = kn_first_edge(triangle); edge % 4 < 3; edge++) {
        const double length = kn_length(
            kn_subtract(kn_net_corner(net, kn_next_edge(edge)), kn_net_corner(net, edge)));
        longest = length > most ? edge : longest;
        most = length > most ? length : most;
    }
    return longest;
}

/* Cutting it out leaves a slit, whose sides must not part. */
static void cut_out(kn_net *net, uint32_t triangle)
{
    const bool leaves_slit = net->edges[longest_edge(net, triangle)].twin != KN_NONE;
    for (uint32_t edge = kn_first_edge(triangle); edge % 4 < 3; edge++) {
        kn_net_origin(net, edge)->is_locked |= leaves_slit;
        kn_link_edges(net->edges, net->edges[edge].twin, KN_NONE);
    }
    drop_triangle(net, triangle);
}

/* Three corners in a line. Splitting the neighbour instead keeps a closed mesh closed. */
static void remove_flat_triangles(kn_net *net)
{
    bool is_left = false;
    for (bool has_flipped = true; has_flipped;) {
        has_flipped = is_left = false;
        for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
            if (!kn_net_is_live(net, triangle) || has_area(net, kn_first_edge(triangle)))
                continue;
            const uint32_t edge = longest_edge(net, triangle);
            const bool flips = !kn_net_is_crease(net, edge) &&
                               has_area(net, net->edges[edge].twin) && kn_net_can_flip(net, edge);
            if (flips)
                kn_net_flip(net, edge);
            has_flipped |= flips;
            is_left |= !flips;
        }
        has_flipped &= is_left;
    }
    if (!is_left)
        return;
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++)
        if (kn_net_is_live(net, triangle) && !has_area(net, kn_first_edge(triangle)))
            cut_out(net, triangle);
    anchor_nodes(net);
}

static void count_crease(kn_node *node)
{
    if (node->creases < 3)
        node->creases++;
}

static void count_creases_and_wedges(kn_net *net, uint8_t *is_used)
{
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        if (!kn_net_is_live(net, triangle))
            continue;
        for (uint32_t edge = kn_first_edge(triangle); edge % 4 < 3; edge++) {
            net->live_wedges += !is_used[net->wedges[edge]];
            is_used[net->wedges[edge]] = 1;
            if (edge < net->edges[edge].twin && kn_net_is_crease(net, edge)) {
                count_crease(kn_net_origin(net, edge));
                count_crease(kn_net_target(net, edge));
            }
        }
    }
}

knoll_status kn_net_link(kn_net *net, const knoll_allocator *allocator, knoll_error *error)
{
    drop_triangles_with_two_corners(net);
    if (!pair_edges(net)) {
        KN_TRY(drop_repeats(net, allocator, error));
        pair_edges(net);
    }
    anchor_nodes(net);
    remove_flat_triangles(net);

    uint8_t *is_used = kn_allocate_zeroed(allocator, net->wedge_count, 1);
    if (!is_used)
        return KN_OUT_OF_MEMORY(error, "counting the vertices of the mesh");
    count_creases_and_wedges(net, is_used);
    kn_release(allocator, is_used);
    return KNOLL_OK;
}
