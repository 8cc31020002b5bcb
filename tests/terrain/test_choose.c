/* Building only the chunks that the caller chooses. */
#include "bake.h"
#include "support/random.h"

#include <string.h>

enum {
    MAX_SIDE = 12
};

typedef struct choice {
    bool wanted[MAX_SIDE][MAX_SIDE];
    int asked;
} choice;

static knoll_status choose(void *user, int64_t x, int64_t z, bool *wanted, knoll_error *error)
{
    (void)error;
    choice *made = user;
    made->asked++;
    *wanted = made->wanted[z][x];
    return KNOLL_OK;
}

static void test_chosen_chunks_have_the_bytes_of_a_whole_run(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 60; round++) {
        uint64_t seed = round + 1;
        ground land = ground_create(GROUND_HILLS, round, random_int(&seed, 30, 90),
                                    random_int(&seed, 30, 90));
        if (round % 3 == 0)
            ground_add_holes(&land, round);
        knoll_terrain_options options = options_for(random_int(&seed, 8, 20), 0.3F);
        options.normals = round % 4 ? KNOLL_NORMALS_MESH : KNOLL_NORMALS_SAMPLES;
        options.keep = round % 10 == 1 ? 0.5 : 0.0;
        knoll_terrain *whole = bake(&land, &options);

        choice some = {0};
        for (int i = 0; i < MAX_SIDE * MAX_SIDE; i++)
            some.wanted[i / MAX_SIDE][i % MAX_SIDE] = random_int(&seed, 1, 10) <= (int)(round % 7);
        uint64_t expected = 0;
        for (size_t i = 0; i < knoll_terrain_chunk_count(whole); i++) {
            const knoll_chunk *chunk = knoll_terrain_chunk(whole, i);
            if (some.wanted[chunk->z][chunk->x])
                expected = add_chunk_fingerprint(expected, chunk);
        }
        options.choose = choose;
        options.choose_user = &some;
        options.threads = random_int(&seed, 1, 3);
        assert_int_equal(take_fingerprint(bake(&land, &options)), expected);
        assert_int_equal(some.asked, knoll_chunks_along(land.field.width, options.chunk_size) *
                                         knoll_chunks_along(land.field.height, options.chunk_size));
        knoll_terrain_destroy(whole);
        ground_destroy(&land);
    }
}

static knoll_status count_reads(void *user, const knoll_window *window, knoll_error *error)
{
    int(*reads)[MAX_SIDE] = user;
    reads[(window->rect.z + 1) / 8][(window->rect.x + 1) / 8]++;
    for (int64_t z = 0; z < window->rect.height; z++)
        memset(window->heights + z * window->stride, 0, window->rect.width * sizeof(float));
    (void)error;
    return KNOLL_OK;
}

static void test_only_the_ring_that_normals_need_is_read(void **state)
{
    (void)state;
    for (int reach = 0; reach <= 1; reach++) {
        int reads[MAX_SIDE][MAX_SIDE] = {{0}};
        choice one = {0};
        one.wanted[5][5] = true;
        knoll_source source = KNOLL_SOURCE_INIT;
        source.read = count_reads;
        source.user = reads;
        source.width = source.height = 8 * MAX_SIDE + 1;
        knoll_terrain_options options = options_for(8, 0.5F);
        options.normals = reach ? KNOLL_NORMALS_MESH : KNOLL_NORMALS_SAMPLES;
        options.choose = choose;
        options.choose_user = &one;
        uint64_t hash = 0;
        assert_ok(knoll_terrain_stream(&source, &options, fingerprint_chunk, &hash, NULL, NULL));
        for (int z = 0; z < MAX_SIDE; z++)
            for (int x = 0; x < MAX_SIDE; x++)
                assert_int_equal(reads[z][x],
                                 (x - 5) * (x - 5) <= reach && (z - 5) * (z - 5) <= reach);
    }
}

static knoll_status refuse(void *user, int64_t x, int64_t z, bool *wanted, knoll_error *error)
{
    (void)user;
    *wanted = true;
    return x + z < 2 ? KNOLL_OK : knoll_error_set(error, KNOLL_ERROR_FILE, "no list");
}

static void test_a_failing_choice_ends_the_call(void **state)
{
    (void)state;
    ground land = ground_create(GROUND_FLAT, 0, 33, 33);
    knoll_terrain_options options = options_for(8, 0.5F);
    options.choose = refuse;
    knoll_terrain *terrain;
    knoll_error error;
    assert_fails(knoll_terrain_create(&land.field, &options, &terrain, &error), KNOLL_ERROR_FILE,
                 &error, "no list");
    ground_destroy(&land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_chosen_chunks_have_the_bytes_of_a_whole_run),
        cmocka_unit_test(test_only_the_ring_that_normals_need_is_read),
        cmocka_unit_test(test_a_failing_choice_ends_the_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
