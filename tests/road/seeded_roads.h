/* Classified roads on seeded ground. Some take `slab` as their profile; it may be NULL. */
#ifndef KNOLL_TESTS_SEEDED_ROADS_H
#define KNOLL_TESTS_SEEDED_ROADS_H

#include "scene.h"

/* Its nodes lie anywhere, so it has hairpins and crossings, and may leave the map. */
scene wild_road(uint64_t *seed, const knoll_profile *slab);

/* It bends gently through a rough ridge. */
scene tunnel_road(uint64_t *seed, const knoll_profile *slab);

#endif
