/**
 * Fewer triangles, by quadric error.
 */
#ifndef KNOLL_SIMPLIFY_H
#define KNOLL_SIMPLIFY_H

#include <knoll/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A chunk of heights ---------------------------------------------------------------------- */

/** How hard to work for few triangles. The bound holds at each. */
typedef enum knoll_effort {
    /** Refines, then collapses edges. Inner vertices float up or down within the bound. */
    KNOLL_EFFORT_DEFAULT = 0,
    /** Only refines, so every vertex is a sample. About twice the triangles. */
    KNOLL_EFFORT_FAST = 1,
    /** Also flips edges and moves vertices, and collapses again. For baking. */
    KNOLL_EFFORT_BEST = 2
} knoll_effort;

/** The instructions that scan the samples. All give the same bytes. */
typedef enum knoll_simd {
    /** The widest that this processor has. */
    KNOLL_SIMD_AUTO = 0,
    /** Plain C. */
    KNOLL_SIMD_NONE = 1
} knoll_simd;

/** What KNOLL_SIMD_AUTO picks on this processor, such as "avx2" or "scalar". */
KNOLL_API const char *knoll_simd_name(void);

/** The sides of a chunk. */
typedef enum knoll_side {
    KNOLL_SIDE_FIRST_ROW = 0,
    KNOLL_SIDE_LAST_ROW = 1,
    KNOLL_SIDE_FIRST_COLUMN = 2,
    KNOLL_SIDE_LAST_COLUMN = 3
} knoll_side;

typedef struct knoll_simplify_chunk_options {
    size_t struct_size;
    /** The chunk size, the attributes and the allocator. NULL for the defaults. */
    const knoll_grid_options *grid;
    /**
     * For each knoll_side, a value for each of its samples, towards +x or +z: not 0 where the mesh
     * is to have a vertex, as knoll_thin_border gives them. NULL, the default, pins them all.
     * Corners and the ends of holes are always pinned, and no other vertex is put on a border, so
     * along a border it is your pins that keep the bound.
     */
    const uint8_t *pins[4];
    /** Largest vertical distance from any sample to the mesh, in metres. At least 0, the default.
     */
    float max_error;
    knoll_effort effort;
    knoll_simd simd;
} knoll_simplify_chunk_options;

/* clang-format off */
#define KNOLL_SIMPLIFY_CHUNK_OPTIONS_INIT \
    {sizeof(knoll_simplify_chunk_options), NULL, {NULL, NULL, NULL, NULL}, 0.0F, \
     KNOLL_EFFORT_DEFAULT, KNOLL_SIMD_AUTO}
/* clang-format on */
KNOLL_API void knoll_simplify_chunk_options_init(knoll_simplify_chunk_options *options,
                                                 size_t struct_size);

/**
 * Meshes chunk (x, z) within the bound, between borders that you pin. Holes keep every sample of
 * their outline. The mesh's `error` is the largest vertical distance at any of its samples.
 *
 * This is the one step alone. A knoll_chunk_builder (terrain.h) also thins the borders, and keeps
 * its scratch memory from chunk to chunk.
 */
KNOLL_API knoll_status knoll_simplify_chunk(const knoll_source *source, int64_t x, int64_t z,
                                            const knoll_simplify_chunk_options *options,
                                            knoll_mesh **mesh, knoll_error *error);

#ifdef __cplusplus
}
#endif

#endif
