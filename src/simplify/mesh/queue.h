/*
 * The indexed heap, holding only the items whose keys are under a level. The others wait outside
 * it until the heap runs dry and the level is raised. The order is that of one large heap, but
 * most new keys are high, and cost a single store.
 */
#ifndef KNOLL_SRC_SIMPLIFY_MESH_QUEUE_H
#define KNOLL_SRC_SIMPLIFY_MESH_QUEUE_H

#include "simplify/heap.h"

#include <math.h>
#include <string.h>

typedef struct kn_queue {
    /* The place of an item that waits is its key's bits, and KN_HEAP_OUTSIDE. */
    kn_heap heap;
    uint32_t capacity;
    float level;
} kn_queue;

static inline uint32_t kn_queue_place_for(float key)
{
    uint32_t bits;
    memcpy(&bits, &key, sizeof bits);
    return bits | KN_HEAP_OUTSIDE;
}

/* For the items under `capacity`, of which no more than `most` are ever present at once. */
knoll_status kn_queue_open(kn_queue *queue, uint32_t capacity, uint32_t most,
                           const knoll_allocator *allocator, knoll_error *error);

/* Adds, updates or, with an infinite key, removes an item. */
static inline void kn_queue_set(kn_queue *queue, uint32_t item, float key)
{
    if (key < queue->level) {
        kn_heap_set(&queue->heap, item, key);
        return;
    }
    if (kn_heap_contains(&queue->heap, item))
        kn_heap_remove(&queue->heap, item);
    queue->heap.places[item] = kn_queue_place_for(key);
}

/* Infinite, or NaN, if the item is absent. */
float kn_queue_key(const kn_queue *queue, uint32_t item);

/* Takes out the item with the least key. KN_HEAP_ABSENT if there is none. */
uint32_t kn_queue_pop(kn_queue *queue);

#endif
