/* The screening of sites in scan.c, for the vectors that scan_lanes.h describes: a site a lane. */

/* A direction in plan, from each of LANES sites. */
typedef struct lanes_offset {
    lanes x, z;
} lanes_offset;

KERNEL lanes_offset offset_to(kn_point point, lanes_offset sites)
{
    return (lanes_offset){lanes_subtract(lanes_of_int(point.x), sites.x),
                          lanes_subtract(lanes_of_int(point.z), sites.z)};
}

KERNEL lanes squared_length(lanes_offset a)
{
    return lanes_add(lanes_multiply(a.x, a.x), lanes_multiply(a.z, a.z));
}

/* Adding 0 takes the sign off a zero. */
KERNEL lanes doubled_area(lanes_offset a, lanes_offset b)
{
    return lanes_add(lanes_subtract(lanes_multiply(a.z, b.x), lanes_multiply(a.x, b.z)),
                     lanes_of(0.0F));
}

/* Negative at the sites from which some triangle of the fan would not be sound. */
KERNEL lanes soundness(const kn_point *rim, uint32_t triangles, lanes_offset sites)
{
    lanes least = lanes_of(0.0F);
    lanes_offset b = offset_to(rim[0], sites);
    lanes to_b = squared_length(b);
    for (uint32_t i = 0; i < triangles; i++) {
        const lanes_offset c = offset_to(rim[i + 1], sites);
        const lanes to_c = squared_length(c);
        const lanes longest =
            lanes_max(lanes_max(to_b, to_c), lanes_of_int(kn_squared_distance(rim[i], rim[i + 1])));
        const lanes allowed = lanes_multiply(doubled_area(b, c), lanes_of_int(KN_MAX_ASPECT));
        least = lanes_min(least, lanes_subtract(allowed, longest));
        b = c;
        to_b = to_c;
    }
    return least;
}

/* For each site, the triangle that would cover a witness. */
typedef struct lanes_cover {
    lanes area, apex_weight, from_rim;
} lanes_cover;

KERNEL void cover_witnesses(const kn_band *band, const kn_point *rim, uint32_t triangles,
                            const kn_point *witnesses, lanes_offset sites, lanes_cover *covers)
{
    lanes_offset to_witness[KN_WITNESS_COUNT];
    lanes past_spoke[KN_WITNESS_COUNT];
    lanes_offset b = offset_to(rim[0], sites);
    for (int k = 0; k < KN_WITNESS_COUNT; k++) {
        to_witness[k] = offset_to(witnesses[k], sites);
        past_spoke[k] = doubled_area(b, to_witness[k]);
        covers[k] = (lanes_cover){lanes_of(0.0F), lanes_of(0.0F), lanes_of(0.0F)};
    }
    for (uint32_t i = 0; i < triangles; i++) {
        const lanes_offset c = offset_to(rim[i + 1], sites);
        const lanes area = doubled_area(b, c);
        const lanes at_b = lanes_of(rim[i].y - band->base);
        const lanes at_c = lanes_of(rim[i + 1].y - band->base);
        for (int k = 0; k < KN_WITNESS_COUNT; k++) {
            const lanes wc = past_spoke[k];
            past_spoke[k] = doubled_area(c, to_witness[k]);
            const lanes wb = lanes_subtract(lanes_of(0.0F), past_spoke[k]);
            const lanes wa = lanes_subtract(lanes_subtract(area, wb), wc);
            const lanes from_rim = lanes_add(lanes_multiply(wb, at_b), lanes_multiply(wc, at_c));
            const lanes outside = lanes_or(wb, wc);
            covers[k] = (lanes_cover){lanes_select(area, covers[k].area, outside),
                                      lanes_select(wa, covers[k].apex_weight, outside),
                                      lanes_select(from_rim, covers[k].from_rim, outside)};
        }
        b = c;
    }
}

KERNEL void screen_sites(const kn_band *band, const kn_point *rim, uint32_t triangles,
                         const kn_sites *sites, float rooms[KN_SITE_COUNT])
{
    for (int first = 0; first < KN_SITE_COUNT; first += LANES) {
        const lanes_offset here = {lanes_load(sites->x + first), lanes_load(sites->z + first)};
        const lanes unsound = soundness(rim, triangles, here);
        lanes_cover covers[KN_WITNESS_COUNT];
        cover_witnesses(band, rim, triangles, sites->witnesses, here, covers);

        /* A sound site lies inside the chunk. The others read its first sample. */
        const lanes sample =
            lanes_select(lanes_add(lanes_multiply(here.z, lanes_of_int(band->stride)), here.x),
                         lanes_of(0.0F), unsound);
        lanes low = lanes_gather(band->lows, sample);
        lanes high = lanes_gather(band->highs, sample);
        for (int k = 0; k < KN_WITNESS_COUNT; k++) {
            const lanes_cover cover = covers[k];
            const int32_t i = sites->witnesses[k].z * band->stride + sites->witnesses[k].x;
            const lanes leverage = lanes_or(lanes_divide(lanes_of(1.0F), cover.apex_weight),
                                            lanes_above(lanes_of(1.0F), cover.apex_weight));
            const lanes lowest = lanes_multiply(lanes_of(band->lows[i]), cover.area);
            const lanes highest = lanes_multiply(lanes_of(band->highs[i]), cover.area);
            low = lanes_max(lanes_multiply(lanes_subtract(lowest, cover.from_rim), leverage), low);
            high =
                lanes_min(lanes_multiply(lanes_subtract(highest, cover.from_rim), leverage), high);
        }
        lanes_store(rooms + first,
                    lanes_select(lanes_subtract(high, low), lanes_of(-1.0F), unsound));
    }
}
