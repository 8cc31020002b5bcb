/* Meshes the same roof as roof.c, from the heightmap that is named. */
#include <knoll/io.h>
#include <knoll/knoll.h>

#include <stdio.h>

static knoll_status mesh_file(const char *path, knoll_terrain **terrain, knoll_error *error)
{
    knoll_heightmap_options reading = KNOLL_HEIGHTMAP_OPTIONS_INIT;
    reading.has_height_scale = true;
    reading.height_scale = 1.0;
    knoll_heightmap *map;
    knoll_status status = knoll_heightmap_open(path, &reading, &map, error);
    if (status != KNOLL_OK)
        return status;

    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.chunk_size = 16;
    status =
        knoll_terrain_create_from_source(knoll_heightmap_source(map), &options, terrain, error);
    knoll_heightmap_destroy(map);
    return status;
}

int main(int count, char **arguments)
{
    knoll_terrain *terrain;
    knoll_error error = {KNOLL_OK, "usage: roof_file HEIGHTMAP"};
    if (count != 2 || mesh_file(arguments[1], &terrain, &error) != KNOLL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    bool fits = knoll_terrain_chunk_count(terrain) == 4;
    for (size_t i = 0; fits && i < 4; i++) {
        const knoll_mesh *mesh = knoll_terrain_chunk(terrain, i)->mesh;
        fits = mesh->index_count == 6 && mesh->origin[1] + mesh->bounds_max[1] == 16.0;
    }
    knoll_terrain_destroy(terrain);
    printf("knoll %s made %s\n", knoll_version(), fits ? "the roof" : "something else");
    return fits ? 0 : 1;
}
