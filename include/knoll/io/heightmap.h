/** Files of heights. Include <knoll/io.h>. */
#ifndef KNOLL_IO_HEIGHTMAP_H
#define KNOLL_IO_HEIGHTMAP_H

#include <knoll/core.h>
#include <knoll/io/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most samples along a side of a heightmap file. */
#define KNOLL_MAX_HEIGHTMAP_SIDE 1048576

/** What a file cannot say itself, or what is to be used instead of what it says. */
typedef struct knoll_heightmap_options {
    size_t struct_size;
    const knoll_allocator *allocator;
    /** Metres between columns, from 1e-9 to 1e9. Default 0: the file's, else 1. */
    double cell_size;
    /** Metres between rows. Default 0: `cell_size` if that is given, else as for it. */
    double cell_size_z;
    /**
     * Whether `height_scale` is given. Default false: the scale is 1 for a file in metres, and else
     * a tenth of the map's longer side, with a note.
     */
    bool has_height_scale;
    /** Multiplies the stored heights; full white in an image counts as 1. Finite. */
    double height_scale;
    /** Metres added after that. Finite. Default 0. */
    double height_offset;
} knoll_heightmap_options;

/* clang-format off */
#define KNOLL_HEIGHTMAP_OPTIONS_INIT \
    {sizeof(knoll_heightmap_options), NULL, 0.0, 0.0, false, 1.0, 0.0}
/* clang-format on */
KNOLL_IO_API void knoll_heightmap_options_init(knoll_heightmap_options *options,
                                               size_t struct_size);

/** How a file was understood. Only the library makes one, so later versions may add fields. */
typedef struct knoll_heightmap_info {
    /** For people to read, such as "16-bit grey PNG". */
    const char *format;
    /** Samples in a row, and rows: from 2 to KNOLL_MAX_HEIGHTMAP_SIDE. */
    int64_t width, height;
    /** Metres between columns, and between rows. */
    double cell_size, cell_size_z;
    /** The scale and offset in use, as in the options. */
    double height_scale, height_offset;
} knoll_heightmap_info;

/** The heights of a whole map, in metres, after scale and offset. */
typedef struct knoll_heightmap_stats {
    size_t struct_size;
    /** Of the samples that have data; NaN if none has. */
    double min, max, mean;
    /** How many samples have no data. */
    uint64_t no_data;
} knoll_heightmap_stats;

/* clang-format off */
#define KNOLL_HEIGHTMAP_STATS_INIT {sizeof(knoll_heightmap_stats), 0.0, 0.0, 0.0, 0}
/* clang-format on */
KNOLL_IO_API void knoll_heightmap_stats_init(knoll_heightmap_stats *stats, size_t struct_size);

/** A file of heights, ready to be read by any threads at once. */
typedef struct knoll_heightmap knoll_heightmap;

/**
 * Opens a grey PNG, or a square of little-endian floats named `.r32`. The format is told by the
 * content, then by the extension in any case. Leave the file unchanged while the map is open.
 */
KNOLL_IO_API knoll_status knoll_heightmap_open(const char *path,
                                               const knoll_heightmap_options *options,
                                               knoll_heightmap **map, knoll_error *error);

KNOLL_IO_API void knoll_heightmap_destroy(knoll_heightmap *map);

/** NULL only if `map` is. */
KNOLL_IO_API const knoll_heightmap_info *knoll_heightmap_get_info(const knoll_heightmap *map);

/** The map's heights in metres, with row 0 in the north. NULL only if `map` is. */
KNOLL_IO_API const knoll_source *knoll_heightmap_source(const knoll_heightmap *map);

/** The notes, counted from 0. NULL after the last. */
KNOLL_IO_API const knoll_note *knoll_heightmap_note(const knoll_heightmap *map, size_t index);

/**
 * Reads every sample, and fills `stats`, which starts as KNOLL_HEIGHTMAP_STATS_INIT. A height past
 * KNOLL_MAX_HEIGHT fails here, as it does in meshing.
 */
KNOLL_IO_API knoll_status knoll_heightmap_measure(const knoll_heightmap *map,
                                                  knoll_heightmap_stats *stats, knoll_error *error);

#ifdef __cplusplus
}
#endif

#endif
