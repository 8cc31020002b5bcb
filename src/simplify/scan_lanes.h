/*
 * The scans of scan.c, for any vector of floats. The file that includes this defines KERNEL (how a
 * function is declared), LANES, the type `lanes`, and these on it, besides the plain arithmetic:
 *
 *   lanes_max(a, b), lanes_min(a, b)   b if either is NaN
 *   lanes_above(a, b)                  a mask of a > b
 *   lanes_or(a, b), lanes_unless(a, b) a | b, and ~a & b
 *   lanes_select(a, b, mask)           b where the mask's sign is set, else a
 *   lanes_gather(values, numbers)      values[number] in each lane
 *   lanes_spread_max(a)                the greatest lane, in every lane
 *
 * A triangle is scanned in strips of LANES columns. Weights are integers under 2^24, so stepping
 * them in floats is exact, and a weight's sign says that the sample is outside.
 */

/* Sample (x, z) is numbered -(x * COLUMN_STEP + z), so the first of equal misses is the greatest.
 */
#define COLUMN_STEP 2048

static const float LANE_NUMBERS[KN_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};

KERNEL lanes lanes_of_int(int32_t value)
{
    return lanes_of((float)value);
}

/* Narrower triangles leave too little of their box empty to pay for finding it. */
#define WIDE_COLUMNS (3 * LANES)

/* LANES columns of a raster, and the rows of them to visit; all counted from its first sample. */
typedef struct strip {
    int32_t column, first_row, last_row;
} strip;

/* Leaves out the rows in which a weight is negative all along the strip. */
KERNEL void clip_strip(kn_weight weight, strip *part)
{
    const int32_t most =
        weight.first + weight.per_x * (part->column + (weight.per_x > 0 ? LANES - 1 : 0));
    const int32_t row = weight.per_z != 0 ? -most / weight.per_z : 0;
    if (weight.per_z > 0 && row > part->first_row)
        part->first_row = row;
    if (weight.per_z < 0 && row < part->last_row)
        part->last_row = row;
}

KERNEL strip strip_at(const kn_raster *raster, int32_t column)
{
    strip part = {column, 0, raster->last_z - raster->first_z};
    if (raster->last_x - raster->first_x >= WIDE_COLUMNS) {
        clip_strip(raster->a, &part);
        clip_strip(raster->b, &part);
        clip_strip(raster->c, &part);
    }
    return part;
}

/* A weight along the first row of a strip. */
KERNEL lanes weight_along(kn_weight weight, strip part)
{
    return lanes_add(
        lanes_of_int(weight.first + weight.per_x * part.column + weight.per_z * part.first_row),
        lanes_multiply(lanes_load(LANE_NUMBERS), lanes_of_int(weight.per_x)));
}

/* Lanes past the last column count as outside: a corner may lie there, which scans leave out. */
KERNEL lanes first_weight_along(const kn_raster *raster, strip part)
{
    const kn_weight columns_left = {raster->last_x - raster->first_x, -1, 0};
    return lanes_select(weight_along(raster->a, part), lanes_of(-INFINITY),
                        weight_along(columns_left, part));
}

KERNEL kn_miss worst_miss(const kn_band *band, kn_point a, kn_point b, kn_point c)
{
    const kn_raster raster = kn_raster_of(a, b, c);
    const float per_area = 1.0F / (float)raster.doubled_area;
    const lanes at_a = lanes_of(a.y - band->base);
    const lanes towards_b = lanes_of((b.y - a.y) * per_area);
    const lanes towards_c = lanes_of((c.y - a.y) * per_area);
    const kn_weight numbering = {-(raster.first_x * COLUMN_STEP + raster.first_z), -COLUMN_STEP,
                                 -1};
    const ptrdiff_t stride = band->stride;

    lanes worst = lanes_of(-INFINITY);
    lanes worst_sample = lanes_of(0.0F);
    for (int32_t column = 0; column <= raster.last_x - raster.first_x; column += LANES) {
        const strip part = strip_at(&raster, column);
        lanes wa = first_weight_along(&raster, part);
        lanes wb = weight_along(raster.b, part);
        lanes wc = weight_along(raster.c, part);
        lanes sample = weight_along(numbering, part);
        ptrdiff_t i = (raster.first_z + part.first_row) * stride + raster.first_x + column;
        for (int32_t z = part.first_row; z <= part.last_row; z++, i += stride) {
            const lanes y = lanes_add(
                at_a, lanes_add(lanes_multiply(wb, towards_b), lanes_multiply(wc, towards_c)));
            const lanes distance = lanes_max(lanes_subtract(y, lanes_load(band->highs + i)),
                                             lanes_subtract(lanes_load(band->lows + i), y));
            const lanes outside = lanes_or(wa, lanes_or(wb, wc));
            const lanes is_worse = lanes_unless(outside, lanes_above(distance, worst));
            worst = lanes_select(worst, distance, is_worse);
            worst_sample = lanes_select(worst_sample, sample, is_worse);
            wa = lanes_add(wa, lanes_of_int(raster.a.per_z));
            wb = lanes_add(wb, lanes_of_int(raster.b.per_z));
            wc = lanes_add(wc, lanes_of_int(raster.c.per_z));
            sample = lanes_add(sample, lanes_of_int(numbering.per_z));
        }
    }

    const lanes overall = lanes_spread_max(worst);
    worst_sample = lanes_select(worst_sample, lanes_of(-INFINITY), lanes_above(overall, worst));
    const uint32_t number = (uint32_t)-lanes_first(lanes_spread_max(worst_sample));
    return (kn_miss){lanes_first(overall), (int16_t)(number / COLUMN_STEP),
                     (int16_t)(number % COLUMN_STEP)};
}

