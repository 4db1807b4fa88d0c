/* An output file that replaces an earlier one safely. The new file is written under a temporary
 * name beside the earlier one, and is renamed when it is complete. Pipes and devices are written
 * directly. */
#pragma once

#include "harness/base/error.h"

typedef struct output output;

output *output_open(const char *path, GError **error);

/* Creates reports/SUBJECT-DATE-TIME.csv, under a name that no other run has. */
output *output_open_default(const char *subject, GError **error);

/* Writes without buffering. A regular file gets all of the bytes or none, and nothing more after a
 * write has failed. */
bool output_write(output *o, const char *bytes, size_t size, GError **error);

/* If not `complete`, an earlier file is kept, and the new one stays beside it under its temporary
 * name. */
bool output_finish(output *o, bool complete, GError **error);

/* The path that currently holds the bytes. */
const char *output_path(const output *o);

bool output_is_stdout(const output *o);

/* Also removes the file, unless output_finish() has kept it. */
void output_free(output *o);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(output, output_free)

/* Writes the text and finishes. With a NULL output it does nothing. */
bool output_put(output *o, const GString *text, GError **error);

/* For an optional file: sets `o` to NULL and succeeds if the path is NULL or "". */
bool output_open_optional(output **o, const char *path, GError **error);

/* Keeps an earlier run's passing report from being taken for the verdict of this run, should this
 * one die. If the start of the file matches the regular expression `holds`, the file is replaced by
 * `text`. */
void output_invalidate_pass(const char *path, const char *holds, const char *text);

/* Creates or removes a marker file beside `path`, named like a temporary file. It lets
 * output_is_current() notice even a run that failed before it opened its report. */
void output_mark_begun(const char *path, bool is_begun);

/* Fails if a temporary or marker file beside `path` is newer than it. A later run then did not
 * finish, and `path` is stale. */
bool output_is_current(const char *path, GError **error);
