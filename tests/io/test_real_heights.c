/* Real files of every format, against the readings in their expected.csv. */
#include "support/check.h"

#include <knoll/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER KNOLL_TEST_DATA "/data/formats/"

enum {
    NAME,
    FLAGS,
    WIDTH,
    HEIGHT,
    MIN,
    MAX,
    MEAN,
    NO_DATA,
    CELL_X,
    CELL_Z,
    FIRST,
    LAST,
    COLUMNS
};

/* An empty field stands for no data. */
static void assert_field(double actual, const char *field, double share)
{
    const double expected = *field ? strtod(field, NULL) : NAN;
    if (!isnan(expected) || !isnan(actual))
        assert_near(actual, expected, share * fabs(expected));
}

static knoll_heightmap *open_as_flagged(char *const *row, size_t cache_bytes)
{
    knoll_heightmap_options options = KNOLL_HEIGHTMAP_OPTIONS_INIT;
    options.has_height_scale = true;
    options.cache_bytes = cache_bytes;
    if (strstr(row[FLAGS], "--encoding"))
        options.encoding =
            strstr(row[FLAGS], "mapbox") ? KNOLL_ENCODING_MAPBOX : KNOLL_ENCODING_TERRARIUM;
    if (strstr(row[FLAGS], "--size")) {
        char *cross;
        options.width = strtol(row[FLAGS] + strlen("--size"), &cross, 10);
        options.height = strtol(cross + 1, NULL, 10);
    }
    char path[4096];
    (void)snprintf(path, sizeof path, "%s%s", FOLDER, row[NAME]);
    knoll_heightmap *map;
    knoll_error error;
    if (knoll_heightmap_open(path, &options, &map, &error) != KNOLL_OK)
        fail_msg("%s", error.message);
    return map;
}

static float sample_at(const knoll_heightmap *map, int64_t x, int64_t z)
{
    float height;
    assert_ok(
        knoll_source_read(knoll_heightmap_source(map), &(knoll_rect){x, z, 1, 1}, &height, NULL));
    return height;
}

static void check_row(char *const *row, size_t cache_bytes)
{
    knoll_heightmap *map = open_as_flagged(row, cache_bytes);
    const knoll_heightmap_info *info = knoll_heightmap_get_info(map);
    knoll_heightmap_stats stats = KNOLL_HEIGHTMAP_STATS_INIT;
    assert_ok(knoll_heightmap_measure(map, &stats, NULL));
    assert_field((double)info->width, row[WIDTH], 0);
    assert_field((double)info->height, row[HEIGHT], 0);
    assert_field((double)stats.no_data, row[NO_DATA], 0);
    assert_field(stats.min, row[MIN], 1e-7);
    assert_field(stats.max, row[MAX], 1e-7);
    assert_field(stats.mean, row[MEAN], 1e-7);
    assert_field(sample_at(map, 0, 0), row[FIRST], 1e-7);
    assert_field(sample_at(map, info->width - 1, info->height - 1), row[LAST], 1e-7);
    if (*row[CELL_X]) {
        assert_field(info->cell_size, row[CELL_X], 1e-4);
        assert_field(info->cell_size_z, row[CELL_Z], 1e-4);
    }
    knoll_heightmap_destroy(map);
}

static void test_each_file_reads_as_expected_whole_and_streamed(void **state)
{
    FILE *table = *state;
    char line[1024];
    assert_non_null(fgets(line, sizeof line, table));
    int count = 0;
    for (; fgets(line, sizeof line, table); count++) {
        char *row[COLUMNS];
        char *at = line;
        for (int i = 0; i < COLUMNS; i++) {
            row[i] = at;
            at += strcspn(at, ",\r\n");
            *at++ = '\0';
        }
        print_message("%s\n", row[NAME]);
        check_row(row, 0);
        check_row(row, 1);
    }
    assert_true(count > 0);
}

int main(void)
{
    FILE *table = fopen(FOLDER "expected.csv", "r");
    if (!table) {
        puts("skipped: there is no " FOLDER "expected.csv (KNOLL_TEST_DATA)");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_each_file_reads_as_expected_whole_and_streamed, table),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    (void)fclose(table);
    return failures;
}
