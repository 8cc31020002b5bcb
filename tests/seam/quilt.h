/* A small map cut into plain grid chunks, and brute-force checks of their normals. */
#ifndef KNOLL_TESTS_QUILT_H
#define KNOLL_TESTS_QUILT_H

#include <knoll/seam.h>

#include "support/check.h"
#include "support/random.h"

#define QUILT_MAX_SIDE 17
#define QUILT_MAX_CHUNKS 64

typedef struct quilt {
    /* To be changed at will before quilt_cut. */
    float heights[QUILT_MAX_SIDE][QUILT_MAX_SIDE];
    knoll_heightfield field;
    knoll_grid_options grid;

    uint32_t columns, rows, count;
    knoll_mesh *meshes[QUILT_MAX_CHUNKS];
    knoll_seam_chunk chunks[QUILT_MAX_CHUNKS];
} quilt;

/* Random heights from the seed. Chunks get tangents, and normals from their own triangles. */
void quilt_open(quilt *map, int width, int height, uint32_t chunk_size, uint64_t seed);
void quilt_close(quilt *map);

/* Builds every chunk, or one, afresh. */
void quilt_cut(quilt *map);
void quilt_cut_chunk(quilt *map, uint32_t index);

/* Cuts a map that has not been cut yet, and a copy of it. */
void quilt_cut_twins(quilt *map, quilt *twin);

/* Destroys a chunk's mesh, and takes another or NULL in its place. */
void quilt_replace(quilt *map, uint32_t index, knoll_mesh *mesh);

/* Makes about one sample in twelve no-data. */
void quilt_punch_holes(quilt *map, uint64_t seed);

/* Unifies the grid, which must have no vertex without a partner. */
void quilt_unify(quilt *map, const knoll_unify_options *options);

/* The vertex at a place seen from above, in the default convention. */
uint32_t vertex_at(const knoll_mesh *mesh, double x, double z);

/*
 * All copies of each shared vertex have one unit normal, and one unit tangent square to it.
 * Returns how many vertices have exactly `copies` copies.
 */
int assert_seamless(const quilt *map, int copies);

/* Each normal is the area-weighted one of the triangles of all chunks that meet there. */
void assert_normals_are_welded(const quilt *map);

/* Normals and tangents are the same, bit for bit. */
void assert_same_shading(const quilt *map, const quilt *other);
void assert_same_and_close(quilt *map, quilt *twin);

knoll_unify_options unify_by(knoll_unify_method method);
knoll_unify_options unify_around(int64_t x, int64_t z);

#endif
