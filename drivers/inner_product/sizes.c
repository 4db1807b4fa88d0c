/* Parsing, printing and drawing the sizes of an inner product. */
#include "drivers/inner_product/sizes.h"

#include "drivers/common/size_keys.h"
#include "harness/fuzz/kinds.h"

#include <string.h>

enum { MB, IC, ID, IH, IW, OC, KEY_COUNT };
static const char *const keys[] = {"mb", "ic", "id", "ih", "iw", "oc", NULL};

static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    int64_t sizes[KEY_COUNT];
    if (!read_size_keys(text, keys, "mb2ic16oc32", sizes, error))
        return false;
    if (sizes[IC] == ABSENT || sizes[OC] == ABSENT)
        return fail(error, "'%.80s' needs both ic and oc, as in mb2ic16oc32", text);
    *(ip_sizes *)value =
        (ip_sizes){{2, {sizes[MB] == ABSENT ? 2 : sizes[MB], sizes[IC]}}, sizes[OC]};
    return add_spatial_sizes(&sizes[ID], 'i', value, error);
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const ip_sizes *sizes = value;
    const shape *s = &sizes->src;
    print_channels(s, out);
    print_spatial_sizes(&s->dims[2], s->rank - 2, 'i', out);
    g_string_append_printf(out, "oc%" G_GINT64_FORMAT, sizes->oc);
}

static void sizes_draw(const drawing *d) {
    static const int order[] = {MB, IC, OC, IW, IH, ID};
    static const int ranks[] = {2, 2, 2, 3, 4, 4, 5};
    int count = 1 + (d->rank ? d->rank : PICK(d->random, ranks));
    int64_t sizes[KEY_COUNT];
    any_sizes(d->random, sizes, count);
    for (int i = 0; i < count; i++)
        g_string_append_printf(d->out, "%s%d", keys[order[i]], (int)sizes[i]);
}

const value_type ip_sizes_value = {"mbNicN[idN][ihN][iwN]ocN", sizeof(ip_sizes), sizes_parse,
                                   .print = sizes_print};
const value_kind ip_sizes_kind = {&ip_sizes_value, sizes_draw};
