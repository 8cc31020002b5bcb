/**
 * Files in and out: heightmaps, models, scenes and previews. This is a second library,
 * `knoll::io`, for POSIX systems. The rules in base.h hold here too. No result depends on the
 * locale, and a message about a file starts with its path.
 *
 * A map goes from file to file without its meshes ever being in memory together:
 *
 *     knoll_heightmap_open, knoll_heightmap_source
 *     knoll_output_create, knoll_scene_writer_create
 *     knoll_terrain_stream, calling knoll_scene_writer_add for each chunk
 *     knoll_scene_writer_finish, knoll_output_commit
 */
#ifndef KNOLL_IO_H
#define KNOLL_IO_H

#include <knoll/core.h>

#if defined(KNOLL_IO_SHARED) && defined(__GNUC__)
#define KNOLL_IO_API __attribute__((visibility("default")))
#else
#define KNOLL_IO_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Heightmaps ------------------------------------------------------------------------------ */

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

/** What a note is about. Later versions may add kinds. */
typedef enum knoll_note_kind {
    /** The file is not in metres, and no height scale was given. */
    KNOLL_NOTE_HEIGHT_SCALE_GUESSED = 0,
    /** A model's file holds something that was not read, such as textures. */
    KNOLL_NOTE_NOT_CARRIED_OVER = 1,
    /** Only part of a model has an attribute, and the rest was filled in. */
    KNOLL_NOTE_FILLED_IN = 2
} knoll_note_kind;

/** Something that a person should know about a reading. Later versions may add fields. */
typedef struct knoll_note {
    knoll_note_kind kind;
    /** One sentence. */
    const char *message;
} knoll_note;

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

/* ---- Models ---------------------------------------------------------------------------------- */

typedef struct knoll_model_options {
    size_t struct_size;
    /** For all but a GLB's JSON, which the JSON library takes from malloc while it is read. */
    const knoll_allocator *allocator;
} knoll_model_options;

/* clang-format off */
#define KNOLL_MODEL_OPTIONS_INIT {sizeof(knoll_model_options), NULL}
/* clang-format on */
KNOLL_IO_API void knoll_model_options_init(knoll_model_options *options, size_t struct_size);

/** What a file holds. Only the library makes one, so later versions may add fields. */
typedef struct knoll_model_info {
    /**
     * All the triangles, which may be none, in the glTF convention and with a submesh for each
     * material. Its channels are its colours: none, RGB or RGBA. Far from 0, it has an origin.
     */
    const knoll_mesh *mesh;
    /** Names for the submeshes' `material` numbers, fit for a knoll_scene_node. May be none. */
    const char *const *materials;
    uint32_t material_count;
    /**
     * x, y, z in the world of each vertex as the file counts them: an OBJ's `v` records, or a GLB's
     * vertices in the order of its nodes and primitives.
     */
    const double *points;
    uint32_t point_count;
    /** For each vertex of the mesh, its point. A point on a seam has several vertices. */
    const uint32_t *vertex_points;
    /** Two points for each straight piece of an OBJ's `l` records, in the file's order. */
    const uint32_t *segments;
    uint32_t segment_count;
} knoll_model_info;

/** The geometry of an OBJ or a GLB, all in memory. Any threads may read one at once. */
typedef struct knoll_model knoll_model;

/** Reads a GLB, told by its content, or a file named `.obj` in any case. */
KNOLL_IO_API knoll_status knoll_model_open(const char *path, const knoll_model_options *options,
                                           knoll_model **model, knoll_error *error);

KNOLL_IO_API void knoll_model_destroy(knoll_model *model);

/** NULL only if `model` is. */
KNOLL_IO_API const knoll_model_info *knoll_model_get_info(const knoll_model *model);

/** The notes, counted from 0. NULL after the last. */
KNOLL_IO_API const knoll_note *knoll_model_note(const knoll_model *model, size_t index);

/**
 * Reads a text file of point numbers, counted from 0. `pins`, which has room for as many as the
 * model's mesh has vertices, gets the vertices at those points, and `count` how many they are.
 */
KNOLL_IO_API knoll_status knoll_model_read_pins(const knoll_model *model, const char *path,
                                                uint32_t *pins, size_t *count, knoll_error *error);

/* ---- Outputs --------------------------------------------------------------------------------- */

/**
 * A file that appears whole or not at all. One scene or one preview is written into it, under a
 * temporary name, and committing gives it its real name. With several outputs, write them all
 * before committing any. For one thread at a time.
 *
 * A symbolic link is followed, and a file that is replaced keeps its permissions. A device or a
 * pipe is never replaced: it is sent the bytes once they are all written.
 */
