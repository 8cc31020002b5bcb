/* The heap of the mesh simplifier, against a search of every edge. */
#include "simplify/mesh/reducer.h"
#include "support/check.h"
#include "support/random.h"

enum {
    SIDE = 14,
    VERTICES = SIDE * SIDE,
    INDICES = 6 * (SIDE - 1) * (SIDE - 1)
};

typedef struct search {
    kn_reducer *reducer;
    int collapses, refusals;
} search;

static bool is_safe(kn_reducer *reducer, kn_move *move)
{
    for (int landing = 0; landing < KN_LANDING_KINDS; landing++)
        if (kn_make_move(reducer, landing, move) && kn_move_is_safe(reducer, move))
            return true;
    return false;
}

static void check_that_it_is_the_cheapest(void *user, const kn_net *net, const kn_move *made)
{
    search *work = user;
    const float made_key = kn_edge_key(work->reducer, made->offer.edge);
    for (uint32_t edge = 0; edge < kn_first_edge(net->triangle_count); edge++) {
        kn_move move;
        if (edge % 4 == 3 || !kn_net_is_live(net, kn_triangle_of(edge)) ||
            edge > net->edges[edge].twin || !kn_make_offer(work->reducer, edge, &move.offer))
            continue;
        const float key = kn_edge_key(work->reducer, edge);
        if (key < made_key || (key == made_key && edge < made->offer.edge)) {
            assert_false(is_safe(work->reducer, &move));
            work->refusals++;
        } else if (kn_queue_key(&work->reducer->queue, edge) < INFINITY) {
            assert_true(kn_queue_key(&work->reducer->queue, edge) == key);
        }
    }
    work->collapses++;
}

static void make_rough_sheet(uint64_t seed, float *positions, float *uvs, uint32_t *indices)
{
    for (size_t i = 0; i < VERTICES; i++) {
        const size_t row = i / SIDE;
        uvs[2 * i] = positions[3 * i] = (float)(i % SIDE) + (float)random_real(&seed, 0, 0.4);
        uvs[2 * i + 1] = positions[3 * i + 2] = (float)row;
        positions[3 * i + 1] = (float)random_real(&seed, 0.0, 1.5);
        if (i % SIDE == SIDE - 1 || row == SIDE - 1)
            continue;
        const uint32_t cell[] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
        for (int k = 0; k < 6; k++)
            *indices++ = i + cell[k];
    }
}

static void test_each_collapse_is_the_cheapest_that_is_safe(void **state)
{
    (void)state;
    int refusals = 0;
    for (int seed = 0; seed < 12; seed++) {
        float positions[3 * VERTICES];
        float uvs[2 * VERTICES];
        uint32_t indices[INDICES];
        make_rough_sheet(seed + 1, positions, uvs, indices);
        knoll_mesh_view view = KNOLL_MESH_VIEW_INIT;
        view.vertex_count = VERTICES;
        view.index_count = INDICES;
        view.positions = positions;
        view.uvs = seed % 4 < 2 ? uvs : NULL;
        view.indices = indices;
        knoll_simplify_options options = KNOLL_SIMPLIFY_OPTIONS_INIT;
        options.placement = seed % 3;
        options.pin_borders = seed % 2;
        options.up[1] = 1.0F;

        kn_reducer reducer;
        knoll_error error;
        knoll_stop stop;
        search work = {&reducer, 0, 0};
        assert_int_equal(kn_reducer_open(&reducer, &view, &options, &error), KNOLL_OK);
        reducer.witness = check_that_it_is_the_cheapest;
        reducer.witness_user = &work;
        assert_int_equal(
            kn_reducer_run(&reducer, &(kn_goal){0, 0, KNOLL_ANY_ERROR}, 0, &stop, &error),
            KNOLL_OK);
        assert_true(work.collapses > VERTICES / 2);
        refusals += work.refusals;
        kn_reducer_close(&reducer);
    }
    assert_true(refusals > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_collapse_is_the_cheapest_that_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
