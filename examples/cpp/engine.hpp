// What an engine has before it meets knoll: a heap, a job system and a vertex.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

struct Vertex {
    std::array<float, 3> position{};
    std::uint32_t colour = 0xffffffff;
    std::array<float, 2> uv{};
    std::array<float, 3> normal{};
};

// Counts its blocks. Any threads may use it at once.
class Heap
{
  public:
    void *allocate(std::size_t size) noexcept
    {
        void *memory = ::operator new(size, std::nothrow);
        if (memory)
            allocated_++;
        return memory;
    }

    void release(void *memory) noexcept
    {
        ::operator delete(memory);
        released_++;
    }

    std::size_t blocks_allocated() const
    {
        return allocated_;
    }

    std::size_t blocks_in_use() const
    {
        return allocated_ - released_;
    }

  private:
    std::atomic<std::size_t> allocated_{0};
    std::atomic<std::size_t> released_{0};
};

class JobSystem
{
  public:
    explicit JobSystem(std::uint32_t threads)
    {
        for (std::uint32_t i = 0; i < threads; i++)
            workers_.emplace_back([this] { work(); });
    }

    ~JobSystem()
    {
        {
            const std::lock_guard lock(mutex_);
            is_closing_ = true;
        }
        changed_.notify_all();
        for (std::thread &worker : workers_)
            worker.join();
    }

    template <typename Job> std::future<void> start(Job job)
    {
        const std::lock_guard lock(mutex_);
        changed_.notify_one();
        return queue_.emplace_back(std::move(job)).get_future();
    }

    std::uint32_t threads() const
    {
        return static_cast<std::uint32_t>(workers_.size());
    }

  private:
    void work()
    {
        for (;;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [this] { return is_closing_ || !queue_.empty(); });
            if (queue_.empty())
                return;
            std::packaged_task<void()> job = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            job();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::packaged_task<void()>> queue_;
    bool is_closing_ = false;
    std::vector<std::thread> workers_;
};
