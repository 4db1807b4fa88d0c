/* Parsing, printing and drawing the sizes and the flags of a normalization. */
#include "drivers/normalization/normalization.h"

#include "drivers/common/size_keys.h"

/* benchdnn's default. */
#define USUAL_EPSILON 0.0625F

static bool has_groups(const field *sizes) { return sizes->type == &group_sizes_value; }

/* Removes the one key whose value is no whole number from `text`. */
static bool take_epsilon(char *text, float *epsilon, GError **error) {
    char *key = strcasestr(text, "eps");
    *epsilon = USUAL_EPSILON;
    if (!key)
        return true;
    size_t length = strspn(key + 3, G_CSET_DIGITS ".+-eE");
    g_autofree char *number = g_strndup(key + 3, length);
    memmove(key, key + 3 + length, strlen(key + 3 + length) + 1);
    return parse_float(number, epsilon, error) || fail_within(error, "eps: ");
}

static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    enum { MB, IC, SPATIAL, GROUPS = SPATIAL + QB_MAX_WINDOWS, KEY_COUNT };
    const char *const keys[] = {"mb", "ic", "id", "ih", "iw", has_groups(f) ? "g" : NULL, NULL};
    const char *example = has_groups(f) ? "g4mb2ic16ih8" : "mb2ic16ih8";
    int64_t numbers[KEY_COUNT] = {0};
    channel_sizes *s = value;
    g_autofree char *rest = g_strdup(text);
    *s = (channel_sizes){0};
    if (!take_epsilon(rest, &s->epsilon, error) ||
        !read_size_keys(rest + strspn(rest, "_"), keys, example, numbers, error))
        return false;
    if (numbers[IC] == ABSENT || numbers[GROUPS] == ABSENT)
        return fail(error, "'%.80s' needs %s, as in %s", text, has_groups(f) ? "g and ic" : "ic",
                    example);
    if (has_groups(f) && (numbers[GROUPS] == 0 || numbers[IC] % numbers[GROUPS]))
        return fail(error, "in '%.80s', g must divide ic", text);
    s->src = (shape){2, {numbers[MB] == ABSENT ? 2 : numbers[MB], numbers[IC]}};
    s->groups = numbers[GROUPS];
    return add_spatial_sizes(&numbers[SPATIAL], 'i', &s->src, error);
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const channel_sizes *s = value;
    if (s->groups)
        g_string_append_printf(out, "g%" G_GINT64_FORMAT, s->groups);
    print_channels(&s->src, out);
    print_spatial_sizes(&s->src.dims[2], s->src.rank - 2, 'i', out);
    if (s->epsilon != USUAL_EPSILON)
        print_float(g_string_append(out, "eps"), s->epsilon);
}

static int any_rank(const drawing *d) {
    static const int ranks[] = {2, 2, 3, 3, 4, 4, 4, 5};
    return d->rank ? d->rank : PICK(d->random, ranks);
}

/* Groups mostly hold one channel, all, or a few. */
static void sizes_draw(const drawing *d) {
    channel_sizes s = {{any_rank(d)}, .epsilon = one_in(d->random, 2) ? USUAL_EPSILON : 1e-5F};
    any_sizes(d->random, s.src.dims, s.src.rank);
    if (has_groups(d->field)) {
        int64_t channels = s.src.dims[1], few = 1 + below(d->random, one_in(d->random, 2) ? 4 : 32);
        s.groups = one_in(d->random, 4) ? MAX(channels, 1) : few;
        s.src.dims[1] = (channels + s.groups - 1) / s.groups * s.groups;
    }
    sizes_print(d->field, &s, 0, d->out);
}

static void layer_sizes_draw(const drawing *d) {
    drawing ranked = *d;
    ranked.rank = any_rank(d);
    draw_shape(&ranked);
}

static const char letters[] = "GCHRAM";

/* 2.x has S for a scale and a shift in one tensor. */
static bool flags_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    int *flags = value;
    *flags = 0;
    for (const char *c = text; *c; c++) {
        const char *letter = strchr(letters, g_ascii_toupper(*c));
        if (!letter && g_ascii_toupper(*c) != 'S')
            return fail(error, "'%.80s' is not letters from %s", text, letters);
        *flags |= letter ? 1 << (letter - letters) : SCALE | SHIFT;
    }
    return true;
}

static void flags_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    for (int i = 0; letters[i]; i++)
        if (*(const int *)value >> i & 1)
            g_string_append_c(out, letters[i]);
}

static void flags_draw(const drawing *d) {
    int flags = below(d->random, RELU) | (one_in(d->random, 3) ? RELU : 0) |
                (one_in(d->random, 3) ? RMS : 0);
    flags_print(d->field, &flags, 0, d->out);
}

static const char *flags_trait(char *entry) { return entry; }

const value_type batch_sizes_value = {"mbNicN[idN][ihN][iwN][epsX]", sizeof(channel_sizes),
                                      sizes_parse, sizes_print};
const value_type group_sizes_value = {"gNmbNicN[idN][ihN][iwN][epsX]", sizeof(channel_sizes),
                                      sizes_parse, sizes_print};
const value_type flags_value = {"LETTERS", sizeof(int), flags_parse, flags_print};
const value_kind layer_sizes_kind = {&shape_value, layer_sizes_draw};
const value_kind batch_sizes_kind = {&batch_sizes_value, sizes_draw};
const value_kind group_sizes_kind = {&group_sizes_value, sizes_draw};
const value_kind flags_kind = {&flags_value, flags_draw, 10, .trait = flags_trait};
