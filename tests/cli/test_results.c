#include "command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BAKE_HILLS "bake hills.png --height-scale 4 --chunk 32 --stats json "

static double figure_of(const char *arguments, const char *key)
{
    json_t *object = run_for_json(arguments);
    const double figure = number_at(object, key);
    json_decref(object);
    return figure;
}

static void test_the_stats_of_a_plain_grid_are_those_of_arithmetic(void **state)
{
    (void)state;
    write_hills();
    json_t *stats = run_for_json(BAKE_HILLS "--keep=1 --threads 3 -o a.glb");
    assert_near(number_at(stats, "chunks"), 3 * 2, 0);
    assert_near(number_at(stats, "triangles"), 2 * 69 * 37, 0);
    assert_near(number_at(stats, "vertices"), (70 + 2) * (38 + 1), 0);
    assert_near(number_at(stats, "max_error"), 0, 0);
    assert_near(number_at(stats, "threads"), 3, 0);
    assert_true(number_at(stats, "mesh_seconds") >= 0);
    json_decref(stats);
    assert_int_equal(count_files(), 2);
}

/* The least x of the second chunk, as its node's translation and as its vertices have it. */
static void assert_second_chunk_is_at(const char *path, double translation, double position)
{
    glb file = glb_open(path);
    assert_int_equal(glb_count(&file, "nodes"), 6);
    assert_string_equal(name_of(glb_element(&file, "nodes", 5)), "chunk_2_1");
    const json_t *node = glb_element(&file, "nodes", 1);
    assert_string_equal(name_of(node), "chunk_1_0");
    assert_near(json_number_value(json_array_get(json_object_get(node, "translation"), 0)),
                translation, 0);
    const json_t *attributes = json_object_get(glb_primitive(&file, 1, 0), "attributes");
    const json_t *accessor =
        glb_element(&file, "accessors", (size_t)number_at(attributes, "POSITION"));
    assert_near(json_number_value(json_array_get(json_object_get(accessor, "min"), 0)), position,
                0);
    glb_close(&file);
}

static void test_chunks_are_named_and_placed_in_either_space(void **state)
{
    (void)state;
    write_hills();
    json_decref(run_for_json(BAKE_HILLS "--cell-size 2,3 -o local.glb"));
    assert_second_chunk_is_at("local.glb", 64, 0);
    json_decref(run_for_json(BAKE_HILLS "--cell-size 2,3 --space world -o world.glb"));
    assert_second_chunk_is_at("world.glb", 0, 64);
}

static void test_an_obj_has_the_faces_that_the_stats_count(void **state)
{
    (void)state;
    write_hills();
    const double triangles = figure_of(BAKE_HILLS "--max-error 1 -o a.obj", "triangles");
    char *text = read_file("a.obj", NULL);
    int faces = 0;
    for (const char *at = text; *at; at++)
        faces += at[0] == '\n' && at[1] == 'f';
    assert_near(faces, triangles, 0);
    assert_holds(text, "\no chunk_2_1\n");
    free(text);
}

static void test_the_bound_and_the_share_are_kept(void **state)
{
    (void)state;
    write_hills();
    const double error = figure_of(BAKE_HILLS "--max-error 1.5 -o a.glb", "max_error");
    assert_true(error > 1 && error <= 1.5);
    assert_near(figure_of(BAKE_HILLS "--cell-size 2 -o a.glb", "bound"), 0.5, 0);
    const double share = figure_of(BAKE_HILLS "--keep 0.5 -o a.glb", "triangles") / 5106;
    assert_true(share > 0.45 && share <= 0.5);

    static const float FLAT[33 * 33];
    write_file("flat.r32", FLAT, sizeof FLAT);
    assert_near(figure_of("bake flat.r32 --max-error 0 --stats json -o a.glb", "triangles"), 2, 0);
    assert_near(figure_of("bake flat.r32 --border full --stats json -o a.glb", "triangles"), 126,
                0);
}

static bool changes_the_file(const char *flags)
{
    char arguments[256];
    (void)snprintf(arguments, sizeof arguments, BAKE_HILLS "%s -o other.glb", flags);
    json_decref(run_for_json(arguments));
    size_t sizes[2];
    char *plain = read_file("plain.glb", &sizes[0]);
    char *other = read_file("other.glb", &sizes[1]);
    const bool changed = sizes[0] != sizes[1] || memcmp(plain, other, sizes[0]) != 0;
    free(plain);
    free(other);
    return changed;
}

static void test_meshing_flags_change_the_bytes_and_threads_do_not(void **state)
{
    (void)state;
    write_hills();
    json_decref(run_for_json(BAKE_HILLS "--threads 1 -o plain.glb"));
    assert_false(changes_the_file("--threads 7"));
    assert_false(changes_the_file("--effort default --border thin --normals mesh --space local"));
    assert_true(changes_the_file("--effort fast"));
    assert_true(changes_the_file("--effort best"));
    assert_true(changes_the_file("--normals samples"));
    assert_true(changes_the_file("--height-offset -5"));
}

static void test_the_preview_has_the_shape_of_the_map(void **state)
{
    (void)state;
    write_hills();
    const command run =
        run_command("bake hills.png -o a.glb --cell-size 1,2 --preview a.png --preview-size 148");
    assert_int_equal(run.code, 0);
    assert_string_equal(run.output, "");
    assert_holds(run.messages, "--height-scale");
    assert_holds(run.messages, "a.glb: 2 chunks");
    assert_null(strchr(run.messages, '\r'));
    uint32_t width;
    uint32_t height;
    free(read_rgba("a.png", &width, &height));
    assert_int_equal(width, 2 * 69);
    assert_int_equal(height, 4 * 37);
}

static void test_info_gives_heights_after_scale_and_offset(void **state)
{
    (void)state;
    write_file("map.r32", (float[]){1, 2, NAN, 6}, 16);
    json_t *info =
        run_for_json("info map.r32 --json --height-scale 2 --height-offset -3 --cell-size 4,5");
    const char *const keys[] = {"width", "height",  "min",    "max",
                                "mean",  "no_data", "cell_x", "cell_z"};
    const double values[] = {2, 2, -1, 9, 3, 1, 4, 5};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        assert_near(number_at(info, keys[i]), values[i], 0);
    json_decref(info);
    const command table = run_command("info map.r32");
    assert_holds(table.output, "1 to 6 m, mean 3 m");

    write_file("map.r32", (float[]){NAN, NAN, NAN, NAN}, 16);
    info = run_for_json("info --json -- map.r32");
    assert_true(json_is_null(json_object_get(info, "mean")));
    json_decref(info);
}

static void test_each_help_has_an_example(void **state)
{
    (void)state;
    const char *const asks[] = {"--help", "bake --help", "info -h"};
    for (size_t i = 0; i < COUNT_OF(asks); i++) {
        const command run = run_command(asks[i]);
        assert_int_equal(run.code, 0);
        assert_holds(run.output, "Example:\n  knoll ");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(test_the_stats_of_a_plain_grid_are_those_of_arithmetic),
        test_in_folder(test_chunks_are_named_and_placed_in_either_space),
        test_in_folder(test_an_obj_has_the_faces_that_the_stats_count),
        test_in_folder(test_the_bound_and_the_share_are_kept),
        test_in_folder(test_meshing_flags_change_the_bytes_and_threads_do_not),
        test_in_folder(test_the_preview_has_the_shape_of_the_map),
        test_in_folder(test_info_gives_heights_after_scale_and_offset),
        test_in_folder(test_each_help_has_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
