/*
 * A line that moves over the knots from left to right. One pass finds crossings: Shamos and Hoey,
 * "Geometric Intersection Problems" (1976). A second tells solids from holes and fills the solids:
 * Hertel and Mehlhorn, "Fast Triangulation of Simple Polygons" (1983). Every test is exact.
 */
#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "sweep/profile/draft.h"
#include "sweep/profile/winding.h"

#include <string.h>

typedef struct stop {
    float at[2];
    uint32_t knot;
} stop;

/*
 * A knot on the ragged border between the filled part of a solid and the rest. From the rightmost,
 * the links lead down and up to the left ends of the two edges that bound the solid.
 */
typedef struct fringe {
    uint32_t knot;
    const struct fringe *down, *up;
} fringe;

/* A segment that the line cuts. */
typedef struct edge {
    uint32_t left, right;
    /* If there is solid above it, the rightmost of that solid's fringe. */
    const fringe *tip;
} edge;

typedef struct scan {
    kn_draft *draft;
    stop *stops;
    /* From the bottom up. */
    edge *edges;
    uint32_t edge_count;
    /* Two for each knot, as one may split a solid. */
    fringe *fringes;
    bool *chain_is_met;
} scan;

/* What happens at a knot: from `slot` up, some edges end and others start. */
typedef struct event {
    uint32_t knot, slot, ended, started;
    edge starts[2];
} event;

static bool stop_precedes(const void *first, const void *second)
{
    const stop *a = first;
    const stop *b = second;
    return kn_is_same_place(a->at, b->at) ? a->knot < b->knot : kn_is_left_of(a->at, b->at);
}

static int winding(const scan *line, uint32_t a, uint32_t b, uint32_t c)
{
    const kn_knot *knots = line->draft->knots;
    return kn_winding(knots[a].at, knots[b].at, knots[c].at);
}

/* 1 if the knot is above the edge, and -1 if below. */
static int side_of(const scan *line, const edge *cut, uint32_t knot)
{
    return winding(line, cut->left, cut->right, knot);
}

static event event_at(const scan *line, uint32_t knot)
{
    event now = {.knot = knot};
    for (uint32_t end = line->edge_count; now.slot < end;) {
        const uint32_t middle = now.slot + (end - now.slot) / 2;
        if (side_of(line, &line->edges[middle], knot) > 0)
            now.slot = middle + 1;
        else
            end = middle;
    }
    while (now.slot + now.ended < line->edge_count &&
           line->edges[now.slot + now.ended].right == knot)
        now.ended++;
    const kn_knot *knots = line->draft->knots;
    const uint32_t neighbours[2] = {knots[knot].previous, knots[knot].next};
    for (int i = 0; i < 2; i++) {
        if (neighbours[i] != KN_NO_KNOT && kn_is_left_of(knots[knot].at, knots[neighbours[i]].at))
            now.starts[now.started++] = (edge){knot, neighbours[i], NULL};
    }
    if (now.started == 2 && side_of(line, &now.starts[0], now.starts[1].right) < 0) {
        now.starts[0].right = neighbours[1];
        now.starts[1].right = neighbours[0];
    }
    return now;
}

static void pass_event(scan *line, const event *now)
{
    edge *slot = line->edges + now->slot;
    if (now->started != now->ended)
        memmove(slot + now->started, slot + now->ended,
                (line->edge_count - now->slot - now->ended) * sizeof *slot);
    memcpy(slot, now->starts, now->started * sizeof *slot);
    line->edge_count = line->edge_count - now->ended + now->started;
}

static knoll_status fail_to_meet(const scan *line, uint32_t knot, uint32_t other, const char *verb,
                                 const char *place, knoll_error *error)
{
    const kn_knot *a = &line->draft->knots[knot];
    const kn_knot *b = &line->draft->knots[other];
    if (line->draft->is_template)
        return KN_FAIL(error, KNOLL_ERROR_DATA,
                       "the template overlaps or touches itself, near vertices %u and %u", a->given,
                       b->given);
    if (a->chain == b->chain)
        return KN_FAIL(error, KNOLL_ERROR_DATA, "outline %u %s itself, %s point %u and %s point %u",
                       a->chain, verb, place, a->given, place, b->given);
    return KN_FAIL(error, KNOLL_ERROR_DATA, "outline %u, %s point %u, %s outline %u %s point %u",
                   a->chain, place, a->given, verb, b->chain, place, b->given);
}

/* The end that was given first. */
static uint32_t start_of(const scan *line, const edge *cut)
{
    return line->draft->knots[cut->left].next == cut->right ? cut->left : cut->right;
}

/* Checks the edge in a slot against the one below. */
static knoll_status check_neighbours(const scan *line, uint32_t slot, knoll_error *error)
{
    if (slot == 0 || slot >= line->edge_count)
        return KNOLL_OK;
    const edge *a = &line->edges[slot - 1];
    const edge *b = &line->edges[slot];
    if (side_of(line, a, b->left) * side_of(line, a, b->right) < 0 &&
        side_of(line, b, a->left) * side_of(line, b, a->right) < 0)
        return fail_to_meet(line, start_of(line, a), start_of(line, b), "crosses", "after", error);
    return KNOLL_OK;
}

