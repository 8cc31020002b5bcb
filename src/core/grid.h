/* The plain grid: every sample a vertex. */
#ifndef KNOLL_SRC_CORE_GRID_H
#define KNOLL_SRC_CORE_GRID_H

#include "core/layout.h"
#include "core/patch.h"
#include "core/surface.h"

knoll_status kn_grid_surface(const kn_layout *layout, const kn_patch *patch, kn_surface *surface,
                             knoll_error *error);

#endif
