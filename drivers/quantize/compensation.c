/* The field --oflag, and the expected value of each compensation. */
#include "drivers/quantize/compensation.h"

#include "harness/base/hash.h"
#include "harness/data/buffer_cache.h"
#include "harness/data/elements.h"
#include "harness/fuzz/kinds.h"

static const char *const names[] = {"s8s8_comp", "zp_comp"};

typedef struct {
    const double *sums[2];
} prepared_sums;

static bool compensations_parse(const field *f, const char *text, void *value, GError **error) {
    compensations *wanted = value;
    *wanted = (compensations){0};
    g_auto(GStrv) entries = split_entries(text);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = split(*entry, ":");
        if (g_strv_length(parts) != 2)
            return fail(error, "'%.80s' is not %s", *entry, f->type->syntax);
        int kind = FIND_ROW(names, parts[0], "flag", error);
        if (kind < 0 || !parse_policy(parts[1], &wanted->masks[kind], error))
            return false;
        wanted->masks[kind] = literal_policy_mask(NULL, QB_WEIGHTS, wanted->masks[kind]);
        wanted->given[kind] = true;
    }
    return true;
}

static void compensations_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const compensations *wanted = value;
    for (int kind = 0; kind < 2; kind++)
        if (wanted->given[kind])
            g_string_append_printf(out, "%s%s:%d", kind && wanted->given[0] ? "+" : "", names[kind],
                                   wanted->masks[kind]);
}

/* The masks that oneDNN implements are 1, the output channels, and 3, the groups and those. */
static void compensations_draw(const drawing *d) {
    int mask = one_in(d->random, 8) ? any_mask(d->random, d->rank) : 1 + 2 * one_in(d->random, 3);
    int wanted = 1 + below(d->random, 3);
    if (wanted & 1)
        g_string_append_printf(d->out, "s8s8_comp:%d", mask);
    if (wanted & 2)
        g_string_append_printf(d->out, "%szp_comp:%d", wanted & 1 ? "+" : "", mask);
}

const value_kind compensations_kind = {&compensations_value, compensations_draw, 2,
                                       .trait = first_part, .follows_sizes = true};

const value_type compensations_value = {"s8s8_comp:MASK+zp_comp:MASK",
                                        sizeof(compensations),
                                        compensations_parse,
                                        compensations_print,
                                        '+',
                                        NULL};

void plan_compensations(plan *pl, const compensations *wanted, const operand *dst) {
    for (int kind = 0; kind < 2; kind++) {
        if (!wanted->given[kind])
            continue;
        if (dst->tensor.type != QB_S8)
            plan_reject(pl, PLAN_INVALID, "only s8 weights are compensated");
        operand *o = plan_per_channel(pl, QB_COMPENSATION, kind, QB_S32, &pl->problem->dims,
                                      wanted->masks[kind]);
        o->tensor.is_output = true;
        o->initial_type = QB_NO_TYPE;
    }
}

/* Broadcasting a tensor that holds its own indices tells which sum each weight belongs to. */
static const double *add_up(const qb_tensor *weights, const qb_tensor *shape_of_sums,
                            buffer_cache *memory) {
    size_t count = (size_t)qb_element_count(shape_of_sums);
    buffer *b = buffer_cache_get(memory, hash_word(QB_COMPENSATION, (uint64_t)shape_of_sums->index),
                                 count * (sizeof(double) + sizeof(uint32_t)), AT_START);
    if (!b)
        return NULL;
    double *sums = memset(b->data, 0, b->size);
    uint32_t *indices = (uint32_t *)(sums + count);
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint32_t)i;
    int64_t elements = qb_element_count(weights);
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        double values[CHUNK];
        uint32_t owners[CHUNK];
        chunk part = nth_chunk(elements, n);
        read_current(weights, part, values);
        read_codes(shape_of_sums, indices, weights, part, owners);
        for (int i = 0; i < part.count; i++)
            sums[owners[i]] += values[i];
    }
    return sums;
}

bool prepare_compensations(plan *pl, buffer_cache *memory) {
    prepared_sums *prepared = PREPARED(prepared_sums, pl);
    for (int kind = 0; kind < 2; kind++) {
        const qb_tensor *t = qb_find(&pl->op, QB_COMPENSATION, kind);
        prepared->sums[kind] = t ? add_up(qb_find(&pl->op, QB_DST, 0), t, memory) : NULL;
        if (t && !prepared->sums[kind])
            return false;
    }
    return true;
}

void expect_compensation(const plan *pl, const operand *output, chunk part, interval *expected) {
    int kind = output->tensor.index;
    const double *sums = (PREPARED(const prepared_sums, pl))->sums[kind] + part.first;
    for (int i = 0; i < part.count; i++)
        expected[i] = exactly(sums[i] * (kind == QB_S8S8_COMPENSATION ? -128 : -1));
}
