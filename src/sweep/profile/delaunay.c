/*
 * Lawson, "Software for C1 Surface Interpolation" (1977). A needless sliver could turn over when a
 * cap is rounded to floats in space.
 */
#include "base/error.h"
#include "base/memory.h"
#include "sweep/profile/draft.h"
#include "sweep/profile/winding.h"

#include <math.h>

/* Flipping to the very end can take quadratic time. Every stage is a valid cap. */
#define MAX_FLIPS_PER_EDGE 64
/* Four points this near to one circle are left alone, so that rounding cannot flip them back. */
#define CIRCLE_TOLERANCE 1e-9

typedef struct flipper {
    const kn_knot *knots;
    uint32_t *indices, *twins;
    /* A ring of the edges to look at, none of them twice. */
    uint32_t *queue;
    bool *is_queued;
    uint32_t count, head, waiting;
} flipper;

static void enqueue(flipper *cap, uint32_t edge)
{
    if (cap->twins[edge] == KN_NO_TWIN || cap->is_queued[edge])
        return;
    cap->is_queued[edge] = true;
    cap->queue[((uint64_t)cap->head + cap->waiting++) % cap->count] = edge;
}

/* The cosine and sine of the angle at `apex` from a to b, both times the lengths of its arms. */
static void measure_angle(const float *apex, const float *a, const float *b, double angle[2])
{
    const double ax = (double)a[0] - (double)apex[0], ay = (double)a[1] - (double)apex[1];
    const double bx = (double)b[0] - (double)apex[0], by = (double)b[1] - (double)apex[1];
    angle[0] = ax * bx + ay * by;
    angle[1] = ax * by - ay * bx;
}

/* Whether the angles that face an edge add up to more than a half turn. */
static bool should_flip(const flipper *cap, uint32_t edge)
{
    const uint32_t twin = cap->twins[edge];
    if (twin == KN_NO_TWIN)
        return false;
    const float *a = cap->knots[cap->indices[edge]].at;
    const float *b = cap->knots[cap->indices[twin]].at;
    const float *c = cap->knots[cap->indices[kn_edge_after(kn_edge_after(edge))]].at;
    const float *d = cap->knots[cap->indices[kn_edge_after(kn_edge_after(twin))]].at;
    double at_c[2], at_d[2];
    measure_angle(c, a, b, at_c);
    measure_angle(d, b, a, at_d);
    const double first = at_c[1] * at_d[0];
    const double second = at_c[0] * at_d[1];
    return first + second < -CIRCLE_TOLERANCE * (fabs(first) + fabs(second)) &&
           kn_winding(c, a, d) > 0 && kn_winding(d, b, c) > 0;
}

static void join(flipper *cap, uint32_t edge, uint32_t twin)
{
    cap->twins[edge] = twin;
    if (twin != KN_NO_TWIN)
        cap->twins[twin] = edge;
}

/* Triangles a, b, c and b, a, d become d, b, c and c, a, d. */
static void flip(flipper *cap, uint32_t ab)
{
    const uint32_t ba = cap->twins[ab];
    const uint32_t bc = kn_edge_after(ab), ca = kn_edge_after(bc);
    const uint32_t ad = kn_edge_after(ba), db = kn_edge_after(ad);
    cap->indices[ab] = cap->indices[db];
    cap->indices[ba] = cap->indices[ca];
    join(cap, ab, cap->twins[db]);
    join(cap, ba, cap->twins[ca]);
    join(cap, ca, db);
    enqueue(cap, ab);
    enqueue(cap, bc);
    enqueue(cap, ba);
    enqueue(cap, ad);
}

static void flip_all(flipper *cap)
{
    for (uint32_t edge = 0; edge < cap->count; edge++) {
        if (edge < cap->twins[edge])
            enqueue(cap, edge);
    }
    uint64_t flips_left = (uint64_t)cap->count * MAX_FLIPS_PER_EDGE;
    while (cap->waiting > 0 && flips_left > 0) {
        const uint32_t edge = cap->queue[cap->head];
        cap->head = (cap->head + 1) % cap->count;
        cap->waiting--;
        cap->is_queued[edge] = false;
        if (should_flip(cap, edge)) {
            flip(cap, edge);
            flips_left--;
        }
    }
}

knoll_status kn_draft_flip_cap(kn_draft *draft, knoll_error *error)
{
    const knoll_allocator *allocator = &draft->allocator;
    flipper cap = {.knots = draft->knots,
                   .indices = draft->profile->cap_indices,
                   .count = draft->profile->cap_index_count};
    cap.twins = kn_find_twins(cap.indices, cap.count, allocator);
    cap.queue = kn_allocate(allocator, cap.count, sizeof *cap.queue);
    cap.is_queued = kn_allocate_zeroed(allocator, cap.count, sizeof *cap.is_queued);
    const bool has_memory = cap.twins && cap.queue && cap.is_queued;
    if (has_memory)
        flip_all(&cap);
    kn_release(allocator, cap.twins);
    kn_release(allocator, cap.queue);
    kn_release(allocator, cap.is_queued);
    return has_memory ? KNOLL_OK : KN_OUT_OF_MEMORY(error, "a cap");
}
