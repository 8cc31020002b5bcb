#include "simplify/mesh/queue.h"

#include "base/error.h"

#include <string.h>

/* Each raise lets in about one in so many of the items. */
#define SHARE_LET_IN 6

/* The level is chosen from every so many keys. It is odd, as items come in fours. */
#define SAMPLE_STEP 13

/* Keys are ranked by the top bits of their floats: 4 ranks to a doubling. */
#define RANK_SHIFT 21
#define INFINITE_RANK (0x7F800000U >> RANK_SHIFT)

knoll_status kn_queue_open(kn_queue *queue, uint32_t capacity, uint32_t most,
                           const knoll_allocator *allocator, knoll_error *error)
{
    KN_TRY(kn_heap_reset_sparse(&queue->heap, capacity, most, allocator, error));
    queue->keys = kn_allocate(allocator, capacity, sizeof *queue->keys);
    if (!queue->keys)
        return KN_OUT_OF_MEMORY(error, "the costs of the edges");
    for (uint32_t item = 0; item < capacity; item++)
        queue->keys[item] = INFINITY;
    queue->capacity = capacity;
    queue->level = 0.0F;
    return KNOLL_OK;
}

void kn_queue_close(kn_queue *queue, const knoll_allocator *allocator)
{
    kn_buffer_release(&queue->heap.memory, allocator);
    kn_release(allocator, queue->keys);
}

/* Above at least one of the sampled keys; infinite once few are left. */
static float next_level(const kn_queue *queue)
{
    uint32_t counts[INFINITE_RANK + 1] = {0};
    uint32_t sampled = 0;
    for (uint64_t item = 0; item < queue->capacity; item += SAMPLE_STEP, sampled++) {
        uint32_t bits;
        memcpy(&bits, &queue->keys[item], sizeof bits);
        counts[bits >> RANK_SHIFT]++;
    }
    /* Letting in fewer than this would not pay for the look at every key. */
    const uint32_t wanted = (sampled - counts[INFINITE_RANK]) / SHARE_LET_IN + sampled / 128 + 1;
    uint32_t rank = 0;
    for (uint32_t below = 0; rank < INFINITE_RANK && below < wanted; rank++)
        below += counts[rank];

    const uint32_t bits = rank << RANK_SHIFT;
    float level;
    memcpy(&level, &bits, sizeof level);
    return level;
}

uint32_t kn_queue_pop(kn_queue *queue)
{
    if (queue->heap.count == 0 && queue->level < INFINITY) {
        const float level = queue->level = next_level(queue);
        for (uint32_t item = 0; item < queue->capacity; item++)
            if (queue->keys[item] < level)
                kn_heap_set(&queue->heap, item, queue->keys[item]);
    }
    if (queue->heap.count == 0)
        return KN_HEAP_ABSENT;
    const uint32_t item = kn_heap_pop(&queue->heap);
    queue->keys[item] = INFINITY;
    return item;
}
