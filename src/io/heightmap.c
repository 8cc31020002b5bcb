#include "heightmap.h"

#include "arguments.h"
#include "bytes.h"
#include "failure.h"
#include "path.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_SIGNATURE = 8
};

/* A relief of a tenth of the map's side looks like hills at any size. */
static const double GUESSED_RELIEF = 0.1;

typedef struct heightmap_format {
    /* What its files start with; NULL if they have no header. */
    const char *signature;
    const char *extension;
    knoll_status (*read)(const kn_input *input, knoll_heightmap *map, knoll_error *error);
} heightmap_format;

static const heightmap_format FORMATS[] = {
    {"\x89PNG\r\n\x1A\n", ".png", kn_read_png},
    {NULL, ".r32", kn_read_r32},
    {NULL, NULL, NULL},
};

void knoll_heightmap_options_init(knoll_heightmap_options *options, size_t struct_size)
{
    kn_io_init_sized(options, struct_size, &(knoll_heightmap_options)KNOLL_HEIGHTMAP_OPTIONS_INIT);
}

knoll_status kn_heightmap_set_size(knoll_heightmap *map, uint64_t width, uint64_t height,
                                   knoll_error *error)
{
    if (width < 2 || height < 2 || width > KNOLL_MAX_HEIGHTMAP_SIDE ||
        height > KNOLL_MAX_HEIGHTMAP_SIDE)
        return KN_FAIL_IN(map->path, error, KNOLL_ERROR_DATA,
                          "the map is %" PRIu64 " x %" PRIu64
                          " samples, but each side must have from 2 to %d",
                          width, height, KNOLL_MAX_HEIGHTMAP_SIDE);
    map->field.width = (int64_t)width;
    map->field.height = (int64_t)height;
    return KNOLL_OK;
}

knoll_status kn_heightmap_allocate(knoll_heightmap *map, knoll_sample_type type, knoll_error *error)
{
    knoll_heightfield *field = &map->field;
    const size_t sample_size = type == KNOLL_SAMPLE_FLOAT ? sizeof(float) : sizeof(uint16_t);
    map->samples =
        kn_io_allocate(&map->allocator, (uint64_t)(field->width * field->height) * sample_size);
    if (!map->samples)
        return KN_FAIL_IN(map->path, error, KNOLL_ERROR_MEMORY,
                          "out of memory for %" PRId64 " x %" PRId64 " samples", field->width,
                          field->height);
    field->samples = map->samples;
    field->sample_type = type;
    return KNOLL_OK;
}

KNOLL_PRINTF(3, 4)
static void add_note(knoll_heightmap *map, knoll_note_kind kind, const char *format, ...)
{
    if (map->note_count == KN_MAX_NOTES)
        return;
    char *text = map->note_texts[map->note_count];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, KN_MAX_NOTE_LENGTH, format, values);
    va_end(values);
    map->notes[map->note_count++] = (knoll_note){kind, text};
}

static knoll_status read_any_format(const kn_input *input, knoll_heightmap *map, knoll_error *error)
{
    if (input->size == 0)
        return KN_FAIL_IN(input->path, error, KNOLL_ERROR_DATA, "the file is empty");
    char head[MAX_SIGNATURE] = "";
    if (pread(fileno(input->file), head, sizeof head, 0) < 0)
        return KN_FAIL_ERRNO(input->path, error, "read");
    for (const heightmap_format *format = FORMATS; format->read; format++)
        if (format->signature && memcmp(head, format->signature, strlen(format->signature)) == 0)
            return format->read(input, map, error);
    for (const heightmap_format *format = FORMATS; format->read; format++)
        if (kn_has_extension(input->path, format->extension))
            return format->read(input, map, error);
    return KN_FAIL_IN(input->path, error, KNOLL_ERROR_DATA,
                      "the format is unknown; give a grey PNG, or floats in a file named .r32");
}

