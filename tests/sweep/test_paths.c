/* Lengths, frames and nearest points, against brute force. */
#include "rig.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

enum {
    SEEDS = 30,
    STEPS = 1000
};

static void assert_same_vector(const double actual[3], const double expected[3], double tolerance)
{
    assert_near(distance_between(actual, expected), 0, tolerance);
}

static void test_frames_are_square_and_of_unit_length_on_any_path(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < (uint64_t)SEEDS * ROUTE_COUNT; seed++) {
        const rig setup = rig_at_random((route)(seed % ROUTE_COUNT), seed);
        knoll_path *path = rig_path(&setup);
        for (int i = 0; i <= 100; i++) {
            const knoll_path_frame frame = frame_at(path, knoll_path_length(path) * i / 100);
            double right[3];
            cross(frame.forward, frame.up, right);
            assert_same_vector(frame.right, right, 1e-5);
            assert_near(dot(frame.forward, frame.forward), 1, 1e-5);
            assert_near(dot(frame.up, frame.up), 1, 1e-5);
            assert_near(dot(frame.up, frame.forward), 0, 1e-5);
        }
        for (size_t node = 0; node < setup.node_count; node++)
            assert_same_vector(frame_at(path, knoll_path_node_distance(path, node)).position,
                               setup.positions[node], 1e-6);
        knoll_path_destroy(path);
    }
}

static void test_a_small_step_goes_that_far_forward_and_turns_little(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < (uint64_t)SEEDS * 3; seed++) {
        const rig setup = rig_at_random((route)(seed % 3), seed);
        if (setup.path.curve == KNOLL_CURVE_LINEAR)
            continue;
        knoll_path *path = rig_path(&setup);
        const double step = knoll_path_length(path) / STEPS;
        for (int i = 0; i < STEPS; i++) {
            const knoll_path_frame from = frame_at(path, step * i);
            const knoll_path_frame to = frame_at(path, step * (i + 1));
            for (int axis = 0; axis < 3; axis++)
                assert_near((to.position[axis] - from.position[axis]) / step,
                            (from.forward[axis] + to.forward[axis]) / 2, 0.01);
            assert_same_vector(from.up, to.up, 0.5);
        }
        knoll_path_destroy(path);
    }
}

static void test_no_place_is_nearer_than_the_nearest(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < (uint64_t)SEEDS * ROUTE_COUNT; seed++) {
        const rig setup = rig_at_random((route)(seed % ROUTE_COUNT), seed);
        knoll_path *path = rig_path(&setup);
        uint64_t dice = seed;
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = setup.positions[1][axis] + random_real(&dice, -8, 8);
        knoll_path_frame nearest = KNOLL_PATH_FRAME_INIT;
        assert_ok(knoll_path_frame_nearest(path, point, &nearest, NULL));
        assert_same_vector(frame_at(path, nearest.distance).position, nearest.position, 1e-4);
        double least = INFINITY;
        for (int i = 0; i <= STEPS; i++)
            least = fmin(least,
                         distance_between(
                             point, frame_at(path, knoll_path_length(path) * i / STEPS).position));
        assert_near(fmax(distance_between(point, nearest.position), least), least, 1e-6);
        knoll_path_destroy(path);
    }
}

static void test_a_bezier_curve_has_the_length_and_middle_of_arithmetic(void **state)
{
    (void)state;
    /* The parabola z = x * x, from 0 to 1. */
    rig setup = RIG(KNOLL_CURVE_BEZIER, 0, 0, 0, 1, 0, 1);
    setup.handles[0][3] = 1.0 / 3;
    setup.handles[1][0] = -1.0 / 3;
    setup.handles[1][2] = -2.0 / 3;
    knoll_path *path = rig_path(&setup);
    assert_near(knoll_path_length(path), (2 * sqrt(5) + asinh(2)) / 4, 1e-6);
    assert_same_vector(frame_at(path, (sqrt(2) + asinh(1)) / 4).position, (double[]){0.5, 0, 0.25},
                       1e-5);
    assert_same_vector(frame_at(path, 100).position, setup.positions[1], 0);
    knoll_path_destroy(path);
}

static void test_the_ends_take_the_frames_that_are_given(void **state)
{
    (void)state;
    for (int i = 0; i < 6; i++) {
        rig setup = rig_at_random(ROUTE_GENTLE, i);
        memset(setup.rolls, 0, sizeof setup.rolls);
        setup.path.curve = (knoll_curve)(i % 3);
        setup.path.framing = (knoll_framing)(i / 3);
        memcpy(setup.path.start_forward, (double[]){4, 0, 3}, sizeof(double[3]));
        memcpy(setup.path.start_up, (double[]){0, 2, 0}, sizeof(double[3]));
        memcpy(setup.path.end_forward, (double[]){1, 0, 0}, sizeof(double[3]));
        memcpy(setup.path.end_up, (double[]){0, 4, 3}, sizeof(double[3]));
        knoll_path *path = rig_path(&setup);
        const knoll_path_frame start = frame_at(path, 0);
        const knoll_path_frame end = frame_at(path, knoll_path_length(path));
        assert_same_vector(start.forward, (double[]){0.8, 0, 0.6}, 1e-6);
        assert_same_vector(start.up, (double[]){0, 1, 0}, 1e-6);
        assert_same_vector(end.forward, (double[]){1, 0, 0}, 1e-6);
        assert_same_vector(end.up, (double[]){0, 0.8, 0.6}, 1e-6);
        knoll_path_destroy(path);
        const solid body = rig_measure(&setup, NULL);
        assert_true(is_sound(&body));
    }
}

static void test_moving_a_node_changes_only_the_spans_near_it(void **state)
{
    (void)state;
    rig setup = RIG(KNOLL_CURVE_SMOOTH, 0, 0, 0);
    setup.node_count = 12;
    for (int i = 0; i < 12; i++)
        memcpy(setup.positions[i], (double[]){10.0 * i, i % 2, i % 3}, sizeof(double[3]));
    setup.sweep.subdivision = KNOLL_SUBDIVISION_COUNT;
    setup.sweep.rings_between = 4;
    knoll_mesh *before = rig_sweep(&setup, NULL);
    setup.positions[5][1] += 2;
    setup.positions[5][2] -= 5;
    knoll_mesh *after = rig_sweep(&setup, NULL);
    assert_int_equal(after->index_count, before->index_count);
    assert_memory_equal(after->indices, before->indices, after->index_count * sizeof(uint32_t));
    size_t moved = 0;
    for (size_t i = 0; i < (size_t)3 * after->vertex_count; i++) {
        moved += after->positions[i] != before->positions[i];
        if (fabsf(before->positions[i - i % 3] - 50) > 21)
            assert_near(after->positions[i], before->positions[i], 0);
    }
    assert_true(moved > 0);
    knoll_mesh_destroy(before);
    knoll_mesh_destroy(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_frames_are_square_and_of_unit_length_on_any_path),
        cmocka_unit_test(test_a_small_step_goes_that_far_forward_and_turns_little),
        cmocka_unit_test(test_no_place_is_nearer_than_the_nearest),
        cmocka_unit_test(test_a_bezier_curve_has_the_length_and_middle_of_arithmetic),
        cmocka_unit_test(test_the_ends_take_the_frames_that_are_given),
        cmocka_unit_test(test_moving_a_node_changes_only_the_spans_near_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
