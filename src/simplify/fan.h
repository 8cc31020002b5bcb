/* The triangles that would stand around one vertex, and whether they would do. */
#ifndef KNOLL_SRC_SIMPLIFY_FAN_H
#define KNOLL_SRC_SIMPLIFY_FAN_H

#include "simplify/simplifier.h"

/* Larger fans are not tried: they would be all slivers. */
#define KN_MAX_FAN 40

/* No change makes a triangle whose longest side is more than this many times its height. */
#define KN_MAX_ASPECT 20

/* Triangle i is (apex, rim[i], rim[i + 1]). */
typedef struct kn_fan {
    uint32_t count;
    kn_point rim[KN_MAX_FAN + 1];
    /* The half-edge from the present apex to rim[i]. */
    uint32_t spokes[KN_MAX_FAN];
} kn_fan;

/* Around the origin of a half-edge, which must be an inner vertex. False if it is too large. */
bool kn_fan_around_vertex(const kn_tin *tin, uint32_t edge, kn_fan *fan);

/* What is left around both ends of an edge between inner vertices, once they are one. */
bool kn_fan_around_edge(const kn_tin *tin, uint32_t edge, kn_fan *fan);

/* What is left around the origin of an edge, once it has moved onto the target. */
bool kn_fan_onto_target(const kn_tin *tin, uint32_t edge, kn_fan *fan);

/* Whether no triangle folds or is a sliver. Then the fan tiles what its rim encloses. */
bool kn_fan_is_sound(const kn_fan *fan, kn_point apex);

/*
 * Gives the apex the middle of the heights that keep the bound. Returns how wide their interval is,
 * or less than 0 if there is none wider than `least_room`.
 */
float kn_fan_float_apex(const kn_simplifier *simplifier, const kn_fan *fan, float least_room,
                        kn_point *apex);

/* Whether the bound holds with the apex at the height that it has. */
bool kn_fan_holds(const kn_simplifier *simplifier, const kn_fan *fan, kn_point apex);

static inline int32_t kn_squared_distance(kn_point a, kn_point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

#endif
