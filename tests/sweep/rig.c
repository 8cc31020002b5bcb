#include "rig.h"

#include "support/random.h"

#include <math.h>
#include <string.h>

/* Twelve directions in turn, which need no libm. */
static const double COMPASS[12][2] = {{1, 0},       {0.8, 0.6},  {0.6, 0.8},  {0, 1},
                                      {-0.6, 0.8},  {-0.8, 0.6}, {-1, 0},     {-0.8, -0.6},
                                      {-0.6, -0.8}, {0, -1},     {0.6, -0.8}, {0.8, -0.6}};

rig rig_through(knoll_curve curve, const double *positions, size_t count)
{
    rig setup = {.node_count = count,
                 .point_count = 4,
                 .points = {{-1, -0.5}, {1, -0.5}, {1, 0.5}, {-1, 0.5}},
                 .path = KNOLL_PATH_OPTIONS_INIT,
                 .sweep = KNOLL_SWEEP_OPTIONS_INIT};
    setup.path.curve = curve;
    memcpy(setup.positions, positions, count * sizeof setup.positions[0]);
    for (size_t i = 0; i < RIG_NODES; i++)
        setup.scales[i][0] = setup.scales[i][1] = 1;
    return setup;
}

void rig_set_circle(rig *setup, size_t segments, double radius)
{
    setup->point_count = segments;
    for (size_t i = 0; i < segments; i++) {
        setup->points[i][0] = radius * cos(2 * PI * (double)i / (double)segments);
        setup->points[i][1] = radius * sin(2 * PI * (double)i / (double)segments);
    }
}

void rig_set_strip(rig *setup, double width)
{
    setup->open = true;
    setup->point_count = 2;
    memcpy(setup->points, (double[]){-width / 2, 0, width / 2, 0}, 2 * sizeof setup->points[0]);
}

static void place_node(rig *setup, route kind, size_t node, uint64_t *state)
{
    double *at = setup->positions[node];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = random_real(state, -6, 6);
    if (kind == ROUTE_GENTLE) {
        at[0] += 30.0 * (double)node;
    } else if (kind == ROUTE_LOOP) {
        at[0] += 60 * COMPASS[node * 12 / setup->node_count][0];
        at[2] += 60 * COMPASS[node * 12 / setup->node_count][1];
    } else if (kind == ROUTE_SHAFTS && node > 0) {
        memcpy(at, setup->positions[node - 1], sizeof setup->positions[0]);
        const int axis = random_int(state, 0, 2);
        at[axis] += random_real(state, 8, 20);
    } else if (kind == ROUTE_DOUBLING && node > 2 && random_int(state, 0, 1)) {
        memcpy(at, setup->positions[node - random_int(state, 1, 2)], sizeof setup->positions[0]);
    }
}

/* A star in either winding, which is mostly concave. */
static void draw_outline(rig *setup, uint64_t *state)
{
    const size_t step = random_int(state, 1, 4);
    const double mirror = random_int(state, 0, 1) ? 1 : -1;
    setup->point_count = 12 / step;
    for (size_t i = 0; i < setup->point_count; i++) {
        const double radius = random_real(state, 0.4, 1);
        setup->points[i][0] = radius * COMPASS[i * step][0] * mirror;
        setup->points[i][1] = radius * COMPASS[i * step][1];
    }
}

static void aim_handles(rig *setup)
{
    const size_t count = setup->node_count;
    for (size_t i = 0; i < count; i++) {
        const bool closed = setup->path.closed;
        const double *before = setup->positions[i > 0 || closed ? (i + count - 1) % count : i];
        const double *after = setup->positions[i + 1 < count || closed ? (i + 1) % count : i];
        for (int axis = 0; axis < 3; axis++) {
            setup->handles[i][3 + axis] = (after[axis] - before[axis]) / 6;
            setup->handles[i][axis] = -setup->handles[i][3 + axis];
        }
    }
}

