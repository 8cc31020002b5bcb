/* The changes that can be made to a net. */
#include "simplify/mesh/net.h"

void kn_net_release(kn_net *net, const knoll_allocator *allocator)
{
    kn_release(allocator, net->nodes);
    kn_release(allocator, net->edges);
    kn_release(allocator, net->wedges);
    kn_release(allocator, net->sources);
}

void kn_net_anchor(kn_net *net, uint32_t edge)
{
    kn_node *node = kn_net_origin(net, edge);
    while (node->is_on_border && !node->is_locked && net->edges[edge].twin != KN_NONE)
        edge = kn_next_edge(net->edges[edge].twin);
    node->edge = edge;
}

/* Removes the triangle beside a collapsing edge, and returns one half of what its sides become. */
static uint32_t close_triangle(kn_net *net, uint32_t edge)
{
    const uint32_t one = net->edges[kn_next_edge(edge)].twin;
    const uint32_t other = net->edges[kn_previous_edge(edge)].twin;
    kn_link_edges(net->edges, one, other);
    net->edges[kn_first_edge(kn_triangle_of(edge))].origin = KN_NONE;
    net->live_triangles--;
    return one != KN_NONE ? one : other;
}

int kn_net_pair_wedges(const kn_net *net, uint32_t edge, uint32_t pairs[2][2])
{
    const uint32_t twin = net->edges[edge].twin;
    pairs[0][0] = kn_net_wedge(net, edge);
    pairs[0][1] = kn_net_wedge(net, kn_next_edge(edge));
    pairs[1][0] = twin == KN_NONE ? pairs[0][0] : kn_net_wedge(net, kn_next_edge(twin));
    pairs[1][1] = twin == KN_NONE ? pairs[0][1] : kn_net_wedge(net, twin);
    return pairs[1][0] == pairs[0][0] ? 1 : 2;
}

/* Returns whether it had the stamp already. */
static bool stamp_node(kn_node *node, uint32_t stamp)
{
    const bool had_it = node->stamp == stamp;
    node->stamp = stamp;
    return had_it;
}

static inline void add_star(kn_net *net, const kn_node *node, kn_ring *ring)
{
    const uint32_t near = kn_triangle_of(ring->edge);
    const uint32_t far = kn_triangle_of(net->edges[ring->edge].twin);
    const uint32_t start = node->edge;
    uint32_t first = net->edges[kn_next_edge(start)].origin;
    if (node->is_on_border)
        ring->shared += stamp_node(&net->nodes[first], net->stamp);
    uint32_t spoke = start;
    do {
        const kn_half_edge back = net->edges[kn_previous_edge(spoke)];
        ring->shared += stamp_node(&net->nodes[back.origin], net->stamp);
        ring->blades[ring->count] = (kn_blade){spoke, first, back.origin};
        const uint32_t triangle = kn_triangle_of(spoke);
        ring->count += (triangle != near) & (triangle != far);
        first = back.origin;
        spoke = back.twin;
    } while (spoke != start && spoke != KN_NONE && ring->shared <= 2);
}

void kn_net_find_ring(kn_net *net, uint32_t edge, kn_ring *ring)
{
    kn_ring found = {.edge = edge, .blades = ring->blades};
    net->stamp++;
    add_star(net, kn_net_origin(net, edge), &found);
    found.at_origin = found.count;
    add_star(net, kn_net_target(net, edge), &found);
    *ring = found;
}

void kn_net_collapse(kn_net *net, const kn_ring *ring, bool origin_stays)
{
    const uint32_t edge = ring->edge;
    const uint32_t twin = net->edges[edge].twin;
    const uint32_t ends[] = {net->edges[edge].origin, net->edges[kn_next_edge(edge)].origin};
    const int stays = origin_stays ? 0 : 1;
    uint32_t pairs[2][2];
    net->live_wedges -= (uint32_t)kn_net_pair_wedges(net, edge, pairs);

    const uint32_t end = origin_stays ? ring->count : ring->at_origin;
    for (uint32_t i = origin_stays ? ring->at_origin : 0; i < end; i++) {
        const uint32_t spoke = ring->blades[i].spoke;
        net->edges[spoke].origin = ends[stays];
        if (net->wedges)
            net->wedges[spoke] = pairs[net->wedges[spoke] == pairs[0][1 - stays] ? 0 : 1][stays];
    }
    net->nodes[ends[1 - stays]].edge = KN_NONE;

    const uint32_t near_side = close_triangle(net, edge);
    const uint32_t far_side = twin == KN_NONE ? near_side : close_triangle(net, twin);
    kn_net_anchor(net, near_side);
    kn_net_anchor(net, kn_next_edge(near_side));
    kn_net_anchor(net, far_side);
    kn_net_anchor(net, kn_next_edge(far_side));
}

bool kn_net_can_flip(const kn_net *net, uint32_t edge)
{
    const kn_node *left = kn_net_origin(net, kn_previous_edge(edge));
    const kn_node *right = kn_net_origin(net, kn_previous_edge(net->edges[edge].twin));
    if (left == right || left->is_locked)
        return false;
    for (uint32_t spoke = left->edge; spoke != KN_NONE; spoke = kn_net_turn(net, left, spoke))
        if (kn_net_target(net, spoke) == right ||
            kn_net_origin(net, kn_previous_edge(spoke)) == right)
            return false;
    return true;
}

void kn_net_flip(kn_net *net, uint32_t edge)
{
    const uint32_t twin = net->edges[edge].twin;
    if (net->wedges) {
        net->wedges[edge] = net->wedges[kn_previous_edge(twin)];
        net->wedges[twin] = net->wedges[kn_previous_edge(edge)];
    }
    kn_flip_edge(net->edges, edge);
    kn_net_anchor(net, edge);
    kn_net_anchor(net, twin);
    kn_net_anchor(net, kn_next_edge(edge));
    kn_net_anchor(net, kn_next_edge(twin));
}
