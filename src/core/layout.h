/* A map cut into chunks. */
#ifndef KNOLL_SRC_CORE_LAYOUT_H
#define KNOLL_SRC_CORE_LAYOUT_H

#include <knoll/core.h>

/* The caller's source and options, checked. Threads share it, as it never changes. */
typedef struct kn_layout {
    knoll_source source;
    /* `normals` is never KNOLL_NORMALS_AUTO, and `allocator` is not to be followed. */
    knoll_grid_options options;
    knoll_allocator allocator;
} kn_layout;

knoll_status kn_layout_adopt(kn_layout *layout, const knoll_source *source,
                             const knoll_grid_options *options, knoll_error *error);

bool kn_layout_has_chunk(const kn_layout *layout, int64_t x, int64_t z);

knoll_status kn_layout_chunk_rect(const kn_layout *layout, int64_t x, int64_t z, knoll_rect *rect,
                                  knoll_error *error);

#endif
