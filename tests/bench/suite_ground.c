/*
 * Awkward ground and large chunks, against the cases in their usual chunks. Rough ground is dear
 * for each sample and flat ground for each triangle, so only ground that is dear for both is slow.
 */
#include "stop.h"
#include "suites.h"
#include "support/random.h"
#include "table.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define GROUND_MAX_ERROR 0.25F

enum {
    GROUND_SIDE = 513,
    LARGE_CHUNK_SIZE = 512,
    /* Off the middle of its chunk, where a first split would find it at once. */
    SPIKE_X = 277,
    SPIKE_Z = 235
};

typedef enum ground_kind {
    LOUD_NOISE,
    FAINT_NOISE,
    FLAT,
    CHECKERBOARD,
    SPIKE,
    GROUND_COUNT
} ground_kind;

static const char *const GROUND_NAMES[GROUND_COUNT] = {"white noise, 40 bounds high",
                                                       "white noise, 3 bounds high", "flat",
                                                       "checkerboard", "one spike of 1,000 km"};

/* In seconds. */
typedef struct cost {
    double per_triangle, per_sample;
} cost;

static double height_of(ground_kind kind, int x, int z, uint64_t *seed)
{
    switch (kind) {
    case LOUD_NOISE:
        return random_real(seed, 0.0, 40.0 * GROUND_MAX_ERROR);
    case FAINT_NOISE:
        return random_real(seed, 0.0, 3.0 * GROUND_MAX_ERROR);
    case CHECKERBOARD:
        return (x + z) % 2;
    case SPIKE:
        return x == SPIKE_X && z == SPIKE_Z ? 1e6 : 0.0;
    default:
        return 0.0;
    }
}

static bench_case create_ground(ground_kind kind)
{
    bench_case ground = {.max_error = GROUND_MAX_ERROR};
    case_allocate_heights(&ground, GROUND_SIDE, GROUND_SIDE, 1.0);
    uint64_t seed = 1;
    for (int z = 0; z < GROUND_SIDE; z++)
        for (int x = 0; x < GROUND_SIDE; x++)
            ground.heights[z * GROUND_SIDE + x] = (float)height_of(kind, x, z, &seed);
    return ground;
}

static cost measure(const bench_settings *settings, const bench_case *subject, knoll_effort effort,
                    uint32_t chunk_size)
{
    knoll_terrain_options options = case_options(subject, settings, effort);
    options.chunk_size = chunk_size;
    knoll_terrain_stats stats = KNOLL_TERRAIN_STATS_INIT;
    double best = NAN;
    for (int repeat = 0; repeat < settings->repeats; repeat++) {
        const double start = seconds_now();
        knoll_terrain *terrain = case_mesh(subject, &options);
        keep_best_time(&best, start);
        knoll_error error;
        stop_on_failure(knoll_terrain_get_stats(terrain, &stats, &error), &error);
        knoll_terrain_destroy(terrain);
    }
    return (cost){best / (double)stats.triangles,
                  best / (double)(subject->field.width * subject->field.height)};
}

static double smaller_ratio(cost own, cost usual)
{
    return fmin(own.per_triangle / usual.per_triangle, own.per_sample / usual.per_sample);
}

static void print_row(const char *effort, const char *ground, cost own, cost usual)
{
    printf("| %-7s | %-27s | %13.1f | %7.2f | %11.1f | %7.2f | %13.2f |\n", effort, ground,
           1e9 * own.per_triangle, own.per_triangle / usual.per_triangle, 1e9 * own.per_sample,
           own.per_sample / usual.per_sample, smaller_ratio(own, usual));
    fflush(stdout);
}

static void add_to_mean(cost *mean, cost own, int count)
{
    mean->per_triangle *= pow(own.per_triangle, 1.0 / count);
    mean->per_sample *= pow(own.per_sample, 1.0 / count);
}

static void measure_effort(const bench_settings *settings, const case_list *list,
                           const named_effort *effort, table *large_chunks)
{
    cost usual = {1.0, 1.0}, large = {1.0, 1.0};
    for (int row = 0; row < list->count; row++) {
        const cost in_usual = measure(settings, &list->cases[row], effort->effort, CASE_CHUNK_SIZE);
        const cost in_large =
            measure(settings, &list->cases[row], effort->effort, LARGE_CHUNK_SIZE);
        add_to_mean(&usual, in_usual, list->count);
        add_to_mean(&large, in_large, list->count);
        table_set(large_chunks, row, effort->name, "ratio", 2, smaller_ratio(in_large, in_usual));
    }
    print_row(effort->name, "the cases", usual, usual);
    print_row(effort->name, "the cases, in chunks of 512", large, usual);
    for (ground_kind kind = 0; kind < GROUND_COUNT; kind++) {
        const bench_case ground = create_ground(kind);
        print_row(effort->name, GROUND_NAMES[kind],
                  measure(settings, &ground, effort->effort, CASE_CHUNK_SIZE), usual);
        free(ground.heights);
    }
}

void suite_ground(const bench_settings *settings, const case_list *list)
{
    puts("### Awkward ground on one thread, against the geometric mean of the cases\n\n"
         "The target is a smaller ratio of at most 4.\n\n"
         "| effort  | ground                      | ns a triangle | / cases | ns a sample "
         "| / cases | smaller ratio |\n"
         "|---------|-----------------------------|--------------:|--------:|------------:"
         "|--------:|--------------:|");
    table *large_chunks = table_create(
        "Chunks of 512 against the same case in chunks of 64: the smaller ratio", list);
    for (int i = 0; i < settings->effort_count; i++)
        measure_effort(settings, list, &settings->efforts[i], large_chunks);
    puts("");
    table_print_and_destroy(large_chunks);
}
