/* A record is the line of one execution, from its engine to its sizes. */
#pragma once

#include "harness/input/verbose/call.h"

enum { RECORD_FIELDS = 8 };

/* The caller sets `spelling` and `all_assumptions` of the call. Afterwards its `problem` and its
 * `assumptions` are valid. */
bool read_record(const char *record, const driver *d, logged_call *call, GError **error);

/* These read a record's tensors and its attributes, in the form of any version. */
bool read_tensors(const char *text, logged_call *call, GError **error);
void read_attributes(const char *text, logged_call *call);
