/* GDAL writes one map in many ways, and knoll must read each sample as GDAL reads it back. */
#include "io/files.h"

#include <knoll/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 37,
    HEIGHT = 21,
    SAMPLES = WIDTH * HEIGHT,
    NO_DATA = 99
};

#define TILES " -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"

static int run(const char *command)
{
    return system(command); /* NOLINT(cert-env33-c): the commands are this file's own. */
}

static void write_original(void)
{
    FILE *file = fopen("original.asc", "w");
    assert_non_null(file);
    (void)fprintf(file, "ncols %d\nnrows %d\nxllcorner 10\nyllcorner 20\ncellsize 3\n", WIDTH,
                  HEIGHT);
    (void)fprintf(file, "NODATA_value %d\n", NO_DATA);
    for (int i = 0; i < SAMPLES; i++)
        (void)fprintf(file, "%.2f\n", i % 50 == 7 ? NO_DATA : i * 37 % 301 - 60.25);
    assert_int_equal(fclose(file), 0);
}

/* `white` is the stored value that knoll reads as 1. */
static void compare(const char *name, const char *flags, double white)
{
    char command[1024];
    (void)snprintf(command, sizeof command,
                   "gdal_translate -q %s original.asc %s && gdal_translate -q -b 1 -unscale "
                   "-ot Float32 -of ENVI %s read.bin",
                   flags, name, name);
    assert_int_equal(run(command), 0);
    size_t size;
    float *expected = (float *)read_file("read.bin", &size);
    assert_int_equal(size, SAMPLES * sizeof *expected);

    knoll_heightmap_options options = KNOLL_HEIGHTMAP_OPTIONS_INIT;
    options.has_height_scale = true;
    options.height_scale = white;
    knoll_heightmap *map;
    knoll_error error;
    if (knoll_heightmap_open(name, &options, &map, &error) != KNOLL_OK)
        fail_msg("%s: %s", flags, error.message);
    const knoll_source *source = knoll_heightmap_source(map);
    assert_true(source->width == WIDTH && source->height == HEIGHT);
    float heights[SAMPLES];
    const knoll_window window = {
        .rect = {0, 0, WIDTH, HEIGHT}, .stride = WIDTH, .heights = heights};
    assert_ok(source->read(source->user, &window, &error));
    for (int i = 0; i < SAMPLES; i++) {
        const bool is_hole = white == 1.0 && expected[i] == NO_DATA;
        if (is_hole ? !isnan(heights[i]) : !(fabsf(heights[i] - expected[i]) <= 1e-4f))
            fail_msg("%s: sample %d is %g, not %g", flags, i, heights[i], expected[i]);
    }
    knoll_heightmap_destroy(map);
    free(expected);
}

static void test_tiffs_read_as_in_gdal(void **state)
{
    (void)state;
    static const char *const FLAGS[] = {
        "-ot Byte -co COMPRESS=PACKBITS -co BLOCKYSIZE=4",
        "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG" TILES,
        "-ot UInt16 -co COMPRESS=DEFLATE -co BLOCKYSIZE=21 -a_scale 0.25 -a_offset -7",
        "-ot UInt16 -co NBITS=12 -co ENDIANNESS=BIG" TILES,
        "-ot Int32 -co COMPRESS=ZSTD -co PREDICTOR=2 -co BIGTIFF=YES -co BLOCKYSIZE=8",
        "-ot UInt32 -co COMPRESS=LZMA" TILES,
        "-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3" TILES,
        "-ot Float32 -co NBITS=16",
        "-ot Float32 -co COMPRESS=LERC -co BLOCKYSIZE=8",
        "-ot Float64 -co COMPRESS=LZW -co ENDIANNESS=BIG -co BIGTIFF=YES",
        "-ot Int16 -b 1 -b mask -co INTERLEAVE=PIXEL -co ALPHA=YES",
        "-ot Int16 -b 1 -b mask -co INTERLEAVE=BAND" TILES,
        "-of COG",
    };
    write_original();
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        compare("map.tif", FLAGS[i], 1.0);
}

static void test_grids_and_images_read_as_in_gdal(void **state)
{
    (void)state;
    write_original();
    compare("map.asc", "-of AAIGrid -co SIGNIFICANT_DIGITS=3", 1.0);
    compare("map.asc", "-of AAIGrid -ot Int16 -a_ullr 0 42 37 0", 1.0);
    compare("deep.png", "-ot UInt16 -a_nodata none", 65535.0);
    compare("grey.png", "-ot Byte -a_nodata none -b 1 -b 1 -b 1", 255.0);
}

int main(void)
{
    if (run("command -v gdal_translate > /dev/null") != 0) {
        puts("skipped: there is no gdal_translate (Debian and Ubuntu: gdal-bin)");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        test_in_folder(test_tiffs_read_as_in_gdal),
        test_in_folder(test_grids_and_images_read_as_in_gdal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
