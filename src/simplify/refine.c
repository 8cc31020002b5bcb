/*
 * Greedy insertion: Garland and Heckbert, "Fast polygonal approximation of terrains and height
 * fields", 1995.
 */
#include "base/error.h"
#include "simplify/flaws.h"
#include "simplify/simplifier.h"

#include <string.h>

/* Errors are ranked by the top bits of their floats: 16 ranks to a doubling, over 16 doublings. */
#define RANK_SHIFT 19
#define RANK_COUNT 256U

/* A ring of triangles for each rank. The rings' heads come first, then a link for each triangle. */
typedef struct queue_link {
    uint32_t previous, next;
} queue_link;

typedef struct bucket_queue {
    queue_link *links;
    /* No ring before this one has a triangle. */
    uint32_t first_rank;
    uint32_t top_bits;
} bucket_queue;

static uint32_t top_bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> RANK_SHIFT;
}

static void queue_clear(bucket_queue *queue, uint32_t link)
{
    queue->links[link] = (queue_link){link, link};
}

/* A link that is in no ring points at itself, so this is safe for any triangle. */
static void queue_remove(bucket_queue *queue, uint32_t triangle)
{
    const queue_link link = queue->links[RANK_COUNT + triangle];
    queue->links[link.previous].next = link.next;
    queue->links[link.next].previous = link.previous;
    queue_clear(queue, RANK_COUNT + triangle);
}

static void queue_push(bucket_queue *queue, uint32_t triangle, float error)
{
    const uint32_t bits = top_bits_of(error);
    const uint32_t below_top = bits < queue->top_bits ? queue->top_bits - bits : 0;
    const uint32_t rank = below_top < RANK_COUNT ? below_top : RANK_COUNT - 1;
    const uint32_t last = queue->links[rank].previous;
    queue->links[RANK_COUNT + triangle] = (queue_link){last, rank};
    queue->links[last].next = RANK_COUNT + triangle;
    queue->links[rank].previous = RANK_COUNT + triangle;
    queue->first_rank = rank < queue->first_rank ? rank : queue->first_rank;
}

/* One of the worst triangles, or KN_NONE. */
static uint32_t queue_top(bucket_queue *queue)
{
    for (; queue->first_rank < RANK_COUNT; queue->first_rank++)
        if (queue->links[queue->first_rank].next != queue->first_rank)
            return queue->links[queue->first_rank].next - RANK_COUNT;
    return KN_NONE;
}

static knoll_status make_room(kn_simplifier *simplifier, uint32_t vertices, bucket_queue *queue,
                              knoll_error *error)
{
    const knoll_allocator *allocator = &simplifier->allocator;
    KN_TRY(kn_tin_reserve(&simplifier->tin, vertices, allocator, error));
    const uint64_t triangles = 2 * (uint64_t)simplifier->tin.vertex_capacity;
    simplifier->misses =
        kn_buffer_reserve(&simplifier->miss_memory, allocator, triangles, sizeof(kn_miss));
    queue->links = kn_buffer_reserve(&simplifier->queue_memory, allocator, RANK_COUNT + triangles,
                                     sizeof(queue_link));
    if (!simplifier->misses || !queue->links)
        return KN_OUT_OF_MEMORY(error, "refining a chunk");
    return KNOLL_OK;
}

/* Flaws come last, as keeping the bound cures many. */
static void review_edges(kn_simplifier *simplifier, bucket_queue *queue, uint32_t triangle,
                         const kn_point corners[3])
{
    kn_point cure;
    if (!kn_find_cure(simplifier->patch, corners, &cure))
        return;
    simplifier->misses[triangle] = (kn_miss){0.0F, cure.x, cure.z};
    queue_push(queue, triangle, 0.0F);
}

/* Scans a triangle, and queues it if it breaks the bound. */
static void review(kn_simplifier *simplifier, bucket_queue *queue, uint32_t triangle)
{
    const kn_tin *tin = &simplifier->tin;
    const kn_point a = kn_tin_origin(tin, kn_first_edge(triangle));
    const kn_point b = kn_tin_origin(tin, kn_first_edge(triangle) + 1);
    const kn_point c = kn_tin_origin(tin, kn_first_edge(triangle) + 2);
    kn_miss *miss = &simplifier->misses[triangle];
    *miss = simplifier->scanner->worst_miss(&simplifier->band, a, b, c);
    if (kn_breaks_bound(simplifier, a, b, c, miss))
        queue_push(queue, triangle, miss->distance + simplifier->band.reach);
    else if (kn_can_be_flawed(simplifier->patch))
        review_edges(simplifier, queue, triangle, (kn_point[]){a, b, c});
}

static void insert_worst_sample(kn_simplifier *simplifier, bucket_queue *queue, uint32_t triangle)
{
    kn_tin *tin = &simplifier->tin;
    const kn_miss miss = simplifier->misses[triangle];
    queue_clear(queue, RANK_COUNT + tin->triangle_count);
    queue_clear(queue, RANK_COUNT + tin->triangle_count + 1);
    kn_tin_insert(tin, triangle,
                  (kn_point){miss.x, miss.z, kn_patch_height(simplifier->patch, miss.x, miss.z)});
    for (uint32_t i = 0; i < tin->fan_count; i++) {
        queue_remove(queue, tin->fan[i]);
        review(simplifier, queue, tin->fan[i]);
    }
}

knoll_status kn_refine(kn_simplifier *simplifier, knoll_error *error)
{
    kn_tin *tin = &simplifier->tin;
    const kn_survey *survey = &simplifier->patch->survey;
    bucket_queue queue = {NULL, RANK_COUNT, top_bits_of(survey->high - survey->low)};
    KN_TRY(make_room(simplifier, tin->vertex_count, &queue, error));
    for (uint32_t link = 0; link < RANK_COUNT + tin->triangle_count; link++)
        queue_clear(&queue, link);
    for (uint32_t triangle = 0; triangle < tin->triangle_count; triangle++)
        if (!kn_tin_is_removed(tin, triangle))
            review(simplifier, &queue, triangle);

    for (uint32_t triangle; (triangle = queue_top(&queue)) != KN_NONE;) {
        if (tin->vertex_count == tin->vertex_capacity)
            KN_TRY(make_room(simplifier, 2 * tin->vertex_count, &queue, error));
        insert_worst_sample(simplifier, &queue, triangle);
    }
    return KNOLL_OK;
}
