/* From flags and benchdnn's words to problems. */
#include "harness/fuzz/draw.h"
#include "harness/input/benchdnn/words.h"

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>

/* The problems of a command line, a line each; or the error. */
static char *listing(const char *line) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(problem_list) list = list_new();
    g_autoptr(GError) error = NULL;
    if (!read_words(words, list, &error))
        return g_strconcat("error: ", error->message, NULL);
    GString *out = g_string_new("");
    for (guint i = 0; i < list->entries->len; i++)
        g_string_append_printf(out, "%s%s%s%s", i ? "\n" : "", list_at(list, i)->text,
                               *list_at(list, i)->name ? " # " : "", list_at(list, i)->name);
    return g_string_free(out, false);
}

static void lists(const char *line, const char *expected) {
    g_autofree char *got = listing(line);
    assert_string_equal(got, expected);
}

static void refuses(const char *line, const char *cause) {
    g_autofree char *got = listing(line);
    if (!g_str_has_prefix(got, "error: ") || !strstr(got, cause))
        fail_msg("%s gives\n%s\nand not the error '%s'", line, got, cause);
}

/* The plans are compared, and not the texts alone, so a value that printing loses shows too. */
static void assert_same_meaning(const problem *a, const problem *b) {
    static plan x, y;
    plan_make(&x, a);
    plan_make(&y, b);
#define ALIKE(member) assert_memory_equal(&x.member, &y.member, sizeof x.member)
#define EQUAL(member) assert_true(x.member == y.member)
    EQUAL(state), EQUAL(op.direction), EQUAL(op.in_place), EQUAL(op.fpmath), EQUAL(op.tensor_count);
    EQUAL(op.fpmath_on_integers), EQUAL(op.accumulation), EQUAL(op.user_scratchpad);
    EQUAL(op.deterministic), EQUAL(op.post_op_count), EQUAL(op.parameter_count);
    ALIKE(op.function);
    for (int i = 0; i < x.op.tensor_count; i++) {
        EQUAL(tensors[i]->role), EQUAL(tensors[i]->type), EQUAL(tensors[i]->mask);
        EQUAL(tensors[i]->size), EQUAL(tensors[i]->layout.offset);
        ALIKE(tensors[i]->dims), ALIKE(tensors[i]->groups), ALIKE(tensors[i]->layout.strides);
        assert_string_equal(x.tensors[i]->tag, y.tensors[i]->tag);
        if (x.op.scales && x.tensors[i]->role == QB_SRC)
            EQUAL(op.scales[i]);
    }
    for (int i = 0; i < x.op.post_op_count; i++)
        ALIKE(post_ops[i][0]);
    for (int i = 0; i < x.op.parameter_count; i++)
        EQUAL(parameters[i].value);
    for (qb_role role = QB_SRC; role <= QB_DST; role++) {
        EQUAL(problem->scales.of[role].value);
        EQUAL(problem->zero_points.of[role].value);
    }
}

static void canonical_text_parses_back(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(GString) text = g_string_new("");
    static problem drawn, parsed;
    for (const driver *const *d = drivers; *d; d++)
        for (int i = 0; i < 500; i++) {
            draw_problem(random, FIRST_USUAL_COST, *d, &drawn);
            problem_print(&drawn, g_string_truncate(text, 0));
            assert_true(problem_parse(&parsed, text->str, NULL));
            assert_same_meaning(&drawn, &parsed);
            lists(text->str, text->str);
        }
    const char *with_words = "sum --impl=jit+gemm --skip-impl=ref --unhonoured=engine:gpu 4";
    lists(with_words, with_words);
}

static void flags_come_in_any_order(void **state) {
    (void)state;
    lists("8x64 --sdt=u8:s8 --driver=SUM --name=skip", "sum --sdt=u8:s8 8x64 # skip");
    lists("--dims=2x3,4 --driver=eltwise --ALG=Tanh",
          "eltwise --alg=tanh 2x3\neltwise --alg=tanh 4");
    lists("--driver=sum --ddt=s8 2 --ddt=u8 3 --scales=2",
          "sum --ddt=s8 --scales=2 2\nsum --ddt=u8 --scales=2 3");
    lists("--driver sum --ddt s8 --inplace 8", "sum --ddt=s8 --inplace=true 8");
    lists("--driver=ip --bia-dt=bf16 ic1oc1", "inner-product --bia-dt=bf16 mb2ic1oc1");
    lists("--driver=eltwise --alg=hardswish 4", "eltwise --alg=hardswish 4");
}

