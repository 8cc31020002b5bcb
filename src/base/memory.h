/* All memory of the core library comes through here. */
#ifndef KNOLL_SRC_BASE_MEMORY_H
#define KNOLL_SRC_BASE_MEMORY_H

#include <knoll/base.h>

/* Checks and copies the caller's allocator; NULL gives malloc and free. */
knoll_status kn_allocator_read(knoll_allocator *own, const knoll_allocator *given,
                               knoll_error *error);

/* Room for `count` items, even for none. NULL if there is no memory or the size overflows. */
void *kn_allocate(const knoll_allocator *allocator, uint64_t count, size_t size);
void *kn_allocate_zeroed(const knoll_allocator *allocator, uint64_t count, size_t size);

/* Accepts NULL. The allocator may itself lie in `memory`. */
void kn_release(const knoll_allocator *allocator, void *memory);

/* A hint that memory is about to be read. */
#ifdef __GNUC__
#define KN_PREFETCH(address) __builtin_prefetch(address)
#else
#define KN_PREFETCH(address) ((void)(address))
#endif

/* Scratch memory that only grows. All zero is empty. */
typedef struct kn_buffer {
    void *data;
    size_t bytes;
} kn_buffer;

/* Makes room for `count` items and returns it, with the contents kept. NULL changes nothing. */
void *kn_buffer_reserve(kn_buffer *buffer, const knoll_allocator *allocator, uint64_t count,
                        size_t size);
void kn_buffer_release(kn_buffer *buffer, const knoll_allocator *allocator);

#endif
