/* The test data of a normalization.
 *
 * Each group of src has a centre and a spread of its own, so that it shows if a kernel mixes up the
 * statistics of two groups. Exact data is on a grid, and comes in pairs on either side of the
 * centre. So the mean is the centre, and the sums are exact however long the groups are. */
#include "drivers/normalization/normalization.h"

#include "drivers/common/reduced_data.h"
#include "harness/base/hash.h"
#include "references/common/types.h"

/* The parameters of the formulas. Element i is in group i / RUN % GROUPS. On a grid, centres and
 * deviations reach RANGE steps. */
enum { RUN, GROUPS, MEMBERS, RANGE, EPSILON, VARIANCE_FACTOR };

/* The most terms for which a range of 1 still gives exact sums. */
enum { MAX_GRID_TERMS = 1 << 21 };

static double longest_sum(const geometry *g) {
    return larger((double)MAX(g->groups.members, g->is_backward ? g->channels.members : 0), 1);
}

/* Forward, n squares of up to twice the range must stay within 2^24. Backward, a term is the
 * product of src less the mean in half steps, of diff_dst, and of a scale in quarters: at most 70
 * times the square of the range, and on average 5 times. */
static double grid_range(const plan *pl, const geometry *g) {
    const type_traits *type = &types[pl->tensors[0]->type];
    double room = g->is_backward ? 0x1p17 : 0x1p22,
           most = type->is_integer ? 32 : two_to(type->mantissa_bits - 1);
    bool has_sums = g->is_backward || !g->how.has_global_stats;
    return larger(smaller(binade(sqrt(room / (has_sums ? longest_sum(g) : 1))), most), 1);
}

static double grid_step(const plan *pl, const geometry *g) {
    return types[pl->tensors[0]->type].is_integer ? 1 : 2 / grid_range(pl, g);
}

double src_grid_step(const plan *pl, const geometry *g) {
    return pl->has_exact_data ? grid_step(pl, g) : 0;
}

bool has_gradients_on_grid(const plan *pl, const geometry *g) {
    return pl->has_exact_data && longest_sum(g) <= MAX_GRID_TERMS;
}

typedef struct {
    double centre, spread;
} profile;

/* `low` and `high` of the spec are the ends of an integer type, and else 0. On full-range data some
 * groups lie 50 spreads from 0, where a variance taken in one pass loses its digits. */
static profile profile_of(const fill_spec *spec, int64_t group) {
    static const double centres[] = {0, 0.3, -0.7, 1.1, -0.1, 0.6, -3, 50};
    uint64_t hash = hash_word(0, (uint64_t)group);
    double range = spec->parameters[RANGE], part = two_to(-(int)(hash % 3)),
           u = 0x1p-32 * (double)(hash >> 32);
    if (spec->step > 0) {
        /* No centre is 0, so a sum that drops a pair is wrong. */
        double centre = (spec->low == 0 && spec->high > 0 ? range : -range) + floor(u * 2 * range);
        return (profile){(centre + (centre >= 0)) * spec->step, ceil(range * part) * spec->step};
    }
    if (spec->high > 0) {
        double spread = (spec->high - spec->low) / 2 * part;
        return (profile){spec->low + spread + u * (spec->high - spec->low - 2 * spread), spread};
    }
    double spread = two_to((int)(hash % 13) - 8);
    return (profile){spread * centres[(int)(u * G_N_ELEMENTS(centres))], spread};
}

/* The last of an odd number of members is the centre itself. */
static double paired(uint64_t key, int64_t member, int64_t members, double steps) {
    uint64_t hash = hash_word(key, (uint64_t)member / 2);
    double deviation = (double)(int64_t)((hash >> 32) * (uint64_t)(2 * steps + 1) >> 32) - steps;
    return (member ^ 1) == members ? 0 : member % 2 ? -deviation : deviation;
}

static void compute_src(const fill_spec *spec, uint64_t key, chunk part, double *values) {
    int64_t run = (int64_t)spec->parameters[RUN], groups = (int64_t)spec->parameters[GROUPS];
    for (int i = 0; i < part.count;) {
        int64_t index = part.first + i, group = index / run % groups,
                member = index / run / groups * run + index % run;
        profile p = profile_of(spec, group);
        uint64_t group_key = hash_word(key, (uint64_t)group);
        for (int end = (int)MIN(part.count, i + run - index % run); i < end; i++, member++)
            values[i] = p.centre + (spec->step == 0
                                        ? (2 * values[i] - 1) * p.spread
                                        : spec->step * paired(group_key, member,
                                                              (int64_t)spec->parameters[MEMBERS],
                                                              p.spread / spec->step));
    }
}

