/* All that a campaign writes: a folder of findings, their table, and the console. */
#pragma once

#include "harness/fuzz/fuzz.h"

typedef struct fuzz_report fuzz_report;

/* Fails at once if they cannot be written. "" is a new folder under reports/, and no table. */
fuzz_report *fuzz_report_open(const campaign *c, const char *folder, const char *csv,
                              GError **error);
void fuzz_report_free(fuzz_report *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fuzz_report, fuzz_report_free)

/* A finding_sink, for a teller. */
bool fuzz_report_add(void *context, const finding *found, GError **error);

/* Writes the table and prints the summary. `complete` is false after an interrupt or an error. */
bool fuzz_report_finish(fuzz_report *t, bool complete, GError **error);
