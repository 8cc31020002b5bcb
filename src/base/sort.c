#include "base/sort.h"

static void swap_bytes(unsigned char *a, unsigned char *b, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const unsigned char held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

static void sift_down(unsigned char *heap, size_t parent, size_t count, size_t size,
                      kn_precedes_fn precedes)
{
    for (size_t child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
        if (child + 1 < count && precedes(heap + child * size, heap + (child + 1) * size))
            child++;
        if (!precedes(heap + parent * size, heap + child * size))
            return;
        swap_bytes(heap + parent * size, heap + child * size, size);
        parent = child;
    }
}

void kn_sort(void *items, size_t count, size_t size, kn_precedes_fn precedes)
{
    unsigned char *heap = items;
    for (size_t parent = count / 2; parent > 0; parent--)
        sift_down(heap, parent - 1, count, size, precedes);
    for (size_t left = count; left > 1; left--) {
        swap_bytes(heap, heap + (left - 1) * size, size);
        sift_down(heap, 0, left - 1, size, precedes);
    }
}
