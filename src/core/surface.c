#include "core/surface.h"

#include "base/error.h"

knoll_status kn_surface_reset(kn_surface *surface, uint32_t points, uint32_t triangles,
                              const knoll_allocator *allocator, knoll_error *error)
{
    const uint64_t bytes = (uint64_t)points * (sizeof(kn_point) + sizeof(kn_direction)) +
                           (uint64_t)triangles * 3 * sizeof(uint32_t);
    surface->points = kn_buffer_reserve(&surface->memory, allocator, bytes, 1);
    if (!surface->points)
        return KN_OUT_OF_MEMORY(error, "the triangles of a chunk");
    surface->normals = (kn_direction *)(surface->points + points);
    surface->indices = (uint32_t *)(surface->normals + points);
    surface->point_count = 0;
    surface->index_count = 0;
    surface->error = 0.0F;
    return KNOLL_OK;
}
