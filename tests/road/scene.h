/* A road on some ground, and rays to look at it with. Points are x, height and row, in metres. */
#ifndef KNOLL_TESTS_SCENE_H
#define KNOLL_TESTS_SCENE_H

#include "support/check.h"
#include "support/guarantees.h"

#include <knoll/road.h>

#include <math.h>

typedef struct point {
    double x, y, z;
} point;

typedef struct face {
    point corners[3];
    uint32_t material;
} face;

/* Triangles whose cross product points out of their front, in boxed groups. */
typedef struct soup {
    face *faces;
    point (*boxes)[2];
    size_t count;
} soup;

/* Set the options, then call scene_fit, scene_dig and scene_mesh, as far as needed. */
typedef struct scene {
    ground land, dug;
    knoll_road_nodes nodes;
    knoll_road_options options;
    knoll_earthworks_options digging;
    knoll_roadway_options paving;
    knoll_terrain_options meshing;
    knoll_error error;

    knoll_road *road;
    const knoll_road_info *info;
    knoll_earthworks *works;
    knoll_roadway *roadway;
    knoll_terrain *terrain;
    soup terrain_faces, road_faces;
} scene;

scene scene_on(ground land);
knoll_status scene_fit(scene *view, const point *nodes, size_t count);
void scene_dig(scene *view);
void scene_mesh(scene *view);
void scene_destroy(scene *view);

/* So many metres along the road, to its right, and straight up. */
point road_point(const scene *view, double distance, double right, double up);

typedef struct hit {
    /* Of the way from one end to the other; INFINITY if nothing is met. */
    double share;
    bool is_back;
} hit;

hit first_hit(const soup *faces, point from, point to);

/* NaN where there is none. */
double terrain_height(const scene *view, point at);

#endif
