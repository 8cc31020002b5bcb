/*
 * The heights with the least sum of cut and fill that keep the grade. The cost of the best road so
 * far, against its last height, is convex and piecewise linear: it is kept as two heaps of the
 * heights at which its slope changes, one on either side of its least.
 */
#include "base/error.h"
#include "road/road.h"

/* Keeps a grade under its limit after rounding. */
#define GRADE_SHARE (1.0 - 1e-9)

#define MAX_SMOOTHING_PASSES 2000
#define ROUNDING_PASSES 40

typedef struct bend {
    double height, weight;
} bend;

/* The bends on one side, nearest first. Heights are negated below, and stored less `shift`. */
typedef struct side {
    bend *bends;
    size_t count;
    double shift;
} side;

static void push(side *heap, double height, double weight)
{
    const bend entry = {height - heap->shift, weight};
    size_t place = heap->count++;
    for (; place > 0 && entry.height < heap->bends[(place - 1) / 2].height; place = (place - 1) / 2)
        heap->bends[place] = heap->bends[(place - 1) / 2];
    heap->bends[place] = entry;
}

static void pop(side *heap)
{
    const bend last = heap->bends[--heap->count];
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < heap->count; place = child) {
        child +=
            child + 1 < heap->count && heap->bends[child + 1].height < heap->bends[child].height;
        if (last.height <= heap->bends[child].height)
            break;
        heap->bends[place] = heap->bends[child];
    }
    heap->bends[place] = last;
}

static double nearest(const side *heap)
{
    return heap->count > 0 ? heap->bends[0].height + heap->shift : INFINITY;
}

/* Adds a cost that grows by `weight` from a height towards `far_side`. */
static void add_ramp(side *near_side, side *far_side, double height, double weight)
{
    push(near_side, -height, weight);
    while (weight > 0.0 && near_side->count > 0) {
        const double moved = kn_min(near_side->bends[0].weight, weight);
        push(far_side, -nearest(near_side), moved);
        weight -= moved;
        near_side->bends[0].weight -= moved;
        if (near_side->bends[0].weight <= 0.0)
            pop(near_side);
    }
}

/*
 * The posts in the order in which they are solved. A loop starts anywhere, and may go round twice.
 */
typedef struct course {
    knoll_road *road;
    size_t start, steps;
    /* For each post of the course, the range of heights that are best for all up to it. */
    knoll_range *best;
    side below, above;
} course;

static kn_post *post_of(const course *way, size_t i)
{
    const knoll_road *road = way->road;
    return &road->posts[road->options.closed ? (way->start + i) % road->step_count : i];
}

/* Between two fixed heights that are too steep, the road runs straight. */
static void set_grades(const course *way)
{
    const double limit = way->road->options.max_grade * GRADE_SHARE;
    size_t fixed = SIZE_MAX;
    double run = 0.0;
    for (size_t i = 0; i <= way->steps; i++) {
        kn_post *post = post_of(way, i);
        if (post->is_fixed && fixed != SIZE_MAX) {
            const double needed = fabs(post->position.y - post_of(way, fixed)->position.y) / run;
            for (size_t step = fixed; step < i; step++)
                post_of(way, step)->grade = kn_max(needed, limit);
        }
        fixed = post->is_fixed ? i : fixed;
        if (i == way->steps)
            break;
        run = (post->is_fixed ? 0.0 : run) + kn_step_run(post);
        post->grade = limit;
    }
}

/* Weights are whole numbers, so that moving them between the heaps leaves no crumbs. */
static double weight_of(const course *way, const kn_post *post)
{
    const knoll_road *road = way->road;
    const double mean_run = road->posts[road->step_count].run / (double)road->step_count;
    const kn_post *step = post < road->posts + road->step_count ? post : post - 1;
    return post->is_surveyed ? 4.0
                             : kn_clamp(floor(2.0 * kn_step_run(step) / mean_run + 0.5), 1.0, 4.0);
}

