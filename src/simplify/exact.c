#include "simplify/exact.h"

#include <stdlib.h>

/* Each product is exact, so on level ground, or any plane through the samples, so is the height. */
static double height_at(const int32_t weights[3], kn_point a, kn_point b, kn_point c)
{
    return (weights[0] * (double)a.y + weights[1] * (double)b.y + weights[2] * (double)c.y) /
           (weights[0] + weights[1] + weights[2]);
}

bool kn_exact_miss(const kn_patch *patch, kn_point a, kn_point b, kn_point c, kn_miss *worst)
{
    const kn_raster raster = kn_raster_of(a, b, c);
    double most = 0.0;
    for (int32_t z = raster.first_z; z <= raster.last_z && z < patch->cells_z; z++) {
        for (int32_t x = raster.first_x; x <= raster.last_x && x < patch->cells_x; x++) {
            int32_t weights[3];
            if (!kn_raster_weights(&raster, x, z, weights))
                continue;
            double low;
            double high;
            kn_patch_band(patch, kn_patch_index(patch, x, z), &low, &high);
            const double y = height_at(weights, a, b, c);
            const double distance = y > high ? y - high : low - y;
            if (distance > most) {
                most = distance;
                *worst = (kn_miss){(float)distance, (int16_t)x, (int16_t)z};
            }
        }
    }
    return most > 0.0;
}

double kn_exact_error(const kn_patch *patch, kn_point a, kn_point b, kn_point c)
{
    const kn_raster raster = kn_raster_of(a, b, c);
    double most = 0.0;
    for (int32_t z = raster.first_z; z <= raster.last_z; z++) {
        for (int32_t x = raster.first_x; x <= raster.last_x; x++) {
            int32_t weights[3];
            if (!kn_raster_weights(&raster, x, z, weights))
                continue;
            const double error = fabs(height_at(weights, a, b, c) - kn_patch_height(patch, x, z));
            most = error > most ? error : most;
        }
    }
    return most;
}

double kn_exact_edge_error(const kn_patch *patch, kn_point from, kn_point to)
{
    const int32_t cells = abs(to.x - from.x) + abs(to.z - from.z);
    const ptrdiff_t step = kn_patch_index(patch, (to.x - from.x) / cells, (to.z - from.z) / cells);
    const float *heights = patch->heights + kn_patch_index(patch, from.x, from.z);
    double most = 0.0;
    for (int32_t i = 1; i < cells; i++) {
        const double error = fabs((cells - i) * (double)from.y + i * (double)to.y -
                                  cells * (double)heights[i * step]);
        most = error > most ? error : most;
    }
    return most / cells;
}
