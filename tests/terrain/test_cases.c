/* Small inputs whose right results can be worked out by hand. */
#include "bake.h"
#include "support/engines.h"

#include <math.h>

enum {
    EFFORT_COUNT = 3
};

static const float *vertex_at(const knoll_chunk *chunk, double x, double z)
{
    const knoll_mesh *mesh = chunk->mesh;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = &mesh->positions[3 * i];
        if (mesh->origin[0] + at[0] == x && mesh->origin[2] + at[2] == z)
            return at;
    }
    return NULL;
}

static uint64_t triangles_at_each_effort(const ground *land, knoll_terrain_options options)
{
    uint64_t triangles[EFFORT_COUNT];
    for (int effort = 0; effort < EFFORT_COUNT; effort++) {
        options.effort = effort;
        triangles[effort] = take_stats(bake_checked(land, &options)).triangles;
        assert_int_equal(triangles[effort], triangles[0]);
    }
    return triangles[0];
}

static void test_keeping_all_gives_the_plain_grid_row_by_row(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_TERRACES, 1, 70, 38);
    knoll_terrain_options options = options_for(32, 0.0F);
    options.keep = 1.0;
    knoll_terrain *terrain = bake_checked(&land, &options);
    for (int i = 0; i < 6; i++)
        assert_ptr_equal(knoll_terrain_chunk(terrain, i),
                         knoll_terrain_chunk_at(terrain, i % 3, i / 3));
    assert_null(knoll_terrain_chunk(terrain, 6));
    assert_null(knoll_terrain_chunk_at(terrain, 3, 0));
    assert_null(knoll_terrain_chunk_at(terrain, -1, 1));
    const knoll_terrain_stats stats = take_stats(terrain);
    assert_int_equal(stats.chunks, 6);
    assert_int_equal(stats.triangles, 5106);
    assert_int_equal(stats.vertices, 72 * 39);
    assert_near(stats.error, 0.0, 0.0);
    ground_destroy(&land);
}

static void test_the_smallest_map_has_two_triangles(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_NOISE, 1, 2, 2);
    assert_int_equal(triangles_at_each_effort(&land, options_for(32, 0.5F)), 2);
    ground_destroy(&land);
}

static void test_a_peak_beside_a_border_does_not_part_its_vertices(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 9, 5);
    *ground_at(&land, 3, 2) = 8.0F;
    *ground_at(&land, 4, 1) = 0.4F;
    const knoll_terrain_options options = options_for(4, 0.5F);
    knoll_terrain *terrain = bake_checked(&land, &options);
    for (int z = 0; z < 5; z++)
        assert_int_equal(!vertex_at(knoll_terrain_chunk(terrain, 0), 4, z),
                         !vertex_at(knoll_terrain_chunk(terrain, 1), 4, z));
    knoll_terrain_destroy(terrain);
    ground_destroy(&land);
}

static void test_a_plane_needs_only_its_border(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 33, 33);
    for (int slope = 0; slope < 2; slope++) {
        for (int z = 0; z < 33; z++)
            for (int x = 0; x < 33; x++)
                *ground_at(&land, x, z) = (float)(slope * (x + 2 * z)) / 4.0F;
        knoll_terrain_options options = options_for(32, 0.0F);
        assert_int_equal(triangles_at_each_effort(&land, options), 2);
        options.border = KNOLL_BORDER_FULL;
        assert_int_equal(triangles_at_each_effort(&land, options), 126);
    }
    ground_destroy(&land);
}

static void test_a_single_spike_survives(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 17, 17);
    *ground_at(&land, 6, 9) = 2.0F;
    for (int effort = 0; effort < EFFORT_COUNT; effort++) {
        knoll_terrain_options options = options_for(16, 0.5F);
        options.effort = effort;
        knoll_terrain *terrain = bake_checked(&land, &options);
        assert_true(knoll_terrain_chunk(terrain, 0)->mesh->bounds_max[1] >= 1.5F);
        knoll_terrain_destroy(terrain);
    }
    ground_destroy(&land);
}

static void test_an_error_equal_to_the_bound_passes(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 9, 9);
    *ground_at(&land, 3, 4) = *ground_at(&land, 5, 0) = 0.5F;
    assert_int_equal(triangles_at_each_effort(&land, options_for(8, 0.5F)), 2);
    ground_destroy(&land);
}

