/* Detail masks and water levels. The checker is given the limits that the layers should mean. */
#include "bake.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

static knoll_terrain *bake_source(const knoll_source *source, const knoll_terrain_options *options)
{
    knoll_terrain *terrain;
    assert_ok(knoll_terrain_create_from_source(source, options, &terrain, NULL));
    return terrain;
}

static int brightest_over(const knoll_detail *detail, int64_t x, int64_t z)
{
    const int64_t width = detail->ground->width;
    const int64_t height = detail->ground->height;
    int most = 0;
    for (int64_t v = 0; v < detail->height; v++)
        for (int64_t u = 0; u < detail->width; u++)
            if (u * width < (x + 1) * detail->width && (u + 1) * width > x * detail->width &&
                v * height < (z + 1) * detail->height && (v + 1) * height > z * detail->height)
                most = (int)fmax(most, detail->mask[v * detail->width + u]);
    return most;
}

static void narrow(ground *land, const knoll_detail *detail, float level, float bound)
{
    for (int64_t i = 0; i < land->field.width * land->field.height; i++) {
        const float height = land->heights[i];
        const int pixel = brightest_over(detail, i % land->field.width, i / land->field.width);
        const double reach = bound * (1.0 - 0.9 * pixel / 255.0);
        land->floors[i] = fmaxf(land->floors[i], (float)(height - reach) - 1e-5F);
        land->ceilings[i] = fminf(land->ceilings[i], (float)(height + reach) + 1e-5F);
        if (height <= level)
            land->ceilings[i] = fminf(land->ceilings[i], level);
        else
            land->floors[i] = fmaxf(land->floors[i], nextafterf(level, INFINITY));
    }
}

static void test_stacked_layers_keep_every_limit(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round + 1;
        ground land = ground_create(round % GROUND_KIND_COUNT, round, random_int(&seed, 2, 40),
                                    random_int(&seed, 2, 40));
        knoll_water water = KNOLL_WATER_INIT;
        water.level = *ground_at(&land, 1, 1);
        if (round % 3 == 0)
            ground_add_holes(&land, round);
        ground_add_limits(&land, round, 1.0F);
        uint8_t mask[12 * 12];
        for (size_t i = 0; i < sizeof mask; i++)
            mask[i] = (uint8_t)fmin(255, fmax(0, random_int(&seed, -400, 400)));
        knoll_detail detail = KNOLL_DETAIL_INIT;
        detail.mask = mask;
        detail.width = random_int(&seed, 1, 12);
        detail.height = random_int(&seed, 1, 12);

        const knoll_source bare = ground_source(&land);
        knoll_source wet = KNOLL_SOURCE_INIT;
        knoll_source both = KNOLL_SOURCE_INIT;
        water.ground = &bare;
        detail.ground = &wet;
        assert_ok(knoll_water_source(&water, &wet, NULL));
        assert_ok(knoll_detail_source(&detail, &both, NULL));
        knoll_terrain_options options =
            options_for(random_int(&seed, 1, 30), (float)random_real(&seed, 0.0, 6.0));
        options.effort = random_int(&seed, 0, 2);
        knoll_terrain *terrain = bake_source(&both, &options);
        narrow(&land, &detail, water.level, options.max_error);
        const verdict found = check_terrain(terrain, &land, &options);
        assert_string_equal(found.fault, "");
        knoll_terrain_destroy(terrain);
        ground_destroy(&land);
    }
}

static void test_a_flat_sea_at_the_level_takes_two_triangles_a_chunk(void **state)
{
    (void)state;
    const float levels[] = {0.0F, 0.1F, 1234.5F};
    for (int i = 0; i < 9; i++) {
        ground land = ground_create(GROUND_FLAT, 0, 129, 129);
        land.field.offset = levels[i % 3];
        const knoll_source bare = ground_source(&land);
        knoll_water water = {sizeof water, &bare, levels[i % 3]};
        knoll_source wet = KNOLL_SOURCE_INIT;
        assert_ok(knoll_water_source(&water, &wet, NULL));
        knoll_terrain_options options = options_for(64, 0.5F);
        options.effort = i / 3;
        assert_int_equal(take_stats(bake_source(&wet, &options)).triangles, 8);
        ground_destroy(&land);
    }
}

static void test_a_black_mask_changes_nothing_and_a_white_one_works_with_keep(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_HILLS, 1, 65, 65);
    const knoll_source bare = ground_source(&land);
    uint8_t pixel = 0;
    knoll_detail detail = {sizeof detail, &bare, &pixel, 1, 1, 0.1};
    knoll_source masked = KNOLL_SOURCE_INIT;
    assert_ok(knoll_detail_source(&detail, &masked, NULL));
    knoll_terrain_options options = options_for(32, 0.5F);
    assert_int_equal(take_fingerprint(bake_source(&masked, &options)),
                     take_fingerprint(bake(&land, &options)));
    pixel = 255;
    options.keep = 0.1;
    const knoll_terrain_stats stats = take_stats(bake_source(&masked, &options));
    assert_in_range(stats.triangles, 700, 819);
    assert_true(stats.error <= stats.max_error * 0.1001);

    knoll_error error;
    detail.tight_share = NAN;
    assert_fails(knoll_detail_source(&detail, &masked, &error), KNOLL_ERROR_ARGUMENT, &error,
                 "tight_share");
    knoll_water water = {sizeof water, &masked, 0.0F};
    assert_fails(knoll_water_source(&water, &masked, &error), KNOLL_ERROR_ARGUMENT, &error,
                 "its own");
    ground_destroy(&land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stacked_layers_keep_every_limit),
        cmocka_unit_test(test_a_flat_sea_at_the_level_takes_two_triangles_a_chunk),
        cmocka_unit_test(test_a_black_mask_changes_nothing_and_a_white_one_works_with_keep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
