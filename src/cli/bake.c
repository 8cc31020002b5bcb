/* knoll bake: streams the chunks of a heightmap into a scene and a preview. */
#include "outputs.h"
#include "progress.h"
#include "reading.h"
#include "report.h"
#include "stopwatch.h"

#include <knoll/terrain.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_NODE_NAME = 64,
    PREVIEW_PIXELS_PER_CELL = 3,
    MIN_PREVIEW_SIZE = 1024,
    MAX_PREVIEW_SIZE = 2048
};

/* In the order of the words of --preview-lines. */
typedef enum preview_lines {
    LINES_ALL,
    LINES_BORDERS,
    LINES_NONE
} preview_lines;

typedef struct bake_request {
    map_reading reading;
    knoll_terrain_options terrain;
    const char *scene_path, *preview_path;
    knoll_scene_format format;
    uint32_t preview_size;
    int lines, stats;
} bake_request;

typedef struct baking {
    const bake_request *request;
    knoll_heightmap *map;
    knoll_output *scene_file, *preview_file;
    knoll_scene_writer *scene;
    knoll_preview *preview;
    /* The stream was ended by a write, whose message names its own file. */
    bool write_failed;
    stopwatch watch;
    knoll_terrain_stats stats;
} baking;

/* The meshing flags whose types or defaults are not those of the library's options. */
typedef struct meshing_flags {
    float max_error;
    double keep;
    int effort, border, normals, space;
} meshing_flags;

static knoll_status apply_meshing_flags(const meshing_flags *given, bake_request *request,
                                        knoll_error *error)
{
    /* Each is in the order of its flag's words. */
    static const knoll_effort EFFORTS[] = {KNOLL_EFFORT_FAST, KNOLL_EFFORT_DEFAULT,
                                           KNOLL_EFFORT_BEST};
    static const knoll_border BORDERS[] = {KNOLL_BORDER_THIN, KNOLL_BORDER_FULL};
    static const knoll_normals NORMALS[] = {KNOLL_NORMALS_MESH, KNOLL_NORMALS_SAMPLES};
    static const knoll_space SPACES[] = {KNOLL_SPACE_LOCAL, KNOLL_SPACE_WORLD};
    knoll_terrain_options *terrain = &request->terrain;
    if (!isnan(given->max_error) && !isnan(given->keep))
        return BAD_USAGE(error, "--max-error and --keep both set the bound; give only one");

    if (!isnan(given->max_error))
        terrain->max_error = given->max_error;
    if (!isnan(given->keep))
        terrain->keep = given->keep;
    if (given->effort != NOT_CHOSEN)
        terrain->effort = EFFORTS[given->effort];
    terrain->border = BORDERS[given->border];
    terrain->normals = NORMALS[given->normals];
    /* An OBJ has no translations, and only in world space do neighbours get the same numbers. */
    terrain->space = request->format == KNOLL_SCENE_OBJ ? KNOLL_SPACE_WORLD : SPACES[given->space];
    return KNOLL_OK;
}

