#include "base/tasks.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/threads.h"

void knoll_task_runner_init(knoll_task_runner *runner, size_t struct_size)
{
    kn_sized_init(runner, struct_size, &(knoll_task_runner)KNOLL_TASK_RUNNER_INIT);
}

static void *inline_submit(void *user, knoll_task_fn task, void *argument)
{
    (void)user;
    task(argument);
    return NULL;
}

static bool inline_poll(void *user, void *handle)
{
    (void)user;
    (void)handle;
    return true;
}

static void inline_wait(void *user, void *handle)
{
    (void)user;
    (void)handle;
}

static knoll_status read_runner(knoll_task_runner *own, const knoll_task_runner *given,
                                knoll_error *error)
{
    knoll_task_runner runner = KNOLL_TASK_RUNNER_INIT;
    KN_TRY(kn_sized_read(&runner, given, "runner", error));
    KN_REQUIRE(runner.submit, error);
    KN_REQUIRE(runner.poll, error);
    KN_REQUIRE(runner.wait, error);
    if (runner.threads < 1 || runner.threads > KNOLL_MAX_THREADS)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                       "runner.threads is %lu, but must be from 1 to %d",
                       (unsigned long)runner.threads, KNOLL_MAX_THREADS);
    *own = runner;
    return KNOLL_OK;
}

knoll_status kn_resolve_threads(uint32_t *threads, knoll_error *error)
{
    if (*threads > KNOLL_MAX_THREADS)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT, "threads is %lu, but must be at most %d",
                       (unsigned long)*threads, KNOLL_MAX_THREADS);
    if (*threads == 0 || !KN_HAS_THREADS) {
        const uint32_t cores = knoll_processor_count();
        *threads = cores < KNOLL_MAX_THREADS ? cores : KNOLL_MAX_THREADS;
    }
    return KNOLL_OK;
}

knoll_status kn_tasks_open(kn_tasks *tasks, const knoll_task_runner *given, uint32_t threads,
                           uint64_t useful, const knoll_allocator *allocator, knoll_error *error)
{
    *tasks = (kn_tasks){
        .runner = {sizeof tasks->runner, inline_submit, inline_poll, inline_wait, NULL, 1}};
    if (given)
        return read_runner(&tasks->runner, given, error);

    KN_TRY(kn_resolve_threads(&threads, error));
    if (threads > useful)
        threads = (uint32_t)useful;
    if (threads <= 1)
        return KNOLL_OK;
    KN_TRY(knoll_thread_pool_create(threads, allocator, &tasks->own_pool, error));
    tasks->runner = *knoll_thread_pool_runner(tasks->own_pool);
    return KNOLL_OK;
}

void kn_tasks_close(kn_tasks *tasks)
{
    knoll_thread_pool_destroy(tasks->own_pool);
    tasks->own_pool = NULL;
}

void *kn_tasks_submit(const kn_tasks *tasks, knoll_task_fn task, void *argument)
{
    return tasks->runner.submit(tasks->runner.user, task, argument);
}

void kn_tasks_wait(const kn_tasks *tasks, void *handle)
{
    if (handle)
        tasks->runner.wait(tasks->runner.user, handle);
}
