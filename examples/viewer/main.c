/* Flies over a heightmap, and shapes it. gpu_terrain.c and world.c are the model for an engine. */
#include "controls.h"

#include <knoll/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: viewer HEIGHTMAP [FLAGS]\n"
    "example: island island.r32 && viewer island.r32 --cell-size 16\n\n"
    "  --cell-size M, --height-scale M, --max-error M   as in knoll bake\n"
    "  --pixel-error P         the most pixels that a level's bound may cover [2.5]\n"
    "  --wireframe, --levels   start with these shown\n"
    "  --screenshot FILE.png   save the first view in full detail, and quit\n\n";

/* What an update may spend on building, where there is only one core. */
static const double BUILDING_SECONDS = 0.004;

/* A number that is not given is 0. */
typedef struct request {
    const char *path, *screenshot;
    double cell_size, height_scale, max_error, pixel_error;
    bool help, wireframe, levels;
} request;

static double *number_of(request *asked, const char *flag)
{
    return strcmp(flag, "--cell-size") == 0      ? &asked->cell_size
           : strcmp(flag, "--height-scale") == 0 ? &asked->height_scale
           : strcmp(flag, "--max-error") == 0    ? &asked->max_error
           : strcmp(flag, "--pixel-error") == 0  ? &asked->pixel_error
                                                 : NULL;
}

static knoll_status read_request(char **words, request *asked, knoll_error *error)
{
    for (; *words; words++) {
        const char *word = *words;
        double *number = number_of(asked, word);
        if (number) {
            char *end = NULL;
            *number = words[1] ? strtod(*++words, &end) : 0.0;
            if (!end || *end || !isfinite(*number) || *number <= 0.0)
                return knoll_error_set(error, KNOLL_ERROR_ARGUMENT, "%s needs a number above 0",
                                       word);
        } else if (strcmp(word, "--screenshot") == 0 && words[1]) {
            asked->screenshot = *++words;
        } else if (strcmp(word, "--wireframe") == 0) {
            asked->wireframe = true;
        } else if (strcmp(word, "--levels") == 0) {
            asked->levels = true;
        } else if (strcmp(word, "--help") == 0) {
            asked->help = true;
        } else if (*word != '-' && !asked->path) {
            asked->path = word;
        } else {
            return knoll_error_set(error, KNOLL_ERROR_ARGUMENT, "'%s' is not understood", word);
        }
    }
    if (!asked->path && !asked->help)
        return knoll_error_set(error, KNOLL_ERROR_ARGUMENT, "the heightmap is missing");
    return KNOLL_OK;
}

static knoll_status load_world(world *land, const request *asked, knoll_error *error)
{
    knoll_heightmap_options reading = KNOLL_HEIGHTMAP_OPTIONS_INIT;
    reading.cell_size = asked->cell_size;
    reading.has_height_scale = asked->height_scale > 0.0;
    if (reading.has_height_scale)
        reading.height_scale = asked->height_scale;
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.chunk_size = 32;
    if (asked->max_error > 0.0)
        options.max_error = (float)fmin(asked->max_error, KNOLL_MAX_HEIGHT);

    knoll_heightmap *map;
    TRY(knoll_heightmap_open(asked->path, &reading, &map, error));
    const knoll_status status = open_world(land, knoll_heightmap_source(map), options, error);
    knoll_heightmap_destroy(map);
    return status;
}

/* Over the south of the map, above its highest point, and looking north. */
static camera first_camera(const world *land, double pixel_error)
{
    const knoll_heightfield *field = &land->field;
    float top = NAN;
    for (int64_t i = 0; i < field->width * field->height; i++)
        top = fmaxf(top, land->heights[i]);
    const double width = (double)field->width * field->cell_size;
    const double depth = (double)field->height * field->cell_size_z;
    return (camera){.position = {width / 2, (isnan(top) ? 0.0 : top) + depth / 12, 0.8 * depth},
                    .pitch = -0.6,
                    .near_distance = field->cell_size / 2,
                    .pixel_error = pixel_error};
}

static knoll_status show_frame(viewer *app, double seconds, knoll_error *error)
{
    glfwGetFramebufferSize(app->window, &app->eye.width, &app->eye.height);
    if (app->eye.width == 0 || app->eye.height == 0)
        return KNOLL_OK;
    TRY(update_world(&app->land, &app->eye, seconds, error));
    paint_world(&app->brush, &app->land, &app->eye);

    char title[80];
    snprintf(title, sizeof title, "knoll: %llu triangles; the left button %s",
             (unsigned long long)knoll_lod_get_frame(app->land.lod)->triangles,
             app->lays_road ? "lays a road" : "shapes the ground");
    glfwSetWindowTitle(app->window, title);
    return KNOLL_OK;
}

static knoll_status run(viewer *app, const request *asked, knoll_error *error)
{
    TRY(load_world(&app->land, asked, error));
    TRY(open_window(960, 540, 4, &app->window, error));
    TRY(open_painter(&app->brush, error));
    app->brush.shows_wireframe = asked->wireframe;
    app->brush.shows_levels = asked->levels;
    app->eye = first_camera(&app->land, asked->pixel_error);
    if (asked->screenshot) {
        TRY(show_frame(app, KNOLL_UNTIL_DONE, error));
        return save_screenshot(app->eye.width, app->eye.height, asked->screenshot, error);
    }

    attach_controls(app);
    while (!glfwWindowShouldClose(app->window)) {
        const double start = glfwGetTime();
        TRY(show_frame(app, BUILDING_SECONDS, error));
        glfwSwapBuffers(app->window);
        glfwPollEvents();
        apply_held_controls(app, glfwGetTime() - start);
    }
    return KNOLL_OK;
}

int main(int argc, char **argv)
{
    request asked = {.pixel_error = 2.5};
    knoll_error error;
    if (read_request(argv + (argc > 0), &asked, &error) != KNOLL_OK) {
        fprintf(stderr, "viewer: %s; see viewer --help\n", error.message);
        return 2;
    }
    if (asked.help)
        return printf("%s%s", USAGE, CONTROLS_HELP) < 0;

    static viewer app;
    const knoll_status status = run(&app, &asked, &error);
    if (status != KNOLL_OK)
        fprintf(stderr, "viewer: %s\n", error.message);
    close_world(&app.land);
    glfwTerminate();
    return status == KNOLL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
