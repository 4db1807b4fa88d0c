/* Everything that a run writes: the CSV, the page, JUnit XML and the console. */
#pragma once

#include "harness/gate/gate.h"

typedef struct {
    const char *csv; /* "" for a new file under reports/ */
    const char *junit, *html;
    const char *allow, *baseline;
    bool fail_fast;
    /* True for a shard, which is empty if there are more shards than problems. */
    bool may_be_empty;
    double other_shards_pct; /* see problem_list */
} report_options;

/* --csv, --junit, --html and --baseline. */
extern const field report_fields[];

typedef struct report report;

/* Fails at once if a file cannot be written. `subject` is used in the CSV file's default name. */
report *report_open(const report_options *options, const char *subject, GError **error);

bool report_uses_stdout(const report *rep);

/* Points to a flag that becomes true at the first failure under --fail-fast. */
const bool *report_stop_flag(const report *rep);

/* Adds the row `r`. `base` is the baseline's row for the same problem, or NULL. If `r` is NULL, the
 * baseline's row has vanished from this run. */
bool report_add(report *rep, const result *base, const result *r, GError **error);

/* Finishes the files, prints the summary and frees the report. `complete` is false after an
 * interrupt or an error. Returns the gate's code, or EXIT_BAD_INPUT with an error. */
exit_code report_close(report *rep, bool complete, GError **error);
