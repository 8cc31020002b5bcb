// Holds examples/cpp to what it claims: the engine's memory, the engine's threads, the same bytes.
#include "ground.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>

// The engine takes all its memory by `new`, which goes straight to glibc here. So any call that
// reaches the C functions below has gone round the engine.
static std::atomic<std::size_t> stray_blocks;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" {
void *__libc_malloc(std::size_t size);
void *__libc_calloc(std::size_t count, std::size_t size);
void *__libc_realloc(void *memory, std::size_t size);
void __libc_free(void *memory);

void *malloc(std::size_t size) noexcept
{
    stray_blocks++;
    return __libc_malloc(size);
}

void *calloc(std::size_t count, std::size_t size) noexcept
{
    stray_blocks++;
    return __libc_calloc(count, size);
}

void *realloc(void *memory, std::size_t size) noexcept
{
    stray_blocks++;
    return __libc_realloc(memory, size);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

void *operator new(std::size_t size)
{
    if (void *memory = __libc_malloc(size))
        return memory;
    throw std::bad_alloc();
}

void operator delete(void *memory) noexcept
{
    __libc_free(memory);
}

void operator delete(void *memory, std::size_t) noexcept
{
    __libc_free(memory);
}

namespace
{

constexpr float MAX_ERROR = 0.05F;
constexpr std::size_t CHUNKS = 4 * 3;

void require(bool holds, const char *promise)
{
    if (!holds)
        throw std::logic_error(std::string("not so: ") + promise);
}

knoll_status read_hills(void *, const knoll_window *window, knoll_error *)
{
    const knoll_rect rect = window->rect;
    float *row = window->heights;
    for (std::int64_t z = rect.z; z < rect.z + rect.height; z++, row += window->stride)
        for (std::int64_t i = 0; i < rect.width; i++)
            row[i] = 9.0F * std::sin(static_cast<float>(rect.x + i) / 11.0F) *
                     std::cos(static_cast<float>(z) / 17.0F);
    return KNOLL_OK;
}

knoll_source hills()
{
    knoll_source source = KNOLL_SOURCE_INIT;
    source.read = read_hills;
    source.width = 200;
    source.height = 150;
    return source;
}

auto plain_run()
{
    const knoll_source source = hills();
    knoll_terrain_options options = KNOLL_TERRAIN_OPTIONS_INIT;
    options.max_error = MAX_ERROR;
    options.threads = 1;
    knoll_terrain *terrain = nullptr;
    knoll_error error{};
    check(knoll_terrain_create_from_source(&source, &options, &terrain, &error), error);
    return std::shared_ptr<knoll_terrain>(terrain, knoll_terrain_destroy);
}

void test_all_memory_is_the_engines_and_comes_back()
{
    Heap heap;
    JobSystem jobs(3);
    stray_blocks = 0;
    load_ground(hills(), MAX_ERROR, heap, jobs);
    require(stray_blocks == 0, "knoll does not call malloc");
    require(heap.blocks_allocated() >= CHUNKS, "the meshes come from the heap");
    require(heap.blocks_in_use() == 0, "every block comes back");
    plain_run();
    require(stray_blocks >= CHUNKS, "this test sees knoll's calls to malloc");
}

// Each job holds its thread until all have started, so no thread takes two.
std::set<std::thread::id> threads_of(JobSystem &jobs)
{
    std::vector<std::thread::id> ids(jobs.threads());
    std::atomic<std::size_t> started{0};
    std::vector<std::future<void>> handles;
    handles.reserve(ids.size());
    for (std::size_t i = 0; i < ids.size(); i++)
        handles.push_back(jobs.start([&] {
            ids[started++] = std::this_thread::get_id();
            while (started < ids.size())
                std::this_thread::yield();
        }));
    for (const std::future<void> &handle : handles)
        handle.wait();
    return {ids.begin(), ids.end()};
}

void test_chunks_are_built_on_the_engines_threads()
{
    struct Reads {
        std::set<std::thread::id> workers;
        std::atomic<std::size_t> by_workers{0}, by_others{0};
    };
    Heap heap;
    JobSystem jobs(3);
    Reads reads{threads_of(jobs)};
    knoll_source source = hills();
    source.user = &reads;
    source.read = [](void *user, const knoll_window *window, knoll_error *error) {
        Reads &seen = *static_cast<Reads *>(user);
        (seen.workers.count(std::this_thread::get_id()) ? seen.by_workers : seen.by_others)++;
        return read_hills(nullptr, window, error);
    };
    load_ground(source, MAX_ERROR, heap, jobs);
    require(reads.by_workers >= CHUNKS, "the workers read each chunk's heights");
    require(reads.by_others == 0, "no other thread reads any");
}

void test_poll_tells_a_running_job_from_a_finished_one()
{
    JobSystem jobs(1);
    const knoll_task_runner runner = runner_for(jobs);
    std::promise<void> gate;
    std::future<void> opened = gate.get_future();
    const knoll_task_fn pass = [](void *user) { static_cast<std::future<void> *>(user)->wait(); };
    void *handle = runner.submit(runner.user, pass, &opened);
    const bool while_running = runner.poll(runner.user, handle);
    gate.set_value();
    // The one worker takes this only after it has finished the first.
    jobs.start([] {}).wait();
    const bool afterwards = runner.poll(runner.user, handle);
    runner.wait(runner.user, handle);
    require(!while_running && afterwards, "poll says whether the job has finished");
}

template <typename Array> bool same_bytes(const Array &values, const void *expected)
{
    return std::memcmp(static_cast<const void *>(values.data()), expected, sizeof values) == 0;
}

void require_same(const GroundChunk &chunk, const knoll_mesh &mesh)
{
    require(same_bytes(chunk.origin, mesh.origin), "the origin is the same");
    require(std::equal(chunk.indices.begin(), chunk.indices.end(), mesh.indices,
                       mesh.indices + mesh.index_count),
            "the indices are the same");
    require(chunk.vertices.size() == mesh.vertex_count, "there are as many vertices");
    for (std::size_t i = 0; i < chunk.vertices.size(); i++) {
        const Vertex &vertex = chunk.vertices[i];
        require(same_bytes(vertex.position, mesh.positions + 3 * i), "positions are the same");
        require(same_bytes(vertex.normal, mesh.normals + 3 * i), "normals are the same");
        require(same_bytes(vertex.uv, mesh.uvs + 2 * i), "UVs are the same");
        require(vertex.colour == Vertex{}.colour, "the engine's own field is left alone");
    }
}

void test_bytes_equal_a_plain_runs()
{
    const auto plain = plain_run();
    for (const std::uint32_t threads : {1U, 4U}) {
        Heap heap;
        JobSystem jobs(threads);
        const std::vector<GroundChunk> chunks = load_ground(hills(), MAX_ERROR, heap, jobs);
        require(chunks.size() == CHUNKS, "every chunk is there");
        for (std::size_t i = 0; i < CHUNKS; i++)
            require_same(chunks[i], *knoll_terrain_chunk(plain.get(), i)->mesh);
    }
}

void test_failure_in_a_job_throws_and_leaves_nothing()
{
    Heap heap;
    JobSystem jobs(3);
    knoll_source source = hills();
    source.read = [](void *, const knoll_window *window, knoll_error *error) {
        return window->rect.z > 100 ? knoll_error_set(error, KNOLL_ERROR_FILE, "the tile is gone")
                                    : read_hills(nullptr, window, error);
    };
    std::string message;
    try {
        load_ground(source, MAX_ERROR, heap, jobs);
    } catch (const std::runtime_error &failure) {
        message = failure.what();
    }
    require(message == "the tile is gone", "the source's message is thrown");
    require(heap.blocks_allocated() > 0 && heap.blocks_in_use() == 0, "every block comes back");
}

} // namespace

int main()
{
    try {
        test_all_memory_is_the_engines_and_comes_back();
        test_chunks_are_built_on_the_engines_threads();
        test_poll_tells_a_running_job_from_a_finished_one();
        test_bytes_equal_a_plain_runs();
        test_failure_in_a_job_throws_and_leaves_nothing();
        return 0;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
