/* Adds the tensors of a layer to its plan. */
#include "drivers/common/layer.h"

#include "references/common/types.h"

static void add_tensor(plan *pl, const layer *l, qb_role role, const shape *dims, bool is_output) {
    int tensor = (int)(role % QB_DIFF_SRC); /* a gradient is described by its tensor's fields */
    qb_type type = l->types.items[tensor % l->types.count];
    operand *o = (is_output ? plan_output : plan_input)(pl, role, 0, type, &dims[tensor],
                                                        &l->tags[tensor], tensor);
    o->is_reduced = !is_output;
}

void plan_product(plan *pl, const layer *l, qb_direction pass, const shape *dims) {
    static const qb_role roles[][3] = {
        [QB_TRAINING] = {QB_SRC, QB_WEIGHTS, QB_DST},
        [QB_INFERENCE] = {QB_SRC, QB_WEIGHTS, QB_DST},
        [QB_BACKWARD_DATA] = {QB_DIFF_DST, QB_WEIGHTS, QB_DIFF_SRC},
        [QB_BACKWARD_WEIGHTS] = {QB_DIFF_DST, QB_SRC, QB_DIFF_WEIGHTS}};
    if (l->types.count == 2)
        plan_reject(pl, PLAN_CONTRADICTORY, "dt: give one type, or three as src:wei:dst");
    pl->op.direction = pass;
    for (int i = 0; i < 3; i++)
        add_tensor(pl, l, roles[pass][i], dims, i == 2);
    if (pl->tensors[0]->type == QB_S32 || pl->tensors[1]->type == QB_S32)
        plan_reject(pl, PLAN_UNSUPPORTED, "the reference multiplies no s32 factors");
}

bool decompresses_weights(const plan *pl) {
    return types[pl->tensors[0]->type].bits > 8 && types[pl->tensors[1]->type].bits <= 8;
}

/* Gives the scales of a factor the dims that broadcast over dst. */
static void align_scales(plan *pl, qb_tensor *t, int dst_rank) {
    bool of_weights = t->index == QB_WEIGHTS;
    int allowed = of_weights ? policy_mask(pl->problem, QB_WEIGHTS, PER_OC) : 1;
    if ((t->mask && t->mask != allowed) || t->groups[0])
        plan_reject(pl, PLAN_UNSUPPORTED, "scales that vary along the reduction, or by group");
    t->dims[0] = qb_element_count(t);
    t->rank = dst_rank - of_weights;
    t->tag[t->rank] = '\0';
    for (int d = 0; d < t->rank; d++) {
        t->dims[d] = d > 0 ? 1 : t->dims[0];
        t->layout.strides[d] = 1;
    }
}

static void add_quantizers(plan *pl, qb_role tensor, const shape *dims) {
    int first = pl->op.tensor_count;
    plan_quantizers(pl, (int)tensor, &dims[tensor]);
    for (int i = first; tensor != QB_DST && i < pl->op.tensor_count; i++) {
        operand *o = &pl->operands[i];
        o->is_reduced = o->tensor.role == QB_ZERO_POINTS;
        o->has_exact_scales = decompresses_weights(pl);
        if (!o->is_reduced && pl->state == PLAN_READY)
            align_scales(pl, &o->tensor, dims[QB_DST].rank);
    }
}

void plan_channel_layer(plan *pl, const layer *l, const shape *dims) {
    qb_direction pass = backend_direction(l->direction);
    plan_product(pl, l, pass, dims);
    bool implies_bias = l->direction == FWD_B || l->direction == BWD_WB;
    qb_type bias_type = l->bias_type || !implies_bias ? l->bias_type : QB_F32;
    shape channels = {1, {dims[QB_DST].dims[1]}};
    if (bias_type && pass == QB_BACKWARD_WEIGHTS)
        plan_output(pl, QB_DIFF_BIAS, 0, bias_type, &channels, &(tag){"a"}, NO_PLACE);
    if (pass >= QB_BACKWARD_DATA)
        return;
    /* The bias has a dim of size 1 for each spatial dim, so that it broadcasts over dst. */
    while (channels.rank < dims[QB_DST].rank - 1)
        channels.dims[channels.rank++] = 1;
    if (bias_type)
        plan_input(pl, QB_BIAS, 0, bias_type, &channels, &(tag){"abx"}, NO_PLACE);
    for (qb_role tensor = QB_SRC; tensor <= QB_DST; tensor++)
        add_quantizers(pl, tensor, dims);
    plan_post_ops(pl, &pl->operands[2]);
}
