/* All the work of a map with a winding road across it, against the map alone. */
#include "stop.h"
#include "suites.h"
#include "table.h"
#include "timing.h"

#include <math.h>

enum {
    NODE_COUNT = 12
};

static knoll_road *wind_across(const knoll_source *ground)
{
    const double width = (double)(ground->width - 1) * ground->cell_size;
    const double depth = (double)(ground->height - 1) * ground->cell_size;
    double positions[NODE_COUNT][3];
    for (int i = 0; i < NODE_COUNT; i++) {
        positions[i][0] = width * (0.03 + 0.94 * i / (NODE_COUNT - 1));
        positions[i][1] = NAN;
        positions[i][2] = depth * (0.5 + 0.15 * sin(1.7 * i));
    }
    const knoll_road_nodes nodes = {sizeof nodes, NODE_COUNT, positions[0], NULL, NULL};
    knoll_classify_options classes = KNOLL_CLASSIFY_OPTIONS_INIT;
    classes.tunnel_depth = 12.0;
    classes.bridge_height = 8.0;
    knoll_road *road;
    knoll_error error;
    stop_on_failure(knoll_road_create(ground, &nodes, NULL, &road, &error), &error);
    stop_on_failure(knoll_road_classify(road, &classes, &error), &error);
    return road;
}

static void time_with_road(const bench_case *subject, const knoll_terrain_options *options,
                           double *best)
{
    knoll_error error;
    knoll_source ground = KNOLL_SOURCE_INIT;
    stop_on_failure(knoll_heightfield_source(&subject->field, &ground, &error), &error);
    knoll_earthworks *earthworks;
    knoll_roadway *roadway;
    knoll_terrain *terrain;

    const double start = seconds_now();
    knoll_road *road = wind_across(&ground);
    const knoll_road *roads[] = {road};
    stop_on_failure(knoll_earthworks_create(&ground, roads, 1, NULL, &earthworks, &error), &error);
    stop_on_failure(knoll_roadway_create(earthworks, road, NULL, &roadway, &error), &error);
    const knoll_source *changed = knoll_earthworks_source(earthworks);
    stop_on_failure(knoll_terrain_create_from_source(changed, options, &terrain, &error), &error);
    keep_best_time(best, start);

    knoll_terrain_destroy(terrain);
    knoll_roadway_destroy(roadway);
    knoll_earthworks_destroy(earthworks);
    knoll_road_destroy(road);
}

void suite_road(const bench_settings *settings, const case_list *list)
{
    table *figures = table_create("With a road across the map, and over the time without", list);
    for (int row = 0; row < list->count; row++) {
        const bench_case *subject = &list->cases[row];
        for (int i = 0; i < settings->effort_count; i++) {
            const named_effort *effort = &settings->efforts[i];
            const knoll_terrain_options options = case_options(subject, settings, effort->effort);
            double with = NAN, without = NAN;
            for (int repeat = 0; repeat < settings->repeats; repeat++) {
                time_with_road(subject, &options, &with);
                const double start = seconds_now();
                knoll_terrain *terrain = case_mesh(subject, &options);
                keep_best_time(&without, start);
                knoll_terrain_destroy(terrain);
            }
            table_set(figures, row, effort->name, "ms", 1, 1e3 * with);
            table_set(figures, row, effort->name, "ratio", 2, with / without);
        }
    }
    table_print_and_destroy(figures);
}
