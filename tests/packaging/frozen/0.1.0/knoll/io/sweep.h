#ifndef KNOLL_IO_SWEEP_H
#define KNOLL_IO_SWEEP_H
#include <knoll/io/base.h>
#include <knoll/sweep.h>
#ifdef __cplusplus
extern "C" {
#endif
typedef struct knoll_path_file_options {
    size_t struct_size;
    const knoll_allocator *allocator;
    uint32_t line;
    bool join;
} knoll_path_file_options;
#define KNOLL_PATH_FILE_OPTIONS_INIT {sizeof(knoll_path_file_options), NULL, 0, false}
KNOLL_IO_API void knoll_path_file_options_init(knoll_path_file_options *options,
                                               size_t struct_size);
typedef struct knoll_path_file_info {
    knoll_coordinates coordinates;
    size_t count;
    const double *points;
    bool has_heights;
    bool closed;
    const double *rolls, *scales;
    const double *widths;
    uint32_t line_count, line;
} knoll_path_file_info;
typedef struct knoll_path_file knoll_path_file;
KNOLL_IO_API knoll_status knoll_path_file_open(const char *path,
                                               const knoll_path_file_options *options,
                                               knoll_path_file **file, knoll_error *error);
KNOLL_IO_API void knoll_path_file_destroy(knoll_path_file *file);
KNOLL_IO_API const knoll_path_file_info *knoll_path_file_get_info(const knoll_path_file *file);
KNOLL_IO_API const knoll_note *knoll_path_file_note(const knoll_path_file *file, size_t index);
KNOLL_IO_API knoll_status knoll_path_file_to_local(const knoll_path_file *file,
                                                   const double origin[2], double *positions,
                                                   knoll_error *error);
typedef struct knoll_profile_file_options {
    size_t struct_size;
    const knoll_profile_options *profile;
    bool open;
} knoll_profile_file_options;
#define KNOLL_PROFILE_FILE_OPTIONS_INIT {sizeof(knoll_profile_file_options), NULL, false}
KNOLL_IO_API void knoll_profile_file_options_init(knoll_profile_file_options *options,
                                                  size_t struct_size);
KNOLL_IO_API knoll_status knoll_profile_read(const char *path,
                                             const knoll_profile_file_options *options,
                                             knoll_profile **profile, knoll_error *error);
#ifdef __cplusplus
}
#endif
#endif
