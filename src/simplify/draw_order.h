/*
 * Triangles in an order that suits the vertex cache, after Sander, Nehab and Barczak, "Fast
 * Triangle Reordering for Vertex Locality and Reduced Overdraw" (2007): draw all that is left
 * around one vertex, and go on with its oldest neighbour that will stay in the cache meanwhile.
 */
#ifndef KNOLL_SRC_SIMPLIFY_DRAW_ORDER_H
#define KNOLL_SRC_SIMPLIFY_DRAW_ORDER_H

#include "simplify/tin.h"

/* The vertices that a first-in, first-out cache is taken to hold. */
#define KN_CACHE_SIZE 16U

/*
 * Fills an empty surface with the triangles that are left, and numbers their vertices as they are
 * first used. It needs no table of neighbours, since it walks the half-edges.
 */
knoll_status kn_draw_tin(const kn_tin *tin, kn_buffer *scratch, const knoll_allocator *allocator,
                         kn_surface *surface, knoll_error *error);

#endif
