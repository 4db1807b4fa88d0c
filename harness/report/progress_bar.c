/* Draws the progress bar, and limits how often it is printed. */
#include "harness/report/progress_bar.h"

#include "harness/base/clock.h"

#include <glib.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, REDRAW_MS = 100, MIN_LOG_MS = 500, MAX_LOG_MS = 30000 };

progress_bar progress_bar_begin(FILE *out) {
    bool is_terminal = isatty(fileno(out)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (progress_bar){out, is_terminal, now_ns(), is_terminal ? 0 : now_ns()};
}

void progress_bar_clear(const progress_bar *bar) {
    if (bar->is_terminal)
        fputs("\r\033[K", bar->out);
}

void progress_bar_show(progress_bar *bar, int done, int total, int64_t failures) {
    int64_t now = now_ns(), quiet_ms = (now - bar->shown_ns) / NS_PER_MS;
    double share = (double)done / MAX(total, done);
    int tenths = (int)(10 * share);
    int log_ms = tenths > bar->shown_tenths ? MIN_LOG_MS : MAX_LOG_MS;
    if (quiet_ms < (bar->is_terminal ? REDRAW_MS : log_ms))
        return;
    bar->shown_ns = now;
    bar->shown_tenths = tenths;
    progress_bar_clear(bar);
    if (bar->is_terminal)
        fprintf(bar->out, "[%-*.*s] ", BAR_WIDTH, (int)(BAR_WIDTH * share),
                "########################");
    fprintf(bar->out, "%d of %d, %ld wrong, %.0f s%s", done, total, (long)failures,
            (double)(now - bar->started_ns) / NS_PER_SECOND, bar->is_terminal ? "" : "\n");
    fflush(bar->out);
}
