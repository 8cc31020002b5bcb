// knoll in a C++17 engine, with the engine's own heap, job system and vertex.
//
//     c++ -std=c++17 -pthread main.cpp ground.cpp -lknoll
#include "ground.hpp"

#include <cmath>
#include <cstdio>
#include <exception>

namespace
{

constexpr int SAMPLES = 257;

std::vector<float> rolling_hills()
{
    std::vector<float> heights;
    for (int z = 0; z < SAMPLES; z++)
        for (int x = 0; x < SAMPLES; x++)
            heights.push_back(static_cast<float>(12.0 * std::sin(x / 19.0) * std::cos(z / 27.0)));
    return heights;
}

void load_level(Heap &heap, JobSystem &jobs)
{
    const std::vector<float> heights = rolling_hills();
    knoll_heightfield field = KNOLL_HEIGHTFIELD_INIT;
    field.samples = heights.data();
    field.width = field.height = SAMPLES;
    field.cell_size = 2.0;

    knoll_source source = KNOLL_SOURCE_INIT;
    knoll_error error{};
    check(knoll_heightfield_source(&field, &source, &error), error);
    for (const GroundChunk &chunk : load_ground(source, 0.1F, heap, jobs))
        std::printf("%zu triangles at (%g, %g)\n", chunk.indices.size() / 3, chunk.origin[0],
                    chunk.origin[2]);
}

} // namespace

int main()
{
    try {
        Heap heap;
        JobSystem jobs(knoll_processor_count());
        load_level(heap, jobs);
        std::printf("%zu blocks allocated, %zu still in use\n", heap.blocks_allocated(),
                    heap.blocks_in_use());
        return 0;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