static knoll_status check_event(scan *line, const event *now, knoll_error *error)
{
    const uint32_t above = now->slot + now->ended;
    if (above < line->edge_count && side_of(line, &line->edges[above], now->knot) == 0)
        return fail_to_meet(line, now->knot, start_of(line, &line->edges[above]), "touches", "near",
                            error);
    if (now->started == 2 && side_of(line, &now->starts[0], now->starts[1].right) == 0)
        return fail_to_meet(line, now->starts[0].right, now->starts[1].right, "touches", "near",
                            error);
    pass_event(line, now);
    KN_TRY(check_neighbours(line, now->slot, error));
    return check_neighbours(line, now->slot + now->started, error);
}

static knoll_status find_crossings(scan *line, knoll_error *error)
{
    const stop *stops = line->stops;
    for (uint32_t i = 1; i < line->draft->knot_count; i++) {
        if (kn_is_same_place(stops[i - 1].at, stops[i].at))
            return fail_to_meet(line, stops[i - 1].knot, stops[i].knot, "touches", "at", error);
    }
    for (uint32_t i = 0; i < line->draft->knot_count; i++) {
        const event now = event_at(line, stops[i].knot);
        KN_TRY(check_event(line, &now, error));
    }
    return KNOLL_OK;
}

/* Adds a triangle, if it is anticlockwise. */
static bool try_triangle(scan *line, uint32_t a, uint32_t b, uint32_t c)
{
    if (winding(line, a, b, c) <= 0)
        return false;
    knoll_profile *profile = line->draft->profile;
    profile->cap_indices[profile->cap_index_count++] = a;
    profile->cap_indices[profile->cap_index_count++] = b;
    profile->cap_indices[profile->cap_index_count++] = c;
    return true;
}

/* Joins the knot to all that it sees of a fringe, and links it to the last of that each way. */
static fringe fan_out(scan *line, const fringe *tip, uint32_t knot)
{
    const fringe *low = tip;
    const fringe *high = tip;
    while (low->down && try_triangle(line, low->knot, low->down->knot, knot))
        low = low->down;
    while (high->up && try_triangle(line, high->up->knot, high->knot, knot))
        high = high->up;
    return (fringe){knot, low, high};
}

/* Edges in even slots have solid above them. */
static void fill_event(scan *line, event *now)
{
    fringe *lower = &line->fringes[2 * (size_t)now->knot];
    fringe *upper = lower + 1;
    *lower = *upper = (fringe){now->knot, NULL, NULL};
    edge *slot = line->edges + now->slot;
    if (now->slot % 2 == 0) {
        if (now->ended > 0)
            upper->up = fan_out(line, slot->tip, now->knot).up;
        now->starts[0].tip = upper;
        return;
    }
    const fringe seen = fan_out(line, slot[-1].tip, now->knot);
    lower->down = seen.down;
    slot[-1].tip = lower;
    if (now->ended == 2) {
        lower->up = fan_out(line, slot[1].tip, now->knot).up;
    } else if (now->started == 2) {
        upper->up = seen.up;
        now->starts[1].tip = upper;
    }
}

static void fill_solids(scan *line)
{
    kn_draft *draft = line->draft;
    for (uint32_t i = 0; i < draft->knot_count; i++) {
        const kn_knot *knot = &draft->knots[line->stops[i].knot];
        kn_chain *chain = &draft->chains[knot->chain];
        if (chain->open)
            continue;
        event now = event_at(line, line->stops[i].knot);
        if (!line->chain_is_met[knot->chain]) {
            const bool is_hole = now.slot % 2 == 1;
            const bool is_anticlockwise = now.starts[0].right == knot->next;
            chain->reversed = is_anticlockwise == is_hole;
            line->chain_is_met[knot->chain] = true;
        }
        if (!draft->is_template)
            fill_event(line, &now);
        pass_event(line, &now);
    }
}

static knoll_status run_scan(scan *line, knoll_error *error)
{
    kn_draft *draft = line->draft;
    for (uint32_t i = 0; i < draft->knot_count; i++)
        line->stops[i] = (stop){{draft->knots[i].at[0], draft->knots[i].at[1]}, i};
    kn_sort(line->stops, draft->knot_count, sizeof *line->stops, stop_precedes);
    KN_TRY(find_crossings(line, error));
    if (!draft->is_template) {
        /* By Euler's formula, a hole adds two triangles to those of its knots. */
        const uint64_t triangles = draft->knot_count + 2 * (uint64_t)draft->chain_count;
        draft->profile->cap_indices =
            kn_allocate(&draft->allocator, 3 * triangles, sizeof(uint32_t));
        if (!draft->profile->cap_indices)
            return KN_OUT_OF_MEMORY(error, "a cap");
    }
    fill_solids(line);
    return KNOLL_OK;
}

knoll_status kn_draft_scan(kn_draft *draft, knoll_error *error)
{
    const knoll_allocator *allocator = &draft->allocator;
    scan line = {.draft = draft};
    line.stops = kn_allocate(allocator, draft->knot_count, sizeof *line.stops);
    line.edges = kn_allocate_zeroed(allocator, draft->knot_count, sizeof *line.edges);
    line.fringes = kn_allocate(allocator, draft->knot_count, 2 * sizeof *line.fringes);
    line.chain_is_met = kn_allocate_zeroed(allocator, draft->chain_count, sizeof(bool));
    knoll_status status;
    if (line.stops && line.edges && line.fringes && line.chain_is_met)
        status = run_scan(&line, error);
    else
        status = KN_OUT_OF_MEMORY(error, "checking the outlines");
    kn_release(allocator, line.stops);
    kn_release(allocator, line.edges);
    kn_release(allocator, line.fringes);
    kn_release(allocator, line.chain_is_met);
    return status;
}