static void benchdnn_lines_go_left_to_right(void **state) {
    (void)state;
    lists("--mode=C -v1 --ip --dir=FWD_I mb1ic2iw2oc1", "inner-product --dir=FWD_I mb1ic2iw2oc1");
    lists("--sum 2 --ddt=s8,u8 --inplace=true 3_n\"a:b*2\" --ddt= 4 --reset 5nx",
          "sum 2\nsum --ddt=s8 --inplace=true 3 # a:b*2\nsum --ddt=u8 --inplace=true 3 # a:b*2\n"
          "sum --inplace=true 4\nsum 5 # x");
    lists("--eltwise --tag=axb --mb=0,7 2x3x4 2x3",
          "eltwise --tag=acb 2x3x4\neltwise --tag=acb 7x3x4\neltwise 2x3\neltwise 7x3");
    lists("--reorder --attr-scales=,src:common:2 4",
          "quantize 4\nquantize --attr-scales=src:common:2 4");
    lists("--ip --bia-dt=bf16 --dir=FWD_B,FWD_D ic1oc1",
          "inner-product mb2ic1oc1\ninner-product --dir=FWD_D --bia-dt=bf16 mb2ic1oc1");
    lists("--sum --match=a+b\\|^--sum.3$ 1na+b 2naab 3 --reset 4", "sum 1 # a+b\nsum 3\nsum 4");
    lists("--sum --impl=jit --skip-impl='ref,gemm' 1", "sum --skip-impl=ref+gemm 1");
}

static void what_cannot_be_honoured_is_marked(void **state) {
    (void)state;
    lists("--engine=gpu --sum --reset 1 --engine=cpu 2", "sum --unhonoured=engine:gpu 1\nsum 2");
    lists("--eltwise --attr-dropout=0.5:7,0 4",
          "eltwise --unhonoured=attr-dropout:0.5:7 4\neltwise 4");
    lists("--engine=gpu --reorder --cross-engine=cpu2gpu,none 4",
          "quantize --unhonoured=cross-engine:cpu2gpu 4\nquantize --unhonoured=engine:gpu 4");
}

static void the_2x_spelling_keeps_its_meaning(void **state) {
    (void)state;
    lists("--eltwise --alpha=6 --alg=brelu,logsigmoid 4",
          "eltwise --alg=clip --beta=6 4\neltwise --alg=soft_relu --alpha=-1 4");
    lists("--eltwise --alg=srelu,hardswish 4",
          "eltwise --alg=soft_relu --alpha=1 4\n"
          "eltwise --alg=hardswish --alpha=0.16666667 --beta=0.5 4");
    lists("--benchdnn=3 --eltwise --alg=hardswish 4", "eltwise --alg=hardswish 4");
    lists("--eltwise --alg=soft_relu --alpha=3 4", "eltwise --alg=soft_relu --alpha=3 4");
    lists("--benchdnn=2 --eltwise --alg=soft_relu --alpha=3 --beta=0 4",
          "eltwise --alg=soft_relu --alpha=1 4");
    lists("--benchdnn=2 --eltwise --beta=0 4",
          "eltwise 4\neltwise --alpha=0.25 4\neltwise --alpha=-0.25 4");
    lists("--reorder --attr-oscale=common:0*,per_dim_0:2 --def-scales=1,4 4",
          "quantize 4\nquantize --attr-scales=src:common:4 4\nquantize --attr-scales=src:per_dim_0 "
          "4");
    lists("--reorder --attr-zero-points=src:common:-1*+dst:per_dim_0:2 4",
          "quantize --attr-zero-points=src:common:-1+dst:per_dim_0 4");
    lists("--ip --cfg=u8s8s32 --attr-oscale=common:2 --attr-post-ops='sum;brelu:6:0:3' ic1oc1",
          "inner-product --dt=u8:s8:s32 --attr-scales=wei:common:2 "
          "--attr-post-ops=sum+clip:0:6+linear:3 mb2ic1oc1");
    lists("--benchdnn=3 --ip --attr-post-ops=linear:2:1:3 ic1oc1",
          "inner-product --attr-post-ops=linear:2:1 mb2ic1oc1");
    lists("--ip --cfg=bf16bf16bf16,bf16bf16f32 ic1oc1",
          "inner-product --dt=bf16 --bia-dt=bf16 mb2ic1oc1\ninner-product --dt=bf16:bf16:f32 "
          "mb2ic1oc1");
}

