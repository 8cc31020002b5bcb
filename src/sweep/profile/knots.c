/* The caller's outlines, checked one by one and rounded to knots. */
#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "sweep/profile/draft.h"
#include "sweep/profile/winding.h"

#include <math.h>

knoll_status kn_draft_reserve(kn_draft *draft, uint64_t knots, uint64_t chains, knoll_error *error)
{
    draft->knots = kn_allocate(&draft->allocator, knots, sizeof *draft->knots);
    draft->chains = kn_allocate(&draft->allocator, chains, sizeof *draft->chains);
    return draft->knots && draft->chains ? KNOLL_OK : KN_OUT_OF_MEMORY(error, "the outlines");
}

void kn_draft_add_chain(kn_draft *draft, uint32_t first, bool open, bool has_us)
{
    const uint32_t last = draft->knot_count - 1;
    for (uint32_t i = first; i <= last; i++) {
        draft->knots[i].previous = i - 1;
        draft->knots[i].next = i + 1;
        draft->knots[i].chain = draft->chain_count;
    }
    const float *start = draft->knots[first].at;
    const float *end = draft->knots[last].at;
    draft->knots[first].previous = open ? KN_NO_KNOT : last;
    draft->knots[last].next = open ? KN_NO_KNOT : first;
    /* A sheet faces up when it runs leftwards, and to the right when it runs up. */
    const bool reversed = open && (start[0] != end[0] ? start[0] < end[0] : start[1] > end[1]);
    draft->chains[draft->chain_count++] =
        (kn_chain){first, last - first + 1, open, has_us, reversed};
}

static knoll_status read_outline(const knoll_outline *outlines, size_t number, knoll_outline *own,
                                 knoll_error *error)
{
    const size_t stride = outlines->struct_size;
    *own = (knoll_outline)KNOLL_OUTLINE_INIT;
    const knoll_outline *given = (const void *)((const char *)outlines + number * stride);
    if (given->struct_size != stride)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                       "outlines[%zu].struct_size is not that of outlines[0]", number);
    KN_TRY(kn_sized_read(own, given, "outlines", error));
    if (own->count < (own->open ? 2U : 3U))
        return KN_FAIL(error, KNOLL_ERROR_DATA,
                       "outline %zu has too few points: %zu, where it needs %d", number, own->count,
                       own->open ? 2 : 3);
    if (!own->points)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "outlines[%zu].points is NULL", number);
    return KNOLL_OK;
}

static knoll_status check_points(const knoll_outline *outline, uint32_t number, knoll_error *error)
{
    for (size_t i = 0; i < outline->count; i++) {
        const double x = outline->points[2 * i];
        const double y = outline->points[2 * i + 1];
        if (!(fabs(x) <= KNOLL_MAX_DISTANCE && fabs(y) <= KNOLL_MAX_DISTANCE))
            return KN_FAIL(error, KNOLL_ERROR_DATA,
                           "point %zu of outline %u is (%g, %g); it must be finite and within %g",
                           i, number, x, y, KNOLL_MAX_DISTANCE);
        if (outline->corners && outline->corners[i] > KNOLL_CORNER_SMOOTH)
            return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                           "the corner at point %zu of outline %u is %d, which is no knoll_corner",
                           i, number, outline->corners[i]);
    }
    for (size_t i = 0; outline->us && i < outline->count + !outline->open; i++) {
        if (!isfinite(outline->us[i]))
            return KN_FAIL(error, KNOLL_ERROR_DATA, "U %zu of outline %u is not finite", i, number);
    }
    return KNOLL_OK;
}

static kn_knot knot_at(const knoll_outline *outline, size_t point)
{
    const float u = outline->us ? outline->us[point] : 0.0F;
    return (kn_knot){
        .at = {(float)outline->points[2 * point], (float)outline->points[2 * point + 1]},
        .u_in = u,
        .u_out = u,
        .material = outline->materials ? outline->materials[point] : KNOLL_MATERIAL_SIDE,
        .given = (uint32_t)point,
        .corner = outline->corners ? outline->corners[point] : KNOLL_CORNER_BY_ANGLE};
}

static void merge_corner(kn_knot *kept, const kn_knot *repeat)
{
    if (kept->corner == KNOLL_CORNER_BY_ANGLE || repeat->corner == KNOLL_CORNER_HARD)
        kept->corner = repeat->corner;
}

/* Returns how many there are. A repeated point keeps both its Us, so that U can jump there. */
static uint32_t merge_points(const knoll_outline *outline, kn_knot *knots)
{
    uint32_t count = 1;
    knots[0] = knot_at(outline, 0);
    for (size_t i = 1; i < outline->count; i++) {
        const kn_knot knot = knot_at(outline, i);
        kn_knot *last = &knots[count - 1];
        if (kn_is_same_place(last->at, knot.at)) {
            last->u_out = knot.u_out;
            last->material = knot.material;
            merge_corner(last, &knot);
        } else {
            knots[count++] = knot;
        }
    }
    if (outline->open)
        return count;
    if (count > 1 && kn_is_same_place(knots[0].at, knots[count - 1].at)) {
        count--;
        knots[0].u_in = knots[count].u_in;
        merge_corner(&knots[0], &knots[count]);
    } else if (outline->us) {
        knots[0].u_in = outline->us[outline->count];
    }
    return count;
}

static bool are_in_line(const kn_knot *knots, uint32_t count)
{
    for (uint32_t i = 2; i < count; i++) {
        if (kn_winding(knots[0].at, knots[1].at, knots[i].at) != 0)
            return false;
    }
    return true;
}

static knoll_status add_outline(kn_draft *draft, const knoll_outline *outline, knoll_error *error)
{
    const uint32_t number = draft->chain_count;
    const uint32_t first = draft->knot_count;
    KN_TRY(check_points(outline, number, error));
    const uint32_t count = merge_points(outline, draft->knots + first);
    if (outline->open && count < 2)
        return KN_FAIL(error, KNOLL_ERROR_DATA,
                       "outline %u has no length: as floats, its points are all the same", number);
    if (!outline->open && are_in_line(draft->knots + first, count))
        return KN_FAIL(error, KNOLL_ERROR_DATA,
                       "outline %u has no area: as floats, its points are all in line", number);
    draft->knot_count += count;
    kn_draft_add_chain(draft, first, outline->open, outline->us != NULL);
    return KNOLL_OK;
}

knoll_status kn_draft_read_outlines(kn_draft *draft, const knoll_outline *outlines, size_t count,
                                    knoll_error *error)
{
    if (count == 0)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "count is 0; a profile needs an outline");
    knoll_outline outline;
    size_t points = 0;
    for (size_t i = 0; i < count; i++) {
        KN_TRY(read_outline(outlines, i, &outline, error));
        if (outline.count > KN_MAX_KNOTS - points)
            return KN_FAIL(error, KNOLL_ERROR_LIMIT, "the outlines have more than %u points",
                           KN_MAX_KNOTS);
        points += outline.count;
    }
    KN_TRY(kn_draft_reserve(draft, points, count, error));
    for (size_t i = 0; i < count; i++) {
        KN_TRY(read_outline(outlines, i, &outline, error));
        KN_TRY(add_outline(draft, &outline, error));
    }
    return KNOLL_OK;
}
