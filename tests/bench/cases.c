#include "cases.h"

#include "csv.h"
#include "mountains.h"
#include "stop.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    GENERATED_SIDE = 1025
};

static const struct {
    const char *map;
    double cell_size;
    float max_error;
} GENERATED[] = {
    {"ridge", 2.0, 0.1F}, {"ridge", 2.0, 0.5F}, {"range", 20.0, 5.0F}, {"range", 20.0, 20.0F}};

static bool answers_to(const bench_case *subject, const char *list)
{
    return list_holds(list, subject->map) || list_holds(list, subject->name);
}

static bool is_case(const void *user, const char *name)
{
    const case_list *list = user;
    for (int i = 0; i < list->count; i++)
        if (answers_to(&list->cases[i], name))
            return true;
    return false;
}

/* Adds a case with no heights yet, or returns NULL if the settings leave it out. */
static bench_case *add_case(case_list *list, const bench_settings *settings, const char *map,
                            float max_error)
{
    bench_case added = {.max_error = max_error, .delatin_triangles = NAN};
    snprintf(added.map, sizeof added.map, "%s", map);
    snprintf(added.name, sizeof added.name, "%s@%g", added.map, max_error);
    if (!answers_to(&added, settings->cases))
        return NULL;
    if (list->count == MAX_CASES)
        stop("there are more than %d cases", MAX_CASES);
    list->cases[list->count] = added;
    return &list->cases[list->count++];
}

void case_allocate_heights(bench_case *subject, int64_t width, int64_t height, double cell_size)
{
    subject->heights = allocate_or_stop((size_t)(width * height), sizeof(float));
    subject->field = (knoll_heightfield)KNOLL_HEIGHTFIELD_INIT;
    subject->field.samples = subject->heights;
    subject->field.width = width;
    subject->field.height = height;
    subject->field.cell_size = subject->field.cell_size_z = cell_size;
}

static void read_heights(bench_case *subject, const char *path, double cell_size, double scale)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        stop("cannot open %s", path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (setjmp(png_jmpbuf(png)))
        stop("cannot read %s", path);
    png_init_io(png, file);
    png_read_png(png, info, PNG_TRANSFORM_EXPAND_16, NULL);
    if (png_get_channels(png, info) != 1)
        stop("%s is not grey", path);
    const int64_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    case_allocate_heights(subject, width, height, cell_size);
    png_bytepp rows = png_get_rows(png, info);
    for (int64_t z = 0; z < height; z++)
        for (int64_t x = 0; x < width; x++)
            subject->heights[z * width + x] =
                (float)(png_get_uint_16(rows[z] + 2 * x) * scale / UINT16_MAX);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
}

static void add_given_files(case_list *list, const bench_settings *settings)
{
    const double cell_size = settings->cell_size > 0.0 ? settings->cell_size : 1.0;
    const float max_error =
        settings->max_error == KNOLL_QUARTER_CELL ? (float)(cell_size / 4.0) : settings->max_error;
    for (int i = 0; i < settings->file_count; i++) {
        const char *path = settings->files[i], *slash = strrchr(path, '/');
        bench_case *subject = add_case(list, settings, slash ? slash + 1 : path, max_error);
        if (subject)
            read_heights(subject, path, cell_size, settings->height_scale);
    }
}

static void read_listed_map(bench_case *subject, const char *folder)
{
    csv_reader maps;
    if (!csv_open(&maps, folder, "data/maps/maps.csv"))
        stop("cannot open %s", maps.path);
    do {
        if (!csv_next_row(&maps))
            stop("%s does not list %s", maps.path, subject->map);
    } while (strcmp(csv_text(&maps, "name"), subject->map) != 0);

    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/data/maps/%s.png", folder, subject->map);
    read_heights(subject, path, csv_number(&maps, "cell_size_m"),
                 csv_number(&maps, "height_scale_m"));
    csv_close(&maps);
}

