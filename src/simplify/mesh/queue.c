#include "simplify/mesh/queue.h"

/* Each raise lets in about one in so many of the items. */
#define SHARE_LET_IN 12

/* The level is chosen from every so many keys. It is odd, as items come in fours. */
#define SAMPLE_STEP 13

#define BLOCK 256

/* Keys are ranked by the top bits of their floats: 4 ranks to a doubling. */
#define RANK_SHIFT 21
#define INFINITE_RANK (0x7F800000U >> RANK_SHIFT)

knoll_status kn_queue_open(kn_queue *queue, uint32_t capacity, uint32_t most,
                           const knoll_allocator *allocator, knoll_error *error)
{
    queue->capacity = capacity;
    queue->level = 0.0F;
    return kn_heap_reset_sparse(&queue->heap, capacity, most, allocator, error);
}

static float key_of_bits(uint32_t bits)
{
    float key;
    memcpy(&key, &bits, sizeof key);
    return key;
}

float kn_queue_key(const kn_queue *queue, uint32_t item)
{
    return kn_heap_contains(&queue->heap, item)
               ? kn_heap_key(&queue->heap, item)
               : key_of_bits(queue->heap.places[item] - KN_HEAP_OUTSIDE);
}

/* Above at least one of the sampled keys; infinite once few are left. */
static float next_level(const kn_queue *queue)
{
    uint32_t counts[INFINITE_RANK + 1] = {0};
    uint32_t sampled = 0;
    for (uint64_t item = 0; item < queue->capacity; item += SAMPLE_STEP, sampled++) {
        const uint32_t rank = (queue->heap.places[item] - KN_HEAP_OUTSIDE) >> RANK_SHIFT;
        counts[rank < INFINITE_RANK ? rank : INFINITE_RANK]++;
    }
    /* Letting in fewer than this would not pay for the look at every key. */
    const uint32_t wanted = (sampled - counts[INFINITE_RANK]) / SHARE_LET_IN + sampled / 128 + 1;
    uint32_t rank = 0;
    for (uint32_t below = 0; rank < INFINITE_RANK && below < wanted; rank++)
        below += counts[rank];
    return key_of_bits(rank << RANK_SHIFT);
}

static void raise_level(kn_queue *queue)
{
    queue->level = next_level(queue);
    const uint32_t limit = kn_queue_place_for(queue->level);
    const uint32_t *places = queue->heap.places;
    for (uint32_t first = 0; first < queue->capacity; first += BLOCK) {
        /* Gathering first leaves no branch to be guessed wrongly. */
        uint32_t items[BLOCK];
        uint32_t count = 0;
        const uint32_t end = queue->capacity - first < BLOCK ? queue->capacity : first + BLOCK;
        for (uint32_t item = first; item < end; item++) {
            items[count] = item;
            count += places[item] < limit;
        }
        for (uint32_t i = 0; i < count; i++)
            kn_heap_set(&queue->heap, items[i], kn_queue_key(queue, items[i]));
    }
}

uint32_t kn_queue_pop(kn_queue *queue)
{
    if (queue->heap.count == 0 && queue->level < INFINITY)
        raise_level(queue);
    return queue->heap.count > 0 ? kn_heap_pop(&queue->heap) : KN_HEAP_ABSENT;
}
