/* Parsing, printing and drawing the sizes and the scales of a concat. */
#include "drivers/concat/values.h"

#include <string.h>

shape input_shape(const concat_sizes *sizes, int input) {
    shape s = sizes->first;
    if (sizes->dim != NO_DIM && input > 0)
        s.dims[sizes->dim] = sizes->lengths[input];
    return s;
}

static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    g_auto(GStrv) parts = split(text, ":");
    concat_sizes *sizes = value;
    *sizes = (concat_sizes){.count = (int)g_strv_length(parts), .dim = NO_DIM};
    if (sizes->count < 1 || sizes->count > MAX_INPUTS)
        return fail(error, "has %d shapes; give 1 to %d", sizes->count, MAX_INPUTS);
    shape all[MAX_INPUTS];
    for (int i = 0; i < sizes->count; i++) {
        if (!shape_value.parse(f, parts[i], &all[i], error))
            return false;
        if (all[i].rank != all->rank)
            return fail(error, "the shapes need equally many dimensions");
        for (int d = 0; d < all->rank; d++) {
            if (all[i].dims[d] == all->dims[d])
                continue;
            if (sizes->dim != NO_DIM && sizes->dim != d)
                return fail(error, "the shapes differ in the dimensions %d and %d; only one may",
                            sizes->dim, d);
            sizes->dim = d;
        }
    }
    sizes->first = *all;
    for (int i = 0; i < sizes->count && sizes->dim != NO_DIM; i++)
        sizes->lengths[i] = all[i].dims[sizes->dim];
    return true;
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    const concat_sizes *sizes = value;
    for (int i = 0; i < sizes->count; i++) {
        shape s = input_shape(sizes, i);
        shape_value.print(f, &s, rank, g_string_append(out, i ? ":" : ""));
    }
}

/* Mostly the channels differ, and often the lengths are all one, or multiples of it. */
static void sizes_draw(const drawing *d) {
    static const int counts[] = {1, 2, 2, 2, 2, 2, 3, 3, 4, 6};
    concat_sizes sizes = {.count = one_in(d->random, 30) ? 1 + below(d->random, MAX_INPUTS)
                                                         : PICK(d->random, counts)};
    draw_shape(d);
    parse_numbers(d->out->str, &sizes.first, NULL);
    sizes.dim = one_in(d->random, 2) ? sizes.first.rank > 1 : below(d->random, sizes.first.rank);
    int length = (int)sizes.first.dims[sizes.dim];
    for (int i = 1; i < sizes.count; i++)
        sizes.lengths[i] = one_in(d->random, 2) ? length * (1 + below(d->random, 2))
                                                : below(d->random, length + 18);
    sizes_print(d->field, &sizes, 0, g_string_truncate(d->out, 0));
}

/* A log adds the type, which can only be f32. */
static bool scales_parse(const field *f, const char *text, void *value, GError **error) {
    input_scales *scales = value;
    for (int i = 0; i < MAX_INPUTS; i++)
        scales->of[i] = 1;
    bool is_given[MAX_INPUTS] = {false};
    g_auto(GStrv) entries = split_entries(text);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = split(*entry, ":");
        guint count = g_strv_length(parts);
        int64_t input;
        if (count < 3 || count > 4 || g_ascii_strncasecmp(parts[0], "msrc", 4) != 0 ||
            !(same_word(parts[1], "common") || same_word(parts[1], "0")) ||
            (parts[3] && !same_word(parts[3], "f32")))
            return fail(error, "'%.80s' is not %s", *entry, f->type->syntax);
        if (!parse_integer(parts[0] + 4, 0, MAX_INPUTS - 1, &input, error) ||
            !parse_float(parts[2], &scales->of[input], error))
            return fail_within(error, "in '%.80s', ", *entry);
        if (is_given[input])
            return fail(error, "%s is given twice", parts[0]);
        is_given[input] = true;
    }
    return true;
}

static void scales_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const input_scales *scales = value;
    for (int i = 0, printed = 0; i < MAX_INPUTS; i++)
        if (scales->of[i] != 1) {
            g_string_append_printf(out, "%smsrc%d:common:", printed++ ? "+" : "", i);
            print_float(out, scales->of[i]);
        }
}

static void scales_draw(const drawing *d) {
    input_scales scales;
    for (int i = 0; i < MAX_INPUTS; i++)
        scales.of[i] = i < SIZES_OF(concat_sizes, d->problem)->count && one_in(d->random, 2)
                           ? any_float(d->random)
                           : 1;
    scales_print(d->field, &scales, 0, d->out);
}

const value_type concat_sizes_value = {"NxN...:NxN...:...", sizeof(concat_sizes), sizes_parse,
                                       sizes_print, ':'};
const value_type input_scales_value = {"msrcN:common:VALUE", sizeof(input_scales), scales_parse,
                                       scales_print, '+'};
const value_kind concat_sizes_kind = {&concat_sizes_value, sizes_draw};
const value_kind input_scales_kind = {&input_scales_value, scales_draw, 3};
