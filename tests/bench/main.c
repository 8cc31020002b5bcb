/* The benchmark. It prints Markdown; --help lists its flags. */
#include "peer.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(const bench_settings *settings, const case_list *list);
} SUITES[] = {{"terrain", suite_terrain}, {"threads", suite_threads}, {"memory", suite_memory},
              {"mesh", suite_mesh},       {"growth", suite_growth},   {"cache", suite_cache},
              {"sweep", suite_sweep},     {"road", suite_road},       {"rays", suite_rays},
              {"levels", suite_levels},   {"grid", suite_grid},       {"ground", suite_ground}};

enum {
    SUITE_COUNT = sizeof SUITES / sizeof *SUITES
};

static bool is_suite(const void *user, const char *name)
{
    (void)user;
    for (int i = 0; i < SUITE_COUNT; i++)
        if (strcmp(SUITES[i].name, name) == 0)
            return true;
    return false;
}

static void print_method(const bench_settings *settings)
{
    printf("knoll %s (%s)", knoll_version(),
           settings->simd == KNOLL_SIMD_NONE ? "scalar" : knoll_simd_name());
    if (settings->with_peer) {
        printf(" and ");
        peer_print_version();
    }
    printf(", chunks of %d, %u cores. Each time is the best of %d.\n\n", CASE_CHUNK_SIZE,
           knoll_core_count(), settings->repeats);
}

int main(int argc, char **argv)
{
    const bench_settings settings = settings_parse(argc, argv);
    list_check(settings.suites, "--suites", is_suite, NULL);
    case_list *list = cases_load(&settings);
    print_method(&settings);
    for (int i = 0; i < SUITE_COUNT; i++)
        if (list_holds(settings.suites, SUITES[i].name))
            SUITES[i].run(&settings, list);
    cases_destroy(list);
    return 0;
}
