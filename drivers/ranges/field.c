/* Parsing, printing and drawing the field --ranges. */
#include "drivers/ranges/ranges.h"

#include "harness/fuzz/kinds.h"

const char *const range_names[RANGE_COUNT] = {"src", "src1", "wei", "bia", "sum", "dst"};

static const char *const source_names[] = {
    [RANGE_OF_DATA] = "data", [RANGE_PER_CHANNEL] = "per_oc"};

static bool parse_ends(const char *min, const char *max, stated_range *r, GError **error) {
    r->source = RANGE_GIVEN;
    if (!parse_float(min, &r->min, error) || !parse_float(max, &r->max, error))
        return false;
    if (r->min > r->max)
        return fail(error, "the min %g is above the max %g", r->min, r->max);
    /* Within these, no product or ratio of steps leaves the normal floats. */
    double radius = range_radius((range){r->min, r->max}).value;
    return (radius >= 1e-6F && radius <= 1e9F) ||
           fail(error, "the larger end of a range must have a size from 1e-6 to 1e9");
}

static bool parse_range(const field *f, const char *text, stated_range *all, GError **error) {
    g_auto(GStrv) parts = split(text, ":");
    guint count = g_strv_length(parts);
    if (count != 2 && count != 3)
        return fail(error, "'%.80s' is not %s", text, f->type->syntax);
    int which =
        FIND_ROW(range_names, same_word(parts[0], "src0") ? "src" : parts[0], "tensor", error);
    if (which < 0)
        return false;
    stated_range *r = &all[which];
    if (r->source)
        return fail(error, "%s is given twice", range_names[which]);
    if (count == 3)
        return parse_ends(parts[1], parts[2], r, error);
    r->source = which == QB_WEIGHTS_RANGE ? RANGE_PER_CHANNEL : RANGE_OF_DATA;
    return (same_word(parts[1], source_names[r->source]) &&
            (which == QB_WEIGHTS_RANGE || which == QB_DST_RANGE)) ||
           fail(error, "'%.80s' is not %s", text, f->type->syntax);
}

static bool ranges_parse(const field *f, const char *text, void *value, GError **error) {
    memset(value, 0, f->type->size);
    g_auto(GStrv) entries = split_entries(text);
    for (char **entry = entries; *entry; entry++)
        if (!parse_range(f, *entry, value, error))
            return false;
    return true;
}

static void ranges_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const char *joiner = "";
    for (int which = 0; which < RANGE_COUNT; which++) {
        const stated_range *r = (const stated_range *)value + which;
        if (!r->source)
            continue;
        g_string_append_printf(out, "%s%s:", joiner, range_names[which]);
        joiner = "+";
        if (r->source != RANGE_GIVEN) {
            g_string_append(out, source_names[r->source]);
            continue;
        }
        print_float(out, r->min);
        print_float(g_string_append_c(out, ':'), r->max);
    }
}

static void ranges_draw(const drawing *d) {
    static const char *const sets[] = {
        "dst",         "src",         "src dst",         "src src1",    "src src1 dst",   "src wei",
        "src wei dst", "src wei bia", "src wei bia dst", "src wei sum", "src wei sum dst"};
    g_auto(GStrv) tensors = g_strsplit(PICK(d->random, sets), " ", -1);
    for (char **name = tensors; *name; name++) {
        g_string_append_printf(d->out, "%s%s:", name > tensors ? "+" : "", *name);
        const char *measured = **name == 'd' ? "data" : **name == 'w' ? "per_oc" : NULL;
        float low = one_in(d->random, 2) ? 0 : -fabsf(any_float(d->random));
        if (measured && one_in(d->random, 3))
            g_string_append(d->out, measured);
        else
            g_string_append_printf(d->out, "%.9g:%.9g", low, fabsf(any_float(d->random)));
    }
}

const value_kind ranges_kind = {&ranges_value, ranges_draw, 2, .trait = first_part};

const value_type ranges_value = {"TENSOR:MIN:MAX, dst:data or wei:per_oc",
                                 sizeof(stated_range[RANGE_COUNT]),
                                 ranges_parse,
                                 ranges_print,
                                 '+',
                                 NULL};
