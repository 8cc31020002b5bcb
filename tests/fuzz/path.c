/* A path is refused with a cause, or has at least two points, all finite. */
#include "scratch.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    knoll_path_file_options options = KNOLL_PATH_FILE_OPTIONS_INIT;
    options.join = size % 2;
    const char *path = store(FILE_NAME, data, size);
    knoll_error error = {0};
    knoll_path_file *file;
    if (!succeeded(knoll_path_file_open(path, &options, &file, &error), &error))
        return 0;
    const knoll_path_file_info *info = knoll_path_file_get_info(file);
    require(info->count >= 2);
    for (size_t i = 0; i < info->count; i++) {
        require(!info->widths || info->widths[i] > 0.0);
        require(!info->rolls || isfinite(info->rolls[i]));
    }
    double *positions = malloc((3 * info->count + 1) * sizeof *positions);
    if (succeeded(knoll_path_file_to_local(file, NULL, positions, &error), &error))
        for (size_t i = 0; i < 3 * info->count; i++)
            require(isfinite(positions[i]));
    free(positions);
    knoll_path_file_destroy(file);
    return 0;
}
