/*
 * `knoll bake` from its start to its exit, against the stream that it runs, with the heights
 * already in memory and the chunks dropped. The difference is all that reading and writing add.
 */
#include "child.h"
#include "stop.h"
#include "suites.h"
#include "timing.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_FLAG = 64,
    MAX_FILE_NAME = 16
};

/* Temporary files. They are static so that they can be removed when the benchmark stops. */
static struct {
    char folder[FILENAME_MAX - MAX_FILE_NAME];
    char heights[FILENAME_MAX], output[FILENAME_MAX];
} scratch;

typedef struct bake_run {
    double seconds;
    /* As the command itself gives them. */
    double mesh_seconds, triangles;
} bake_run;

static void remove_scratch(void)
{
    remove(scratch.heights);
    remove(scratch.output);
    rmdir(scratch.folder);
}

static void create_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(scratch.folder, sizeof scratch.folder, "%s/knoll-bench-XXXXXX",
             parent && *parent ? parent : "/tmp");
    if (!mkdtemp(scratch.folder))
        stop("cannot make %s: %s", scratch.folder, strerror(errno));
    snprintf(scratch.heights, sizeof scratch.heights, "%s/heights.r32", scratch.folder);
    snprintf(scratch.output, sizeof scratch.output, "%s/terrain.glb", scratch.folder);
    atexit(remove_scratch);
}

/* A generated map has no file until this writes one. */
static const char *file_of(const bench_case *subject)
{
    if (*subject->path)
        return subject->path;
    const size_t samples = (size_t)(subject->field.width * subject->field.height);
    FILE *file = fopen(scratch.heights, "wb");
    if (!file || fwrite(subject->heights, sizeof(float), samples, file) != samples ||
        fclose(file) != 0)
        stop("cannot write %s: %s", scratch.heights, strerror(errno));
    return scratch.heights;
}

static double stated(const char *report, const char *key)
{
    const char *found = strstr(report, key);
    if (!found)
        stop("knoll bake did not state %s, but: %s", key, report);
    return strtod(found + strlen(key), NULL);
}

static bake_run run_command(const char *const *arguments)
{
    /* Freeing the last run's file is no part of this one. */
    remove(scratch.output);
    char report[8192];
    child command;
    const double start = seconds_now();
    if (!child_start(&command, arguments, true))
        stop("cannot start %s: %s", *arguments, strerror(errno));
    report[fread(report, 1, sizeof report - 1, command.output)] = '\0';
    if (!child_finish(&command))
        stop("knoll bake failed: %s", report);
    const double seconds = seconds_now() - start;
    return (bake_run){seconds, stated(report, "\"mesh_seconds\":"),
                      stated(report, "\"triangles\":")};
}

static bake_run bake(const bench_case *subject, const char *path, const char *effort,
                     uint32_t thread_count)
{
    char bound[MAX_FLAG], threads[MAX_FLAG], cell[MAX_FLAG], scale[MAX_FLAG];
    snprintf(bound, sizeof bound, "--max-error=%.17g", subject->max_error);
    snprintf(threads, sizeof threads, "--threads=%u", thread_count);
    snprintf(cell, sizeof cell, "--cell-size=%.17g,%.17g", subject->field.cell_size,
             subject->field.cell_size_z);
    snprintf(scale, sizeof scale, "--height-scale=%.17g", subject->height_scale);
    /* clang-format off */
    const char *const arguments[] = {
        KNOLL_COMMAND, "bake", path, "-o", scratch.output, "--stats=json", "--effort", effort,
        bound, threads, cell, subject->height_scale > 0.0 ? scale : NULL, NULL};
    /* clang-format on */
    return run_command(arguments);
}

static void measure(const bench_settings *settings, const bench_case *subject, const char *path,
                    const named_effort *effort, uint32_t threads)
{
    knoll_terrain_options options = case_options(subject, settings, effort->effort);
    options.threads = threads;
    options.simd = KNOLL_SIMD_AUTO;
    bake_run best = {INFINITY, NAN, NAN};
    double meshing = NAN;
    for (int repeat = 0; repeat < settings->repeats; repeat++) {
        const bake_run run = bake(subject, path, effort->name, threads);
        if (run.seconds < best.seconds)
            best = run;
        const double start = seconds_now();
        const double triangles = (double)case_stream(subject, &options).triangles;
        keep_best_time(&meshing, start);
        if (triangles != run.triangles)
            stop("%s has %.0f triangles in memory, but %.0f from knoll bake", subject->name,
                 triangles, run.triangles);
    }
    printf("| %-14s | %-7s | %7u | %10.1f | %10.1f | %9.1f | %19.1f |\n", subject->name,
           effort->name, threads, 1e3 * best.seconds, 1e3 * meshing,
           100.0 * (1.0 - meshing / best.seconds),
           100.0 * (1.0 - best.mesh_seconds / best.seconds));
    fflush(stdout);
}

void suite_command(const bench_settings *settings, const case_list *list)
{
    create_scratch();
    puts("### `knoll bake` to a GLB, against meshing the same heights in memory\n\n"
         "Times are wall times, and the map is in the system's file cache. The target is at most "
         "25 % outside meshing.\n\n"
         "| case           | effort  | threads | command ms | meshing ms | % outside "
         "| % by its own report |\n"
         "|----------------|---------|--------:|-----------:|-----------:|----------:"
         "|--------------------:|");
    for (int row = 0; row < list->count; row++) {
        const bench_case *subject = &list->cases[row];
        const char *path = file_of(subject);
        for (int i = 0; i < settings->effort_count; i++) {
            measure(settings, subject, path, &settings->efforts[i], 1);
            if (knoll_processor_count() > 1)
                measure(settings, subject, path, &settings->efforts[i], knoll_processor_count());
        }
    }
    puts("");
}
