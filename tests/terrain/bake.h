/* Terrain for tests to look at. */
#ifndef KNOLL_TESTS_BAKE_H
#define KNOLL_TESTS_BAKE_H

#include "support/check.h"
#include "support/fingerprint.h"
#include "support/guarantees.h"

/* For the calling thread alone. */
static inline knoll_terrain_options options_for(uint32_t chunk_size, float max_error)
{
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.chunk_size = chunk_size;
    options.max_error = max_error;
    options.threads = 1;
    return options;
}

static inline knoll_terrain *bake(const ground *land, const knoll_terrain_options *options)
{
    knoll_terrain *terrain;
    knoll_error error;
    if (knoll_terrain_create(&land->field, options, &terrain, &error) != KNOLL_OK)
        fail_msg("%s", error.message);
    return terrain;
}

/* A terrain that has been checked to keep the guarantees. */
static inline knoll_terrain *bake_checked(const ground *land, const knoll_terrain_options *options)
{
    knoll_terrain *terrain = bake(land, options);
    const verdict found = check_terrain(terrain, land, options);
    assert_string_equal(found.fault, "");
    return terrain;
}

/* This and the next destroy the terrain. */
static inline knoll_terrain_stats take_stats(knoll_terrain *terrain)
{
    knoll_terrain_stats stats = KNOLL_TERRAIN_STATS_INIT;
    assert_ok(knoll_terrain_get_stats(terrain, &stats, NULL));
    knoll_terrain_destroy(terrain);
    return stats;
}

static inline uint64_t take_fingerprint(knoll_terrain *terrain)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < knoll_terrain_chunk_count(terrain); i++)
        hash = add_chunk_fingerprint(hash, knoll_terrain_chunk(terrain, i));
    knoll_terrain_destroy(terrain);
    return hash;
}

/* A knoll_chunk_fn that adds each chunk to the uint64_t at `user`. */
static inline knoll_status fingerprint_chunk(void *user, const knoll_chunk *chunk,
                                             knoll_error *error)
{
    (void)error;
    uint64_t *hash = user;
    *hash = add_chunk_fingerprint(*hash, chunk);
    return KNOLL_OK;
}

/* A knoll_source's `read` for endless hills; `user` points to the column and row of its (0, 0). */
static inline knoll_status read_hills(void *user, const knoll_window *window, knoll_error *error)
{
    (void)error;
    const int64_t *shift = user;
    const knoll_rect rect = window->rect;
    for (int64_t z = 0; z < rect.height; z++)
        for (int64_t x = 0; x < rect.width; x++)
            window->heights[z * window->stride + x] =
                ground_height(GROUND_HILLS, 0, *shift + rect.x + x, *shift + rect.z + z);
    return KNOLL_OK;
}

#endif
