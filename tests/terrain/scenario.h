/* Small maps that between them take every way through the mesher. */
#ifndef KNOLL_TESTS_SCENARIO_H
#define KNOLL_TESTS_SCENARIO_H

#include "support/ground.h"

#include <knoll/terrain.h>

enum {
    SCENARIO_COUNT = 12
};

typedef struct scenario {
    ground land;
    knoll_terrain_options options;
    /* Of the whole map, made on one thread. */
    uint64_t fingerprint;
} scenario;

/* The caller destroys its `land`. */
scenario scenario_create(int index);

#endif