static knoll_status read_file(knoll_heightmap *map, knoll_error *error)
{
    kn_input input = {map->path, NULL, 0};
    knoll_status status = kn_input_open(&input, error);
    if (status == KNOLL_OK)
        status = read_any_format(&input, map, error);
    if (input.file)
        (void)fclose(input.file);
    return status;
}

static double choose_height_scale(knoll_heightmap *map, const knoll_heightmap_options *options)
{
    if (options->has_height_scale)
        return options->height_scale;
    if (map->full_scale == 0.0)
        return 1.0;
    const knoll_heightfield *field = &map->field;
    const double scale = GUESSED_RELIEF * fmax((double)(field->width - 1) * field->cell_size,
                                               (double)(field->height - 1) * field->cell_size_z);
    add_note(map, KNOLL_NOTE_HEIGHT_SCALE_GUESSED,
             "the file has no unit of height, so full white is taken as %g m, a tenth of the "
             "longer side",
             scale);
    return scale;
}

static knoll_status place_in_metres(knoll_heightmap *map, const knoll_heightmap_options *options,
                                    knoll_error *error)
{
    knoll_heightfield *field = &map->field;
    if (options->cell_size != 0.0)
        field->cell_size = options->cell_size;
    field->cell_size_z = options->cell_size_z != 0.0 ? options->cell_size_z : field->cell_size;
    const double scale = choose_height_scale(map, options);
    field->scale = map->full_scale == 0.0 ? scale : scale / map->full_scale;
    field->offset = options->height_offset;
    map->info = (knoll_heightmap_info){.format = map->format,
                                       .width = field->width,
                                       .height = field->height,
                                       .cell_size = field->cell_size,
                                       .cell_size_z = field->cell_size_z,
                                       .height_scale = scale,
                                       .height_offset = field->offset};
    return knoll_heightfield_source(field, &map->source, error);
}

static knoll_status load(knoll_heightmap *map, const char *path,
                         const knoll_heightmap_options *options, knoll_error *error)
{
    map->path = kn_copy_text(&map->allocator, path);
    if (!map->path)
        return KN_NO_MEMORY(error, "a heightmap");
    KN_TRY(read_file(map, error));
    return place_in_metres(map, options, error);
}

knoll_status knoll_heightmap_open(const char *path, const knoll_heightmap_options *options,
                                  knoll_heightmap **map, knoll_error *error)
{
    if (!map)
        return KN_FAIL_NULL(error, "map");
    *map = NULL;
    if (!path)
        return KN_FAIL_NULL(error, "path");
    knoll_heightmap_options own = KNOLL_HEIGHTMAP_OPTIONS_INIT;
    knoll_allocator allocator;
    KN_TRY(kn_io_read_sized(&own, options, "options", error));
    KN_TRY(kn_io_read_allocator(&allocator, own.allocator, error));

    knoll_heightmap *made = kn_io_allocate(&allocator, sizeof *made);
    if (!made)
        return KN_NO_MEMORY(error, "a heightmap");
    *made = (knoll_heightmap){
        .allocator = allocator, .field = KNOLL_HEIGHTFIELD_INIT, .source = KNOLL_SOURCE_INIT};
    const knoll_status status = load(made, path, &own, error);
    if (status == KNOLL_OK)
        *map = made;
    else
        knoll_heightmap_destroy(made);
    return status;
}

void knoll_heightmap_destroy(knoll_heightmap *map)
{
    if (!map)
        return;
    kn_io_release(&map->allocator, map->samples);
    kn_io_release(&map->allocator, map->path);
    kn_io_release(&map->allocator, map);
}

const knoll_heightmap_info *knoll_heightmap_get_info(const knoll_heightmap *map)
{
    return map ? &map->info : NULL;
}

const knoll_source *knoll_heightmap_source(const knoll_heightmap *map)
{
    return map ? &map->source : NULL;
}

const knoll_note *knoll_heightmap_note(const knoll_heightmap *map, size_t index)
{
    return map && index < map->note_count ? &map->notes[index] : NULL;
}
