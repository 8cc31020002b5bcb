/* Writes the GLB files that shading.js renders, into the working folder. */
#include "support/check.h"

#include <knoll/io.h>

#include <math.h>
#include <png.h>

enum {
    SAMPLES = 129
};

typedef struct writers {
    knoll_scene_writer *scene;
    knoll_normal_map_writer *normals;
} writers;

static knoll_status receive(void *user, const knoll_chunk *chunk, knoll_error *error)
{
    static const char *const MATERIALS[] = {"ground"};
    const writers *to = user;
    const knoll_scene_node node = {sizeof node, "chunk", chunk->mesh, MATERIALS, 1, 0};
    if (to->normals)
        assert_ok(knoll_normal_map_writer_add(to->normals, chunk, error));
    return knoll_scene_writer_add(to->scene, &node, error);
}

static void write_map(const char *path, const knoll_source *source, double keep,
                      bool has_normal_map, const char *colours)
{
    knoll_output *scene;
    knoll_output *image = NULL;
    writers to = {NULL, NULL};
    assert_ok(knoll_output_create(path, NULL, &scene, NULL));
    assert_ok(knoll_scene_writer_create(scene, NULL, &to.scene, NULL));
    knoll_texture texture = {sizeof texture, "ground", KNOLL_TEXTURE_COLOUR, colours, NULL, NULL};
    if (colours)
        assert_ok(knoll_scene_writer_add_texture(to.scene, &texture, NULL));
    if (has_normal_map) {
        assert_ok(knoll_output_create("normals.png", NULL, &image, NULL));
        assert_ok(knoll_normal_map_writer_create(image, source, NULL, &to.normals, NULL));
        texture =
            (knoll_texture){sizeof texture, "ground", KNOLL_TEXTURE_NORMALS, NULL, image, NULL};
        assert_ok(knoll_scene_writer_add_texture(to.scene, &texture, NULL));
    }
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.keep = keep;
    options.max_error = 2.0F;
    options.tangents = has_normal_map;
    assert_ok(knoll_terrain_stream(source, &options, receive, &to, NULL, NULL));
    if (has_normal_map)
        assert_ok(knoll_normal_map_writer_finish(to.normals, NULL));
    assert_ok(knoll_scene_writer_finish(to.scene, NULL));
    assert_ok(knoll_output_commit(scene, NULL));
    knoll_normal_map_writer_destroy(to.normals);
    knoll_scene_writer_destroy(to.scene);
    knoll_output_destroy(image);
    knoll_output_destroy(scene);
}

int main(void)
{
    /* Ripples that the bound removes, on hills steep enough to turn the tangents. */
    static float heights[SAMPLES][SAMPLES];
    for (int z = 0; z < SAMPLES; z++)
        for (int x = 0; x < SAMPLES; x++)
            heights[z][x] = (float)(14 * sin(x / 19.0) * cos(z / 23.0) +
                                    sin(x / 2.3 + z * z / 900.0) * sin(z / 2.9));
    knoll_heightfield field = KNOLL_HEIGHTFIELD_INIT;
    field.samples = heights;
    field.width = field.height = SAMPLES;
    knoll_source source = KNOLL_SOURCE_INIT;
    assert_ok(knoll_heightfield_source(&field, &source, NULL));

    const uint8_t corners[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 0};
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_RGB};
    assert_true(png_image_write_to_file(&image, "colours.png", 0, corners, 0, NULL));
    write_map("grid.glb", &source, 1.0, false, NULL);
    write_map("light.glb", &source, 0.0, false, NULL);
    write_map("mapped.glb", &source, 0.0, true, NULL);
    write_map("draped.glb", &source, 0.0, true, "colours.png");
    return 0;
}
