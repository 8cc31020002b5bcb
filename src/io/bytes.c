#include "bytes.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 256
};

void *kn_io_allocate(const knoll_allocator *allocator, uint64_t size)
{
    if (size > PTRDIFF_MAX)
        return NULL;
    return allocator->allocate(allocator->user, size ? (size_t)size : 1);
}

void kn_io_release(const knoll_allocator *allocator, void *memory)
{
    if (memory)
        allocator->release(allocator->user, memory);
}

char *kn_copy_text(const knoll_allocator *allocator, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = kn_io_allocate(allocator, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void *kn_bytes_room(kn_bytes *bytes, const knoll_allocator *allocator, uint64_t more)
{
    if (bytes->data && more <= bytes->capacity - bytes->size)
        return bytes->data + bytes->size;

    const uint64_t capacity = bytes->size + more + bytes->capacity / 2 + FIRST_CAPACITY;
    char *grown = kn_io_allocate(allocator, capacity);
    if (!grown)
        return NULL;
    if (bytes->data)
        memcpy(grown, bytes->data, bytes->size);
    kn_io_release(allocator, bytes->data);
    bytes->data = grown;
    bytes->capacity = (size_t)capacity;
    return grown + bytes->size;
}

bool kn_bytes_append(kn_bytes *bytes, const knoll_allocator *allocator, const void *data,
                     size_t size)
{
    void *room = kn_bytes_room(bytes, allocator, size);
    if (!room)
        return false;
    memcpy(room, data, size);
    bytes->size += size;
    return true;
}
