/* Copies tensors to and from the real backend, and plants the faults in computing dst. */
#include "bare.h"

#include "attributes.h"
#include "tensors.h"
#include "widened.h"

#include "harness/problem/layout.h"
#include "harness/problem/tag.h"

#include <math.h>

static bool is_prelu(const qb_op *op) { return strcmp(op->driver, "prelu") == 0; }

static bool is_plain_int8(const qb_op *op, qb_role role) {
    const qb_tensor *t = qb_find(op, role, 0);
    return t && (t->type == QB_S8 || t->type == QB_U8) && !qb_find(op, QB_ZERO_POINTS, (int)role) &&
           !scales_of_terms(op, role);
}

/* Two results must be exact beyond the 24 bits of f32: a sum of int8 products, and a copy of s32.
 * The sums of the sets' convolutions stay within them, which spares oneDNN's slow reference kernel.
 */
static qb_type type_of_copy(const qb_op *op, const qb_tensor *t) {
    bool is_int8_factor = (t->role == QB_SRC || t->role == QB_WEIGHTS) &&
                          op->windows[0].taps == 0 && !is_prelu(op) && is_plain_int8(op, QB_SRC) &&
                          is_plain_int8(op, QB_WEIGHTS);
    bool is_s32_to_s32 =
        op->post_op_count == 0 && (op->tensor_count == 2 || strcmp(op->driver, "concat") == 0);
    for (int i = 0; i < op->tensor_count; i++)
        is_s32_to_s32 &= op->tensors[i]->role == QB_INPUT_SCALE || op->tensors[i]->type == QB_S32;
    bool is_condition = t->role == QB_SRC && t->index == 2 && strcmp(op->driver, "binary") == 0;
    return is_int8_factor || is_s32_to_s32 || is_condition ? t->type : QB_F32;
}

/* oneDNN has a fast kernel for a deconvolution only if the channels of its weights trade places. */
static void lay_out_copy(const qb_op *op, qb_tensor *t) {
    make_row_major(t);
    if (is_deconvolution(op) && (t->role == QB_WEIGHTS || t->role == QB_DIFF_WEIGHTS)) {
        bool has_groups = t->rank > op->tensors[0]->rank;
        memcpy(t->tag, has_groups ? "acb" : "ba", has_groups ? 3 : 2);
        tag_to_layout(t->tag, t->rank, t->dims, &t->layout, NULL);
    }
    t->size = layout_size(t);
}

/* Without an image, oneDNN's group normalization runs past its tensors, and the copies lie on the
 * heap. */
static void add_image(const qb_op *op, qb_tensor *t) {
    bool is_data =
        t->role == QB_SRC || t->role == QB_DST || t->role == QB_DIFF_SRC || t->role == QB_DIFF_DST;
    if (is_data && t->rank == 2 && strcmp(op->driver, "group-norm") == 0)
        t->dims[t->rank++] = 1;
}

void describe_bare(kernel *k) {
    qb_op *bare = &k->passed;
    bare->tensor_count = bare->post_op_count = 0;
    bare->in_place = bare->fpmath_on_integers = bare->user_scratchpad = bare->deterministic = false;
    bare->fpmath = QB_FPMATH_STRICT;
    bare->accumulation = QB_ACCUMULATE_STRICT;
    for (int i = 0; i < k->op->tensor_count; i++) {
        const qb_tensor *t = k->op->tensors[i];
        if (is_attribute(t))
            continue;
        qb_tensor plain = {t->role, t->index, type_of_copy(k->op, t), t->is_output, t->rank};
        memcpy(plain.dims, t->dims, sizeof plain.dims);
        widen(k, &plain);
        add_image(k->op, &plain);
        lay_out_copy(k->op, &plain);
        k->tensors[bare->tensor_count++] = add_copy(k, &plain);
    }
}

/* The terms of a sum are its inputs. Those of a dot product are the columns of an input. */
static int64_t term_count(const qb_op *op, const qb_tensor *t) {
    int inputs = 0;
    while (qb_find(op, t->role, inputs))
        inputs++;
    return inputs > 1 ? inputs : qb_element_count(t) / MAX(t->dims[0], 1);
}

