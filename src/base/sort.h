/* A sort that needs no memory. qsort may call malloc, behind the back of the caller's allocator. */
#ifndef KNOLL_SRC_BASE_SORT_H
#define KNOLL_SRC_BASE_SORT_H

#include <stdbool.h>
#include <stddef.h>

typedef bool (*kn_precedes_fn)(const void *first, const void *second);

/* Heapsort: equal items end up in no particular order. */
void kn_sort(void *items, size_t count, size_t size, kn_precedes_fn precedes);

#endif
