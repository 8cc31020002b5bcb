/* Memory from the caller's allocator: single blocks, and runs of bytes that grow. */
#ifndef KNOLL_SRC_IO_BYTES_H
#define KNOLL_SRC_IO_BYTES_H

#include <knoll/base.h>

/* Samples and vertices go between memory and little-endian files as they are. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "knoll::io needs a little-endian machine"
#endif

/* NULL if there is no memory, or no such size on this machine. */
void *kn_io_allocate(const knoll_allocator *allocator, uint64_t size);

/* Accepts NULL. The allocator may itself lie in `memory`. */
void kn_io_release(const knoll_allocator *allocator, void *memory);

char *kn_copy_text(const knoll_allocator *allocator, const char *text);

/* All zero is empty. */
typedef struct kn_bytes {
    char *data;
    size_t size, capacity;
} kn_bytes;

/* Makes room for `more` bytes after the present ones, and returns that room, or NULL. */
void *kn_bytes_room(kn_bytes *bytes, const knoll_allocator *allocator, uint64_t more);

bool kn_bytes_append(kn_bytes *bytes, const knoll_allocator *allocator, const void *data,
                     size_t size);

#endif
