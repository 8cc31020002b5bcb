#include "core/surface.h"

#include "base/error.h"

/* `words` are of 4 bytes, and start at the indices. */
static bool make_room(kn_surface *surface, uint32_t points, uint64_t words,
                      const knoll_allocator *allocator)
{
    const uint64_t bytes =
        (uint64_t)points * (sizeof(kn_point) + sizeof(kn_direction)) + words * sizeof(uint32_t);
    kn_point *room = kn_buffer_reserve(&surface->memory, allocator, bytes, 1);
    *surface = (kn_surface){.points = room, .memory = surface->memory};
    if (!room)
        return false;
    surface->normals = (kn_direction *)(surface->points + points);
    surface->indices = (uint32_t *)(surface->normals + points);
    return true;
}

knoll_status kn_surface_reset(kn_surface *surface, uint32_t points, uint32_t triangles,
                              const knoll_allocator *allocator, knoll_error *error)
{
    if (!make_room(surface, points, (uint64_t)triangles * 3, allocator))
        return KN_OUT_OF_MEMORY(error, "the triangles of a chunk");
    return KNOLL_OK;
}

float *kn_surface_reset_to_border(kn_surface *surface, uint32_t points, size_t floats,
                                  const knoll_allocator *allocator)
{
    if (!make_room(surface, points, floats, allocator))
        return NULL;
    surface->is_grid_border = true;
    return (float *)(surface->normals + points);
}
