/* What oneDNN 2.x and 3.x spell differently. A module has api2.c or api3.c, never both. */
#pragma once

#include "qbench/backend.h"

#include <oneapi/dnnl/dnnl.h>

typedef struct kernel kernel;

/* A function that the headers or the loaded library may be too old for. NULL if the library is. */
#define IF_PRESENT(symbol) __asm__(#symbol) __attribute__((weak))

/* DESCRIBE(k, eltwise, forward, ...) gives the kernel its primitive descriptor. The arguments are
 * those that the C API takes between the engine and the hint or the attributes; SINCE_3 marks one
 * that 2.x lacks, and supplies the comma after it. */
#if DNNL_VERSION_MAJOR == 2

typedef dnnl_memory_desc_t *descriptor;
typedef const dnnl_memory_desc_t *const_descriptor;

#define SINCE_3(argument)
#define DESCRIBE(k, kind, pass, ...)                                                               \
    do {                                                                                           \
        dnnl_##kind##_desc_t operation;                                                            \
        if (is_sound(k) &&                                                                         \
            succeeds(k, dnnl_##kind##_##pass##_desc_init(&operation, __VA_ARGS__), "the problem")) \
            api_choose(k, &operation);                                                             \
    } while (0)
#define DESCRIBE_BACKWARD DESCRIBE

void api_choose(kernel *k, const_dnnl_op_desc_t operation);

#else

typedef dnnl_memory_desc_t descriptor;
typedef const_dnnl_memory_desc_t const_descriptor;

#define SINCE_3(argument) argument,
#define DESCRIBE(k, kind, pass, ...)                                                               \
    do {                                                                                           \
        if (is_sound(k) &&                                                                         \
            succeeds(k,                                                                            \
                     dnnl_##kind##_##pass##_primitive_desc_create(                                 \
                         &(k)->description, (k)->library->engine, __VA_ARGS__, (k)->attributes),   \
                     "the problem"))                                                               \
            api_choose(k);                                                                         \
    } while (0)
#define DESCRIBE_BACKWARD(k, kind, pass, ...) DESCRIBE(k, kind, pass, __VA_ARGS__, NULL)

void api_choose(kernel *k);

#endif

/* Descriptors. `dims` stands in for the tensor's own. */
dnnl_status_t api_by_tag(descriptor *md, const qb_tensor *t, const int64_t *dims,
                         dnnl_format_tag_t tag);
dnnl_status_t api_by_unlisted_tag(descriptor *md, const qb_tensor *t, const int64_t *dims);
dnnl_status_t api_by_strides(descriptor *md, const qb_tensor *t, const int64_t *dims);
dnnl_status_t api_view(descriptor *md, const_descriptor parent, const qb_tensor *t);
void api_free(descriptor md);

/* False if strides and blocks cannot say it. */
bool api_layout(const_descriptor md, qb_layout *layout);

/* Makes room after the elements for a QB_COMPENSATION tensor. */
void api_add_compensation(kernel *k, descriptor md, const qb_tensor *compensation);

/* Each of the rest refuses the kernel if the library cannot do as asked. */

dnnl_alg_kind_t api_algorithm(kernel *k, qb_function f);
void api_describe_sum(kernel *k, const_descriptor dst, int count, const const_descriptor *sources);

void api_set_quantizers(kernel *k);
void api_set_modes(kernel *k);
void api_append_sum(kernel *k, dnnl_post_ops_t post_ops, const qb_post_op *sum);
void api_append_eltwise(kernel *k, dnnl_post_ops_t post_ops, qb_function f);
void api_append_prelu(kernel *k, dnnl_post_ops_t post_ops, int mask);
