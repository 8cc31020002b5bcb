/* The ground around roads, sample by sample. */
#ifndef KNOLL_SRC_ROAD_EARTHWORKS_H
#define KNOLL_SRC_ROAD_EARTHWORKS_H

#include "road/road.h"

/* How far the ground's mesh may sink under a bridge, in metres. Piers reach deeper. */
#define KN_PIER_SINKING 1.0

/* Roads count from 1, so that all zero is none. */
typedef struct kn_post_number {
    uint32_t road, post;
} kn_post_number;

/* What the roads ask of one sample, and what it comes to. */
typedef struct kn_plot {
    /* Between the banks of all embankments and of all cuttings. */
    float lowest, highest;
    /* The lowest plane under a road in the cells around it, and the highest over a tunnel. */
    float bed, roof;
    /* After all that, but before it may be made a hole. */
    float height;
    bool is_under_ground_stretch, is_hole;
    /* Beside a hole, where the ground's mesh must be exact to meet the portal. */
    bool is_rim;
    /* The step of the tunnel that set the roof. */
    kn_post_number tunnel;
} kn_plot;

struct knoll_earthworks {
    /* With the defaults filled in. */
    knoll_earthworks_options options;
    kn_tiles tiles;
    /* For each of the tiles' samples. */
    kn_plot *plots;
    /* For each tile: the range of its heights, and whether any of its samples has changed. */
    knoll_range *ranges;
    bool *is_changed;
    /* The samples that are holes. */
    size_t *holes;
    size_t hole_count;
    kn_buffer hole_memory;
    const knoll_road **roads;
    size_t road_count;
    knoll_source source;
    knoll_earthworks_info info;
};

/* Narrows the plots beside a step between two sections. At an open end the bank goes round. */
void kn_lay_banks(knoll_earthworks *works, const kn_section ends[2], const bool is_open[2],
                  double reach);

/*
 * Is given each corner of the cells under a step, with the height there of a plane along the step.
 */
typedef void (*kn_corner_fn)(kn_plot *plot, double height, const void *user);

/* The plane lies under all four corners of the step if `side` is -1, and over them if it is 1. */
void kn_cover_cells(knoll_earthworks *works, const kn_section ends[2], double side,
                    kn_corner_fn visit, const void *user);

static inline bool kn_plot_is_limited(const kn_plot *plot)
{
    return plot->is_rim || plot->bed < INFINITY || plot->roof > -INFINITY;
}

/* The `read` of its source. */
knoll_status kn_earthworks_read(void *user, const knoll_window *window, knoll_error *error);

/* The lowest corner of the cell at a point, as the mesh has it. NaN if none has data. */
double kn_lowest_ground(const knoll_earthworks *works, kn_vector point);

#endif
