/* Random sizes and layouts. They favour the values at which kernels change paths: multiples of a
 * vector length, one more or less than those, and primes. */
#include "harness/fuzz/kinds.h"

#include "harness/problem/layout.h"

#include <math.h>

static int64_t any_size(GRand *random) {
    static const int primes[] = {2, 2, 3, 3, 5, 7, 11, 13, 19, 23, 29, 37, 67, 131, 251};
    static const int blocks[] = {4, 8, 8, 16, 16, 16, 32, 32, 48, 64, 64, 128, 256, 1024};
    switch (below(random, 8)) {
    case 0:
        return one_in(random, 32) ? 0 : 1;
    case 1:
    case 2:
        return PICK(random, primes);
    case 3:
    case 4:
        return PICK(random, blocks);
    case 5: {
        int block = PICK(random, blocks);
        return one_in(random, 2) ? block + 1 : block - 1;
    }
    case 6:
        return 1 + below(random, 8);
    default:
        return (int64_t)exp2(g_rand_double_range(random, 0, 16));
    }
}

/* The product of the sizes is limited. The dim that is drawn first has the most room, so it is
 * chosen at random. */
void any_sizes(GRand *random, int64_t *sizes, int count) {
    double room = exp2(g_rand_double_range(random, 6, 20));
    int first = below(random, count);
    for (int i = 0; i < count; i++) {
        int64_t size = any_size(random);
        for (int tries = 0; (double)size > MAX(room, 1); tries++)
            size = tries < 3 ? any_size(random) : 1;
        sizes[(first + i) % count] = size;
        room /= (double)MAX(size, 1);
    }
}

void draw_shape(const drawing *d) {
    static const int ranks[] = {1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6};
    int rank = one_in(d->random, 40) ? 1 + below(d->random, QB_MAX_RANK) : PICK(d->random, ranks);
    int64_t sizes[QB_MAX_RANK];
    rank = d->rank ? d->rank : rank;
    any_sizes(d->random, sizes, rank);
    print_numbers(d->out, sizes, rank);
}

static void swap(int *a, int *b) {
    int first = *a;
    *a = *b;
    *b = first;
}

/* Outermost first: row-major, channels last, outputs last, the first two swapped, or any. */
static void any_order(GRand *random, int *order, int rank) {
    int style = below(random, 8);
    for (int i = 0; i < rank; i++)
        order[i] = i;
    for (int i = 1; i + 1 < rank && (style == 0 || style == 1); i++)
        swap(&order[i], &order[i + 1]);
    for (int i = 0; i + 1 < rank && (style == 1 || style == 2); i++)
        swap(&order[i], &order[i + 1]);
    if (style == 3 && rank > 1)
        swap(&order[0], &order[1]);
    for (int i = 1; i < rank && (style == 4 || style == 5); i++)
        swap(&order[i], &order[below(random, i + 1)]);
}

/* The tilings that kernels are written for, over two dims p and q, and now and then any at all. */
static void any_blocks(GRand *random, int rank, GString *blocks) {
    static const char *const tilings[] = {
        "16q",     "16q",      "16q",      "8q",       "8q",       "4q",     "32q",
        "64q",     "16p",      "8p",       "16q16p",   "8q8p",     "4q4p",   "16p16q",
        "16q32p",  "16q64p",   "4q16p4q",  "4q32p4q",  "4q64p4q",  "2q8p4q", "8q16p2q",
        "8q64p2q", "16q16p4q", "16q48p4q", "16q64p4q", "16q64p2q", "16p4q"};
    static const int odd_sizes[] = {2, 2, 3, 4, 4, 5, 8, 16, 24};
    if (one_in(random, 5)) {
        for (int count = 1 + below(random, 3); count > 0; count--) {
            g_string_append_printf(blocks, "%d", PICK(random, odd_sizes));
            g_string_append_c(blocks, (char)('a' + below(random, rank)));
        }
        return;
    }
    int p = one_in(random, 4) ? below(random, rank) : 0, q = (p + 1) % rank;
    if (one_in(random, 5))
        swap(&p, &q);
    g_string_append(blocks, PICK(random, tilings));
    g_strdelimit(blocks->str, "p", (char)('a' + p));
    g_strdelimit(blocks->str, "q", (char)('a' + q));
}