static knoll_status read_request(char **arguments, bake_request *request, knoll_error *error)
{
    *request = (bake_request){
        .terrain = KNOLL_TERRAIN_OPTIONS_INIT, .lines = NOT_CHOSEN, .stats = NOT_CHOSEN};
    meshing_flags given = {.max_error = NAN, .keep = NAN, .effort = NOT_CHOSEN};
    const flag_spec flags[] = {
        {"--output", "FILE", "the .glb or .obj to write; required", FLAG_TEXT,
         .value = &request->scene_path, .alias = "-o"},
        {"--max-error", "M", "largest vertical error at a sample [a quarter of a cell]", FLAG_BOUND,
         .value = &given.max_error, .max = KNOLL_MAX_HEIGHT},
        {"--keep", "R", "instead: the share of triangles to keep; 1 is the plain grid", FLAG_SHARE,
         .value = &given.keep},
        {"--chunk", "N", "cells along a chunk's side [64]", FLAG_COUNT,
         .value = &request->terrain.chunk_size, .min = 1, .max = KNOLL_MAX_CHUNK_SIZE},
        {"--effort", "fast|default|best", "more time for fewer triangles [default]", FLAG_CHOICE,
         .value = &given.effort},
        {"--border", "thin|full", "which samples of a chunk's border are kept [thin]", FLAG_CHOICE,
         .value = &given.border},
        {"--normals", "mesh|samples", "from the triangles, or from the heights [mesh]", FLAG_CHOICE,
         .value = &given.normals},
        {"--space", "local|world", "a GLB's vertices relative to the chunk or the map [local]",
         FLAG_CHOICE, .value = &given.space},
        {"--threads", "N", "threads that mesh [0: one for each core]", FLAG_COUNT,
         .value = &request->terrain.threads, .max = KNOLL_MAX_THREADS},
        {"--preview", "FILE.png", "also write a shaded picture from above", FLAG_TEXT,
         .value = &request->preview_path},
        {"--preview-size", "N", "pixels along its longer side [1024 to 2048, by the map]",
         FLAG_COUNT, .value = &request->preview_size, .min = 1, .max = KNOLL_MAX_PREVIEW_SIZE},
        {"--preview-lines", "all|borders|none", "the edges drawn in it [all]", FLAG_CHOICE,
         .value = &request->lines},
        {"--stats", "json", "print one JSON object of counts and times", FLAG_CHOICE,
         .value = &request->stats},
        {0},
    };
    TRY(read_heightmap_flags(&BAKE, flags, arguments, &request->reading, error));
    if (!request->reading.path)
        return KNOLL_OK;
    TRY(choose_scene_format(request->scene_path, &request->format, error));
    if (request->preview_path)
        TRY(check_picture_name("--preview", request->preview_path, error));
    else if (request->preview_size > 0 || request->lines != NOT_CHOSEN)
        return BAD_USAGE(error, "%s needs a picture; add --preview FILE.png",
                         request->preview_size > 0 ? "--preview-size" : "--preview-lines");
    if (request->lines == NOT_CHOSEN)
        request->lines = LINES_ALL;
    return apply_meshing_flags(&given, request, error);
}

static knoll_status start_scene(baking *job, knoll_error *error)
{
    const knoll_source *source = knoll_heightmap_source(job->map);
    const uint32_t chunk_size = job->request->terrain.chunk_size;
    knoll_scene_options options = KNOLL_SCENE_OPTIONS_INIT;
    options.format = job->request->format;
    options.expected_nodes = (uint64_t)(knoll_chunks_along(source->width, chunk_size) *
                                        knoll_chunks_along(source->height, chunk_size));
    return knoll_scene_writer_create(job->scene_file, &options, &job->scene, error);
}

static knoll_status start_preview(baking *job, knoll_error *error)
{
    const knoll_heightmap_info *info = knoll_heightmap_get_info(job->map);
    const knoll_source *source = knoll_heightmap_source(job->map);
    const double cells[2] = {(double)(info->width - 1), (double)(info->height - 1)};
    const double min[2] = {source->origin_x, source->origin_z};
    const double max[2] = {min[0] + cells[0] * info->cell_size,
                           min[1] + cells[1] * info->cell_size_z};
    const double fitting = fmax(cells[0], cells[1]) * PREVIEW_PIXELS_PER_CELL;

    knoll_preview_options options = KNOLL_PREVIEW_OPTIONS_INIT;
    options.size = job->request->preview_size;
    if (options.size == 0)
        options.size = (uint32_t)fmin(fmax(fitting, MIN_PREVIEW_SIZE), MAX_PREVIEW_SIZE);
    options.triangles = job->request->lines == LINES_ALL;
    options.borders = job->request->lines != LINES_NONE;
    return knoll_preview_create(min, max, &options, &job->preview, error);
}

static knoll_status write_chunk(void *user, const knoll_chunk *chunk, knoll_error *error)
{
    static const char *const MATERIALS[] = {"terrain"};
    baking *job = user;
    stopwatch_leave(&job->watch);

    char name[MAX_NODE_NAME];
    (void)snprintf(name, sizeof name, "chunk_%" PRId64 "_%" PRId64, chunk->x, chunk->z);
    const knoll_scene_node node = {sizeof node, name, chunk->mesh,
                                   MATERIALS,   1,    KNOLL_CHANNELS_UNWRITTEN};
    knoll_status status = knoll_scene_writer_add(job->scene, &node, error);
    if (status == KNOLL_OK && job->preview)
        status = knoll_preview_add(job->preview, chunk->mesh, error);
    job->write_failed = status != KNOLL_OK;

    stopwatch_enter(&job->watch);
    return status;
}

