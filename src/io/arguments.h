/* Taking in the caller's structs and meshes. */
#ifndef KNOLL_SRC_IO_ARGUMENTS_H
#define KNOLL_SRC_IO_ARGUMENTS_H

#include "failure.h"

#include <knoll/base.h>

/* Lays the caller's struct, which may be NULL, over the defaults in `own`. */
knoll_status kn_io_read_sized(void *own, const void *given, const char *name, knoll_error *error);

/* Gives the caller as much of `own` as there is room for. */
knoll_status kn_io_write_sized(void *given, const void *own, const char *name, knoll_error *error);

void kn_io_init_sized(void *given, size_t struct_size, const void *defaults);

/* NULL gives malloc and free. */
knoll_status kn_io_read_allocator(knoll_allocator *own, const knoll_allocator *given,
                                  knoll_error *error);

/* A mesh's owner may have changed its values, so they are checked before they are trusted. */
knoll_status kn_io_check_mesh(const knoll_mesh *mesh, knoll_error *error);

/*
 * Takes a writer's flag, or NULL for no writer. A step clears the flag again only if it succeeds,
 * so that no file is finished with a part lost.
 */
static inline knoll_status kn_close_for_step(bool *closed, knoll_error *error)
{
    if (!closed)
        return KN_FAIL_NULL(error, "writer");
    if (*closed)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "the writer has already finished or failed");
    *closed = true;
    return KNOLL_OK;
}

#endif
