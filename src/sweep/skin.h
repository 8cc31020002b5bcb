/* Writing a sweep's vertices and triangles. */
#ifndef KNOLL_SRC_SWEEP_SKIN_H
#define KNOLL_SRC_SWEEP_SKIN_H

#include "sweep/ring.h"

#include <cglm/vec3.h>
#include <string.h>

/* One attribute in memory of any alignment. `first` is NULL if it is not wanted. */
typedef struct kn_stream {
    char *first;
    size_t stride;
} kn_stream;

/* The vertices are rows of rails, then those of the caps. */
typedef struct kn_skin {
    const kn_plan *plan;
    kn_stream positions, normals, uvs, indices;
    uint32_t base_vertex;
    /* How many bands of quads there are between the rows. */
    uint32_t bands;
} kn_skin;

/* A ring's plane as floats in the engine's axes, which is all that positions depend on. */
typedef struct kn_placing {
    vec3 centre, x_axis, y_axis;
} kn_placing;

kn_placing kn_placing_of(const kn_plan *plan, const kn_ring *ring);

static inline void kn_place(kn_placing *placing, float x, float y, vec3 position)
{
    vec3 offset;
    glm_vec3_scale(placing->x_axis, x, offset);
    glm_vec3_muladds(placing->y_axis, y, offset);
    glm_vec3_add(placing->centre, offset, position);
}

static inline void kn_stream_write(kn_stream stream, size_t item, const void *value, size_t size)
{
    if (stream.first)
        memcpy(stream.first + item * stream.stride, value, size);
}

/* Whether the engine's normals are against the cross product of a side's forward and along. */
static inline bool kn_skin_is_mirrored(const kn_plan *plan)
{
    return kn_is_left_handed(plan->path->axes) != plan->options.inward;
}

void kn_skin_row(const kn_skin *skin, const kn_ring *ring, const kn_shading *shading, uint32_t row);

/* The triangles between a row and the next. */
void kn_skin_band(const kn_skin *skin, uint32_t band, uint32_t row);

void kn_skin_cap(const kn_skin *skin, const kn_ring *ring, bool is_end, uint32_t first_vertex,
                 size_t first_index);

/* Whether a band is so bent, twisted or squeezed that a true normal might face away from it. */
bool kn_band_is_rough(const kn_plan *plan, const kn_ring *from, const kn_ring *to);

/* Tilts a row's normals until they face as their triangles do, in the bands before and after it. */
void kn_skin_mend_row(const kn_skin *skin, uint32_t row, bool has_before, bool has_after);

#endif
