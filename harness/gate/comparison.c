/* Compares two rows by their statuses, and describes what changed. */
#include "harness/gate/comparison.h"

#include <string.h>

const char *const verdict_names[VERDICT_COUNT] = {
    "slower",   "faster",       "same",  "inconclusive",   "untimed", "broken", "still-wrong",
    "vanished", "lost-support", "fixed", "gained-support", "added",   "skipped"};

static verdict verdict_by_status(const result *base, const result *new) {
    if (!new)
        return VERDICT_VANISHED;
    bool was_wrong = base && status_is_wrong(base->status);
    bool has_same_defect = base && is_wrong_on_ordinary_data(base) && *new->known_ordinary;
    if (status_is_wrong(new->status))
        return was_wrong || has_same_defect ? VERDICT_STILL_WRONG : VERDICT_BROKEN;
    if (!base)
        return VERDICT_ADDED;
    if (status_is_skip(new->status))
        return status_is_skip(base->status) ? VERDICT_SKIPPED : VERDICT_LOST_SUPPORT;
    if (status_is_skip(base->status))
        return VERDICT_GAINED_SUPPORT;
    /* A problem that was only timed on the new side is not known to be fixed. */
    return was_wrong && new->status != STATUS_TIMED ? VERDICT_FIXED : VERDICT_UNTIMED;
}

comparison compare_results(const result *base, const result *new) {
    return (comparison){base, new, verdict_by_status(base, new), NAN, NAN, NAN, NAN, NAN, NAN};
}

static GString *next_note(GString *out, size_t start) {
    return out->len > start ? g_string_append(out, "; ") : out;
}

void print_changes(GString *out, const comparison *c) {
    const result *base = c->base, *new = c->new;
    size_t start = out->len;
    if (base && new) {
        if (base->status != new->status)
            g_string_append_printf(out, "status %s -> %s", status_names[base->status],
                                   status_names[new->status]);
        /* Another order of additions moves the error a little, so only a factor of two is
         * reported. */
        double before = base->figures.max_ulp, after = new->figures.max_ulp;
        if (before > 2 * after + 1 || after > 2 * before + 1)
            g_string_append_printf(next_note(out, start), "max_ulp %.3g -> %.3g", before, after);
        if (c->mean_ratio > 1.15 * c->ratio && c->mean_ratio > 1.05)
            g_string_append_printf(next_note(out, start), "the mean call takes %.3g times as long",
                                   c->mean_ratio);
        if (is_slow_to_create(c))
            g_string_append_printf(next_note(out, start), "creation %.3g ms -> %.3g ms",
                                   base->figures.create_us / 1000, new->figures.create_us / 1000);
        if (*base->impl && *new->impl && strcmp(base->impl, new->impl) != 0)
            g_string_append_printf(next_note(out, start), "impl %s -> %s", base->impl, new->impl);
        g_autofree char *special = special_changes(c);
        if (*special)
            g_string_append(next_note(out, start), special);
    }
    if (new &&*new->reason && (verdict_fails(c->verdict) || (base && base->status != new->status)))
        g_string_append_len(next_note(out, start), new->reason, first_line_length(new->reason));
}