/* The upper end is kept negated, so that both ends only grow. */
KERNEL void fit_triangle(const kn_band *band, kn_point apex, kn_point b, kn_point c, lanes *low,
                         lanes *minus_high)
{
    const kn_raster raster = kn_raster_of(apex, b, c);
    const float area = (float)raster.doubled_area;
    const lanes share_b = lanes_of((b.y - band->base) / area);
    const lanes share_c = lanes_of((c.y - band->base) / area);
    const ptrdiff_t stride = band->stride;

    for (int32_t column = 0; column <= raster.last_x - raster.first_x; column += LANES) {
        const strip part = strip_at(&raster, column);
        lanes wa = first_weight_along(&raster, part);
        lanes wb = weight_along(raster.b, part);
        lanes wc = weight_along(raster.c, part);
        ptrdiff_t i = (raster.first_z + part.first_row) * stride + raster.first_x + column;
        for (int32_t z = part.first_row; z <= part.last_row; z++, i += stride) {
            /* A full mask is a NaN, which lanes_max passes over. */
            const lanes least_weight =
                lanes_min(lanes_subtract(wa, lanes_of(1.0F)), lanes_min(wb, wc));
            const lanes leverage = lanes_or(lanes_divide(lanes_of(area), wa),
                                            lanes_above(lanes_of(0.0F), least_weight));
            const lanes from_rim =
                lanes_add(lanes_multiply(wb, share_b), lanes_multiply(wc, share_c));
            const lanes to_low = lanes_subtract(lanes_load(band->lows + i), from_rim);
            const lanes from_high = lanes_subtract(from_rim, lanes_load(band->highs + i));
            *low = lanes_max(lanes_multiply(to_low, leverage), *low);
            *minus_high = lanes_max(lanes_multiply(from_high, leverage), *minus_high);
            wa = lanes_add(wa, lanes_of_int(raster.a.per_z));
            wb = lanes_add(wb, lanes_of_int(raster.b.per_z));
            wc = lanes_add(wc, lanes_of_int(raster.c.per_z));
        }
    }
}

KERNEL bool fit_apex(const kn_band *band, kn_point apex, const kn_point *rim, uint32_t triangles,
                     kn_interval *heights)
{
    lanes low = lanes_of(heights->low);
    lanes minus_high = lanes_of(-heights->high);
    for (uint32_t i = 0; i < triangles; i++) {
        fit_triangle(band, apex, rim[i], rim[i + 1], &low, &minus_high);
        *heights = (kn_interval){lanes_first(lanes_spread_max(low)),
                                 -lanes_first(lanes_spread_max(minus_high))};
        if (heights->low > heights->high)
            return false;
    }
    return true;
}

/* Raises `worst` to twice the triangle's misses at the centres. */
KERNEL lanes scan_centres(const kn_band *band, kn_point a, kn_point b, kn_point c, lanes worst)
{
    const kn_raster raster = kn_raster_of_centres(a, b, c);
    const float per_area = 2.0F / (float)raster.doubled_area;
    const lanes towards_b = lanes_of((b.y - a.y) * per_area);
    const lanes towards_c = lanes_of((c.y - a.y) * per_area);
    const lanes at_a = lanes_of(a.y);
    const ptrdiff_t stride = band->height_stride;

    for (int32_t column = 0; column <= raster.last_x - raster.first_x; column += LANES) {
        const strip part = strip_at(&raster, column);
        lanes wa = weight_along(raster.a, part);
        lanes wb = weight_along(raster.b, part);
        lanes wc = weight_along(raster.c, part);
        const float *row = band->heights + (raster.first_z + part.first_row - 1) * stride +
                           raster.first_x + column;
        lanes above_left = lanes_subtract(lanes_load(row - 1), at_a);
        lanes above_right = lanes_subtract(lanes_load(row), at_a);
        for (int32_t z = part.first_row; z <= part.last_row; z++) {
            row += stride;
            const lanes left = lanes_subtract(lanes_load(row - 1), at_a);
            const lanes right = lanes_subtract(lanes_load(row), at_a);
            const lanes y = lanes_add(lanes_multiply(wb, towards_b), lanes_multiply(wc, towards_c));
            const lanes one = lanes_add(above_left, right);
            const lanes other = lanes_add(above_right, left);
            const lanes miss = lanes_max(lanes_subtract(y, lanes_max(one, other)),
                                         lanes_subtract(lanes_min(one, other), y));
            worst = lanes_select(lanes_max(miss, worst), worst, lanes_or(wa, lanes_or(wb, wc)));
            above_left = left;
            above_right = right;
            wa = lanes_add(wa, lanes_of_int(raster.a.per_z));
            wb = lanes_add(wb, lanes_of_int(raster.b.per_z));
            wc = lanes_add(wc, lanes_of_int(raster.c.per_z));
        }
    }
    return worst;
}

KERNEL bool holds_at_centres(const kn_band *band, kn_point apex, const kn_point *rim,
                             uint32_t triangles)
{
    lanes worst = lanes_of(0.0F);
    for (uint32_t i = 0; i < triangles; i++)
        worst = scan_centres(band, apex, rim[i], rim[i + 1], worst);
    return lanes_first(lanes_spread_max(worst)) <= 2.0F * band->centre_reach;
}
