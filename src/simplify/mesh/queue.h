/*
 * The indexed heap, holding only the few items that come next. The others wait outside it, and are
 * let in by a sweep that goes through the items once for each key in use. The order is that of one
 * large heap, but most new keys are high, and cost no more than a store.
 */
#ifndef KNOLL_SRC_SIMPLIFY_MESH_QUEUE_H
#define KNOLL_SRC_SIMPLIFY_MESH_QUEUE_H

#include "simplify/heap.h"

#include <math.h>
#include <string.h>

/* A key's rank is the top bits of its float: 4 to a doubling. Fewer would add to the error. */
#define KN_RANK_SHIFT 21
#define KN_INFINITE_RANK (0x7F800000U >> KN_RANK_SHIFT)

/* The tag of an item that does not wait. */
#define KN_NO_TAG 255

/* How many items the sweep keeps the heap filled with. */
#define KN_UPCOMING 7

typedef struct kn_queue {
    /* The place of an item that waits is its rank, and KN_HEAP_OUTSIDE. */
    kn_heap heap;
    /* Each waiting item's rank modulo KN_NO_TAG: a byte, so that memchr can search for it. */
    uint8_t *tags;
    uint32_t capacity, heap_capacity;
    /* The sweep's rank above its next item. All that come before this are in the heap. */
    uint64_t front;
    bool is_rank_used[KN_INFINITE_RANK];
} kn_queue;

static inline uint32_t kn_key_rank(float key)
{
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return bits >> KN_RANK_SHIFT;
}

/* The least key that has this rank. */
static inline float kn_key_of(uint32_t rank)
{
    const uint32_t bits = rank << KN_RANK_SHIFT;
    float key;
    memcpy(&key, &bits, sizeof key);
    return key;
}

/* For the items under `capacity`. */
knoll_status kn_queue_open(kn_queue *queue, uint32_t capacity, const knoll_allocator *allocator,
                           knoll_error *error);
void kn_queue_close(kn_queue *queue, const knoll_allocator *allocator);

/* Does nothing if the item is absent. */
static inline void kn_queue_remove(kn_queue *queue, uint32_t item)
{
    if (kn_heap_contains(&queue->heap, item))
        kn_heap_remove(&queue->heap, item);
    queue->heap.places[item] = KN_HEAP_ABSENT;
    queue->tags[item] = KN_NO_TAG;
}

/* Makes an item wait that is not in the heap, and not before the front. */
static inline void kn_queue_park(kn_queue *queue, uint32_t item, uint32_t rank)
{
    queue->heap.places[item] = KN_HEAP_OUTSIDE | rank;
    queue->tags[item] = (uint8_t)(rank % KN_NO_TAG);
    queue->is_rank_used[rank] = true;
}

/* Puts an item that comes before the front into the heap. */
void kn_queue_push(kn_queue *queue, uint32_t item, float key);

/* Adds, updates or, with an infinite key, removes an item. The key is the least of its rank. */
static inline void kn_queue_set(kn_queue *queue, uint32_t item, float key)
{
    const uint32_t rank = kn_key_rank(key);
    if (((uint64_t)rank << 32 | item) < queue->front) {
        kn_queue_push(queue, item, key);
        return;
    }
    if (rank >= KN_INFINITE_RANK || kn_heap_contains(&queue->heap, item))
        kn_queue_remove(queue, item);
    if (rank < KN_INFINITE_RANK)
        kn_queue_park(queue, item, rank);
}

/* Infinite if the item is absent. */
float kn_queue_key(const kn_queue *queue, uint32_t item);

/* Lets the next waiting item into the heap, and returns it. KN_HEAP_ABSENT if none waits. */
uint32_t kn_queue_admit(kn_queue *queue);

#endif
