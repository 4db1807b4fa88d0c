/* Finds the earlier problems that a failure depends on, so that its repro command can name them.
 * They can cause it through the library's primitive cache, or by corrupting the heap. Each attempt
 * runs in a new worker. */
#pragma once

#include "harness/run/worker.h"

/* Counts that limit the time spent on replays in one run. */
typedef struct {
    int repeated; /* consecutive failures that needed no earlier problem */
    int searches; /* searches through all earlier problems, which are slow */
} replay_record;

typedef enum { FAILS_ALONE, NEEDS_EARLIER, DID_NOT_REPEAT } replay_verdict;

/* Two problems are siblings if their canonical texts have the same driver and sizes. The primitive
 * cache can confuse only siblings. These two functions suit a GHashTable. */
gboolean are_siblings(gconstpointer a, gconstpointer b);
guint hash_siblings(gconstpointer text);

/* `earlier` holds the texts that the failed job's worker had run before it. If the verdict is
 * NEEDS_EARLIER, it is cut down to a few that suffice. */
bool replay(const target *t, const job *failed, GPtrArray *earlier, replay_record *record,
            replay_verdict *verdict, GError **error);
