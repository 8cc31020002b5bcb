/* The limit on the length of edges. */
#include "bake.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

/* Of those that span more than one cell. */
static double longest_edge(const knoll_terrain *terrain, const knoll_heightfield *field)
{
    double longest = 0.0;
    for (size_t i = 0; i < knoll_terrain_chunk_count(terrain); i++) {
        const knoll_mesh *mesh = knoll_terrain_chunk(terrain, i)->mesh;
        for (size_t k = 0; k < mesh->index_count; k++) {
            const float *a = mesh->positions + (size_t)3 * mesh->indices[k];
            const float *b =
                mesh->positions + (size_t)3 * mesh->indices[k % 3 == 2 ? k - 2 : k + 1];
            const double x = (double)a[0] - b[0];
            const double z = (double)a[2] - b[2];
            if (fabs(x) > 1.5 * field->cell_size || fabs(z) > 1.5 * field->cell_size_z)
                longest = fmax(longest, hypot(hypot(x, z), (double)a[1] - b[1]));
        }
    }
    return longest;
}

static void test_no_edge_across_cells_is_too_long(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 400; round++) {
        uint64_t seed = round + 1;
        ground land = ground_create(round % GROUND_KIND_COUNT, round, random_int(&seed, 2, 50),
                                    random_int(&seed, 2, 50));
        if (round % 3 == 0)
            ground_add_holes(&land, round);
        land.field.cell_size_z = round % 2 ? 1.0 : random_real(&seed, 0.5, 2.0);
        knoll_terrain_options options =
            options_for(random_int(&seed, 1, 40), (float)random_real(&seed, 0.0, 8.0));
        options.effort = random_int(&seed, 0, 2);
        options.max_edge = random_real(&seed, 2.3, 20.0);
        knoll_terrain *terrain = bake_checked(&land, &options);
        const double longest = longest_edge(terrain, &land.field);
        if (longest > options.max_edge)
            fail_msg("round %d has an edge of %g, past %g", (int)round, longest, options.max_edge);
        knoll_terrain_destroy(terrain);
        ground_destroy(&land);
    }
}

static void test_flat_ground_needs_few_more_triangles_than_a_lattice(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 129, 129);
    knoll_terrain_options options = options_for(64, 0.5F);
    options.max_edge = 12.0;
    /* Squares of 8 cells have a diagonal of 11.3, and take 512 triangles. */
    assert_true(take_stats(bake_checked(&land, &options)).triangles < 800);
    ground_destroy(&land);
}

static void test_a_limit_under_a_diagonal_is_refused(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 9, 9);
    knoll_terrain_options options = options_for(8, 0.5F);
    const double limits[] = {1.4, -1.0, NAN};
    for (int i = 0; i < 3; i++) {
        knoll_terrain *terrain;
        knoll_error error;
        options.max_edge = limits[i];
        assert_int_equal(knoll_terrain_create(&land.field, &options, &terrain, &error),
                         KNOLL_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "max_edge"));
    }
    ground_destroy(&land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_edge_across_cells_is_too_long),
        cmocka_unit_test(test_flat_ground_needs_few_more_triangles_than_a_lattice),
        cmocka_unit_test(test_a_limit_under_a_diagonal_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
