/* The quadrics that nodes start with. */
#include "base/error.h"
#include "simplify/mesh/reducer.h"

#include <float.h>

/* A crease holds its nodes as a strip of surface would that is this many times as wide as long. */
#define CREASE_WEIGHT 4.0

static void pass_through(kn_quadric *q, kn_vector point)
{
    q->x = -kn_dot((kn_vector){q->xx, q->xy, q->xz}, point);
    q->y = -kn_dot((kn_vector){q->xy, q->yy, q->yz}, point);
    q->z = -kn_dot((kn_vector){q->xz, q->yz, q->zz}, point);
    q->constant = -kn_dot((kn_vector){q->x, q->y, q->z}, point);
}

/* A plane along the edge and square to its triangle. */
static void add_crease(kn_reducer *reducer, uint32_t edge, kn_vector normal)
{
    const kn_net *net = &reducer->net;
    const uint32_t next = kn_next_edge(edge);
    const kn_vector along =
        kn_scale(kn_subtract(kn_net_corner(net, next), kn_net_corner(net, edge)), reducer->scale);
    const kn_vector across = kn_cross(along, normal);
    const double weight = CREASE_WEIGHT / kn_dot(normal, normal);
    kn_add_direction(&reducer->planes[net->edges[edge].origin].quadric, across, weight);
    kn_add_direction(&reducer->planes[net->edges[next].origin].quadric, across, weight);
}

static void add_triangle(kn_reducer *reducer, uint32_t triangle)
{
    const kn_net *net = &reducer->net;
    const uint32_t first = kn_first_edge(triangle);
    const kn_vector start = kn_net_corner(net, first);
    const kn_vector sides[] = {
        kn_scale(kn_subtract(kn_net_corner(net, first + 1), start), reducer->scale),
        kn_scale(kn_subtract(kn_net_corner(net, first + 2), start), reducer->scale)};
    const kn_vector normal = kn_cross(sides[0], sides[1]);
    const double area = kn_length(normal);
    if (area < FLT_MIN)
        return;

    kn_quadric *quadrics[3];
    for (uint32_t corner = 0; corner < 3; corner++) {
        kn_planes *planes = &reducer->planes[net->edges[first + corner].origin];
        quadrics[corner] = &planes->quadric;
        kn_add_direction(quadrics[corner], normal, 1.0 / area);
        planes->area += area;
    }
    for (uint32_t corner = 0; corner < 3; corner++)
        if (kn_net_origin(net, first + corner)->creases > 0 &&
            kn_net_is_crease(net, first + corner))
            add_crease(reducer, first + corner, normal);
    if (reducer->trends.count > 0)
        kn_trends_add_triangle(&reducer->trends, net, triangle, sides, quadrics);
}

knoll_status kn_sum_planes(kn_reducer *reducer, knoll_error *error)
{
    const kn_net *net = &reducer->net;
    reducer->planes = kn_allocate_zeroed(&reducer->allocator, net->node_count, sizeof(kn_planes));
    if (!reducer->planes)
        return KN_OUT_OF_MEMORY(error, "the quadrics of the mesh");
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++)
        if (kn_net_is_live(net, triangle))
            add_triangle(reducer, triangle);
    for (uint32_t node = 0; node < net->node_count; node++)
        pass_through(&reducer->planes[node].quadric,
                     kn_place_of(reducer, net->nodes[node].position));
    return KNOLL_OK;
}
