/* The simplifier of any mesh gives the same bytes wherever it runs. */
#include "specimen.h"
#include "support/fingerprint.h"
#include "support/random.h"

enum {
    SCENARIO_COUNT = 24,
    SIDE = 20
};

/* None of these calls libm for more than a square root. */
static knoll_mesh *input_for(uint64_t seed)
{
    switch (seed / 3 % 4) {
    case 0:
        return rough_sheet_create(SIDE, 1.0, seed, false);
    case 1:
        return rough_sheet_create(SIDE, 3.0, seed, true);
    case 2:
        return ball_create(8, 0.1, seed);
    default:
        /* Its costs are all rounding, which shows any change in the arithmetic. */
        return cube_create(7);
    }
}

static uint64_t fingerprint_of(uint64_t seed)
{
    knoll_mesh *input = input_for(seed);
    uint64_t random = seed;
    /* Curved attributes, so that they count in the cost. */
    for (uint32_t i = 0; input->channels && i < input->vertex_count; i++)
        input->channels[i] = (float)random_int(&random, 0, 64) / 64.0F;
    knoll_simplify_options options = KNOLL_SIMPLIFY_OPTIONS_INIT;
    options.placement = (knoll_placement)(seed % 3);
    if (seed >= SCENARIO_COUNT / 2) {
        options.pin_borders = true;
        options.up[1] = 3.0F;
    }
    knoll_mesh *mesh = simplified(input, keeping(seed % 2 ? 0.3 : 0.05), &options, NULL);
    const uint64_t fingerprint = mesh_fingerprint(mesh);
    knoll_mesh_destroy(mesh);
    knoll_mesh_destroy(input);
    return fingerprint;
}

/* A deliberate change to the meshes changes this number; a platform or a compiler must not. */
static void test_bytes_are_the_same_on_every_platform(void **state)
{
    (void)state;
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < SCENARIO_COUNT; seed++)
        hash = 31 * hash + fingerprint_of(seed);
    assert_int_equal(hash, UINT64_C(0xdeb5a50c5aa430bb));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bytes_are_the_same_on_every_platform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