/* On a grid, a given mean lies halfway between two steps, so no result is at the kink of a ReLU. */
static void compute_mean(const fill_spec *spec, uint64_t key, chunk part, double *values) {
    (void)key;
    for (int i = 0; i < part.count; i++) {
        profile p = profile_of(spec, part.first + i);
        values[i] = p.centre + (spec->step > 0 ? (values[i] < 0.5 ? -0.5 : 0.5) * spec->step
                                               : (values[i] - 0.5) * p.spread / 2);
    }
}

/* On a grid, a given variance and epsilon add up to a power of 4, so the deviation is a power of 2.
 * Off the grid, some narrow groups have a variance of 0, as a dead channel has. */
static void compute_variance(const fill_spec *spec, uint64_t key, chunk part, double *values) {
    (void)key;
    double epsilon = spec->parameters[EPSILON], shrink = spec->parameters[VARIANCE_FACTOR];
    double least =
        binade(larger(spec->parameters[RANGE] * spec->step * sqrt(shrink) / 4, 2 * sqrt(epsilon)));
    for (int i = 0; i < part.count; i++) {
        double spread = profile_of(spec, part.first + i).spread,
               deviation = least * two_to((int)(3 * values[i]));
        bool is_dead = epsilon > 0 && spread < 0x1p-5 && values[i] < 0.25;
        values[i] = spec->step > 0 ? deviation * deviation - epsilon
                    : is_dead      ? 0
                                   : shrink * spread * spread * (0.1 + values[i]);
    }
}

/* How large the normalized values should become to fill the range of an integer dst. */
static double gain_for_dst(const plan *pl) {
    const qb_tensor *dst = qb_find(&pl->op, QB_DST, 0);
    return dst && types[dst->type].is_integer
               ? binade(CLAMP(32 * scale_size(pl, QB_DST) / scale_size(pl, QB_SRC), 0x1p-8, 0x1p8))
               : 1;
}

static fill_spec by_profile(const plan *pl, const operand *o, data_kind kind, const geometry *g) {
    static const fill_formula formulas[] = {
        {"normalized", compute_src}, {"mean", compute_mean}, {"variance", compute_variance}};
    const type_traits *type = &types[pl->tensors[0]->type];
    const grouping *groups = &g->groups;
    int last = groups->rank - 1;
    fill_spec spec = {FILL_COMPUTED, .step = kind == DATA_EXACT ? grid_step(pl, g) : 0};
    spec.formula = &formulas[o->tensor.role == QB_SRC ? 0 : o->tensor.role == QB_MEAN ? 1 : 2];
    spec.low = type->is_integer ? larger(type->lowest, -0x1p15) : 0;
    spec.high = type->is_integer ? smaller(type->highest, 0x1p15) : 0;
    spec.parameters[RUN] = groups->steps[last] ? 1 : (double)groups->extents[last];
    spec.parameters[GROUPS] = (double)groups->count;
    spec.parameters[MEMBERS] = (double)groups->members;
    spec.parameters[RANGE] = kind == DATA_EXACT ? grid_range(pl, g) : 0;
    if (o->tensor.role == QB_VARIANCE) {
        spec.parameters[EPSILON] = g->how.epsilon;
        spec.parameters[VARIANCE_FACTOR] =
            plan_find(pl, QB_GAMMA, 0) ? 1 : pow(gain_for_dst(pl), -2);
    }
    if (o->tensor.role == QB_SRC && !g->is_backward)
        spec.specials = group_specials(o, kind, groups, 0);
    return spec;
}

fill_spec normalization_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    geometry g = normalization_geometry(pl);
    qb_type type = o->initial_type;
    bool is_exact = kind == DATA_EXACT;
    double gain = gain_for_dst(pl);
    switch (o->tensor.role) {
    case QB_DST:
        return fill_uniform(type, -gain, gain);
    case QB_DIFF_DST:
        return is_exact ? fill_grid(type, 1 / grid_range(pl, &g), -1, 2)
                        : fill_uniform(type, -1, 2);
    case QB_GAMMA: /* odd quarters, so never 0 */
        return is_exact ? (fill_spec){FILL_GRID, .low = -1.75 * gain, .high = 1.75 * gain,
                                      .step = gain / 2}
                        : fill_uniform(type, -2 * gain, 2 * gain);
    case QB_BETA:
        return is_exact ? fill_grid(type, gain / 8, -gain, 2 * gain)
                        : fill_uniform(type, -gain, 2 * gain);
    default:
        return by_profile(pl, o, kind, &g);
    }
}
