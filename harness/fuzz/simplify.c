/* Proposes simpler variants of a problem. Most steps edit the text of a field, and rely on its
 * parser and on the plan to reject what is no longer valid. So they work for any driver. */
#include "harness/fuzz/simplify.h"

#include "harness/fuzz/kinds.h"
#include "references/common/algorithms.h"
#include "references/common/types.h"

typedef struct {
    const problem *original;
    const char *original_text;
    GPtrArray *texts;
} proposals;

static int count_empty_dims(const plan *pl) {
    int count = 0;
    for (int i = 0; i < pl->op.tensor_count; i++)
        for (int d = 0; d < pl->tensors[i]->rank; d++)
            count += pl->tensors[i]->dims[d] == 0;
    return count;
}

/* An empty tensor takes other paths in a library, and so is no simpler case of the same fault. */
static bool is_emptier(const plan *pl, const problem *original) {
    if (count_empty_dims(pl) == 0)
        return false;
    plan before;
    plan_make(&before, original);
    return count_empty_dims(pl) > count_empty_dims(&before);
}

/* Adds `p` if it is valid. False if it is the original again, perhaps in another spelling. */
static bool propose(const proposals *all, problem *p) {
    if (!problem_finish(p, NULL))
        return true;
    plan pl;
    plan_make(&pl, p);
    if (pl.state != PLAN_READY || is_emptier(&pl, all->original))
        return true;
    g_autofree char *text = problem_text(p);
    if (strcmp(text, all->original_text) == 0)
        return false;
    if (!g_ptr_array_find_with_equal_func(all->texts, text, g_str_equal, NULL))
        g_ptr_array_add(all->texts, g_steal_pointer(&text));
    return true;
}

/* The field with `replacement` for the `length` characters of its text at `at`. */
static bool propose_edit(const proposals *all, const field *f, const char *text, const char *at,
                         size_t length, const char *replacement) {
    g_autofree char *edited =
        g_strdup_printf("%.*s%s%s", (int)(at - text), text, replacement, at + length);
    problem p = *all->original;
    if (strcmp(edited, text) == 0)
        return false;
    if (!field_set(f, &p, edited, NULL))
        return true;
    if (f == p.driver->fields)
        refit_placements(&p, all->original, false);
    return propose(all, &p);
}

static char *without_piece(GStrv pieces, guint index, char joiner) {
    GString *text = g_string_new("");
    for (guint i = 0, kept = 0; pieces[i]; i++)
        if (i != index)
            g_string_append_printf(text, "%.*s%s", kept++ > 0, &joiner, pieces[i]);
    return g_string_free(text, false);
}

/* Sizes may have a shape for each input, and take any number of them. */
static void drop_shape(problem *p, GStrv shapes, guint index) {
    g_autofree char *shorter = without_piece(shapes, index, ':');
    problem fewer = *p;
    if (field_set(p->driver->fields, &fewer, shorter, NULL))
        *p = fewer;
}

/* Entry i of every list describes input i, so all lists lose that entry together. */
static void propose_fewer_inputs(const proposals *all) {
    g_autofree char *sizes = field_text(all->original->driver->fields, all->original);
    g_auto(GStrv) shapes = split(sizes, ":");
    for (guint index = 0, longest = g_strv_length(shapes); index < longest; index++) {
        problem p = *all->original;
        drop_shape(&p, shapes, index);
        bool ok = true;
        for (const field *f = p.driver->fields; f->name; f++) {
            g_autofree char *text = field_text(f, all->original);
            g_auto(GStrv) entries = entries_of(f, text);
            if (!f->type->item || is_at_default(f, &p) ||
                g_strv_length(entries) <= (guint)f->repeats)
                continue;
            longest = MAX(longest, g_strv_length(entries));
            g_autofree char *shorter = without_piece(entries, index, ':');
            ok = ok && field_set(f, &p, shorter, NULL);
        }
        if (ok && longest > 1)
            propose(all, &p);
    }
}

/* Each entry alone, then all but each entry. */
static void propose_fewer_entries(const proposals *all, const field *f, const char *text) {
    g_auto(GStrv) entries = entries_of(f, text);
    for (guint i = 0; entries[i] && (f->repeats || !f->type->item); i++)
        propose_edit(all, f, text, text, strlen(text), entries[i]);
    for (guint i = 0; entries[i] && f->type->joiner == '+'; i++) {
        g_autofree char *shorter = without_piece(entries, i, '+');
        propose_edit(all, f, text, text, strlen(text), shorter);
    }
}

