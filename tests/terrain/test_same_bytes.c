#include "bake.h"
#include "scenario.h"

enum {
    MOST_PENDING = 4096
};

static scenario SCENARIOS[SCENARIO_COUNT];

static int open_scenarios(void **state)
{
    (void)state;
    for (int i = 0; i < SCENARIO_COUNT; i++)
        SCENARIOS[i] = scenario_create(i);
    return 0;
}

static int close_scenarios(void **state)
{
    (void)state;
    for (int i = 0; i < SCENARIO_COUNT; i++)
        ground_destroy(&SCENARIOS[i].land);
    return 0;
}

/* Makes each scenario whole and as a stream. */
static void assert_same_bytes(uint32_t threads, const knoll_task_runner *runner, knoll_simd simd)
{
    for (const scenario *one = SCENARIOS; one < SCENARIOS + SCENARIO_COUNT; one++) {
        knoll_terrain_options options = one->options;
        options.threads = threads;
        options.runner = runner;
        options.simd = simd;
        assert_int_equal(take_fingerprint(bake(&one->land, &options)), one->fingerprint);
        const knoll_source source = ground_source(&one->land);
        uint64_t streamed = 0;
        assert_ok(
            knoll_terrain_stream(&source, &options, fingerprint_chunk, &streamed, NULL, NULL));
        assert_int_equal(streamed, one->fingerprint);
    }
}

static void test_bytes_are_the_same_for_1_2_and_7_threads(void **state)
{
    (void)state;
    assert_same_bytes(1, NULL, KNOLL_SIMD_AUTO);
    assert_same_bytes(2, NULL, KNOLL_SIMD_AUTO);
    assert_same_bytes(7, NULL, KNOLL_SIMD_AUTO);
}

static void test_bytes_are_the_same_in_plain_c(void **state)
{
    (void)state;
    assert_same_bytes(1, NULL, KNOLL_SIMD_NONE);
}

static void test_bytes_are_the_same_on_a_shared_pool(void **state)
{
    (void)state;
    knoll_thread_pool *pool;
    assert_ok(knoll_thread_pool_create(3, NULL, &pool, NULL));
    assert_same_bytes(0, knoll_thread_pool_runner(pool), KNOLL_SIMD_AUTO);
    knoll_thread_pool_destroy(pool);
}

typedef struct put_off_task {
    knoll_task_fn task;
    void *argument;
} put_off_task;

/* A runner that does nothing until it is waited for. */
typedef struct idler {
    /* Then it runs all its tasks, newest first, instead of only the one. */
    bool in_reverse;
    put_off_task *pending[MOST_PENDING];
    size_t pending_count, handles_made, handles_ended;
} idler;

static void run_once(put_off_task *one)
{
    if (one->task)
        one->task(one->argument);
    one->task = NULL;
}

static void *idler_submit(void *user, knoll_task_fn task, void *argument)
{
    idler *runner = user;
    put_off_task *one = test_malloc(sizeof *one);
    *one = (put_off_task){task, argument};
    assert_true(runner->pending_count < MOST_PENDING);
    if (runner->in_reverse)
        runner->pending[runner->pending_count++] = one;
    runner->handles_made++;
    return one;
}

static bool idler_poll(void *user, void *handle)
{
    (void)user;
    return !((put_off_task *)handle)->task;
}

static void idler_wait(void *user, void *handle)
{
    idler *runner = user;
    while (runner->pending_count)
        run_once(runner->pending[--runner->pending_count]);
    run_once(handle);
    test_free(handle);
    runner->handles_ended++;
}

static void test_bytes_are_the_same_when_tasks_run_late_or_in_reverse(void **state)
{
    (void)state;
    for (int in_reverse = 0; in_reverse < 2; in_reverse++) {
        idler user = {.in_reverse = in_reverse};
        const knoll_task_runner runner = {sizeof runner, idler_submit, idler_poll,
                                          idler_wait,    &user,        5};
        assert_same_bytes(0, &runner, KNOLL_SIMD_AUTO);
        assert_true(user.handles_made > 0);
        assert_int_equal(user.handles_ended, user.handles_made);
    }
}

static void assert_built_alike(knoll_chunk_builder *builder, const knoll_terrain *terrain,
                               int64_t x, int64_t z)
{
    const knoll_chunk *chunk = knoll_terrain_chunk_at(terrain, x, z);
    knoll_mesh *mesh;
    assert_ok(knoll_chunk_builder_build(builder, x, z, &mesh, NULL));
    if (chunk)
        assert_int_equal(mesh_fingerprint(mesh), mesh_fingerprint(chunk->mesh));
    else
        assert_int_equal(mesh->vertex_count, 0);
    knoll_mesh_destroy(mesh);
}

static void test_a_chunk_built_alone_is_that_of_the_whole_map(void **state)
{
    (void)state;
    for (const scenario *one = SCENARIOS; one < SCENARIOS + SCENARIO_COUNT; one++) {
        const knoll_source source = ground_source(&one->land);
        knoll_terrain *terrain = bake(&one->land, &one->options);
        knoll_chunk_builder *builder;
        assert_ok(knoll_chunk_builder_create(&source, &one->options, &builder, NULL));
        for (int64_t x = knoll_chunks_along(source.width, one->options.chunk_size); x-- > 0;)
            for (int64_t z = knoll_chunks_along(source.height, one->options.chunk_size); z-- > 0;)
                assert_built_alike(builder, terrain, x, z);
        knoll_chunk_builder_destroy(builder);
        knoll_terrain_destroy(terrain);
    }
}

static void test_keep_finds_the_same_bound_on_any_threads(void **state)
{
    (void)state;
    knoll_terrain_options options = options_for(16, KNOLL_QUARTER_CELL);
    options.keep = 0.2;
    const uint64_t alone = take_fingerprint(bake(&SCENARIOS[0].land, &options));
    options.threads = 7;
    assert_int_equal(take_fingerprint(bake(&SCENARIOS[0].land, &options)), alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bytes_are_the_same_for_1_2_and_7_threads),
        cmocka_unit_test(test_bytes_are_the_same_in_plain_c),
        cmocka_unit_test(test_bytes_are_the_same_on_a_shared_pool),
        cmocka_unit_test(test_bytes_are_the_same_when_tasks_run_late_or_in_reverse),
        cmocka_unit_test(test_a_chunk_built_alone_is_that_of_the_whole_map),
        cmocka_unit_test(test_keep_finds_the_same_bound_on_any_threads),
    };
    return cmocka_run_group_tests(tests, open_scenarios, close_scenarios);
}
