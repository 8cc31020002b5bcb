/* What a collapse costs, and where it puts its node. */
#include "base/error.h"
#include "simplify/mesh/reducer.h"

#include <float.h>
#include <string.h>

/* A crease holds its nodes as a strip of surface would that is this many times as wide as long. */
#define CREASE_WEIGHT 4.0

/* How strongly the best place for a node is drawn to the middle of its edge. */
#define MIDPOINT_PULL 1e-4

/* Where costs are equal, as on flat ground, shorter edges go first and no node gathers them all. */
#define LENGTH_WEIGHT 1e-10

/* In the quadrics' space, errors under this are the rounding of the input's floats. */
#define LEAST_ERROR 0x1p-21

static kn_vector place_of(const kn_reducer *reducer, const float position[3])
{
    return kn_scale(kn_subtract(kn_vector_of(position), reducer->centre), reducer->scale);
}

static kn_quadric plane_through(kn_vector point, kn_vector normal, double weight)
{
    return kn_quadric_of_plane(normal.x, normal.y, normal.z, -kn_dot(normal, point),
                               weight / kn_dot(normal, normal));
}

/* A plane along the edge and square to its triangle. */
static void add_crease(kn_vector from, kn_vector to, kn_vector normal, kn_quadric *one,
                       kn_quadric *other)
{
    const kn_vector along = kn_subtract(to, from);
    const kn_quadric plane =
        plane_through(from, kn_cross(along, normal), CREASE_WEIGHT * kn_dot(along, along));
    *one = kn_quadric_sum(one, &plane);
    *other = kn_quadric_sum(other, &plane);
}

static void add_triangle(kn_reducer *reducer, uint32_t triangle)
{
    const kn_net *net = &reducer->net;
    const uint32_t first = kn_first_edge(triangle);
    kn_vector corners[3];
    kn_quadric *quadrics[3];
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = place_of(reducer, kn_net_origin(net, first + i)->position);
        quadrics[i] = &reducer->planes[net->edges[first + i].origin].quadric;
    }
    const kn_vector normal = kn_area_vector(corners[0], corners[1], corners[2]);
    const double area = kn_length(normal);
    if (area < FLT_MIN)
        return;

    const kn_quadric plane = plane_through(corners[0], normal, area);
    for (uint32_t i = 0; i < 3; i++) {
        *quadrics[i] = kn_quadric_sum(quadrics[i], &plane);
        reducer->planes[net->edges[first + i].origin].area += area;
        const uint32_t next = (i + 1) % 3;
        if (kn_net_origin(net, first + i)->creases > 0 && kn_net_is_crease(net, first + i))
            add_crease(corners[i], corners[next], normal, quadrics[i], quadrics[next]);
    }
    if (reducer->trends.count > 0)
        kn_trends_add_triangle(&reducer->trends, net, triangle, corners, quadrics);
}

knoll_status kn_sum_planes(kn_reducer *reducer, knoll_error *error)
{
    const kn_net *net = &reducer->net;
    reducer->planes = kn_allocate_zeroed(&reducer->allocator, net->node_count, sizeof(kn_planes));
    if (!reducer->planes)
        return KN_OUT_OF_MEMORY(error, "the quadrics of the mesh");
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++)
        if (kn_net_is_live(net, triangle))
            add_triangle(reducer, triangle);
    return KNOLL_OK;
}

/* A node on a crease moves only along it, and only where each side has its own wedge at both ends.
 */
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

/* An edge's ends, in the quadrics' space, and what they may do. */
typedef struct span {
    kn_vector from, to;
    bool origin_leaves, target_leaves;
    knoll_placement placement;
} span;

