/* Compares outputs with their acceptance intervals, and describes what is wrong. */
#include "harness/check/judge.h"

#include "harness/data/elements.h"

enum { WORST_SHOWN = 3, INPUTS_SHOWN = 8 };

typedef struct {
    int64_t wrong, unjudged;
    worst_errors worst;
} chunk_totals;

/* Lists the chunk's mismatches in `wrong`, unless that is NULL. */
static chunk_totals judge_chunk(const plan *pl, const operand *output, chunk part,
                                mismatch *wrong) {
    interval expected[CHUNK];
    double got[CHUNK];
    qb_type type = output->tensor.type;
    pl->checker->expect(pl, output, part, expected);
    read_current(&output->tensor, part, got);
    chunk_totals sum = {0};
    int64_t unsure[CHUNK];
    int left = type_screen(type, expected, got, part.count, unsure, &sum.worst);
    for (int i = 0; left > 0; left -= (int)unsure[i++]) {
        if (!unsure[i])
            continue;
        interval x = type_accept(type, expected[i]);
        sum.unjudged += is_anything(x);
        bool is_right = type_admits(x, got[i]);
        if (!is_right) {
            if (wrong)
                wrong[sum.wrong] = (mismatch){output, part.first + i, got[i], x};
            sum.wrong++;
        }
        double step = type_ulp(&types[type], x.value), ulps = fabs(got[i] - x.value) / step;
        double share = share_of_bound(x, got[i], step);
        if (ulps > sum.worst.ulps && isfinite(ulps))
            sum.worst.ulps = ulps;
        if (!is_right)
            share = isfinite(share) ? larger(share, 1) : 1;
        else
            share = isfinite(share) ? smaller(share, 1) : 0;
        sum.worst.share = larger(share, sum.worst.share);
    }
    return sum;
}

bool is_input_of(const operand *o, const operand *output) {
    const qb_tensor *t = &o->tensor, *over = &output->tensor;
    if (!o->initial_type || o->is_reduced || o->is_metadata || t->rank > over->rank)
        return false;
    for (int d = 0; d < t->rank; d++)
        if (t->dims[d] == 0 || over->dims[d + over->rank - t->rank] % t->dims[d])
            return false;
    return true;
}

void mark_extreme_inputs(const plan *pl, const operand *output, chunk part, bool *is_extreme) {
    memset(is_extreme, 0, (size_t)part.count * sizeof *is_extreme);
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++) {
        double values[CHUNK];
        if (!is_input_of(o, output))
            continue;
        read_initial(o, &output->tensor, part, values);
        for (int i = 0; i < part.count; i++)
            is_extreme[i] |= !(fabs(values[i]) < EXTREME_MAGNITUDE);
    }
}

bool has_extreme_input(const plan *pl, const mismatch *m) {
    bool is_extreme;
    mark_extreme_inputs(pl, m->output, (chunk){m->index, 1}, &is_extreme);
    return is_extreme;
}

static void describe(const plan *pl, const mismatch *m, GString *out) {
    const qb_tensor *t = &m->output->tensor;
    int64_t coordinates[QB_MAX_RANK];
    coordinates_of(t, m->index, coordinates);
    g_string_append_printf(out, "  %s", operand_name(m->output).text);
    for (int d = 0; d < t->rank; d++)
        g_string_append_printf(out, "%c%" G_GINT64_FORMAT, d ? ',' : '[', coordinates[d]);
    g_string_append_printf(out, "]: got %.10g, right %.10g, accepted [%.10g, %.10g]", m->got,
                           m->accepted.value, m->accepted.low, m->accepted.high);
    int shown = 0;
    for (int i = 0; i < pl->op.tensor_count && shown < INPUTS_SHOWN; i++) {
        const operand *o = &pl->operands[i];
        if (!is_input_of(o, m->output))
            continue;
        double value;
        read_initial(o, t, (chunk){m->index, 1}, &value);
        g_string_append_printf(out, "%s%s%s=%.10g", shown++ ? " " : "; from ",
                               o->tensor.is_output ? "old_" : "", operand_name(o).text, value);
    }
    g_string_append_c(out, '\n');
}

static double ulps_outside(const mismatch *m) {
    double outside = larger(m->accepted.low - m->got, m->got - m->accepted.high);
    double ulps = outside / type_ulp(&types[m->output->tensor.type], m->accepted.value);
    return isnan(ulps) ? INFINITY : ulps;
}

typedef struct {
    int64_t count;
    mismatch worst[WORST_SHOWN];
} mismatches;

static void add_mismatch(mismatches *all, const mismatch *m) {
    int64_t at = MIN(all->count, WORST_SHOWN);
    all->count++;
    for (; at > 0 && ulps_outside(m) > ulps_outside(&all->worst[at - 1]); at--)
        if (at < WORST_SHOWN)
            all->worst[at] = all->worst[at - 1];
    if (at < WORST_SHOWN)
        all->worst[at] = *m;
}

