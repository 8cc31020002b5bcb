/* Where a road crosses an earlier one, or itself, the two are brought to one height. */
#include "base/error.h"
#include "base/sort.h"
#include "road/road.h"

/* Runs of so many steps are compared by their boxes first. */
#define RUN_STEPS 32

typedef struct step_run {
    const knoll_road *road;
    size_t first, end;
    kn_vector low, high;
} step_run;

static bool starts_further_west(const void *one, const void *other)
{
    return ((const step_run *)one)->low.x < ((const step_run *)other)->low.x;
}

static size_t list_runs(const knoll_road *road, step_run *runs)
{
    size_t count = 0;
    for (size_t first = 0; first < road->step_count; first += RUN_STEPS, count++) {
        const size_t end =
            road->step_count - first < RUN_STEPS ? road->step_count : first + RUN_STEPS;
        step_run run = {road, first, end, road->posts[end].position, road->posts[end].position};
        for (const kn_post *post = road->posts + first; post < road->posts + end; post++) {
            run.low = (kn_vector){kn_min(run.low.x, post->position.x), 0.0,
                                  kn_min(run.low.z, post->position.z)};
            run.high = (kn_vector){kn_max(run.high.x, post->position.x), 0.0,
                                   kn_max(run.high.z, post->position.z)};
        }
        if (runs)
            runs[count] = run;
    }
    return count;
}

static double side_of(const kn_post *step, kn_vector point)
{
    return kn_area_vector(step->position, step[1].position, point).y;
}

/* How far along the first step the second crosses it; NaN if it does not. */
static double crossing_share(const kn_post *step, const kn_post *other)
{
    const double from = side_of(other, step->position);
    const double to = side_of(other, step[1].position);
    const bool crosses = (from < 0.0) != (to < 0.0) && (side_of(step, other->position) < 0.0) !=
                                                           (side_of(step, other[1].position) < 0.0);
    return crosses ? from / (from - to) : NAN;
}

/* Narrows a range to the heights that a step can have, level, between the fixed posts around it. */
static void narrow_to_reach(const knoll_road *road, size_t step, knoll_range *heights)
{
    for (int forwards = 0; forwards < 2; forwards++) {
        double run = 0.0;
        size_t post = step + (size_t)forwards;
        for (size_t walked = 0; !road->posts[post].is_fixed && walked < road->step_count;
             walked++) {
            const kn_post *next = forwards ? kn_step_after(road, post) : kn_step_before(road, post);
            if (!next)
                break;
            run += kn_step_run(next);
            post = (size_t)(next - road->posts) + (size_t)forwards;
        }
        if (!road->posts[post].is_fixed)
            continue;
        const double rise = 0.999 * road->options.max_grade * run;
        heights->from = kn_max(heights->from, road->posts[post].position.y - rise);
        heights->to = kn_min(heights->to, road->posts[post].position.y + rise);
    }
}

static void fix_step(knoll_road *road, size_t step, double height)
{
    for (size_t i = step; i <= step + 1; i++) {
        const bool is_seam = road->options.closed && i % road->step_count == 0;
        kn_post *twin = &road->posts[is_seam ? road->step_count - i : i];
        road->posts[i].is_fixed = twin->is_fixed = true;
        road->posts[i].position.y = twin->position.y = height;
    }
}

/*
 * Returns whether it fixed anything. `other` is a step of `earlier`, which may be the road itself.
 */
static bool meet(knoll_road *road, size_t step, const knoll_road *earlier, size_t other)
{
    const kn_post *first = &earlier->posts[other];
    const double share = crossing_share(first, &road->posts[step]);
    if (isnan(share) || road->posts[step].is_surveyed || first->kind != KNOLL_STRETCH_GROUND)
        return false;
    const bool moves_both = earlier == road && !first->is_surveyed;
    knoll_range heights = {-INFINITY, INFINITY};
    narrow_to_reach(road, step, &heights);
    if (moves_both)
        narrow_to_reach(road, other, &heights);
    if (heights.from > heights.to)
        return false;
    const double height =
        kn_clamp(kn_lerp(first->position, first[1].position, share).y, heights.from, heights.to);
    fix_step(road, step, height);
    if (moves_both)
        fix_step(road, other, height);
    return true;
}

static bool meet_runs(knoll_road *road, const step_run *later, const step_run *earlier)
{
    bool has_changed = false;
    for (size_t step = later->first; step < later->end; step++) {
        for (size_t other = earlier->first; other < earlier->end; other++) {
            const bool is_apart = earlier->road != road ||
                                  (other + 1 < step &&
                                   !(road->options.closed && step - other + 1 == road->step_count));
            has_changed |= is_apart && meet(road, step, earlier->road, other);
        }
    }
    return has_changed;
}

knoll_status kn_road_meet_crossings(knoll_road *road, bool *has_changed, knoll_error *error)
{
    const knoll_road_options *options = &road->options;
    size_t count = list_runs(road, NULL);
    for (size_t i = 0; i < options->earlier_count; i++)
        count += list_runs(options->earlier[i], NULL);
    step_run *runs = kn_allocate(&road->allocator, count, sizeof *runs);
    if (!runs)
        return KN_OUT_OF_MEMORY(error, "the crossings of the road");
    count = list_runs(road, runs);
    for (size_t i = 0; i < options->earlier_count; i++)
        count += list_runs(options->earlier[i], runs + count);
    kn_sort(runs, count, sizeof *runs, starts_further_west);

    *has_changed = false;
    for (const step_run *a = runs; a < runs + count; a++) {
        for (const step_run *b = a; b < runs + count && b->low.x <= a->high.x; b++) {
            if (a->low.z > b->high.z || b->low.z > a->high.z)
                continue;
            if (a->road == road)
                *has_changed |= meet_runs(road, a, b);
            if (b->road == road && a != b)
                *has_changed |= meet_runs(road, b, a);
        }
    }
    kn_release(&road->allocator, runs);
    return KNOLL_OK;
}