/* The text with `number` in place of the number at `at`, and of up to `more` later ones that are
 * equal to it, of which the first `skipped` stay. */
static char *with_number(const char *text, const char *at, int64_t number, int skipped, int more) {
    GString *out = g_string_new_len(text, at - text);
    int64_t old = g_ascii_strtoll(at, NULL, 10);
    for (char *c = (char *)at, *end; *c; c = end) {
        end = c + 1;
        bool is_equal = g_ascii_isdigit(*c) && g_ascii_strtoll(c, &end, 10) == old;
        if (c == at || (is_equal && skipped-- <= 0 && more-- > 0))
            g_string_append_printf(out, "%" G_GINT64_FORMAT, number);
        else
            g_string_append_len(out, c, end - c);
    }
    return g_string_free(out, false);
}

/* Some sizes must stay equal, such as the K of two matrices. So a size is also changed together
 * with each of the next few that are equal to it, and with all of them. */
static void propose_number(const proposals *all, const field *f, const char *text, const char *at,
                           int64_t number) {
    enum { PARTNERS = 3 };
    g_autofree char *alone = with_number(text, at, number, 0, 0);
    propose_edit(all, f, text, text, strlen(text), alone);
    for (int i = 0; i <= PARTNERS && f->kind && !f->default_text; i++) {
        g_autofree char *together =
            with_number(text, at, number, i % PARTNERS, i < PARTNERS ? 1 : INT_MAX);
        if (strcmp(together, alone) != 0)
            propose_edit(all, f, text, text, strlen(text), together);
    }
}

/* Lowers each whole number in `part` of the text: a size, a stride, an offset or a block. */
static void propose_smaller_numbers(const proposals *all, const field *f, const char *text,
                                    const char *part, size_t length) {
    for (char *at = (char *)part, *end; at < part + length; at = MAX(end, at + 1)) {
        end = at;
        int64_t n = g_ascii_isdigit(*at) ? g_ascii_strtoll(at, &end, 10) : 0, last = -1;
        const int64_t smaller[] = {n == 1 ? 0 : 1, 2, n / 16, n / 2, n - n / 4, n - 16, n - 1};
        for (size_t i = 0; i < G_N_ELEMENTS(smaller); i++)
            if (smaller[i] > last && smaller[i] < n)
                propose_number(all, f, text, at, last = smaller[i]);
    }
}

/* 0 does not count: other steps lower numbers to 0, and a step from 0 to 1 would undo them. */
static bool is_number(const char *word) {
    float x;
    return parse_float(word, &x, NULL) && x != 0;
}

static bool is_type(const char *word) { return FIND_ROW(types, word, "", NULL) >= 0; }
static bool is_algorithm(const char *word) {
    return FIND_ROW(algorithm_names, word, "", NULL) >= 0;
}
static bool is_binary(const char *word) { return FIND_ROW(binary_names, word, "", NULL) >= 0; }
static bool is_policy(const char *word) { return parse_policy(word, &(int){0}, NULL); }
static bool is_layout(const char *word) { return parse_tag(word, &(tag){""}, NULL); }
static bool is_placement(const char *word) { return !word[strspn(word, G_CSET_DIGITS "x@")]; }

/* Words of each class, the simplest first. A part of a value may become any that comes before it.
 */
static const struct {
    bool (*fits)(const char *word);
    const char *words[7];
} word_classes[] = {{is_number, {"1", "2", "0.5", "-1"}},
                    {is_type, {"f32", "s8", "u8", "s32", "bf16", "f16"}},
                    {is_algorithm, {"relu", "linear"}},
                    {is_binary, {"add", "mul"}},
                    {is_policy, {"common", "common:2", "per_dim_0", "per_dim_1"}},
                    {is_layout, {"any", "abx", "axb", "bax", "aBx16b", "aBx8b"}},
                    {is_placement, {""}}};

