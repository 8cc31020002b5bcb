#include "arguments.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct sized {
    size_t struct_size;
    unsigned char fields[];
} sized;

static knoll_status check_known(const sized *given, const sized *own, const char *name,
                                knoll_error *error)
{
    const size_t size = given->struct_size;
    if (size >= sizeof *given && size <= own->struct_size && size % sizeof(uint32_t) == 0)
        return KNOLL_OK;
    return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                   "%s.struct_size is %zu where knoll::io has %zu: start from the _INIT value",
                   name, size, own->struct_size);
}

static void copy_shared_fields(sized *to, const sized *from)
{
    const size_t size = to->struct_size < from->struct_size ? to->struct_size : from->struct_size;
    memcpy(to->fields, from->fields, size - sizeof *to);
}

knoll_status kn_io_read_sized(void *own, const void *given, const char *name, knoll_error *error)
{
    if (given) {
        KN_TRY(check_known(given, own, name, error));
        copy_shared_fields(own, given);
    }
    return KNOLL_OK;
}

knoll_status kn_io_write_sized(void *given, const void *own, const char *name, knoll_error *error)
{
    KN_TRY(check_known(given, own, name, error));
    copy_shared_fields(given, own);
    return KNOLL_OK;
}

void kn_io_init_sized(void *given, size_t struct_size, const void *defaults)
{
    if (given && struct_size >= sizeof(sized)) {
        sized *blank = memset(given, 0, struct_size);
        blank->struct_size = struct_size;
        copy_shared_fields(blank, defaults);
    }
}

static void *call_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void call_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

knoll_status kn_io_read_allocator(knoll_allocator *own, const knoll_allocator *given,
                                  knoll_error *error)
{
    *own = (knoll_allocator){sizeof *own, call_malloc, call_free, NULL};
    KN_TRY(kn_io_read_sized(own, given, "allocator", error));
    if (!own->allocate)
        return KN_FAIL_NULL(error, "allocator.allocate");
    return own->release ? KNOLL_OK : KN_FAIL_NULL(error, "allocator.release");
}

static knoll_status check_finite(const knoll_mesh *mesh, const float *values, size_t width,
                                 const char *name, knoll_error *error)
{
    for (size_t i = 0; values && i < mesh->vertex_count * width; i++)
        if (!isfinite(values[i]))
            return KN_FAIL(error, KNOLL_ERROR_DATA, "the %s of vertex %zu is not finite", name,
                           i / width);
    return KNOLL_OK;
}

knoll_status kn_io_check_mesh(const knoll_mesh *mesh, knoll_error *error)
{
    if (!mesh)
        return KN_FAIL_NULL(error, "mesh");
    for (int axis = 0; axis < 3; axis++)
        if (!isfinite(mesh->origin[axis]))
            return KN_FAIL(error, KNOLL_ERROR_DATA, "the mesh's origin is not finite");
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return KN_FAIL(error, KNOLL_ERROR_DATA, "index %u is %u, but there are %u vertices", i,
                           mesh->indices[i], mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->submesh_count; i++) {
        const knoll_submesh *part = &mesh->submeshes[i];
        if ((uint64_t)part->first_index + part->index_count > mesh->index_count ||
            part->index_count % 3 != 0)
            return KN_FAIL(error, KNOLL_ERROR_DATA, "submesh %u is no run of the triangles", i);
    }
    KN_TRY(check_finite(mesh, mesh->positions, 3, "position", error));
    KN_TRY(check_finite(mesh, mesh->normals, 3, "normal", error));
    KN_TRY(check_finite(mesh, mesh->uvs, 2, "UV", error));
    return check_finite(mesh, mesh->tangents, 4, "tangent", error);
}
