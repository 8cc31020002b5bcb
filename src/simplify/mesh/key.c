/*
 * The places of edges in the order. Most of the time goes here, so edges are taken in batches, with
 * an array for each term, and a compiler works out several keys with each instruction.
 */
#include "simplify/mesh/reducer.h"

#include <float.h>

/* Where costs are equal, as on flat ground, shorter edges go first and no node gathers them all. */
#define LENGTH_WEIGHT 1e-10

/* Lets a quadric with no planes be solved like any other. */
#define LEAST_SPRING 1e-100

#define MAX_COST (FLT_MAX / 2.0)

typedef struct batch {
    double xx[KN_BATCH], xy[KN_BATCH], xz[KN_BATCH], yy[KN_BATCH], yz[KN_BATCH], zz[KN_BATCH];
    double x[KN_BATCH], y[KN_BATCH], z[KN_BATCH], constant[KN_BATCH];
    /* Infinite for an edge that is not to collapse. */
    double area[KN_BATCH];
    double from[3][KN_BATCH], to[3][KN_BATCH], importance[KN_BATCH];
} batch;

static void put_quadric(batch *terms, uint32_t i, kn_quadric q)
{
    terms->xx[i] = q.xx;
    terms->xy[i] = q.xy;
    terms->xz[i] = q.xz;
    terms->yy[i] = q.yy;
    terms->yz[i] = q.yz;
    terms->zz[i] = q.zz;
    terms->x[i] = q.x;
    terms->y[i] = q.y;
    terms->z[i] = q.z;
    terms->constant[i] = q.constant;
}

/* An edge that cannot have the optimum is priced in full, and its quadric is that constant. */
static void put_offer(const kn_reducer *reducer, uint32_t edge, batch *terms, uint32_t i)
{
    kn_offer offer;
    const bool is_offered = kn_make_offer(reducer, edge, &offer);
    put_quadric(terms, i, (kn_quadric){.constant = is_offered ? offer.costs[offer.cheapest] : 0.0});
    terms->area[i] = is_offered ? offer.planes.area : INFINITY;
}

static inline void put_edge(const kn_reducer *reducer, const kn_candidate *candidate, batch *terms,
                            uint32_t i)
{
    const kn_node *one = &reducer->net.nodes[candidate->ends[0]];
    const kn_node *other = &reducer->net.nodes[candidate->ends[1]];
    for (int axis = 0; axis < 3; axis++) {
        terms->from[axis][i] = one->position[axis];
        terms->to[axis][i] = other->position[axis];
    }
    terms->importance[i] =
        one->importance > other->importance ? one->importance : other->importance;
    if (!one->is_free || !other->is_free) {
        put_offer(reducer, candidate->edge, terms, i);
        return;
    }
    const kn_planes planes = kn_planes_after(reducer, candidate);
    put_quadric(terms, i, planes.quadric);
    terms->area[i] = planes.area;
}

/* The least of a quadric and a spring to `anchor`, by eliminating x, y and z in turn. */
static inline double least_cost(const batch *q, uint32_t i, kn_vector anchor)
{
    const double spring = KN_MIDPOINT_PULL * (q->xx[i] + q->yy[i] + q->zz[i]) + LEAST_SPRING;
    const kn_vector pull = kn_scale(anchor, spring);

    const double x = q->x[i] - pull.x;
    const double per_xx = 1.0 / (q->xx[i] + spring);
    const double y_by_x = q->xy[i] * per_xx;
    const double z_by_x = q->xz[i] * per_xx;

    const double y = q->y[i] - pull.y - y_by_x * x;
    const double yz = q->yz[i] - y_by_x * q->xz[i];
    const double per_yy = 1.0 / (q->yy[i] + spring - y_by_x * q->xy[i]);
    const double z_by_y = yz * per_yy;

    const double z = q->z[i] - pull.z - z_by_x * x - z_by_y * y;
    const double zz = q->zz[i] + spring - z_by_x * q->xz[i] - z_by_y * yz;
    return q->constant[i] + kn_dot(pull, anchor) - x * x * per_xx - y * y * per_yy - z * z / zz;
}

void kn_edge_keys(const kn_reducer *reducer, const kn_candidate *candidates, uint32_t count,
                  float *keys)
{
    batch terms;
    for (uint32_t i = 0; i < count; i++)
        put_edge(reducer, &candidates[i], &terms, i);

    const double scale = reducer->scale;
    double costs[KN_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        const kn_vector from = {terms.from[0][i], terms.from[1][i], terms.from[2][i]};
        const kn_vector to = {terms.to[0][i], terms.to[1][i], terms.to[2][i]};
        const kn_vector along = kn_subtract(to, from);
        const kn_vector middle = kn_subtract(kn_scale(kn_add(from, to), 0.5), reducer->centre);
        /* Rounding can take it just below 0. */
        const double least = fabs(least_cost(&terms, i, kn_scale(middle, scale)));
        costs[i] = kn_min(least * terms.importance[i] * terms.importance[i], MAX_COST) +
                   LENGTH_WEIGHT * scale * scale * kn_dot(along, along) * terms.area[i];
    }
    for (uint32_t i = 0; i < count; i++)
        keys[i] = kn_key_of(kn_key_rank((float)costs[i]));
}

float kn_edge_key(const kn_reducer *reducer, uint32_t edge)
{
    const kn_candidate candidate = kn_candidate_of(&reducer->net, edge);
    float key;
    kn_edge_keys(reducer, &candidate, 1, &key);
    return key;
}
