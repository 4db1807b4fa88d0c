/* Shows the progress of a run: a bar on a terminal, or an occasional line in a log. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *out;
    bool is_terminal;
    int64_t started_ns, shown_ns;
    int shown_tenths;
} progress_bar;

progress_bar progress_bar_begin(FILE *out);
void progress_bar_show(progress_bar *bar, int done, int total, int64_t failures);

/* Erases the bar. Call it before printing anything else. */
void progress_bar_clear(const progress_bar *bar);
