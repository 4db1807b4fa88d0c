/* The harness must serve a driver that it has never seen. This program replaces the list of drivers
 * by one that is unlike the real ones: it has --alg without --alpha, --bia-dt
 * without --dir, two sources, a role of its own, and its output channels last. */
#include "drivers/common/fields.h"
#include "harness/input/benchdnn/words.h"
#include "harness/input/verbose/log.h"

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>

enum { NEW_ROLE = QB_INPUT_SCALE + 1, PARAMETERS = 12 };

typedef struct {
    int algorithm;
    qb_type type, bias_type;
    tag layout;
} stub;

static const field fields[] = {DIMS_FIELD,
                               {"alg", &choice_value, OWN(stub, algorithm), "one", "",
                                .choices = (const char *const[]){"one", "two", NULL}},
                               {"dt", &data_type_value, OWN(stub, type), "f32", ""},
                               {"bia-dt", &data_type_value, OWN(stub, bias_type), "undef", ""},
                               {"tag", &tag_value, OWN(stub, layout), "abx", ""},
                               QUANTIZER_FIELDS,
                               POST_OPS_FIELD(0),
                               COMMON_FIELDS,
                               {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC},
                                        {"src1", QB_SRC, 1},
                                        {"wei", QB_WEIGHTS},
                                        {"dst", QB_DST, 0, "diff_dst", "dt", "tag"},
                                        {"count", (qb_role)NEW_ROLE},
                                        {0}};

static void plan_stub(plan *pl) {
    const shape *dims = &pl->problem->dims;
    plan_quantizers(pl, QB_SRC, dims);
    plan_quantizers(pl, QB_SRC1, dims);
    plan_quantizers(pl, QB_WEIGHTS, dims);
    for (int i = 0; i < 2; i++)
        plan_output(pl, (qb_role)NEW_ROLE, i, QB_F32, dims, &(tag){"abx"}, NO_PLACE);
    for (int i = 0; i < PARAMETERS; i++)
        plan_parameter(pl, "p", i);
}

static int last_dim_is_oc(const problem *p, qb_role tensor, int policy) {
    return policy == PER_OC ? 1 << (p->dims.rank - 1) : usual_policy_mask(p, tensor, policy);
}

static const driver stub_driver = {.name = "stub",
                                   .fields = fields,
                                   .tensors = tensors,
                                   .plan = plan_stub,
                                   .syntax = &(const driver_syntax){"", .log_names = "stub_v2"},
                                   .policy_mask = last_dim_is_oc};

const driver *const drivers[] = {&stub_driver, NULL};

static void lists(const char *line, const char *expected) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(problem_list) list = list_new();
    assert_true(read_words(words, list, NULL));
    assert_int_equal(list->entries->len, 1);
    assert_string_equal(list_at(list, 0)->text, expected);
}

static void no_option_is_taken_for_another_drivers(void **state) {
    (void)state;
    lists("--stub --alg=two 4", "stub --alg=two 4");
    lists("--stub --bia_dt=bf16 4", "stub --bia-dt=bf16 4");
    lists("--benchdnn=2 --stub 4", "stub 4");
}

static void a_policy_has_one_spelling(void **state) {
    (void)state;
    lists("--stub --attr-scales=src:7 2x3x4", "stub --attr-scales=src:per_tensor 2x3x4");
    lists("--stub --attr-scales=wei:4 2x3x4", "stub --attr-scales=wei:per_oc 2x3x4");
    lists("--stub --attr-scales=wei:1 2x3x4", "stub --attr-scales=wei:per_dim_0 2x3x4");
}

static void the_plan_follows_the_table(void **state) {
    (void)state;
    static problem p;
    static plan pl;
    assert_true(problem_parse(&p, "stub --attr-scales=wei:per_oc+src1:common:2 2x3x4", NULL));
    plan_make(&pl, &p);
    assert_int_equal(pl.state, PLAN_READY);
    assert_int_equal(plan_find(&pl, QB_SCALES, QB_WEIGHTS)->tensor.mask, 4);
    assert_string_equal(operand_name(plan_find(&pl, QB_SCALES, QB_SRC1)).text, "src1_scales");
    assert_string_equal(operand_name(plan_find(&pl, (qb_role)NEW_ROLE, 1)).text, "count1");
    assert_int_equal(pl.op.parameter_count, PARAMETERS);
}

static void logs_are_read_by_the_table(void **state) {
    (void)state;
    char text[] =
        "onednn_verbose,exec,cpu,stub_v2,any,undef,diff_dst_f8_e4m3::blocked:ba:f0,,alg:two,2x3,1\n"
        "onednn_verbose,exec,cpu,stub,any,undef,diff_dst:f8_e4m3::blocked:ba::f0,,alg:two,2x3,1\n";
    FILE *in = fmemopen(text, strlen(text), "r");
    g_autoptr(verbose_log) log = verbose_log_new();
    assert_true(verbose_log_read(log, in, "log", NULL));
    fclose(in);
    const call_count *count =
        g_hash_table_lookup(log->problems, "stub --alg=two --dt=f8_e4m3 --tag=ba 2x3");
    assert_true(count && count->calls == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_option_is_taken_for_another_drivers),
                                       cmocka_unit_test(a_policy_has_one_spelling),
                                       cmocka_unit_test(the_plan_follows_the_table),
                                       cmocka_unit_test(logs_are_read_by_the_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
