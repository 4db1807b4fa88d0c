/* A backward pass may need to know what its forward pass decided, such as the winner of each
 * window. That is in the workspace, whose form only the library knows. So the forward pass runs
 * first. */
#include "drivers/backends/onednn/kernel.h"

dnnl_status_t fill_workspace(const kernel *k) {
    /* The library allocates those without a role. */
    enum { NO_ROLE = -1 };
    static const struct {
        int id, role;
    } arguments[] = {{DNNL_ARG_SRC, QB_SRC},           {DNNL_ARG_MEAN, QB_MEAN},
                     {DNNL_ARG_VARIANCE, QB_VARIANCE}, {DNNL_ARG_SCALE, QB_GAMMA},
                     {DNNL_ARG_SHIFT, QB_BETA},        {DNNL_ARG_WORKSPACE, NO_ROLE},
                     {DNNL_ARG_DST, NO_ROLE},          {DNNL_ARG_SCRATCHPAD, NO_ROLE}};
    dnnl_exec_arg_t memories[G_N_ELEMENTS(arguments)] = {0};
    int count = 0;
    dnnl_primitive_t forward = NULL;
    dnnl_status_t status = dnnl_primitive_create(&forward, k->hint);
    for (size_t i = 0; i < G_N_ELEMENTS(arguments) && status == dnnl_success; i++) {
        int id = arguments[i].id;
        const qb_tensor *t =
            arguments[i].role == NO_ROLE ? NULL : qb_find(k->op, (qb_role)arguments[i].role, 0);
        const_descriptor md = dnnl_primitive_desc_query_md(k->hint, dnnl_query_exec_arg_md, id);
        if ((!t && arguments[i].role != NO_ROLE) || dnnl_memory_desc_get_size(md) == 0)
            continue;
        void *data = t                          ? t->data
                     : id == DNNL_ARG_WORKSPACE ? k->workspace.data
                                                : DNNL_MEMORY_ALLOCATE;
        memories[count].arg = id;
        status = dnnl_memory_create(&memories[count++].memory, md, k->library->engine, data);
    }
    if (status == dnnl_success)
        status = dnnl_primitive_execute(forward, k->stream, count, memories);
    if (status == dnnl_success)
        status = dnnl_stream_wait(k->stream);
    for (int i = 0; i < count; i++)
        dnnl_memory_destroy(memories[i].memory);
    dnnl_primitive_destroy(forward);
    return status;
}
