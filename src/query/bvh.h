/* The triangles of one mesh, in a tree of boxes. */
#ifndef KNOLL_SRC_QUERY_BVH_H
#define KNOLL_SRC_QUERY_BVH_H

#include "core/layout.h"
#include "query/box_tree.h"

/* Where a map's samples lie, by axis. Along the up axis the cell is 0. */
typedef struct kn_lattice {
    double origin[3], cell[3];
} kn_lattice;

/* One block, with the branches and then the triangles behind it. */
struct knoll_bvh {
    kn_box_tree tree;
    /* The triangles' numbers, leaf by leaf. */
    uint32_t *triangles;
    const knoll_mesh *mesh;
    /*
     * Where floats cannot hold a multiple of the cell, neighbours round a shared vertex apart, and
     * a ray could pass between them. Then each vertex is put back on its sample.
     */
    bool snaps;
    kn_lattice lattice;
    const kn_convention *convention;
    uint64_t bytes;
    knoll_allocator allocator;
};

/* For a chunk, node or stitch of the layout's map. Any thread may call it. */
knoll_status kn_bvh_create(const knoll_mesh *mesh, const kn_layout *layout, knoll_bvh **bvh,
                           knoll_error *error);

void kn_bvh_trace(const knoll_bvh *bvh, kn_ray *ray);

#endif