typedef struct knoll_output knoll_output;

/** Fails at once if `path` cannot be written, so create outputs before any long work. */
KNOLL_IO_API knoll_status knoll_output_create(const char *path, const knoll_allocator *allocator,
                                              knoll_output **output, knoll_error *error);

/**
 * The file that a signal handler should unlink. The text lasts as long as the output. NULL for a
 * device or a pipe.
 */
KNOLL_IO_API const char *knoll_output_temporary_path(const knoll_output *output);

/** Puts the file in place. Fails unless a scene was finished or a preview written in it. */
KNOLL_IO_API knoll_status knoll_output_commit(knoll_output *output, knoll_error *error);

/** Without a commit, this removes the temporary file and leaves the old file as it was. */
KNOLL_IO_API void knoll_output_destroy(knoll_output *output);

/* ---- Scenes ---------------------------------------------------------------------------------- */

typedef enum knoll_scene_format {
    /** By the output's extension, as knoll_scene_format_of tells it. */
    KNOLL_SCENE_AUTO = 0,
    /** Binary glTF 2.0, of less than 4 GiB. A mesh's origin is its node's translation. */
    KNOLL_SCENE_GLB = 1,
    /** Wavefront OBJ. A mesh's origin is added to its positions, and V is turned to run upwards. */
    KNOLL_SCENE_OBJ = 2
} knoll_scene_format;

/** The format for a name that ends in `.glb` or `.obj`, in any case; else KNOLL_SCENE_AUTO. */
KNOLL_IO_API knoll_scene_format knoll_scene_format_of(const char *path);

typedef struct knoll_scene_options {
    size_t struct_size;
    /** For all but the few short-lived kilobytes that the JSON library takes from malloc. */
    const knoll_allocator *allocator;
    knoll_scene_format format;
    /**
     * About how many nodes will be added. A GLB leaves room for their JSON ahead of the meshes, and
     * where that is far off, finishing has to move the meshes within the file. Default 0.
     */
    uint64_t expected_nodes;
} knoll_scene_options;

/* clang-format off */
#define KNOLL_SCENE_OPTIONS_INIT {sizeof(knoll_scene_options), NULL, KNOLL_SCENE_AUTO, 0}
/* clang-format on */
KNOLL_IO_API void knoll_scene_options_init(knoll_scene_options *options, size_t struct_size);

/** What a mesh's channels are written as. */
typedef enum knoll_channel_use {
    KNOLL_CHANNELS_UNWRITTEN = 0,
    /** RGB or RGBA, clamped to 0 to 1; so the mesh has 3, 4 or none. An OBJ gets no alpha. */
    KNOLL_CHANNELS_COLOURS = 1
} knoll_channel_use;

/** A named mesh in a scene. Names are UTF-8, not empty, and without control characters. */
typedef struct knoll_scene_node {
    size_t struct_size;
    const char *name;
    /** In the glTF convention. An OBJ gets no tangents. */
    const knoll_mesh *mesh;
    /**
     * A name for each `material` number of the submeshes. Equal names are one material throughout
     * the scene. Default none: the mesh is written without materials.
     */
    const char *const *materials;
    uint32_t material_count;
    /** Default KNOLL_CHANNELS_UNWRITTEN. */
    knoll_channel_use channels;
} knoll_scene_node;

/* clang-format off */
#define KNOLL_SCENE_NODE_INIT \
    {sizeof(knoll_scene_node), NULL, NULL, NULL, 0, KNOLL_CHANNELS_UNWRITTEN}
/* clang-format on */
KNOLL_IO_API void knoll_scene_node_init(knoll_scene_node *node, size_t struct_size);

/**
 * Writes meshes as they come, and keeps none: a GLB holds under 1 kB of JSON for each node until it
 * is finished. For one thread at a time. After a call has failed, it can only be destroyed.
 */
typedef struct knoll_scene_writer knoll_scene_writer;

/** `output` must be unused, and is borrowed until the writer is destroyed. */
KNOLL_IO_API knoll_status knoll_scene_writer_create(knoll_output *output,
                                                    const knoll_scene_options *options,
                                                    knoll_scene_writer **writer,
                                                    knoll_error *error);

/** A mesh without triangles gives an empty node. */
KNOLL_IO_API knoll_status knoll_scene_writer_add(knoll_scene_writer *writer,
                                                 const knoll_scene_node *node, knoll_error *error);

/** Writes what is left, after which the output can be committed. */
KNOLL_IO_API knoll_status knoll_scene_writer_finish(knoll_scene_writer *writer, knoll_error *error);