void draw_tag(const drawing *d) {
    g_autoptr(GString) blocks = g_string_new("");
    int order[QB_MAX_RANK];
    bool is_blocked = with_chance(d->random, 0.4);
    if (is_blocked)
        any_blocks(d->random, d->rank, blocks);
    any_order(d->random, order, d->rank);
    bool in_order = is_blocked && !one_in(d->random, 3);
    for (int i = 0; i < d->rank; i++) {
        char letter = (char)('a' + (in_order ? i : order[i]));
        g_string_append_c(d->out, strchr(blocks->str, letter) ? g_ascii_toupper(letter) : letter);
    }
    g_string_append(d->out, blocks->str);
}

static int64_t any_gap(GRand *random) {
    static const int gaps[] = {0, 0, 0, 0, 0, 1, 1, 2, 3, 8, 16};
    return one_in(random, 24) ? (int64_t)exp2(g_rand_double_range(random, 4, 21))
                              : PICK(random, gaps);
}

static void strides_for(GRand *random, const qb_tensor *t, GString *out) {
    g_autoptr(GString) spelled = g_string_new("");
    tag given;
    memcpy(given.text, t->tag, sizeof given.text);
    print_tag(spelled, &given, t->rank);
    if (!tag_is_open(t->tag) && strcmp(spelled->str, "abx") != 0)
        return;
    int order[QB_MAX_RANK];
    int64_t strides[QB_MAX_RANK], span = 1;
    any_order(random, order, t->rank);
    for (int i = t->rank - 1; i >= 0; i--) {
        bool is_packed = i == t->rank - 1 && !one_in(random, 3);
        strides[order[i]] = span + (is_packed ? 0 : any_gap(random));
        span = MIN(strides[order[i]], INT32_MAX) * MAX(t->dims[order[i]], 1);
    }
    print_numbers(out, strides, t->rank);
}

/* Half are slices of the outermost dim, which stay dense and so reach the fast kernels. */
static void view_for(GRand *random, const qb_tensor *t, GString *out) {
    int64_t parent[QB_MAX_RANK], offsets[QB_MAX_RANK];
    bool is_slice = one_in(random, 2);
    for (int i = 0; i < t->rank; i++) {
        int64_t block = layout_block(&t->layout, i);
        if (t->dims[i] % block || !*t->tag)
            return;
        bool is_outermost = i == (tag_is_open(t->tag) ? 0 : g_ascii_tolower(*t->tag) - 'a');
        offsets[i] = is_slice && !is_outermost ? 0 : block * (is_slice + any_gap(random));
        parent[i] = offsets[i] + t->dims[i] + (is_slice ? 0 : block * any_gap(random));
    }
    print_numbers(out, parent, t->rank);
    print_numbers(g_string_append_c(out, '@'), offsets, t->rank);
}

static void draw_placements(const drawing *d,
                            void (*place)(GRand *, const qb_tensor *, GString *)) {
    g_autoptr(GString) entry = g_string_new("");
    plan pl;
    plan_make(&pl, d->problem);
    bool all_alike = one_in(d->random, 4);
    const qb_tensor *t;
    for (int i = 0; (t = plan_placed(&pl, i)); i++) {
        if (!all_alike)
            g_string_truncate(entry, 0);
        if (entry->len == 0 && (all_alike || one_in(d->random, 2)))
            place(d->random, t, entry);
        g_string_append_printf(d->out, "%s%s", i ? ":" : "", entry->str);
    }
}

void draw_strides(const drawing *d) { draw_placements(d, strides_for); }
void draw_views(const drawing *d) { draw_placements(d, view_for); }
