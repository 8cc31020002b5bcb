/* What keeps a collapse or a flip from damaging the mesh. */
#include "simplify/mesh/reducer.h"

/* Squares of cosines. A triangle turns by at most 78 degrees in one collapse. */
#define MAX_TURN 0.04
/* One that turns by more than 20 is compared with its neighbours, */
#define SMALL_TURN 0.88
/* from which it may not be more than 154 degrees away: that is a fold. */
#define MAX_FOLD 0.81
/* One that faces up stays half a degree short of vertical. */
#define LEAST_UP 1e-4

/* A triangle's height is at least 2^-16 of its longest side. This is the square. */
#define LEAST_ASPECT 0x1p-32

static double squared(kn_vector a)
{
    return kn_dot(a, a);
}

/* Whether the angle between two directions has a cosine above the root of `squared_cosine`. */
static inline bool are_within(kn_vector a, kn_vector b, double squared_cosine)
{
    const double dot = kn_dot(a, b);
    return dot > 0.0 && dot * dot > squared_cosine * squared(a) * squared(b);
}

/* Whether the triangle with the sides `b` and `c` may replace one that faced `before`. */
static inline bool may_replace(const kn_reducer *reducer, kn_vector before, kn_vector b,
                               kn_vector c)
{
    const kn_vector after = kn_cross(b, c);
    const double longest = kn_max(kn_max(squared(b), squared(c)), squared(kn_subtract(c, b)));
    return squared(after) > longest * kn_max(LEAST_ASPECT * longest, reducer->rounding) &&
           are_within(before, after, MAX_TURN) &&
           (!(kn_dot(before, reducer->up) > 0.0) || are_within(after, reducer->up, LEAST_UP));
}

/* The two ends of a collapse, and where they meet. */
typedef struct meeting {
    const kn_node *origin, *target;
    kn_vector position;
} meeting;

static bool is_end(const meeting *ends, const kn_node *node)
{
    return node == ends->origin || node == ends->target;
}

static kn_vector corner_after(const kn_net *net, const meeting *ends, uint32_t edge)
{
    return is_end(ends, kn_net_origin(net, edge)) ? ends->position : kn_net_corner(net, edge);
}

/* The half-edge that will be an edge's twin, once the triangles along the collapse are gone. */
static uint32_t twin_after(const kn_net *net, const meeting *ends, uint32_t edge)
{
    const uint32_t twin = net->edges[edge].twin;
    if (twin == KN_NONE || !is_end(ends, kn_net_origin(net, kn_previous_edge(twin))))
        return twin;
    if (is_end(ends, kn_net_origin(net, twin)))
        return net->edges[kn_next_edge(twin)].twin;
    return is_end(ends, kn_net_target(net, twin)) ? net->edges[kn_previous_edge(twin)].twin : twin;
}

static bool folds_on_a_neighbour(const kn_net *net, const meeting *ends, uint32_t spoke,
                                 kn_vector after)
{
    for (int side = 0; side < 3; side++, spoke = kn_next_edge(spoke)) {
        const uint32_t twin = twin_after(net, ends, spoke);
        if (twin == KN_NONE)
            continue;
        const kn_vector behind = kn_area_vector(corner_after(net, ends, twin),
                                                corner_after(net, ends, kn_previous_edge(twin)),
                                                corner_after(net, ends, kn_next_edge(twin)));
        if (are_within(after, behind, MAX_FOLD))
            return true;
    }
    return false;
}

static bool triangle_survives(const kn_reducer *reducer, const meeting *ends, kn_blade blade)
{
    const kn_net *net = &reducer->net;
    const uint32_t spoke = blade.spoke;
    const kn_vector first = kn_vector_of(net->nodes[blade.first].position);
    const kn_vector second = kn_vector_of(net->nodes[blade.second].position);
    const kn_vector before = kn_area_vector(kn_net_corner(net, spoke), first, second);
    const kn_vector b = kn_subtract(first, ends->position);
    const kn_vector c = kn_subtract(second, ends->position);
    return may_replace(reducer, before, b, c) &&
           (are_within(before, kn_cross(b, c), SMALL_TURN) ||
            !folds_on_a_neighbour(net, ends, spoke, kn_cross(b, c)));
}

