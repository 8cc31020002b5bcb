/*
 * How attributes vary over the triangles that a wedge stands for: Hoppe, "New quadric metric for
 * simplifying meshes with appearance attributes", 1999. A wedge keeps only the mean of their linear
 * functions. Their spread about it goes into the node's quadric, so nothing large cancels, and
 * floats will do.
 */
#ifndef KNOLL_SRC_SIMPLIFY_MESH_TRENDS_H
#define KNOLL_SRC_SIMPLIFY_MESH_TRENDS_H

#include "simplify/mesh/net.h"
#include "simplify/quadric.h"

#include <knoll/simplify.h>

#define KN_MAX_ATTRIBUTES (3 + 2 + KNOLL_MAX_CHANNELS)

typedef struct kn_trend {
    float gradient[3];
    /* At the wedge's position. */
    float value;
} kn_trend;

/* One float of each vertex. */
typedef struct kn_attribute {
    const float *first;
    size_t stride;
    /* The squared length that a change of 1 counts as. */
    double weight;
    float low, high;
} kn_attribute;

/* Positions are in the quadrics' space. Attributes come as normals, UVs and then channels. */
typedef struct kn_trends {
    kn_attribute attributes[KN_MAX_ATTRIBUTES];
    uint32_t count;
    /* `count` for each wedge. */
    kn_trend *trends;
    float *areas;
} kn_trends;

/* `scale` takes metres to the quadrics' space, in which the mesh's box has this diagonal. */
knoll_status kn_trends_open(kn_trends *trends, const kn_net *net,
                            const knoll_simplify_options *options, double scale, double diagonal,
                            const knoll_allocator *allocator, knoll_error *error);
void kn_trends_close(kn_trends *trends, const knoll_allocator *allocator);

/* The planes that a node starts with all pass through it, so only their directions are summed. */
static inline void kn_add_direction(kn_quadric *quadric, kn_vector normal, double weight)
{
    const kn_vector weighted = kn_scale(normal, weight);
    quadric->xx += weighted.x * normal.x;
    quadric->xy += weighted.x * normal.y;
    quadric->xz += weighted.x * normal.z;
    quadric->yy += weighted.y * normal.y;
    quadric->yz += weighted.y * normal.z;
    quadric->zz += weighted.z * normal.z;
}

/*
 * Adds a triangle to the wedges at its corners, and the directions that it differs by to their
 * quadrics. `sides` lead from its first corner to the others, and have an area between them.
 */
void kn_trends_add_triangle(kn_trends *trends, const kn_net *net, uint32_t triangle,
                            const kn_vector sides[2], kn_quadric *const quadrics[3]);

/* What it would cost for the wedges along an edge with these ends to become one. */
kn_quadric kn_trends_price(const kn_trends *trends, const kn_net *net, uint32_t edge,
                           kn_vector from, kn_vector to);

void kn_trends_merge(kn_trends *trends, uint32_t gone, kn_vector gone_at, uint32_t kept,
                     kn_vector kept_at, kn_vector new_at);

/* The wedge's `count` values, each within the range of the input's. */
void kn_trends_read(const kn_trends *trends, uint32_t wedge, float *values);

#endif
