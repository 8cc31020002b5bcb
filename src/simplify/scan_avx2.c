/* The vector scans, eight samples at a time. */
#include "simplify/scan.h"

#ifdef KN_HAS_AVX2_SCANNER

#include <immintrin.h>

#ifdef __GNUC__
#define KERNEL __attribute__((target("avx2"))) static inline
#else
#define KERNEL static inline
#endif

#define LANES 8
typedef __m256 lanes;

#define lanes_of _mm256_set1_ps
#define lanes_load _mm256_loadu_ps
#define lanes_store _mm256_storeu_ps
#define lanes_add _mm256_add_ps
#define lanes_subtract _mm256_sub_ps
#define lanes_multiply _mm256_mul_ps
#define lanes_divide _mm256_div_ps
#define lanes_max _mm256_max_ps
#define lanes_min _mm256_min_ps
#define lanes_or _mm256_or_ps
#define lanes_unless _mm256_andnot_ps
#define lanes_select _mm256_blendv_ps
#define lanes_first _mm256_cvtss_f32
#define lanes_above(a, b) _mm256_cmp_ps(a, b, _CMP_GT_OQ)

KERNEL lanes lanes_spread_max(lanes values)
{
    values = _mm256_max_ps(values, _mm256_permute2f128_ps(values, values, 1));
    values = _mm256_max_ps(values, _mm256_shuffle_ps(values, values, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_max_ps(values, _mm256_shuffle_ps(values, values, _MM_SHUFFLE(2, 3, 0, 1)));
}

/* Eight plain loads are as fast as the instruction, and on some processors much faster. */
KERNEL lanes lanes_gather(const float *values, lanes numbers)
{
    int32_t n[LANES];
    _mm256_storeu_si256((__m256i *)n, _mm256_cvttps_epi32(numbers));
    return _mm256_setr_ps(values[n[0]], values[n[1]], values[n[2]], values[n[3]], values[n[4]],
                          values[n[5]], values[n[6]], values[n[7]]);
}

#include "simplify/scan_lanes.h"
#include "simplify/screen_lanes.h"

const kn_scanner KN_SCANNER_AVX2 = {"avx2", worst_miss, fit_apex, screen_sites, holds_at_centres};

#endif
