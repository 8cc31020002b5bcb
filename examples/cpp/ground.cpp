// All that joins knoll to the engine. No exception may pass through knoll, so each callback is
// noexcept.
#include "ground.hpp"

#include <chrono>
#include <memory>
#include <stdexcept>

namespace
{

using Terrain = std::unique_ptr<knoll_terrain, decltype(&knoll_terrain_destroy)>;
using JobHandle = std::future<void>;

GroundChunk copy_out(const knoll_mesh &mesh)
{
    knoll_vertex_layout layout = KNOLL_VERTEX_LAYOUT_INIT;
    layout.stride = sizeof(Vertex);
    layout.position_offset = offsetof(Vertex, position);
    layout.normal_offset = offsetof(Vertex, normal);
    layout.uv_offset = offsetof(Vertex, uv);
    layout.index_size = sizeof(std::uint16_t);

    GroundChunk chunk{{mesh.origin[0], mesh.origin[1], mesh.origin[2]},
                      std::vector<Vertex>(mesh.vertex_count),
                      std::vector<std::uint16_t>(mesh.index_count)};
    knoll_error error{};
    check(knoll_mesh_interleave(&mesh, &layout, chunk.vertices.data(),
                                chunk.vertices.size() * layout.stride, chunk.indices.data(),
                                chunk.indices.size() * layout.index_size, &error),
          error);
    return chunk;
}

} // namespace

void check(knoll_status status, const knoll_error &error)
{
    if (status != KNOLL_OK)
        throw std::runtime_error(error.message);
}

knoll_allocator allocator_for(Heap &heap)
{
    knoll_allocator allocator = KNOLL_ALLOCATOR_INIT;
    allocator.user = &heap;
    allocator.allocate = [](void *user, std::size_t size) noexcept {
        return static_cast<Heap *>(user)->allocate(size);
    };
    allocator.release = [](void *user, void *memory) noexcept {
        static_cast<Heap *>(user)->release(memory);
    };
    return allocator;
}

knoll_task_runner runner_for(JobSystem &jobs)
{
    knoll_task_runner runner = KNOLL_TASK_RUNNER_INIT;
    runner.user = &jobs;
    runner.threads = jobs.threads();
    runner.submit = [](void *user, knoll_task_fn task, void *argument) noexcept -> void * {
        try {
            return new JobHandle(static_cast<JobSystem *>(user)->start([=] { task(argument); }));
        } catch (const std::bad_alloc &) {
            task(argument);
            return nullptr;
        }
    };
    runner.poll = [](void *, void *handle) noexcept {
        return static_cast<JobHandle *>(handle)->wait_for(std::chrono::seconds(0)) ==
               std::future_status::ready;
    };
    runner.wait = [](void *, void *handle) noexcept {
        const std::unique_ptr<JobHandle> job(static_cast<JobHandle *>(handle));
        job->wait();
    };
    return runner;
}

std::vector<GroundChunk> load_ground(const knoll_source &heights, float max_error, Heap &heap,
                                     JobSystem &jobs)
{
    const knoll_allocator allocator = allocator_for(heap);
    const knoll_task_runner runner = runner_for(jobs);
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.max_error = max_error;
    options.allocator = &allocator;
    options.runner = &runner;

    knoll_terrain *created = nullptr;
    knoll_error error{};
    check(knoll_terrain_create_from_source(&heights, &options, &created, &error), error);
    const Terrain terrain(created, knoll_terrain_destroy);

    std::vector<GroundChunk> chunks;
    for (std::size_t i = 0; i < knoll_terrain_chunk_count(terrain.get()); i++)
        chunks.push_back(copy_out(*knoll_terrain_chunk(terrain.get(), i)->mesh));
    return chunks;
}
