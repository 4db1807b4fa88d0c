/* Checks that reports are all the shards of one run, and joins them. */
#include "harness/track/track.h"

#include "harness/report/output.h"
#include "harness/run/library.h"
#include "harness/stored/results.h"
#include "harness/track/baseline.h"

/* What the first reading of the files has found. */
typedef struct {
    const char *path;      /* of the current file */
    int shard;             /* of the current file, or 0 before its first row */
    char *run;             /* a description of the run, on which all shards must agree */
    const char *example;   /* the file that `run` was taken from */
    char *options, *allow; /* the run's `options` and `allow` columns */
    int shards, rows;
    GHashTable *paths;  /* the file of each shard number */
    GHashTable *owners; /* the file of each problem id */
} shard_scan;

static bool scan_row(void *context, const result *r, GError **error) {
    shard_scan *s = context;
    if (r->shards == 0)
        return fail(error, "%s: its 'shard' column is missing or empty", s->path);
    g_autofree char *run =
        g_strdup_printf("%d shard%s of %s on %s %s (hash %s), label '%s', options '%s', --allow "
                        "'%s', variables '%s'",
                        r->shards, plural(r->shards), r->set, r->backend, r->library,
                        r->library_hash, r->label, r->options, r->allow, r->environment);
    if (!s->run) {
        s->run = g_strdup(run);
        s->options = g_strdup(r->options);
        s->allow = g_strdup(r->allow);
        s->example = s->path;
        s->shards = r->shards;
    }
    if (!g_str_equal(run, s->run))
        return fail(error, "%s and %s are of different runs:\n  %s\n  %s", s->example, s->path,
                    s->run, run);
    if (s->shard && s->shard != r->shard)
        return fail(error, "%s mixes shards %d and %d", s->path, s->shard, r->shard);
    const char *other = g_hash_table_lookup(s->paths, GINT_TO_POINTER(r->shard));
    if (other && !s->shard)
        return fail(error, "shard %d of %d is given twice: %s and %s", r->shard, r->shards, other,
                    s->path);
    s->shard = r->shard;
    g_hash_table_insert(s->paths, GINT_TO_POINTER(r->shard), (gpointer)s->path);
    other = g_hash_table_lookup(s->owners, r->id);
    if (other && other != s->path)
        return fail(error, "%s and %s are of different runs: both have %s", other, s->path, r->id);
    g_hash_table_insert(s->owners, g_strdup(r->id), (gpointer)s->path);
    s->rows++;
    return true;
}

static bool scan_files(shard_scan *s, char **paths, GError **error) {
    int empty = 0, deleted = 0;
    for (; *paths; paths++) {
        s->path = *paths;
        s->shard = 0;
        read_options options = {.accept_empty = true, .missing_rows = &deleted};
        if (!output_is_current(*paths, error) || !report_read(*paths, options, scan_row, s, error))
            return false;
        if (deleted)
            return fail(error, "%s lacks %d of the rows that its run wrote", *paths, deleted);
        empty += !s->shard;
    }
    /* A file without rows does not say which shard it is. It is valid only if there were fewer
     * problems than shards, and in that case no shard has two problems. */
    int present = (int)g_hash_table_size(s->paths);
    if (empty && (int)g_hash_table_size(s->owners) == present && present + empty == s->shards)
        return true;
    for (int shard = 1; shard <= s->shards; shard++)
        if (!g_hash_table_contains(s->paths, GINT_TO_POINTER(shard)))
            return fail(error, "shard %d of %d is missing%s", shard, s->shards,
                        empty ? ", or was cut off before its first row" : "");
    return !empty || !present || fail(error, "there are more files than the %d shards", s->shards);
}

typedef struct {
    baseline *baseline;
    int row, rows;
} join_state;

static bool join_row(void *context, const result *r, GError **error) {
    join_state *j = context;
    result joined = *r;
    joined.shard = joined.shards = 1;
    joined.row = ++j->row;
    joined.rows = j->rows;
    return baseline_add(j->baseline, &joined, error);
}

/* A shard cannot tell which of the baseline's rows have vanished, so merge must be given the same
 * baseline. */
static bool has_their_baseline(const shard_scan *s, const char *path, GError **error) {
    const char *theirs = s->options ? strstr(s->options, "--baseline=") : NULL;
    return !theirs ||
           (*path && g_str_has_prefix(theirs + strlen("--baseline="), hash_files(path).text)) ||
           fail(error, "the shards were run with a --baseline; give merge the same file");
}

static baseline *baseline_for(const shard_scan *s, const char *path, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GList) with_rows = *path ? g_hash_table_get_values(s->paths) : NULL;
    for (const GList *file = with_rows; file; file = file->next)
        g_ptr_array_add(files, file->data);
    g_ptr_array_add(files, NULL);
    g_autoptr(run_set) shards = runs_load((char **)files->pdata, false, error);
    return shards && has_their_baseline(s, path, error)
               ? baseline_load(path, runs_needed_key(shards), error)
               : NULL;
}

static exit_code join(const shard_scan *s, report_options options, GError **error) {
    g_autoptr(GString) allow = g_string_new(s->allow);
    add_words(allow, options.allow);
    options.allow = allow->str;
    g_autoptr(baseline) base = baseline_for(s, options.baseline, error);
    report *rep = base ? report_open(&options, "merged", error) : NULL;
    if (!rep)
        return EXIT_BAD_INPUT;
    baseline_attach(base, rep);
    join_state j = {base, .rows = s->rows};
    bool ok = true;
    for (int shard = 1; ok && shard <= s->shards; shard++) {
        const char *path = g_hash_table_lookup(s->paths, GINT_TO_POINTER(shard));
        ok = !path || report_read(path, (read_options){0}, join_row, &j, error);
    }
    ok = ok && baseline_finish(base, NULL, error);
    exit_code code = report_close(rep, ok, error);
    return ok ? code : EXIT_BAD_INPUT;
}

exit_code merge_shards(char **paths, const report_options *options, GError **error) {
    shard_scan s = {.paths = g_hash_table_new(NULL, NULL),
                    .owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    exit_code code = scan_files(&s, paths, error) ? join(&s, *options, error) : EXIT_BAD_INPUT;
    g_hash_table_unref(s.paths);
    g_hash_table_unref(s.owners);
    g_free(s.run);
    g_free(s.options);
    g_free(s.allow);
    return code;
}
