#include "simplify/between.h"

#include "simplify/scan.h"

#define CENTRE_BOUNDS 2.0

/* Narrower, that is, than half of a cell cut along its diagonal. */
static bool is_narrow(kn_point a, kn_point b, kn_point c)
{
    const int64_t area = kn_doubled_area(a, b, c);
    return 2 * area * area < kn_longest_squared_side(a, b, c);
}

static bool holds_at_centre(const kn_patch *patch, int32_t x, int32_t z, double y)
{
    const float *corner = patch->heights + kn_patch_index(patch, x, z);
    const double one = y - 0.5 * ((double)corner[0] + corner[patch->stride + 1]);
    const double other = y - 0.5 * ((double)corner[1] + corner[patch->stride]);
    const double most = CENTRE_BOUNDS * patch->max_error;
    return (one <= most || other <= most) && (one >= -most || other >= -most);
}

static kn_point doubled(kn_point point)
{
    return (kn_point){(int16_t)(2 * point.x), (int16_t)(2 * point.z), point.y};
}

bool kn_holds_between_samples(const kn_patch *patch, kn_point a, kn_point b, kn_point c)
{
    if (!is_narrow(a, b, c))
        return true;

    /* On a grid twice as fine, the centres are the samples with odd numbers. */
    const kn_raster raster = kn_raster_of(doubled(a), doubled(b), doubled(c));
    for (int32_t z = raster.first_z; z <= raster.last_z; z += 2) {
        for (int32_t x = raster.first_x; x <= raster.last_x; x += 2) {
            int32_t weights[3];
            if (kn_raster_weights(&raster, x, z, weights) &&
                !holds_at_centre(patch, x / 2, z / 2, kn_weighted_height(weights, a, b, c)))
                return false;
        }
    }
    return true;
}
