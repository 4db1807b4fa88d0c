/* Checks a kernel by executing it several times, in the ways that a framework reuses one. */
#include "harness/worker/worker.h"

#include "harness/base/hash.h"
#include "harness/check/special_results.h"

typedef struct {
    filling filling;
    const char *occasion; /* see check_totals */
} execution;

/* The first pass faults on any access past an end, and on a write to an input. The second has new
 * memory, and faults on an access before a start. */
static const filling first_passes[] = {
    {0, DATA_EXACT, PLACED_AT_END, PLACED_AT_END},
    {1, DATA_FULL_RANGE, PLACED_AT_START, PLACED_AT_START, .copies_inputs = true}};

/* These bring earlier data back, so a sound kernel's results need no reference. The library's own
 * time is much of a check's, so a large problem gets only the first. */
static const execution later_executions[] = {
    {{0, DATA_EXACT, PLACED_AT_START, PLACED_STAGGERED, .copies_inputs = true},
     ", with the inputs rewritten in place and the outputs misaligned"},
    {{1, DATA_FULL_RANGE, PLACED_STAGGERED, PLACED_AT_START, .copies_inputs = true},
     ", with the inputs misaligned"},
    {{0, DATA_EXACT, PLACED_STAGGERED, PLACED_AT_START, .copies_inputs = true},
     ", with all tensors rewritten in place"}};

/* The most work, in elements and operations, of a problem that gets all of those executions:
 * always, and if it is the first with its implementation and arguments. */
enum { SMALL_WORK = 1 << 10, MODERATE_WORK = 1 << 22 };

uint64_t result_key(const tensor_buffers *tensors) {
    return hash_word(hash_word(hash_outputs(tensors->plan), (uint64_t)tensors->filling.pass),
                     tensors->filling.kind);
}

bool was_judged(const worker_state *w, uint64_t key) {
    for (int i = 0; i < MIN(w->judged_count, MAX_JUDGED); i++)
        if (w->judged[i] == key)
            return true;
    return false;
}

void count_as_judged(worker_state *w, uint64_t key) {
    w->judged[w->judged_count++ % MAX_JUDGED] = key;
}

bool judge_result(worker_state *w, const char *occasion) {
    const checker *c = w->plan.checker;
    uint64_t key = result_key(&w->tensors);
    state_stage(w, "judging the result");
    bool is_new = !was_judged(w, key);
    if (is_new && c->prepare && !c->prepare(&w->plan, w->tensors.buffer_cache))
        return state_out_of_memory(w);
    if (is_new)
        count_as_judged(w, key);
    w->found.occasion = occasion;
    (is_new ? judge : judge_other_memory)(&w->tensors, known_filter(w->known), &w->found);
    w->found.occasion = NULL;
    return !w->found.faults && !w->found.memory_damaged;
}

static bool gives_same_bits(worker_state *w) {
    enum { REPEATS = 3 };
    uint64_t first = hash_outputs(&w->plan);
    for (int i = 0; i < REPEATS; i++) {
        reset_outputs(&w->tensors);
        if (!state_execute(w))
            return false;
        if (hash_outputs(&w->plan) != first)
            return state_end(w, STATUS_FAIL, "another execution on the same data gave other bits");
    }
    return true;
}

static bool check_passes(worker_state *w, bool same_bits) {
    for (int pass = 0; pass < w->plan.passes; pass++) {
        filling how = first_passes[MIN(pass, 1)];
        how.pass = pass;
        how.kind = first_passes[pass % 2].kind;
        if (!state_fill(w, how) || !state_execute(w) || (same_bits && !gives_same_bits(w)))
            return false;
        if (pass == 1)
            w->outcome->special_results = special_results(&w->plan);
        if (!judge_result(w, pass > 1 ? w->plan.later_passes : NULL))
            return false;
    }
    const check_totals *found = &w->found;
    return found->excused || found->elements == 0 || found->unjudged < found->elements ||
           state_end(w, STATUS_INVALID, "every element follows from a NaN or an overflow");
}

/* Whether no earlier problem of this worker had the same implementation, arguments and kinds of
 * post-ops, and if `by_types`, the same types, masks and modes too. A problem that runs alone, as
 * in its repro, is always the first. */
static bool is_first_of_its_kind(worker_state *w, bool by_types) {
    const qb_op *op = &w->plan.op;
    const uint64_t modes[] = {g_str_hash(op->driver), g_str_hash(w->outcome->impl.text),
                              op->direction,          op->in_place,
                              op->function.algorithm, op->user_scratchpad};
    uint64_t kind = hash_bytes(0, modes, by_types ? sizeof modes : 3 * sizeof *modes);
    for (int i = 0; i < op->tensor_count; i++) {
        const qb_tensor *t = op->tensors[i];
        const int traits[] = {(int)t->role, t->index, (int)t->type, t->mask};
        kind = hash_bytes(kind, traits, by_types ? sizeof traits : 2 * sizeof *traits);
    }
    for (int i = 0; i < op->post_op_count; i++)
        kind = hash_word(kind, op->post_ops[i]->kind);
    return g_hash_table_add(w->kinds, GSIZE_TO_POINTER(kind));
}

static size_t count_later_executions(worker_state *w) {
    double work = plan_work(&w->plan);
    if (w->problem.stress || work <= SMALL_WORK ||
        (work <= MODERATE_WORK && is_first_of_its_kind(w, false)))
        return G_N_ELEMENTS(later_executions);
    /* One of the library's reference implementations can take a hundred times as long as another.
     * To save that time, the first problem stands for all that differ from it only in sizes and
     * layouts. */
    return !uses_reference_implementation(w) || is_first_of_its_kind(w, true);
}

bool check_kernel(worker_state *w, const job *j) {
    if (!check_passes(w, j->same_bits))
        return false;
    /* This may be an earlier problem's kernel. The problem's own gets the later executions. */
    if (j->has_second_run && w->outcome->may_be_cached)
        return true;
    for (size_t i = 0, count = count_later_executions(w); i < count; i++)
        if (!state_fill(w, later_executions[i].filling) || !state_execute(w) ||
            !judge_result(w, later_executions[i].occasion))
            return false;
    return true;
}
