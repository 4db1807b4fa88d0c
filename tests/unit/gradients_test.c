/* The plain loops of the drivers that work on groups and on planes: forward against values worked
 * out by hand, and backward against difference quotients of the forward pass. A library cannot
 * vouch for a backward pass, since it may share a mistake in the formula. */
#include "harness/data/checker.h"
#include "harness/problem/driver.h"
#undef fail
#include "intervals.h"

enum { MAX_ELEMENTS_HERE = 256, ROLES = QB_INPUT_SCALE + 1 };

/* Row-major f32 values, by role. The two passes of a problem share them. */
typedef struct {
    float of[ROLES][MAX_ELEMENTS_HERE];
} arrays;

typedef struct {
    problem problem;
    plan plan;
} planned;

static plan *plan_over(planned *p, const char *text, const char *pass, const arrays *data) {
    if (!problem_parse(&p->problem, text, NULL) ||
        (pass && !problem_set(&p->problem, "dir", pass, NULL)))
        fail_msg("cannot read %s", text);
    plan *pl = &p->plan;
    plan_make(pl, &p->problem);
    assert_int_equal(pl->state, PLAN_READY);
    for (operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++) {
        assert_true(qb_element_count(&o->tensor) <= MAX_ELEMENTS_HERE);
        o->initial = data->of[o->tensor.role];
    }
    return pl;
}

static int count_of(const plan *pl, qb_role role) {
    return plan_find(pl, role, 0) ? (int)qb_element_count(qb_find(&pl->op, role, 0)) : 0;
}

static double result(const plan *pl, qb_role role, int index) {
    return pl->checker->reference(pl, plan_find(pl, role, 0), index);
}

#define LIST(...) ((const double[]){__VA_ARGS__, NAN})

static void gives(const char *text, const double *src, qb_role role, const double *expected) {
    static arrays data;
    static planned p;
    for (int i = 0; !isnan(src[i]); i++)
        data.of[QB_SRC][i] = (float)src[i];
    const plan *pl = plan_over(&p, text, NULL, &data);
    int i = 0;
    for (; !isnan(expected[i]); i++)
        if (!(fabs(result(pl, role, i) - expected[i]) < 1e-12))
            fail_msg("%s: element %d is %.17g, not %.17g", text, i, result(pl, role, i),
                     expected[i]);
    assert_int_equal(i, count_of(pl, role));
}

static void normalizations_differ_in_their_groups(void **state) {
    (void)state;
    const double *src = LIST(1, 3, 2, 6, 5, 7, 0, 8);
    gives("layer-norm 2x2x2", src, QB_MEAN, LIST(2, 4, 6, 4));
    gives("layer-norm 2x2x2", src, QB_VARIANCE, LIST(1, 4, 1, 16));
    gives("layer-norm --flags=M 2x2x2", src, QB_VARIANCE, LIST(5, 20, 37, 32));
    gives("layer-norm --eps=3 1x2", src, QB_DST, LIST(-0.5, 0.5));
    gives("batch-norm mb2ic2iw2", src, QB_MEAN, LIST(4, 4));
    gives("batch-norm mb2ic2iw2", src, QB_VARIANCE, LIST(5, 10));
    gives("batch-norm --flags=R mb1ic1iw2eps3", src, QB_DST, LIST(0, 0.5));
    gives("group-norm g1mb2ic2iw2", src, QB_MEAN, LIST(3, 5));
    gives("group-norm g2mb1ic4iw2", src, QB_VARIANCE, LIST(3.5, 9.5));
}

static void padding_counts_only_in_a_divisor(void **state) {
    (void)state;
    const double *src = LIST(-6, -3, -9, -12);
    gives("pooling mb1ic1iw4kw3sw2pw1", src, QB_DST, LIST(-3, -3));
    gives("pooling --alg=avg_p mb1ic1iw4kw3sw2pw1", src, QB_DST, LIST(-3, -8));
    gives("pooling --alg=avg_np mb1ic1iw4kw3sw2pw1", src, QB_DST, LIST(-4.5, -8));
    gives("pooling --alg=avg_p mb1ic1iw4kw2dw1", src, QB_DST, LIST(-7.5, -7.5));
    gives("pooling mb1ic1ih2kh2iw2kw1", src, QB_DST, LIST(-6, -3));
}

static void resampling_aligns_the_centres(void **state) {
    (void)state;
    const double *src = LIST(0, 4, 8, 12, 16, 20, 24, 28);
    gives("resampling mb1ic1iw8ow4", src, QB_DST, LIST(4, 12, 20, 28));
    gives("resampling mb1ic1iw2ow5", src, QB_DST, LIST(0, 0, 4, 4, 4));
    gives("resampling --alg=linear mb1ic1iw2ow4", src, QB_DST, LIST(0, 1, 3, 4));
    gives("resampling --alg=linear mb1ic1ih2iw2oh1ow4", src, QB_DST, LIST(4, 5, 7, 8));
}

