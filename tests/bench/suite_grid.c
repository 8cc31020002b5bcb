/* The plain grid with normals and UVs, against a memcpy of the same bytes, on one thread. */
#include "stop.h"
#include "suites.h"
#include "table.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* One way of making a map's chunks. They are kept until the clock stops, or else dropped. */
typedef struct grid_run {
    const bench_case *subject;
    knoll_source source;
    knoll_terrain_options options;
    bool keeps;
} grid_run;

/* A compiler may leave out a memcpy whose bytes nobody reads. */
static void *(*const volatile copy_bytes)(void *, const void *, size_t) = memcpy;

/* Otherwise what one rival frees would spare the next its page faults. */
static void return_free_pages(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static size_t bytes_of(const knoll_mesh *mesh)
{
    return sizeof(float) * (3 + 3 + 2) * mesh->vertex_count + sizeof(uint32_t) * mesh->index_count;
}

static void *copy_chunk(const knoll_mesh *mesh)
{
    char *block = malloc(bytes_of(mesh));
    if (!block)
        stop("out of memory");
    const size_t column = sizeof(float) * mesh->vertex_count;
    copy_bytes(block, mesh->positions, 3 * column);
    copy_bytes(block + 3 * column, mesh->normals, 3 * column);
    copy_bytes(block + 6 * column, mesh->uvs, 2 * column);
    copy_bytes(block + 8 * column, mesh->indices, sizeof(uint32_t) * mesh->index_count);
    return block;
}

static void time_copy(const knoll_terrain *output, bool keeps, double *best)
{
    const size_t count = knoll_terrain_chunk_count(output);
    void **blocks = allocate_or_stop(count, sizeof *blocks);
    return_free_pages();
    const double start = seconds_now();
    for (size_t i = 0; i < count; i++) {
        void *block = copy_chunk(knoll_terrain_chunk(output, i)->mesh);
        if (keeps)
            blocks[i] = block;
        else
            free(block);
    }
    keep_best_time(best, start);
    for (size_t i = 0; i < count; i++)
        free(blocks[i]);
    free(blocks);
}

static void time_single_chunks(const grid_run *run, double *best)
{
    knoll_grid_options options = KNOLL_GRID_OPTIONS_INIT;
    options.chunk_size = run->options.chunk_size;
    options.normals = run->options.normals;
    const int64_t columns = knoll_chunks_along(run->source.width, options.chunk_size);
    const int64_t count = columns * knoll_chunks_along(run->source.height, options.chunk_size);
    knoll_mesh **meshes = allocate_or_stop((size_t)count, sizeof(knoll_mesh *));
    return_free_pages();
    const double start = seconds_now();
    for (int64_t i = 0; i < count; i++) {
        knoll_mesh *mesh;
        knoll_error error;
        stop_on_failure(
            knoll_grid_chunk(&run->source, i % columns, i / columns, &options, &mesh, &error),
            &error);
        if (run->keeps)
            meshes[i] = mesh;
        else
            knoll_mesh_destroy(mesh);
    }
    keep_best_time(best, start);
    for (int64_t i = 0; i < count; i++)
        knoll_mesh_destroy(meshes[i]);
    free(meshes);
}

static void time_whole_map(const grid_run *run, double *best)
{
    return_free_pages();
    const double start = seconds_now();
    knoll_terrain *terrain = NULL;
    if (run->keeps)
        terrain = case_mesh(run->subject, &run->options);
    else
        case_stream(run->subject, &run->options);
    keep_best_time(best, start);
    knoll_terrain_destroy(terrain);
}

static void measure(grid_run run, const knoll_terrain *output, int repeats, table *figures, int row)
{
    static const struct {
        const char *name;
        knoll_normals kind;
    } NORMALS[2] = {{"samples", KNOLL_NORMALS_SAMPLES}, {"mesh", KNOLL_NORMALS_MESH}};
    double copy = NAN, single[2] = {NAN, NAN}, whole[2] = {NAN, NAN};
    for (int repeat = 0; repeat < repeats; repeat++) {
        time_copy(output, run.keeps, &copy);
        for (int i = 0; i < 2; i++) {
            run.options.normals = NORMALS[i].kind;
            time_single_chunks(&run, &single[i]);
            time_whole_map(&run, &whole[i]);
        }
    }
    double bytes = 0.0;
    for (size_t i = 0; i < knoll_terrain_chunk_count(output); i++)
        bytes += (double)bytes_of(knoll_terrain_chunk(output, i)->mesh);
    table_set(figures, row, "memcpy", "ms", 2, 1e3 * copy);
    table_set(figures, row, "memcpy", "GB/s", 1, 1e-9 * bytes / copy);
    for (int i = 0; i < 2; i++) {
        table_set(figures, row, "grid_chunk,", NORMALS[i].name, 2, single[i] / copy);
        table_set(figures, row, run.keeps ? "terrain," : "stream,", NORMALS[i].name, 2,
                  whole[i] / copy);
    }
}

void suite_grid(const bench_settings *settings, const case_list *list)
{
    case_list *maps = cases_one_of_each_map(list);
    table *kept = table_create("Plain grid / memcpy, by call and kind of normals: kept", maps);
    table *dropped =
        table_create("Plain grid / memcpy, by call and kind of normals: dropped", maps);
    for (int row = 0; row < maps->count; row++) {
        const bench_case *subject = &maps->cases[row];
        grid_run run = {subject, case_source(subject),
                        case_options(subject, settings, KNOLL_EFFORT_DEFAULT), true};
        run.options.max_error = KNOLL_QUARTER_CELL;
        run.options.keep = 1.0;
        knoll_terrain *output = case_mesh(subject, &run.options);
        measure(run, output, settings->repeats, kept, row);
        run.keeps = false;
        measure(run, output, settings->repeats, dropped, row);
        knoll_terrain_destroy(output);
    }
    table_print_and_destroy(kept);
    table_print_and_destroy(dropped);
    puts("memcpy copies the finished map's positions, normals, UVs and indices into a block from "
         "malloc for each chunk. Kept: both sides keep every chunk, so both pay for fresh pages. "
         "Dropped: both free each chunk when it is done, so its memory is used again; a stream "
         "holds a row of chunks for `mesh` normals. The target is at most 3.\n");
    free(maps);
}