bool confirm_mismatch(const plan *pl, mismatch *m, GString *report) {
    if (!pl->checker->reference)
        return true;
    qb_type type = m->output->tensor.type;
    double right = pl->checker->reference(pl, m->output, m->index);
    interval fast;
    pl->checker->expect(pl, m->output, (chunk){m->index, 1}, &fast);
    /* The interval must hold the plain loop's value, and `got` must still be outside once the
     * interval is moved onto that value. */
    double shift = isfinite(right - fast.value) ? right - fast.value : 0;
    interval plain = type_accept(type, (interval){right, fast.low + shift, fast.high + shift});
    bool agree = type_admits(m->accepted, type_round(type, right)) && !type_admits(plain, m->got);
    m->accepted.value = plain.value;
    if (!agree) {
        g_string_append(report, "qbench has a bug, and cannot judge this result: its fast "
                                "reference disagrees with its plain one\n");
        describe(pl, m, report);
    }
    return agree;
}

static void report_mismatches(const tensor_buffers *w, const operand *output, const mismatches *all,
                              const char *occasion, GString *out) {
    static const char *const kinds[] = {
        [DATA_EXACT] = "exact", [DATA_FULL_RANGE] = "full-range", [DATA_ORDINARY] = "ordinary"};
    const plan *pl = w->plan;
    if (all->count > 0)
        g_string_append_printf(
            out,
            "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " elements of %s are wrong on %s data%s\n",
            all->count, qb_element_count(&output->tensor), operand_name(output).text,
            kinds[w->filling.kind], occasion ? occasion : "");
    for (int64_t i = 0; i < MIN(all->count, WORST_SHOWN); i++)
        describe(pl, &all->worst[i], out);
}

static chunk slab_chunk(slab part, int64_t n) {
    return nth_chunk(part.first + part.count, part.first / CHUNK + n);
}

/* Lists a slab's mismatches, on one thread, by how a known issue explains them. */
static void sort_mismatches(const plan *pl, const operand *output, slab part,
                            known_issue_filter filter, mismatches *sorted) {
    mismatch wrong[CHUNK];
    for (int64_t n = 0; n < chunk_count(part.count); n++) {
        int count = (int)judge_chunk(pl, output, slab_chunk(part, n), wrong).wrong;
        explanation each[CHUNK];
        bool is_settled = count > 0 && filter.excuses_all &&
                          filter.excuses_all(filter.context, wrong, count, each);
        for (int i = 0; i < count; i++)
            add_mismatch(
                &sorted[is_settled ? each[i]
                                   : filter.excuses(filter.context, SYMPTOM_VALUE, &wrong[i])],
                &wrong[i]);
    }
}

/* Returns how many elements are wrong. */
static int64_t judge_slab(const plan *pl, const operand *output, slab part, check_totals *found) {
    int64_t chunks = chunk_count(part.count), wrong = 0, unjudged = 0;
    double ulps = found->worst.ulps, share = found->worst.share;
#pragma omp parallel for reduction(+ : wrong, unjudged) reduction(max : ulps, share) if (chunks >= PARALLEL_CHUNKS)
    for (int64_t n = 0; n < chunks; n++) {
        chunk_totals sum = judge_chunk(pl, output, slab_chunk(part, n), NULL);
        wrong += sum.wrong;
        unjudged += sum.unjudged;
        ulps = larger(ulps, sum.worst.ulps);
        share = larger(share, sum.worst.share);
    }
    found->elements += part.count;
    found->unjudged += unjudged;
    found->worst = (worst_errors){ulps, share};
    return wrong;
}

static void judge_elements(const tensor_buffers *w, const operand *output,
                           known_issue_filter filter, check_totals *found) {
    plan *pl = w->plan;
    mismatches sorted[EXPLAINED_AWAY + 1] = {0};
    int64_t elements = qb_element_count(&output->tensor);
    for (int64_t first = 0; first < elements; first += SLAB) {
        slab part = {first, MIN(SLAB, elements - first)};
        if (pl->checker->prepare_slab)
            pl->checker->prepare_slab(pl, output, part);
        if (judge_slab(pl, output, part, found) > 0)
            sort_mismatches(pl, output, part, filter, sorted);
    }
    /* The plain loop is slow, so it recomputes the worst of each kind: all that a report names. */
    for (mismatches *all = sorted; all <= &sorted[EXPLAINED_AWAY]; all++)
        for (int64_t i = 0; i < MIN(all->count, WORST_SHOWN); i++)
            if (!confirm_mismatch(pl, &all->worst[i], found->report)) {
                found->faults++;
                return;
            }
    found->faults += sorted[EXPLAINED_NOT].count;
    found->excused += sorted[EXPLAINED_ORDINARY].count + sorted[EXPLAINED_AWAY].count;
    report_mismatches(w, output, &sorted[EXPLAINED_NOT], found->occasion, found->report);
    report_mismatches(w, output, &sorted[EXPLAINED_ORDINARY], found->occasion, found->known_report);
}

void judge(const tensor_buffers *w, known_issue_filter filter, check_totals *found) {
    const plan *pl = w->plan;
    /* All the elements first: what one output should be may depend on another. */
    for (int i = 0; i < pl->op.tensor_count; i++)
        if (pl->tensors[i]->is_output)
            judge_elements(w, &pl->operands[i], filter, found);
    for (int i = 0; i < pl->op.tensor_count; i++)
        if (pl->tensors[i]->is_output)
            judge_padding_and_gaps(pl, &pl->operands[i], filter, found);
    judge_other_memory(w, filter, found);
}
