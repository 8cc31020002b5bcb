/* From a view's vertices to nodes and wedges, numbered as the triangles first use them. */
#include "base/error.h"
#include "simplify/mesh/net.h"
#include "simplify/mesh/table.h"

/* A flat-shaded triangle's normal is within 8 degrees of its plane's. */
#define FACET_COSINE 0.99
/* Its corners' normals differ by rounding at most. */
#define FACET_ROUNDING 1e-5

/* The arrays that two vertices must agree in. */
typedef struct likeness {
    struct {
        const float *first;
        size_t stride;
        uint32_t floats;
    } arrays[5];
    int count;
} likeness;

static void require_same(likeness *rule, const float *first, size_t stride, uint32_t floats)
{
    if (!first || floats == 0)
        return;
    rule->arrays[rule->count].first = first;
    rule->arrays[rule->count].stride = stride;
    rule->arrays[rule->count++].floats = floats;
}

static bool are_same(const float *one, const float *other, uint32_t floats)
{
    for (uint32_t i = 0; i < floats; i++)
        if (one[i] != other[i])
            return false;
    return true;
}

static bool are_alike(const void *user, uint32_t one, uint32_t other)
{
    const likeness *rule = user;
    for (int i = 0; i < rule->count; i++)
        if (!are_same(kn_strided(rule->arrays[i].first, rule->arrays[i].stride, one),
                      kn_strided(rule->arrays[i].first, rule->arrays[i].stride, other),
                      rule->arrays[i].floats))
            return false;
    return true;
}

static uint64_t hash_vertex(const likeness *rule, uint32_t vertex)
{
    uint64_t hash = 0;
    for (int i = 0; i < rule->count; i++) {
        const float *values = kn_strided(rule->arrays[i].first, rule->arrays[i].stride, vertex);
        for (uint32_t k = 0; k < rule->arrays[i].floats; k++) {
            /* Adding 0 makes -0 the same as 0. */
            const float value = values[k] + 0.0F;
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            hash = kn_hash(hash, bits);
        }
    }
    return hash;
}

/* Gives alike vertices one number, and unused ones KN_NONE. Returns how many numbers there are. */
static uint32_t number_vertices(const knoll_mesh_view *view, const likeness *rule, kn_table *table,
                                uint32_t *numbers, uint32_t *firsts)
{
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++) {
        firsts[vertex] = kn_table_first(table, hash_vertex(rule, vertex), vertex, are_alike, rule);
        numbers[vertex] = KN_NONE;
    }
    for (size_t i = 0; i < view->index_count; i++) {
        uint32_t *number = &numbers[firsts[kn_view_index(view, i)]];
        *number = *number == KN_NONE ? count++ : *number;
    }
    for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++)
        numbers[vertex] = numbers[firsts[vertex]];
    return count;
}

static bool are_near(const float *one, const float *other)
{
    return kn_length(kn_subtract(kn_vector_of(one), kn_vector_of(other))) <= FACET_ROUNDING;
}

static bool is_flat_shaded(const knoll_mesh_view *view, const uint32_t corners[3])
{
    const float *normal = kn_view_normal(view, corners[0]);
    const kn_vector area = kn_area_vector(kn_vector_of(kn_view_position(view, corners[0])),
                                          kn_vector_of(kn_view_position(view, corners[1])),
                                          kn_vector_of(kn_view_position(view, corners[2])));
    return are_near(normal, kn_view_normal(view, corners[1])) &&
           are_near(normal, kn_view_normal(view, corners[2])) &&
           fabs(kn_dot(area, kn_vector_of(normal))) >= FACET_COSINE * kn_length(area);
}