static void solve(course *way)
{
    set_grades(way);
    way->below.count = way->above.count = 0;
    way->below.shift = way->above.shift = 0.0;
    for (size_t i = 0; i <= way->steps; i++) {
        const kn_post *post = post_of(way, i);
        if (post->is_fixed) {
            way->below.count = way->above.count = 0;
            push(&way->below, -post->position.y, INFINITY);
            push(&way->above, post->position.y, INFINITY);
        } else if (!isnan(post->target)) {
            add_ramp(&way->below, &way->above, post->target, weight_of(way, post));
            add_ramp(&way->above, &way->below, -post->target, weight_of(way, post));
        }
        way->best[i] = (knoll_range){-nearest(&way->below), nearest(&way->above)};
        const double rise = i < way->steps ? post->grade * kn_step_run(post) : 0.0;
        way->below.shift += rise;
        way->above.shift += rise;
    }

    /* Of heights that are equally good, each post takes the nearest to the next post's. */
    double height = 0.5 * (way->best[way->steps].from + way->best[way->steps].to);
    for (size_t i = way->steps + 1; i-- > 0;) {
        kn_post *post = post_of(way, i);
        const double rise = i < way->steps ? post->grade * kn_step_run(post) : 0.0;
        height = kn_clamp(kn_clamp(height, way->best[i].from, way->best[i].to), height - rise,
                          height + rise);
        height = post->is_fixed ? post->position.y : height;
        post->position.y = height;
    }
}

/* A loop is solved from a fixed post round to it again. With none, two laps find a good one. */
static void solve_loop(course *way)
{
    knoll_road *road = way->road;
    while (way->start + 1 < road->step_count && !road->posts[way->start].is_fixed)
        way->start++;
    const bool has_fixed = road->posts[way->start].is_fixed;
    if (!has_fixed) {
        way->start = 0;
        way->steps = 2 * road->step_count;
        solve(way);
        way->start = road->step_count / 2;
        way->steps = road->step_count;
    }
    road->posts[way->start].is_fixed = true;
    solve(way);
    road->posts[way->start].is_fixed = has_fixed;
    road->posts[road->step_count].position.y = road->posts[0].position.y;
}

/* How far a post is below the line between its neighbours, for the square of their distance. */
static double sag_at(const knoll_road *road, size_t i)
{
    const kn_post *before = kn_step_before(road, i);
    const kn_post *after = kn_step_after(road, i);
    if (!before || !after)
        return 0.0;
    const double early = (before[1].position.y - before->position.y) / kn_step_run(before);
    const double late = (after[1].position.y - after->position.y) / kn_step_run(after);
    return (late - early) / (kn_step_run(before) + kn_step_run(after));
}

/*
 * One pass that evens out the grades; or else the sags, which also rounds the road at fixed posts.
 */
static void relax(knoll_road *road, bool evens_sags)
{
    const size_t count = road->step_count;
    for (size_t i = road->options.closed ? 0 : 1; i < count; i++) {
        kn_post *post = &road->posts[i];
        const kn_post *before = kn_step_before(road, i);
        if (post->is_fixed)
            continue;
        const double early = kn_step_run(before);
        const double late = kn_step_run(post);
        const double wanted =
            evens_sags ? 0.5 * (sag_at(road, (size_t)(before - road->posts)) + sag_at(road, i + 1))
                       : 0.0;
        const double height = post->position.y + 0.5 * (sag_at(road, i) - wanted) * early * late;
        const double low = kn_max(before->position.y - before->grade * early,
                                  post[1].position.y - post->grade * late);
        const double high = kn_min(before->position.y + before->grade * early,
                                   post[1].position.y + post->grade * late);
        post->position.y = kn_clamp(height, low, high);
        if (i == 0)
            road->posts[count].position.y = post->position.y;
    }
}

static void smooth(knoll_road *road)
{
    const double steps =
        road->options.smoothing * (double)road->step_count / road->posts[road->step_count].run;
    for (int pass = (int)kn_min(0.25 * steps * steps, MAX_SMOOTHING_PASSES); pass > 0; pass--)
        relax(road, false);
    for (int pass = 0; pass < ROUNDING_PASSES; pass++)
        relax(road, true);
}

knoll_status kn_road_grade(knoll_road *road, knoll_error *error)
{
    /* A bend has a weight of 1 or more, and each post adds at most 8 in all. */
    const uint64_t posts = (road->options.closed ? 2 : 1) * (uint64_t)road->step_count + 1;
    const uint64_t bends = 12 * posts + 2;
    course way = {.road = road, .steps = road->step_count};
    way.best = kn_allocate(&road->allocator, posts, sizeof *way.best);
    way.below.bends = kn_allocate(&road->allocator, bends, sizeof(bend[2]));
    const bool has_room = way.best && way.below.bends;
    if (has_room) {
        way.above.bends = way.below.bends + bends;
        if (road->options.closed)
            solve_loop(&way);
        else
            solve(&way);
        smooth(road);
    }
    kn_release(&road->allocator, way.best);
    kn_release(&road->allocator, way.below.bends);
    if (!has_room)
        return KN_OUT_OF_MEMORY(error, "the heights of the road");
    return KNOLL_OK;
}
