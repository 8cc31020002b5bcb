#include "query/box_tree.h"

#define LAST_STEP 32766

/* A side lies up to a step beyond its number. The margin also covers all rounding in floats. */
#define MARGIN_STEPS 0.125

/* Of the size of the coordinates: it covers the rounding in doubles, here and at a triangle. */
#define MARGIN_SHARE 0x1p-48

/* A branch makes two cuts, of at most 32 by place and 29 by count, and leaves three waiting. */
#define MAX_WAITING 104

/* ---- Growing ---- */

/* Some items, and a rectangle that holds the sums of their low and high steps, seen from above. */
typedef struct group {
    uint32_t first, count;
    int32_t low[2], high[2];
} group;

typedef struct grower {
    kn_box_tree *tree;
    kn_boxed_item *items;
    uint32_t leaf_size;
    int axes[2];
} grower;

void kn_box_tree_open(kn_box_tree *tree, const kn_box *box)
{
    double size = 1e-9;
    for (int axis = 0; axis < 3; axis++)
        size = kn_max(box->high[axis] - box->low[axis], size);
    *tree = (kn_box_tree){*box, LAST_STEP / size, NULL, 0};
}

/* Swaps always, as a branch here could not be predicted. */
static uint32_t move_lower_to_front(kn_boxed_item *items, uint32_t count, int axis, int32_t middle)
{
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_lower = items[i].low[axis] + items[i].high[axis] <= middle;
        const kn_boxed_item item = items[i];
        items[i] = items[lower];
        items[lower] = item;
        lower += is_lower;
    }
    return lower;
}

/* Leaves the lower half in `part`, and returns the upper, which is empty if `part` fits a leaf. */
static group cut(const grower *work, group *part)
{
    uint32_t lower = part->count;
    group upper = *part;
    while (part->count > work->leaf_size && (lower == 0 || lower == part->count)) {
        *part = upper = lower == 0 ? upper : *part;
        const int way = part->high[1] - part->low[1] > part->high[0] - part->low[0];
        if (part->high[way] == part->low[way]) {
            lower = part->count / 2;
            break;
        }
        const int32_t middle = (part->low[way] + part->high[way]) / 2;
        lower =
            move_lower_to_front(work->items + part->first, part->count, work->axes[way], middle);
        part->high[way] = middle;
        upper.low[way] = middle + 1;
    }
    upper.first += lower;
    upper.count -= lower;
    part->count = lower;
    return upper;
}

static void include_item(kn_boxed_item *around, const kn_boxed_item *item)
{
    for (int axis = 0; axis < 3; axis++) {
        around->low[axis] = kn_lower_step(around->low[axis], item->low[axis]);
        around->high[axis] = kn_higher_step(around->high[axis], item->high[axis]);
    }
}

/* Returns the box around the group, with the branch as a child for its id. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_WAITING tells how deep it goes. */
static kn_boxed_item grow_branch(const grower *work, group whole)
{
    static const kn_boxed_item NOTHING = {
        {INT16_MAX, INT16_MAX, INT16_MAX}, {INT16_MIN, INT16_MIN, INT16_MIN}, 0};
    kn_boxed_item around = NOTHING;
    around.id = work->tree->branch_count << KN_COUNT_BITS;
    kn_branch *branch = &work->tree->branches[work->tree->branch_count++];
    group parts[4];
    parts[0] = whole;
    parts[2] = cut(work, &parts[0]);
    parts[1] = cut(work, &parts[0]);
    parts[3] = cut(work, &parts[2]);
    for (int i = 0; i < 4; i++) {
        kn_boxed_item child = NOTHING;
        if (parts[i].count > work->leaf_size) {
            child = grow_branch(work, parts[i]);
        } else if (parts[i].count > 0) {
            child.id = parts[i].first << KN_COUNT_BITS | parts[i].count;
            for (uint32_t item = 0; item < parts[i].count; item++)
                include_item(&child, &work->items[parts[i].first + item]);
        }
        for (int axis = 0; axis < 3; axis++) {
            branch->sides[0][axis][i] = child.low[axis];
            branch->sides[1][axis][i] = child.high[axis];
        }
        branch->children[i] = child.id;
        include_item(&around, &child);
    }
    return around;
}

void kn_box_tree_grow(kn_box_tree *tree, kn_boxed_item *items, uint32_t count, uint32_t leaf_size,
                      int row_axis, kn_branch *branches)
{
    tree->branches = branches;
    if (count == 0)
        return;
    int16_t last[3];
    kn_box_tree_place(tree, tree->box.high, last);
    const grower work = {tree, items, leaf_size, {0, row_axis}};
    grow_branch(&work, (group){0, count, {0, 0}, {2 * last[0], 2 * last[row_axis]}});
}

