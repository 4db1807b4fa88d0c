/* A file that qbench writes. An earlier file of that name stays whole until the new one is: the new
 * one grows beside it, and is renamed at the end. Pipes and devices are written directly. */
#pragma once

#include "harness/base/error.h"

typedef struct output output;

output *output_open(const char *path, GError **error);

/* Creates reports/SUBJECT-DATE-TIME.csv, under a name that no other run has. */
output *output_open_default(const char *subject, GError **error);

/* Reaches the system at once. A file gets all of the bytes or none, and none after a failure. */
bool output_write(output *o, const char *bytes, size_t size, GError **error);

/* What is not `complete` replaces no earlier file, and stays beside it. */
bool output_finish(output *o, bool complete, GError **error);

/* Where the bytes are now. */
const char *output_path(const output *o);

bool output_is_stdout(const output *o);

/* Removes a file that output_finish() did not keep. */
void output_free(output *o);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(output, output_free)

/* Writes the text and finishes. With a NULL output it does nothing. */
bool output_put(output *o, const GString *text, GError **error);

/* For an option: leaves NULL in `o` if the path is NULL or "". */
bool output_open_optional(output **o, const char *path, GError **error);

/* If the file begins with what the regular expression `holds` matches, an earlier run's gate held.
 * It is then replaced by `text`, so that it cannot be taken for the verdict of this run. */
void output_invalidate_pass(const char *path, const char *holds, const char *text);

/* A run that is to replace `path` leaves a mark beside it until it has, like the file that grows
 * there. So its reader can tell even if the run fails before its first row. */
void output_mark_begun(const char *path, bool is_begun);

/* An error if such a file is newer than `path`, which is then left over from an earlier run. */
bool output_is_current(const char *path, GError **error);
