/* A failure may be the work of earlier problems: through the library's cache of primitives, or a
 * heap that they damaged. New workers find out which it needs, so that its repro can name them. */
#pragma once

#include "harness/run/worker.h"

typedef struct {
    int repeated; /* failures in a row that needed no earlier problem */
    int searches; /* among all the earlier problems, which are slow */
} replay_record;

typedef enum { FAILS_ALONE, NEEDS_EARLIER, DID_NOT_REPEAT } replay_verdict;

/* Whether two canonical texts have the same driver and sizes. A cache can confuse only those. */
gboolean are_siblings(gconstpointer a, gconstpointer b);
guint hash_siblings(gconstpointer text);

/* `earlier` has the texts that the failed job's worker had run. For NEEDS_EARLIER it is cut down to
 * few that suffice. */
bool replay(const target *t, const job *failed, GPtrArray *earlier, replay_record *record,
            replay_verdict *verdict, GError **error);
