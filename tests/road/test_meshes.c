#include "seeded_roads.h"
#include "support/random.h"

/* Returns the first fault that it finds, or NULL. */
typedef const char *(*check_fn)(const scene *view, uint64_t seed);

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_road_lies_over_the_ground_and_stands_in_it),
        cmocka_unit_test(test_the_terrain_guarantees_hold_against_the_changed_heights),
        cmocka_unit_test(test_pieces_join_exactly),
        cmocka_unit_test(test_tunnels_are_open_from_end_to_end),
        cmocka_unit_test(test_portals_hide_the_underside_of_the_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