static void matmul_options_keep_their_meaning(void **state) {
    (void)state;
    lists("--matmul --bia_dt=undef,f32 --bia_mask=1,2 2x3:3x4",
          "matmul 2x3:3x4\nmatmul --bia-dt=f32 --bia_mask=1 2x3:3x4\nmatmul --bia-dt=f32 2x3:3x4");
    lists(
        "--matmul --attr-scales=wei:per_dim_1,wei:2 --attr-post-ops=add:f32:per_dim_1 2x3x4:2x4x5",
        "matmul --attr-scales=wei:per_oc --attr-post-ops=add:f32:per_oc 2x3x4:2x4x5\n"
        "matmul --attr-scales=wei:per_dim_1 --attr-post-ops=add:f32:per_oc 2x3x4:2x4x5");
    lists("--matmul --cfg=u8s8s8 --attr-oscale=per_oc:2* 2x3x4:2x4x5:2x3x5",
          "matmul --dt=u8:s8:s8 --attr-scales=wei:per_oc 2x3x4:2x4x5");
    lists("--matmul --runtime_mb=true --runtime_k=false,true mb2m3n5k4n\"fc\"",
          "matmul --runtime_dims_masks=1:1 2x3x4:2x4x5 # fc\n"
          "matmul --runtime_dims_masks=5:3 2x3x4:2x4x5 # fc");
    lists("--matmul --runtime_m=true --runtime_n=true k4_m3_n5",
          "matmul --runtime_dims_masks=1:2 3x4:4x5");
    lists("--matmul --attr-post-ops=sum:2:u8+add:f32:per_dim_023:abx+mul:s8:per_spatial "
          "2x2x3x4:2x2x4x5",
          "matmul --attr-post-ops=sum:2:0:u8+add:f32:13:abx+mul:s8:12 2x2x3x4:2x2x4x5");
    refuses("--matmul m3n5", "not the sizes of src and of the weights");
}

static void convolution_options_keep_their_meaning(void **state) {
    (void)state;
    lists("--conv --cfg=f32bf16bf16,bf16bf16u8,f16f16f32,f16f16s8 ic1oc1iw1kw1",
          "convolution --dt=f32:bf16:bf16 --bia-dt=bf16 mb2ic1oc1iw1kw1\n"
          "convolution --dt=bf16:bf16:u8 mb2ic1oc1iw1kw1\n"
          "convolution --dt=f16:f16:f32 mb2ic1oc1iw1kw1\n"
          "convolution --dt=f16:f16:s8 --bia-dt=f16 mb2ic1oc1iw1kw1");
    lists("--conv --cfg=f32_wino --alg=WINO,convolution_auto ic1oc1iw3kw3",
          "convolution --alg=wino mb2ic1oc1iw3kw3\nconvolution --alg=auto mb2ic1oc1iw3kw3");
    lists("--deconv --attr-scales=wei:3 g2ic2oc2ih4oh8kh3phdh1",
          "deconvolution --attr-scales=wei:per_oc g2mb2ic2oc2ih4kh3dh1");
    /* A pattern sees the sizes as benchdnn prints them, and what it drops need not be valid. */
    lists("--conv --stag=nhwc --match=.ic3ih8iw6oc4oh3ow4kh3kw3sh2sw1ph0pw0$ ic3oc4ih8kh3sh2iw6kw3 "
          "ic3oc4iw6kw3",
          "convolution --stag=acdb mb2ic3oc4ih8kh3sh2iw6kw3");
    lists("--conv --match=g2mb1ic2id5oc4od3kd2pd0dd1$ g2mb1ic2oc4id5kd2dd1",
          "convolution g2mb1ic2oc4id5kd2dd1");
}

