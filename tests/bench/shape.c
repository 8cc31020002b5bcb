#include "shape.h"

#include <math.h>

#define SLIVER_RATIO 20.0

/* x and z are whole cells from the map's first sample, so the areas below are exact. */
typedef struct point {
    double x, y, z;
} point;

static point corner_of(const bench_case *subject, const knoll_chunk *chunk, uint32_t index)
{
    const float *position = &chunk->mesh->positions[3 * chunk->mesh->indices[index]];
    return (point){
        (double)(chunk->x * CASE_CHUNK_SIZE) + round(position[0] / subject->field.cell_size),
        position[1],
        (double)(chunk->z * CASE_CHUNK_SIZE) + round(position[2] / subject->field.cell_size_z)};
}

/* Positive for a triangle that faces up. */
static double doubled_area(point a, point b, point c)
{
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

static double squared_length(point a, point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static bool is_sliver(point a, point b, point c)
{
    const double longest =
        fmax(squared_length(a, b), fmax(squared_length(b, c), squared_length(c, a)));
    return longest > SLIVER_RATIO * doubled_area(a, b, c);
}

static double miss_at_centre(const bench_case *subject, int64_t x, int64_t z, double y)
{
    const float *north = &subject->heights[z * subject->field.width + x];
    const float *south = north + subject->field.width;
    const double one = ((double)north[0] + south[1]) / 2.0;
    const double other = ((double)north[1] + south[0]) / 2.0;
    return fmax(y - fmax(one, other), fmin(one, other) - y);
}

static double worst_centre_under(const bench_case *subject, point a, point b, point c)
{
    const int64_t first_x = (int64_t)fmin(a.x, fmin(b.x, c.x));
    const int64_t first_z = (int64_t)fmin(a.z, fmin(b.z, c.z));
    const int64_t end_x = (int64_t)fmax(a.x, fmax(b.x, c.x));
    const int64_t end_z = (int64_t)fmax(a.z, fmax(b.z, c.z));
    double worst = 0.0;
    for (int64_t z = first_z; z < end_z; z++) {
        for (int64_t x = first_x; x < end_x; x++) {
            const point centre = {(double)x + 0.5, 0.0, (double)z + 0.5};
            const double at_a = doubled_area(centre, b, c);
            const double at_b = doubled_area(a, centre, c);
            const double at_c = doubled_area(a, b, centre);
            if (at_a < 0.0 || at_b < 0.0 || at_c < 0.0)
                continue;
            const double y = (at_a * a.y + at_b * b.y + at_c * c.y) / (at_a + at_b + at_c);
            worst = fmax(worst, miss_at_centre(subject, x, z, y));
        }
    }
    return worst;
}

terrain_shape shape_measure(const bench_case *subject, const knoll_terrain *terrain)
{
    terrain_shape shape = {0.0, 0.0, 0.0};
    for (size_t i = 0; i < knoll_terrain_chunk_count(terrain); i++) {
        const knoll_chunk *chunk = knoll_terrain_chunk(terrain, i);
        for (uint32_t index = 0; index < chunk->mesh->index_count; index += 3) {
            const point a = corner_of(subject, chunk, index);
            const point b = corner_of(subject, chunk, index + 1);
            const point c = corner_of(subject, chunk, index + 2);
            shape.triangles++;
            shape.slivers += is_sliver(a, b, c);
            shape.centre_error = fmax(shape.centre_error, worst_centre_under(subject, a, b, c));
        }
    }
    return shape;
}
