/*
 * What a chunk's neighbours need of it for their normals: its border vertices, each with the sum of
 * its faces. Adding those sums gives the normals of the welded mesh.
 */
#ifndef KNOLL_SRC_SEAM_RIM_H
#define KNOLL_SRC_SEAM_RIM_H

#include "core/layout.h"
#include "core/patch.h"
#include "core/surface.h"

typedef struct kn_rim_vertex kn_rim_vertex;

/* All zero is empty. Its memory is reused from one chunk to the next. */
typedef struct kn_rim {
    int32_t cells_x, cells_z;
    uint32_t count;
    kn_rim_vertex *vertices;
    /* For each sample of the border: 1 more than its place in `vertices`, or 0. */
    uint16_t *slots;
    kn_buffer memory;
} kn_rim;

/* The surface must have been emitted with `mesh` normals. */
knoll_status kn_rim_fill(kn_rim *rim, const kn_patch *patch, const kn_surface *surface,
                         const knoll_allocator *allocator, knoll_error *error);

/* The rims of a chunk, at [1][1], and of those around it, by row and column. NULL where none is. */
typedef struct kn_rim_ring {
    const kn_rim *rims[3][3];
} kn_rim_ring;

/* Rewrites the normals on the border of the middle chunk's mesh. */
void kn_rim_join(const kn_layout *layout, const kn_rim_ring *ring, knoll_mesh *mesh);

#endif