rig rig_at_random(route kind, uint64_t seed)
{
    uint64_t state = seed * ROUTE_COUNT + kind;
    rig setup = RIG((knoll_curve)random_int(&state, 0, 2), 0, 0, 0);
    setup.node_count = random_int(&state, kind == ROUTE_GENTLE ? 2 : 4, 8);
    setup.path.framing = (knoll_framing)random_int(&state, 0, 1);
    setup.path.closed = kind == ROUTE_LOOP || (kind == ROUTE_TANGLE && seed % 4 == 0);
    setup.sweep.subdivision = (knoll_subdivision)random_int(&state, 0, 2);
    setup.sweep.rings_between = random_int(&state, 0, 6);
    setup.sweep.spacing = random_real(&state, 1, 5);
    setup.sweep.tolerance = random_real(&state, 0.01, 0.1);
    const bool rolled = random_int(&state, 0, 1);
    const bool scaled = random_int(&state, 0, 1);
    for (size_t i = 0; i < setup.node_count; i++) {
        place_node(&setup, kind, i, &state);
        setup.rolls[i] = rolled ? random_real(&state, -0.5, 0.5) : 0;
        for (int axis = 0; scaled && axis < 2; axis++)
            setup.scales[i][axis] = random_real(&state, 0.5, 1.5);
    }
    aim_handles(&setup);
    draw_outline(&setup, &state);
    return setup;
}

knoll_status rig_try_path(const rig *setup, knoll_path **path, knoll_error *error)
{
    const knoll_path_nodes nodes = {
        sizeof nodes,
        setup->node_count,
        (const double *)setup->positions,
        setup->rolls,
        (const double *)setup->scales,
        setup->path.curve == KNOLL_CURVE_BEZIER ? (const double *)setup->handles : NULL};
    knoll_path_options options = setup->path;
    options.allocator = setup->sweep.allocator;
    return knoll_path_create(&nodes, &options, path, error);
}

static knoll_status try_profile(const rig *setup, knoll_profile **profile, knoll_error *error)
{
    knoll_outline outline = KNOLL_OUTLINE_INIT;
    outline.count = setup->point_count;
    outline.points = (const double *)setup->points;
    outline.open = setup->open;
    knoll_profile_options options = KNOLL_PROFILE_OPTIONS_INIT;
    options.allocator = setup->sweep.allocator;
    return knoll_profile_create(&outline, 1, &options, profile, error);
}

knoll_status rig_try_sweep(const rig *setup, knoll_mesh **mesh, knoll_sweep_report *report,
                           knoll_error *error)
{
    knoll_path *path = NULL;
    knoll_profile *profile = NULL;
    knoll_status status = rig_try_path(setup, &path, error);
    if (status == KNOLL_OK)
        status = try_profile(setup, &profile, error);
    if (status == KNOLL_OK)
        status = knoll_sweep(path, profile, &setup->sweep, mesh, report, error);
    knoll_profile_destroy(profile);
    knoll_path_destroy(path);
    return status;
}

knoll_path *rig_path(const rig *setup)
{
    knoll_path *path = NULL;
    assert_ok(rig_try_path(setup, &path, NULL));
    return path;
}

knoll_profile *rig_profile(const rig *setup)
{
    knoll_profile *profile = NULL;
    assert_ok(try_profile(setup, &profile, NULL));
    return profile;
}

knoll_mesh *rig_sweep(const rig *setup, knoll_sweep_report *report)
{
    knoll_mesh *mesh = NULL;
    knoll_error error;
    if (rig_try_sweep(setup, &mesh, report, &error) != KNOLL_OK)
        fail_msg("%s", error.message);
    return mesh;
}

solid rig_measure(const rig *setup, knoll_sweep_report *report)
{
    knoll_mesh *mesh = rig_sweep(setup, report);
    const solid body = measure_solid(mesh);
    knoll_mesh_destroy(mesh);
    return body;
}

knoll_path_frame frame_at(const knoll_path *path, double distance)
{
    knoll_path_frame frame = KNOLL_PATH_FRAME_INIT;
    assert_ok(knoll_path_frame_at(path, distance, &frame, NULL));
    return frame;
}

size_t vertex_at(const knoll_mesh *mesh, const float position[3], float reach)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i;
        if (fabsf(at[0] - position[0]) <= reach && fabsf(at[1] - position[1]) <= reach &&
            fabsf(at[2] - position[2]) <= reach)
            return i;
    }
    fail_msg("no vertex at (%g, %g, %g)", position[0], position[1], position[2]);
    return 0;
}
