#include "files.h"
#include "glb.h"
#include "square.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static knoll_status write_square(const char *path, knoll_error *error)
{
    square tile;
    const knoll_scene_node node = {sizeof node, "tile", make_square(&tile, 0, 0),
                                   NULL,        0,      KNOLL_CHANNELS_UNWRITTEN};
    return write_scene(path, &node, 1, PLAIN_SCENE, error);
}

/* A limit on the size of files fails a write just as a full disk does. */
static knoll_status write_square_within(rlim_t room, const char *path, knoll_error *error)
{
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, before.rlim_max}), 0);
    const knoll_status status = write_square(path, error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    return status;
}

static void test_a_disk_that_fills_at_any_byte_leaves_the_old_file(void **state)
{
    (void)state;
    const char *const paths[] = {"scene.glb", "scene.obj"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        size_t size;
        assert_ok(write_square(paths[i], NULL));
        free(read_file(paths[i], &size));
        write_text(paths[i], "old");
        for (size_t room = 0; room < size; room++) {
            knoll_error error;
            assert_fails(write_square_within(room, paths[i], &error), KNOLL_ERROR_FILE, &error,
                         ": cannot write");
            assert_file_holds(paths[i], "old");
            assert_int_equal(count_files(), i + 1);
        }
    }
}

static void test_only_a_commit_replaces_the_old_file(void **state)
{
    (void)state;
    write_text("scene.glb", "old");
    knoll_output *output;
    knoll_scene_writer *writer;
    knoll_error error;
    assert_ok(knoll_output_create("scene.glb", NULL, &output, NULL));
    assert_int_equal(access(knoll_output_temporary_path(output), F_OK), 0);
    assert_ok(knoll_scene_writer_create(output, NULL, &writer, NULL));
    assert_fails(knoll_output_commit(output, &error), KNOLL_ERROR_ARGUMENT, &error, "not finished");
    assert_ok(knoll_scene_writer_finish(writer, NULL));
    knoll_scene_writer_destroy(writer);
    assert_fails(knoll_scene_writer_create(output, NULL, &writer, &error), KNOLL_ERROR_ARGUMENT,
                 &error, "already used");
    knoll_output_destroy(output);
    assert_file_holds("scene.glb", "old");
    assert_int_equal(count_files(), 1);
}

static void test_a_scene_that_lost_a_node_cannot_be_finished(void **state)
{
    (void)state;
    knoll_output *output;
    knoll_scene_writer *writer;
    knoll_error error;
    assert_ok(knoll_output_create("scene.obj", NULL, &output, NULL));
    assert_ok(knoll_scene_writer_create(output, NULL, &writer, NULL));
    assert_fails(knoll_scene_writer_add(writer, NULL, &error), KNOLL_ERROR_ARGUMENT, &error,
                 "node");
    assert_fails(knoll_scene_writer_finish(writer, &error), KNOLL_ERROR_ARGUMENT, &error, "failed");
    knoll_scene_writer_destroy(writer);
    knoll_output_destroy(output);
}

static void test_links_and_permissions_are_kept(void **state)
{
    (void)state;
    write_text("real.glb", "old");
    assert_int_equal(chmod("real.glb", 0640), 0);
    assert_int_equal(symlink("real.glb", "link.glb"), 0);
    assert_ok(write_square("link.glb", NULL));
    struct stat facts;
    assert_true(lstat("link.glb", &facts) == 0 && S_ISLNK(facts.st_mode));
    assert_true(stat("real.glb", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    glb file = glb_open("real.glb");
    assert_int_equal(glb_count(&file, "nodes"), 1);
    glb_close(&file);
}

static void test_a_pipe_gets_the_same_bytes_as_a_file(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe.glb", 0600), 0);
    const int reader = open("pipe.glb", O_RDONLY | O_NONBLOCK);
    assert_true(reader >= 0);
    assert_ok(write_square("pipe.glb", NULL));
    assert_ok(write_square("file.glb", NULL));
    size_t size;
    char *expected = read_file("file.glb", &size);
    char sent[4096];
    assert_int_equal(read(reader, sent, sizeof sent), size);
    assert_memory_equal(sent, expected, size);
    free(expected);
    close(reader);
}

static void test_a_path_that_cannot_be_written_is_named(void **state)
{
    (void)state;
    knoll_error error;
    assert_int_equal(mkdir("folder.glb", 0700), 0);
    assert_int_equal(symlink("loop.glb", "loop.glb"), 0);
    assert_fails(write_square("folder.glb", &error), KNOLL_ERROR_FILE, &error, "folder.glb: ");
    assert_fails(write_square("loop.glb", &error), KNOLL_ERROR_FILE, &error, "loop.glb: ");
    assert_fails(write_square("absent/a.glb", &error), KNOLL_ERROR_FILE, &error, "absent/a.glb: ");
    assert_fails(write_square("a.stl", &error), KNOLL_ERROR_ARGUMENT, &error, "neither .glb nor");
    assert_fails(write_square(NULL, &error), KNOLL_ERROR_ARGUMENT, &error, "path is NULL");
    assert_int_equal(count_files(), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(test_a_disk_that_fills_at_any_byte_leaves_the_old_file),
        test_in_folder(test_only_a_commit_replaces_the_old_file),
        test_in_folder(test_a_scene_that_lost_a_node_cannot_be_finished),
        test_in_folder(test_links_and_permissions_are_kept),
        test_in_folder(test_a_pipe_gets_the_same_bytes_as_a_file),
        test_in_folder(test_a_path_that_cannot_be_written_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
