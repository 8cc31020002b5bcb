#include "model.h"

#include "mountains.h"
#include "stop.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define BUNNY "/usr/share/glmark2/models/bunny.obj"
#define FULL_TURN 6.283185307179586

enum {
    BUNNY_ROOM = 1 << 18,
    RING_FLOATS = 8
};

static knoll_mesh *copy_view(const knoll_mesh_view *view)
{
    knoll_mesh *mesh;
    knoll_error error;
    stop_on_failure(knoll_mesh_create(view, NULL, &mesh, &error), &error);
    return mesh;
}

/* The file has only lines of "v x y z" and "f a b c", and the benchmark links no reader. */
knoll_mesh *model_read_bunny(void)
{
    FILE *file = fopen(BUNNY, "r");
    if (!file)
        return NULL;
    float *positions = allocate_or_stop(BUNNY_ROOM, sizeof *positions);
    uint32_t *indices = allocate_or_stop(BUNNY_ROOM, sizeof *indices);
    uint32_t floats = 0, corners = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (floats + 3 > BUNNY_ROOM || corners + 3 > BUNNY_ROOM)
            stop("%s is too large to be the bunny", BUNNY);
        char *next = line + 1;
        for (int i = 0; i < 3 && line[1] == ' '; i++) {
            if (line[0] == 'v')
                positions[floats++] = strtof(next, &next);
            else if (line[0] == 'f')
                indices[corners++] = (uint32_t)strtoul(next, &next, 10) - 1;
        }
    }
    fclose(file);
    knoll_mesh_view view = KNOLL_MESH_VIEW_INIT;
    view.positions = positions;
    view.vertex_count = floats / 3;
    view.indices = indices;
    view.index_count = corners;
    knoll_mesh *mesh = copy_view(&view);
    free(positions);
    free(indices);
    return mesh;
}

/* A position, the smooth ring's normal, and a UV that needs no seam. */
static void place_on_ring(double around, double across, float *vertex)
{
    const double normal[3] = {cos(around) * cos(across), sin(across), sin(around) * cos(across)};
    const double x = 2.0 * cos(around) + normal[0], z = 2.0 * sin(around) + normal[2];
    const double bump = 0.2 * rolling_noise(x + normal[1], z - normal[1], 5);
    const double values[RING_FLOATS] = {x + bump * normal[0],
                                        (1.0 + bump) * normal[1],
                                        z + bump * normal[2],
                                        normal[0],
                                        normal[1],
                                        normal[2],
                                        x,
                                        z};
    for (int i = 0; i < RING_FLOATS; i++)
        vertex[i] = (float)values[i];
}

knoll_mesh *model_create_ring(double triangles, bool dressed)
{
    const uint32_t rows = (uint32_t)lround(sqrt(triangles / 4.0)), columns = 2 * rows;
    knoll_mesh_view view = KNOLL_MESH_VIEW_INIT;
    view.vertex_count = rows * columns;
    view.index_count = 6 * view.vertex_count;
    float *vertices = allocate_or_stop(view.vertex_count, RING_FLOATS * sizeof *vertices);
    uint32_t *indices = allocate_or_stop(view.index_count, sizeof *indices);
    for (uint32_t i = 0; i < view.vertex_count; i++) {
        const uint32_t row = i / columns, column = i % columns;
        place_on_ring(FULL_TURN * column / columns, FULL_TURN * row / rows,
                      vertices + (size_t)RING_FLOATS * i);
        const uint32_t beside = row * columns + (column + 1) % columns;
        const uint32_t above = (i + columns) % view.vertex_count;
        const uint32_t cell[6] = {i,      above, beside,
                                  beside, above, (beside + columns) % view.vertex_count};
        for (size_t corner = 0; corner < 6; corner++)
            indices[(size_t)6 * i + corner] = cell[corner];
    }
    view.positions = vertices;
    view.normals = dressed ? vertices + 3 : NULL;
    view.uvs = dressed ? vertices + 6 : NULL;
    view.position_stride = view.normal_stride = view.uv_stride = RING_FLOATS * sizeof *vertices;
    view.indices = indices;
    knoll_mesh *mesh = copy_view(&view);
    free(vertices);
    free(indices);
    return mesh;
}
