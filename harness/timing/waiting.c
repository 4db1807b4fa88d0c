/* Reads run-queue waits from Linux's schedstat files. */
#include "harness/timing/waiting.h"

#include <glib.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* A preempted thread waits for a whole time slice, which is longer than this. So a shorter batch
 * cannot have waited, and the files need not be read. */
enum { MIN_WAIT_NS = 600000 };

/* Each thread's schedstat file holds the time that it ran, and then the time that it waited. */
wait_clock wait_clock_start(void) {
    wait_clock clock = {0};
    glob_t threads = {0};
    glob("/proc/self/task/*/schedstat", GLOB_NOSORT, NULL, &threads);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(threads.gl_pathv[i], &text, NULL, NULL))
            clock.waited_ns += strtoll(text + strcspn(text, " "), NULL, 10);
    }
    globfree(&threads);
    return clock;
}

double waiting_share(wait_clock *clock, double ns) {
    if (ns < MIN_WAIT_NS)
        return 0;
    int64_t before = clock->waited_ns;
    *clock = wait_clock_start();
    return CLAMP((double)(clock->waited_ns - before) / ns, 0, 1);
}
