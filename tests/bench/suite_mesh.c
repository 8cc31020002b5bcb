/* The simplifier of any mesh against meshoptimizer's, and how it grows with its input. */
#include "distance.h"
#include "model.h"
#include "stop.h"
#include "suites.h"
#include "support/ledger.h"
#include "timing.h"

#include <float.h>
#include <math.h>
#include <meshoptimizer.h>
#include <stdio.h>

#define RING_TRIANGLES 70000.0
#define STRIDE (3 * sizeof(float))

/* A simplifier leaves its result in a copy of the input, and returns the indices that are left. */
typedef size_t (*peer_fn)(knoll_mesh *copy, size_t index_count);

typedef struct outcome {
    double seconds, distance;
    uint32_t triangles;
} outcome;

static knoll_mesh *simplify(const knoll_mesh *model, double keep, const knoll_allocator *allocator)
{
    const knoll_mesh_view view = knoll_mesh_as_view(model);
    knoll_simplify_target target = KNOLL_SIMPLIFY_TARGET_INIT;
    target.keep = keep;
    knoll_simplify_options options = KNOLL_SIMPLIFY_OPTIONS_INIT;
    options.allocator = allocator;
    knoll_mesh *mesh;
    knoll_error error;
    stop_on_failure(knoll_simplify_mesh(&view, &target, &options, &mesh, NULL, &error), &error);
    return mesh;
}

static double time_knoll(const knoll_mesh *model, double keep, int repeats)
{
    double best = NAN;
    for (int repeat = 0; repeat < repeats; repeat++) {
        const double start = seconds_now();
        knoll_mesh_destroy(simplify(model, keep, NULL));
        keep_best_time(&best, start);
    }
    return best;
}

static outcome run_knoll(const knoll_mesh *model, double keep, int repeats)
{
    knoll_mesh *mesh = simplify(model, keep, NULL);
    const knoll_mesh_view view = knoll_mesh_as_view(mesh);
    const outcome result = {time_knoll(model, keep, repeats), distance_over_diagonal(model, &view),
                            mesh->index_count / 3};
    knoll_mesh_destroy(mesh);
    return result;
}

static size_t peer_plain(knoll_mesh *copy, size_t index_count)
{
    return meshopt_simplify(copy->indices, copy->indices, copy->index_count, copy->positions,
                            copy->vertex_count, STRIDE, index_count, FLT_MAX, 0, NULL);
}

#if MESHOPTIMIZER_VERSION >= 250
static size_t peer_with_update(knoll_mesh *copy, size_t index_count)
{
    return meshopt_simplifyWithUpdate(copy->indices, copy->index_count, copy->positions,
                                      copy->vertex_count, STRIDE, NULL, 0, NULL, 0, NULL,
                                      index_count, FLT_MAX, 0, NULL);
}
#endif

static outcome run_peer(peer_fn peer, const knoll_mesh *model, double keep, int repeats)
{
    const knoll_mesh_view input = knoll_mesh_as_view(model);
    outcome result = {NAN, NAN, 0};
    for (int repeat = 0; repeat < repeats; repeat++) {
        knoll_mesh *copy;
        knoll_error error;
        stop_on_failure(knoll_mesh_create(&input, NULL, &copy, &error), &error);
        knoll_mesh_view view = knoll_mesh_as_view(copy);
        const double start = seconds_now();
        view.index_count = (uint32_t)peer(copy, 3 * (size_t)(keep * model->index_count / 3.0));
        keep_best_time(&result.seconds, start);
        result.triangles = view.index_count / 3;
        if (repeat == 0)
            result.distance = distance_over_diagonal(model, &view);
        knoll_mesh_destroy(copy);
    }
    return result;
}

static void print_outcome(double keep, const char *name, outcome result, outcome own)
{
    printf("| %g %% | %s | %u | %.2e | %.1f | %.2f |\n", 100.0 * keep, name, result.triangles,
           result.distance, 1e3 * result.seconds, own.seconds / result.seconds);
}

static void compare_at(const bench_settings *settings, const knoll_mesh *model, double keep)
{
    const int repeats = settings->repeats;
    const outcome own = run_knoll(model, keep, repeats);
    print_outcome(keep, "knoll", own, own);
    if (!settings->with_peer)
        return;
    print_outcome(keep, "meshopt_simplify", run_peer(peer_plain, model, keep, repeats), own);
#if MESHOPTIMIZER_VERSION >= 250
    print_outcome(keep, "meshopt_simplifyWithUpdate",
                  run_peer(peer_with_update, model, keep, repeats), own);
#endif
}

static void print_growth(const bench_settings *settings, bool dressed)
{
    const double keep = 0.1;
    double first_seconds = NAN;
    for (int times = 1; times <= 10; times *= 10) {
        knoll_mesh *ring = model_create_ring(times * RING_TRIANGLES, dressed);
        ledger book;
        ledger_open(&book, -1);
        knoll_mesh_destroy(simplify(ring, keep, &book.allocator));
        const double seconds = time_knoll(ring, keep, settings->repeats);
        first_seconds = times == 1 ? seconds : first_seconds;
        printf("| %s | %u | %.1f | %.2f | %.0f |\n", dressed ? "normals and UVs" : "none",
               ring->index_count / 3, 1e3 * seconds, seconds / first_seconds,
               3.0 * (double)atomic_load(&book.peak_bytes) / ring->index_count);
        knoll_mesh_destroy(ring);
    }
}

void suite_mesh(const bench_settings *settings, const case_list *list)
{
    (void)list;
    knoll_mesh *bunny = model_read_bunny();
    knoll_mesh *model = bunny ? bunny : model_create_ring(RING_TRIANGLES, false);
    printf("Simplifying %s of %u triangles, with the RMS distance over the diagonal\n\n"
           "| kept | by | triangles | distance | ms | knoll's time over it |\n"
           "|---|---|--:|--:|--:|--:|\n",
           bunny ? "the bunny" : "a ring", model->index_count / 3);
    compare_at(settings, model, 0.1);
    compare_at(settings, model, 0.01);
    knoll_mesh_destroy(model);
    putchar('\n');
}

void suite_growth(const bench_settings *settings, const case_list *list)
{
    (void)list;
    puts("Simplifying a ring to 10 %, with the allocator's whole peak\n\n"
         "| attributes | triangles | ms | times the smaller | bytes a triangle |\n"
         "|---|--:|--:|--:|--:|");
    print_growth(settings, false);
    print_growth(settings, true);
    putchar('\n');
}