/* `firsts` gives the first vertex at each one's position. A single plane does not count. */
static bool is_faceted(const knoll_mesh_view *view, const uint32_t *firsts)
{
    if (!view->normals || view->tangents)
        return false;
    bool has_hard_edge = false;
    for (size_t i = 0; i < view->index_count; i += 3) {
        const uint32_t corners[] = {kn_view_index(view, i), kn_view_index(view, i + 1),
                                    kn_view_index(view, i + 2)};
        if (!is_flat_shaded(view, corners))
            return false;
        for (int k = 0; k < 3; k++)
            has_hard_edge |= !are_same(kn_view_normal(view, corners[k]),
                                       kn_view_normal(view, firsts[corners[k]]), 3);
    }
    return has_hard_edge;
}

static void fill_triangles(kn_net *net, const uint32_t *node_of, const uint32_t *wedge_of)
{
    const knoll_mesh_view *view = &net->view;
    uint32_t submesh = 0;
    for (uint32_t triangle = net->triangle_count; triangle-- > 0;) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = kn_view_index(view, 3 * (size_t)triangle + corner);
            net->edges[kn_first_edge(triangle) + corner] = (kn_half_edge){node_of[vertex], KN_NONE};
            net->wedges[kn_first_edge(triangle) + corner] = wedge_of[vertex];
            net->sources[wedge_of[vertex]] = vertex;
            memcpy(net->nodes[node_of[vertex]].position, kn_view_position(view, vertex),
                   sizeof(float[3]));
        }
    }
    for (uint32_t triangle = 0; triangle < net->triangle_count; triangle++) {
        while (submesh + 1 < view->submesh_count &&
               view->submeshes[submesh + 1].first_index <= 3 * triangle)
            submesh++;
        net->wedges[kn_first_edge(triangle) + 3] = submesh;
    }
}

static knoll_status weld(kn_net *net, bool may_facet, uint32_t *node_of, kn_table *table,
                         uint32_t *scratch, const knoll_allocator *allocator, knoll_error *error)
{
    const knoll_mesh_view *view = &net->view;
    likeness rule = {.count = 0};
    require_same(&rule, view->positions, view->position_stride, 3);
    net->node_count = net->wedge_count = number_vertices(view, &rule, table, node_of, scratch);
    net->is_faceted = may_facet && is_faceted(view, scratch);

    require_same(&rule, net->is_faceted ? NULL : view->normals, view->normal_stride, 3);
    require_same(&rule, view->uvs, view->uv_stride, 2);
    require_same(&rule, view->tangents, view->tangent_stride, 4);
    require_same(&rule, view->channels, view->channel_stride, view->channel_count);
    uint32_t *wedge_of = node_of;
    if (rule.count > 1) {
        wedge_of = scratch + view->vertex_count;
        kn_table_clear(table);
        net->wedge_count = number_vertices(view, &rule, table, wedge_of, scratch);
    }

    net->triangle_count = net->live_triangles = view->index_count / 3;
    net->nodes = kn_allocate_zeroed(allocator, net->node_count, sizeof *net->nodes);
    net->edges = kn_allocate(allocator, net->triangle_count, sizeof(kn_half_edge[4]));
    net->wedges = kn_allocate(allocator, net->triangle_count, sizeof(uint32_t[4]));
    net->sources = kn_allocate(allocator, net->wedge_count, sizeof *net->sources);
    if (!net->nodes || !net->edges || !net->wedges || !net->sources)
        return KN_OUT_OF_MEMORY(error, "the edges of the mesh");
    fill_triangles(net, node_of, wedge_of);
    return KNOLL_OK;
}

knoll_status kn_net_weld(kn_net *net, bool may_facet, uint32_t *node_of,
                         const knoll_allocator *allocator, knoll_error *error)
{
    kn_table table = kn_table_create(net->view.vertex_count, allocator);
    uint32_t *scratch = kn_allocate(allocator, net->view.vertex_count, sizeof(uint32_t[2]));
    knoll_status status;
    if (table.slots && scratch)
        status = weld(net, may_facet, node_of, &table, scratch, allocator, error);
    else
        status = KN_OUT_OF_MEMORY(error, "joining the vertices of the mesh");
    kn_release(allocator, table.slots);
    kn_release(allocator, scratch);
    return status;
}
