/* The vertices of a cap that is made from outlines. */
#include "base/error.h"
#include "base/memory.h"
#include "sweep/profile/draft.h"

void kn_draft_map_cap(kn_draft *draft)
{
    double low[2] = {draft->knots[0].at[0], draft->knots[0].at[1]};
    double high[2] = {low[0], low[1]};
    for (uint32_t i = 1; i < draft->knot_count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const double at = draft->knots[i].at[axis];
            low[axis] = at < low[axis] ? at : low[axis];
            high[axis] = at > high[axis] ? at : high[axis];
        }
    }
    for (uint32_t i = 0; i < draft->profile->cap_vertex_count; i++) {
        kn_cap_vertex *vertex = &draft->profile->cap_vertices[i];
        vertex->u = (float)(((double)vertex->x - low[0]) / (high[0] - low[0]));
        vertex->v = (float)((high[1] - (double)vertex->y) / (high[1] - low[1]));
    }
}

knoll_status kn_draft_make_cap(kn_draft *draft, knoll_error *error)
{
    knoll_profile *profile = draft->profile;
    KN_TRY(kn_draft_flip_cap(draft, error));
    profile->cap_vertices =
        kn_allocate(&draft->allocator, draft->knot_count, sizeof *profile->cap_vertices);
    if (!profile->cap_vertices)
        return KN_OUT_OF_MEMORY(error, "a cap");
    uint32_t *vertex_of = kn_allocate(&draft->allocator, draft->knot_count, sizeof *vertex_of);
    if (!vertex_of)
        return KN_OUT_OF_MEMORY(error, "a cap");
    for (uint32_t i = 0; i < draft->knot_count; i++) {
        const kn_knot *knot = &draft->knots[i];
        vertex_of[i] = profile->cap_vertex_count;
        if (!draft->chains[knot->chain].open)
            profile->cap_vertices[profile->cap_vertex_count++] =
                (kn_cap_vertex){knot->at[0], knot->at[1], {0.0F, 0.0F, 1.0F}, 0.0F, 0.0F};
    }
    for (uint32_t i = 0; i < profile->cap_index_count; i++)
        profile->cap_indices[i] = vertex_of[profile->cap_indices[i]];
    kn_release(&draft->allocator, vertex_of);
    kn_draft_map_cap(draft);
    return KNOLL_OK;
}
