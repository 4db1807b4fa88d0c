/* How the fuzzer draws, shrinks and groups problems, for every driver. */
#include "harness/fuzz/corpus.h"
#include "harness/fuzz/draw.h"
#include "harness/fuzz/failure.h"
#include "harness/fuzz/kinds.h"
#include "harness/fuzz/simplify.h"

#include <setjmp.h>
#include <stdarg.h>

#undef fail
#include <cmocka.h>

static void assert_valid_and_canonical(const char *text) {
    problem p;
    plan pl;
    if (!problem_parse(&p, text, NULL))
        fail_msg("%s does not parse", text);
    plan_make(&pl, &p);
    if (pl.state != PLAN_READY)
        fail_msg("%s: %s", text, pl.reason.text);
    g_autofree char *again = problem_text(&p);
    assert_string_equal(again, text);
}

static void every_field_but_the_words_is_drawn(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const driver *const *d = drivers; *d; d++)
        for (const field *f = (*d)->fields; f->name; f++) {
            /* mb is folded into the sizes. The last two say how to run a problem. */
            bool is_done = f->type == &word_value || f->offset == offsetof(problem, minibatch) ||
                           strcmp(f->name, "stress") == 0 || strcmp(f->name, "num-threads") == 0;
            for (int i = 0; i < 50000 && !is_done; i++) {
                problem p;
                draw_problem(random, FIRST_USUAL_COST, *d, &p);
                is_done = !is_at_default(f, &p);
            }
            if (!is_done)
                fail_msg("%s --%s is never drawn", (*d)->name, f->name);
        }
}

static void draws_and_their_variants_are_valid(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (const driver *const *d = drivers; *d; d++)
        for (int i = 0; i < 300; i++) {
            problem p, variant;
            draw_problem(random, FIRST_USUAL_COST, *d, &p);
            draw_variant(random, FIRST_USUAL_COST, &p, &variant);
            g_autofree char *text = problem_text(&p), *variant_text = problem_text(&variant);
            assert_valid_and_canonical(text);
            assert_valid_and_canonical(variant_text);
        }
}

/* If everything failed, shrinking would take the first step each time. */
static void simplifying_ends_at_one_element_and_no_option(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (const driver *const *d = drivers; *d; d++)
        for (int i = 0; i < 10; i++) {
            problem p;
            draw_problem(random, FIRST_USUAL_COST, *d, &p);
            for (int steps = 0;; steps++) {
                g_autoptr(GPtrArray) simpler = simpler_problems(&p);
                if (simpler->len == 0)
                    break;
                if (steps == 200)
                    fail_msg("it goes on at %s", (char *)simpler->pdata[0]);
                assert_valid_and_canonical(simpler->pdata[below(random, (int)simpler->len)]);
                assert_true(problem_parse(&p, simpler->pdata[0], NULL));
            }
            g_autofree char *text = problem_text(&p);
            /* A tensor of one dim lacks the default axis, and a reduction needs two elements. */
            static const char *const least[] = {"softmax --axis=0 1", "concat --axis=0 1",
                                                "reduction 2:1", NULL};
            if ((strstr(text, "--") || strpbrk(text, "23456789")) && !g_strv_contains(least, text))
                fail_msg("it ends at %s", text);
        }
}

/* Some defects show at 144x8 and 8x8, and at hardly any size between. */
static void every_short_size_is_proposed(void **state) {
    (void)state;
    problem p;
    assert_true(problem_parse(&p, "quantize --stag=ba 144x8", NULL));
    g_autoptr(GPtrArray) texts = short_problems(&p, 64);
    assert_int_equal(texts->len, 64 + 7);
    assert_true(
        g_ptr_array_find_with_equal_func(texts, "quantize --stag=ba 8x8", g_str_equal, NULL));
    assert_true(problem_parse(&p, "inner-product mb1ic1oc99", NULL));
    g_autoptr(GPtrArray) narrower = short_problems(&p, 64);
    assert_int_equal(narrower->len, 64);

    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (const driver *const *d = drivers; *d; d++)
        for (int i = 0; i < 40; i++) {
            draw_problem(random, FIRST_USUAL_COST, *d, &p);
            g_autoptr(GPtrArray) shorter = short_problems(&p, 5);
            for (guint n = 0; n < shorter->len; n++)
                assert_valid_and_canonical(shorter->pdata[n]);
        }
}

/* A search that could come back to a problem would wander among equally simple ones. Short steps,
 * which are the last in the list, are the ones that might lead back. */
