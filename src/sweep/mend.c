/* Keeping normals in front of their triangles, where few rings stand for a surface that turns fast.
 */
#include "sweep/skin.h"

/* The square of the cosine of 14 degrees. */
#define GENTLE_TURN 0.94

/* A normal is kept a degree in front of each triangle, and is put three in front when it is not. */
#define LEAST_COSINE 0.017
#define MENDED_COSINE 0.05
#define MAX_ROUNDS 32

static bool is_gentle(kn_vector a, kn_vector b)
{
    const double dot = kn_dot(a, b);
    return dot > 0.0 && dot * dot > GENTLE_TURN * kn_dot(a, a) * kn_dot(b, b);
}

bool kn_band_is_rough(const kn_plan *plan, const kn_ring *from, const kn_ring *to)
{
    const kn_shading *start = &from->after;
    const kn_shading *end = kn_ring_before(to);
    const kn_vector step = kn_subtract(to->centre, from->centre);
    const kn_vector x_step = kn_subtract(to->x_axis, from->x_axis);
    const kn_vector y_step = kn_subtract(to->y_axis, from->y_axis);
    const double reach = plan->profile->reach;
    const double swing = (kn_dot(x_step, x_step) + kn_dot(y_step, y_step)) * reach * reach;
    return from->is_held || to->is_held || 4.0 * swing > kn_dot(step, step) ||
           !is_gentle(start->x, end->x) || !is_gentle(start->y, end->y) ||
           !is_gentle(start->forward, step) || !is_gentle(end->forward, step);
}

static kn_vector read_vector(kn_stream stream, size_t vertex)
{
    float values[3];
    memcpy(values, stream.first + vertex * stream.stride, sizeof values);
    return kn_vector_of(values);
}

/* Returns whether it changed a normal. Only those of the given row are its to change. */
static bool mend_triangle(const kn_skin *skin, const size_t corners[3], size_t row)
{
    const kn_vector area = kn_area_vector(read_vector(skin->positions, corners[0]),
                                          read_vector(skin->positions, corners[1]),
                                          read_vector(skin->positions, corners[2]));
    if (kn_dot(area, area) == 0.0)
        return false;
    const kn_vector face =
        kn_scale(area, (kn_skin_is_mirrored(skin->plan) ? -1.0 : 1.0) / kn_length(area));
    bool is_changed = false;
    for (int i = 0; i < 3; i++) {
        const kn_vector normal = read_vector(skin->normals, corners[i]);
        const double cosine = kn_dot(normal, face);
        if (corners[i] / skin->plan->profile->rail_count != row || cosine >= LEAST_COSINE)
            continue;
        float mended[3];
        kn_vector_store(kn_unit_or(kn_add_scaled(normal, face, MENDED_COSINE - cosine), face),
                        mended);
        kn_stream_write(skin->normals, corners[i], mended, sizeof mended);
        is_changed = true;
    }
    return is_changed;
}

static bool mend_band(const kn_skin *skin, size_t first_row, size_t row)
{
    const knoll_profile *profile = skin->plan->profile;
    const size_t nearby = first_row * profile->rail_count;
    const size_t next = nearby + profile->rail_count;
    bool is_changed = false;
    for (uint32_t i = 0; i < profile->segment_count; i++) {
        const kn_segment side = profile->segments[i];
        const size_t strip[] = {nearby + side.from, next + side.from, nearby + side.to,
                                nearby + side.to,   next + side.from, next + side.to};
        is_changed |= mend_triangle(skin, strip, row);
        is_changed |= mend_triangle(skin, strip + 3, row);
    }
    return is_changed;
}

void kn_skin_mend_row(const kn_skin *skin, uint32_t row, bool has_before, bool has_after)
{
    bool is_changed = skin->positions.first && skin->normals.first;
    for (int round = 0; is_changed && round < MAX_ROUNDS; round++) {
        is_changed = has_before && mend_band(skin, row - 1, row);
        is_changed |= has_after && mend_band(skin, row, row);
    }
}
