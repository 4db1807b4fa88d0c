/* Adds up the problems' shares of the logged time. */
#include "harness/gate/coverage.h"

void coverage_add(coverage *c, const result *r, bool is_covered) {
    if (isnan(r->logged_pct))
        return;
    if (!c->shares)
        *c = (coverage){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        g_intern_string(r->log.left_out)};
    double share = is_covered ? r->logged_pct : 0;
    if (r->logged_pct > 0 && (!is_covered || !g_hash_table_contains(c->shares, r->id)))
        g_hash_table_insert(c->shares, g_strdup(r->id), g_memdup2(&share, sizeof share));
}

void coverage_clear(coverage *c) { g_clear_pointer(&c->shares, g_hash_table_unref); }

static double sum_shares(const coverage *c, int *uncovered) {
    double pct = 0;
    g_autoptr(GList) shares = g_hash_table_get_values(c->shares);
    for (const GList *share = shares; share; share = share->next) {
        pct += *(double *)share->data;
        *uncovered += *(double *)share->data == 0;
    }
    return pct;
}

double coverage_pct(const coverage *c) {
    /* Shares are stored to six digits, so those of a whole log may add up to a little less. */
    const double rounding = 1e-3;
    return c->shares ? floor(10 * (sum_shares(c, &(int){0}) + rounding)) / 10 : NAN;
}

void coverage_print_left_out(const coverage *c, GString *out) {
    if (!c->shares)
        return;
    int uncovered = 0;
    sum_shares(c, &uncovered);
    g_autoptr(GString) names = g_string_new(c->left_out);
    g_autofree char *problems =
        g_strdup_printf("%d problem%s of the set", uncovered, plural(uncovered));
    add_word(names, uncovered ? problems : "");
    g_string_replace(names, ",", ", ", 0);
    if (names->len > 0)
        g_string_append_printf(out, ". Not covered: %s", names->str);
}