static bool add_listed_cases(case_list *list, const bench_settings *settings)
{
    csv_reader peers;
    if (!csv_open(&peers, settings->data_folder, "peers.csv"))
        return false;
    while (csv_next_row(&peers)) {
        bench_case *subject =
            add_case(list, settings, csv_text(&peers, "map"), (float)csv_number(&peers, "bound_m"));
        if (!subject)
            continue;
        subject->delatin_triangles = csv_number(&peers, "delatin_triangles");
        read_listed_map(subject, settings->data_folder);
    }
    csv_close(&peers);
    return true;
}

static void add_generated_cases(case_list *list, const bench_settings *settings)
{
    printf("There is no %s/peers.csv, so the maps are generated.\n\n", settings->data_folder);
    for (size_t i = 0; i < sizeof GENERATED / sizeof *GENERATED; i++) {
        bench_case *subject = add_case(list, settings, GENERATED[i].map, GENERATED[i].max_error);
        if (!subject)
            continue;
        const double cell = GENERATED[i].cell_size;
        case_allocate_heights(subject, GENERATED_SIDE, GENERATED_SIDE, cell);
        for (int z = 0; z < GENERATED_SIDE; z++)
            for (int x = 0; x < GENERATED_SIDE; x++)
                subject->heights[z * GENERATED_SIDE + x] =
                    (float)mountain_height(x * cell, z * cell);
    }
}

case_list *cases_load(const bench_settings *settings)
{
    case_list *list = allocate_or_stop(1, sizeof *list);
    if (settings->file_count > 0)
        add_given_files(list, settings);
    else if (!add_listed_cases(list, settings))
        add_generated_cases(list, settings);
    list_check(settings->cases, "--cases", is_case, list);
    if (list->count == 0)
        stop("%s/peers.csv lists no case", settings->data_folder);
    return list;
}

void cases_destroy(case_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->cases[i].heights);
    free(list);
}

case_list *cases_one_of_each_map(const case_list *list)
{
    case_list *maps = allocate_or_stop(1, sizeof *maps);
    for (int i = 0; i < list->count; i++) {
        if (is_case(maps, list->cases[i].map))
            continue;
        bench_case *added = &maps->cases[maps->count++];
        *added = list->cases[i];
        snprintf(added->name, sizeof added->name, "%s", list->cases[i].map);
    }
    return maps;
}

knoll_terrain_options case_options(const bench_case *subject, const bench_settings *settings,
                                   knoll_effort effort)
{
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.max_error = subject->max_error;
    options.chunk_size = CASE_CHUNK_SIZE;
    options.effort = effort;
    options.simd = settings->simd;
    options.threads = 1;
    return options;
}

knoll_terrain *case_mesh(const bench_case *subject, const knoll_terrain_options *options)
{
    knoll_terrain *terrain;
    knoll_error error;
    stop_on_failure(knoll_terrain_create(&subject->field, options, &terrain, &error), &error);
    return terrain;
}

knoll_source case_source(const bench_case *subject)
{
    knoll_source source = KNOLL_SOURCE_INIT;
    knoll_error error;
    stop_on_failure(knoll_heightfield_source(&subject->field, &source, &error), &error);
    return source;
}

static knoll_status drop_chunk(void *user, const knoll_chunk *chunk, knoll_error *error)
{
    (void)user, (void)chunk, (void)error;
    return KNOLL_OK;
}

void case_stream(const bench_case *subject, const knoll_terrain_options *options)
{
    const knoll_source source = case_source(subject);
    knoll_error error;
    stop_on_failure(knoll_terrain_stream(&source, options, drop_chunk, NULL, NULL, &error), &error);
}

static size_t reflect(int64_t sample, int64_t samples)
{
    const int64_t place = sample % (2 * samples - 2);
    return (size_t)(place < samples ? place : 2 * samples - 2 - place);
}

float *case_mirrored_heights(const bench_case *subject, size_t side)
{
    const knoll_heightfield *field = &subject->field;
    float *heights = malloc(sizeof(float) * side * side);
    if (!heights)
        stop("out of memory for the mirrored map");
    for (size_t z = 0; z < side; z++)
        for (size_t x = 0; x < side; x++)
            heights[z * side + x] =
                subject->heights[reflect((int64_t)z, field->height) * (size_t)field->width +
                                 reflect((int64_t)x, field->width)];
    return heights;
}
