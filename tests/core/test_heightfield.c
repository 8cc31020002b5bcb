#include "support/check.h"
#include "support/ground.h"

#include <math.h>

static knoll_heightfield field_of(const void *samples, knoll_sample_type type)
{
    knoll_heightfield field = KNOLL_HEIGHTFIELD_INIT;
    field.samples = samples;
    field.sample_type = type;
    field.width = 3;
    field.height = 2;
    return field;
}

static void assert_reads(const knoll_heightfield *field, knoll_rect rect, const float *expected)
{
    knoll_source source = KNOLL_SOURCE_INIT;
    const int64_t count = rect.width * rect.height;
    float heights[16] = {0};
    assert_ok(knoll_heightfield_source(field, &source, NULL));
    assert_ok(knoll_source_read(&source, &rect, heights, NULL));
    for (int64_t i = 0; i < count; i++)
        if (isnan(expected[i]))
            assert_true(isnan(heights[i]));
        else
            assert_near(heights[i], expected[i], 0.0);
}

static const knoll_rect WHOLE = {0, 0, 3, 2};

static void test_each_sample_type_is_scaled_and_offset(void **state)
{
    (void)state;
    knoll_heightfield fields[] = {
        field_of((float[]){0, 1, 2.5F, -3, 4, 5}, KNOLL_SAMPLE_FLOAT),
        field_of((uint16_t[]){0, 1, 2, 32768, 4, 65535}, KNOLL_SAMPLE_UINT16),
        field_of((int16_t[]){0, 1, -2, -32768, 4, 32767}, KNOLL_SAMPLE_INT16)};
    const float expected[][6] = {{10, 10.5F, 11.25F, 8.5F, 12, 12.5F},
                                 {10, 10.5F, 11, 16394, 12, 32777.5F},
                                 {10, 10.5F, 9, -16374, 12, 16393.5F}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        fields[i].scale = 0.5;
        fields[i].offset = 10.0;
        assert_reads(&fields[i], WHOLE, expected[i]);
    }
}

static void test_a_height_is_rounded_to_a_float_only_once(void **state)
{
    (void)state;
    const uint16_t samples[6] = {65535, 65534, 65533, 60001, 60002, 60003};
    knoll_heightfield field = field_of(samples, KNOLL_SAMPLE_UINT16);
    field.scale = 0.1;
    field.offset = -6000.0;
    float expected[6];
    for (size_t i = 0; i < 6; i++)
        expected[i] = (float)(samples[i] * 0.1 - 6000.0);
    assert_reads(&field, WHOLE, expected);
}

static void test_rows_may_be_padded_or_upside_down(void **state)
{
    (void)state;
    const int16_t rows[2][5] = {{1, 2, 3, 99, 99}, {4, 5, 6, 99, 99}};
    knoll_heightfield field = field_of(rows[0], KNOLL_SAMPLE_INT16);
    field.row_stride = sizeof rows[0];
    assert_reads(&field, WHOLE, (float[]){1, 2, 3, 4, 5, 6});
    field.samples = rows[1];
    field.row_stride = -field.row_stride;
    assert_reads(&field, WHOLE, (float[]){4, 5, 6, 1, 2, 3});
}

static void test_no_data_is_matched_as_stored(void **state)
{
    (void)state;
    knoll_heightfield field = field_of((int16_t[]){-4, -2, 0, 1, -4, 2}, KNOLL_SAMPLE_INT16);
    field.scale = 2.0;
    field.no_data = -4.0;
    assert_reads(&field, WHOLE, (float[]){-8, -4, 0, 2, -8, 4});
    field.has_no_data = true;
    assert_reads(&field, WHOLE, (float[]){NAN, -4, 0, 2, NAN, 4});
}

static void test_a_float_no_data_value_may_be_given_in_decimal(void **state)
{
    (void)state;
    const double values[] = {-9999.9, -3.4028235e38, -INFINITY};
    const float stored[] = {-9999.9F, -3.4028235e38F, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const float samples[] = {1, stored[i], 3, NAN, 5, 6};
        knoll_heightfield field = field_of(samples, KNOLL_SAMPLE_FLOAT);
        field.has_no_data = true;
        field.no_data = values[i];
        assert_reads(&field, WHOLE, (float[]){1, NAN, 3, NAN, 5, 6});
    }
}

