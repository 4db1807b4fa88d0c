/* Tells whether failures and special results are alike, from the text of their rows. */
#include "harness/gate/comparison.h"

/* One line of a reason, without the parts that vary: its leading "N of M", and a crash's
 * address. */
static char *symptom_of(const char *line, status s) {
    size_t length = (size_t)first_line_length(line);
    g_autofree char *text =
        g_strndup(line, s == STATUS_CRASH ? MIN(length, strcspn(line, ":")) : length);
    g_autoptr(GRegex) counts = g_regex_new("^\\d+ of \\d+ ", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(counts, g_strstrip(text), -1, 0, "", 0, NULL);
}

void print_cause(GString *out, const result *r) {
    if (*r->known_ordinary) {
        g_string_append_printf(out, "the known defect %s, on ordinary data", r->known_ordinary);
        return;
    }
    /* The ISA and the kind of data are dropped: jit:avx2 and jit:sse41 are the same kernel, and one
     * fault may show on exact and on full-range data. */
    g_autoptr(GRegex) details =
        g_regex_new(":(sse|avx)\\w*| on (exact|full-range) data", G_REGEX_RAW, 0, NULL);
    g_autofree char *symptom = symptom_of(r->reason, r->status);
    g_autofree char *whole =
        g_strconcat(r->driver, *r->impl ? " on " : "", r->impl, ": ", symptom, NULL);
    g_autofree char *cause = g_regex_replace_literal(details, whole, -1, 0, "", 0, NULL);
    g_string_append(out, cause);
    if (strstr(r->repro, " --driver=") != g_strrstr(r->repro, " --driver="))
        g_string_append(out, ", but only after earlier problems");
}

/* The seed is read from the repro, the only place where reports of every qbench release have it.
 * The result is 0 for the default seed, and otherwise the seed plus 1. */
static guint64 seed_of(const result *r) {
    const char *option = strstr(r->repro, " --seed=");
    return option ? g_ascii_strtoull(option + strlen(" --seed="), NULL, 10) + 1 : 0;
}

char *special_changes(const comparison *c) {
    if (!c->base || !c->new || seed_of(c->base) != seed_of(c->new))
        return g_strdup("");
    GString *out = g_string_new("");
    g_auto(GStrv) before = split(c->base->special_results, " ");
    g_auto(GStrv) after = split(c->new->special_results, " ");
    for (char **old = before, **now = after; *old && *now; old++, now++) {
        const char *colon = strchr(*old, ':');
        int length = colon ? (int)(colon + 1 - *old) : 0;
        if (colon && strncmp(*old, *now, (size_t)length) == 0 && strcmp(*old, *now) != 0)
            g_string_append_printf(out, "%s%.*s gave %s and now %s", out->len ? ", " : "",
                                   length - 1, *old, *old + length, *now + length);
    }
    return g_string_free(out, false);
}

static bool has_symptom(const result *base, char **base_lines, const result *new,
                        const char *line) {
    g_autofree char *symptom = symptom_of(line, new->status);
    for (char **other = base_lines; *other; other++) {
        g_autofree char *theirs = symptom_of(*other, base->status);
        /* With another seed, the count n of wrong elements varies by chance. The difference of two
         * such counts has a standard deviation of sqrt(2n), and four of those are allowed. */
        double most = g_ascii_strtod(*other, NULL);
        most += seed_of(base) == seed_of(new) ? 0 : 4 * sqrt(2 * most);
        if (strcmp(symptom, theirs) == 0 && g_ascii_strtod(line, NULL) <= most)
            return true;
    }
    return false;
}

static GStrv lines_of(const char *reason) {
    return g_regex_split_simple(" \\| |\n", reason, G_REGEX_RAW, 0);
}

bool is_wrong_in_the_same_way(const result *base, const result *new) {
    /* For known defects it is enough that the base has each one's line "ID: REASON", since the
     * entry has already judged which elements belong to the defect. */
    g_auto(GStrv) ids = split(new->known_ordinary, ",");
    bool had_them = *ids;
    for (char **id = ids; *id; id++) {
        g_autofree char *start = g_strconcat(*id, ": ", NULL);
        had_them &= strstr(base->reason, start) != NULL;
    }
    if (*ids || base->status != new->status)
        return had_them;
    g_auto(GStrv) before = lines_of(base->reason), after = lines_of(new->reason);
    for (char **line = after; *line; line++) {
        bool is_detail = strstr(*line, "]: got ") || strstr(*line, "by about ");
        if (**line && !is_detail && !has_symptom(base, before, new, *line))
            return false;
    }
    return true;
}