/* ---- Tracing ---- */

/* The ray in steps, counted from where it enters the tree, so that floats are precise enough. */
typedef struct stepper {
    /* Its origin, moved so as to widen the sides that it enters and leaves by. */
    float entering[3], leaving[3], inverse[3];
    int entry_side[3];
    double start, margin;
} stepper;

typedef struct waiting {
    uint32_t child;
    float entry;
} waiting;

static bool enter(const kn_box_tree *tree, const kn_ray *ray, stepper *steps)
{
    const kn_box *box = &tree->box;
    double size = 0.0;
    for (int axis = 0; axis < 3; axis++)
        size += fabs(ray->origin[axis]) + fabs(box->low[axis]);
    steps->margin = MARGIN_STEPS + size * MARGIN_SHARE * tree->steps_per_metre;
    const double padding = 0.5 * steps->margin / tree->steps_per_metre;
    double start = ray->from;
    double end = ray->to;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (box->low[axis] - ray->origin[axis] - padding) * ray->inverse[axis];
        const double high = (box->high[axis] - ray->origin[axis] + padding) * ray->inverse[axis];
        start = kn_max(start, kn_min(low, high));
        end = kn_min(end, kn_max(low, high));
    }
    if (start > end)
        return false;
    steps->start = start;
    for (int axis = 0; axis < 3; axis++) {
        const double place = ray->origin[axis] - box->low[axis] + start * ray->direction[axis];
        const double middle = place * tree->steps_per_metre - 0.5;
        const double widening = copysign(0.5 + steps->margin, ray->inverse[axis]);
        steps->entering[axis] = (float)(middle + widening);
        steps->leaving[axis] = (float)(middle - widening);
        steps->inverse[axis] = (float)ray->inverse[axis];
        steps->entry_side[axis] = ray->inverse[axis] < 0.0;
    }
    return true;
}

static float steps_left(const kn_box_tree *tree, const kn_ray *ray, const stepper *steps)
{
    const double left = (ray->to - steps->start) * tree->steps_per_metre;
    return (float)(kn_min(left, 2.0 * LAST_STEP) + 8.0 * steps->margin);
}

/* Written so that compilers test the four boxes at once. */
static void cross_boxes(const kn_branch *branch, const stepper *steps, float end, float entries[4],
                        float exits[4])
{
    for (int i = 0; i < 4; i++) {
        entries[i] = 0.0F;
        exits[i] = end;
    }
    for (int axis = 0; axis < 3; axis++) {
        const int16_t *front = branch->sides[steps->entry_side[axis]][axis];
        const int16_t *back = branch->sides[1 - steps->entry_side[axis]][axis];
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1
#endif
        for (int i = 0; i < 4; i++) {
            const float in = ((float)front[i] - steps->entering[axis]) * steps->inverse[axis];
            const float out = ((float)back[i] - steps->leaving[axis]) * steps->inverse[axis];
            entries[i] = entries[i] > in ? entries[i] : in;
            exits[i] = exits[i] < out ? exits[i] : out;
        }
    }
}

/* Adds the children that the ray crosses, with the nearest last. Returns the new count. */
static int open_branch(const kn_branch *branch, const stepper *steps, float end, waiting *stack,
                       int count)
{
    float entries[4];
    float exits[4];
    cross_boxes(branch, steps, end, entries, exits);
    const int first = count;
    for (int i = 0; i < 4; i++) {
        stack[count] = (waiting){branch->children[i], entries[i]};
        count += (entries[i] <= exits[i]) & (branch->children[i] != 0);
    }
    for (int i = first + 1; i < count; i++) {
        const waiting child = stack[i];
        int place = i;
        for (; place > first && stack[place - 1].entry < child.entry; place--)
            stack[place] = stack[place - 1];
        stack[place] = child;
    }
    return count;
}

void kn_box_tree_trace(const kn_box_tree *tree, kn_ray *ray, kn_leaf_fn visit, const void *user)
{
    stepper steps;
    if (tree->branch_count == 0 || !enter(tree, ray, &steps))
        return;
    float end = steps_left(tree, ray, &steps);
    waiting stack[MAX_WAITING];
    stack[0] = (waiting){0, 0.0F};
    for (int count = 1; count > 0;) {
        const waiting next = stack[--count];
        if (next.entry > end)
            continue;
        const uint32_t number = next.child >> KN_COUNT_BITS;
        const uint32_t items = next.child & ((1U << KN_COUNT_BITS) - 1);
        if (items == 0) {
            count = open_branch(&tree->branches[number], &steps, end, stack, count);
        } else {
            visit(user, number, items, ray);
            end = steps_left(tree, ray, &steps);
        }
    }
}
