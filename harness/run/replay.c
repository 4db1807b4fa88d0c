/* Replays a failure alone, then after its siblings, then after all earlier problems. */
#include "harness/run/replay.h"

/* A library that fails thousands of problems must not cost a new process for each. So after
 * ENOUGH_REPEATS failures in a row have repeated alone, the rest are assumed to. */
enum { ENOUGH_REPEATS = 64, MAX_SEARCHES = 16 };

gboolean are_siblings(gconstpointer a, gconstpointer b) {
    return strncmp(a, b, strcspn(a, " ") + 1) == 0 && strcmp(strrchr(a, ' '), strrchr(b, ' ')) == 0;
}

guint hash_siblings(gconstpointer text) { return g_str_hash(strrchr(text, ' ')); }

typedef struct {
    const target *target;
    const job *failed;
    GError *error;
} replay_state;

/* Whether the job fails in a new worker that runs these problems first. */
static bool fails_after(replay_state *t, gpointer *texts, guint count) {
    g_autoptr(worker) w = worker_new(t->target);
    job before = *t->failed;
    outcome o;
    before.implementation = 0;
    for (guint i = 0; i < count && !t->error; i++) {
        g_strlcpy(before.problem, texts[i], sizeof before.problem);
        worker_do(w, &before, &o, &t->error);
    }
    return !t->error && worker_do(w, t->failed, &o, &t->error) && status_is_wrong(o.status);
}

/* Halves the list for as long as one half is enough to cause the failure. False if even the whole
 * list does not cause it. */
static bool bisect(replay_state *t, GPtrArray *texts) {
    if (texts->len == 0 || !fails_after(t, texts->pdata, texts->len))
        return false;
    for (guint half; (half = texts->len / 2) > 0;)
        if (fails_after(t, texts->pdata + half, texts->len - half))
            g_ptr_array_remove_range(texts, 0, half);
        else if (fails_after(t, texts->pdata, half))
            g_ptr_array_set_size(texts, (gint)half);
        else
            break;
    return true;
}

static replay_verdict search(replay_state *t, GPtrArray *earlier, replay_record *record) {
    if (record->repeated >= ENOUGH_REPEATS || fails_after(t, NULL, 0)) {
        record->repeated++;
        return FAILS_ALONE;
    }
    record->repeated = 0;
    g_autoptr(GPtrArray) siblings = g_ptr_array_new();
    for (guint i = 0; i < earlier->len; i++)
        if (are_siblings(earlier->pdata[i], t->failed->problem))
            g_ptr_array_add(siblings, earlier->pdata[i]);
    if (bisect(t, siblings)) {
        g_ptr_array_set_size(earlier, 0);
        g_ptr_array_extend(earlier, siblings, NULL, NULL);
        return NEEDS_EARLIER;
    }
    /* After MAX_SEARCHES there is no search, and the repro names all the earlier problems. */
    return record->searches++ >= MAX_SEARCHES || bisect(t, earlier) ? NEEDS_EARLIER
                                                                    : DID_NOT_REPEAT;
}

bool replay(const target *t, const job *failed, GPtrArray *earlier, replay_record *record,
            replay_verdict *verdict, GError **error) {
    replay_state state = {t, failed};
    *verdict = search(&state, earlier, record);
    if (state.error)
        g_propagate_error(error, state.error);
    return !state.error;
}
