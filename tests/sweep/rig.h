/* All that a sweep is made from, in one struct that a test can change. */
#ifndef KNOLL_TESTS_RIG_H
#define KNOLL_TESTS_RIG_H

#include "solid.h"
#include "support/check.h"

#include <knoll/sweep.h>

#define PI 3.14159265358979323846

enum {
    RIG_NODES = 32,
    RIG_POINTS = 64
};

typedef struct rig {
    size_t node_count, point_count;
    double positions[RIG_NODES][3], rolls[RIG_NODES], scales[RIG_NODES][2], handles[RIG_NODES][6];
    double points[RIG_POINTS][2];
    bool open;
    knoll_path_options path;
    knoll_sweep_options sweep;
} rig;

/* Nodes of three numbers each, with a section of 2 by 1. */
#define RIG(curve, ...)                                                                            \
    rig_through((curve), (const double[]){__VA_ARGS__},                                            \
                sizeof((const double[]){__VA_ARGS__}) / (3 * sizeof(double)))
rig rig_through(knoll_curve curve, const double *positions, size_t count);

void rig_set_circle(rig *setup, size_t segments, double radius);
void rig_set_strip(rig *setup, double width);

typedef enum route {
    /* These two bend far less tightly than their outline is wide. */
    ROUTE_GENTLE,
    ROUTE_LOOP,
    /* Along the axes, so with vertical stretches and right angles. */
    ROUTE_SHAFTS,
    /* Nodes anywhere in a small box. */
    ROUTE_TANGLE,
    /* With repeated nodes, and turning straight back. */
    ROUTE_DOUBLING,
    ROUTE_COUNT
} route;

/* Any curve, framing, subdivision, rolls, scales and outline. The same on every platform. */
rig rig_at_random(route kind, uint64_t seed);

knoll_status rig_try_path(const rig *setup, knoll_path **path, knoll_error *error);

/* Everything is allocated by the sweep's allocator. */
knoll_status rig_try_sweep(const rig *setup, knoll_mesh **mesh, knoll_sweep_report *report,
                           knoll_error *error);

/* These fail the test where the library fails. */
knoll_path *rig_path(const rig *setup);
knoll_profile *rig_profile(const rig *setup);
knoll_mesh *rig_sweep(const rig *setup, knoll_sweep_report *report);
solid rig_measure(const rig *setup, knoll_sweep_report *report);
knoll_path_frame frame_at(const knoll_path *path, double distance);

/* The first vertex that is within `reach` of a position. The test fails if there is none. */
size_t vertex_at(const knoll_mesh *mesh, const float position[3], float reach);

#endif
