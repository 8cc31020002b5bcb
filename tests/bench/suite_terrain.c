/* Triangles, time and shape at each effort, on one thread. */
#include "peer.h"
#include "shape.h"
#include "suites.h"
#include "table.h"
#include "timing.h"

#include <math.h>

typedef struct case_result {
    double seconds[EFFORT_COUNT];
    terrain_shape shapes[EFFORT_COUNT];
    terrain_shape fast_shape;
    peer_run peer;
} case_result;

typedef struct terrain_tables {
    table *triangles, *time, *shape;
} terrain_tables;

static terrain_shape shape_at_fast(const bench_settings *settings, const bench_case *subject)
{
    const knoll_terrain_options options = case_options(subject, settings, KNOLL_EFFORT_FAST);
    knoll_terrain *terrain = case_mesh(subject, &options);
    const terrain_shape shape = shape_measure(subject, terrain);
    knoll_terrain_destroy(terrain);
    return shape;
}

/* The rivals take turns within each repeat, so a slow spell of the machine falls on them all. */
static case_result measure(const bench_settings *settings, const bench_case *subject)
{
    case_result result = {.seconds = {NAN, NAN, NAN},
                          .fast_shape = shape_at_fast(settings, subject),
                          .peer = {NAN, NAN}};
    for (int repeat = 0; repeat < settings->repeats; repeat++) {
        for (int i = 0; i < settings->effort_count; i++) {
            const knoll_terrain_options options =
                case_options(subject, settings, settings->efforts[i].effort);
            const double start = seconds_now();
            knoll_terrain *terrain = case_mesh(subject, &options);
            keep_best_time(&result.seconds[i], start);
            if (repeat == 0)
                result.shapes[i] = shape_measure(subject, terrain);
            knoll_terrain_destroy(terrain);
        }
        if (settings->with_peer) {
            const peer_run run = peer_simplify_chunks(subject);
            result.peer = (peer_run){fmin(result.peer.seconds, run.seconds), run.triangles};
        }
    }
    return result;
}

static void record(const terrain_tables *tables, int row, const bench_settings *settings,
                   double delatin, const case_result *result)
{
    for (int i = 0; i < settings->effort_count; i++) {
        const char *name = settings->efforts[i].name;
        const terrain_shape *shape = &result->shapes[i];
        table_set(tables->triangles, row, name, "triangles", 0, shape->triangles);
        table_set(tables->triangles, row, name, "/ delatin", 3, shape->triangles / delatin);
        table_set(tables->time, row, name, "ms", 1, 1e3 * result->seconds[i]);
        table_set(tables->time, row, name, "/ meshopt", 3,
                  result->seconds[i] / result->peer.seconds);
        table_set(tables->shape, row, name, "thin %", 3, 100.0 * shape->slivers / shape->triangles);
        if (settings->efforts[i].effort != KNOLL_EFFORT_FAST)
            table_set(tables->shape, row, name, "centre / fast", 3,
                      shape->centre_error / result->fast_shape.centre_error);
    }
    table_set(tables->triangles, row, "meshopt", "triangles", 0, result->peer.triangles);
    table_set(tables->triangles, row, "meshopt", "/ delatin", 3, result->peer.triangles / delatin);
    table_set(tables->time, row, "meshopt", "ms", 1, 1e3 * result->peer.seconds);
}

void suite_terrain(const bench_settings *settings, const case_list *list)
{
    const terrain_tables tables = {
        table_create("Triangles", list),
        table_create("Time on one thread, knoll's with normals and UVs", list),
        table_create("Triangles thinner than 20:1, and the largest error at cell centres", list)};
    for (int row = 0; row < list->count; row++) {
        const case_result result = measure(settings, &list->cases[row]);
        record(&tables, row, settings, list->cases[row].delatin_triangles, &result);
    }
    table_print_and_destroy(tables.triangles);
    table_print_and_destroy(tables.time);
    table_print_and_destroy(tables.shape);
}
