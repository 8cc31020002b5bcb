#include "simplify/mesh/queue.h"

#include "base/error.h"

/* A full heap starts the sweep again. The more items that has to pass, the rarer it must be. */
#define ITEMS_PER_PLACE 64

knoll_status kn_queue_open(kn_queue *queue, uint32_t capacity, const knoll_allocator *allocator,
                           knoll_error *error)
{
    *queue = (kn_queue){.tags = kn_allocate(allocator, capacity, 1),
                        .capacity = capacity,
                        .heap_capacity = capacity / ITEMS_PER_PLACE + 2 * KN_UPCOMING};
    if (!queue->tags)
        return KN_OUT_OF_MEMORY(error, "the heap of edges");
    memset(queue->tags, KN_NO_TAG, capacity);
    return kn_heap_reset_sparse(&queue->heap, capacity, queue->heap_capacity, allocator, error);
}

void kn_queue_close(kn_queue *queue, const knoll_allocator *allocator)
{
    kn_release(allocator, queue->tags);
    kn_buffer_release(&queue->heap.memory, allocator);
}

float kn_queue_key(const kn_queue *queue, uint32_t item)
{
    const uint32_t place = queue->heap.places[item];
    if (kn_heap_contains(&queue->heap, item))
        return kn_heap_key(&queue->heap, item);
    return place == KN_HEAP_ABSENT ? INFINITY : kn_key_of(place - KN_HEAP_OUTSIDE);
}

void kn_queue_push(kn_queue *queue, uint32_t item, float key)
{
    kn_heap *heap = &queue->heap;
    kn_heap_set(heap, item, key);
    if (heap->count < queue->heap_capacity)
        return;
    queue->front = 0;
    while (heap->count > 0) {
        const uint32_t rank = kn_rank_of(kn_heap_key(heap, kn_heap_top(heap)));
        kn_queue_park(queue, kn_heap_pop(heap), rank);
    }
}

/* The first item from `item` on that waits with this rank. */
static uint32_t find_waiting(const kn_queue *queue, uint32_t rank, uint32_t item)
{
    for (; queue->is_rank_used[rank]; item++) {
        const uint8_t *tag =
            memchr(queue->tags + item, (int)(rank % KN_NO_TAG), queue->capacity - item);
        if (!tag)
            break;
        item = (uint32_t)(tag - queue->tags);
        if (queue->heap.places[item] == (KN_HEAP_OUTSIDE | rank))
            return item;
    }
    return KN_HEAP_ABSENT;
}

uint32_t kn_queue_admit(kn_queue *queue)
{
    for (uint64_t rank; (rank = queue->front >> 32) < KN_INFINITE_RANK;) {
        const uint32_t item = find_waiting(queue, (uint32_t)rank, (uint32_t)queue->front);
        if (item != KN_HEAP_ABSENT) {
            queue->front = rank << 32 | (item + 1);
            kn_heap_set(&queue->heap, item, kn_key_of((uint32_t)rank));
            return item;
        }
        queue->is_rank_used[rank] = false;
        queue->front = (rank + 1) << 32;
    }
    return KN_HEAP_ABSENT;
}
