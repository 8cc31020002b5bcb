/* The simplifier of any mesh: its state, and the steps that share it. */
#ifndef KNOLL_SRC_SIMPLIFY_MESH_REDUCER_H
#define KNOLL_SRC_SIMPLIFY_MESH_REDUCER_H

#include "simplify/mesh/queue.h"
#include "simplify/mesh/trends.h"

/* How strongly the best place for a node is drawn to the middle of its edge. */
#define KN_MIDPOINT_PULL 1e-4

/* The most edges or triangles that are worked on side by side. A multiple of 4. */
#define KN_BATCH 16

/* The planes that a node stands for, and their doubled area. */
typedef struct kn_planes {
    kn_quadric quadric;
    double area;
} kn_planes;

/* Where a collapse leaves its node. */
typedef enum kn_landing {
    KN_LANDING_BETWEEN,
    KN_LANDING_TARGET,
    KN_LANDING_ORIGIN,
    KN_LANDING_KINDS
} kn_landing;

/* What collapsing an edge would come to. */
typedef struct kn_offer {
    uint32_t edge;
    kn_planes planes;
    /* In the quadrics' space. */
    kn_vector between;
    /* Area times squared distance, by kn_landing; infinite where the node may not go. */
    double costs[KN_LANDING_KINDS];
    kn_landing cheapest;
    float importance;
} kn_offer;

/* A collapse that may be made. */
typedef struct kn_move {
    kn_offer offer;
    kn_landing landing;
    float position[3];
    /* In metres. */
    float error;
} kn_move;

/* Is told of each collapse before it is made. */
typedef void (*kn_witness_fn)(void *user, const kn_net *net, const kn_move *move);

/* A target, in counts. */
typedef struct kn_goal {
    uint32_t triangles, vertices;
    float max_error;
} kn_goal;

typedef struct kn_reducer {
    knoll_simplify_options options;
    knoll_allocator allocator;
    kn_net net;
    kn_trends trends;
    kn_planes *planes;
    /* The quadrics' space has the mesh's box around 0, and a diagonal of about 1. */
    kn_vector centre;
    double scale;
    /* The squared distance, in metres, that the rounding of a position may come to. */
    double rounding;
    /* Of unit length, or 0. */
    kn_vector up;

    /* Each edge is in it under the lower number of its halves. */
    kn_queue queue;
    /* Of the last move that the guards saw. */
    kn_ring ring;
    /* A half-edge out of each end of the last edges to enter the heap, newest first. */
    uint32_t scouts[KN_UPCOMING - 1][2];
    /* The limit by which edges were last left out of the heap, and whether any were. */
    float max_error;
    bool is_held_by_error;
    /* The largest of any collapse so far. */
    float error;
    uint32_t first_triangles, first_vertices;

    /* With one, edges are never flipped, so that the collapses alone tell the whole story. */
    kn_witness_fn witness;
    void *witness_user;
} kn_reducer;

/* Checks the arguments, and readies the mesh. Close the reducer even if this fails. */
knoll_status kn_reducer_open(kn_reducer *reducer, const knoll_mesh_view *view,
                             const knoll_simplify_options *options, knoll_error *error);
void kn_reducer_close(kn_reducer *reducer);

/* Checks a target, whose shares are of so many triangles and vertices. */
knoll_status kn_goal_read(kn_goal *goal, const knoll_simplify_target *target, const char *name,
                          uint32_t triangles, uint32_t vertices, knoll_error *error);

/* Collapses until the goal is reached. Progress is counted towards `last_triangles`. */
knoll_status kn_reducer_run(kn_reducer *reducer, const kn_goal *goal, uint32_t last_triangles,
                            knoll_stop *stop, knoll_error *error);

/* Calls the progress callback, if there is one. */
knoll_status kn_reducer_report(const kn_reducer *reducer, double done, knoll_error *error);

/* The mesh as it stands, and how many vertices its triangles use. */
knoll_status kn_reducer_emit(const kn_reducer *reducer, knoll_mesh **mesh, uint32_t *vertices,
                             knoll_error *error);

/* Starts to fetch the memory around an edge that has just entered the heap. */
void kn_scout_edge(kn_reducer *reducer, uint32_t edge);

/* ---- Prices ---- */

/* Gives each node the planes of its triangles and its creases. */
knoll_status kn_sum_planes(kn_reducer *reducer, knoll_error *error);

/* False if the edge is not to collapse at any price. */
bool kn_make_offer(const kn_reducer *reducer, uint32_t edge, kn_offer *offer);

/* Its place in the order: its cost, rounded down to a rank. Infinite if it is not to collapse. */
float kn_edge_key(const kn_reducer *reducer, uint32_t edge);

/* A half-edge and its two nodes, either way round. */
typedef struct kn_candidate {
    uint32_t edge, ends[2];
} kn_candidate;

/* The same for up to KN_BATCH edges. */
void kn_edge_keys(const kn_reducer *reducer, const kn_candidate *candidates, uint32_t count,
                  float *keys);

/* False if the landing costs more than the cheapest, beyond rounding. */
bool kn_make_move(const kn_reducer *reducer, kn_landing landing, kn_move *move);

/* Merges what the ends know, and leaves the result with the node that stays. */
void kn_pay_for_move(kn_reducer *reducer, const kn_move *move);

/* ---- Guards ---- */

/* Whether the collapse keeps the topology, and turns over or flattens no triangle. */
bool kn_move_is_safe(kn_reducer *reducer, const kn_move *move);

/* For up to KN_BATCH triangles whose corner moves to `position`: 1 if the guards need not look. */
void kn_screen_blades(const kn_reducer *reducer, const float position[3], const kn_blade *blades,
                      uint32_t count, int32_t is_clear[KN_BATCH]);

/* Whether an edge that is no crease can be flipped, and the surface moves no more than so far. */
bool kn_flip_is_safe(const kn_reducer *reducer, uint32_t edge, double distance);

static inline kn_candidate kn_candidate_of(const kn_net *net, uint32_t edge)
{
    return (kn_candidate){edge, {net->edges[edge].origin, net->edges[kn_next_edge(edge)].origin}};
}

/* A position in the quadrics' space. */
static inline kn_vector kn_place_of(const kn_reducer *reducer, const float position[3])
{
    return kn_scale(kn_subtract(kn_vector_of(position), reducer->centre), reducer->scale);
}

/* What adds to the planes at an edge's ends when their attributes are merged. */
kn_quadric kn_attribute_price(const kn_reducer *reducer, uint32_t edge);

/* The planes of the node that a collapse would leave. */
static inline kn_planes kn_planes_after(const kn_reducer *reducer, const kn_candidate *candidate)
{
    const kn_planes *one = &reducer->planes[candidate->ends[0]];
    const kn_planes *other = &reducer->planes[candidate->ends[1]];
    if (reducer->trends.count == 0)
        return (kn_planes){kn_quadric_sum(&one->quadric, &other->quadric), one->area + other->area};
    const kn_quadric spread = kn_attribute_price(reducer, candidate->edge);
    const kn_quadric sum = kn_quadric_sum(&one->quadric, &other->quadric);
    return (kn_planes){kn_quadric_sum(&sum, &spread), one->area + other->area};
}

/* A faceted mesh may need as many as its corners. */
static inline uint32_t kn_reducer_vertices(const kn_reducer *reducer)
{
    return reducer->net.is_faceted ? 3 * reducer->net.live_triangles : reducer->net.live_wedges;
}

#endif