static void simplifying_never_comes_back(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (const driver *const *d = drivers; *d; d++)
        for (int i = 0; i < 12; i++) {
            problem p;
            draw_problem(random, FIRST_USUAL_COST, *d, &p);
            g_autoptr(GHashTable) seen =
                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
            for (int steps = 0; steps < 40; steps++) {
                g_hash_table_add(seen, problem_text(&p));
                g_autoptr(GPtrArray) simpler = simpler_problems(&p);
                for (guint n = 0; n < simpler->len; n++)
                    if (g_hash_table_contains(seen, simpler->pdata[n]))
                        fail_msg("%s leads back to %s", problem_text(&p),
                                 (char *)simpler->pdata[n]);
                if (simpler->len == 0)
                    break;
                guint back = (guint)below(random, (int)MIN(simpler->len, 8));
                assert_true(problem_parse(&p, simpler->pdata[simpler->len - 1 - back], NULL));
            }
        }
}

static bool is_proposed(const char *text, const char *step) {
    problem p;
    assert_true(problem_parse(&p, text, NULL));
    g_autoptr(GPtrArray) simpler = simpler_problems(&p);
    return g_ptr_array_find_with_equal_func(simpler, step, g_str_equal, NULL);
}

static void layouts_and_masks_follow_the_sizes(void **state) {
    (void)state;
    assert_true(is_proposed("quantize --strides=1x66:8x1 64x8", "quantize --strides=1x4:8x1 2x8"));
    assert_true(is_proposed("eltwise --dir=BWD_D --strides=::1x66 64x8",
                            "eltwise --dir=BWD_D --strides=::1x4 2x8"));
    assert_true(is_proposed("quantize --views=70x8@5x0 64x8", "quantize --views=8x8@5x0 2x8"));
    assert_true(is_proposed("quantize --views=70x8@5x0 64x8", "quantize --views=66x8@1x0 64x8"));
    assert_true(is_proposed("quantize --dtag=CaB4b8c --attr-scales=src:per_dim_2 2x3x4",
                            "quantize --dtag=Ba8b --attr-scales=src:per_dim_1 2x4"));
    assert_true(is_proposed("softmax --axis=3 2x3x4x5", "softmax --axis=2 3x4x5"));
    assert_true(
        is_proposed("sum --sdt=s8:u8:s32 --scales=2:3:4 5", "sum --sdt=s8:s32 --scales=2:4 5"));
}

static void sizes_that_must_be_equal_shrink_together(void **state) {
    (void)state;
    assert_true(is_proposed("matmul 5x64:64x7", "matmul 5x2:2x7"));
    assert_true(is_proposed("matmul 64x64:64x64", "matmul 64x2:2x64"));
    assert_true(is_proposed("matmul 9x5x3:9x3x7", "matmul 2x5x3:2x3x7"));
    assert_true(is_proposed("conv g48mb3ic48oc48iw9kw3", "convolution g2mb3ic2oc2iw9kw3"));
    assert_true(is_proposed("deconv g48mb3ic48oc48iw9kw3", "deconvolution g47mb3ic47oc47iw9kw3"));
}

static void assert_benchdnn_line(const char *text, const char *arguments) {
    g_autoptr(GString) line = g_string_new("");
    print_benchdnn_line(line, text, &(setup){.threads = 1});
    g_string_replace(line, "OMP_NUM_THREADS=1 benchdnn --allow-enum-tags-only=false ", "", 1);
    assert_string_equal(line->str, arguments);
}

static void a_benchdnn_line_means_the_same_or_is_left_out(void **state) {
    (void)state;
    assert_benchdnn_line("convolution --bia-dt=s8 mb1ic1oc1iw1kw1",
                         "--conv --dir=FWD_D --bia-dt=s8 mb1ic1oc1iw1kw1");
    assert_benchdnn_line("inner-product --dir=BWD_WB --bia-dt=bf16 mb1ic1oc1",
                         "--ip --dir=BWD_W --bia-dt=bf16 mb1ic1oc1");
    assert_benchdnn_line("deconvolution --dir=BWD_WB mb1ic1oc1iw1kw1",
                         "--deconv --dir=BWD_WB mb1ic1oc1iw1kw1");
    assert_benchdnn_line("matmul --attr-scales=src:per_dim_01+wei:per_dim_1 2x3x4:2x4x5",
                         "--matmul --attr-scales=src:3+wei:2 2x3x4:2x4x5");
    assert_benchdnn_line("matmul --strides=9x1 2x3:3x4", "--matmul --strides=9x1:: 2x3:3x4");
    assert_benchdnn_line("matmul --attr-scales=src:common:-2 2x3:3x4", "");
    assert_benchdnn_line("matmul --api=gemm 2x3:3x4", "");
}

