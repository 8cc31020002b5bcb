/*
 * Meshes a roof of two flat slopes, whose ridge is a chunk border, and checks the chunks against
 * arithmetic. It is also valid C++.
 */
#include <knoll/knoll.h>

#include <stdio.h>

enum {
    CHUNK = 16,
    SIDE = 2 * CHUNK + 1
};

static double roof_height(double x)
{
    return x < CHUNK ? x : 2 * CHUNK - x;
}

/* A flat square needs its four corners and no more. */
static bool is_square_of_roof(const knoll_mesh *mesh)
{
    bool fits = mesh->vertex_count == 4 && mesh->index_count == 6 &&
                mesh->bounds_max[0] - mesh->bounds_min[0] == CHUNK &&
                mesh->bounds_max[2] - mesh->bounds_min[2] == CHUNK;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const float *position = &mesh->positions[3 * i];
        fits = fits && mesh->origin[1] + position[1] == roof_height(mesh->origin[0] + position[0]);
    }
    return fits;
}

int main(void)
{
    static float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] = (float)roof_height(i % SIDE);

    knoll_heightfield field = KNOLL_HEIGHTFIELD_INIT;
    field.samples = heights;
    field.width = field.height = SIDE;
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.chunk_size = CHUNK;
    options.threads = 2;

    knoll_terrain *terrain;
    knoll_error error;
    if (knoll_terrain_create(&field, &options, &terrain, &error) != KNOLL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bool fits = knoll_terrain_chunk_count(terrain) == 4;
    for (size_t i = 0; fits && i < 4; i++)
        fits = is_square_of_roof(knoll_terrain_chunk(terrain, i)->mesh);
    knoll_terrain_destroy(terrain);
    printf("knoll %s made %s\n", knoll_version(), fits ? "the roof" : "something else");
    return fits ? 0 : 1;
}
