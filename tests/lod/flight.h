/* A tree under watch: each frame is checked for cracks, and against what came and went. */
#ifndef KNOLL_TESTS_FLIGHT_H
#define KNOLL_TESTS_FLIGHT_H

#include "support/check.h"
#include "support/ground.h"

#include <knoll/lod.h>

#include <math.h>

enum {
    MAX_HELD_PARTS = 2048
};

/* Set the options after flight_open, and then call flight_start. */
typedef struct flight {
    ground land;
    knoll_source source;
    knoll_terrain_options meshing;
    knoll_lod_options options;
    knoll_lod_camera camera;
    knoll_error error;

    knoll_lod *lod;
    const knoll_lod_frame *frame;
    /* The ids that an engine would hold, had it heard only of what came and went. */
    uint64_t held[MAX_HELD_PARTS];
    size_t held_count;
} flight;

/* Chunks of 4, a bound of 0.5 and one thread. A node of level L splits within 4 x 2^L metres. */
void flight_open(flight *trip, ground land);
void flight_start(flight *trip);
void flight_close(flight *trip);

/* Puts the camera at a column, height and row, whatever the convention. */
void flight_move(flight *trip, double x, double height, double z);

/* Updates, and checks the frame whether that fails or not. */
knoll_status flight_update(flight *trip, double seconds);

/* Sets the samples of a rectangle, as far as it is on the map, as one edit. */
knoll_status flight_edit(flight *trip, knoll_rect rect, float height);

/* NULL if that node is not drawn. */
const knoll_lod_part *flight_node(const flight *trip, uint32_t level, int64_t x, int64_t z);

/* Of the frame's meshes and their places, in any order. */
uint64_t frame_fingerprint(const knoll_lod_frame *frame);

/* The frame has the bytes of a new tree's, and covers just the cells that are not holes. */
void assert_same_as_fresh(const flight *trip);

/*
 * For cells of 1. Edges pair up, with the same heights and normals, but for an outline that passes
 * no place twice: a crack would be open on both its sides. Returns the area seen from above.
 */
double assert_watertight(const knoll_mesh *const *meshes, size_t count, knoll_convention axes);

#endif
