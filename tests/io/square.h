/* A mesh that is small enough to check by eye. */
#ifndef KNOLL_TESTS_SQUARE_H
#define KNOLL_TESTS_SQUARE_H

#include <knoll/io.h>

/* Two metres a side, with a submesh for each of its two triangles. */
typedef struct square {
    float positions[12], normals[12], uvs[8];
    uint32_t indices[6];
    knoll_submesh submeshes[2];
    knoll_mesh mesh;
} square;

static inline knoll_mesh *make_square(square *made, double x, double z)
{
    *made = (square){
        .positions = {0, 0.1F, 0, 2, 0, 0, 0, 0, 2, 2, -1.5F, 2},
        .normals = {0, 1, 0, 0, 1, 0, 0, 1, 0, 0.6F, 0.8F, 0},
        .uvs = {0, 0, 1, 0, 0, 0.25F, 1, 0.25F},
        .indices = {0, 2, 1, 1, 2, 3},
        .submeshes = {{0, 3, 0}, {3, 3, 1}},
        .mesh = {.vertex_count = 4,
                 .index_count = 6,
                 .submesh_count = 2,
                 .positions = made->positions,
                 .normals = made->normals,
                 .uvs = made->uvs,
                 .indices = made->indices,
                 .submeshes = made->submeshes,
                 .origin = {x, 0, z},
                 .bounds_min = {0, -1.5F, 0},
                 .bounds_max = {2, 0.1F, 2}},
    };
    return &made->mesh;
}

/* Takes nodes all the way to a committed file, and cleans up after any failure. */
static inline knoll_status write_scene(const char *path, const knoll_scene_node *nodes,
                                       size_t count, knoll_scene_options options,
                                       knoll_error *error)
{
    knoll_output *output = NULL;
    knoll_scene_writer *writer = NULL;
    knoll_status status = knoll_output_create(path, options.allocator, &output, error);
    if (status == KNOLL_OK)
        status = knoll_scene_writer_create(output, &options, &writer, error);
    for (size_t i = 0; i < count && status == KNOLL_OK; i++)
        status = knoll_scene_writer_add(writer, &nodes[i], error);
    if (status == KNOLL_OK)
        status = knoll_scene_writer_finish(writer, error);
    if (status == KNOLL_OK)
        status = knoll_output_commit(output, error);
    knoll_scene_writer_destroy(writer);
    knoll_output_destroy(output);
    return status;
}

static const knoll_scene_options PLAIN_SCENE = KNOLL_SCENE_OPTIONS_INIT;

#endif
