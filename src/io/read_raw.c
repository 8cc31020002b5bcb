/* Files of bare samples, whose size has to tell their shape. */
#include "failure.h"
#include "heightmap.h"

#include <inttypes.h>
#include <math.h>

knoll_status kn_read_r32(const kn_input *input, knoll_heightmap *map, knoll_error *error)
{
    const uint64_t samples = input->size / sizeof(float);
    const uint64_t side = (uint64_t)llround(sqrt((double)samples));
    if (side * side * sizeof(float) != input->size)
        return KN_FAIL_IN(input->path, error, KNOLL_ERROR_DATA,
                          "%" PRIu64 " bytes are no square of 4-byte floats; the file is cut "
                          "short, or the map is not square",
                          input->size);
    (void)snprintf(map->format, sizeof map->format, "32-bit float RAW");
    KN_TRY(kn_heightmap_set_size(map, side, side, error));
    KN_TRY(kn_heightmap_allocate(map, KNOLL_SAMPLE_FLOAT, error));
    return kn_input_read(input, map->samples, (size_t)input->size, error);
}
