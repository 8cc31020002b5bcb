#include "simplify/scan.h"
#include "support/check.h"
#include "support/ground.h"
#include "support/ledger.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>

#define BOUND 0.5F

typedef struct scene {
    ledger book;
    ground land;
    kn_patch patch;
    kn_band band;
} scene;

typedef void (*triangle_check)(const scene *chunk, const kn_point corners[3]);

/* On flat ground every other triangle is level, so that all of its misses tie. */
static void random_triangle(const scene *chunk, uint64_t *seed, kn_point corners[3])
{
    const double spread = random_int(seed, 0, 1);
    do {
        for (int i = 0; i < 3; i++) {
            const int x = random_int(seed, 0, chunk->patch.cells_x);
            const int z = random_int(seed, 0, chunk->patch.cells_z);
            const double y = *ground_at(&chunk->land, x, z) + spread * random_real(seed, -1, 1);
            corners[i] = (kn_point){(int16_t)x, (int16_t)z, (float)y};
        }
    } while (kn_doubled_area(corners[0], corners[1], corners[2]) <= 0);
}

/* The sizes lie around whole strips of lanes, and reach the longest side. */
static void check_random_triangles(triangle_check check)
{
    const int sizes[][2] = {{2, 2}, {4, 5}, {9, 9}, {10, 18}, {43, 30}, {1025, 4}, {4, 1025}};
    for (uint64_t round = 0; round < GROUND_KIND_COUNT * COUNT_OF(sizes); round++) {
        uint64_t seed = round;
        const int *size = sizes[round / GROUND_KIND_COUNT];
        scene chunk = {.land = ground_create(round % GROUND_KIND_COUNT, round, size[0], size[1])};
        if (round % 2)
            ground_add_limits(&chunk.land, round, BOUND);
        ledger_open(&chunk.book, -1);
        const knoll_allocator *allocator = &chunk.book.allocator;
        const knoll_source source = ground_source(&chunk.land);
        const knoll_rect rect = {0, 0, size[0], size[1]};
        assert_ok(kn_patch_load(&chunk.patch, &source, &rect, BOUND, allocator, NULL));
        assert_ok(kn_band_load(&chunk.band, &chunk.patch, allocator, NULL));
        for (int i = 0; i < 100; i++) {
            kn_point corners[3];
            random_triangle(&chunk, &seed, corners);
            check(&chunk, corners);
        }
        kn_buffer_release(&chunk.band.memory, allocator);
        kn_buffer_release(&chunk.patch.memory, allocator);
        ground_destroy(&chunk.land);
    }
}

/* In doubles; -INFINITY at a sample that has less than `least_weight` for some corner. */
static double miss_at(const scene *chunk, const kn_point corners[3], int x, int z, int least_weight)
{
    double y = 0.0;
    for (int i = 0; i < 3; i++) {
        const int32_t weight = kn_doubled_area((kn_point){(int16_t)x, (int16_t)z, 0},
                                               corners[(i + 1) % 3], corners[(i + 2) % 3]);
        if (weight < least_weight)
            return -INFINITY;
        y += (double)corners[i].y * weight / kn_doubled_area(corners[0], corners[1], corners[2]);
    }
    const kn_band *band = &chunk->band;
    y -= band->base;
    return fmax(y - band->highs[z * band->stride + x], band->lows[z * band->stride + x] - y);
}

/* A sample on an edge may be left to the neighbour, but none inside. */
static void check_against_brute_force(const scene *chunk, const kn_point corners[3])
{
    const double tolerance = 1e-4;
    double inside = -INFINITY;
    for (int z = 1; z < chunk->patch.cells_z; z++)
        for (int x = 1; x < chunk->patch.cells_x; x++)
            inside = fmax(inside, miss_at(chunk, corners, x, z, 1));
    const kn_miss miss =
        KN_SCANNER_SCALAR.worst_miss(&chunk->band, corners[0], corners[1], corners[2]);
    assert_true(miss.distance >= inside - tolerance);
    if (miss.distance > -INFINITY)
        assert_near(miss.distance, miss_at(chunk, corners, miss.x, miss.z, 0), tolerance);
}

static void test_the_worst_miss_is_that_of_brute_force(void **state)
{
    (void)state;
    check_random_triangles(check_against_brute_force);
}

static void check_against_scalar(const scene *chunk, const kn_point corners[3])
{
    const kn_miss expected =
        KN_SCANNER_SCALAR.worst_miss(&chunk->band, corners[0], corners[1], corners[2]);
    const kn_miss actual = kn_scanner_choose(KNOLL_SIMD_AUTO)
                               ->worst_miss(&chunk->band, corners[0], corners[1], corners[2]);
    assert_memory_equal(&actual, &expected, sizeof actual);
}

static void test_the_vector_scan_gives_the_scalar_bits(void **state)
{
    (void)state;
    assert_ptr_equal(kn_scanner_choose(KNOLL_SIMD_NONE), &KN_SCANNER_SCALAR);
    if (strcmp(knoll_simd_name(), "scalar") == 0) {
        puts("skipped: there is no vector scan for this processor");
        skip();
    }
    check_random_triangles(check_against_scalar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_worst_miss_is_that_of_brute_force),
        cmocka_unit_test(test_the_vector_scan_gives_the_scalar_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
