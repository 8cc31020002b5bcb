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
    pairs[0][0] = net->wedges[edge];
    pairs[0][1] = net->wedges[kn_next_edge(edge)];
    pairs[1][0] = twin == KN_NONE ? pairs[0][0] : net->wedges[kn_next_edge(twin)];
    pairs[1][1] = twin == KN_NONE ? pairs[0][1] : net->wedges[twin];
    return pairs[1][0] == pairs[0][0] ? 1 : 2;
}

void kn_net_collapse(kn_net *net, uint32_t edge, bool origin_stays)
{
    const uint32_t twin = net->edges[edge].twin;
    const uint32_t ends[] = {net->edges[edge].origin, net->edges[kn_next_edge(edge)].origin};
    const int stays = origin_stays ? 0 : 1;
    uint32_t pairs[2][2];
    net->live_wedges -= (uint32_t)kn_net_pair_wedges(net, edge, pairs);

    kn_node *gone = &net->nodes[ends[1 - stays]];
    for (uint32_t spoke = gone->edge; spoke != KN_NONE; spoke = kn_net_turn(net, gone, spoke)) {
        net->edges[spoke].origin = ends[stays];
        net->wedges[spoke] = pairs[net->wedges[spoke] == pairs[0][1 - stays] ? 0 : 1][stays];
    }
    gone->edge = KN_NONE;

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
    net->wedges[edge] = net->wedges[kn_previous_edge(twin)];
    net->wedges[twin] = net->wedges[kn_previous_edge(edge)];
    kn_flip_edge(net->edges, edge);
    kn_net_anchor(net, edge);
    kn_net_anchor(net, twin);
    kn_net_anchor(net, kn_next_edge(edge));
    kn_net_anchor(net, kn_next_edge(twin));
}
