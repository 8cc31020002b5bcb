/* Ray casts on a tree of levels, against testing one plain chunk's triangles one by one. */
#include "stop.h"
#include "suites.h"
#include "support/random.h"
#include "table.h"
#include "timing.h"

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 4097,
    RAYS = 100000,
    SLOW_RAYS = 500
};

static void cross(const double a[3], const double b[3], double product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Moeller and Trumbore's test in doubles, with its early ways out. */
static double test_each_triangle(const knoll_mesh *mesh, const knoll_ray *ray)
{
    double nearest = INFINITY;
    for (const uint32_t *at = mesh->indices; at < mesh->indices + mesh->index_count; at += 3) {
        double ab[3], ac[3], from[3], p[3], q[3];
        for (size_t axis = 0; axis < 3; axis++) {
            const double a = mesh->positions[3 * (size_t)at[0] + axis];
            ab[axis] = mesh->positions[3 * (size_t)at[1] + axis] - a;
            ac[axis] = mesh->positions[3 * (size_t)at[2] + axis] - a;
            from[axis] = ray->origin[axis] - mesh->origin[axis] - a;
        }
        cross(ray->direction, ac, p);
        const double inverse = 1.0 / dot(ab, p), u = dot(from, p) * inverse;
        if (!(u >= 0.0 && u <= 1.0))
            continue;
        cross(from, ab, q);
        const double v = dot(ray->direction, q) * inverse, distance = dot(ac, q) * inverse;
        if (v >= 0.0 && u + v <= 1.0 && distance >= 0.0 && distance < nearest)
            nearest = distance;
    }
    return nearest;
}

/* From the camera, every way between level and 45 degrees down, in no order. */
static knoll_ray *make_rays(const double camera[3])
{
    knoll_ray *rays = malloc(RAYS * sizeof *rays);
    if (!rays)
        stop("out of memory for the rays");
    uint64_t seed = 1;
    for (int i = 0; i < RAYS; i++) {
        const double angle = random_real(&seed, 0.0, 6.283185307179586);
        rays[i] = (knoll_ray){sizeof *rays,
                              {camera[0], camera[1], camera[2]},
                              {cos(angle), -random_real(&seed, 0.0, 1.0), sin(angle)},
                              INFINITY};
    }
    return rays;
}

static void time_rays(const knoll_lod *lod, const knoll_mesh *plain, const knoll_ray *rays,
                      int repeats, table *figures, int row)
{
    double fast = NAN, slow = NAN;
    int hits = 0;
    for (int repeat = 0; repeat < repeats; repeat++) {
        knoll_hit hit = KNOLL_HIT_INIT;
        knoll_error error;
        double start = seconds_now();
        for (int i = 0; i < RAYS; i++) {
            stop_on_failure(knoll_lod_cast_ray(lod, &rays[i], &hit, &error), &error);
            hits += hit.is_hit;
        }
        keep_best_time(&fast, start);
        start = seconds_now();
        for (int i = 0; i < SLOW_RAYS; i++)
            if (test_each_triangle(plain, &rays[i]) < 0.0)
                stop("a hit lies behind its ray");
        keep_best_time(&slow, start);
    }
    table_set(figures, row, "frame", "triangles", 0, (double)knoll_lod_get_frame(lod)->triangles);
    table_set(figures, row, "cast", "% hit", 1, 100.0 * hits / RAYS / repeats);
    table_set(figures, row, "cast", "ns", 0, 1e9 * fast / RAYS);
    table_set(figures, row, "one by one", "us", 1, 1e6 * slow / SLOW_RAYS);
    table_set(figures, row, "one by one", "times", 0, slow / SLOW_RAYS / (fast / RAYS));
}

static void measure(const bench_settings *settings, const bench_case *subject, table *figures,
                    int row)
{
    float *heights = case_mirrored_heights(subject, SIDE);
    knoll_heightfield field = subject->field;
    field.samples = heights;
    field.width = field.height = SIDE;
    knoll_error error;
    knoll_source source = KNOLL_SOURCE_INIT;
    stop_on_failure(knoll_heightfield_source(&field, &source, &error), &error);

    knoll_terrain_options options = case_options(subject, settings, settings->efforts[0].effort);
    options.normals = KNOLL_NORMALS_SAMPLES;
    knoll_lod_options levels = KNOLL_LOD_OPTIONS_INIT;
    levels.terrain = &options;
    knoll_lod_camera view = KNOLL_LOD_CAMERA_INIT;
    const size_t middle = 1800;
    view.position[0] = source.origin_x + (double)middle * source.cell_size;
    view.position[1] = fmax(heights[middle * SIDE + middle], 0.0) + 50.0 * source.cell_size;
    view.position[2] = source.origin_z + (double)middle * source.cell_size;
    knoll_lod *lod;
    stop_on_failure(knoll_lod_create(&source, &levels, &lod, &error), &error);
    stop_on_failure(knoll_lod_update(lod, &view, KNOLL_UNTIL_DONE, &error), &error);

    options.keep = 1.0;
    knoll_chunk_builder *builder;
    knoll_mesh *plain;
    const int64_t below = (int64_t)middle / CASE_CHUNK_SIZE;
    stop_on_failure(knoll_chunk_builder_create(&source, &options, &builder, &error), &error);
    stop_on_failure(knoll_chunk_builder_build(builder, below, below, &plain, &error), &error);
    knoll_ray *rays = make_rays(view.position);
    time_rays(lod, plain, rays, settings->repeats, figures, row);
    free(rays);
    knoll_mesh_destroy(plain);
    knoll_chunk_builder_destroy(builder);
    knoll_lod_destroy(lod);
    free(heights);
}

void suite_rays(const bench_settings *settings, const case_list *list)
{
    table *figures = table_create(
        "A ray on the map mirrored to 4,097 squared, and on a plain chunk, triangle by triangle",
        list);
    for (int row = 0; row < list->count; row++)
        measure(settings, &list->cases[row], figures, row);
    table_print_and_destroy(figures);
}
