/*
 * The fewest segments that keep the bound, as a shortest path: Imai and Iri, "Polygonal
 * approximations of a curve", 1988.
 */
#include "seam/thin.h"

#include "base/error.h"
#include "base/vector.h"

#include <knoll/seam.h>

#include <string.h>

/* A sample of the line, and the heights that the polyline may have there. */
typedef struct gate {
    double height, low, high;
    /* The longest that a segment over this sample may be. */
    double longest;
    /* The best polyline found so far from the start of the stretch to this sample. */
    int16_t segments, previous;
} gate;

/* The narrowed band leans towards the ground on either side, as far as the bound lets it. */
static gate gate_at(const kn_patch *patch, const kn_line *line, int32_t i, double spare)
{
    const ptrdiff_t index = kn_line_index(patch, line, i);
    const ptrdiff_t across = kn_patch_index(patch, line->step_z, line->step_x);
    const double before = patch->heights[index - across];
    const double after = patch->heights[index + across];
    const double beside = isnan(before) ? after : isnan(after) ? before : 0.5 * (before + after);

    gate passage = {.height = patch->heights[index]};
    const double rise = isnan(beside) ? 0.0 : beside - passage.height;
    const double lean = rise > spare ? spare : rise < -spare ? -spare : rise;
    const double low = passage.height + (lean + spare - patch->max_error);
    const double high = passage.height + (lean - spare + patch->max_error);
    kn_patch_band(patch, index, &passage.low, &passage.high);
    passage.low = low > passage.low ? low : passage.low;
    passage.high = high < passage.high ? high : passage.high;

    /* An edge from a pin to a sample beside its segment is at most one step across longer. */
    const double step =
        kn_max(fabs(before - passage.height), kn_max(fabs(after - passage.height), 0.0));
    passage.longest =
        patch->edges.longest > 0.0
            ? patch->edges.longest - kn_edge_length(&patch->edges, line->step_z, step, line->step_x)
            : INFINITY;
    return passage;
}

static double hypotenuse(double a, double b)
{
    return sqrt(a * a + b * b);
}

/* The last sample that a segment from this one may reach without being too long. */
static int32_t reach_from(const gate *gates, int32_t from, int32_t last, double spacing)
{
    double longest = gates[from].longest;
    double lowest = gates[from].height;
    double highest = lowest;
    for (int32_t to = from + 1; to <= last && longest < INFINITY; to++) {
        longest = kn_min(longest, gates[to].longest);
        lowest = kn_min(lowest, gates[to].height);
        highest = kn_max(highest, gates[to].height);
        /* A step to the next sample is always allowed. */
        if (hypotenuse((to - from) * spacing, highest - lowest) > longest)
            return to > from + 1 ? to - 1 : to;
    }
    return last;
}

/* Extends the polyline to sample `from` by each segment that passes the gates between. */
static void extend_route(gate *gates, int32_t from, int32_t last)
{
    const double start = gates[from].height;
    const int16_t segments = (int16_t)(gates[from].segments + 1);
    double least_slope = -INFINITY;
    double most_slope = INFINITY;
    for (int32_t to = from + 1; to <= last && least_slope <= most_slope; to++) {
        gate *end = &gates[to];
        const double run = to - from;
        if (segments < end->segments) {
            const double slope = (end->height - start) / run;
            if (slope >= least_slope && slope <= most_slope) {
                end->segments = segments;
                end->previous = (int16_t)from;
            }
        }
        least_slope = kn_max((end->low - start) / run, least_slope);
        most_slope = kn_min((end->high - start) / run, most_slope);
    }
}

static void thin_stretch(const kn_patch *patch, const kn_line *line, int32_t first, int32_t last,
                         double spare, uint8_t *pins)
{
    gate gates[KNOLL_MAX_CHUNK_SIZE + 1];
    for (int32_t i = first; i <= last; i++) {
        gates[i] = gate_at(patch, line, i, spare);
        gates[i].segments = (int16_t)(i - first);
        gates[i].previous = (int16_t)(i - 1);
    }
    const double spacing = line->step_x ? patch->edges.cell_x : patch->edges.cell_z;
    for (int32_t from = first; from < last; from++)
        if (gates[from].segments + 1 < gates[last].segments)
            extend_route(gates, from, reach_from(gates, from, last, spacing));
    for (int32_t i = last; i > first; i = gates[i].previous)
        pins[i] = 1;
}

void kn_thin_line(const kn_patch *patch, const kn_line *line, double spare_share, uint8_t *pins)
{
    memset(pins, 0, (size_t)line->cells + 1);
    pins[0] = 1;
    int32_t first = 0;
    for (int32_t last = 1; last <= line->cells; last++) {
        if (!kn_line_breaks_at(patch, line, last))
            continue;
        if (kn_line_ground(patch, line, first) != 0)
            thin_stretch(patch, line, first, last, spare_share * patch->max_error, pins);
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
        kn_thin_line(&patch, &line, 0.0, pins);
    }
    kn_buffer_release(&patch.memory, &own_allocator);
    return status;
}
