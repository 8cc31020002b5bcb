/*
 * One run on two threads, against two one-thread runs side by side. Those share caches and clock
 * speed just as it does, so what is lost is the library's doing and not the machine's.
 */
#include "stop.h"
#include "suites.h"
#include "table.h"
#include "timing.h"

#include <math.h>

typedef struct lone_run {
    const bench_case *subject;
    const knoll_terrain_options *options;
    knoll_terrain *terrain;
} lone_run;

static void run_alone(void *argument)
{
    lone_run *run = argument;
    run->terrain = case_mesh(run->subject, run->options);
}

static void time_side_by_side(const bench_case *subject, const knoll_terrain_options *options,
                              const knoll_task_runner *runner, double *best)
{
    lone_run own = {subject, options, NULL}, other = own;
    const double start = seconds_now();
    void *handle = runner->submit(runner->user, run_alone, &other);
    if (!handle)
        stop("the second run did not get a thread");
    run_alone(&own);
    runner->wait(runner->user, handle);
    keep_best_time(best, start);
    knoll_terrain_destroy(own.terrain);
    knoll_terrain_destroy(other.terrain);
}

static void time_two_threads(const bench_case *subject, knoll_terrain_options options, double *best)
{
    options.threads = 2;
    const double start = seconds_now();
    knoll_terrain *terrain = case_mesh(subject, &options);
    keep_best_time(best, start);
    knoll_terrain_destroy(terrain);
}

void suite_threads(const bench_settings *settings, const case_list *list)
{
    knoll_thread_pool *pool;
    knoll_error error;
    stop_on_failure(knoll_thread_pool_create(1, NULL, &pool, &error), &error);

    table *figures = table_create(
        "Two threads, and their share of the throughput of two one-thread runs side by side", list);
    for (int row = 0; row < list->count; row++) {
        const bench_case *subject = &list->cases[row];
        for (int i = 0; i < settings->effort_count; i++) {
            const named_effort *effort = &settings->efforts[i];
            const knoll_terrain_options options = case_options(subject, settings, effort->effort);
            double pair = NAN, shared = NAN;
            for (int repeat = 0; repeat < settings->repeats; repeat++) {
                time_side_by_side(subject, &options, knoll_thread_pool_runner(pool), &pair);
                time_two_threads(subject, options, &shared);
            }
            table_set(figures, row, effort->name, "ms", 1, 1e3 * shared);
            table_set(figures, row, effort->name, "%", 1, 100.0 * pair / (2.0 * shared));
        }
    }
    table_print_and_destroy(figures);
    knoll_thread_pool_destroy(pool);
}
