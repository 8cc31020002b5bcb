/* A host program may have set a locale with a decimal comma, and a dotless small I. */
#include "files.h"

#include <knoll/io.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void assert_path_reads(const char *name, const char *text)
{
    knoll_path_file *file;
    write_text(name, text);
    assert_ok(knoll_path_file_open(name, NULL, &file, NULL));
    assert_near(knoll_path_file_get_info(file)->points[0], 1.5, 0.0);
    knoll_path_file_destroy(file);
}

static void test_paths_read_the_same(void **state)
{
    (void)state;
    assert_path_reads("a.csv", "LONGITUDE,LATITUDE\n1.5,2\n1.6,2\n");
    assert_path_reads("a.obj", "v 1.5 0 0\nv 2 0 0\nl 1 2\n");
    assert_path_reads("a.json", "{\"type\":\"LineString\",\"coordinates\":[[1.5,2],[1.6,2]]}");
    assert_path_reads("a.gpx", "<gpx><rte><rtept lon='1.5' lat='2'/><rtept lon='1.6' lat='2'/>"
                               "</rte></gpx>");
}

static void test_grids_read_the_same(void **state)
{
    (void)state;
    write_text("a.asc", "NCOLS 2 NROWS 2 CELLSIZE 2.5 1.5 2 3 4");
    knoll_heightmap *map;
    knoll_heightmap_stats stats = KNOLL_HEIGHTMAP_STATS_INIT;
    assert_ok(knoll_heightmap_open("a.asc", NULL, &map, NULL));
    assert_ok(knoll_heightmap_measure(map, &stats, NULL));
    assert_near(knoll_heightmap_get_info(map)->cell_size, 2.5, 0.0);
    assert_near(stats.min, 1.5, 0.0);
    knoll_heightmap_destroy(map);
}

int main(void)
{
    char folder[4096];
    /* NOLINTNEXTLINE(cert-env33-c): the command is fixed. */
    const bool is_made = system("localedef -i tr_TR -f ISO-8859-9 ./dotless") == 0;
    if (!is_made || !getcwd(folder, sizeof folder) || setenv("LOCPATH", folder, 1) != 0 ||
        !setlocale(LC_ALL, "dotless") || strcmp(localeconv()->decimal_point, ",") != 0) {
        puts("skipped: localedef cannot make a Turkish locale (Debian and Ubuntu: locales)");
        return 77;
    }
    /* With it set, glibc leaks a copy of it at each newlocale. */
    unsetenv("LOCPATH");
    const struct CMUnitTest tests[] = {
        test_in_folder(test_paths_read_the_same),
        test_in_folder(test_grids_read_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
