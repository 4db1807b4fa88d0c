/* The bounds of sums over groups against kernels written here in f32, and whether the data lets a
 * wrong result stand out from them. */
#include "drivers/common/tables.h"
#include "harness/data/fill.h"
#include "harness/problem/driver.h"
#include "references/normalization.h"
#undef fail
#include "intervals.h"

static void runs_agree_with_the_plain_indices(void **state) {
    for (int n = 0; n < 300; n++) {
        int64_t dims[5], kept[5];
        for (int d = 0; d < 5; d++) {
            dims[d] = g_rand_int_range(*state, 1, 5);
            kept[d] = g_rand_boolean(*state) ? dims[d] : 1;
        }
        grouping g = make_grouping(5, dims, kept);
        assert_int_equal(g.count, kept[0] * kept[1] * kept[2] * kept[3] * kept[4]);
        int elements = (int)(g.count * g.members), first = g_rand_int_range(*state, 0, elements);
        int count = MIN(elements - first, MAX_RUN_ELEMENTS);
        double numbers[1024], spread[MAX_RUN_ELEMENTS];
        for (int group = 0; group < g.count; group++) {
            numbers[group] = group;
            assert_int_equal(group_of(&g, index_of_member(&g, group, g.members - 1)), group);
        }
        group_runs runs;
        find_runs(&g, first, count, &runs);
        spread_groups(&runs, numbers, spread);
        for (int i = 0; i < count; i++)
            assert_int_equal(spread[i], group_of(&g, first + i));
    }
}

/* Terms that are a rounding off their grid, all to one side or at random, in one accumulator. */
static void a_sum_near_a_grid_keeps_its_few_roundings(void **state) {
    enum { TERMS = 100000 };
    for (int style = 0; style < 6; style++) {
        double right = 0, size = 0;
        float sum = 0;
        for (int i = 0; i < TERMS; i++) {
            float term = (float)g_rand_int_range(*state, style % 2 ? -60 : 1, 61);
            right += term;
            size += fabsf(term);
            bool is_up = style < 2 || (style < 4 && g_rand_boolean(*state));
            sum += term == 0 ? 0 : nextafterf(term, is_up ? INFINITY : -INFINITY);
        }
        interval x = summed(right, size, sum_roundings(TERMS, 2, true));
        assert_true(admits(QB_F32, x, sum) && x.high - x.low < 4);
    }
}

static buffer_cache *cache;
static problem current;
static plan planned;

static const plan *fill_for(const char *text, int pass) {
    assert_true(problem_parse(&current, text, NULL));
    plan_make(&planned, &current);
    tensor_buffers w = {&planned, cache};
    assert_true(fill_parameters(&w) &&
                fill_tensors(&w, (filling){pass, pass ? DATA_FULL_RANGE : DATA_EXACT}));
    assert_true(planned.checker->prepare(&planned, cache));
    return &planned;
}

static interval expected_at(const plan *pl, const operand *output, int64_t index) {
    interval x;
    pl->checker->expect(pl, output, (chunk){index, 1}, &x);
    return x;
}

/* How many rows of a layer normalization a kernel gets wrong. It sums in one accumulator, and
 * multiplies by reciprocals. */
static int wrong_rows(const plan *pl, bool has_one_pass) {
    int64_t rows = pl->tensors[0]->dims[0], n = pl->tensors[0]->dims[1];
    int wrong = 0;
    for (int64_t row = 0; row < rows; row++) {
        const float *x = (const float *)pl->operands[0].initial + row * n;
        float sum = 0, squares = 0, share = 1.0F / (float)n;
        for (int64_t i = 0; i < n; i++)
            sum += x[i];
        float mean = sum * share, centre = has_one_pass ? 0 : mean;
        for (int64_t i = 0; i < n; i++)
            squares += (x[i] - centre) * (x[i] - centre);
        float variance = squares * share - (has_one_pass ? mean * mean : 0);
        float reciprocal = 1 / sqrtf(variance + 0.0625F);
        wrong += !admits(QB_F32, expected_at(pl, plan_find(pl, QB_MEAN, 0), row), mean) ||
                 !admits(QB_F32, expected_at(pl, plan_find(pl, QB_VARIANCE, 0), row), variance) ||
                 !admits(QB_F32, expected_at(pl, plan_find(pl, QB_DST, 0), row * n),
                         x[0] * reciprocal - mean * reciprocal);
    }
    return wrong;
}

