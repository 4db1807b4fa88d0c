/* The binding of the layer, batch and group normalization drivers to oneDNN. */
#include "drivers/backends/onednn/descriptor.h"

typedef struct {
    bool is_forward;
    dnnl_prop_kind_t pass;
    descriptor src, dst, diff_src, diff_dst;
    descriptor statistics; /* NULL leaves their layout to the library */
    qb_type scale_type;
    float epsilon;
    unsigned flags;
} arguments;

static unsigned take_flags(kernel *k) {
    enum { RMS = 32, RMS_SINCE = 9 }; /* older headers do not name it */
    unsigned flags = (take_parameter(k, "global-stats") != 0 ? dnnl_use_global_stats : 0U) |
                     (take_parameter(k, "relu") != 0 ? dnnl_fuse_norm_relu : 0U) |
                     (take_parameter(k, "rms") != 0 ? RMS : 0U) |
                     (qb_find(k->op, QB_GAMMA, 0) ? dnnl_use_scale : 0U) |
                     (qb_find(k->op, QB_BETA, 0) ? dnnl_use_shift : 0U);
    if (flags & RMS && (DNNL_VERSION_MAJOR == 2 || dnnl_version()->minor < RMS_SINCE))
        refuse(k, "oneDNN has RMS normalization only from 3.%d on", RMS_SINCE);
    return flags;
}

static arguments take_arguments(kernel *k) {
    const qb_op *op = k->op;
    if (DNNL_VERSION_MAJOR == 2 &&
        (qb_find(op, QB_SCALES, QB_SRC) || qb_find(op, QB_SCALES, QB_DST)))
        refuse(k, "oneDNN 2 has no scales for a normalization");
    set_attributes(k);
    arguments a = {op->direction < QB_BACKWARD_DATA, .epsilon = (float)take_parameter(k, "epsilon"),
                   .flags = take_flags(k)};
    a.pass = a.is_forward                        ? forward_kind(op)
             : op->direction == QB_BACKWARD_DATA ? dnnl_backward_data
                                                 : dnnl_backward;
    a.src = take(k, QB_SRC, 0, DNNL_ARG_SRC);
    a.dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    a.diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
    a.diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    take(k, QB_MEAN, 0, DNNL_ARG_MEAN);
    a.statistics = take(k, QB_VARIANCE, 0, DNNL_ARG_VARIANCE);
    if (a.statistics && strcmp(qb_find(op, QB_VARIANCE, 0)->tag, "undef") == 0)
        a.statistics = NULL;
    take(k, QB_GAMMA, 0, DNNL_ARG_SCALE);
    /* The backward pass has no use for the shift. Yet 2.x demands it, and so does the layer
     * normalization of 3.7.2, while the batch normalization of 3.11.1 rejects it. */
    if (a.is_forward || DNNL_VERSION_MAJOR == 2 || strcmp(op->driver, "layer-norm") == 0)
        take(k, QB_BETA, 0, DNNL_ARG_SHIFT);
    else
        keep_for_workspace(k, QB_BETA);
    take(k, QB_DIFF_GAMMA, 0, DNNL_ARG_DIFF_SCALE);
    take(k, QB_DIFF_BETA, 0, DNNL_ARG_DIFF_SHIFT);
    const qb_tensor *scale = qb_find(op, qb_find(op, QB_GAMMA, 0) ? QB_GAMMA : QB_BETA, 0);
    a.scale_type = scale ? scale->type : QB_F32;
    require_alike(k, a.is_forward ? a.src : a.diff_dst, a.is_forward ? a.dst : a.diff_src);
    return a;
}

/* The forward pass that fills the workspace must decide by the statistics that the backward pass is
 * given. */
void describe_batch_norm(kernel *k) {
    arguments a = take_arguments(k);
    if (a.is_forward) {
        DESCRIBE(k, batch_normalization_forward, a.pass, a.src, SINCE_3(a.dst) a.epsilon, a.flags);
        return;
    }
    if (a.flags & dnnl_fuse_norm_relu)
        DESCRIBE_HINT(k, batch_normalization_forward, dnnl_forward_training, a.src,
                      SINCE_3(a.diff_dst) a.epsilon, a.flags | dnnl_use_global_stats);
    DESCRIBE_BACKWARD(k, batch_normalization_backward, a.pass, SINCE_3(a.diff_src) a.diff_dst,
                      a.src, a.epsilon, a.flags);
}