static void test_samples_off_the_map_are_no_data(void **state)
{
    (void)state;
    const knoll_heightfield field = field_of((float[]){1, 2, 3, 4, 5, 6}, KNOLL_SAMPLE_FLOAT);
    assert_reads(&field, (knoll_rect){-1, -1, 3, 2}, (float[]){NAN, NAN, NAN, NAN, 1, 2});
    assert_reads(&field, (knoll_rect){2, 1, 2, 2}, (float[]){6, NAN, NAN, NAN});
    assert_reads(&field, (knoll_rect){50, -50, 2, 1}, (float[]){NAN, NAN});
}

static void test_the_last_chunks_are_narrower(void **state)
{
    (void)state;
    assert_int_equal(knoll_chunks_along(70, 32), 3);
    assert_int_equal(knoll_chunks_along(65, 32), 2);
    assert_int_equal(knoll_chunks_along(2, 32), 1);
    assert_int_equal(knoll_chunks_along(1, 32), 0);
    assert_int_equal(knoll_chunks_along(INT64_MIN, 32), 0);
    assert_int_equal(knoll_chunks_along(70, 0), 0);
    assert_int_equal(knoll_chunks_along(INT64_MAX, 1024), INT64_C(1) << 53);

    ground land = ground_create(GROUND_FLAT, 0, 70, 38);
    knoll_source source = ground_source(&land);
    knoll_rect rect;
    assert_ok(knoll_chunk_rect(&source, 2, 1, 32, &rect, NULL));
    assert_memory_equal(&rect, (&(knoll_rect){64, 32, 6, 6}), sizeof rect);
    source.width = source.height = 0;
    assert_ok(knoll_chunk_rect(&source, -2, 5, 32, &rect, NULL));
    assert_memory_equal(&rect, (&(knoll_rect){-64, 160, 33, 33}), sizeof rect);
    ground_destroy(&land);
}

static void test_chunks_that_do_not_exist_are_refused(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 70, 38);
    knoll_source source = ground_source(&land);
    const int64_t places[][2] = {{3, 0}, {0, 2}, {-1, 0}, {INT64_MAX, 0}, {0, INT64_MIN}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        /* The last two are out of an endless map's reach too. */
        if (i == 3)
            source.width = source.height = 0;
        knoll_rect rect;
        knoll_error error;
        assert_fails(knoll_chunk_rect(&source, places[i][0], places[i][1], 32, &rect, &error),
                     KNOLL_ERROR_ARGUMENT, &error, "chunk");
    }
    ground_destroy(&land);
}

static void test_bad_reads_are_refused(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 3, 2);
    knoll_source source = ground_source(&land);
    float heights[6];
    knoll_error error;
    const knoll_rect rects[] = {{0, 0, -1, 2},
                                {INT64_MAX, 0, 2, 2},
                                {0, INT64_MIN, 2, 2},
                                {0, 0, INT64_C(1) << 40, INT64_C(1) << 40}};
    for (size_t i = 0; i < COUNT_OF(rects); i++)
        assert_fails(knoll_source_read(&source, &rects[i], heights, &error), KNOLL_ERROR_ARGUMENT,
                     &error, "rect");
    assert_fails(knoll_source_read(NULL, &WHOLE, heights, &error), KNOLL_ERROR_ARGUMENT, &error,
                 "source");
    assert_fails(knoll_source_read(&source, NULL, heights, &error), KNOLL_ERROR_ARGUMENT, &error,
                 "rect");
    assert_fails(knoll_source_read(&source, &WHOLE, NULL, &error), KNOLL_ERROR_ARGUMENT, &error,
                 "heights");
    source.read = NULL;
    assert_fails(knoll_source_read(&source, &WHOLE, heights, &error), KNOLL_ERROR_ARGUMENT, &error,
                 "read");
    ground_destroy(&land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_sample_type_is_scaled_and_offset),
        cmocka_unit_test(test_a_height_is_rounded_to_a_float_only_once),
        cmocka_unit_test(test_rows_may_be_padded_or_upside_down),
        cmocka_unit_test(test_no_data_is_matched_as_stored),
        cmocka_unit_test(test_a_float_no_data_value_may_be_given_in_decimal),
        cmocka_unit_test(test_samples_off_the_map_are_no_data),
        cmocka_unit_test(test_the_last_chunks_are_narrower),
        cmocka_unit_test(test_chunks_that_do_not_exist_are_refused),
        cmocka_unit_test(test_bad_reads_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
