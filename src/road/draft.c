#include "road/draft.h"

#include "base/error.h"

#include <string.h>

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

void kn_road_draft_release(kn_road_draft *draft)
{
    kn_buffer_release(&draft->vertex_memory, &draft->allocator);
    kn_buffer_release(&draft->index_memory, &draft->allocator);
    kn_buffer_release(&draft->submesh_memory, &draft->allocator);
}

/* With room for one more submesh too. */
static bool make_room(kn_road_draft *draft, uint32_t vertices, uint32_t indices)
{
    const knoll_allocator *allocator = &draft->allocator;
    const uint64_t vertex_count = (uint64_t)draft->vertex_count + vertices;
    const uint64_t index_count = (uint64_t)draft->index_count + indices;
    draft->is_out_of_memory |=
        vertex_count > UINT32_MAX || index_count > UINT32_MAX ||
        !kn_buffer_reserve(&draft->vertex_memory, allocator, vertex_count, sizeof(vertex)) ||
        !kn_buffer_reserve(&draft->index_memory, allocator, index_count, sizeof(uint32_t)) ||
        !kn_buffer_reserve(&draft->submesh_memory, allocator, draft->submesh_count + 1,
                           sizeof(knoll_submesh));
    return !draft->is_out_of_memory;
}

static void add_indices(kn_road_draft *draft, const uint32_t *indices, uint32_t count,
                        uint32_t material)
{
    knoll_submesh *submeshes = draft->submesh_memory.data;
    if (draft->submesh_count == 0 || submeshes[draft->submesh_count - 1].material != material)
        submeshes[draft->submesh_count++] = (knoll_submesh){draft->index_count, 0, material};
    submeshes[draft->submesh_count - 1].index_count += count;
    for (uint32_t i = 0; i < count; i++)
        ((uint32_t *)draft->index_memory.data)[draft->index_count++] =
            draft->vertex_count + indices[i];
}

void kn_draft_mesh(kn_road_draft *draft, const knoll_mesh *mesh)
{
    for (const knoll_submesh *run = mesh->submeshes; run < mesh->submeshes + mesh->submesh_count;
         run++) {
        if (!make_room(draft, mesh->vertex_count, run->index_count))
            return;
        add_indices(draft, mesh->indices + run->first_index, run->index_count, run->material);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertex *to = (vertex *)draft->vertex_memory.data + draft->vertex_count++;
        memcpy(to->position, mesh->positions + 3 * i, sizeof to->position);
        memcpy(to->normal, mesh->normals + 3 * i, sizeof to->normal);
        memcpy(to->uv, mesh->uvs + 2 * i, sizeof to->uv);
    }
}

/* The texture lies on the face as seen along the axis that it most nearly looks down. */
static vertex vertex_of(const kn_road_draft *draft, kn_vector corner, kn_vector normal)
{
    const kn_vector local = kn_subtract(corner, draft->road->line->base);
    const bool is_level = fabs(normal.y) > 0.7;
    const double u = is_level || fabs(normal.z) > fabs(normal.x) ? local.x : local.z;
    vertex made = {.uv = {(float)(u / draft->uv_repeat),
                          (float)((is_level ? local.z : -local.y) / draft->uv_repeat)}};
    kn_store_for_engine(draft->road->axes, local, made.position);
    kn_store_for_engine(draft->road->axes, normal, made.normal);
    return made;
}

void kn_draft_face(kn_road_draft *draft, const kn_vector *corners, int count, uint32_t material)
{
    kn_vector area = {0.0, 0.0, 0.0};
    for (int i = 2; i < count; i++)
        area = kn_add(area, kn_area_vector(corners[0], corners[i - 1], corners[i]));
    if (!(kn_length(area) > 0.0) || !make_room(draft, (uint32_t)count, 3 * (uint32_t)count))
        return;
    vertex *vertices = (vertex *)draft->vertex_memory.data + draft->vertex_count;
    for (int i = 0; i < count; i++)
        vertices[i] = vertex_of(draft, corners[i], kn_unit_or(area, area));

    const kn_convention *axes = draft->road->axes;
    const uint32_t rewinds = kn_is_left_handed(axes) != axes->front_opposes_cross;
    for (uint32_t i = 2; i < (uint32_t)count; i++)
        if (kn_length(kn_area_vector(kn_vector_of(vertices[0].position),
                                     kn_vector_of(vertices[i - 1].position),
                                     kn_vector_of(vertices[i].position))) > 0.0)
            add_indices(draft, (uint32_t[]){0, i - 1 + rewinds, i - rewinds}, 3, material);
    draft->vertex_count += (uint32_t)count;
}

knoll_status kn_road_draft_finish(kn_road_draft *draft, knoll_mesh **mesh, knoll_error *error)
{
    if (!make_room(draft, 0, 0))
        return KN_OUT_OF_MEMORY(error, "a piece of a road");
    const vertex *vertices = draft->vertex_memory.data;
    knoll_mesh_view view = KNOLL_MESH_VIEW_INIT;
    view.vertex_count = draft->vertex_count;
    view.index_count = draft->index_count;
    view.submesh_count = draft->submesh_count;
    view.positions = vertices->position;
    view.normals = vertices->normal;
    view.uvs = vertices->uv;
    view.position_stride = view.normal_stride = view.uv_stride = sizeof *vertices;
    view.indices = draft->index_memory.data;
    view.submeshes = draft->submesh_memory.data;
    kn_to_engine(draft->road->axes, draft->road->line->base, view.origin);
    draft->vertex_count = draft->index_count = draft->submesh_count = 0;
    return knoll_mesh_create(&view, &draft->allocator, mesh, error);
}
