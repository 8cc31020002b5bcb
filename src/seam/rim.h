/*
 * What a chunk's neighbours need of it for their normals: its border vertices, each with the sum of
 * its faces. Adding those sums gives the normals of the welded mesh.
 */
#ifndef KNOLL_SRC_SEAM_RIM_H
#define KNOLL_SRC_SEAM_RIM_H

#include "core/layout.h"
#include "core/patch.h"
#include "core/surface.h"

/* One block, to be given to kn_release. */
typedef struct kn_rim kn_rim;

/* The surface must have been emitted with `mesh` normals. */
knoll_status kn_rim_create(const kn_patch *patch, const kn_surface *surface,
                           const knoll_allocator *allocator, kn_rim **rim, knoll_error *error);

/* The rims of a chunk, at [1][1], and of those around it, by row and column. NULL where none is. */
typedef struct kn_rim_ring {
    const kn_rim *rims[3][3];
} kn_rim_ring;

/* Rewrites the normals on the border of the middle chunk's mesh. */
void kn_rim_join(const kn_layout *layout, const kn_rim_ring *ring, knoll_mesh *mesh);

#endif
