/* From a surface on the grid to a mesh in metres, in the caller's convention. */
#ifndef KNOLL_SRC_CORE_EMIT_H
#define KNOLL_SRC_CORE_EMIT_H

#include "core/layout.h"
#include "core/patch.h"
#include "core/surface.h"

/* Vertex i of the mesh is point i of the surface, whose normals are filled on the way. */
knoll_status kn_emit_mesh(const kn_layout *layout, const kn_patch *patch, kn_surface *surface,
                          knoll_mesh **mesh, knoll_error *error);

/* Sets the normals, and any tangents, of `count` vertices from `first` on. */
void kn_emit_normals(const kn_layout *layout, const kn_direction *directions, uint32_t first,
                     uint32_t count, knoll_mesh *mesh);

#endif
