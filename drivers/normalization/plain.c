/* Gathers the inputs of one element of a normalization, for the plain loops. */
#include "drivers/common/post_ops.h"
#include "drivers/common/tables.h"
#include "drivers/normalization/normalization.h"

static double entry(const plan *pl, qb_role role, double absent, int64_t index) {
    const qb_tensor *t = qb_find(&pl->op, role, 0);
    return t ? read_element(pl, role, 0, absent, t, index) : absent;
}

static statistics statistics_of(const plan *pl, const geometry *g, int64_t group) {
    if (g->is_backward || g->how.has_global_stats)
        return (statistics){entry(pl, QB_MEAN, 0, group), entry(pl, QB_VARIANCE, 0, group)};
    g_autofree double *src = read_group(pl->operands, &g->groups, group);
    return reference_statistics(g->how, src, g->groups.members);
}

static double scale_at(const plan *pl, const geometry *g, int64_t index) {
    return entry(pl, QB_GAMMA, 1, group_of(&g->channels, index));
}

static double result_at(const plan *pl, const geometry *g, int64_t index) {
    return reference_normalization(g->how, statistics_of(pl, g, group_of(&g->groups, index)),
                                   entry(pl, QB_SRC, 0, index), scale_at(pl, g, index),
                                   entry(pl, QB_BETA, 0, group_of(&g->channels, index)));
}

/* The gradient before any ReLU. */
static double gradient_at(const plan *pl, const geometry *g, int64_t index) {
    return g->how.has_relu && result_at(pl, g, index) <= 0 ? 0 : entry(pl, QB_DIFF_DST, 0, index);
}

static double src_gradient(const plan *pl, const geometry *g, int64_t index) {
    int64_t group = group_of(&g->groups, index), own = 0;
    g_autofree double *src = read_group(pl->operands, &g->groups, group);
    g_autofree double *gradients = g_new(double, (gsize)g->groups.members);
    for (int64_t k = 0; k < g->groups.members; k++) {
        int64_t at = index_of_member(&g->groups, group, k);
        gradients[k] = gradient_at(pl, g, at) * scale_at(pl, g, at);
        own = at == index ? k : own;
    }
    return reference_normalization_backward(g->how, statistics_of(pl, g, group), src, gradients,
                                            g->groups.members, own);
}

/* The gradient of the shift is the sum of diff_dst. That of the scale weighs each term by the
 * normalized value. */
static double channel_gradient(const plan *pl, const geometry *g, bool of_scale, int64_t channel) {
    normalization linear = {g->how.epsilon};
    double sum = 0;
    for (int64_t k = 0; k < g->channels.members; k++) {
        int64_t at = index_of_member(&g->channels, channel, k);
        statistics s = statistics_of(pl, g, group_of(&g->groups, at));
        sum += gradient_at(pl, g, at) *
               (of_scale ? reference_normalization(linear, s, entry(pl, QB_SRC, 0, at), 1, 0) : 1);
    }
    return sum;
}

double normalization_element(const plan *pl, const operand *output, int64_t index) {
    geometry g = normalization_geometry(pl);
    qb_role role = output->tensor.role;
    if (role == QB_MEAN || role == QB_VARIANCE) {
        statistics s = statistics_of(pl, &g, index);
        return role == QB_MEAN ? s.mean : s.variance;
    }
    if (role != QB_DST)
        return role == QB_DIFF_SRC ? src_gradient(pl, &g, index)
                                   : channel_gradient(pl, &g, role == QB_DIFF_GAMMA, index);
    epilogue e = read_epilogue(pl, output, index);
    return reference_epilogue(&e, read_element(pl, QB_SCALES, QB_SRC, 1, &output->tensor, index) *
                                      result_at(pl, &g, index));
}