static bool ring_survives(const kn_reducer *reducer, const meeting *ends, const kn_move *move)
{
    /* The triangles at an end that does not move stay as they are. */
    const kn_ring *ring = &reducer->ring;
    const uint32_t start = move->landing == KN_LANDING_ORIGIN ? ring->at_origin : 0;
    const uint32_t end = move->landing == KN_LANDING_TARGET ? ring->at_origin : ring->count;
    for (uint32_t done = start; done < end; done += KN_BATCH) {
        const uint32_t count = end - done < KN_BATCH ? end - done : KN_BATCH;
        int32_t is_clear[KN_BATCH];
        kn_screen_blades(reducer, move->position, ring->blades + done, count, is_clear);
        for (uint32_t i = 0; i < count; i++)
            if (!is_clear[i] && !triangle_survives(reducer, ends, ring->blades[done + i]))
                return false;
    }
    return true;
}

/* A triangle whose other two sides are creases is all that is left of a chart or a material. */
static bool is_last_of_its_kind(const kn_net *net, uint32_t edge)
{
    return edge != KN_NONE && kn_net_origin(net, kn_previous_edge(edge))->creases > 0 &&
           kn_net_is_crease(net, kn_next_edge(edge)) &&
           kn_net_is_crease(net, kn_previous_edge(edge));
}

/*
 * The link condition: Dey, Edelsbrunner, Guha and Nekhayev, "Topology preserving edge contraction".
 */
static bool keeps_topology(const kn_net *net, const meeting *ends, const kn_ring *ring)
{
    const uint32_t twin = net->edges[ring->edge].twin;
    const bool is_tetrahedron =
        ring->count <= 2 && !ends->origin->is_on_border && !ends->target->is_on_border;
    return ring->shared == (twin == KN_NONE ? 1 : 2) && !is_tetrahedron &&
           !is_last_of_its_kind(net, ring->edge) && !is_last_of_its_kind(net, twin);
}

bool kn_move_is_safe(kn_reducer *reducer, const kn_move *move)
{
    const uint32_t edge = move->offer.edge;
    const meeting ends = {kn_net_origin(&reducer->net, edge), kn_net_target(&reducer->net, edge),
                          kn_vector_of(move->position)};
    kn_net_find_ring(&reducer->net, edge, &reducer->ring);
    return keeps_topology(&reducer->net, &ends, &reducer->ring) &&
           ring_survives(reducer, &ends, move);
}

bool kn_flip_is_safe(const kn_reducer *reducer, uint32_t edge, double distance)
{
    const kn_net *net = &reducer->net;
    const uint32_t twin = net->edges[edge].twin;
    const kn_vector left = kn_net_corner(net, kn_previous_edge(edge));
    const kn_vector diagonal = kn_subtract(kn_net_corner(net, kn_previous_edge(twin)), left);
    const kn_vector to_origin = kn_subtract(kn_net_corner(net, edge), left);
    const kn_vector to_target = kn_subtract(kn_net_corner(net, twin), left);

    /* Square to both diagonals. */
    const kn_vector normal = kn_cross(diagonal, kn_subtract(to_target, to_origin));
    const double gap = kn_dot(normal, to_origin);
    if (gap * gap > kn_max(distance * distance, reducer->rounding) * squared(normal))
        return false;
    for (int side = 0; side < 2; side++) {
        const kn_vector before = kn_net_area_vector(net, side ? twin : edge);
        if (!may_replace(reducer, before, to_origin, diagonal) ||
            !may_replace(reducer, before, diagonal, to_target))
            return false;
    }
    return kn_net_can_flip(net, edge);
}
