/* What a collapse costs, and where it puts its node. */
#include "simplify/mesh/reducer.h"

#include <float.h>
#include <string.h>

/* In the quadrics' space, errors under this are the rounding of the input's floats. */
#define LEAST_ERROR 0x1p-21

kn_quadric kn_attribute_price(const kn_reducer *reducer, uint32_t edge)
{
    const kn_net *net = &reducer->net;
    return kn_trends_price(&reducer->trends, net, edge,
                           kn_place_of(reducer, kn_net_origin(net, edge)->position),
                           kn_place_of(reducer, kn_net_target(net, edge)->position));
}

/* A node on a crease moves only along it, and only if each side has its own wedge at both ends. */
static inline bool can_leave(const kn_net *net, const kn_node *node, uint32_t edge)
{
    if (node->creases == 0 || node->is_pinned)
        return !node->is_pinned;
    const uint32_t twin = net->edges[edge].twin;
    return node->creases == 2 && kn_net_is_crease(net, edge) &&
           (twin == KN_NONE || kn_net_splits_origin(net, edge) == kn_net_splits_origin(net, twin));
}

static inline double cost_at(const kn_offer *offer, kn_vector place)
{
    return kn_quadric_at(&offer->planes.quadric, place.x, place.y, place.z);
}

static double price_between(knoll_placement placement, kn_vector middle, kn_offer *offer)
{
    double place[] = {middle.x, middle.y, middle.z};
    const double cost = placement == KNOLL_PLACEMENT_OPTIMAL
                            ? kn_quadric_settle(&offer->planes.quadric, KN_MIDPOINT_PULL, place)
                            : cost_at(offer, middle);
    offer->between = (kn_vector){place[0], place[1], place[2]};
    return cost;
}

bool kn_make_offer(const kn_reducer *reducer, uint32_t edge, kn_offer *offer)
{
    const kn_net *net = &reducer->net;
    const kn_candidate candidate = kn_candidate_of(net, edge);
    const kn_node *origin = &net->nodes[candidate.ends[0]];
    const kn_node *target = &net->nodes[candidate.ends[1]];
    const bool origin_leaves = can_leave(net, origin, edge);
    const bool target_leaves = can_leave(net, target, edge);
    if (origin->is_locked || target->is_locked || (!origin_leaves && !target_leaves))
        return false;
    offer->edge = edge;
    offer->importance =
        origin->importance > target->importance ? origin->importance : target->importance;
    offer->planes = kn_planes_after(reducer, &candidate);

    const knoll_placement placement =
        origin_leaves && target_leaves ? reducer->options.placement : KNOLL_PLACEMENT_ENDPOINT;
    const kn_vector from = kn_place_of(reducer, origin->position);
    const kn_vector to = kn_place_of(reducer, target->position);
    double *costs = offer->costs;
    costs[KN_LANDING_BETWEEN] = costs[KN_LANDING_TARGET] = costs[KN_LANDING_ORIGIN] = INFINITY;
    if (placement != KNOLL_PLACEMENT_MIDPOINT && origin_leaves)
        costs[KN_LANDING_TARGET] = cost_at(offer, to);
    if (placement != KNOLL_PLACEMENT_MIDPOINT && target_leaves)
        costs[KN_LANDING_ORIGIN] = cost_at(offer, from);
    if (placement != KNOLL_PLACEMENT_ENDPOINT)
        costs[KN_LANDING_BETWEEN] =
            price_between(placement, kn_scale(kn_add(from, to), 0.5), offer);
    const kn_landing end =
        costs[KN_LANDING_ORIGIN] < costs[KN_LANDING_TARGET] ? KN_LANDING_ORIGIN : KN_LANDING_TARGET;
    offer->cheapest = costs[end] < costs[KN_LANDING_BETWEEN] ? end : KN_LANDING_BETWEEN;
    return costs[offer->cheapest] < INFINITY;
}

bool kn_make_move(const kn_reducer *reducer, kn_landing landing, kn_move *move)
{
    const kn_offer *offer = &move->offer;
    const double cost = offer->costs[landing];
    const double noise = LEAST_ERROR * LEAST_ERROR * offer->planes.area;
    if (cost > offer->costs[offer->cheapest] + noise)
        return false;

    const double error =
        cost > noise ? sqrt(cost / offer->planes.area) * offer->importance / reducer->scale : 0.0;
    move->landing = landing;
    move->error = error < FLT_MAX ? (float)error : FLT_MAX;
    if (landing != KN_LANDING_BETWEEN) {
        const uint32_t end = landing == KN_LANDING_ORIGIN ? offer->edge : kn_next_edge(offer->edge);
        memcpy(move->position, kn_net_origin(&reducer->net, end)->position, sizeof move->position);
        return true;
    }
    const kn_vector position =
        kn_add(kn_scale(offer->between, 1.0 / reducer->scale), reducer->centre);
    if (!(kn_length(position) < FLT_MAX))
        return false;
    kn_vector_store(position, move->position);
    return true;
}

void kn_pay_for_move(kn_reducer *reducer, const kn_move *move)
{
    kn_net *net = &reducer->net;
    const kn_offer *offer = &move->offer;
    const int stays = move->landing == KN_LANDING_ORIGIN ? 0 : 1;
    kn_node *const ends[] = {kn_net_origin(net, offer->edge), kn_net_target(net, offer->edge)};
    kn_node *kept = ends[stays];
    const kn_node *gone = ends[1 - stays];

    uint32_t pairs[2][2];
    for (int i = reducer->trends.count > 0 ? kn_net_pair_wedges(net, offer->edge, pairs) : 0;
         i-- > 0;)
        kn_trends_merge(&reducer->trends, pairs[i][1 - stays], kn_place_of(reducer, gone->position),
                        pairs[i][stays], kn_place_of(reducer, kept->position),
                        kn_place_of(reducer, move->position));

    reducer->planes[kept - net->nodes] = offer->planes;
    kept->importance = offer->importance;
    kept->is_moved |= move->landing == KN_LANDING_BETWEEN;
    memcpy(kept->position, move->position, sizeof kept->position);
}
