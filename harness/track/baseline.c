/* Matches the rows of a run with those of its baseline. */
#include "harness/track/baseline.h"

struct baseline {
    run_set *set; /* NULL if there is no baseline */
    int by;
    /* For each key, a queue of the rows that the run has not matched yet. */
    GHashTable *unmatched;
    report *report;
};

static const result *rows_end(const baseline *b) {
    return first_row(b->set->runs) + b->set->runs->rows->len;
}

static GQueue *queue_for(const baseline *b, const result *r) {
    g_autofree char *key = key_of(r, b->by);
    return g_hash_table_lookup(b->unmatched, key);
}

baseline *baseline_load(const char *path, int by, GError **error) {
    g_autoptr(baseline) b = g_new0(baseline, 1);
    b->unmatched =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    if (!*path)
        return g_steal_pointer(&b);
    if (!(b->set = runs_load((char *[]){(char *)path, NULL}, false, error))) {
        g_prefix_error(error, "--baseline: ");
        return NULL;
    }
    b->by = by | runs_needed_key(b->set);
    for (const result *r = first_row(b->set->runs); r < rows_end(b); r++) {
        if (!queue_for(b, r))
            g_hash_table_insert(b->unmatched, key_of(r, b->by), g_queue_new());
        g_queue_push_tail(queue_for(b, r), (gpointer)r);
    }
    return g_steal_pointer(&b);
}

void baseline_free(baseline *b) {
    g_clear_pointer(&b->set, runs_free);
    g_hash_table_unref(b->unmatched);
    g_free(b);
}

void baseline_attach(baseline *b, report *rep) { b->report = rep; }

bool baseline_add(void *context, const result *r, GError **error) {
    baseline *b = context;
    GQueue *rows = b->set ? queue_for(b, r) : NULL;
    return report_add(b->report, rows ? g_queue_pop_head(rows) : NULL, r, error);
}

bool baseline_finish(baseline *b, const problem_list *all_shards, GError **error) {
    if (!b->set || *report_stop_flag(b->report))
        return true;
    for (const result *r = first_row(b->set->runs); r < rows_end(b); r++) {
        bool is_elsewhere = all_shards && g_hash_table_contains(all_shards->repeats, r->problem);
        if (g_queue_find(queue_for(b, r), r) && !is_elsewhere &&
            !report_add(b->report, r, NULL, error))
            return false;
    }
    return true;
}
