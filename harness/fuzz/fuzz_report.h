/* Everything that the fuzzer writes: a folder of findings, their CSV table, and the console. */
#pragma once

#include "harness/fuzz/fuzz.h"

typedef struct fuzz_report fuzz_report;

/* Fails at once if the files cannot be written. An empty `folder` means a new one under reports/,
 * and an empty `csv` means no table. */
fuzz_report *fuzz_report_open(const campaign *c, const char *folder, const char *csv,
                              GError **error);
void fuzz_report_free(fuzz_report *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fuzz_report, fuzz_report_free)

/* A finding_sink whose context is a fuzz_report. It prints the finding and writes its files. */
bool fuzz_report_add(void *context, const finding *found, GError **error);

/* Writes the table and prints the summary. `complete` is false after an interrupt or an error. */
bool fuzz_report_finish(fuzz_report *t, bool complete, GError **error);
