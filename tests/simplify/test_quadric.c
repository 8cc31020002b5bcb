#include "simplify/quadric.h"
#include "support/check.h"
#include "support/random.h"

#include <math.h>

enum {
    PLANE_COUNT = 6,
    ROUNDS = 200
};

/* The plane ax + y + cz + d = 0. */
typedef struct plane {
    double a, c, d, weight;
} plane;

static kn_quadric random_planes(uint64_t *seed, plane planes[PLANE_COUNT])
{
    kn_quadric sum = {0};
    for (int i = 0; i < PLANE_COUNT; i++) {
        plane *p = &planes[i];
        p->a = random_real(seed, -2.0, 2.0);
        p->c = random_real(seed, -2.0, 2.0);
        p->d = random_real(seed, -9.0, 9.0);
        p->weight = random_real(seed, 0.5, 4.0);
        const kn_quadric one = kn_quadric_of_plane(p->a, 1.0, p->c, p->d, p->weight);
        sum = kn_quadric_sum(&sum, &one);
    }
    return sum;
}

static void random_point(uint64_t *seed, double point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = random_real(seed, -20.0, 20.0);
}

static double height_above(const plane *p, const double point[3])
{
    return p->a * point[0] + point[1] + p->c * point[2] + p->d;
}

static double squared_distances(const plane planes[PLANE_COUNT], const double point[3])
{
    double sum = 0.0;
    for (int i = 0; i < PLANE_COUNT; i++)
        sum += planes[i].weight * pow(height_above(&planes[i], point), 2.0);
    return sum;
}

static void test_a_unit_normal_gives_true_distance(void **state)
{
    (void)state;
    /* (3, 6, 6) is 9 from the origin along the normal, and the plane is 4. */
    const kn_quadric q = kn_quadric_of_plane(1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, -4.0, 2.0);
    assert_near(kn_quadric_at(&q, 3.0, 6.0, 6.0), 2.0 * 5.0 * 5.0, 1e-12);
    for (int i = 0; i < ROUNDS; i++) {
        const double on_plane = kn_quadric_at(&q, 12.0 - 0.6 * i, 0.1 * i, 0.2 * i);
        assert_true(on_plane >= 0.0 && on_plane < 1e-9);
    }
}

static void test_a_sum_gives_the_weighted_squares_of_its_planes(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        plane planes[PLANE_COUNT];
        double p[3];
        const kn_quadric q = random_planes(&seed, planes);
        random_point(&seed, p);
        assert_near(kn_quadric_at(&q, p[0], p[1], p[2]), squared_distances(planes, p), 1e-8);
    }
}

static void test_a_free_height_is_the_weighted_mean_of_the_planes(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        plane planes[PLANE_COUNT];
        double p[3];
        const kn_quadric q = random_planes(&seed, planes);
        const kn_quadric freed = kn_quadric_with_free_height(&q);
        random_point(&seed, p);
        const double actual = kn_quadric_at(&freed, p[0], p[1], p[2]);

        double excess = 0.0;
        double weight = 0.0;
        for (int i = 0; i < PLANE_COUNT; i++) {
            excess += planes[i].weight * height_above(&planes[i], p);
            weight += planes[i].weight;
        }
        p[1] -= excess / weight;
        assert_near(actual, squared_distances(planes, p), 1e-8);
    }
}

static void test_a_settled_point_balances_the_planes_and_the_spring(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        plane planes[PLANE_COUNT];
        double start[3];
        const kn_quadric q = random_planes(&seed, planes);
        const double pull = 0.005 * (double)(round % 3);
        random_point(&seed, start);
        double p[3] = {start[0], start[1], start[2]};
        kn_quadric_settle(&q, pull, p);

        for (int axis = 0; axis < 3; axis++) {
            double force = 0.0;
            for (int i = 0; i < PLANE_COUNT; i++) {
                const double n[3] = {planes[i].a, 1.0, planes[i].c};
                const double spring = pull * (n[0] * n[0] + 1.0 + n[2] * n[2]);
                force += planes[i].weight *
                         (n[axis] * height_above(&planes[i], p) + spring * (p[axis] - start[axis]));
            }
            assert_near(force, 0.0, 1e-8);
        }
    }
}

static void test_a_point_stays_put_in_the_directions_left_open(void **state)
{
    (void)state;
    double p[3] = {3.0, 5.0, 7.0};
    kn_quadric_settle(&(kn_quadric){0}, 0.25, p);
    assert_true(p[0] == 3.0 && p[1] == 5.0 && p[2] == 7.0);

    /* The least of y^2 + (y - 5)^2 / 4 is at 1. */
    const kn_quadric level = kn_quadric_of_plane(0.0, 1.0, 0.0, 0.0, 1.0);
    kn_quadric_settle(&level, 0.25, p);
    assert_true(p[0] == 3.0 && p[2] == 7.0);
    assert_near(p[1], 1.0, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_unit_normal_gives_true_distance),
        cmocka_unit_test(test_a_sum_gives_the_weighted_squares_of_its_planes),
        cmocka_unit_test(test_a_free_height_is_the_weighted_mean_of_the_planes),
        cmocka_unit_test(test_a_settled_point_balances_the_planes_and_the_spring),
        cmocka_unit_test(test_a_point_stays_put_in_the_directions_left_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