static void a_variance_needs_two_passes(void **state) {
    (void)state;
    static const char *const texts[] = {"layer-norm 500x1", "layer-norm 500x3",
                                        "layer-norm 200x771", "layer-norm 9x100003"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        for (int pass = 0; pass < 2; pass++)
            assert_int_equal(wrong_rows(fill_for(texts[i], pass), false), 0);
    assert_true(wrong_rows(fill_for("layer-norm 200x771", 1), true) > 10);
}

/* The share of an output that is weakly checked on exact data: a result of 0, an end of its type,
 * or an error of a thousandth beyond its type's rounding would pass. */
static double weak_share(const plan *pl, const operand *output) {
    const type_traits *type = &types[output->tensor.type];
    int64_t elements = qb_element_count(&output->tensor), weak = 0, seen = 0;
    for (int64_t i = 0; i < elements; i += 1 + elements / 499, seen++) {
        interval x = expected_at(pl, output, i);
        weak += admits(output->tensor.type, x, 0) || admits(output->tensor.type, x, type->lowest) ||
                admits(output->tensor.type, x, type->highest) ||
                x.high - x.low > fmax(1e-3 * fabs(x.value), 2 * type_ulp(type, x.value));
    }
    return (double)weak / (double)seen;
}

/* A ReLU alone makes half of a result 0. */
static void long_groups_and_narrow_types_stay_sharp(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double most;
    } problems[] = {{"batch-norm --flags=CH mb8ic16ih112", 0.1},
                    {"batch-norm --dt=bf16 --flags=R mb2ic16ih28", 0.6},
                    {"batch-norm --dir=BWD_DW --flags=CHR mb8ic16ih56", 0.3},
                    {"batch-norm --dir=FWD_I --dt=s8 --flags=G mb2ic32ih7", 0.2},
                    {"batch-norm --dir=FWD_I --dt=s8 --flags=GCH mb2ic32ih7", 0.2},
                    {"layer-norm --dir=BWD_DW --dt=bf16 --flags=CH 1024x768", 0.1},
                    {"group-norm --dir=BWD_DW --flags=CH g8mb2ic64ih32", 0.1},
                    {"reduction --alg=mean 32x100000:32x1", 0.1},
                    {"reduction --sdt=u8 --ddt=u8 64x5000:64x1", 0.1},
                    {"reduction --sdt=s8 --ddt=s8 --alg=max 64x5000:64x1", 0.5},
                    {"reduction --alg=mul 64x5000:64x1", 0.1},
                    {"pooling --dt=bf16 --alg=avg_np mb2ic64ih14kh14", 0.1},
                    {"pooling --dt=s8 mb2ic64ih14kh14", 0.5},
                    {"prelu --dir=BWD_DW 64x32x1000:1x32x1", 0.1}};
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        const plan *pl = fill_for(problems[i].text, 0);
        for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
            if (o->tensor.is_output && weak_share(pl, o) > problems[i].most)
                fail_msg("%s: %.0f%% of %s is weak", problems[i].text, 100 * weak_share(pl, o),
                         operand_name(o).text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_agree_with_the_plain_indices),
                                       cmocka_unit_test(a_sum_near_a_grid_keeps_its_few_roundings),
                                       cmocka_unit_test(a_variance_needs_two_passes),
                                       cmocka_unit_test(long_groups_and_narrow_types_stay_sharp)};
    cache = buffer_cache_new();
    int failed = cmocka_run_group_tests(tests, seed_random, free_random);
    buffer_cache_free(cache);
    return failed;
}