static knoll_status stream_on_threads(baking *job, knoll_terrain_options options,
                                      knoll_error *error)
{
    knoll_thread_pool *pool = NULL;
    knoll_task_runner runner;
    if (options.threads == 0)
        options.threads = knoll_core_count();
    if (options.threads > 1) {
        TRY(knoll_thread_pool_create(options.threads, NULL, &pool, error));
        runner = stopwatch_runner(&job->watch, knoll_thread_pool_runner(pool));
        options.runner = &runner;
    }
    const knoll_status status = knoll_terrain_stream(knoll_heightmap_source(job->map), &options,
                                                     write_chunk, job, &job->stats, error);
    knoll_thread_pool_destroy(pool);
    return status;
}

/* The library names no file, and knows --keep by the name of its option. */
static knoll_status blame_input(const char *path, knoll_status status, knoll_error *error)
{
    static const char OPTION[] = "options.keep";
    if (strncmp(error->message, OPTION, strlen(OPTION)) == 0)
        return knoll_error_set(error, status, "%.250s: --keep%s", path,
                               error->message + strlen(OPTION));
    return knoll_error_set(error, status, "%.250s: %s", path, error->message);
}

static knoll_status mesh_map(baking *job, knoll_error *error)
{
    progress_line line = start_progress("meshing");
    knoll_terrain_options options = job->request->terrain;
    options.progress = show_progress;
    options.progress_user = &line;

    stopwatch_enter(&job->watch);
    knoll_status status = stream_on_threads(job, options, error);
    stopwatch_leave(&job->watch);
    end_progress(&line);

    if (status == KNOLL_OK && job->stats.chunks == 0)
        status = knoll_error_set(error, KNOLL_ERROR_DATA,
                                 "there is nothing to mesh: every cell has a corner with no data");
    if (status == KNOLL_OK || job->write_failed)
        return status;
    return blame_input(job->request->reading.path, status, error);
}

static json_t *stats_as_json(const baking *job)
{
    const knoll_terrain_stats *stats = &job->stats;
    /* clang-format off */
    return json_pack("{sI sI sI sf sf sI sf}",
                     "chunks", (json_int_t)stats->chunks,
                     "triangles", (json_int_t)stats->triangles,
                     "vertices", (json_int_t)stats->vertices,
                     "max_error", (double)stats->error,
                     "bound", bound_as_typed(stats->max_error),
                     "threads", (json_int_t)stats->threads,
                     "mesh_seconds", job->watch.seconds);
    /* clang-format on */
}

static void say_summary(const baking *job)
{
    const knoll_terrain_stats *stats = &job->stats;
    say_notes(job->map);
    say("%s: %" PRIu64 " chunk%s, %" PRIu64 " triangles, error %g m (bound %g m), meshed in %.2f s "
        "on %u thread%s",
        job->request->scene_path, stats->chunks, stats->chunks == 1 ? "" : "s", stats->triangles,
        (double)stats->error, bound_as_typed(stats->max_error), job->watch.seconds, stats->threads,
        stats->threads == 1 ? "" : "s");
}

static knoll_status bake(baking *job, knoll_error *error)
{
    const bake_request *request = job->request;
    TRY(open_output(request->scene_path, request->reading.path, &job->scene_file, error));
    if (request->preview_path)
        TRY(open_output(request->preview_path, request->reading.path, &job->preview_file, error));
    TRY(open_heightmap(&request->reading, &job->map, error));
    TRY(start_scene(job, error));
    if (job->preview_file)
        TRY(start_preview(job, error));

    TRY(mesh_map(job, error));

    TRY(knoll_scene_writer_finish(job->scene, error));
    if (job->preview)
        TRY(knoll_preview_write(job->preview, job->preview_file, error));
    /* Printing can fail too, so it comes while the old files are still in place. */
    if (request->stats != NOT_CHOSEN)
        TRY(print_json(stats_as_json(job), error));
    TRY(commit_outputs(error));
    say_summary(job);
    return KNOLL_OK;
}

static knoll_status run_bake(char **arguments, knoll_error *error)
{
    bake_request request;
    TRY(read_request(arguments, &request, error));
    if (!request.reading.path)
        return KNOLL_OK;

    baking job = {.request = &request, .watch = STOPWATCH_INIT, .stats = KNOLL_TERRAIN_STATS_INIT};
    const knoll_status status = bake(&job, error);
    knoll_preview_destroy(job.preview);
    knoll_scene_writer_destroy(job.scene);
    knoll_heightmap_destroy(job.map);
    close_outputs();
    return status;
}

const verb_spec BAKE = {
    "bake", "HEIGHTMAP", "Meshes a heightmap into chunks, in a GLB or an OBJ",
    "knoll bake hills.png --cell-size 2 --height-scale 300 --max-error 0.5 -o hills.glb", run_bake};
