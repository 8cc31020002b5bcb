/* The scans in plain C, which define the result, and the choice of a faster version. */
#include "simplify/scan.h"

#if defined(KN_HAS_AVX2_SCANNER) && defined(_MSC_VER)
#include <intrin.h>
#endif

static kn_miss worst_miss(const kn_band *band, kn_point a, kn_point b, kn_point c)
{
    const kn_raster raster = kn_raster_of(a, b, c);
    const float per_area = 1.0F / (float)raster.doubled_area;
    const float at_a = a.y - band->base;
    const float towards_b = (b.y - a.y) * per_area;
    const float towards_c = (c.y - a.y) * per_area;

    kn_miss worst = {-INFINITY, 0, 0};
    for (int32_t x = raster.first_x; x <= raster.last_x; x++) {
        for (int32_t z = raster.first_z; z <= raster.last_z; z++) {
            int32_t weights[3];
            if (!kn_raster_weights(&raster, x, z, weights))
                continue;
            const float y = at_a + ((float)weights[1] * towards_b + (float)weights[2] * towards_c);
            const float above = y - band->highs[z * band->stride + x];
            const float below = band->lows[z * band->stride + x] - y;
            const float distance = above > below ? above : below;
            if (distance > worst.distance)
                worst = (kn_miss){distance, (int16_t)x, (int16_t)z};
        }
    }
    return worst;
}

static void fit_triangle(const kn_band *band, kn_point apex, kn_point b, kn_point c,
                         kn_interval *heights)
{
    const kn_raster raster = kn_raster_of(apex, b, c);
    const float area = (float)raster.doubled_area;
    const float share_b = (b.y - band->base) / area;
    const float share_c = (c.y - band->base) / area;

    for (int32_t z = raster.first_z; z <= raster.last_z; z++) {
        for (int32_t x = raster.first_x; x <= raster.last_x; x++) {
            int32_t weights[3];
            if (!kn_raster_weights(&raster, x, z, weights) || weights[0] == 0)
                continue;
            const float from_rim = (float)weights[1] * share_b + (float)weights[2] * share_c;
            const float leverage = area / (float)weights[0];
            const float low = (band->lows[z * band->stride + x] - from_rim) * leverage;
            const float high = (band->highs[z * band->stride + x] - from_rim) * leverage;
            heights->low = low > heights->low ? low : heights->low;
            heights->high = high < heights->high ? high : heights->high;
        }
    }
}

static bool fit_apex(const kn_band *band, kn_point apex, const kn_point *rim, uint32_t triangles,
                     kn_interval *heights)
{
    for (uint32_t i = 0; i < triangles; i++) {
        fit_triangle(band, apex, rim[i], rim[i + 1], heights);
        if (heights->low > heights->high)
            return false;
    }
    return true;
}

/* Of two triangles that share the witness, the later counts. */
static void fit_witness(const kn_band *band, kn_point apex, const kn_point *rim, uint32_t triangles,
                        kn_point witness, kn_interval *heights)
{
    for (uint32_t i = triangles; i-- > 0;) {
        const int32_t weight_b = kn_doubled_area(apex, witness, rim[i + 1]);
        const int32_t weight_c = kn_doubled_area(apex, rim[i], witness);
        if (weight_b < 0 || weight_c < 0)
            continue;
        const int32_t area = kn_doubled_area(apex, rim[i], rim[i + 1]);
        if (area <= weight_b + weight_c)
            return;
        const float leverage = 1.0F / (float)(area - weight_b - weight_c);
        const float from_rim = (float)weight_b * (rim[i].y - band->base) +
                               (float)weight_c * (rim[i + 1].y - band->base);
        const int32_t sample = witness.z * band->stride + witness.x;
        const float low = (band->lows[sample] * (float)area - from_rim) * leverage;
        const float high = (band->highs[sample] * (float)area - from_rim) * leverage;
        heights->low = low > heights->low ? low : heights->low;
        heights->high = high < heights->high ? high : heights->high;
        return;
    }
}

