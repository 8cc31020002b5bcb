/* Checking a caller's arguments, and readying the mesh. */
#include "simplify/mesh/reducer.h"

#include "base/error.h"
#include "base/sized.h"

#define MAX_WEIGHT 1e6F

/* Half-edges are numbered four to a triangle, and the heap has 31 bits for their places. */
#define MAX_TRIANGLES (KN_HEAP_OUTSIDE / 4)

/* Of the diagonal: a few units in the last place of a float. */
#define ROUNDING_SHARE 0x1p-22

static knoll_status check_range(double value, double most, const char *name, const char *field,
                                knoll_error *error)
{
    if (!(value >= 0.0 && value <= most))
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "%s.%s is %g, but must be from 0 to %g", name,
                       field, value, most);
    return KNOLL_OK;
}

/* A share such as 0.29 is a little under what it stands for. */
static uint32_t count_of(double share, uint32_t whole, uint32_t count)
{
    const uint32_t part = (uint32_t)(share * whole + 1e-6);
    return part > count ? part : count;
}

knoll_status kn_goal_read(kn_goal *goal, const knoll_simplify_target *target, const char *name,
                          uint32_t triangles, uint32_t vertices, knoll_error *error)
{
    knoll_simplify_target own = KNOLL_SIMPLIFY_TARGET_INIT;
    if (!target)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "%s is NULL", name);
    KN_TRY(kn_sized_read(&own, target, name, error));
    KN_TRY(check_range(own.keep, 1.0, name, "keep", error));
    KN_TRY(check_range(own.keep_vertices, 1.0, name, "keep_vertices", error));
    KN_TRY(check_range(own.max_error, INFINITY, name, "max_error", error));
    *goal = (kn_goal){count_of(own.keep, triangles, own.triangles),
                      count_of(own.keep_vertices, vertices, own.vertices), own.max_error};
    return KNOLL_OK;
}

static knoll_status check_options(const knoll_simplify_options *options, uint32_t vertices,
                                  knoll_error *error)
{
    KN_TRY(kn_check_enum((int)options->placement, KNOLL_PLACEMENT_ENDPOINT, "options.placement",
                         error));
    KN_TRY(check_range(options->normal_weight, MAX_WEIGHT, "options", "normal_weight", error));
    KN_TRY(check_range(options->uv_weight, MAX_WEIGHT, "options", "uv_weight", error));
    KN_TRY(check_range(options->channel_weight, MAX_WEIGHT, "options", "channel_weight", error));
    if (!isfinite(kn_length(kn_vector_of(options->up))))
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                       "options.up is (%g, %g, %g), but must be finite", options->up[0],
                       options->up[1], options->up[2]);
    if (options->pin_count > 0 && !options->pins)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "options.pins is NULL");
    for (size_t i = 0; i < options->pin_count; i++)
        if (options->pins[i] >= vertices)
            return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                           "options.pins[%zu] is %lu, but there are %lu vertices", i,
                           (unsigned long)options->pins[i], (unsigned long)vertices);
    for (uint32_t i = 0; options->weights && i < vertices; i++)
        if (!(options->weights[i] >= 0.0F && options->weights[i] <= MAX_WEIGHT))
            return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                           "options.weights[%lu] is %g, but must be from 0 to %g", (unsigned long)i,
                           options->weights[i], MAX_WEIGHT);
    return KNOLL_OK;
}

static knoll_status check_finite(const knoll_mesh_view *view, const float *first, size_t stride,
                                 uint32_t floats, const char *name, knoll_error *error)
{
    for (uint32_t vertex = 0; first && vertex < view->vertex_count; vertex++)
        for (uint32_t i = 0; i < floats; i++)
            if (!isfinite(kn_strided(first, stride, vertex)[i]))
                return KN_FAIL(error, KNOLL_ERROR_DATA, "view.%s[%lu] holds %g, but must be finite",
                               name, (unsigned long)vertex, kn_strided(first, stride, vertex)[i]);
    return KNOLL_OK;
}

static knoll_status check_view(const knoll_mesh_view *view, knoll_error *error)
{
    if (view->index_count / 3 > MAX_TRIANGLES)
        return KN_FAIL(error, KNOLL_ERROR_LIMIT, "view has %lu triangles, but the most is %lu",
                       (unsigned long)view->index_count / 3, (unsigned long)MAX_TRIANGLES);
    KN_TRY(check_finite(view, view->normals, view->normal_stride, 3, "normals", error));
    KN_TRY(check_finite(view, view->uvs, view->uv_stride, 2, "uvs", error));
    KN_TRY(check_finite(view, view->tangents, view->tangent_stride, 4, "tangents", error));
    return check_finite(view, view->channels, view->channel_stride, view->channel_count, "channels",
                        error);
}

