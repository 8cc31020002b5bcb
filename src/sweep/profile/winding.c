#include "sweep/profile/winding.h"

#include "base/memory.h"
#include "base/sort.h"

#include <float.h>
#include <math.h>

enum {
    TERM_COUNT = 6
};

/* Shewchuk, "Adaptive Precision Floating-Point Arithmetic" (1997): Grow-Expansion, in place. */
static int sign_of_sum(double terms[TERM_COUNT])
{
    for (int i = 1; i < TERM_COUNT; i++) {
        for (int k = 0; k < i; k++) {
            const double sum = terms[i] + terms[k];
            const double taken = sum - terms[i];
            terms[k] = (terms[i] - (sum - taken)) + (terms[k] - taken);
            terms[i] = sum;
        }
    }
    for (int i = TERM_COUNT - 1; i >= 0; i--) {
        if (terms[i] != 0.0)
            return terms[i] > 0.0 ? 1 : -1;
    }
    return 0;
}

int kn_winding(const float a[2], const float b[2], const float c[2])
{
    const double ax = a[0], ay = a[1], bx = b[0], by = b[1], cx = c[0], cy = c[1];
    const double left = (bx - ax) * (cy - ay);
    const double right = (by - ay) * (cx - ax);
    if (fabs(left - right) > 4.0 * DBL_EPSILON * (fabs(left) + fabs(right)))
        return left > right ? 1 : -1;
    /* A double holds the product of two floats exactly. */
    double terms[TERM_COUNT] = {ax * by, -ay * bx, bx * cy, -by * cx, cx * ay, -cy * ax};
    return sign_of_sum(terms);
}

typedef struct keyed_edge {
    uint32_t low, high, edge;
} keyed_edge;

static bool edge_precedes(const void *first, const void *second)
{
    const keyed_edge *a = first;
    const keyed_edge *b = second;
    if (a->low != b->low)
        return a->low < b->low;
    return a->high != b->high ? a->high < b->high : a->edge < b->edge;
}

static void pair_sorted(const keyed_edge *edges, const uint32_t *indices, uint32_t count,
                        uint32_t *twins)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && edges[end].low == edges[first].low &&
               edges[end].high == edges[first].high)
            end++;
        const uint32_t a = edges[first].edge;
        const uint32_t b = edges[end - 1].edge;
        if (end - first == 2 && indices[a] != indices[b]) {
            twins[a] = b;
            twins[b] = a;
            continue;
        }
        for (uint32_t i = first; i < end; i++)
            twins[edges[i].edge] = a == b ? KN_NO_TWIN : KN_CROWDED_EDGE;
    }
}

uint32_t *kn_find_twins(const uint32_t *indices, uint32_t count, const knoll_allocator *allocator)
{
    keyed_edge *edges = kn_allocate(allocator, count, sizeof *edges);
    uint32_t *twins = edges ? kn_allocate(allocator, count, sizeof *twins) : NULL;
    if (twins) {
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t from = indices[i];
            const uint32_t to = indices[kn_edge_after(i)];
            edges[i] = from < to ? (keyed_edge){from, to, i} : (keyed_edge){to, from, i};
        }
        kn_sort(edges, count, sizeof *edges, edge_precedes);
        pair_sorted(edges, indices, count, twins);
    }
    kn_release(allocator, edges);
    return twins;
}
