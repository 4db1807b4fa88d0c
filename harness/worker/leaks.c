/* Measures the memory after rounds of 2, 4, 8... steps.
 *
 * Caches and pools grow too, but only for a while. A leak grows with the number of steps, so each
 * round adds more than the one before. */
#include "harness/worker/leaks.h"

#include "harness/base/clock.h"

#include <glib.h>
#include <malloc.h>
#include <unistd.h>

/* malloc() counts the freed blocks in its caches as used, which can look like a small leak for four
 * rounds. A large leak is reported sooner, before it fills the machine. */
enum { ROUNDS_OF_A_SMALL_LEAK = 8, ROUNDS_OF_A_LARGE_LEAK = 4, LARGE_BYTES = 1 << 20 };

/* Unless memory grows, no round begins after this time, once there have been MIN_STEPS. */
enum { LIMIT_MS = 100, MIN_STEPS = 6, MAX_STEPS = 1 << 18 };

/* Generated code and large blocks are mapped directly, so the heap alone would miss them. */
enum { HEAP, MAPPED, MEASURES };

/* AddressSanitizer has this. It replaces malloc(), and keeps freed blocks mapped. */
size_t sanitizer_heap_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes")
    __attribute__((weak));

static double measure(int which) {
    if (sanitizer_heap_bytes)
        return which == HEAP ? (double)sanitizer_heap_bytes() : 0;
    if (which == HEAP) {
        struct mallinfo2 heap = mallinfo2();
        return (double)(heap.uordblks + heap.hblkhd);
    }
    g_autofree char *pages = NULL;
    return g_file_get_contents("/proc/self/statm", &pages, NULL, NULL)
               ? g_ascii_strtod(pages, NULL) * getpagesize()
               : 0;
}

typedef struct {
    double bytes, growth;
    int rounds; /* the latest ones, in each of which it grew faster */
} trend;

double repeat_and_find_leak(bool (*step)(void *context), void *context, int64_t wanted) {
    int64_t deadline = now_ns() + LIMIT_MS * NS_PER_MS;
    trend trends[MEASURES];
    /* Measuring allocates, so the heap comes last. */
    for (int which = MAPPED; which >= HEAP; which--)
        trends[which] = (trend){measure(which)};
    for (int64_t steps = 2, done = 0;; done += steps, steps *= 2) {
        bool is_growing = trends[HEAP].rounds > 0 || trends[MAPPED].rounds > 0;
        bool is_enough = done >= wanted || (done >= MIN_STEPS && now_ns() > deadline);
        if (is_growing ? done >= MAX_STEPS : is_enough)
            return 0;
        for (int64_t i = 0; i < steps; i++)
            if (!step(context))
                return 0;
        for (int which = MAPPED; which >= HEAP; which--) {
            trend *t = &trends[which];
            double bytes = measure(which), growth = bytes - t->bytes;
            *t = (trend){bytes, growth, growth <= 0 ? 0 : growth > t->growth ? t->rounds + 1 : 1};
        }
        for (const trend *t = trends; t < trends + MEASURES; t++)
            if (t->rounds >=
                (t->growth >= LARGE_BYTES ? ROUNDS_OF_A_LARGE_LEAK : ROUNDS_OF_A_SMALL_LEAK))
                return t->growth / (double)steps;
    }
}