static inline bool open_offer(const kn_reducer *reducer, uint32_t edge, kn_offer *offer, span *ends)
{
    const kn_net *net = &reducer->net;
    const uint32_t u = net->edges[edge].origin;
    const uint32_t v = net->edges[kn_next_edge(edge)].origin;
    const kn_node *origin = &net->nodes[u];
    const kn_node *target = &net->nodes[v];
    *ends = (span){place_of(reducer, origin->position), place_of(reducer, target->position),
                   can_leave(net, origin, edge), can_leave(net, target, edge),
                   reducer->options.placement};
    if (origin->is_locked || target->is_locked || (!ends->origin_leaves && !ends->target_leaves))
        return false;
    if (!ends->origin_leaves || !ends->target_leaves)
        ends->placement = KNOLL_PLACEMENT_ENDPOINT;

    const kn_planes *planes = reducer->planes;
    offer->edge = edge;
    offer->importance =
        origin->importance > target->importance ? origin->importance : target->importance;
    offer->planes = (kn_planes){kn_quadric_sum(&planes[u].quadric, &planes[v].quadric),
                                planes[u].area + planes[v].area};
    if (reducer->trends.count > 0) {
        const kn_quadric spread =
            kn_trends_price(&reducer->trends, net, edge, ends->from, ends->to);
        offer->planes.quadric = kn_quadric_sum(&offer->planes.quadric, &spread);
    }
    return true;
}

static inline void price_ends(const span *ends, kn_offer *offer)
{
    offer->costs[KN_LANDING_TARGET] = ends->origin_leaves ? cost_at(offer, ends->to) : INFINITY;
    offer->costs[KN_LANDING_ORIGIN] = ends->target_leaves ? cost_at(offer, ends->from) : INFINITY;
}

static kn_landing cheaper_end(const kn_offer *offer)
{
    return offer->costs[KN_LANDING_ORIGIN] < offer->costs[KN_LANDING_TARGET] ? KN_LANDING_ORIGIN
                                                                             : KN_LANDING_TARGET;
}

static inline void price_between(const span *ends, kn_offer *offer)
{
    const kn_vector middle = kn_scale(kn_add(ends->from, ends->to), 0.5);
    double place[] = {middle.x, middle.y, middle.z};
    offer->costs[KN_LANDING_BETWEEN] =
        ends->placement == KNOLL_PLACEMENT_OPTIMAL
            ? kn_quadric_settle(&offer->planes.quadric, MIDPOINT_PULL, place)
            : cost_at(offer, middle);
    offer->between = (kn_vector){place[0], place[1], place[2]};
}

/* The ends of an optimal collapse cost less only by the pull to the middle, so they are left out.
 */
float kn_edge_key(const kn_reducer *reducer, uint32_t edge)
{
    kn_offer offer;
    span ends;
    if (!open_offer(reducer, edge, &offer, &ends))
        return INFINITY;
    double cost;
    if (ends.placement == KNOLL_PLACEMENT_ENDPOINT) {
        price_ends(&ends, &offer);
        cost = offer.costs[cheaper_end(&offer)];
    } else {
        price_between(&ends, &offer);
        cost = offer.costs[KN_LANDING_BETWEEN];
    }
    const kn_vector along = kn_subtract(ends.to, ends.from);
    const double key = cost * offer.importance * offer.importance +
                       LENGTH_WEIGHT * kn_dot(along, along) * offer.planes.area;
    return key < FLT_MAX ? (float)key : FLT_MAX;
}

bool kn_make_offer(const kn_reducer *reducer, uint32_t edge, kn_offer *offer)
{
    span ends;
    if (!open_offer(reducer, edge, offer, &ends))
        return false;
    double *costs = offer->costs;
    costs[KN_LANDING_BETWEEN] = costs[KN_LANDING_TARGET] = costs[KN_LANDING_ORIGIN] = INFINITY;
    if (ends.placement != KNOLL_PLACEMENT_MIDPOINT)
        price_ends(&ends, offer);
    if (ends.placement != KNOLL_PLACEMENT_ENDPOINT)
        price_between(&ends, offer);
    const kn_landing end = cheaper_end(offer);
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
        kn_trends_merge(&reducer->trends, pairs[i][1 - stays], place_of(reducer, gone->position),
                        pairs[i][stays], place_of(reducer, kept->position),
                        place_of(reducer, move->position));

    reducer->planes[kept - net->nodes] = offer->planes;
    kept->importance = offer->importance;
    kept->is_moved |= move->landing == KN_LANDING_BETWEEN;
    memcpy(kept->position, move->position, sizeof kept->position);
}
