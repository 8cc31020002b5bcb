/* A heightmap is refused with a cause, or has a size and cells that can be meshed. */
#include "scratch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    knoll_error error = {0};
    knoll_heightmap *map;
    if (!succeeded(knoll_heightmap_open(store(FILE_NAME, data, size), NULL, &map, &error), &error))
        return 0;
    const knoll_heightmap_info *info = knoll_heightmap_get_info(map);
    require(info->width >= 2 && info->width <= KNOLL_MAX_HEIGHTMAP_SIDE);
    require(info->height >= 2 && info->height <= KNOLL_MAX_HEIGHTMAP_SIDE);
    require(info->cell_size >= 1e-9 && info->cell_size <= 1e9);
    require(info->cell_size_z >= 1e-9 && info->cell_size_z <= 1e9);

    knoll_heightmap_stats stats = KNOLL_HEIGHTMAP_STATS_INIT;
    if (succeeded(knoll_heightmap_measure(map, &stats, &error), &error))
        require(stats.no_data == (uint64_t)(info->width * info->height) || stats.min <= stats.max);
    knoll_heightmap_destroy(map);
    return 0;
}
