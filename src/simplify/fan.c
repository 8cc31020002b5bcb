#include "simplify/fan.h"

#include "simplify/exact.h"

/* Adds the triangles from spoke `first` round to the one before spoke `end`. */
static bool add_triangles(const kn_tin *tin, uint32_t first, uint32_t end, kn_fan *fan)
{
    uint32_t count = fan->count;
    uint32_t spoke = first;
    do {
        if (count == KN_MAX_FAN)
            return false;
        fan->spokes[count] = spoke;
        fan->rim[count++] = tin->points[kn_tin_target(tin, spoke)];
        spoke = kn_tin_turn(tin, spoke);
    } while (spoke != end);
    fan->rim[count] = tin->points[kn_tin_target(tin, end)];
    fan->count = count;
    return true;
}

/* Adds the triangles around the origin of an edge, but for the two along it. */
static bool add_far_side(const kn_tin *tin, uint32_t edge, kn_fan *fan)
{
    return add_triangles(tin, kn_tin_turn(tin, edge), kn_next_edge(tin->edges[edge].twin), fan);
}

bool kn_fan_around_vertex(const kn_tin *tin, uint32_t edge, kn_fan *fan)
{
    fan->count = 0;
    return add_triangles(tin, edge, edge, fan);
}

bool kn_fan_onto_target(const kn_tin *tin, uint32_t edge, kn_fan *fan)
{
    fan->count = 0;
    return add_far_side(tin, edge, fan);
}

bool kn_fan_around_edge(const kn_tin *tin, uint32_t edge, kn_fan *fan)
{
    return kn_fan_onto_target(tin, edge, fan) && add_far_side(tin, tin->edges[edge].twin, fan);
}

bool kn_fan_is_sound(const kn_fan *fan, kn_point apex)
{
    int32_t spoke = kn_squared_distance(apex, fan->rim[0]);
    for (uint32_t i = 0; i < fan->count; i++) {
        const int32_t next_spoke = kn_squared_distance(apex, fan->rim[i + 1]);
        const int32_t side = kn_squared_distance(fan->rim[i], fan->rim[i + 1]);
        const int32_t longer = spoke > next_spoke ? spoke : next_spoke;
        const int32_t longest = longer > side ? longer : side;
        if (KN_MAX_ASPECT * kn_doubled_area(apex, fan->rim[i], fan->rim[i + 1]) < longest)
            return false;
        spoke = next_spoke;
    }
    return true;
}

float kn_fan_float_apex(const kn_simplifier *simplifier, const kn_fan *fan, float least_room,
                        kn_point *apex)
{
    const kn_band *band = &simplifier->band;
    const int32_t sample = apex->z * band->stride + apex->x;
    kn_interval heights = {band->lows[sample], band->highs[sample]};
    if (!simplifier->scanner->fit_apex(band, *apex, fan->rim, fan->count, &heights) ||
        heights.high - heights.low < least_room)
        return -1.0F;

    /* High above 0, the nearest float may lie outside a narrow interval. */
    apex->y = band->base + 0.5F * (heights.low + heights.high) + 0.0F;
    const float rounded = apex->y - band->base;
    return rounded >= heights.low && rounded <= heights.high ? heights.high - heights.low : -1.0F;
}

bool kn_fan_holds(const kn_simplifier *simplifier, const kn_fan *fan, kn_point apex)
{
    for (uint32_t i = 0; i < fan->count; i++) {
        kn_miss miss =
            simplifier->scanner->worst_miss(&simplifier->band, apex, fan->rim[i], fan->rim[i + 1]);
        if (kn_breaks_bound(simplifier, apex, fan->rim[i], fan->rim[i + 1], &miss))
            return false;
    }
    return true;
}
