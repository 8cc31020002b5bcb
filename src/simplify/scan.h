/* Holding triangles against the band of the samples under them. */
#ifndef KNOLL_SRC_SIMPLIFY_SCAN_H
#define KNOLL_SRC_SIMPLIFY_SCAN_H

#include "core/surface.h"
#include "simplify/band.h"

#include <knoll/simplify.h>

/* How far a triangle is outside the band at a sample; negative inside it. */
typedef struct kn_miss {
    float distance;
    int16_t x, z;
} kn_miss;

/* Heights relative to the band's base. It is empty if `low` is above `high`. */
typedef struct kn_interval {
    float low, high;
} kn_interval;

#define KN_SITE_COUNT 8
#define KN_WITNESS_COUNT 4

/* Columns and rows at which the apex of a fan might stand. They may lie outside the chunk. */
typedef struct kn_sites {
    float x[KN_SITE_COUNT], z[KN_SITE_COUNT];
    /* Samples under the fan that are likely to rule a site out. Their heights are not used. */
    kn_point witnesses[KN_WITNESS_COUNT];
} kn_sites;

/* Each version gives the same bits. */
typedef struct kn_scanner {
    const char *name;
    /* The worst miss, or -INFINITY with no samples. Of equals, the first by column, then by row. */
    kn_miss (*worst_miss)(const kn_band *band, kn_point a, kn_point b, kn_point c);
    /*
     * Narrows `heights` to those of the apex with which the triangles (apex, rim[i], rim[i + 1])
     * stay in the band. Stops, and returns false, once none are left.
     */
    bool (*fit_apex)(const kn_band *band, kn_point apex, const kn_point *rim, uint32_t triangles,
                     kn_interval *heights);
    /*
     * For each site, the width of the interval that its own sample and the witnesses leave to the
     * apex, which a full fit can only narrow. Not above 0 if none is left or a triangle is unsound.
     */
    void (*screen_sites)(const kn_band *band, const kn_point *rim, uint32_t triangles,
                         const kn_sites *sites, float rooms[KN_SITE_COUNT]);
    /* Whether the fan is within `centre_reach` at the centres of the cells under it. */
    bool (*holds_at_centres)(const kn_band *band, kn_point apex, const kn_point *rim,
                             uint32_t triangles);
} kn_scanner;

const kn_scanner *kn_scanner_choose(knoll_simd simd);

extern const kn_scanner KN_SCANNER_SCALAR;

#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define KN_HAS_AVX2_SCANNER 1
extern const kn_scanner KN_SCANNER_AVX2;
#endif

/* No change makes a triangle whose longest side is more than this many times its height. */
#define KN_MAX_ASPECT 20

static inline int32_t kn_squared_distance(kn_point a, kn_point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

static inline int32_t kn_longest_squared_side(kn_point a, kn_point b, kn_point c)
{
    const int32_t ab = kn_squared_distance(a, b);
    const int32_t bc = kn_squared_distance(b, c);
    const int32_t ca = kn_squared_distance(c, a);
    const int32_t longer = ab > bc ? ab : bc;
    return longer > ca ? longer : ca;
}

/* Whether a triangle faces up, and is no sliver. */
static inline bool kn_is_sound(kn_point a, kn_point b, kn_point c)
{
    return KN_MAX_ASPECT * kn_doubled_area(a, b, c) >= kn_longest_squared_side(a, b, c);
}

/* One of a triangle's barycentric weights, times its doubled area: an exact, small integer. */
typedef struct kn_weight {
    int32_t first, per_x, per_z;
} kn_weight;

/*
 * The samples that a scan visits, and the weights at the first of them. The triangle's first row
 * and column are left to the neighbour there, and so is a last one that holds only a corner. So
 * the scans of a mesh reach every sample but its vertices and its outline.
 */
typedef struct kn_raster {
    int32_t first_x, last_x, first_z, last_z;
    kn_weight a, b, c;
    int32_t doubled_area;
} kn_raster;

static inline void kn_raster_span(int32_t a, int32_t b, int32_t c, int32_t *first, int32_t *last)
{
    const int32_t less = a < b ? a : b;
    const int32_t more = a < b ? b : a;
    const int32_t least = less < c ? less : c;
    const int32_t most = more < c ? c : more;
    *first = least + 1;
    *last = most - (a + b + c - least != 2 * most);
}

static inline kn_weight kn_weight_of(kn_point from, kn_point to, int32_t x, int32_t z)
{
    const int32_t per_x = to.z - from.z;
    const int32_t per_z = from.x - to.x;
    return (kn_weight){per_x * (x - from.x) + per_z * (z - from.z), per_x, per_z};
}

static inline kn_raster kn_raster_of(kn_point a, kn_point b, kn_point c)
{
    kn_raster raster;
    kn_raster_span(a.x, b.x, c.x, &raster.first_x, &raster.last_x);
    kn_raster_span(a.z, b.z, c.z, &raster.first_z, &raster.last_z);
    raster.a = kn_weight_of(b, c, raster.first_x, raster.first_z);
    raster.b = kn_weight_of(c, a, raster.first_x, raster.first_z);
    raster.c = kn_weight_of(a, b, raster.first_x, raster.first_z);
    raster.doubled_area = raster.a.first + raster.b.first + raster.c.first;
    return raster;
}

static inline kn_weight kn_weight_at_centre(kn_weight weight)
{
    return (kn_weight){2 * weight.first - weight.per_x - weight.per_z, 2 * weight.per_x,
                       2 * weight.per_z};
}

/* The same for the centres of cells, each named by the sample after it. Its weights are doubled. */
static inline kn_raster kn_raster_of_centres(kn_point a, kn_point b, kn_point c)
{
    kn_raster raster = kn_raster_of(a, b, c);
    raster.last_x = a.x > b.x ? a.x : b.x;
    raster.last_x = c.x > raster.last_x ? c.x : raster.last_x;
    raster.last_z = a.z > b.z ? a.z : b.z;
    raster.last_z = c.z > raster.last_z ? c.z : raster.last_z;
    raster.a = kn_weight_at_centre(raster.a);
    raster.b = kn_weight_at_centre(raster.b);
    raster.c = kn_weight_at_centre(raster.c);
    raster.doubled_area *= 2;
    return raster;
}

/* The three weights at a sample, and whether it lies in or on the triangle. */
static inline bool kn_raster_weights(const kn_raster *raster, int32_t x, int32_t z,
                                     int32_t weights[3])
{
    x -= raster->first_x;
    z -= raster->first_z;
    weights[0] = raster->a.first + raster->a.per_x * x + raster->a.per_z * z;
    weights[1] = raster->b.first + raster->b.per_x * x + raster->b.per_z * z;
    weights[2] = raster->doubled_area - weights[0] - weights[1];
    return weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0;
}

#endif
