/*
 * The indexed heap, holding only the items whose keys are under a level. The others wait in a plain
 * array until the heap runs dry and the level is raised. The order is that of one large heap, but
 * most new keys are high, and cost a single store.
 */
#ifndef KNOLL_SRC_SIMPLIFY_MESH_QUEUE_H
#define KNOLL_SRC_SIMPLIFY_MESH_QUEUE_H

#include "simplify/heap.h"

#include <math.h>

typedef struct kn_queue {
    kn_heap heap;
    /* For each item; infinite if it is absent. */
    float *keys;
    uint32_t capacity;
    float level;
} kn_queue;

/* For the items under `capacity`, of which no more than `most` are ever present at once. */
knoll_status kn_queue_open(kn_queue *queue, uint32_t capacity, uint32_t most,
                           const knoll_allocator *allocator, knoll_error *error);
void kn_queue_close(kn_queue *queue, const knoll_allocator *allocator);

/* Adds, updates or, with an infinite key, removes an item. */
static inline void kn_queue_set(kn_queue *queue, uint32_t item, float key)
{
    if (key < queue->level)
        kn_heap_set(&queue->heap, item, key);
    else if (queue->keys[item] < queue->level)
        kn_heap_remove(&queue->heap, item);
    queue->keys[item] = key;
}

/* Takes out the item with the least key. KN_HEAP_ABSENT if there is none. */
uint32_t kn_queue_pop(kn_queue *queue);

#endif
