/* Parsing, printing and drawing sizes that are broadcast. */
#include "drivers/common/broadcast.h"

#include "harness/fuzz/kinds.h"

#include <string.h>

static bool is_two_way(const field *f) { return f->type == &two_way_sizes_value; }

shape broadcast_shape(const broadcast_sizes *sizes) {
    shape both = sizes->first;
    for (int d = 0; d < both.rank; d++)
        if (both.dims[d] == 1)
            both.dims[d] = sizes->second.dims[d];
    return both;
}

static bool check_fits(const shape *s, const shape *whole, GError **error) {
    for (int d = 0; d < whole->rank; d++)
        if (s->dims[d] != whole->dims[d] && s->dims[d] != 1)
            return fail(error,
                        "in dimension %d, %" G_GINT64_FORMAT " is neither 1 nor %" G_GINT64_FORMAT,
                        d, s->dims[d], whole->dims[d]);
    return true;
}

/* As in benchdnn, a shorter shape gets trailing dims of 1. */
static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    g_auto(GStrv) parts = split(text, ":");
    guint count = g_strv_length(parts);
    if (count < 2 || count > 2U + is_two_way(f))
        return fail(error, "'%.80s' is not two shapes, such as 8x16:1x16", text);
    shape given[3];
    for (guint i = 0; i < G_N_ELEMENTS(given); i++) {
        if (!shape_value.parse(f, parts[i < count ? i : 0], &given[i], error))
            return false;
        if (given[i].rank > given[0].rank)
            return fail(error, "'%.80s' has more dimensions than the first shape", parts[i]);
        while (given[i].rank < given[0].rank)
            given[i].dims[given[i].rank++] = 1;
    }
    broadcast_sizes *sizes = value;
    *sizes = (broadcast_sizes){given[0], given[1], given[2]};
    shape whole = is_two_way(f) ? broadcast_shape(sizes) : sizes->first;
    return check_fits(&sizes->second, &whole, error) && check_fits(&sizes->third, &whole, error) &&
           check_element_count(&whole, error);
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    const broadcast_sizes *sizes = value;
    shape_value.print(f, &sizes->first, rank, out);
    shape_value.print(f, &sizes->second, rank, g_string_append_c(out, ':'));
    if (is_two_way(f) && memcmp(sizes->third.dims, sizes->first.dims,
                                (size_t)sizes->first.rank * sizeof(int64_t)) != 0)
        shape_value.print(f, &sizes->third, rank, g_string_append_c(out, ':'));
}

static void sizes_draw(const drawing *d) {
    broadcast_sizes sizes;
    draw_shape(d);
    parse_numbers(d->out->str, &sizes.first, NULL);
    sizes.second = sizes.first;
    int kept = any_mask(d->random, sizes.first.rank);
    bool is_either = is_two_way(d->field) && one_in(d->random, 6);
    for (int i = 0; i < sizes.first.rank; i++)
        if (!(kept >> i & 1))
            (is_either && one_in(d->random, 2) ? &sizes.first : &sizes.second)->dims[i] = 1;
    sizes.third = sizes.first;
    sizes_print(d->field, &sizes, 0, g_string_truncate(d->out, 0));
}

void drop_broadcast_dim(problem *p, int dim) {
    broadcast_sizes *sizes = (broadcast_sizes *)p->sizes;
    drop_from_shape(&sizes->second, dim);
    drop_from_shape(&sizes->third, dim);
}

const value_type one_way_sizes_value = {"NxN...:NxN...", sizeof(broadcast_sizes), sizes_parse,
                                        sizes_print, ':'};
const value_type two_way_sizes_value = {"NxN...:NxN...[:NxN...]", sizeof(broadcast_sizes),
                                        sizes_parse, sizes_print, ':'};
const value_kind one_way_sizes_kind = {&one_way_sizes_value, sizes_draw};
const value_kind two_way_sizes_kind = {&two_way_sizes_value, sizes_draw};
