/* Measures the memory after rounds of 2, 4, 8... steps.
 *
 * Caches and pools grow too, but only for a while. A leak grows with the number of steps, so each
 * round adds more than the one before. */
#include "harness/worker/leaks.h"

#include "harness/base/clock.h"

#include <glib.h>
#include <malloc.h>
#include <unistd.h>

/* A large leak is reported sooner, before it fills the machine. */
enum { ROUNDS_OF_A_SMALL_LEAK = 7, ROUNDS_OF_A_LARGE_LEAK = 4, LARGE_BYTES = 1 << 20 };

/* The steps are enough after this time, once there have been MIN_STEPS. */
enum { LIMIT_MS = 100, MIN_STEPS = 6 };

/* Generated code and large blocks are mapped directly, so the heap alone would miss them. */
enum { MAPPED, HEAP, MEASURES };

/* AddressSanitizer has this. It replaces malloc(), and keeps freed blocks mapped. */
size_t sanitizer_heap_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes")
    __attribute__((weak));

/* glibc counts the freed blocks that a thread keeps for reuse as in use, which would blur the
 * measure by kilobytes. It keeps up to 7 of each small size, so filling those lists makes their
 * share a constant. */
static void fill_thread_caches(void) {
    enum { BLOCKS = 16, SIZE_STEP = 16, MAX_SIZE = 1032 };
#pragma omp parallel
    for (size_t size = SIZE_STEP + 8; size <= MAX_SIZE; size += SIZE_STEP) {
        void *blocks[BLOCKS];
        for (int i = 0; i < BLOCKS; i++)
            blocks[i] = g_malloc(size);
        for (int i = 0; i < BLOCKS; i++)
            g_free(blocks[i]);
    }
}

static double heap_bytes(void) {
    if (sanitizer_heap_bytes)
        return (double)sanitizer_heap_bytes();
    fill_thread_caches();
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* Without the main heap, whose end moves in jumps, and up to a constant. */
static double mapped_bytes(void) {
    g_autofree char *pages = NULL;
    if (sanitizer_heap_bytes || !g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        return 0;
    return g_ascii_strtod(pages, NULL) * getpagesize() - (double)(uintptr_t)sbrk(0);
}

typedef struct {
    double (*measure)(void);
    double bytes, growth;
    int rounds; /* the latest ones, in each of which it grew faster */
} trend;

/* Once the steps are enough, a series of growing rounds may go on, but no new one begins. */
static void end_round(trend *t, bool is_extra) {
    double bytes = t->measure(), growth = bytes - t->bytes;
    bool goes_on = t->rounds > 0 && growth > t->growth;
    *t = (trend){t->measure, bytes, growth, goes_on ? t->rounds + 1 : growth > 0 && !is_extra};
}

double repeat_and_find_leak(bool (*step)(void *context), void *context, int64_t wanted) {
    int64_t deadline = now_ns() + LIMIT_MS * NS_PER_MS;
    trend trends[MEASURES] = {[MAPPED] = {mapped_bytes}, [HEAP] = {heap_bytes}};
    for (trend *t = trends; t < trends + MEASURES; t++)
        t->bytes = t->measure();
    for (int64_t steps = 2, done = 0;; done += steps, steps *= 2) {
        bool is_extra = done >= wanted || (done >= MIN_STEPS && now_ns() > deadline);
        if (is_extra && trends[MAPPED].rounds == 0 && trends[HEAP].rounds == 0)
            return 0;
        for (int64_t i = 0; i < steps; i++)
            if (!step(context))
                return 0;
        for (trend *t = trends; t < trends + MEASURES; t++) {
            end_round(t, is_extra);
            if (t->rounds >=
                (t->growth < LARGE_BYTES ? ROUNDS_OF_A_SMALL_LEAK : ROUNDS_OF_A_LARGE_LEAK))
                return t->growth / (double)steps;
        }
    }
}