static float screen_site(const kn_band *band, const kn_point *rim, uint32_t triangles,
                         const kn_point *witnesses, kn_point apex)
{
    for (uint32_t i = 0; i < triangles; i++)
        if (!kn_is_sound(apex, rim[i], rim[i + 1]))
            return -1.0F;
    const int32_t sample = apex.z * band->stride + apex.x;
    kn_interval heights = {band->lows[sample], band->highs[sample]};
    for (int i = 0; i < KN_WITNESS_COUNT; i++)
        fit_witness(band, apex, rim, triangles, witnesses[i], &heights);
    return heights.high - heights.low;
}

static void screen_sites(const kn_band *band, const kn_point *rim, uint32_t triangles,
                         const kn_sites *sites, float rooms[KN_SITE_COUNT])
{
    for (int i = 0; i < KN_SITE_COUNT; i++)
        rooms[i] = screen_site(band, rim, triangles, sites->witnesses,
                               (kn_point){(int16_t)sites->x[i], (int16_t)sites->z[i], 0.0F});
}

static bool triangle_holds_at_centres(const kn_band *band, kn_point a, kn_point b, kn_point c)
{
    const kn_raster raster = kn_raster_of_centres(a, b, c);
    const float per_area = 2.0F / (float)raster.doubled_area;
    const float towards_b = (b.y - a.y) * per_area;
    const float towards_c = (c.y - a.y) * per_area;
    const float most = 2.0F * band->centre_reach;

    /* Twice the heights above a's, so that the diagonals' ends need only be added. */
    for (int32_t z = raster.first_z; z <= raster.last_z; z++) {
        for (int32_t x = raster.first_x; x <= raster.last_x; x++) {
            int32_t weights[3];
            if (!kn_raster_weights(&raster, x, z, weights))
                continue;
            const float *below = band->heights + (ptrdiff_t)z * band->height_stride + x;
            const float *above = below - band->height_stride;
            const float y = (float)weights[1] * towards_b + (float)weights[2] * towards_c;
            const float one = y - ((above[-1] - a.y) + (below[0] - a.y));
            const float other = y - ((above[0] - a.y) + (below[-1] - a.y));
            if ((one > most && other > most) || (one < -most && other < -most))
                return false;
        }
    }
    return true;
}

static bool holds_at_centres(const kn_band *band, kn_point apex, const kn_point *rim,
                             uint32_t triangles)
{
    for (uint32_t i = 0; i < triangles; i++)
        if (!triangle_holds_at_centres(band, apex, rim[i], rim[i + 1]))
            return false;
    return true;
}

const kn_scanner KN_SCANNER_SCALAR = {"scalar", worst_miss, fit_apex, screen_sites,
                                      holds_at_centres};

#if defined(KN_HAS_AVX2_SCANNER) && defined(_MSC_VER)
static bool has_avx2(void)
{
    int basic[4];
    int extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    const int avx_and_xgetbv = 1 << 28 | 1 << 27;
    const unsigned saves_wide_registers = 6;
    return (basic[2] & avx_and_xgetbv) == avx_and_xgetbv && (extended[1] & 1 << 5) != 0 &&
           (_xgetbv(0) & saves_wide_registers) == saves_wide_registers;
}
#elif defined(KN_HAS_AVX2_SCANNER)
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2");
}
#endif

const kn_scanner *kn_scanner_choose(knoll_simd simd)
{
    if (simd == KNOLL_SIMD_NONE)
        return &KN_SCANNER_SCALAR;
#ifdef KN_HAS_AVX2_SCANNER
    if (has_avx2())
        return &KN_SCANNER_AVX2;
#endif
    return &KN_SCANNER_SCALAR;
}

const char *knoll_simd_name(void)
{
    return kn_scanner_choose(KNOLL_SIMD_AUTO)->name;
}
