/* Grey PNG files of any depth, read as 16-bit samples. */
#include "failure.h"
#include "heightmap.h"
#include "png_session.h"

#include <limits.h>

enum {
    /* Deflate spends at least 2 bits on a run of 258 bytes. */
    MAX_DEFLATE_RATIO = 1032,
    ALL_ANCILLARY_CHUNKS = -1
};

typedef struct png_reading {
    const kn_input *input;
    knoll_heightmap *map;
} png_reading;

static void read_bytes(png_structp png, png_bytep data, size_t size)
{
    const png_reading *reading = png_get_io_ptr(png);
    kn_png_check(png, kn_input_read(reading->input, data, size, kn_png_error_of(png)));
}

static knoll_status read_header(const kn_png_session *session, const png_reading *reading)
{
    png_read_info(session->png, session->info);
    const uint32_t width = png_get_image_width(session->png, session->info);
    const uint32_t height = png_get_image_height(session->png, session->info);
    const unsigned depth = png_get_bit_depth(session->png, session->info);
    const int type = png_get_color_type(session->png, session->info);

    if (type != PNG_COLOR_TYPE_GRAY)
        return KN_FAIL_IN(session->path, session->error, KNOLL_ERROR_DATA,
                          "the image has %s; save it as plain 8- or 16-bit grey",
                          type == PNG_COLOR_TYPE_GRAY_ALPHA ? "an alpha channel"
                          : type == PNG_COLOR_TYPE_PALETTE  ? "a palette"
                                                            : "colour channels");
    KN_TRY(kn_heightmap_set_size(reading->map, width, height, session->error));
    if ((uint64_t)width * height * depth / CHAR_BIT / MAX_DEFLATE_RATIO > reading->input->size)
        return KN_FAIL_IN(session->path, session->error, KNOLL_ERROR_DATA,
                          "the header claims %u x %u samples, more than a file of this size can "
                          "hold; it is cut short or damaged",
                          width, height);
    (void)snprintf(reading->map->format, sizeof reading->map->format, "%u-bit grey PNG", depth);
    reading->map->full_scale = UINT16_MAX;
    return KNOLL_OK;
}

static void read_samples(png_structp png, png_infop info, knoll_heightmap *map)
{
    png_set_expand_16(png);
    png_set_strip_alpha(png); /* Expanding would turn a transparent grey into a channel. */
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    /* To libpng, more data than the header claims is a mere warning; here it is a wrong map. */
    png_set_benign_errors(png, 0);
    uint16_t *samples = map->samples;
    for (int pass = 0; pass < passes; pass++)
        for (int64_t z = 0; z < map->field.height; z++)
            png_read_row(png, (png_bytep)(samples + z * map->field.width), NULL);
    png_read_end(png, NULL);
}

static knoll_status read_image(kn_png_session *session, void *user)
{
    png_reading *reading = user;
    png_set_read_fn(session->png, reading, read_bytes);
    png_set_user_limits(session->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Gamma and colour profiles are about light, and must not change heights. */
    png_set_keep_unknown_chunks(session->png, PNG_HANDLE_CHUNK_NEVER, NULL, ALL_ANCILLARY_CHUNKS);

    KN_TRY(read_header(session, reading));
    KN_TRY(kn_heightmap_allocate(reading->map, KNOLL_SAMPLE_UINT16, session->error));
    read_samples(session->png, session->info, reading->map);
    return KNOLL_OK;
}

knoll_status kn_read_png(const kn_input *input, knoll_heightmap *map, knoll_error *error)
{
    kn_png_session session = {.path = input->path, .allocator = &map->allocator, .error = error};
    return kn_png_run(&session, read_image, &(png_reading){input, map});
}
