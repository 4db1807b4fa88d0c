/* The life of a kernel: it is described by its driver's binding, built, bound to data, and run. */
#include "drivers/backends/onednn/descriptor.h"
#include "drivers/backends/onednn/thread_pool.h"

static void describe(kernel *k) {
#define BINDING(name) {#name, describe_##name},
    static const struct {
        const char *name;
        void (*describe)(kernel *k);
    } bindings[] = {DRIVERS(BINDING)};
    g_autofree char *identifier = g_strdelimit(g_strdup(k->op->driver), "-", '_');
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
        if (strcmp(bindings[i].name, identifier) == 0)
            bindings[i].describe(k);
    if (!k->description && !k->function)
        refuse(k, "the oneDNN backend has no driver %s", k->op->driver);
    g_assert(k->attributes || k->function || !is_ok(k));
    if (k->tensors_used < k->op->tensor_count || k->parameters_used < k->op->parameter_count)
        refuse(k, "the oneDNN backend does not know one of the tensors or parameters");
}

static void create_memory(kernel *k, dnnl_memory_t *memory, const_descriptor md, void *data) {
    if (is_ok(k))
        succeeds(k, dnnl_memory_create(memory, md, k->library->engine, data), "the memory");
}

/* The tensor stays row-major, and kernel_bind() reorders it into memory of the library's. */
static void create_repacked(kernel *k, argument *a, dnnl_memory_t *memory,
                            const_descriptor packed) {
    if (a->tensor->is_output)
        refuse(k, "oneDNN chooses an opaque layout for an output");
    descriptor plain = describe_plain(k, a->tensor);
    create_memory(k, &a->original, plain, DNNL_MEMORY_NONE);
    create_memory(k, memory, packed, DNNL_MEMORY_ALLOCATE);
    dnnl_primitive_desc_t reorder = NULL;
    dnnl_engine_t engine = k->library->engine;
    if (is_ok(k) &&
        succeeds(k,
                 dnnl_reorder_primitive_desc_create(&reorder, plain, engine, packed, engine, NULL),
                 "a reorder into its own choice of layout"))
        succeeds(k, dnnl_primitive_create(&a->repack, reorder), "the reorder");
    dnnl_primitive_desc_destroy(reorder);
    api_free(plain);
}

/* Without VNNI, a convolution of s8 data may want its weights halved. No query tells that from a
 * descriptor, so only a reorder is sure to store them right. */
static bool must_repack(const kernel *k, const qb_tensor *t) {
    return k->policy == REPACK_INPUTS || (t->role == QB_WEIGHTS && k->op->windows[0].taps > 0 &&
                                          k->op->tensors[0]->type == QB_S8);
}

static void create_argument(kernel *k, argument *a, dnnl_exec_arg_t *slot) {
    qb_tensor *t = a->tensor;
    const_descriptor md = a->md;
    if (!t || is_open(t))
        md = dnnl_primitive_desc_query_md(k->description, dnnl_query_exec_arg_md, slot->arg);
    if (!t) {
        scratchpad *own = slot->arg == DNNL_ARG_WORKSPACE ? &k->workspace : &k->scratchpad;
        if (!scratchpad_map(own, dnnl_memory_desc_get_size(md)))
            succeeds(k, dnnl_out_of_memory, "its working memory");
        create_memory(k, &slot->memory, md, own->data);
    } else if (t->is_host_scalar) {
        succeeds(k, api_host_scalar(&slot->memory, md, t->data), "a host scalar");
    } else if (is_open(t) && (must_repack(k, t) || !adopt_layout(t, md))) {
        create_repacked(k, a, &slot->memory, md);
    } else {
        create_memory(k, &slot->memory, md, DNNL_MEMORY_NONE);
        if (!t->is_view)
            t->size = MAX(t->size, dnnl_memory_desc_get_size(md));
    }
}

/* One without elements counts too. No primitive has a second, so that stands for none. */
static bool has_workspace(const_dnnl_primitive_desc_t description) {
    return !dnnl_memory_desc_equal(
        dnnl_primitive_desc_query_md(description, dnnl_query_workspace_md, 0),
        dnnl_primitive_desc_query_md(description, dnnl_query_workspace_md, 1));
}

qb_status kernel_describe(const library *lib, const qb_op *op, layout_policy policy,
                          kernel **result, qb_text *answer) {
    /* With the primitive cache on, the list of implementations repeats entries. */
    if (op->implementation > 0)
        dnnl_set_primitive_cache_capacity(0);
    announce_threads();
    kernel *k = g_new(kernel, 1);
    *k = (kernel){lib, op, policy, .reason = answer, .sum_divisor = 1, .last_post_op.alpha = 1};
    k->arguments = g_new(argument, (gsize)op->tensor_count + 2);
    k->memories = g_new0(dnnl_exec_arg_t, (gsize)op->tensor_count + 2);
    describe(k);
    if (op->user_scratchpad)
        add_argument(k, NULL, NULL, DNNL_ARG_SCRATCHPAD);
    if (is_ok(k) && k->description && has_workspace(k->description))
        add_argument(k, NULL, NULL, DNNL_ARG_WORKSPACE);
    qb_status status = k->status;
    if (status != QB_OK) {
        kernel_destroy(k);
        return status;
    }
    const char *name = "gemm_api";
    if (k->description)
        dnnl_primitive_desc_query(k->description, dnnl_query_impl_info_str, 0, &name);
    g_strlcpy(answer->text, name, sizeof *answer);
    *result = k;
    return QB_OK;
}