static void propose_simpler_part(const proposals *all, const field *f, const char *text,
                                 const char *part, size_t length) {
    g_autofree char *word = g_strndup(part, length);
    for (size_t i = 0; i < G_N_ELEMENTS(word_classes); i++)
        for (const char *const *simpler = word_classes[i].words;
             *simpler && word_classes[i].fits(word); simpler++)
            if (!propose_edit(all, f, text, part, length, *simpler))
                break;
    if (part > text && part[-1] == ':' && part[length] != ':' && !f->type->item)
        propose_edit(all, f, text, part - 1, length + 1, "");
    if (is_placement(word))
        propose_smaller_numbers(all, f, text, part, length);
}

/* The sizes alone, and the sizes with one other field. Such large steps are tried first because
 * each step that still crashes costs a new worker. */
static void propose_lone_fields(const proposals *all) {
    const field *fields = all->original->driver->fields;
    for (const field *kept = fields; kept->name; kept++) {
        problem p = *all->original;
        int dropped = 0;
        if (is_at_default(kept, &p))
            continue;
        for (const field *f = fields + 1; f->name; f++)
            if (f != kept && !is_at_default(f, &p))
                dropped += field_set(f, &p, f->default_text, NULL);
        if (dropped > 1)
            propose(all, &p);
    }
}

/* Tensors that must have one layout or type can only change together. */
static void propose_joint_defaults(const proposals *all, const field *first) {
    problem p = *all->original;
    int changed = 0;
    for (const field *f = first; f->name; f++)
        if (kind_of(f) == kind_of(first) && !is_at_default(f, &p))
            changed += field_set(f, &p, f->default_text, NULL);
    if (changed > 1)
        propose(all, &p);
}

/* Each dim is dropped, or else merged into the one before it. */
static void propose_lower_ranks(const proposals *all) {
    const shape *sizes = &all->original->dims;
    for (int merges = 0; merges < 2; merges++)
        for (int dim = sizes->rank - 1; dim >= merges; dim--) {
            problem p = *all->original;
            if (merges)
                p.dims.dims[dim - 1] *= sizes->dims[dim];
            drop_dim(&p, dim);
            g_autofree char *text = problem_text(&p);
            if (problem_parse(&p, text, NULL))
                propose(all, &p);
        }
}

static void propose_smaller_sizes(const proposals *all) {
    const field *sizes = all->original->driver->fields;
    g_autofree char *text = field_text(sizes, all->original);
    propose_smaller_numbers(all, sizes, text, text, strlen(text));
}

GPtrArray *smaller_problems(const problem *p) {
    g_autofree char *original_text = problem_text(p);
    proposals all = {p, original_text, g_ptr_array_new_with_free_func(g_free)};
    propose_smaller_sizes(&all);
    return all.texts;
}

GPtrArray *short_problems(const problem *p, int64_t most) {
    g_autofree char *original_text = problem_text(p);
    proposals all = {p, original_text, g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *text = field_text(p->driver->fields, p);
    for (int64_t size = 1; size <= most; size++)
        for (char *at = text, *end; (at = strpbrk(at, G_CSET_DIGITS)); at = end)
            if (g_ascii_strtoll(at, &end, 10) > size)
                propose_number(&all, p->driver->fields, text, at, size);
    return all.texts;
}

GPtrArray *simpler_problems(const problem *p) {
    g_autofree char *original_text = problem_text(p);
    proposals all = {p, original_text, g_ptr_array_new_with_free_func(g_free)};
    propose_lone_fields(&all);
    for (const field *f = p->driver->fields + 1; f->name; f++) {
        g_autofree char *text = field_text(f, p);
        if (is_at_default(f, p))
            continue;
        propose_edit(&all, f, text, text, strlen(text), f->default_text);
        propose_joint_defaults(&all, f);
        propose_fewer_entries(&all, f, text);
    }
    propose_fewer_inputs(&all);
    problem narrowed = *p;
    refit_placements(&narrowed, p, true);
    propose(&all, &narrowed);
    propose_lower_ranks(&all);
    propose_smaller_sizes(&all);
    for (const field *f = p->driver->fields + 1; f->name; f++) {
        g_autofree char *text = field_text(f, p);
        for (const char *part = text; *part && kind_of(f) && !is_at_default(f, p);
             part += strspn(part, ":+")) {
            size_t length = strcspn(part, ":+");
            propose_simpler_part(&all, f, text, part, length);
            part += length;
        }
    }
    return all.texts;
}
