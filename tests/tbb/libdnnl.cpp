/* Passes for a TBB build of oneDNN, and lends TBB's threads to tests/backends/threads. */
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <thread>

extern "C" const void *dnnl_version() {
    static const struct {
        int major, minor, patch;
        const char *hash;
        unsigned cpu_runtime;
    } version = {3, 13, 4, "", 4};
    return &version;
}

/* No task ends before all have begun, so each has a thread of its own. */
extern "C" int tbb_team(void (*visit)(void *, int), void *data) {
    int count = tbb::this_task_arena::max_concurrency();
    std::atomic<int> begun(0);
    auto task = [&](int) {
        visit(data, tbb::this_task_arena::current_thread_index());
        for (begun++; begun < count;)
            std::this_thread::yield();
    };
    tbb::parallel_for(0, count, task, tbb::simple_partitioner());
    return count;
}
