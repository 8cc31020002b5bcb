#include "scene.h"
#include "support/fingerprint.h"
#include "support/random.h"

#define PICK(seed, array) ((array)[random_int(seed, 0, COUNT_OF(array) - 1)])

/* Returns the first fault that it finds, or NULL. */
typedef const char *(*check_fn)(const scene *view, uint64_t seed);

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

/* Its nodes lie anywhere, so it has hairpins and crossings, and may leave the map. */
static scene wild_road(uint64_t *seed, const knoll_profile *slab)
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

/* It bends gently through a rough ridge. */
static scene tunnel_road(uint64_t *seed, const knoll_profile *slab)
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

static void assert_always(scene (*make)(uint64_t *, const knoll_profile *), check_fn check,
                          int first, int end)
{
    knoll_profile *slab;
    assert_ok(knoll_profile_create_shape(KNOLL_SHAPE_BOX, 5.0, 0.4, NULL, &slab, NULL));
    int failures = 0;
    for (int round = first; round < end; round++) {
        uint64_t seed = round;
        scene view = make(&seed, slab);
        scene_dig(&view);
        scene_mesh(&view);
        const char *fault = check(&view, seed);
        if (fault)
            print_error("seed %d, cell %g, bound %g, convention %d: %s\n", round,
                        view.land.field.cell_size, view.meshing.max_error,
                        (int)view.options.convention, fault);
        failures += fault != NULL;
        scene_destroy(&view);
    }
    knoll_profile_destroy(slab);
    assert_int_equal(failures, 0);
}

static point point_on(const face *triangle, uint64_t *seed)
{
    const point *p = triangle->corners;
    const double u = random_real(seed, 0.0, 1.0);
    const double v = random_real(seed, 0.0, 1.0 - u);
    const double w = 1.0 - u - v;
    return (point){u * p[0].x + v * p[1].x + w * p[2].x, u * p[0].y + v * p[1].y + w * p[2].y,
                   u * p[0].z + v * p[1].z + w * p[2].z};
}

static bool looks_up(const point p[3])
{
    const point u = {p[1].x - p[0].x, p[1].y - p[0].y, p[1].z - p[0].z};
    const point v = {p[2].x - p[0].x, p[2].y - p[0].y, p[2].z - p[0].z};
    return u.z * v.x - u.x * v.z > hypot(u.y * v.z - u.z * v.y, u.x * v.y - u.y * v.x);
}

/* Whether the lowest footing under a point is in the ground, if there is any ground. */
static bool stands_in_the_ground(const scene *view, point at)
{
    const double land = terrain_height(view, at);
    for (size_t i = 0; i < 3 * view->road_faces.count && at.y > land; i++) {
        const point p = view->road_faces.faces[i / 3].corners[i % 3];
        at.y = fabs(p.x - at.x) + fabs(p.z - at.z) < 1e-3 ? fmin(p.y, at.y) : at.y;
    }
    return !(at.y > land);
}

static const char *check_road_and_ground(const scene *view, uint64_t seed)
{
    for (size_t i = 0; i < view->road_faces.count; i++) {
        const face *triangle = &view->road_faces.faces[i];
        const point *p = triangle->corners;
        const point at = point_on(triangle, &seed);
        if (triangle->material == KNOLL_MATERIAL_SIDE && looks_up(p) &&
            terrain_height(view, at) > at.y)
            return "the ground pokes through";
        /* An upright edge of a wall or a pier. */
        for (int k = 0; k < 3 && triangle->material == KNOLL_MATERIAL_FOOTING; k++) {
            const point a = p[k];
            const point b = p[(k + 1) % 3];
            const bool is_wall = fabs(a.y - b.y) > 0.41 && a.x == b.x && a.z == b.z;
            if (is_wall && !stands_in_the_ground(view, a.y < b.y ? a : b))
                return "a footing floats";
        }
    }
    return NULL;
}

/* The checker knows glTF's axes alone. */
static const char *check_terrain_in_gltf(const scene *view, uint64_t seed)
{
    (void)seed;
    static verdict found;
    knoll_terrain_options options = view->meshing;
    options.convention = KNOLL_CONVENTION_GLTF;
    knoll_terrain *terrain;
    assert_ok(knoll_terrain_create_from_source(knoll_earthworks_source(view->works), &options,
                                               &terrain, NULL));
    found = check_terrain(terrain, &view->dug, &options);
    knoll_terrain_destroy(terrain);
    return found.fault[0] ? found.fault : NULL;
}

static size_t count_shared_vertices(const knoll_mesh *one, const knoll_mesh *other)
{
    size_t count = 0;
    for (size_t i = 0; i < one->vertex_count; i++) {
        bool is_shared = false;
        for (size_t k = 0; k < other->vertex_count && !is_shared; k++) {
            const float *a = one->positions + 3 * i;
            const float *b = other->positions + 3 * k;
            is_shared = a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
        }
        count += is_shared;
    }
    return count;
}

