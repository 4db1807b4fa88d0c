/* What oneDNN 2.x and 3.x spell differently. A module has api2.c or api3.c, never both. */
#pragma once

#include "qbench/backend.h"

#include <oneapi/dnnl/dnnl.h>

typedef struct kernel kernel;

/* A function that the headers or the loaded library may be too old for. NULL if the library is. */
#define IF_PRESENT(symbol) __asm__(#symbol) __attribute__((weak))
#define CALL_IF_PRESENT(function, ...) ((function) ? (function)(__VA_ARGS__) : dnnl_unimplemented)

/* DESCRIBE(k, eltwise_forward, ...) gives the kernel its primitive descriptor. The name is that of
 * the C API, and the arguments are those that it takes between the engine and the hint or the
 * attributes. SINCE_3 marks one that 2.x lacks, and supplies the comma after it.
 *
 * A backward pass uses DESCRIBE_BACKWARD. Before that, DESCRIBE_HINT may describe the forward pass
 * that it belongs to. DESCRIBE_SOLE is for a primitive that has no list of implementations. */
#define DESCRIBE(k, ...) DESCRIBE_INTO(k, &(k)->description, (k)->op->implementation, __VA_ARGS__)
#define DESCRIBE_HINT(k, ...) DESCRIBE_INTO(k, &(k)->hint, 0, __VA_ARGS__)
#define DESCRIBE_SOLE(k, name, ...)                                                                \
    do {                                                                                           \
        if (wants_first_implementation(k))                                                         \
            succeeds(k,                                                                            \
                     dnnl_##name##_primitive_desc_create(&(k)->description,                        \
                                                         SOLE_ARGUMENTS(k, __VA_ARGS__)),          \
                     "the problem");                                                               \
    } while (0)

#if DNNL_VERSION_MAJOR == 2

typedef dnnl_memory_desc_t *descriptor;
typedef const dnnl_memory_desc_t *const_descriptor;

#define SINCE_3(argument)
#define DESCRIBE_BACKWARD DESCRIBE
#define SOLE_ARGUMENTS(k, ...) __VA_ARGS__, (k)->attributes, (k)->library->engine
/* Each primitive has a descriptor type of its own. That of an RNN is the largest, so it holds any.
 */
#define DESCRIBE_INTO(k, result, passed_over, name, ...)                                           \
    do {                                                                                           \
        dnnl_rnn_desc_t operation;                                                                 \
        if (is_ok(k) &&                                                                            \
            succeeds(k, dnnl_##name##_desc_init((void *)&operation, __VA_ARGS__), "the problem"))  \
            api_choose(k, &operation, result, passed_over);                                        \
    } while (0)

void api_choose(kernel *k, const_dnnl_op_desc_t operation, dnnl_primitive_desc_t *result,
                int passed_over);

#else

typedef dnnl_memory_desc_t descriptor;
typedef const_dnnl_memory_desc_t const_descriptor;

#define SINCE_3(argument) argument,
#define DESCRIBE_BACKWARD(k, ...) DESCRIBE(k, __VA_ARGS__, (k)->hint)
#define SOLE_ARGUMENTS(k, ...) (k)->library->engine, __VA_ARGS__, (k)->attributes
#define DESCRIBE_INTO(k, result, passed_over, name, ...)                                           \
    do {                                                                                           \
        if (is_ok(k) && succeeds(k,                                                                \
                                 dnnl_##name##_primitive_desc_create(                              \
                                     result, (k)->library->engine, __VA_ARGS__, (k)->attributes),  \
                                 "the problem"))                                                   \
            api_choose(k, *(result), passed_over);                                                 \
    } while (0)

void api_choose(kernel *k, dnnl_primitive_desc_t description, int passed_over);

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

/* Gives `*memory` this value, and creates it first if it is NULL. */
dnnl_status_t api_host_scalar(dnnl_memory_t *memory, const_descriptor md, void *value);

/* Each of the rest refuses the kernel if the library cannot do as asked. */

dnnl_alg_kind_t api_algorithm(kernel *k, qb_function f);

void api_set_quantizers(kernel *k);
void api_set_modes(kernel *k);
void api_append_sum(kernel *k, dnnl_post_ops_t post_ops, const qb_post_op *sum);
void api_append_eltwise(kernel *k, dnnl_post_ops_t post_ops, qb_function f);
void api_append_prelu(kernel *k, dnnl_post_ops_t post_ops, int mask);

/* The rest is the same for both major versions. These five are in codes.c. */

dnnl_data_type_t data_type(qb_type type);

/* The argument that a tensor of scales or zero points belongs to. */
int quantized_argument(const qb_tensor *quantizer);

/* A dnnl_fpmath_mode_t, which older headers lack. */
int fpmath_code(qb_fpmath mode);

dnnl_alg_kind_t binary_algorithm(qb_binary op);
dnnl_alg_kind_t common_algorithm(qb_algorithm algorithm);

/* In isa.c. Caps the library at `name`, unless that is "", and fills in the identity's three ISA
 * members. It works once in a process, before any primitive is described. */
bool cap_isa(const char *name, qb_identity *identity, qb_text *reason);
