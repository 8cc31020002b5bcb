#include "peer.h"

#include "stop.h"
#include "timing.h"

#include <meshoptimizer.h>
#include <stdio.h>

enum {
    POSITION_STRIDE = 3 * sizeof(float)
};

void peer_print_version(void)
{
    printf("meshoptimizer %d.%d", MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
}

static void simplify_chunk(const knoll_mesh *grid, float max_error, peer_run *run)
{
    /* Old versions take only an error relative to the mesh's size; new ones divide in this way. */
    const float size = meshopt_simplifyScale(grid->positions, grid->vertex_count, POSITION_STRIDE);
    unsigned kept[6 * CASE_CHUNK_SIZE * CASE_CHUNK_SIZE];

    const double start = seconds_now();
    const size_t index_count = meshopt_simplify(
        kept, grid->indices, grid->index_count, grid->positions, grid->vertex_count,
        POSITION_STRIDE, 0, max_error / size, meshopt_SimplifyLockBorder, NULL);
    run->seconds += seconds_now() - start;
    run->triangles += (double)index_count / 3.0;
}

peer_run peer_simplify_chunks(const bench_case *subject)
{
    knoll_source source = KNOLL_SOURCE_INIT;
    knoll_grid_options options = KNOLL_GRID_OPTIONS_INIT;
    options.chunk_size = CASE_CHUNK_SIZE;
    knoll_error error;
    stop_on_failure(knoll_heightfield_source(&subject->field, &source, &error), &error);

    peer_run run = {0.0, 0.0};
    for (int64_t z = 0; z < knoll_chunks_along(source.height, CASE_CHUNK_SIZE); z++) {
        for (int64_t x = 0; x < knoll_chunks_along(source.width, CASE_CHUNK_SIZE); x++) {
            knoll_mesh *grid;
            stop_on_failure(knoll_grid_chunk(&source, x, z, &options, &grid, &error), &error);
            if (grid->index_count > 0)
                simplify_chunk(grid, subject->max_error, &run);
            knoll_mesh_destroy(grid);
        }
    }
    return run;
}
