/* Every driver's fast path against its plain loop, on random problems, and what the judge does with
 * the plain loop. A new driver is covered without a change here. */
#include "harness/check/judge.h"
#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "harness/fuzz/draw.h"
#include "harness/fuzz/kinds.h"
#include "harness/sweep/band.h"
#include "harness/sweep/sweep.h"
#include "tests/unit/cache_fixture.h"

#include <setjmp.h>
#undef fail
#include <cmocka.h>

enum { PROBLEMS = 400, SAMPLES = 48 };

static void fill_and_prepare(tensor_buffers *w, int pass) {
    plan *pl = w->plan;
    assert_true(fill_tensors(w, (filling){pass, pass % 2 ? DATA_FULL_RANGE : DATA_EXACT}));
    assert_true(!pl->checker->prepare || pl->checker->prepare(pl, w->buffer_cache));
}

/* The interval must hold the plain value, and its own value must be far nearer to that than to its
 * ends. Only a post-op that jumps, such as a comparison, may part the two, and then they are at
 * opposite ends. Values that overflow an f32 alike are the same. */
static bool agrees(interval fast, double plain) {
    if (isnan(plain) || isnan(fast.value))
        return isnan(plain) && isnan(fast.value);
    if (isinf((float)plain) && (float)plain == (float)fast.value)
        return true;
    double near = 1e-10 * fabs(fast.value) + 1e-4 * (fast.high - fast.low);
    bool spans_jump =
        fmin(plain, fast.value) <= fast.low + near && fmax(plain, fast.value) >= fast.high - near;
    return fast.low <= plain && plain <= fast.high &&
           (fabs(plain - fast.value) <= near || spans_jump);
}

/* Compares some elements of a random chunk, and returns how many. */
static int compare_output(GRand *random, plan *pl, const operand *output) {
    int64_t elements = MIN(qb_element_count(&output->tensor), SLAB);
    if (elements == 0)
        return 0;
    if (pl->checker->prepare_slab)
        pl->checker->prepare_slab(pl, output, (slab){0, elements});
    chunk part = nth_chunk(elements, g_rand_int_range(random, 0, (int)chunk_count(elements)));
    interval fast[CHUNK];
    pl->checker->expect(pl, output, part, fast);
    int compared = 0;
    for (int i = part.count - 1; i >= 0; i -= 1 + part.count / SAMPLES) {
        if (is_anything(fast[i]))
            continue;
        double plain = pl->checker->reference(pl, output, part.first + i);
        if (!agrees(fast[i], plain))
            fail_msg("%s, pass %d: %s[%ld] is %.17g, but %.17g in [%.17g, %.17g] on the fast path",
                     problem_text(pl->problem), pl->pass, operand_name(output).text,
                     (long)part.first + i, plain, fast[i].value, fast[i].low, fast[i].high);
        compared++;
    }
    return compared;
}

static void fast_paths_agree_with_the_plain_loops(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const driver *const *d = drivers; *d; d++) {
        int compared = 0;
        for (int n = 0; n < PROBLEMS; n++) {
            problem p;
            plan pl;
            draw_problem(random, FIRST_USUAL_COST, *d, &p);
            plan_make(&pl, &p);
            tensor_buffers w = {&pl, *state, .seed = (uint64_t)n};
            if (!pl.checker->reference)
                continue;
            assert_true(fill_parameters(&w));
            for (int pass = 0; pass < pl.passes; pass++) {
                fill_and_prepare(&w, pass);
                for (int i = 0; i < pl.op.tensor_count; i++)
                    if (pl.tensors[i]->is_output)
                        compared += compare_output(random, &pl, &pl.operands[i]);
            }
        }
        assert_true(!(*d)->checker->reference || compared > PROBLEMS);
    }
}

static void assert_special_values(const operand *o) {
    double x[SPECIAL_COUNT];
    for (int k = 0; k < SPECIAL_COUNT; k++) {
        int64_t at = o->specials.first + k * o->specials.step;
        assert_in_range(at, 0, qb_element_count(&o->tensor) - 1);
        read_initial(o, &o->tensor, (chunk){at, 1}, &x[k]);
    }
    assert_true(x[SPECIAL_INFINITY] == INFINITY && x[SPECIAL_MINUS_INFINITY] == -INFINITY);
    assert_true(isnan(x[SPECIAL_NAN]) && isnan(x[SPECIAL_SIGNALLING_NAN]));
    assert_true(x[SPECIAL_MINUS_ZERO] == 0 && signbit(x[SPECIAL_MINUS_ZERO]));
}

static void every_driver_feeds_special_values(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const driver *const *d = drivers; *d; d++) {
        int fed = 0;
        for (int n = 0; n < 100 * PROBLEMS && fed < 5; n++) {
            problem p;
            plan pl;
            draw_problem(random, FIRST_USUAL_COST, *d, &p);
            plan_make(&pl, &p);
            tensor_buffers w = {&pl, *state};
            assert_true(fill_parameters(&w) && fill_tensors(&w, (filling){1, DATA_FULL_RANGE}));
            if (pl.operands[0].specials.step > 0) {
                assert_special_values(pl.operands);
                fed++;
            }
        }
        assert_int_equal(fed, 5);
    }
}

/* A checker for which every element is 5, and whose fast path has the answer that a test plants. */
static interval planted;

static void expect_planted(const plan *pl, const operand *output, chunk part, interval *expected) {
    (void)pl, (void)output;
    for (int i = 0; i < part.count; i++)
        expected[i] = planted;
}