static void mark_nodes(kn_net *net, const knoll_simplify_options *options, const uint32_t *node_of)
{
    for (kn_node *node = net->nodes; node < net->nodes + net->node_count; node++) {
        node->is_pinned = options->pin_borders && node->is_on_border;
        node->importance = options->weights ? 0.0F : 1.0F;
    }
    for (size_t i = 0; i < options->pin_count; i++)
        if (node_of[options->pins[i]] != KN_NONE)
            net->nodes[node_of[options->pins[i]]].is_pinned = true;
    for (uint32_t i = 0; options->weights && i < net->view.vertex_count; i++)
        if (node_of[i] != KN_NONE && options->weights[i] > net->nodes[node_of[i]].importance)
            net->nodes[node_of[i]].importance = options->weights[i];
    for (kn_node *node = net->nodes; node < net->nodes + net->node_count; node++)
        node->is_free = options->placement == KNOLL_PLACEMENT_OPTIMAL && node->creases == 0 &&
                        !node->is_pinned && !node->is_locked;
}

static knoll_status build_net(kn_reducer *reducer, knoll_error *error)
{
    kn_net *net = &reducer->net;
    const knoll_allocator *allocator = &reducer->allocator;
    uint32_t *node_of = kn_allocate(allocator, net->view.vertex_count, sizeof *node_of);
    if (!node_of)
        return KN_OUT_OF_MEMORY(error, "joining the vertices of the mesh");
    const bool may_facet = reducer->options.placement != KNOLL_PLACEMENT_ENDPOINT;
    knoll_status status = kn_net_weld(net, may_facet, node_of, allocator, error);
    if (status == KNOLL_OK)
        status = kn_net_link(net, allocator, error);
    if (status == KNOLL_OK)
        mark_nodes(net, &reducer->options, node_of);
    kn_release(allocator, node_of);
    return status;
}

/* Returns the diagonal in the quadrics' space. A power of two as the scale rounds nothing. */
static double fit_space(kn_reducer *reducer)
{
    const kn_net *net = &reducer->net;
    float low[3] = {0.0F, 0.0F, 0.0F};
    float high[3] = {0.0F, 0.0F, 0.0F};
    for (int axis = 0; axis < 3; axis++) {
        for (uint32_t node = 0; node < net->node_count; node++) {
            const float value = net->nodes[node].position[axis];
            low[axis] = node == 0 || value < low[axis] ? value : low[axis];
            high[axis] = node == 0 || value > high[axis] ? value : high[axis];
        }
    }
    const double diagonal = kn_length(kn_subtract(kn_vector_of(high), kn_vector_of(low)));
    reducer->centre = kn_scale(kn_add(kn_vector_of(low), kn_vector_of(high)), 0.5);
    reducer->scale = 1.0;
    while (diagonal * reducer->scale >= 1.0)
        reducer->scale *= 0.5;
    while (diagonal > 0.0 && diagonal * reducer->scale < 0.5)
        reducer->scale *= 2.0;
    reducer->rounding = ROUNDING_SHARE * diagonal * ROUNDING_SHARE * diagonal;
    return diagonal * reducer->scale;
}

knoll_status kn_reducer_open(kn_reducer *reducer, const knoll_mesh_view *view,
                             const knoll_simplify_options *options, knoll_error *error)
{
    *reducer = (kn_reducer){.options = KNOLL_SIMPLIFY_OPTIONS_INIT, .max_error = -1.0F};
    kn_net *net = &reducer->net;
    KN_TRY(kn_sized_read(&reducer->options, options, "options", error));
    KN_TRY(kn_allocator_read(&reducer->allocator, reducer->options.allocator, error));
    KN_TRY(kn_view_read(&net->view, view, "view", error));
    KN_TRY(check_view(&net->view, error));
    KN_TRY(check_options(&reducer->options, net->view.vertex_count, error));
    KN_TRY(build_net(reducer, error));
    reducer->up = kn_unit_or(kn_vector_of(reducer->options.up), (kn_vector){0.0, 0.0, 0.0});
    reducer->first_triangles = net->live_triangles;
    reducer->first_vertices = kn_reducer_vertices(reducer);

    const double diagonal = fit_space(reducer);
    KN_TRY(kn_trends_open(&reducer->trends, net, &reducer->options, reducer->scale, diagonal,
                          &reducer->allocator, error));
    KN_TRY(kn_sum_planes(reducer, error));
    reducer->ring.blades = kn_allocate(
        &reducer->allocator, (uint64_t)net->node_count + KN_SPARE_BLADES, sizeof(kn_blade));
    if (!reducer->ring.blades)
        return KN_OUT_OF_MEMORY(error, "the edges of the mesh");
    return kn_queue_open(&reducer->queue, kn_first_edge(net->triangle_count), &reducer->allocator,
                         error);
}

void kn_reducer_close(kn_reducer *reducer)
{
    kn_net_release(&reducer->net, &reducer->allocator);
    kn_trends_close(&reducer->trends, &reducer->allocator);
    kn_release(&reducer->allocator, reducer->planes);
    kn_release(&reducer->allocator, reducer->ring.blades);
    kn_queue_close(&reducer->queue, &reducer->allocator);
}
