/* The worker's side of a sweep: executes the kernel on a run of codes, and sorts the results into
 * bands. */
#include "harness/sweep/sweep.h"

#include "harness/data/elements.h"
#include "harness/sweep/errors.h"
#include "references/common/types.h"

typedef struct {
    const sweep_kernel *k;
    operand *input, *output;
    GArray *bands;
    GString *disagreement; /* between the fast path and the plain loop, if one was seen */
    void *first_output;    /* a copy of the output of the first of the two executions */
} sweep;

const operand *swept_operand(const plan *pl) {
    const operand *src = plan_find(pl, QB_SRC, 0);
    return src ? src : plan_find(pl, QB_DST, 0);
}

/* A band's key is the exponent field of its inputs as doubles, negated for negative inputs. No
 * swept type reaches the smallest exponents, so those are free for zero and the denormals. */
enum { ZERO_KEY = 1, DENORMAL_KEY = 2, INFINITY_KEY = 0x7ff, NAN_KEY = 0x800 };

static inline int key_of(double x, double least_normal) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int key = x == 0 ? ZERO_KEY : fabs(x) < least_normal ? DENORMAL_KEY : (int)(bits << 1 >> 53);
    return isnan(x) ? NAN_KEY : signbit(x) ? -key : key;
}

static band_kind kind_of(int key, const type_traits *type) {
    switch (abs(key)) {
    case ZERO_KEY:
        return type->is_integer ? BAND_NORMAL : BAND_ZERO;
    case DENORMAL_KEY:
        return BAND_DENORMAL;
    case INFINITY_KEY:
        return BAND_INFINITY;
    default:
        return key == NAN_KEY ? BAND_NAN : BAND_NORMAL;
    }
}

static void judge_chunk(const sweep *s, chunk part) {
    const plan *pl = s->k->plan;
    const type_traits *type = &types[s->input->tensor.type];
    double least_normal =
        type->is_integer ? 0 : smaller(two_to(1 - type->bias), fabs(type->lowest));
    chunk_errors r;
    r.output = s->output;
    r.first = part.first;
    read_initial(s->input, &s->output->tensor, part, r.inputs);
    read_current(&s->output->tensor, part, r.got);
    pl->checker->expect(pl, s->output, part, r.expected);
    /* Consecutive codes pass through each band only once, and a chunk mostly lies within one
     * band. */
    for (int from = 0, to; from < part.count; from = to) {
        int key = key_of(r.inputs[from], least_normal);
        to = key_of(r.inputs[part.count - 1], least_normal) == key ? part.count : from + 1;
        while (to < part.count && key_of(r.inputs[to], least_normal) == key)
            to++;
        band b = band_empty(kind_of(key, type), key);
        measure_errors(&r, from, to, s->k->filter, &b);
#pragma omp critical
        {
            bands_add(s->bands, &b);
            if (b.wrong > 0 && band_is_gated(&b) && s->disagreement->len == 0)
                confirm_mismatch(pl, &r.wrong, s->disagreement);
        }
    }
}

/* Fills the output with a poison byte, which depends on `pass`, and executes the kernel. */
static bool execute_on_poison(const sweep *s, int pass, qb_text *reason) {
    const qb_tensor *t = &s->output->tensor;
    const qb_backend *backend = s->k->backend;
    s->k->plan->pass = pass;
    memset(t->data, poison_byte(s->k->plan, s->output), t->size);
    return (!backend->bind || backend->bind(s->k->kernel, reason) == QB_OK) &&
           backend->execute(s->k->kernel, reason) == QB_OK;
}

static void judge_output(const sweep *s, int64_t count) {
#pragma omp parallel for schedule(dynamic, 4)
    for (int64_t n = 0; n < chunk_count(count); n++)
        judge_chunk(s, nth_chunk(count, n));
}

static bool has_faults(const sweep *s, int64_t count) {
    g_autoptr(GArray) bands = g_array_new(false, false, sizeof(band));
    judge_output(&(sweep){s->k, s->input, s->output, bands, s->disagreement}, count);
    band total = bands_gated_total(bands);
    return total.wrong + total.excused > 0;
}

/* An element that the kernel never writes keeps its poison, which may happen to be the right value.
 * So the kernel runs twice, on different poisons. If the outputs differ, the one that has faults is
 * judged. */
static bool execute_and_judge(const sweep *s, int64_t count, qb_text *reason) {
    const qb_tensor *t = &s->output->tensor;
    if (!execute_on_poison(s, 0, reason))
        return false;
    memcpy(s->first_output, t->data, t->size);
    if (!execute_on_poison(s, 1, reason))
        return false;
    if (memcmp(s->first_output, t->data, t->size) != 0 && !has_faults(s, count)) {
        s->k->plan->pass = 0;
        memcpy(t->data, s->first_output, t->size);
    }
    judge_output(s, count);
    g_strlcpy(reason->text, s->disagreement->str, sizeof reason->text);
    return s->disagreement->len == 0;
}

/* Writes `count` codes to the start of the input tensor, executes, and judges those elements. */
static bool run_once(const sweep *s, uint64_t first, int64_t count, uint64_t stride,
                     qb_text *reason) {
    const qb_tensor *t = &s->input->tensor;
#pragma omp parallel for
    for (int64_t n = 0; n < chunk_count(count); n++) {
        uint32_t codes[CHUNK];
        for (int i = 0; i < CHUNK; i++)
            codes[i] = (uint32_t)(first + (uint64_t)(n * CHUNK + i) * stride);
        write_codes(t, t->data, nth_chunk(count, n), codes);
    }
    return execute_and_judge(s, count, reason);
}

/* An input's usual buffer is read-only once it is filled, so the sweep needs one that it can
 * write. */
static void *give_own_buffer(operand *o) {
    o->initial = o->tensor.data = g_malloc0(o->tensor.size);
    return o->tensor.data;
}

bool sweep_codes(const sweep_kernel *k, uint64_t first, uint64_t count, uint64_t stride,
                 void *payload, size_t *payload_size, qb_text *reason) {
    plan *pl = k->plan;
    g_autoptr(GArray) bands = g_array_new(false, false, sizeof(band));
    g_autoptr(GString) disagreement = g_string_new("");
    sweep s = {k, (operand *)swept_operand(pl), pl->operands, bands, disagreement};
    while (!s.output->tensor.is_output)
        s.output++;
    G_GNUC_UNUSED g_autofree void *first_output = s.first_output = g_malloc(s.output->tensor.size);
    G_GNUC_UNUSED g_autofree void *inputs = give_own_buffer(s.input);
    operand *diff_dst = (operand *)plan_find(pl, QB_DIFF_DST, 0);
    g_autofree void *ones = diff_dst ? give_own_buffer(diff_dst) : NULL;
    if (diff_dst) {
        uint32_t one;
        type_encode(diff_dst->tensor.type, &(double){1}, 1, &one);
        set_every_element(&diff_dst->tensor, ones, one);
    }
    uint64_t elements = (uint64_t)qb_element_count(&s.input->tensor);
    for (uint64_t at = 0; at < count; at += elements)
        if (!run_once(&s, first + at * stride, (int64_t)MIN(elements, count - at), stride, reason))
            return false;
    g_assert(bands->len > 0 && bands->len <= MAX_JOB_BANDS);
    *payload_size = bands->len * sizeof(band);
    memcpy(payload, bands->data, *payload_size);
    return true;
}
