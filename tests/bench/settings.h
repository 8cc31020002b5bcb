/* What the command line asks for. */
#ifndef KNOLL_BENCH_SETTINGS_H
#define KNOLL_BENCH_SETTINGS_H

#include <knoll/knoll.h>

enum {
    EFFORT_COUNT = 3,
    PEER_COUNT = 3
};

typedef struct named_effort {
    const char *name;
    knoll_effort effort;
} named_effort;

typedef struct bench_settings {
    /* Lists with commas between the names. NULL stands for all. */
    const char *suites, *cases, *peers;
    named_effort efforts[EFFORT_COUNT];
    int effort_count;
    int repeats;
    bool with_peer;
    knoll_simd simd;
    const char *data_folder;
    /* NULL for no plot. */
    const char *plot_path;
    /* Samples along a generated map. */
    int generated_side;
    /* The user's own maps, and how to read and mesh them. A size or scale of 0 is the default. */
    char *const *files;
    int file_count;
    double cell_size, height_scale;
    float max_error;
} bench_settings;

bench_settings settings_parse(int argc, char **argv);

/* Whether the terrain suite is to run that peer. */
bool wants_peer(const bench_settings *settings, const char *name);

bool list_holds(const char *list, const char *name);

/* Stops if the list names something that `is_known` does not know. */
void list_check(const char *list, const char *flag, bool (*is_known)(const void *, const char *),
                const void *user);

#endif