static void test_one_missing_sample_is_a_hole_of_four_cells(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 5, 5);
    for (int i = 0; i < 25; i++)
        land.heights[i] = i == 12 ? NAN : 10.0F;
    knoll_terrain *terrain =
        bake_checked(&land, &(knoll_terrain_options)KNOLL_TERRAIN_OPTIONS_INIT);
    const knoll_mesh *mesh = knoll_terrain_chunk(terrain, 0)->mesh;
    double area = 0.0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        const float *from = &mesh->positions[3 * (size_t)mesh->indices[i]];
        const float *to = &mesh->positions[3 * (size_t)mesh->indices[i % 3 == 2 ? i - 2 : i + 1]];
        area += (from[2] * to[0] - from[0] * to[2]) / 2.0;
    }
    assert_near(area, 12.0, 0.0);
    knoll_terrain_destroy(terrain);
    ground_destroy(&land);
}

static void test_both_chunks_pin_the_ends_of_a_hole_in_one(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 9, 5);
    *ground_at(&land, 5, 2) = NAN;
    const knoll_terrain_options options = options_for(4, 0.5F);
    knoll_terrain *terrain = bake_checked(&land, &options);
    for (size_t i = 0; i < 2; i++) {
        assert_non_null(vertex_at(knoll_terrain_chunk(terrain, i), 4, 1));
        assert_non_null(vertex_at(knoll_terrain_chunk(terrain, i), 4, 3));
    }
    knoll_terrain_destroy(terrain);
    ground_destroy(&land);
}

static void test_chunks_that_are_all_hole_are_left_out(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_HILLS, 0, 5, 3);
    knoll_terrain_options options = options_for(2, 0.5F);
    *ground_at(&land, 1, 1) = NAN;
    knoll_terrain *terrain = bake_checked(&land, &options);
    assert_null(knoll_terrain_chunk_at(terrain, 0, 0));
    assert_ptr_equal(knoll_terrain_chunk_at(terrain, 1, 0), knoll_terrain_chunk(terrain, 0));
    assert_int_equal(take_stats(terrain).chunks, 1);

    for (int i = 0; i < 15; i++)
        land.heights[i] = NAN;
    assert_int_equal(take_stats(bake_checked(&land, &options)).chunks, 0);
    options = options_for(2, KNOLL_QUARTER_CELL);
    options.keep = 0.5;
    assert_int_equal(take_stats(bake_checked(&land, &options)).chunks, 0);
    ground_destroy(&land);
}

static void assert_same_but_for_place(const knoll_mesh *alone, const knoll_mesh *mapped, int shift)
{
    assert_int_equal(alone->vertex_count, mapped->vertex_count);
    assert_int_equal(alone->index_count, mapped->index_count);
    assert_memory_equal(alone->indices, mapped->indices, alone->index_count * sizeof(uint32_t));
    assert_memory_equal(alone->positions, mapped->positions,
                        sizeof(float[3]) * alone->vertex_count);
    assert_memory_equal(alone->normals, mapped->normals, sizeof(float[3]) * alone->vertex_count);
    assert_near(alone->origin[0], mapped->origin[0] + shift, 0.0);
    assert_near(alone->origin[2], mapped->origin[2] + shift, 0.0);
}

static void assert_uvs_run_on(const knoll_mesh *mesh, double repeat)
{
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (size_t k = 0; k < 2; k++) {
            const double metres =
                fmod(mesh->origin[2 * k], 256.0 * repeat) + mesh->positions[3 * i + 2 * k];
            assert_near(remainder(mesh->uvs[2 * i + k] - metres / repeat, 256.0), 0.0, 1e-4);
        }
}

static knoll_chunk_builder *endless_builder(int64_t *shift, const knoll_terrain_options *options)
{
    knoll_source source = KNOLL_SOURCE_INIT;
    source.read = read_hills;
    source.user = shift;
    knoll_chunk_builder *builder;
    assert_ok(knoll_chunk_builder_create(&source, options, &builder, NULL));
    return builder;
}

static void test_endless_chunks_match_the_same_ground_as_one_map(void **state)
{
    (void)state;
    knoll_terrain_options options = options_for(8, 0.3F);
    options.uv_mode = KNOLL_UV_REPEAT;
    options.uv_repeat = 3.0;
    /* The map holds chunks -3 to 2, so those compared are not on its rim. */
    int64_t shift = 24;
    knoll_chunk_builder *builder = endless_builder(&shift, &options);
    options.normals = KNOLL_NORMALS_SAMPLES;
    ground land = ground_create(GROUND_HILLS, 0, 49, 49);
    knoll_terrain *terrain = bake_checked(&land, &options);
    for (int z = 1; z >= -2; z--)
        for (int x = -2; x <= 1; x++) {
            knoll_mesh *mesh;
            assert_ok(knoll_chunk_builder_build(builder, x, z, &mesh, NULL));
            assert_same_but_for_place(mesh, knoll_terrain_chunk_at(terrain, x + 3, z + 3)->mesh,
                                      -24);
            assert_uvs_run_on(mesh, 3.0);
            knoll_mesh_destroy(mesh);
        }
    knoll_terrain_destroy(terrain);
    knoll_chunk_builder_destroy(builder);
    ground_destroy(&land);
}