/** Abandons the scene, unless it was finished. */
KNOLL_IO_API void knoll_scene_writer_destroy(knoll_scene_writer *writer);

/* ---- Previews -------------------------------------------------------------------------------- */

/** The most pixels along a side of a preview. */
#define KNOLL_MAX_PREVIEW_SIZE 16384

typedef struct knoll_preview_options {
    size_t struct_size;
    const knoll_allocator *allocator;
    /** Pixels along the longer side, from 1 to KNOLL_MAX_PREVIEW_SIZE. Default 1024. */
    uint32_t size;
    /** Whether the triangles' edges are drawn, fading where triangles are tiny. Default true. */
    bool triangles;
    /** Whether the open edges of each mesh are drawn: chunk borders and holes. Default true. */
    bool borders;
} knoll_preview_options;

/* clang-format off */
#define KNOLL_PREVIEW_OPTIONS_INIT {sizeof(knoll_preview_options), NULL, 1024, true, true}
/* clang-format on */
KNOLL_IO_API void knoll_preview_options_init(knoll_preview_options *options, size_t struct_size);

/**
 * A picture of meshes from above, with north at the top: tinted by height, and lit from the
 * north-west by the meshes' own normals. It takes 8 bytes a pixel, and keeps no mesh. For one
 * thread at a time.
 */
typedef struct knoll_preview knoll_preview;

/** The picture shows the world from `min` to `max`, each an x and a z in metres. */
KNOLL_IO_API knoll_status knoll_preview_create(const double min[2], const double max[2],
                                               const knoll_preview_options *options,
                                               knoll_preview **preview, knoll_error *error);

/** A view in perspective, in the glTF convention. Up is +Y, or north if it looks straight down. */
typedef struct knoll_camera {
    size_t struct_size;
    /** In metres, and apart. What is nearer than a thousandth of their distance is cut away. */
    double eye[3], target[3];
    /** From the top of the picture to the bottom, in radians, from 0.001 to 3. Default 0.7. */
    double field_of_view;
    /** In pixels, each from 1 to KNOLL_MAX_PREVIEW_SIZE. Default 1024 by 640. */
    uint32_t width, height;
} knoll_camera;

/* clang-format off */
#define KNOLL_CAMERA_INIT {sizeof(knoll_camera), {0.0, 0.0, 1.0}, {0.0, 0.0, 0.0}, 0.7, 1024, 640}
/* clang-format on */
KNOLL_IO_API void knoll_camera_init(knoll_camera *camera, size_t struct_size);

/** Sets the eye and the target, to see all of a box in the world from above its south-east. */
KNOLL_IO_API knoll_status knoll_camera_frame(const double min[3], const double max[3],
                                             knoll_camera *camera, knoll_error *error);

/**
 * A picture through a camera, against a sky and lit from over the viewer's left shoulder. The backs
 * of triangles are magenta, so that holes show. The options' `size` and `borders` are not used. It
 * takes 48 bytes a pixel, for four samples of each.
 */
KNOLL_IO_API knoll_status knoll_preview_create_perspective(const knoll_camera *camera,
                                                           const knoll_preview_options *options,
                                                           knoll_preview **preview,
                                                           knoll_error *error);

/** Draws a mesh in the glTF convention, as ground. Without normals it is shaded flat. */
KNOLL_IO_API knoll_status knoll_preview_add(knoll_preview *preview, const knoll_mesh *mesh,
                                            knoll_error *error);

/** What a mesh is, which its materials cannot say: ground and a sweep's sides share a number. */
typedef enum knoll_look {
    /** Tinted by height, whatever its materials. */
    KNOLL_LOOK_GROUND = 0,
    /** KNOLL_MATERIAL_SIDE is asphalt. Kerbs, caps, footings and your own have other colours. */
    KNOLL_LOOK_ROAD = 1,
    /** The same, with sides of concrete. */
    KNOLL_LOOK_CONCRETE = 2
} knoll_look;

/** knoll_preview_add, for a mesh that need not be ground. */
KNOLL_IO_API knoll_status knoll_preview_add_as(knoll_preview *preview, const knoll_mesh *mesh,
                                               knoll_look look, knoll_error *error);

/** Writes the picture so far as a PNG into an unused output, which can then be committed. */
KNOLL_IO_API knoll_status knoll_preview_write(const knoll_preview *preview, knoll_output *output,
                                              knoll_error *error);

KNOLL_IO_API void knoll_preview_destroy(knoll_preview *preview);

#ifdef __cplusplus
}
#endif

#endif
