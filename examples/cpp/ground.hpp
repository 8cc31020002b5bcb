// The engine's terrain, made by knoll.
#pragma once

#include "engine.hpp"

#include <knoll/knoll.h>

// Ready for the GPU, to be drawn at `origin`.
struct GroundChunk {
    std::array<double, 3> origin{};
    std::vector<Vertex> vertices;
    std::vector<std::uint16_t> indices;
};

// Throws std::runtime_error with knoll's message, unless `status` is KNOLL_OK.
void check(knoll_status status, const knoll_error &error);

// For the options of any of knoll's calls. They borrow what they are given.
knoll_allocator allocator_for(Heap &heap);
knoll_task_runner runner_for(JobSystem &jobs);

// Meshes the heights to within `max_error` metres, with the engine's memory and threads.
std::vector<GroundChunk> load_ground(const knoll_source &heights, float max_error, Heap &heap,
                                     JobSystem &jobs);