static void test_repeating_uvs_stay_precise_far_from_the_origin(void **state)
{
    (void)state;
    knoll_terrain_options options = options_for(8, 0.3F);
    options.uv_mode = KNOLL_UV_REPEAT;
    options.uv_repeat = 3.0;
    int64_t shift = 0;
    knoll_chunk_builder *builder = endless_builder(&shift, &options);
    knoll_mesh *mesh;
    assert_ok(knoll_chunk_builder_build(builder, 1000000007, -2000000011, &mesh, NULL));
    assert_near(mesh->origin[0], 8000000056.0, 0.0);
    assert_uvs_run_on(mesh, 3.0);
    knoll_mesh_destroy(mesh);
    knoll_chunk_builder_destroy(builder);
}

static void test_the_default_bound_is_a_quarter_of_the_shorter_side(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_HILLS, 6, 70, 20);
    land.field.cell_size = 8.0;
    land.field.cell_size_z = 2.0;
    const knoll_terrain_stats stats = take_stats(bake(&land, NULL));
    assert_near(stats.max_error, 0.5, 0.0);
    assert_int_equal(stats.chunks, 2);
    assert_true(stats.error > 0.4F && stats.error <= 0.5F);
    ground_destroy(&land);
}

static void test_each_engine_sees_terrain_from_above(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_HILLS, 7, 30, 20);
    for (int way = 0; way < 2 * ENGINE_COUNT; way++) {
        knoll_terrain_options options = options_for(12, 0.4F);
        options.convention = way / 2;
        options.normals = way % 2 ? KNOLL_NORMALS_MESH : KNOLL_NORMALS_SAMPLES;
        options.tangents = true;
        knoll_terrain *terrain = bake(&land, &options);
        for (size_t i = 0; i < 6; i++) {
            assert_non_null(knoll_terrain_chunk(terrain, i)->mesh->tangents);
            assert_engine_sees_ground(knoll_terrain_chunk(terrain, i)->mesh, options.convention);
        }
        knoll_terrain_destroy(terrain);
    }
    ground_destroy(&land);
}

static void test_keep_finds_one_bound_just_under_the_share(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_HILLS, 8, 65, 65);
    const double shares[] = {0.03, 0.2, 0.6};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        knoll_terrain_options options = options_for(32, KNOLL_QUARTER_CELL);
        options.keep = shares[i];
        const knoll_terrain_stats stats = take_stats(bake_checked(&land, &options));
        const double budget = shares[i] * 2 * 64 * 64;
        assert_in_range(stats.triangles, 0.9 * budget, budget);
        const knoll_terrain_options by_bound = options_for(32, stats.max_error);
        assert_int_equal(take_stats(bake(&land, &by_bound)).triangles, stats.triangles);
    }
    ground_destroy(&land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keeping_all_gives_the_plain_grid_row_by_row),
        cmocka_unit_test(test_the_smallest_map_has_two_triangles),
        cmocka_unit_test(test_a_peak_beside_a_border_does_not_part_its_vertices),
        cmocka_unit_test(test_a_plane_needs_only_its_border),
        cmocka_unit_test(test_a_single_spike_survives),
        cmocka_unit_test(test_an_error_equal_to_the_bound_passes),
        cmocka_unit_test(test_one_missing_sample_is_a_hole_of_four_cells),
        cmocka_unit_test(test_both_chunks_pin_the_ends_of_a_hole_in_one),
        cmocka_unit_test(test_chunks_that_are_all_hole_are_left_out),
        cmocka_unit_test(test_endless_chunks_match_the_same_ground_as_one_map),
        cmocka_unit_test(test_repeating_uvs_stay_precise_far_from_the_origin),
        cmocka_unit_test(test_the_default_bound_is_a_quarter_of_the_shorter_side),
        cmocka_unit_test(test_each_engine_sees_terrain_from_above),
        cmocka_unit_test(test_keep_finds_one_bound_just_under_the_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
