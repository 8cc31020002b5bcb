/*
 * Most triangles of a collapse are well shaped and hardly turn. Floats show that for several at a
 * time, with margins far wider than their rounding, so what is cleared here would pass the guards.
 */
#include "simplify/mesh/reducer.h"

#include <cglm/vec3.h>
#include <float.h>

/* Squares of cosines: a turn under 19.4 degrees, and a face 0.8 degrees short of vertical. */
#define CLEAR_TURN 0.89F
#define CLEAR_UP 2e-4F

/*
 * A doubled area is clear above 2^-8 of the squared sides, and above 2^-30. These are the squares.
 */
#define CLEAR_ASPECT 0x1p-16F
#define CLEAR_AREA 0x1p-60F

/* Whole vectors of floats leave the compiler no remainder to work through one by one. */
#define LANES 4

/* The corners are measured from where the first of them moves to. Overflow clears nothing. */
static inline int32_t is_triangle_clear(vec3 corners[3], vec3 up)
{
    vec3 b, c, before, after;
    glm_vec3_sub(corners[1], corners[0], b);
    glm_vec3_sub(corners[2], corners[0], c);
    glm_vec3_cross(b, c, before);
    glm_vec3_cross(corners[1], corners[2], after);
    const float size =
        glm_vec3_norm2(corners[0]) + glm_vec3_norm2(corners[1]) + glm_vec3_norm2(corners[2]);
    const float least = CLEAR_ASPECT * size * size + CLEAR_AREA;
    const float area_before = glm_vec3_norm2(before);
    const float area_after = glm_vec3_norm2(after);
    const float turn = glm_vec3_dot(before, after);
    const float rise = glm_vec3_dot(after, up);
    return (area_before > least) & (area_after > least) &
           (turn * fabsf(turn) > CLEAR_TURN * area_before * area_after) &
           (rise * fabsf(rise) >= CLEAR_UP * glm_vec3_norm2(up) * area_after);
}

void kn_screen_blades(const kn_reducer *reducer, const float position[3], const kn_blade *blades,
                      uint32_t count, int32_t is_clear[KN_BATCH])
{
    const kn_net *net = &reducer->net;
    const uint32_t padded = (count + LANES - 1) / LANES * LANES;
    float given[3][3][KN_BATCH];
    for (uint32_t i = 0; i < padded; i++) {
        const kn_blade *blade = &blades[i < count ? i : 0];
        for (int axis = 0; axis < 3; axis++) {
            given[0][axis][i] = kn_net_origin(net, blade->spoke)->position[axis];
            given[1][axis][i] = net->nodes[blade->first].position[axis];
            given[2][axis][i] = net->nodes[blade->second].position[axis];
        }
    }

    const float scale = (float)kn_min(reducer->scale, FLT_MAX);
    const vec3 meeting = {position[0], position[1], position[2]};
    vec3 up;
    kn_vector_store(reducer->up, up);
    for (uint32_t i = 0; i < padded; i++) {
        vec3 corners[3];
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                corners[corner][axis] = (given[corner][axis][i] - meeting[axis]) * scale;
        is_clear[i] = is_triangle_clear(corners, up);
    }
}