static double five(const plan *pl, const operand *output, int64_t index) {
    (void)pl, (void)output, (void)index;
    return 5;
}

static explanation explain(void *context, symptom kind, const mismatch *wrong) {
    (void)kind, (void)wrong;
    return *(explanation *)context;
}

/* The judge's report on a kernel that writes `got`, or NULL if it finds no fault. */
static char *report_on(buffer_cache *memory, interval fast, double got, explanation explained) {
    problem p;
    plan pl;
    assert_true(problem_parse(&p, "eltwise 4", NULL));
    plan_make(&pl, &p);
    pl.checker = &(checker){pl.checker->fill_spec, .expect = expect_planted, .reference = five};
    tensor_buffers w = {&pl, memory};
    fill_and_prepare(&w, 0);
    qb_tensor *dst = qb_find(&pl.op, QB_DST, 0);
    uint32_t code;
    type_encode(dst->type, &got, 1, &code);
    set_every_element(dst, dst->data, code);
    planted = fast;
    check_totals found = {.report = g_string_new(""), .known_report = g_string_new("")};
    judge(&w, (known_issue_filter){explain, &explained}, &found);
    g_string_free(found.known_report, true);
    return g_string_free(found.report, found.faults == 0);
}

static void a_report_gives_the_value_of_the_plain_loop(void **state) {
    assert_null(report_on(*state, around(5.125, 1), 6, EXPLAINED_NOT));
    g_autofree char *report = report_on(*state, around(5.125, 1), 9, EXPLAINED_NOT);
    assert_non_null(strstr(report, "4 of 4 elements of dst are wrong"));
    assert_non_null(strstr(report, "got 9, right 5, accepted [4.125, 6.125]"));
}

static void a_wrong_fast_path_fails_without_blaming_the_library(void **state) {
    const struct {
        double fast, got;
        explanation explained;
    } cases[] = {{8, 5, EXPLAINED_NOT},      /* the library is right */
                 {8, 2, EXPLAINED_NOT},      /* both are wrong */
                 {5.75, 4.5, EXPLAINED_NOT}, /* the library is within the bound */
                 {8, 2, EXPLAINED_AWAY}};    /* no known issue excuses qbench */
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *report =
            report_on(*state, around(cases[i].fast, 1), cases[i].got, cases[i].explained);
        assert_non_null(report);
        assert_non_null(strstr(report, "qbench has a bug"));
        assert_null(strstr(report, "are wrong"));
    }
}

static void a_wrong_element_is_found_beyond_the_first_slab(void **state) {
    problem p;
    plan pl;
    assert_true(problem_parse(&p, "inner-product mb1500ic2oc1500", NULL));
    plan_make(&pl, &p);
    tensor_buffers w = {&pl, *state};
    fill_and_prepare(&w, 0);
    const operand *dst = plan_find(&pl, QB_DST, 0);
    int64_t elements = qb_element_count(&dst->tensor);
    assert_true(elements > SLAB);
    float *got = dst->tensor.data;
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        interval expected[CHUNK];
        chunk part = nth_chunk(elements, n);
        pl.checker->expect(&pl, dst, part, expected);
        for (int i = 0; i < part.count; i++)
            got[part.first + i] = (float)expected[i].value;
    }
    got[7] += 1;
    got[elements - 1] += 1;
    g_autoptr(GString) report = g_string_new("");
    judge(&w, (known_issue_filter){explain, &(explanation){EXPLAINED_NOT}},
          &(check_totals){.report = report});
    assert_non_null(strstr(report->str, "2 of 2250000 elements of dst are wrong"));
    assert_true(strstr(report->str, "dst[0,7]") && strstr(report->str, "dst[1499,1499]"));
}

static qb_status write_fives(void *kernel, qb_text *reason) {
    (void)reason;
    const qb_tensor *dst = kernel;
    for (int64_t i = 0; i < qb_element_count(dst); i++)
        ((float *)dst->data)[i] = 5;
    return QB_OK;
}

static void a_sweep_does_not_blame_the_library_either(void **state) {
    problem p;
    plan pl;
    assert_true(problem_parse(&p, "eltwise 4", NULL));
    plan_make(&pl, &p);
    pl.checker = &(checker){pl.checker->fill_spec, .expect = expect_planted, .reference = five};
    fill_and_prepare(&(tensor_buffers){&pl, *state}, 0);
    sweep_kernel k = {&pl,
                      &(qb_backend){.execute = write_fives},
                      qb_find(&pl.op, QB_DST, 0),
                      {explain, &(explanation){EXPLAINED_NOT}}};
    band bands[MAX_JOB_BANDS];
    qb_text reason;
    const uint64_t code_of_one = 0x3f800000;
    planted = around(5, 1);
    assert_true(sweep_codes(&k, code_of_one, 4, 1, bands, &(size_t){0}, &reason));
    planted = around(8, 1);
    assert_false(sweep_codes(&k, code_of_one, 4, 1, bands, &(size_t){0}, &reason));
    assert_non_null(strstr(reason.text, "qbench has a bug"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_paths_agree_with_the_plain_loops),
        cmocka_unit_test(every_driver_feeds_special_values),
        cmocka_unit_test(a_wrong_element_is_found_beyond_the_first_slab),
        cmocka_unit_test(a_report_gives_the_value_of_the_plain_loop),
        cmocka_unit_test(a_wrong_fast_path_fails_without_blaming_the_library),
        cmocka_unit_test(a_sweep_does_not_blame_the_library_either)};
    return cmocka_run_group_tests(tests, make_cache, free_cache);
}