#if DNNL_VERSION_MAJOR == 2

static void describe_typed_layer_norm(kernel *k, const arguments *a) {
    (void)a;
    refuse(k, "oneDNN 2 takes only an f32 scale and shift");
}

void describe_group_norm(kernel *k) { refuse(k, "oneDNN 2 has no group normalization"); }

#else

/* The first 3.x lack these four. */
#define FIRST_ARGUMENTS                                                                            \
    dnnl_primitive_desc_t *, dnnl_engine_t, dnnl_prop_kind_t, const_descriptor, const_descriptor
#define LAST_ARGUMENTS const_dnnl_primitive_desc_t, const_dnnl_primitive_attr_t
dnnl_status_t dnnl_typed_layer_forward_primitive_desc_create(FIRST_ARGUMENTS, const_descriptor,
                                                             dnnl_data_type_t, float, unsigned,
                                                             const_dnnl_primitive_attr_t)
    IF_PRESENT(dnnl_layer_normalization_forward_primitive_desc_create_v2);
dnnl_status_t dnnl_typed_layer_backward_primitive_desc_create(FIRST_ARGUMENTS, const_descriptor,
                                                              const_descriptor, dnnl_data_type_t,
                                                              dnnl_data_type_t, float, unsigned,
                                                              LAST_ARGUMENTS)
    IF_PRESENT(dnnl_layer_normalization_backward_primitive_desc_create_v2);
dnnl_status_t dnnl_group_forward_primitive_desc_create(FIRST_ARGUMENTS, dnnl_dim_t, float, unsigned,
                                                       const_dnnl_primitive_attr_t)
    IF_PRESENT(dnnl_group_normalization_forward_primitive_desc_create);
dnnl_status_t dnnl_group_backward_primitive_desc_create(FIRST_ARGUMENTS, const_descriptor,
                                                        dnnl_dim_t, float, unsigned, LAST_ARGUMENTS)
    IF_PRESENT(dnnl_group_normalization_backward_primitive_desc_create);

static void describe_typed_layer_norm(kernel *k, const arguments *a) {
    dnnl_data_type_t type = data_type(a->scale_type);
    if (!dnnl_typed_layer_forward_primitive_desc_create)
        refuse(k, "this oneDNN takes only an f32 scale and shift");
    else if (a->is_forward)
        DESCRIBE(k, typed_layer_forward, a->pass, a->src, a->dst, a->statistics, type, a->epsilon,
                 a->flags);
    else
        DESCRIBE_BACKWARD(k, typed_layer_backward, a->pass, a->diff_src, a->diff_dst, a->src,
                          a->statistics, type, type, a->epsilon, a->flags);
}

void describe_group_norm(kernel *k) {
    arguments a = take_arguments(k);
    dnnl_dim_t groups = (dnnl_dim_t)take_parameter(k, "groups");
    if (!dnnl_group_forward_primitive_desc_create)
        refuse(k, "this oneDNN has no group normalization");
    else if (a.is_forward)
        DESCRIBE(k, group_forward, a.pass, a.src, a.dst, groups, a.epsilon, a.flags);
    else
        DESCRIBE_BACKWARD(k, group_backward, a.pass, a.diff_src, a.diff_dst, a.src, groups,
                          a.epsilon, a.flags);
}

#endif

void describe_layer_norm(kernel *k) {
    arguments a = take_arguments(k);
    if (a.scale_type != QB_F32)
        describe_typed_layer_norm(k, &a);
    else if (a.is_forward)
        DESCRIBE(k, layer_normalization_forward, a.pass, a.src, SINCE_3(a.dst) a.statistics,
                 a.epsilon, a.flags);
    else
        DESCRIBE_BACKWARD(k, layer_normalization_backward, a.pass, SINCE_3(a.diff_src) a.diff_dst,
                          a.src, a.statistics, a.epsilon, a.flags);
}
