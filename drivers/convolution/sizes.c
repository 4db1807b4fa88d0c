/* Parsing, printing and drawing the sizes of a convolution or a deconvolution. */
#include "drivers/convolution/convolution.h"

#include "drivers/common/size_keys.h"
#include "harness/fuzz/kinds.h"

#include <string.h>

enum { GROUPS, MB, IC, OC, WINDOWS, KEY_COUNT = WINDOWS + WINDOW_KEY_COUNT };
static const char *const keys[] = {"g", "mb", "ic", "oc", WINDOW_KEYS, NULL};

#define EXAMPLE "mb2ic16oc32ih8kh3ph1"

static bool is_deconvolution(const field *sizes) {
    return sizes->type == &deconvolution_sizes_value;
}

static window_sizes joined(const int64_t *numbers, const spatial_sizes *spatial) {
    window_sizes s = join_sizes(numbers[MB], numbers[IC], spatial);
    s.oc = numbers[OC];
    s.groups = numbers[GROUPS];
    return s;
}

static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    int64_t numbers[KEY_COUNT];
    spatial_sizes spatial = {is_deconvolution(f)};
    if (!read_size_keys(text, keys, EXAMPLE, numbers, error))
        return false;
    if (numbers[IC] == ABSENT || numbers[OC] == ABSENT)
        return fail(error, "'%.80s' needs both ic and oc, as in " EXAMPLE, text);
    int64_t groups = numbers[GROUPS] == ABSENT ? 1 : numbers[GROUPS];
    if (groups == 0 || numbers[IC] % groups || numbers[OC] % groups)
        return fail(error, "in '%.80s', g must divide ic and oc, which count all groups", text);
    if (!read_windows(numbers + WINDOWS, &spatial, error))
        return fail_within(error, "in '%.80s', ", text);
    numbers[MB] = numbers[MB] == ABSENT ? 2 : numbers[MB];
    numbers[GROUPS] = MAX(numbers[GROUPS], 0);
    *(window_sizes *)value = joined(numbers, &spatial);
    return check_element_count(value, error);
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    (void)rank;
    const window_sizes *s = value;
    const int64_t numbers[] = {s->groups, s->src.dims[0], s->src.dims[1], s->oc};
    for (int key = s->groups ? GROUPS : MB; key < WINDOWS; key++)
        g_string_append_printf(out, "%s%" G_GINT64_FORMAT, keys[key], numbers[key]);
    spatial_sizes spatial = spatial_part(s, is_deconvolution(f));
    print_windows(&spatial, out);
}

/* A quarter are depthwise, and an eighth have other groups. */
static void sizes_draw(const drawing *d) {
    static const int ranks[] = {3, 3, 4, 4, 4, 4, 4, 5};
    spatial_sizes spatial = {is_deconvolution(d->field),
                             (d->rank ? d->rank : PICK(d->random, ranks)) - 2};
    int64_t numbers[WINDOWS + QB_MAX_WINDOWS] = {0};
    any_sizes(d->random, &numbers[IC], 2 + spatial.count);
    numbers[MB] = one_in(d->random, 4) ? 1 + below(d->random, 40) : 1 + below(d->random, 2);
    int style = below(d->random, 8);
    if (style < 2) {
        numbers[GROUPS] = numbers[IC] = MAX(numbers[IC], 1);
        numbers[OC] = numbers[IC] * (one_in(d->random, 8) ? 2 : 1);
    } else if (style == 2) {
        numbers[GROUPS] = 1 + below(d->random, 5);
        numbers[IC] *= numbers[GROUPS];
        numbers[OC] *= numbers[GROUPS];
    }
    memcpy(spatial.input, &numbers[WINDOWS], sizeof spatial.input);
    draw_windows(d->random, &spatial);
    window_sizes s = joined(numbers, &spatial);
    sizes_print(d->field, &s, 0, d->out);
}

convolution_geometry geometry_of(const problem *p) {
    const window_sizes *s = SIZES_OF(window_sizes, p);
    int64_t groups = MAX(s->groups, 1);
    convolution_geometry g = {is_deconvolution(p->driver->fields),
                              s->src.dims[0],
                              groups,
                              s->src.dims[1] / groups,
                              s->oc / groups,
                              MIN(s->src.rank - 2, QB_MAX_WINDOWS),
                              .inputs = 1,
                              .outputs = 1,
                              .taps = 1};
    for (int d = 0; d < g.spatial_rank; d++) {
        g.inputs *= g.input[d] = s->src.dims[2 + d];
        g.outputs *= g.output[d] = s->output[d];
        g.windows[d] = s->windows[d];
        g.taps *= s->windows[d].taps;
    }
    return g;
}

#define SYNTAX "[gN]mbNicNocN and, for X in d, h or w, iXN[oXN]kXN[sXN][dXN][pXN]"
const value_type convolution_sizes_value = {SYNTAX, sizeof(window_sizes), sizes_parse, sizes_print};
const value_type deconvolution_sizes_value = {SYNTAX, sizeof(window_sizes), sizes_parse,
                                              sizes_print};
const value_kind convolution_sizes_kind = {&convolution_sizes_value, sizes_draw};
const value_kind deconvolution_sizes_kind = {&deconvolution_sizes_value, sizes_draw};
