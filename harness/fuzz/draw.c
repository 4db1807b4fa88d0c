/* Draws the fields of a problem one after another, each by its kind. */
#include "harness/fuzz/draw.h"

#include "harness/fuzz/kinds.h"
#include "harness/problem/layout.h"

enum { MAX_COST = 1 << 22 };

/* By weight. The sizes have weight 0, so they are never chosen. */
static const field *any_field(GRand *random, const driver *d) {
    const field *chosen = d->fields;
    int total = 0;
    for (const field *f = d->fields; f->name; f++) {
        int weight = kind_of(f) ? kind_of(f)->weight : 0;
        if (weight > 0 && below(random, total += weight) < weight)
            chosen = f;
    }
    return chosen;
}

/* Copies an entry of a field of the same kind, which may be this field. False if there is none. */
static bool echo(const drawing *d) {
    const field *source = NULL;
    int seen = 0;
    for (const field *f = d->problem->driver->fields; f->name; f++)
        if (kind_of(f) == kind_of(d->field) &&
            field_rank(f, d->problem, d->problem->dims.rank) == d->rank &&
            !is_at_default(f, d->problem) && one_in(d->random, ++seen))
            source = f;
    if (!source)
        return false;
    g_autofree char *text = field_text(source, d->problem);
    g_auto(GStrv) entries = entries_of(source, text);
    g_string_append(d->out, *entries ? entries[below(d->random, (int)g_strv_length(entries))] : "");
    return true;
}

/* Lists mostly have one entry for all, or as many as the problem's longest. */
static int list_length(const drawing *d) {
    const field *f = d->field;
    int64_t length = f->repeats && one_in(d->random, 3) ? 1 : 0;
    bool follows = length == 0 && f->repeats;
    for (const field *other = d->problem->driver->fields; other->name && follows; other++)
        if (other->type->item && !other->repeats && other->max == f->max)
            length = MAX(length, *(const int64_t *)((const char *)d->problem + other->offset));
    if (length == 0)
        length = 1 + below(d->random, one_in(d->random, 8) ? (int)f->max : 4);
    return (int)CLAMP((double)length, f->min, f->max);
}

static void draw_entries(const drawing *d, const value_kind *kind) {
    int length = kind->type == d->field->type ? 1 : list_length(d);
    bool all_alike = one_in(d->random, 4);
    g_autofree char *first = NULL;
    for (int i = 0; i < length; i++) {
        if (i > 0)
            g_string_append_c(d->out, ':');
        if (first && (all_alike || one_in(d->random, 4)))
            g_string_append(d->out, first);
        else if (!kind->is_echoed || !one_in(d->random, 3) || !echo(d))
            kind->draw(d);
        if (!first)
            first = g_strdup(d->out->str);
    }
}

static bool is_valid(const problem *p) {
    plan pl;
    plan_make(&pl, p);
    return pl.state == PLAN_READY;
}

/* It tries a few times for a value that fits the other fields; otherwise a field with few valid
 * values would rarely be set. The last try stays even if it is invalid, since a later field may
 * make it valid. */
static void redraw(GRand *random, const field *f, int rank, problem *p) {
    const value_kind *kind = kind_of(f);
    g_autoptr(GString) text = g_string_new("");
    for (int tries = 1; kind; tries++) {
        if (f->default_text)
            field_set(f, p, f->default_text, NULL);
        g_string_truncate(text, 0);
        draw_entries(&(drawing){random, p, f, field_rank(f, p, rank), text}, kind);
        if (field_set(f, p, text->str, NULL) && (!f->default_text || tries >= 4 || is_valid(p)))
            return;
    }
}

static double cost_of(const plan *pl) {
    double cost = pl->flops / 16;
    for (int i = 0; i < pl->op.tensor_count; i++) {
        const qb_tensor *t = pl->tensors[i];
        int steps = t->is_output ? pl->op.tensor_count + pl->op.post_op_count : 1;
        cost += (double)qb_element_count(t) * steps / 4 + (double)padded_element_count(t) / 4 +
                (double)t->size / 64;
    }
    return cost;
}

static bool is_worth_running(GRand *random, double usual_cost, problem *p) {
    if (!problem_finish(p, NULL))
        return false;
    plan pl;
    plan_make(&pl, p);
    double cost = pl.state == PLAN_READY ? cost_of(&pl) : MAX_COST;
    return cost < MAX_COST && g_rand_double(random) * cost <= usual_cost;
}

static void coordinate(GRand *random, problem *p) {
    if (p->driver->coordinate && p->dims.rank > 0)
        p->driver->coordinate(random, p);
}

void draw_problem(GRand *random, double usual_cost, const driver *d, problem *p) {
    do {
        double density = g_rand_double_range(random, 0.03, 0.15);
        problem_init(p, d);
        for (const field *f = d->fields; f->name; f++)
            if (!f->default_text ||
                (kind_of(f) && with_chance(random, density * kind_of(f)->weight)))
                redraw(random, f, p->dims.rank, p);
        coordinate(random, p);
    } while (!is_worth_running(random, usual_cost, p));
}

static void resize(GRand *random, problem *p) {
    int rank = p->dims.rank;
    const field *sizes = p->driver->fields;
    redraw(random, sizes, one_in(random, 4) ? 0 : rank, p);
    if (is_valid(p))
        return;
    for (const field *f = sizes + 1; f->name; f++) {
        const value_kind *kind = kind_of(f);
        /* Strides and views hold sizes; a tag or a mask needs only the rank. */
        bool holds_sizes = kind && kind->type->item;
        if (kind && kind->follows_sizes && (holds_sizes || p->dims.rank != rank) &&
            !is_at_default(f, p))
            redraw(random, f, p->dims.rank, p);
    }
}

void draw_variant(GRand *random, double usual_cost, const problem *parent, problem *p) {
    const driver *d = parent->driver;
    do {
        *p = *parent;
        if (one_in(random, 2))
            resize(random, p);
        for (int changes = 1 + below(random, 4); changes > 0; changes--) {
            const field *f = any_field(random, d);
            if (f->default_text && !is_at_default(f, p) && one_in(random, 3))
                field_set(f, p, f->default_text, NULL);
            else
                redraw(random, f, p->dims.rank, p);
        }
        coordinate(random, p);
    } while (!is_worth_running(random, usual_cost, p));
}