static trait_set traits_of_text(const char *text) {
    problem p;
    trait_set traits;
    assert_true(problem_parse(&p, text, NULL));
    traits_of(&p, &traits);
    return traits;
}

static bool is_like(const char *text, const char *example) {
    trait_set traits = traits_of_text(text), part = traits_of_text(example);
    return traits_include(&traits, &part);
}

static void traits_ignore_sizes_and_values_but_not_kinds(void **state) {
    (void)state;
    const char *example = "quantize --sdt=u8 --dtag=ba --attr-zero-points=src:common:1 8x8";
    assert_true(is_like("quantize --sdt=u8 --ddt=s8 --dtag=acb --attr-zero-points=src:common:7+"
                        "dst:common:1 2x3x4",
                        example));
    assert_false(
        is_like("quantize --sdt=u8 --dtag=ba --attr-zero-points=src:per_dim_0 8x8", example));
    assert_false(
        is_like("quantize --sdt=u8 --dtag=aB8b --attr-zero-points=src:common:1 8x8", example));
    assert_false(
        is_like("quantize --sdt=s8 --dtag=ba --attr-zero-points=src:common:1 8x8", example));
}

/* A pretended backend that takes f32 and bf16 alone, and has a special kernel for bf16 tanh. */
static void corpus_seeks_rare_kernels_and_shuns_refusals(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    const driver *d = driver_find("eltwise", NULL);
    g_autoptr(corpus) s = corpus_new(random, d);
    g_autofree outcome *o = g_new0(outcome, 1);
    int refused[2] = {0}, special[2] = {0};
    for (int i = 0; i < 4000; i++) {
        problem p[2];
        trait_set traits;
        draw_problem(random, FIRST_USUAL_COST, d, &p[0]);
        int impl_index = corpus_draw(s, &p[1], &traits);
        for (int steered = 0; steered < 2; steered++) {
            g_autofree char *text = problem_text(&p[steered]);
            bool is_bf16 = strstr(text, "--dt=bf16"),
                 is_special = is_bf16 && strstr(text, "=tanh ");
            o->status = is_bf16 || !strstr(text, "--dt=") ? STATUS_PASS : STATUS_UNSUPPORTED;
            g_strlcpy(o->impl.text, is_special ? "special" : "usual", sizeof o->impl.text);
            refused[steered] += o->status != STATUS_PASS;
            special[steered] += is_special;
            if (steered)
                corpus_record(s, d, text, &traits, impl_index, o);
        }
    }
    assert_in_range(refused[1], 1, refused[0] / 4);
    assert_in_range(special[1], 10 * (special[0] + 1), 4000);
}

/* Its second implementation crashes on all but bf16, so trying that one costs many workers. */
static void corpus_does_not_starve_a_kernel_among_crashes(void **state) {
    (void)state;
    enum { DRAWS = 6000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    const driver *d = driver_find("eltwise", NULL);
    g_autoptr(corpus) s = corpus_new(random, d);
    g_autofree outcome *o = g_new0(outcome, 1);
    int reached = 0;
    for (int i = 0; i < DRAWS; i++) {
        problem p;
        trait_set traits;
        int impl_index = corpus_draw(s, &p, &traits);
        g_autofree char *text = problem_text(&p);
        /* As if chance had led there once. */
        if (!reached && strstr(text, "--dt=bf16"))
            impl_index = 1;
        bool is_second = impl_index == 1 && strstr(text, "--dt=bf16");
        o->status = impl_index == 0 || is_second ? STATUS_PASS : STATUS_CRASH;
        g_strlcpy(o->impl.text, is_second ? "second" : "first", sizeof o->impl.text);
        reached += is_second;
        corpus_record(s, d, text, &traits, impl_index, o);
    }
    assert_in_range(reached, DRAWS / 8, DRAWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_but_the_words_is_drawn),
        cmocka_unit_test(draws_and_their_variants_are_valid),
        cmocka_unit_test(simplifying_ends_at_one_element_and_no_option),
        cmocka_unit_test(every_short_size_is_proposed),
        cmocka_unit_test(simplifying_never_comes_back),
        cmocka_unit_test(layouts_and_masks_follow_the_sizes),
        cmocka_unit_test(sizes_that_must_be_equal_shrink_together),
        cmocka_unit_test(a_benchdnn_line_means_the_same_or_is_left_out),
        cmocka_unit_test(traits_ignore_sizes_and_values_but_not_kinds),
        cmocka_unit_test(corpus_seeks_rare_kernels_and_shuns_refusals),
        cmocka_unit_test(corpus_does_not_starve_a_kernel_among_crashes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
