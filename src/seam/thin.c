/*
 * The fewest segments that keep the bound, as a shortest path: Imai and Iri, "Polygonal
 * approximations of a curve", 1988.
 */
#include "seam/thin.h"

#include "base/error.h"

#include <knoll/seam.h>

#include <string.h>

/* The best polyline found so far from the start of a stretch to one of its samples. */
typedef struct route {
    int16_t segments, previous;
} route;

/* Extends the route to sample `from` by each segment that keeps the bound. */
static void extend_route(const kn_patch *patch, const kn_line *line, int32_t from, int32_t last,
                         double bound, route *routes)
{
    const double start = patch->heights[kn_line_index(patch, line, from)];
    const int16_t segments = (int16_t)(routes[from].segments + 1);
    double least_slope = -INFINITY;
    double most_slope = INFINITY;
    for (int32_t to = from + 1; to <= last && least_slope <= most_slope; to++) {
        const ptrdiff_t index = kn_line_index(patch, line, to);
        const double run = to - from;
        if (segments < routes[to].segments) {
            const double slope = (patch->heights[index] - start) / run;
            if (slope >= least_slope && slope <= most_slope)
                routes[to] = (route){segments, (int16_t)from};
        }
        double low;
        double high;
        kn_patch_band(patch, index, bound, &low, &high);
        low = (low - start) / run;
        high = (high - start) / run;
        least_slope = low > least_slope ? low : least_slope;
        most_slope = high < most_slope ? high : most_slope;
    }
}

static void thin_stretch(const kn_patch *patch, const kn_line *line, int32_t first, int32_t last,
                         double bound, uint8_t *pins)
{
    route routes[KNOLL_MAX_CHUNK_SIZE + 1];
    for (int32_t i = first; i <= last; i++)
        routes[i] = (route){(int16_t)(i - first), (int16_t)(i - 1)};
    for (int32_t from = first; from < last; from++)
        if (routes[from].segments + 1 < routes[last].segments)
            extend_route(patch, line, from, last, bound, routes);
    for (int32_t i = last; i > first; i = routes[i].previous)
        pins[i] = 1;
}

void kn_thin_line(const kn_patch *patch, const kn_line *line, double bound, uint8_t *pins)
{
    memset(pins, 0, (size_t)line->cells + 1);
    pins[0] = 1;
    int32_t first = 0;
    for (int32_t last = 1; last <= line->cells; last++) {
        if (!kn_line_breaks_at(patch, line, last))
            continue;
        if (kn_line_ground(patch, line, first) != 0)
            thin_stretch(patch, line, first, last, bound, pins);
        pins[last] = 1;
        first = last;
    }
}

static knoll_status check_border(const knoll_source *source, const knoll_rect *border,
                                 knoll_error *error)
{
    KN_TRY(kn_check_rect(border, "border", error));
    const int64_t samples = border->width + border->height - 1;
    if ((border->width != 1 && border->height != 1) || samples < 2 ||
        samples > KNOLL_MAX_CHUNK_SIZE + 1)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                       "border is %lld x %lld samples, but must be one row or column of 2 to %d",
                       (long long)border->width, (long long)border->height,
                       KNOLL_MAX_CHUNK_SIZE + 1);
    if (!kn_source_is_endless(source) &&
        (border->x < 0 || border->z < 0 || border->x + border->width > source->width ||
         border->z + border->height > source->height))
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                       "border from (%lld, %lld) reaches outside the map of %lld x %lld samples",
                       (long long)border->x, (long long)border->z, (long long)source->width,
                       (long long)source->height);
    return KNOLL_OK;
}

knoll_status knoll_thin_border(const knoll_source *source, const knoll_rect *border,
                               float max_error, const knoll_allocator *allocator, uint8_t *pins,
                               knoll_error *error)
{
    knoll_source own_source;
    knoll_allocator own_allocator;
    KN_TRY(kn_source_adopt(&own_source, source, error));
    KN_TRY(check_border(&own_source, border, error));
    KN_TRY(kn_check_length(max_error, "max_error", error));
    KN_TRY(kn_allocator_read(&own_allocator, allocator, error));
    KN_REQUIRE(pins, error);

    kn_patch patch = {0};
    const knoll_status status =
        kn_patch_load(&patch, &own_source, border, max_error, &own_allocator, error);
    if (status == KNOLL_OK) {
        const kn_line line = patch.cells_z == 0 ? (kn_line){0, 0, 1, 0, patch.cells_x}
                                                : (kn_line){0, 0, 0, 1, patch.cells_z};
        kn_thin_line(&patch, &line, max_error, pins);
    }
    kn_buffer_release(&patch.memory, &own_allocator);
    return status;
}
