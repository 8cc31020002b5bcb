/* Takes vertices out of a refined chunk, for as long as the bound allows. */
#include "simplify/decimate.h"

#include "base/error.h"

/* A second pass starts from fresh quadrics, and tries again the edges whose ground has changed. */
#define DEFAULT_PASSES 2
#define BEST_PASSES 8

knoll_status kn_decimate(kn_simplifier *simplifier, knoll_error *error)
{
    const kn_tin *tin = &simplifier->tin;
    const knoll_allocator *allocator = &simplifier->allocator;
    KN_TRY(kn_heap_reset(&simplifier->heap, kn_first_edge(tin->triangle_count), allocator, error));
    void *scratch = kn_buffer_reserve(&simplifier->vertex_memory, allocator, tin->vertex_count,
                                      sizeof(kn_quadric));
    if (!scratch)
        return KN_OUT_OF_MEMORY(error, "the quadrics of a chunk");

    const bool shakes =
        simplifier->effort == KNOLL_EFFORT_BEST && kn_band_has_room(&simplifier->band);
    for (int pass = 0; pass < (shakes ? BEST_PASSES : DEFAULT_PASSES); pass++) {
        if (shakes && pass > 0)
            kn_shake(simplifier, scratch);
        kn_collapse_edges(simplifier, scratch);
    }
    return KNOLL_OK;
}
