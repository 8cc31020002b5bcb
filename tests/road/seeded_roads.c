#include "seeded_roads.h"

#include "support/random.h"

#define PICK(seed, array) ((array)[random_int(seed, 0, COUNT_OF(array) - 1)])

static void choose_options(scene *view, uint64_t *seed)
{
    const float bounds[] = {0.0F, 0.1F, 1.0F, 5.0F, 1000.0F};
    view->options.convention = random_int(seed, 0, 4);
    view->options.width = random_real(seed, 4.0, 9.0);
    view->options.banking = random_int(seed, 0, 1) * 0.15;
    view->meshing.max_error = PICK(seed, bounds);
    view->meshing.effort = random_int(seed, 0, 2);
    view->meshing.chunk_size = random_int(seed, 8, 40);
    view->paving.piece_length = random_real(seed, 10.0, 80.0);
}

scene wild_road(uint64_t *seed, const knoll_profile *slab)
{
    const double cells[] = {1.5, 3.7, 10.0, 30.0};
    const ground_kind kind = random_int(seed, 0, GROUND_KIND_COUNT - 1);
    scene view = scene_on(ground_create(kind, random_bits(seed), 41, 41));
    const double cell = view.land.field.cell_size = PICK(seed, cells);
    const double cell_z = view.land.field.cell_size_z = cell * random_real(seed, 0.7, 1.3);
    view.land.field.origin_x = 500.0;
    view.land.field.origin_z = -9000.0;
    if (random_int(seed, 0, 3) == 0)
        ground_add_holes(&view.land, random_bits(seed));
    choose_options(&view, seed);
    view.options.closed = random_int(seed, 0, 3) == 0;
    view.options.profile = random_int(seed, 0, 3) ? NULL : slab;
    point nodes[5];
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i].x = 500.0 + cell * random_real(seed, -4.0, 44.0);
        nodes[i].y = NAN;
        nodes[i].z = -9000.0 + cell_z * random_real(seed, -4.0, 44.0);
    }
    assert_ok(scene_fit(&view, nodes, COUNT_OF(nodes)));
    knoll_classify_options classes = KNOLL_CLASSIFY_OPTIONS_INIT;
    classes.bridge_height = 4.0;
    assert_ok(knoll_road_classify(view.road, &classes, NULL));
    return view;
}

scene tunnel_road(uint64_t *seed, const knoll_profile *slab)
{
    const double cells[] = {2.0, 3.7, 10.0, 30.0};
    const double cell = PICK(seed, cells);
    const double size = 48.0 * cell;
    const double steepness = random_real(seed, 0.5, 3.0);
    scene view = scene_on(ground_create(GROUND_NOISE, random_bits(seed), 49, 49));
    view.land.field.cell_size = cell;
    for (int z = 0; z < 49; z++)
        for (int x = 0; x < 49; x++)
            *ground_at(&view.land, x, z) +=
                (float)fmax(steepness * cell * (12.0 - fabs(x - 24.0)), 0.0);
    choose_options(&view, seed);
    view.options.profile = random_int(seed, 0, 3) ? NULL : slab;
    point nodes[] = {{0.04 * size, 0.0, 0.0}, {0.5 * size, NAN, 0.0}, {0.96 * size, 0.0, 0.0}};
    nodes[1].y = size * random_real(seed, -0.02, 0.01);
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        nodes[i].z = size * random_real(seed, 0.35, 0.65);
    assert_ok(scene_fit(&view, nodes, COUNT_OF(nodes)));
    knoll_classify_options classes = KNOLL_CLASSIFY_OPTIONS_INIT;
    classes.tunnel_depth = random_real(seed, 4.0, 9.0);
    classes.min_length = 10.0;
    assert_ok(knoll_road_classify(view.road, &classes, NULL));
    assert_true(view.info->tunnels >= 1);
    return view;
}