static void what_the_layers_lack_is_marked(void **state) {
    (void)state;
    lists("--matmul --grouped=0:2:1+3 4x8:2x8x5",
          "matmul --unhonoured=grouped:0:2:1+3 1x4x8:2x8x5");
    refuses("--matmul 4x8:2x8x5", "equally many dimensions");
    lists("--matmul --encoding=csr+0.9:: 1x1:1x1",
          "matmul --unhonoured=encoding:csr+0.9:: 1x1:1x1");
    lists("--matmul --attr-scales=dst:mx:e8m0:1x32 1x1:1x32",
          "matmul --unhonoured=attr-scales:dst:mx:e8m0:1x32 1x1:1x32");
    lists("--matmul --attr-post-ops=relu+select:f32.per_oc.ba:common 2x2:2x2",
          "matmul --attr-post-ops=relu+select:f32:per_oc:ba 2x2:2x2");
    lists("--pool iw11kw11_ic5_iw15kw3pw1pw1_niw1", "pooling mb2ic5iw15kw3pw1 # iw1");
    lists("--pool ic8ih9kh3_dh2dw2", "pooling mb2ic8ih9kh3dh2");
    refuses("--pool ic8ih9kh3_dh2dw21", "give both iw and kw");
    lists("--bnorm --dir=BWD_WB --flags=S ic3", "batch-norm --dir=BWD_DW --flags=CH mb2ic3");
    lists("--matmul --attr-post-ops=select:f32:per_oc 2x2:2x2",
          "matmul --attr-post-ops=select:f32 2x2:2x2");
    lists("matmul --attr-post-ops=select:f32:per_oc 2x2:2x2",
          "matmul --attr-post-ops=select:f32:per_oc 2x2:2x2");
    lists("--conv --attr-scales=attr_post_op_dw_wei:per_oc --attr-post-ops=dw:k3s1p1 ic1oc1ih1kh1",
          "convolution --unhonoured=attr-post-ops:dw:k3s1p1 mb2ic1oc1ih1kh1");
}

static void mistakes_name_their_cause(void **state) {
    (void)state;
    refuses("--driver=sum", "no problem is given");
    refuses("8x8", "give --driver");
    refuses("--driver=gru 8", "unknown driver 'gru'");
    refuses("--sum --dtd=s8 8", "did you mean 'ddt'");
    refuses("--sum --ddt=s9 8", "ddt: unknown data type 's9'");
    refuses("--sum --ddt --reset 8", "--ddt needs a value");
    refuses("--sum --ddt=s8, u8 8", "a space after a comma");
    refuses("--sum -ddt=s8 8", "two dashes");
    refuses("--engine=tpu --sum 8", "engine: 'tpu' is not one of its values");
    refuses("--sum inputs/sum.lua", "give --batch=inputs/sum.lua");
    refuses("--sum nonsense", "neither an option nor sizes");
    refuses("--sum onednn_verbose,info", "qbench import");
    refuses("--gru mb1ic2", "--gru is unknown");
    refuses("--sum --cfg=f32 8", "unknown option 'cfg'");
    refuses("--sum --scales=1:2:3 8", "one for each of 2 inputs");
    refuses("--sum --match=\\( 8", "match: ");
    refuses("--sum 8 --ddt=s8", "--ddt=s8 would change nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(canonical_text_parses_back),
                                       cmocka_unit_test(flags_come_in_any_order),
                                       cmocka_unit_test(benchdnn_lines_go_left_to_right),
                                       cmocka_unit_test(what_cannot_be_honoured_is_marked),
                                       cmocka_unit_test(the_2x_spelling_keeps_its_meaning),
                                       cmocka_unit_test(matmul_options_keep_their_meaning),
                                       cmocka_unit_test(convolution_options_keep_their_meaning),
                                       cmocka_unit_test(what_the_layers_lack_is_marked),
                                       cmocka_unit_test(mistakes_name_their_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
