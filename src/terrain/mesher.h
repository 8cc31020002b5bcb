/* The pipeline of one chunk, and the scratch memory that it needs. */
#ifndef KNOLL_SRC_TERRAIN_MESHER_H
#define KNOLL_SRC_TERRAIN_MESHER_H

#include "seam/rim.h"
#include "simplify/simplifier.h"
#include "terrain/recipe.h"

/* A chunk that may still wait for its neighbours. */
typedef struct kn_draft {
    knoll_mesh *mesh;
    /* NULL if the normals need no neighbour. */
    kn_rim *rim;
} kn_draft;

void kn_draft_release(kn_draft *draft, const knoll_allocator *allocator);

/* For one thread at a time. */
typedef struct kn_mesher {
    const kn_recipe *recipe;
    kn_patch patch;
    kn_surface surface;
    kn_simplifier simplifier;
} kn_mesher;

/* Allocates nothing, so there is no need to close a mesher that failed to open. */
knoll_status kn_mesher_open(kn_mesher *mesher, const kn_recipe *recipe, knoll_error *error);
void kn_mesher_close(kn_mesher *mesher);

/* Leaves the draft empty if it fails. */
knoll_status kn_mesher_draft(kn_mesher *mesher, int64_t x, int64_t z, kn_draft *draft,
                             knoll_error *error);

#endif