static void reductions_cover_the_dims_of_one(void **state) {
    (void)state;
    const double *src = LIST(3, -4, -5, 12);
    gives("reduction 2x2:1x2", src, QB_DST, LIST(-2, 8));
    gives("reduction --alg=mean 2x2:2x1", src, QB_DST, LIST(-0.5, 3.5));
    gives("reduction --alg=mul 2x2:1x1", src, QB_DST, LIST(720));
    gives("reduction --alg=min 2x2:2x1", src, QB_DST, LIST(-4, -5));
    gives("reduction --alg=max 2x2:2x1", src, QB_DST, LIST(3, 12));
    gives("reduction --alg=norm_lp_max --p=2 --eps=36 2x2:2x1", src, QB_DST, LIST(6, 13));
    gives("reduction --alg=norm_lp_sum --p=2 --eps=56 2x2:2x1", src, QB_DST, LIST(9, 15));
    gives("reduction --alg=norm_lp_power_p_max --eps=8 2x2:2x1", src, QB_DST, LIST(8, 17));
    gives("reduction --alg=norm_lp_power_p_sum --p=3 --eps=1 2x2:2x1", src, QB_DST, LIST(92, 1854));
}

/* The sum of diff_dst times dst, whose derivatives the backward pass gives. */
static double loss(const plan *forward, const arrays *data) {
    double sum = 0;
    for (int i = 0; i < count_of(forward, QB_DST); i++)
        sum += data->of[QB_DIFF_DST][i] * result(forward, QB_DST, i);
    return sum;
}

static double slope(const plan *forward, arrays *data, float *x) {
    const float middle = *x, ends[] = {middle - 0x1p-16F, middle + 0x1p-16F};
    double losses[2];
    for (int side = 0; side < 2; side++) {
        *x = ends[side];
        losses[side] = loss(forward, data);
    }
    *x = middle;
    return (losses[1] - losses[0]) / ((double)ends[1] - ends[0]);
}

static void has_true_gradients(GRand *random, const char *text, const char *pass, int outputs) {
    static const qb_role pairs[][2] = {{QB_SRC, QB_DIFF_SRC},
                                       {QB_WEIGHTS, QB_DIFF_WEIGHTS},
                                       {QB_GAMMA, QB_DIFF_GAMMA},
                                       {QB_BETA, QB_DIFF_BETA}};
    static arrays data;
    static planned both[2];
    for (int role = 0; role < ROLES; role++)
        for (int i = 0; i < MAX_ELEMENTS_HERE; i++)
            data.of[role][i] = random_float(random, role == QB_VARIANCE ? 0.5 : -1, 2);
    const plan *forward = plan_over(&both[0], text, "FWD_D", &data),
               *backward = plan_over(&both[1], text, pass, &data);
    for (qb_role role = QB_MEAN; role <= QB_VARIANCE; role++)
        for (int i = 0; i < count_of(forward, role) && qb_find(&forward->op, role, 0)->is_output;
             i++)
            data.of[role][i] = (float)result(forward, role, i);
    for (size_t k = 0; k < G_N_ELEMENTS(pairs); k++) {
        outputs -= count_of(backward, pairs[k][1]) > 0;
        for (int i = 0; i < count_of(backward, pairs[k][1]); i++) {
            double got = result(backward, pairs[k][1], i),
                   right = slope(forward, &data, &data.of[pairs[k][0]][i]);
            if (!(fabs(got - right) < 1e-5 * (1 + fabs(right))))
                fail_msg("%s: %s[%d] is %g, but the slope is %g", text,
                         operand_name(plan_find(backward, pairs[k][1], 0)).text, i, got, right);
        }
    }
    assert_int_equal(outputs, 0);
}

static void backward_is_the_gradient_of_forward(void **state) {
    static const struct {
        const char *text;
        int outputs;
    } problems[] = {{"layer-norm 3x5", 1},
                    {"layer-norm --flags=CH 2x3x5", 3},
                    {"layer-norm --flags=GCH 3x5", 3},
                    {"layer-norm --flags=M 3x4", 1},
                    {"layer-norm --flags=CHM 3x4", 3},
                    {"layer-norm --flags=GCM 3x4", 2},
                    {"batch-norm --flags=CH mb3ic2iw4", 3},
                    {"batch-norm --flags=CHR mb3ic2ih2iw3", 3},
                    {"batch-norm --flags=GCHR mb3ic4", 3},
                    {"group-norm --flags=CH g2mb2ic6iw3", 3},
                    {"group-norm --flags=GH g3mb2ic6", 2},
                    {"prelu 2x3x4:1x3x1", 2},
                    {"prelu 2x3x4:2x1x4", 2},
                    {"pooling mb2ic2ih5kh3sh2ph1iw4kw2", 1},
                    {"pooling --alg=avg_p mb1ic2id3kd2dd1pd1", 1},
                    {"pooling --alg=avg_np mb1ic2ih5kh3sh2ph2iw6kw2sw3", 1},
                    {"resampling mb2ic2ih3iw5oh7ow2", 1},
                    {"resampling --alg=linear mb1ic2id2ih3iw5od3oh7ow2", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        const char *text = problems[i].text;
        bool has_planes = g_str_has_prefix(text, "pooling") || g_str_has_prefix(text, "resampling");
        has_true_gradients(*state, text, has_planes ? "BWD_D" : "BWD_DW", problems[i].outputs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(normalizations_differ_in_their_groups),
                                       cmocka_unit_test(padding_counts_only_in_a_divisor),
                                       cmocka_unit_test(resampling_aligns_the_centres),
                                       cmocka_unit_test(reductions_cover_the_dims_of_one),
                                       cmocka_unit_test(backward_is_the_gradient_of_forward)};
    return cmocka_run_group_tests(tests, seed_random, free_random);
}
