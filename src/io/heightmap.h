/* What the readers of the formats share. */
#ifndef KNOLL_SRC_IO_HEIGHTMAP_H
#define KNOLL_SRC_IO_HEIGHTMAP_H

#include "input.h"

#include <knoll/io.h>

#include <stdio.h>

enum {
    KN_MAX_NOTES = 8,
    KN_MAX_NOTE_LENGTH = 200,
    KN_MAX_FORMAT_NAME = 48
};

struct knoll_heightmap {
    knoll_allocator allocator;
    char *path;
    char format[KN_MAX_FORMAT_NAME];
    /* The stored value that counts as 1; or 0 for a file in metres. */
    double full_scale;
    void *samples;
    knoll_heightfield field;
    knoll_source source;
    knoll_heightmap_info info;
    size_t note_count;
    knoll_note notes[KN_MAX_NOTES];
    char note_texts[KN_MAX_NOTES][KN_MAX_NOTE_LENGTH];
};

/* Checks and sets the size of the map. */
knoll_status kn_heightmap_set_size(knoll_heightmap *map, uint64_t width, uint64_t height,
                                   knoll_error *error);

/* Makes room in `samples` for a map of that size. */
knoll_status kn_heightmap_allocate(knoll_heightmap *map, knoll_sample_type type,
                                   knoll_error *error);

/* A reader sets the map's size, `samples`, `format` and `full_scale`. */
knoll_status kn_read_png(const kn_input *input, knoll_heightmap *map, knoll_error *error);
knoll_status kn_read_r32(const kn_input *input, knoll_heightmap *map, knoll_error *error);

#endif
