#include "support/ground.h"

#include "support/check.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

/* From 0 up to 1, and unrelated to its neighbours. */
static double lattice(uint64_t seed, int64_t x, int64_t z)
{
    uint64_t state = random_bits(&seed) + (uint64_t)x;
    state = random_bits(&state) + (uint64_t)z;
    return random_real(&state, 0.0, 1.0);
}

static int64_t floor_divide(int64_t value, int64_t by)
{
    return value / by - (value % by < 0);
}

static double ease(double from, double to, double share)
{
    return from + (to - from) * share * share * (3.0 - 2.0 * share);
}

static double swell(uint64_t seed, int64_t x, int64_t z, int64_t period)
{
    const int64_t i = floor_divide(x, period);
    const int64_t j = floor_divide(z, period);
    const double across = (double)(x - i * period) / (double)period;
    const double down = (double)(z - j * period) / (double)period;
    return ease(ease(lattice(seed, i, j), lattice(seed, i + 1, j), across),
                ease(lattice(seed, i, j + 1), lattice(seed, i + 1, j + 1), across), down);
}

static double hills(uint64_t seed, int64_t x, int64_t z)
{
    return 24.0 * swell(seed, x, z, 29) + 5.0 * swell(seed + 1, x, z, 11) +
           swell(seed + 2, x, z, 3) - 10.0;
}

float ground_height(ground_kind kind, uint64_t seed, int64_t x, int64_t z)
{
    switch (kind) {
    case GROUND_HILLS:
        return (float)hills(seed, x, z);
    case GROUND_NOISE:
        return (float)(4.0 * lattice(seed, x, z));
    case GROUND_PLATEAUS:
        return (float)(20.0 * lattice(seed, floor_divide(x, 9), floor_divide(z, 7)));
    case GROUND_TERRACES:
        return (float)(0.5 * floor(hills(seed, x, z)));
    case GROUND_CLIFFS:
        return (float)(hills(seed, x, z) + (swell(seed + 3, x, z, 17) > 0.5 ? 90.0 : 0.0));
    case GROUND_SPIKES:
        return lattice(seed, x, z) < 0.01 ? (float)(80.0 * lattice(seed + 1, x, z) - 40.0) : 0.0F;
    default:
        return 0.0F;
    }
}

static float *new_samples(const knoll_heightfield *field)
{
    float *samples = calloc((size_t)(field->width * field->height), sizeof *samples);
    if (!samples)
        abort();
    return samples;
}

ground ground_create(ground_kind kind, uint64_t seed, int width, int height)
{
    ground land = {.field = KNOLL_HEIGHTFIELD_INIT};
    land.field.width = width;
    land.field.height = height;
    land.field.samples = land.heights = new_samples(&land.field);
    for (int z = 0; z < height; z++)
        for (int x = 0; x < width; x++)
            *ground_at(&land, x, z) = ground_height(kind, seed, x, z);
    return land;
}

void ground_destroy(ground *land)
{
    free(land->heights);
    free(land->floors);
    free(land->ceilings);
}

float *ground_at(const ground *land, int64_t x, int64_t z)
{
    return &land->heights[z * land->field.width + x];
}

bool ground_has_cell(const ground *land, int64_t x, int64_t z)
{
    return x >= 0 && z >= 0 && x + 1 < land->field.width && z + 1 < land->field.height &&
           !isnan(*ground_at(land, x, z) + *ground_at(land, x + 1, z) + *ground_at(land, x, z + 1) +
                  *ground_at(land, x + 1, z + 1));
}

static void erase(ground *land, int x, int z, int width, int height)
{
    for (int row = z; row < z + height && row < land->field.height; row++)
        for (int column = x; column < x + width && column < land->field.width; column++)
            *ground_at(land, column, row) = NAN;
}

void ground_add_holes(ground *land, uint64_t seed)
{
    const int count = random_int(&seed, 1, 2 + (int)(land->field.width * land->field.height / 100));
    for (int i = 0; i < count; i++) {
        const int x = random_int(&seed, 0, (int)land->field.width - 1);
        const int z = random_int(&seed, 0, (int)land->field.height - 1);
        const int length = random_int(&seed, 1, 8);
        switch (random_int(&seed, 0, 4)) {
        case 0:
            erase(land, x, z, length, random_int(&seed, 1, 8));
            break;
        case 1:
            erase(land, x, z, 1, 2 * length);
            break;
        case 2:
            erase(land, x, z, 1, 1);
            erase(land, x + 2, z + 2, 1, 1);
            break;
        case 3:
            erase(land, x + 2, z, 1, 1);
            erase(land, x, z + 2, 1, 1);
            break;
        default:
            erase(land, x, z, 1, 1);
        }
    }
}

void ground_add_limits(ground *land, uint64_t seed, float reach)
{
    land->field.floors = land->floors = new_samples(&land->field);
    land->field.ceilings = land->ceilings = new_samples(&land->field);
    for (int64_t i = 0; i < land->field.width * land->field.height; i++) {
        const float height = land->heights[i];
        const float room = reach * (float)random_int(&seed, 0, 3) / 3.0F;
        const int which = random_int(&seed, 0, 23);
        land->floors[i] = which == 0 || which == 1 ? height - room : NAN;
        land->ceilings[i] = which == 1 || which == 2 ? height + room : NAN;
    }
}

knoll_source ground_source(const ground *land)
{
    knoll_source source = KNOLL_SOURCE_INIT;
    assert_ok(knoll_heightfield_source(&land->field, &source, NULL));
    return source;
}
