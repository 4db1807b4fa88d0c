/* The module arena-tbb.so, which has the arena_runner of runtime.h. TBB has no C interface. */
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>

namespace {
class entry_observer : public tbb::task_scheduler_observer {
    void (*enter)(void *, int);
    void *data;

  public:
    entry_observer(tbb::task_arena &arena, void (*on_entry)(void *, int), void *argument)
        : task_scheduler_observer(arena), enter(on_entry), data(argument) {}
    void on_scheduler_entry(bool) override {
        enter(data, tbb::this_task_arena::current_thread_index());
    }
};
} // namespace

extern "C" void qbench_run_in_arena(int threads, void (*enter)(void *, int), void (*work)(void *),
                                    void *data) {
    /* Without this, TBB starts no more threads than it has found CPUs. */
    tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                              static_cast<size_t>(threads));
    tbb::task_arena arena(threads);
    entry_observer observer(arena, enter, data);
    observer.observe(true);
    arena.execute([&] { work(data); });
    observer.observe(false);
}
