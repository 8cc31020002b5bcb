#include "bake.h"
#include "support/random.h"

#include <math.h>

#define PICK(seed, array) ((array)[random_int(seed, 0, COUNT_OF(array) - 1)])

enum {
    ROUNDS = 500
};

static ground random_ground(uint64_t *seed)
{
    const int longest[] = {6, 20, 50};
    const double cell_sizes[] = {1.0, 1.0, 0.1, 3.7, 30.0};
    const ground_kind kind = random_int(seed, 0, GROUND_KIND_COUNT - 1);
    const int limit = PICK(seed, longest);
    const int width = random_int(seed, 2, limit);
    const int height = random_int(seed, 2, limit);
    ground land = ground_create(kind, random_bits(seed), width, height);
    land.field.cell_size = PICK(seed, cell_sizes);
    land.field.cell_size_z = random_int(seed, 0, 1) ? PICK(seed, cell_sizes) : 0.0;
    return land;
}

static knoll_terrain_options random_options(uint64_t *seed)
{
    const int largest[] = {4, 20, 64};
    const float bounds[] = {0.0F, 1e-6F, 1e-3F, 0.1F, 0.25F, 0.5F, 1.0F, 3.3F, 1000.0F};
    const int limit = PICK(seed, largest);
    knoll_terrain_options options = options_for(random_int(seed, 1, limit), 0.0F);
    options.max_error = PICK(seed, bounds);
    options.effort = random_int(seed, 0, 2);
    options.border = random_int(seed, 0, 3) ? KNOLL_BORDER_THIN : KNOLL_BORDER_FULL;
    options.normals = random_int(seed, 0, 2);
    options.space = random_int(seed, 0, 1);
    options.uv_mode = random_int(seed, 0, 2);
    options.tangents = random_int(seed, 0, 1);
    return options;
}

typedef void (*trouble_fn)(ground *land, uint64_t *seed);

static void assert_guarantees_hold(uint64_t first_seed, trouble_fn add_trouble)
{
    int failures = 0;
    for (uint64_t round = first_seed; round < first_seed + ROUNDS; round++) {
        uint64_t seed = round;
        ground land = random_ground(&seed);
        const knoll_terrain_options options = random_options(&seed);
        if (add_trouble)
            add_trouble(&land, &seed);
        knoll_terrain *terrain = bake(&land, &options);
        const verdict found = check_terrain(terrain, &land, &options);
        if (found.fault[0]) {
            print_error("seed %d, %d x %d, chunk %d, bound %g, effort %d: %s\n", (int)round,
                        (int)land.field.width, (int)land.field.height, (int)options.chunk_size,
                        options.max_error, (int)options.effort, found.fault);
            failures++;
        }
        knoll_terrain_destroy(terrain);
        ground_destroy(&land);
    }
    assert_int_equal(failures, 0);
}

static void add_holes(ground *land, uint64_t *seed)
{
    ground_add_holes(land, random_bits(seed));
}

static void add_limits(ground *land, uint64_t *seed)
{
    if (random_int(seed, 0, 1))
        add_holes(land, seed);
    ground_add_limits(land, random_bits(seed), 0.3F);
}

static void move_far_and_high(ground *land, uint64_t *seed)
{
    land->field.origin_x = 500000.0;
    land->field.origin_z = 5000000.0;
    const float lift = random_int(seed, 0, 3) ? 8000.0F : -8000.0F;
    for (int64_t i = 0; i < land->field.width * land->field.height; i++)
        land->heights[i] += lift;
}

static void test_the_guarantees_hold_on_any_ground(void **state)
{
    (void)state;
    assert_guarantees_hold(0, NULL);
}

static void test_the_guarantees_hold_around_holes(void **state)
{
    (void)state;
    assert_guarantees_hold(10000, add_holes);
}

static void test_floors_and_ceilings_hold(void **state)
{
    (void)state;
    assert_guarantees_hold(20000, add_limits);
}

static void test_the_guarantees_hold_far_away_and_high_up(void **state)
{
    (void)state;
    assert_guarantees_hold(30000, move_far_and_high);
}

static void test_the_guarantees_hold_in_the_longest_chunks(void **state)
{
    (void)state;
    for (int effort = 0; effort < 3; effort++) {
        ground land =
            ground_create(GROUND_CLIFFS, effort, effort % 2 ? 1030 : 12, effort % 2 ? 12 : 1030);
        ground_add_holes(&land, effort);
        knoll_terrain_options options = options_for(KNOLL_MAX_CHUNK_SIZE, 2.0F);
        options.effort = effort;
        assert_int_equal(take_stats(bake_checked(&land, &options)).chunks, 2);
        ground_destroy(&land);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_guarantees_hold_on_any_ground),
        cmocka_unit_test(test_the_guarantees_hold_around_holes),
        cmocka_unit_test(test_floors_and_ceilings_hold),
        cmocka_unit_test(test_the_guarantees_hold_far_away_and_high_up),
        cmocka_unit_test(test_the_guarantees_hold_in_the_longest_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
