/* A kernel is a oneDNN primitive with its arguments. Each driver has a binding, which describes one
 * by the steps at the end of this file. */
#pragma once

#include "drivers/backends/onednn/api.h"
#include "drivers/backends/onednn/scratchpad.h"

#include <glib.h>

typedef struct {
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    GHashTable *tags; /* from the spelling of each dnnl_format_tag_t to its value */
} library;

typedef struct {
    qb_tensor *tensor; /* NULL for the scratchpad and the workspace */
    descriptor md;
    /* Where the primitive cannot use the tensor as it is, a reorder fills a copy. */
    dnnl_primitive_t repack;
    dnnl_memory_t original;
} argument;

/* What becomes of a tensor whose layout the library chooses. */
typedef enum { ADOPT_LAYOUTS, REPACK_INPUTS } layout_policy;

struct kernel {
    const library *library;
    const qb_op *op;
    layout_policy policy;
    /* Of the first step that failed. Later steps do nothing, so a binding need not check each. */
    qb_status status;
    qb_text *reason;
    int tensors_used, parameters_used;

    dnnl_primitive_attr_t attributes;
    dnnl_primitive_desc_t description;
    dnnl_primitive_desc_t hint; /* the forward pass that a backward pass belongs to, or NULL */
    dnnl_primitive_t primitive;
    dnnl_stream_t stream;
    bool is_second; /* it has another kernel's primitive, and a stream of its own */
    unsigned binds;
    int count;
    argument *arguments;
    dnnl_exec_arg_t *memories; /* one for each argument */
    scratchpad scratchpad;
    scratchpad workspace; /* what a forward pass leaves for its backward pass */

    /* For 2.x's one output scale. A binding with weights sets the masks of the output channels in
     * the weights and in dst. The rest is what that scale leaves to be done by other means. */
    int weights_per_oc, dst_per_oc;
    bool bias_has_mask;  /* so it may lack the output channels */
    bool scales_sources; /* each source takes its own scale, and there is no output scale */
    float sum_divisor;
    qb_function last_post_op; /* a multiplication by its alpha */
    qb_tensor *scaled_bias;   /* in one allocation with its data */

    /* NULL, or what to call in place of a primitive. The kernel then has no arguments. */
    dnnl_status_t (*function)(const qb_op *op);

    /* Both may be NULL. */
    void (*before_bind)(const kernel *k);
    void (*after_execute)(const kernel *k);
};

/* As in qb_backend, whose create() is the first two. A kernel that was described must be destroyed.
 * `shared` is NULL, or the kernel whose primitive this one is to execute. */
qb_status kernel_describe(const library *lib, const qb_op *op, layout_policy policy,
                          kernel **result, qb_text *answer);
qb_status kernel_build(kernel *k, const kernel *shared, qb_text *reason);
qb_status kernel_bind(kernel *k, qb_text *reason);
qb_status kernel_execute(kernel *k, qb_text *reason);
void kernel_destroy(kernel *k);

/* A binding is `void describe_NAME(kernel *k)` in drivers/NAME/onednn.c. It calls set_attributes(),
 * takes the tensors and the parameters that it knows, and makes k->description. If it leaves one
 * untaken, the problem is refused. */
#include "drivers/registry.h"
#define DECLARE_BINDING(name) void describe_##name(kernel *k);
DRIVERS(DECLARE_BINDING)

/* The operation's scales, zero points, post-ops and modes. */
void set_attributes(kernel *k);

/* Makes a tensor the primitive's argument `id`. NULL if the operation has no such tensor. */
descriptor take(kernel *k, qb_role role, int index, int id);

/* The same for a tensor that the library is to see as a plain array. */
descriptor take_flat(kernel *k, qb_tensor *t, int id);

/* What both of those do with a descriptor. `t` is NULL for the library's own memory. */
descriptor add_argument(kernel *k, qb_tensor *t, descriptor md, int id);

/* For an input that only the forward pass in fill_workspace() needs, if there is one. */
void keep_for_workspace(kernel *k, qb_role role);

/* In workspace.c. Runs the forward pass of k->hint on the operation's inputs. */
dnnl_status_t fill_workspace(const kernel *k);

/* The inputs of a sum or a concat, in the form that the library takes them. */
typedef struct {
    int count;
#if DNNL_VERSION_MAJOR == 2
    dnnl_memory_desc_t items[QB_MAX_TENSORS];
#else
    const_descriptor items[QB_MAX_TENSORS];
#endif
} source_list;

void take_sources(kernel *k, source_list *sources);

/* 0 if it is absent. */
double take_parameter(kernel *k, const char *name);

/* For a primitive that has no list of implementations: false if a later one is asked for. */
bool wants_first_implementation(kernel *k);

/* The bias that the library is to get, or NULL. Call set_attributes() first. */
static inline qb_tensor *bias_of(const kernel *k) {
    return k->scaled_bias ? k->scaled_bias : qb_find(k->op, QB_BIAS, 0);
}

static inline bool is_ok(const kernel *k) { return k->status == QB_OK; }

static inline dnnl_prop_kind_t forward_kind(const qb_op *op) {
    return op->direction == QB_TRAINING ? dnnl_forward_training : dnnl_forward_inference;
}

/* The windows of an operation, as the lists that the library takes. */
typedef struct {
    dnnl_dims_t taps, strides, dilations, left_padding, right_padding;
} window_lists;

window_lists list_windows(const qb_op *op);

/* The summary groups rows by reason, so a reason names no size. */
void refuse(kernel *k, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Records the status of a step in creation; `subject` is such as "the layout". */
bool succeeds(kernel *k, dnnl_status_t status, const char *subject);

/* For a step after creation, where any failure is an error of the library. */
qb_status outcome(dnnl_status_t status, const char *step, qb_text *reason);