qb_status kernel_build(kernel *k, const kernel *shared, qb_text *reason) {
    k->reason = reason;
    k->stream = k->library->stream;
    if (k->function)
        return QB_OK;
    for (int i = 0; i < k->count && is_ok(k); i++)
        create_argument(k, &k->arguments[i], &k->memories[i]);
    /* A stream serves one thread at a time. */
    if (shared && is_ok(k) &&
        succeeds(k, create_stream(&k->stream, k->library->engine), "a second stream")) {
        k->is_second = true;
        k->primitive = shared->primitive;
        return QB_OK;
    }
    /* The library has accepted the problem by now, so a failure here is a fault of its own. */
    return is_ok(k) ? outcome(dnnl_primitive_create(&k->primitive, k->description),
                              "creating a primitive that it has described", reason)
                    : k->status;
}

static dnnl_status_t run(const kernel *k, dnnl_primitive_t p, int count,
                         dnnl_exec_arg_t *memories) {
    dnnl_status_t status = dnnl_primitive_execute(p, k->stream, count, memories);
    return status == dnnl_success ? dnnl_stream_wait(k->stream) : status;
}

/* Frameworks pass new data in three ways, and so does this: in the same place, by a new handle in
 * the same memory object, and in a new memory object. */
static dnnl_status_t point_at(const kernel *k, dnnl_memory_t *memory, void *data) {
    void *before = NULL;
    dnnl_memory_get_data_handle(*memory, &before);
    if (before == data)
        return dnnl_success;
    if (k->binds % 2)
        return dnnl_memory_set_data_handle(*memory, data);
    const_descriptor md;
    dnnl_memory_t old = *memory;
    dnnl_memory_get_memory_desc(old, &md);
    dnnl_status_t status = dnnl_memory_create(memory, md, k->library->engine, data);
    if (status == dnnl_success)
        dnnl_memory_destroy(old);
    return status;
}

static dnnl_status_t bind_argument(const kernel *k, argument *a, dnnl_memory_t *memory) {
    if (!a->tensor)
        return dnnl_success;
    if (a->tensor->is_host_scalar)
        return api_host_scalar(memory, a->md, a->tensor->data);
    dnnl_status_t status = point_at(k, a->repack ? &a->original : memory, a->tensor->data);
    if (status != dnnl_success || !a->repack)
        return status;
    return run(k, a->repack, 2,
               (dnnl_exec_arg_t[]){{DNNL_ARG_FROM, a->original}, {DNNL_ARG_TO, *memory}});
}

qb_status kernel_bind(kernel *k, qb_text *reason) {
    if (k->before_bind)
        k->before_bind(k);
    scratchpad_poison(&k->scratchpad);
    scratchpad_poison(&k->workspace);
    k->binds++;
    dnnl_status_t status = dnnl_success;
    for (int i = 0; i < k->count && status == dnnl_success; i++)
        status = bind_argument(k, &k->arguments[i], &k->memories[i].memory);
    if (status == dnnl_success && k->workspace.data && k->hint)
        return outcome(fill_workspace(k), "the forward pass", reason);
    return outcome(status, "the data", reason);
}

qb_status kernel_execute(kernel *k, qb_text *reason) {
    dnnl_status_t status =
        k->function ? k->function(k->op) : run(k, k->primitive, k->count, k->memories);
    if (k->after_execute)
        k->after_execute(k);
    return outcome(status, "the execution", reason);
}

void kernel_destroy(kernel *k) {
    for (int i = 0; i < k->count; i++) {
        dnnl_memory_destroy(k->memories[i].memory);
        dnnl_memory_destroy(k->arguments[i].original);
        dnnl_primitive_destroy(k->arguments[i].repack);
        api_free(k->arguments[i].md);
    }
    if (k->is_second)
        dnnl_stream_destroy(k->stream);
    else
        dnnl_primitive_destroy(k->primitive);
    dnnl_primitive_desc_destroy(k->description);
    dnnl_primitive_desc_destroy(k->hint);
    dnnl_primitive_attr_destroy(k->attributes);
    scratchpad_unmap(&k->scratchpad);
    scratchpad_unmap(&k->workspace);
    g_free(k->scaled_bias);
    g_free(k->arguments);
    g_free(k->memories);
    g_free(k);
}
