/* Seeded ground of the kinds that trouble a simplifier. It is the same on every platform. */
#ifndef KNOLL_TESTS_GROUND_H
#define KNOLL_TESTS_GROUND_H

#include <knoll/core.h>

typedef enum ground_kind {
    GROUND_FLAT,
    GROUND_HILLS,
    GROUND_NOISE,
    GROUND_PLATEAUS,
    GROUND_TERRACES,
    GROUND_CLIFFS,
    GROUND_SPIKES,
    GROUND_KIND_COUNT
} ground_kind;

/* The height at any sample of an endless map: some tens of metres, and 0 on flat ground. */
float ground_height(ground_kind kind, uint64_t seed, int64_t x, int64_t z);

/* A heightfield of packed floats, with the arrays that it borrows. */
typedef struct ground {
    knoll_heightfield field;
    float *heights, *floors, *ceilings;
} ground;

ground ground_create(ground_kind kind, uint64_t seed, int width, int height);
void ground_destroy(ground *land);

float *ground_at(const ground *land, int64_t x, int64_t z);

/* Whether the cell from (x, z) to (x + 1, z + 1) is on the map and no hole. */
bool ground_has_cell(const ground *land, int64_t x, int64_t z);

/* Single samples, blocks, slits, and holes that touch at a corner. */
void ground_add_holes(ground *land, uint64_t seed);

/* Floors, ceilings and pins on scattered samples, each within `reach` of the height. */
void ground_add_limits(ground *land, uint64_t seed, float reach);

/* It borrows `land`. */
knoll_source ground_source(const ground *land);

#endif
