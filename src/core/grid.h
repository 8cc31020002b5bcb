/* The plain grid: every sample a vertex. */
#ifndef KNOLL_SRC_CORE_GRID_H
#define KNOLL_SRC_CORE_GRID_H

#include "core/layout.h"
#include "core/patch.h"
#include "core/surface.h"

/* Cells are listed in strips so narrow that two rows of one fit a cache of 16 vertices. */
#define KN_STRIP_CELLS 6

static inline bool kn_cuts_on_main(knoll_diagonal diagonal, const kn_patch *patch, int32_t x,
                                   int32_t z)
{
    if (diagonal == KNOLL_DIAGONAL_ALTERNATE)
        return (patch->rect.x + x + patch->rect.z + z) % 2 == 0;
    if (diagonal == KNOLL_DIAGONAL_SHORTEST)
        return fabsf(kn_patch_height(patch, x, z) - kn_patch_height(patch, x + 1, z + 1)) <=
               fabsf(kn_patch_height(patch, x + 1, z) - kn_patch_height(patch, x, z + 1));
    return diagonal == KNOLL_DIAGONAL_MAIN;
}

knoll_status kn_grid_surface(const kn_layout *layout, const kn_patch *patch, kn_surface *surface,
                             knoll_error *error);

#endif
