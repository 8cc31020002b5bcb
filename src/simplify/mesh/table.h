/* An open hash table of numbers, for finding the first of the items that are alike. */
#ifndef KNOLL_SRC_SIMPLIFY_MESH_TABLE_H
#define KNOLL_SRC_SIMPLIFY_MESH_TABLE_H

#include "base/memory.h"

#include <string.h>

typedef struct kn_table {
    uint32_t *slots;
    uint64_t size;
} kn_table;

typedef bool (*kn_alike_fn)(const void *user, uint32_t one, uint32_t other);

static inline void kn_table_clear(kn_table *table)
{
    memset(table->slots, 0xFF, (size_t)table->size * sizeof *table->slots);
}

/*
 * With room for so many items. `slots` is NULL if there is no memory, and is the caller's to
 * release.
 */
static inline kn_table kn_table_create(uint32_t items, const knoll_allocator *allocator)
{
    kn_table table = {NULL, 2 * (uint64_t)items + 1};
    table.slots = kn_allocate(allocator, table.size, sizeof *table.slots);
    if (table.slots)
        kn_table_clear(&table);
    return table;
}

static inline uint64_t kn_hash(uint64_t hash, uint32_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* The first item given that is like this one: itself, if it is new. */
static inline uint32_t kn_table_first(kn_table *table, uint64_t hash, uint32_t item,
                                      kn_alike_fn are_alike, const void *user)
{
    for (uint64_t slot = (hash >> 33) * table->size >> 31;;
         slot = slot + 1 < table->size ? slot + 1 : 0) {
        if (table->slots[slot] == UINT32_MAX)
            return table->slots[slot] = item;
        if (are_alike(user, table->slots[slot], item))
            return table->slots[slot];
    }
}

#endif
