/* The error that a finished chunk really has. */
#include "base/vector.h"
#include "simplify/exact.h"
#include "simplify/simplifier.h"

/* Brings the misses up to date as plain errors less the bound, and returns the worst. */
static float scan_all(kn_simplifier *simplifier)
{
    const bool has_limits = simplifier->patch->floors != NULL;
    const bool is_stale = has_limits || simplifier->effort != KNOLL_EFFORT_FAST;
    if (has_limits)
        kn_band_drop_limits(&simplifier->band, simplifier->patch);

    float worst = -INFINITY;
    for (uint32_t triangle = 0; triangle < simplifier->tin.triangle_count; triangle++) {
        if (kn_tin_is_removed(&simplifier->tin, triangle))
            continue;
        kn_miss *miss = &simplifier->misses[triangle];
        if (is_stale)
            *miss = kn_scan_triangle(simplifier, triangle);
        worst = miss->distance > worst ? miss->distance : worst;
    }
    return worst;
}

/* At what the scans leave out: a half-edge's vertex, and its samples if it lies on the border. */
static double error_along(const kn_simplifier *simplifier, uint32_t edge)
{
    const kn_tin *tin = &simplifier->tin;
    const kn_point from = kn_tin_origin(tin, edge);
    if (tin->edges[edge].twin == KN_NONE)
        return kn_exact_edge_error(simplifier->patch, from, kn_tin_origin(tin, kn_next_edge(edge)));
    return fabs((double)from.y - kn_patch_height(simplifier->patch, from.x, from.z));
}

float kn_measure(kn_simplifier *simplifier)
{
    const kn_tin *tin = &simplifier->tin;
    const float could_be_worst = scan_all(simplifier) - 2.0F * simplifier->band.margin;
    double error = 0.0;
    for (uint32_t triangle = 0; triangle < tin->triangle_count; triangle++) {
        if (kn_tin_is_removed(tin, triangle))
            continue;
        const uint32_t edge = kn_first_edge(triangle);
        for (uint32_t i = 0; i < 3; i++)
            error = kn_max(error, error_along(simplifier, edge + i));
        /* No inner sample is past the bound, so there is no need to look once that is reached. */
        if (simplifier->misses[triangle].distance >= could_be_worst &&
            error < simplifier->patch->max_error)
            error = kn_max(error, kn_exact_error(simplifier->patch, kn_tin_origin(tin, edge),
                                                 kn_tin_origin(tin, edge + 1),
                                                 kn_tin_origin(tin, edge + 2)));
    }
    return (float)error;
}
