#include "reading.h"

#include "report.h"

#include <math.h>

static const double MIN_CELL_SIZE = 1e-9, MAX_CELL_SIZE = 1e9;

knoll_status read_heightmap_flags(const verb_spec *verb, const flag_spec *own, char **arguments,
                                  map_reading *reading, knoll_error *error)
{
    *reading = (map_reading){.height_scale = NAN};
    const flag_spec flags[] = {
        {"--cell-size", "M", "metres between samples; X,Z if they differ [1]", FLAG_PAIR,
         .value = reading->cell_size, .min = MIN_CELL_SIZE, .max = MAX_CELL_SIZE},
        {"--height-scale", "M", "metres for full white [a tenth of the longer side; 1 for .r32]",
         FLAG_NUMBER, .value = &reading->height_scale, .min = -KNOLL_MAX_HEIGHT,
         .max = KNOLL_MAX_HEIGHT},
        {"--height-offset", "M", "metres added after scaling [0]", FLAG_NUMBER,
         .value = &reading->height_offset, .min = -KNOLL_MAX_HEIGHT, .max = KNOLL_MAX_HEIGHT},
        {0},
    };
    return read_flags(verb, (const flag_spec *const[]){own, flags, NULL}, arguments, &reading->path,
                      error);
}

knoll_status open_heightmap(const map_reading *reading, knoll_heightmap **map, knoll_error *error)
{
    knoll_heightmap_options options = KNOLL_HEIGHTMAP_OPTIONS_INIT;
    options.cell_size = reading->cell_size[0];
    options.cell_size_z = reading->cell_size[1];
    options.has_height_scale = !isnan(reading->height_scale);
    options.height_scale = reading->height_scale;
    options.height_offset = reading->height_offset;
    return knoll_heightmap_open(reading->path, &options, map, error);
}

void say_notes(const knoll_heightmap *map)
{
    for (size_t i = 0; knoll_heightmap_note(map, i); i++) {
        const knoll_note *note = knoll_heightmap_note(map, i);
        say("note: %s%s", note->message,
            note->kind == KNOLL_NOTE_HEIGHT_SCALE_GUESSED ? "; set it with --height-scale" : "");
    }
}