static const char *check_joins(const scene *view, uint64_t seed)
{
    (void)seed;
    const size_t count = knoll_roadway_piece_count(view->roadway);
    for (size_t i = 0; i + 1 < count + view->options.closed; i++) {
        const knoll_road_piece *one = knoll_roadway_piece(view->roadway, i);
        const knoll_road_piece *next = knoll_roadway_piece(view->roadway, (i + 1) % count);
        assert_memory_equal(one->mesh->origin, next->mesh->origin, sizeof(double[3]));
        assert_near(one->stretch.to, i + 1 < count ? next->stretch.from : view->info->length, 0.0);
        /* Each corner of the slab has two vertices, and the road's profile has more. */
        if (count_shared_vertices(one->mesh, next->mesh) < 8)
            return "pieces do not join";
    }
    return NULL;
}

static hit look(const scene *view, point from, point to)
{
    const hit land = first_hit(&view->terrain_faces, from, to);
    const hit road = first_hit(&view->road_faces, from, to);
    return land.share < road.share ? land : road;
}

static const char *check_lanes(const scene *view, uint64_t seed)
{
    const double lane = view->options.width * random_real(&seed, -0.3, 0.3);
    for (int i = 0; i + 2 < view->info->length; i += 2)
        if (look(view, road_point(view, i, lane, 1.6), road_point(view, i + 2, lane, 1.6)).share <=
            1)
            return "the lane is blocked";
    return NULL;
}

/* Each ray starts in the open air, and ends well under the ground and the road. */
static const char *check_mouths(const scene *view, uint64_t seed)
{
    const double reach = view->land.field.cell_size + view->options.width;
    for (size_t i = 1; i < view->info->stretch_count; i++) {
        const knoll_stretch *after = &view->info->stretches[i];
        const double outward = after->kind == KNOLL_STRETCH_TUNNEL ? -1.0 : 1.0;
        for (int ray = 0; ray < 150; ray++) {
            const double back = outward * random_real(&seed, 2.0, 8.0);
            const double rise = ray % 2 ? random_real(&seed, 2.0, 4.0) : 2000.0;
            const point eye = road_point(view, after->from + back, 0.0, rise);
            point aim = road_point(view, after->from, 0.0, ray % 2 ? -2.0 : -100.0);
            aim.x += random_real(&seed, -reach, reach);
            aim.z += random_real(&seed, -reach, reach);
            aim.y += ray % 4 == 3 ? 10.0 : 0.0;
            const hit first = look(view, eye, aim);
            if (first.is_back)
                return ray % 2 ? "a back face shows from the road" : "a back face shows from above";
            if (first.share > 1.0 && ray % 2 == 0)
                return "a ray falls through the map";
        }
    }
    return NULL;
}

static void test_the_road_lies_over_the_ground_and_stands_in_it(void **state)
{
    (void)state;
    assert_always(wild_road, check_road_and_ground, 0, 30);
}

static void test_the_terrain_guarantees_hold_against_the_changed_heights(void **state)
{
    (void)state;
    assert_always(wild_road, check_terrain_in_gltf, 0, 15);
    assert_always(tunnel_road, check_terrain_in_gltf, 0, 15);
}

static void test_pieces_join_exactly(void **state)
{
    (void)state;
    assert_always(wild_road, check_joins, 0, 8);
    assert_always(tunnel_road, check_joins, 0, 3);
}

static void test_tunnels_are_open_from_end_to_end(void **state)
{
    (void)state;
    assert_always(tunnel_road, check_lanes, 40, 75);
}

static void test_portals_hide_the_underside_of_the_map(void **state)
{
    (void)state;
    assert_always(tunnel_road, check_mouths, 40, 50);
    assert_always(tunnel_road, check_mouths, 135, 175);
}

static void test_the_bytes_are_the_same_everywhere(void **state)
{
    (void)state;
    uint64_t hash = 0;
    for (uint64_t round = 0; round < 6; round++) {
        uint64_t seed = round;
        scene view = round % 2 ? tunnel_road(&seed, NULL) : wild_road(&seed, NULL);
        scene_dig(&view);
        scene_mesh(&view);
        for (size_t i = 0; i < knoll_terrain_chunk_count(view.terrain); i++)
            hash = add_chunk_fingerprint(hash, knoll_terrain_chunk(view.terrain, i));
        for (size_t i = 0; i < knoll_roadway_piece_count(view.roadway); i++)
            hash = 31 * hash + mesh_fingerprint(knoll_roadway_piece(view.roadway, i)->mesh);
        scene_destroy(&view);
    }
    assert_int_equal(hash, 0x6ecd641681076b1eU);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_road_lies_over_the_ground_and_stands_in_it),
        cmocka_unit_test(test_the_terrain_guarantees_hold_against_the_changed_heights),
        cmocka_unit_test(test_pieces_join_exactly),
        cmocka_unit_test(test_tunnels_are_open_from_end_to_end),
        cmocka_unit_test(test_portals_hide_the_underside_of_the_map),
        cmocka_unit_test(test_the_bytes_are_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
