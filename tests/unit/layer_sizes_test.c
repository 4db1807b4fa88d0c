/* The sizes of matmul, convolution and deconvolution: what a text means, what is deduced, how it is
 * printed, and what is refused. */
#include "harness/problem/driver.h"

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>

static problem p;
static plan pl;

static void parse(const char *text) {
    g_autoptr(GError) error = NULL;
    if (!problem_parse(&p, text, &error))
        fail_msg("%s: %s", text, error->message);
    plan_make(&pl, &p);
}

/* `meaning` has the dims of the first three tensors, and then the left and right padding of each
 * spatial dim. */
static void has_meaning(const char *text, const char *meaning) {
    parse(text);
    assert_int_equal(pl.state, PLAN_READY);
    g_autoptr(GString) got = g_string_new("");
    for (int i = QB_SRC; i < MIN(pl.op.tensor_count, 3); i++)
        print_numbers(g_string_append(got, i ? " " : ""), pl.tensors[i]->dims, pl.tensors[i]->rank);
    for (qb_window *w = pl.op.windows; w < pl.op.windows + QB_MAX_WINDOWS && w->taps; w++)
        g_string_append_printf(got, " %d,%d", (int)w->left_padding, (int)w->right_padding);
    assert_string_equal(got->str, meaning);
}

static void reads(const char *text, const char *printed, const char *meaning) {
    has_meaning(text, meaning);
    g_autoptr(GString) got = g_string_new("");
    problem_print(&p, got);
    assert_string_equal(strrchr(got->str, ' ') + 1, printed);
    has_meaning(got->str, meaning);
}

static void refuses(const char *text, const char *cause) {
    g_autoptr(GError) error = NULL;
    if (problem_parse(&p, text, &error) || !strstr(error->message, cause))
        fail_msg("%s gives '%s', and not '%s'", text, error ? error->message : "no error", cause);
}

static void matmul_sizes(void **state) {
    (void)state;
    reads("matmul 2x3:3x5", "2x3:3x5", "2x3 3x5 2x5");
    reads("matmul 2x3:3x5:2x5", "2x3:3x5", "2x3 3x5 2x5");
    reads("matmul 7x1x1x3:1x4x3x5", "7x1x1x3:1x4x3x5", "7x1x1x3 1x4x3x5 7x4x1x5");
    reads("matmul 1x2x0:0x0x5", "1x2x0:0x0x5", "1x2x0 0x0x5 0x2x5");
}

static void bad_matmul_sizes(void **state) {
    (void)state;
    refuses("matmul 2x3", "such as 8x16:16x4");
    refuses("matmul 2x3:3x5:2x5:2x5", "such as 8x16:16x4");
    refuses("matmul 3:3", "at least two");
    refuses("matmul 4x2x3:3x5", "equally many dimensions");
    refuses("matmul 2x3:4x5", "src has 3 columns, but the weights have 4 rows");
    refuses("matmul 2x2x3:4x3x5", "dimension 0 of src and of the weights must be equal, or 1");
    refuses("matmul 2x3:3x5:5x2", "'5x2' is not the sizes of the product");
}

static void a_convolution_deduces_its_output_or_its_padding(void **state) {
    (void)state;
    reads("conv ic3oc5iw8kw3", "mb2ic3oc5iw8kw3", "2x3x8 5x3x3 2x5x6 0,0");
    reads("conv mb1ic3oc5iw8kw3pw1sw2", "mb1ic3oc5iw8kw3sw2pw1", "1x3x8 5x3x3 1x5x4 1,0");
    reads("conv mb1ic3oc5iw8kw3dw2", "mb1ic3oc5iw8kw3dw2", "1x3x8 5x3x3 1x5x2 0,0");
    reads("conv mb1ic3oc5iw8ow8kw3", "mb1ic3oc5iw8kw3pw1", "1x3x8 5x3x3 1x5x8 1,1");
    reads("conv mb1ic3oc5iw8ow8kw4", "mb1ic3oc5iw8ow8kw4pw1", "1x3x8 5x3x4 1x5x8 1,2");
    reads("conv mb1ic3oc5iw8ow8kw3pw0", "mb1ic3oc5iw8ow8kw3pw0", "1x3x8 5x3x3 1x5x8 0,2");
    reads("conv mb1ic3oc5iw10ow5kw1sw2", "mb1ic3oc5iw10kw1sw2", "1x3x10 5x3x1 1x5x5 0,-1");
}

static void a_deconvolution_deduces_them_the_other_way_round(void **state) {
    (void)state;
    reads("deconv mb1ic3oc5iw4kw3sw2", "mb1ic3oc5iw4kw3sw2", "1x3x4 5x3x3 1x5x9 0,0");
    reads("deconv mb1ic3oc5iw4kw3dw1pw1", "mb1ic3oc5iw4kw3dw1pw1", "1x3x4 5x3x3 1x5x6 1,1");
    reads("deconv mb1ic3oc5iw4ow8kw4sw2", "mb1ic3oc5iw4kw4sw2pw1", "1x3x4 5x3x4 1x5x8 1,1");
    reads("deconv mb1ic3oc5iw4ow8kw3sw2", "mb1ic3oc5iw4ow8kw3sw2pw0", "1x3x4 5x3x3 1x5x8 0,1");
    reads("deconv mb1ic3oc5iw4ow8kw1sw2", "mb1ic3oc5iw4ow8kw1sw2pw0", "1x3x4 5x3x1 1x5x8 0,-1");
}

