/* From a surface on the grid to a mesh in metres, in the caller's convention. */
#ifndef KNOLL_SRC_CORE_EMIT_H
#define KNOLL_SRC_CORE_EMIT_H

#include "core/normals.h"
#include "core/patch.h"

/* Swapping two axes turns the cross product round, as the other winding does. */
static inline bool kn_reverses_winding(const kn_layout *layout)
{
    const kn_convention *axes = kn_convention_of(layout->options.convention);
    return axes->front_opposes_cross != (axes->up_axis == 2);
}

/* A chunk's mesh with only its submesh filled. `*mesh` is NULL, or one whose memory to reuse. */
knoll_status kn_emit_room(const kn_layout *layout, uint32_t vertex_count, uint32_t index_count,
                          knoll_mesh **mesh, knoll_error *error);

/*
 * Vertex i of the mesh is point i of the surface, whose normals are filled on the way. `*mesh` is
 * as above.
 */
knoll_status kn_emit_mesh(const kn_layout *layout, const kn_patch *patch, kn_surface *surface,
                          knoll_mesh **mesh, knoll_error *error);

#endif
