/*
 * Prints a map's plain grid in Blender's convention, a line for each corner of each triangle:
 * position, normal and UV. The map is a file of floats whose first row is the north edge.
 *
 *     knoll_blender_corners MAP.r32 WIDTH HEIGHT CELL_SIZE direct|converted
 */
#include <knoll/knoll.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static knoll_status print_chunk(void *user, const knoll_chunk *chunk, knoll_error *error)
{
    const knoll_terrain_options *options = user;
    const knoll_mesh_view view = knoll_mesh_as_view(chunk->mesh);
    knoll_mesh *mesh;
    knoll_status status = knoll_mesh_create(&view, NULL, &mesh, error);
    if (status == KNOLL_OK && options->convention != KNOLL_CONVENTION_BLENDER)
        status = knoll_mesh_convert(mesh, options->convention, KNOLL_CONVENTION_BLENDER, error);
    for (uint32_t i = 0; status == KNOLL_OK && i < mesh->index_count; i++) {
        const size_t vertex = mesh->indices[i];
        for (size_t axis = 0; axis < 3; axis++)
            printf("%.9g ", mesh->origin[axis] + mesh->positions[3 * vertex + axis]);
        for (size_t axis = 0; axis < 3; axis++)
            printf("%.9g ", mesh->normals[3 * vertex + axis]);
        printf("%.9g %.9g\n", mesh->uvs[2 * vertex], mesh->uvs[2 * vertex + 1]);
    }
    knoll_mesh_destroy(mesh);
    return status;
}

static knoll_status print_map(knoll_heightfield field, bool is_direct, knoll_error *error)
{
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.keep = 1.0;
    options.normals = KNOLL_NORMALS_SAMPLES;
    if (is_direct) {
        /* Blender's row 0 is the south edge. The origin puts the north edge at y = 0. */
        options.convention = KNOLL_CONVENTION_BLENDER;
        field.samples = (const float *)field.samples + (field.height - 1) * field.width;
        field.row_stride = -(ptrdiff_t)(field.width * sizeof(float));
        field.origin_z = -(double)(field.height - 1) * field.cell_size;
    }
    knoll_source source = KNOLL_SOURCE_INIT;
    const knoll_status status = knoll_heightfield_source(&field, &source, error);
    if (status != KNOLL_OK)
        return status;
    return knoll_terrain_stream(&source, &options, print_chunk, &options, NULL, error);
}

static bool read_floats(const char *path, float *values, size_t count)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const bool is_whole = fread(values, sizeof *values, count, file) == count;
    fclose(file);
    return is_whole;
}

int main(int count, char **arguments)
{
    if (count != 6) {
        fputs("usage: knoll_blender_corners MAP WIDTH HEIGHT CELL_SIZE direct|converted\n", stderr);
        return 2;
    }
    knoll_heightfield field = KNOLL_HEIGHTFIELD_INIT;
    field.width = strtol(arguments[2], NULL, 10);
    field.height = strtol(arguments[3], NULL, 10);
    field.cell_size = strtod(arguments[4], NULL);
    const size_t samples = (size_t)(field.width * field.height);
    float *heights = calloc(samples, sizeof *heights);
    field.samples = heights;

    knoll_error error;
    const knoll_status status =
        heights && read_floats(arguments[1], heights, samples)
            ? print_map(field, strcmp(arguments[5], "direct") == 0, &error)
            : knoll_error_set(&error, KNOLL_ERROR_FILE, "cannot read %s", arguments[1]);
    if (status != KNOLL_OK)
        fprintf(stderr, "%s\n", error.message);
    free(heights);
    return status == KNOLL_OK ? 0 : 1;
}
