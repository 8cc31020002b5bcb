#include "gpu_terrain.h"

#include <epoxy/gl.h>
#include <stdlib.h>

enum {
    INDEX_BUFFER = NORMAL_ATTRIBUTE + 1,
    BUFFER_COUNT
};

struct gpu_mesh {
    GLuint vertex_array, buffers[BUFFER_COUNT];
    GLsizei index_count;
};

static void upload_attribute(const gpu_mesh *mesh, GLuint attribute, const float *values,
                             uint32_t count)
{
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[attribute]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(float[3])), values, GL_STATIC_DRAW);
    glVertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(attribute);
}

gpu_mesh *upload_mesh(const knoll_mesh *mesh)
{
    gpu_mesh *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    made->index_count = (GLsizei)mesh->index_count;
    glGenVertexArrays(1, &made->vertex_array);
    glGenBuffers(BUFFER_COUNT, made->buffers);
    glBindVertexArray(made->vertex_array);
    upload_attribute(made, POSITION_ATTRIBUTE, mesh->positions, mesh->vertex_count);
    upload_attribute(made, NORMAL_ATTRIBUTE, mesh->normals, mesh->vertex_count);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, made->buffers[INDEX_BUFFER]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->index_count * sizeof(uint32_t)),
                 mesh->indices, GL_STATIC_DRAW);
    return made;
}

void draw_mesh(const gpu_mesh *mesh)
{
    if (!mesh)
        return;
    glBindVertexArray(mesh->vertex_array);
    glDrawElements(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL);
}

void release_mesh(gpu_mesh *mesh)
{
    if (!mesh)
        return;
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(BUFFER_COUNT, mesh->buffers);
    free(mesh);
}

static void release_parts(knoll_lod_part *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        release_mesh(parts[i]->user);
        parts[i]->user = NULL;
    }
}

knoll_status mirror_frame(const knoll_lod_frame *frame, knoll_error *error)
{
    release_parts(frame->went, frame->went_count);
    for (size_t i = 0; i < frame->came_count; i++) {
        knoll_lod_part *part = frame->came[i];
        part->user = upload_mesh(part->mesh);
        if (!part->user)
            return knoll_error_set(error, KNOLL_ERROR_MEMORY, "out of memory for a mesh");
    }
    return KNOLL_OK;
}

void release_frame(const knoll_lod_frame *frame)
{
    release_parts(frame->parts, frame->part_count);
}