static void a_dim_that_is_left_out_repeats_the_one_before(void **state) {
    (void)state;
    reads("conv ic1oc1ih4kh3ph1", "mb2ic1oc1ih4kh3ph1", "2x1x4x4 1x1x3x3 2x1x4x4 1,1 1,1");
    reads("conv ic1oc1id3kd2", "mb2ic1oc1id3kd2", "2x1x3x3x3 1x1x2x2x2 2x1x2x2x2 0,0 0,0 0,0");
    reads("conv kw3iw4_kh3ih4_oc1ic1", "mb2ic1oc1ih4kh3", "2x1x4x4 1x1x3x3 2x1x2x2 0,0 0,0");
    reads("conv ic1oc1ih4kh3ph1iw4kw3", "mb2ic1oc1ih4kh3ph1iw4kw3",
          "2x1x4x4 1x1x3x3 2x1x4x2 1,1 0,0");
    /* Keys at their defaults make no dim. */
    reads("conv ic1oc1sh1dh0ph0iw4kw3", "mb2ic1oc1iw4kw3", "2x1x4 1x1x3 2x1x2 0,0");
}

static void groups_add_a_dim_to_the_weights(void **state) {
    (void)state;
    reads("conv g2ic6oc8iw5kw1", "g2mb2ic6oc8iw5kw1", "2x6x5 2x4x3x1 2x8x5 0,0");
    reads("deconv g2ic6oc8iw5kw1", "g2mb2ic6oc8iw5kw1", "2x6x5 2x4x3x1 2x8x5 0,0");
    reads("conv g1ic6oc8iw5kw1", "g1mb2ic6oc8iw5kw1", "2x6x5 1x8x6x1 2x8x5 0,0");
    reads("conv --mb=7 g2mb3ic2oc2iw5kw1", "g2mb7ic2oc2iw5kw1", "7x2x5 2x1x1x1 7x2x5 0,0");
}

static void bad_convolution_sizes(void **state) {
    (void)state;
    refuses("conv 2x3x8", "is not sizes such as mb2ic16oc32ih8kh3ph1");
    refuses("conv ic3ih8kh3", "needs both ic and oc");
    refuses("conv ic3oc3", "needs a spatial dimension");
    refuses("conv ic3oc3ih8", "give both ih and kh");
    refuses("conv ic3oc3ih8kh3sw2", "give both iw and kw");
    refuses("conv ic3oc3id8kd3iw8kw3", "give both h and w, or neither");
    refuses("conv ic3oc3ih8kh3kh5", "kh is given twice");
    refuses("conv ic3oc3ih8kh3qh5", "unknown size 'qh'");
    refuses("conv ic3oc3ih8kh3ph-1", "-1");
    refuses("conv ic3oc3ih8kh0", "kh and sh must be at least 1");
    refuses("conv ic3oc3ih8kh3sh0", "kh and sh must be at least 1");
    refuses("conv g2ic4oc3ih8kh3", "g must divide ic and oc");
    refuses("conv ic3oc3ih2kh5", "these sizes make oh -2");
    refuses("deconv ic3oc3ih1kh1ph2", "these sizes make oh -3");
    refuses("conv ic3oc3iw2000000000kw1", "too large");
}

static void sizes_of_the_other_drivers(void **state) {
    (void)state;
    reads("binary 2x1x4:2x3", "2x1x4:2x3x1", "2x1x4 2x3x1 2x3x4");
    reads("reduction 2x3x4:2", "2x3x4:2x1x1", "2x3x4 2x1x1");
    reads("concat 2x3:2x0:2x4", "2x3:2x0:2x4", "2x3 2x0 2x4");
    reads("bnorm eps1e-5_ic3ih4", "mb2ic3ih4iw4eps1e-05", "2x3x4x4 2x3x4x4 3");
    reads("gnorm g2ic6", "g2mb2ic6", "2x6 2x6 2x2");
    reads("resampling ic3ih4oh9", "mb2ic3ih4iw4oh9ow9", "2x3x4x4 2x3x9x9");
    refuses("binary 2x3", "is not two shapes");
    refuses("binary 2x3:2x4", "in dimension 1, 4 is neither 1 nor 3");
    refuses("prelu 2x1:2x4", "in dimension 1, 4 is neither 1 nor 1");
    refuses("reduction 2:2x1", "has more dimensions than the first");
    refuses("concat 2x3:3x4", "differ in the dimensions 0 and 1");
    refuses("concat --attr-scales=src:common:2 2x3", "is not msrcN:common:VALUE");
    refuses("gnorm ic6", "needs g and ic");
    refuses("gnorm g4ic6", "g must divide ic");
    refuses("bnorm g2ic6", "unknown size 'g'");
    refuses("bnorm ic6eps", "eps: ");
    refuses("lnorm --flags=CX 2x3", "is not letters from GCHRAM");
    refuses("pool ic3ih8kh3dw1", "give both iw and kw");
    refuses("resampling ic3ih4ow9", "give both ih and oh");
}

static void a_step_that_is_left_out_is_invalid(void **state) {
    (void)state;
    parse("conv ic1oc1iw8ow2kw2sw2pw0");
    assert_int_equal(pl.state, PLAN_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matmul_sizes),
        cmocka_unit_test(bad_matmul_sizes),
        cmocka_unit_test(a_convolution_deduces_its_output_or_its_padding),
        cmocka_unit_test(a_deconvolution_deduces_them_the_other_way_round),
        cmocka_unit_test(a_dim_that_is_left_out_repeats_the_one_before),
        cmocka_unit_test(groups_add_a_dim_to_the_weights),
        cmocka_unit_test(bad_convolution_sizes),
        cmocka_unit_test(sizes_of_the_other_drivers),
        cmocka_unit_test(a_step_that_is_left_out_is_invalid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