/* Zeroes the terms from `first` to before `end`. */
static void drop_terms(const qb_op *op, const qb_tensor *t, int64_t first, int64_t end, double *x) {
    bool is_one_term = qb_find(op, t->role, 1);
    int64_t terms = term_count(op, t);
    for (int64_t i = 0, count = qb_element_count(t); i < count; i++) {
        int64_t term = is_one_term ? t->index : i % terms;
        if (term >= first && term < end)
            x[i] = 0;
    }
}

enum { ALL_TERMS = -1 };

/* Runs the real kernel on the first `terms` terms of src. */
static qb_status run_real(const kernel *k, int64_t terms, qb_text *reason) {
    const fault *f = k->fault;
    for (int i = 0; i < k->passed.tensor_count; i++) {
        const qb_tensor *copy = k->tensors[i], *t = qb_find(k->op, copy->role, copy->index);
        /* Some backward prelus write nothing, and their known issue asks for the old values. */
        if (t->is_output && is_prelu(k->op) && t->role != QB_DST) {
            g_autofree double *old = read_values(t);
            write_values(copy, old, qb_element_count(copy));
        }
        if (t->is_output)
            continue;
        g_autofree double *x = load_widened(k, t, copy);
        dequantize(f, k->op, copy, x);
        if (fault_in(f, t) == FAULT_drop_term)
            drop_terms(k->op, t, (int64_t)f->n, (int64_t)f->n + 1, x);
        if (t->role == QB_SRC && terms != ALL_TERMS)
            drop_terms(k->op, t, terms, INT64_MAX, x);
        write_values(copy, x, qb_element_count(copy));
    }
    qb_status status = bind_real(k, reason);
    return status == QB_OK ? k->real->execute(k->real_kernel, reason) : status;
}

/* The real kernel's running total is out of reach. So it runs on ever more terms, and what each run
 * adds to the last goes into a total that has the fault. */
static qb_status run_in_steps(const kernel *k, const qb_tensor *src, const qb_tensor *dst,
                              qb_text *reason) {
    enum { MAX_STEPS = 16 };
    const fault *f = k->fault;
    int64_t count = qb_element_count(dst), terms = term_count(k->op, src);
    int64_t steps = MIN(terms, MAX_STEPS);
    g_autofree double *total = new_values(count), *last = new_values(count);
    for (int64_t step = 1; step <= steps; step++) {
        qb_status status = run_real(k, terms * step / steps, reason);
        if (status != QB_OK)
            return status;
        g_autofree double *now = read_values(dst);
        for (int64_t i = 0; i < count; i++) {
            double sum = isfinite(now[i]) ? total[i] + (now[i] - last[i]) : now[i];
            total[i] =
                f->kind == FAULT_narrow_total ? narrowed(sum, f->n) : CLAMP(sum, -f->n - 1, f->n);
            last[i] = now[i];
        }
    }
    write_values(dst, total, count);
    return QB_OK;
}

static void plant_band(const kernel *k, const qb_tensor *output, double *x) {
    const qb_tensor *src = qb_find(&k->passed, QB_SRC, 0);
    if (!src || qb_element_count(src) != qb_element_count(output))
        return;
    g_autofree double *inputs = read_values(src);
    for (int64_t i = 0, count = qb_element_count(output); i < count; i++)
        if (fabs(inputs[i] / k->fault->n - 1) < 0.01)
            x[i] *= 1.0001;
}

qb_status execute_bare(const kernel *k, qb_text *reason) {
    const fault *f = k->fault;
    const qb_tensor *src = qb_find(&k->passed, QB_SRC, 0), *dst = qb_find(&k->passed, QB_DST, 0);
    bool in_steps = (f->kind == FAULT_narrow_total || f->kind == FAULT_clamp_total) && src && dst &&
                    dst->is_output;
    qb_status status =
        in_steps ? run_in_steps(k, src, dst, reason) : run_real(k, ALL_TERMS, reason);
    for (int i = 0; status == QB_OK && i < k->passed.tensor_count; i++) {
        const qb_tensor *copy = k->tensors[i], *t = qb_find(k->op, copy->role, copy->index);
        if (!t->is_output)
            continue;
        g_autofree double *x = read_values(copy);
        if (f->kind == FAULT_band)
            plant_band(k, t, x);
        if (t->role == QB_DST)
            apply_attributes(f, k->op, x);
        save(f, t, x);
    }
    if (status == QB_OK)
        save_compensation(f, k->op);
    return status;
}
