/* What a verbose log says of the program as a whole. It travels with the log's problems: through an
 * imported Lua file, and into every row of a report. */
#pragma once

#include "harness/base/field.h"

/* Each text is a list of words, joined by commas, since a set may join several logs. It is "" if
 * the logs do not say. */
typedef struct {
    const char *library, *runtime, *isa, *threads;
    const char *left_out; /* the primitives that did not become problems, the heaviest first */
    float ms;             /* the time of all logged calls, those too */
} log_facts;

#define NO_LOG_FACTS ((log_facts){"", "", "", "", "", 0})

/* The keys of logged { ... } in Lua. */
extern const field log_fields[];

/* Adds the words to one of those lists, as far as there is room. The new list is interned. */
void log_fact_add(const char **list, const char *words);

/* Adds the facts of one more log. */
void log_facts_join(log_facts *all, const log_facts *more);
