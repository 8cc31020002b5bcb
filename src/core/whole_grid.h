/* The plain grid of a patch without holes, written straight into the mesh a row at a time. */
#ifndef KNOLL_SRC_CORE_WHOLE_GRID_H
#define KNOLL_SRC_CORE_WHOLE_GRID_H

#include "core/grid.h"

/*
 * Stands for kn_grid_surface and kn_emit_mesh; only `mesh` normals may be rounded otherwise. With
 * those, it leaves the border's points and their sums in the surface.
 */
knoll_status kn_emit_whole_grid(const kn_layout *layout, const kn_patch *patch, kn_surface *surface,
                                knoll_mesh **mesh, knoll_error *error);

#endif
