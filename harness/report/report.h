/* Everything that a run writes: the CSV, JUnit XML and the console. */
#pragma once

#include "harness/gate/gate.h"

typedef struct {
    const char *csv; /* "" for a new file under reports/ */
    const char *junit, *html;
    const char *allow, *baseline;
    bool fail_fast;
    bool may_be_empty; /* as a shard may, when the problems are too few to go round */
} report_options;

/* --csv, --junit, --html and --baseline. */
extern const field report_fields[];

typedef struct report report;

/* Fails at once if a file cannot be written. `subject` goes into a default file name. */
report *report_open(const report_options *options, const char *subject, GError **error);

bool report_uses_stdout(const report *rep);

/* It becomes true at the first failure, if the options say to fail fast. */
const bool *report_stop_flag(const report *rep);

/* `base` is the baseline's row for it, or NULL. With a NULL `r`, that row has vanished. */
bool report_add(report *rep, const result *base, const result *r, GError **error);

/* Finishes the files, prints the summary and frees the report. `complete` is false after an
 * interrupt or an error. Returns the gate's code, or EXIT_BAD_INPUT with an error. */
exit_code report_close(report *rep, bool complete, GError **error);
