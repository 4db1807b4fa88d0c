/* A driver is a constant table that describes one operation. The harness names no driver: it runs
 * each one from this table. See docs/adding-a-driver.md. */
#pragma once

#include "harness/problem/plan.h"

typedef struct driver_syntax driver_syntax; /* in harness/input/benchdnn/syntax.h */

/* A tensor that the driver's problems may have. Its gradient needs no row, and neither do further
 * tensors of its role: they are named diff_src, src1 and so on. */
struct driver_tensor {
    const char *name; /* in messages and in known issues */
    qb_role role;
    int index;
    /* For a tensor that verbose logs describe: its names there, joined by commas, and the fields
     * that take its type and its layout. One without a layout, such as a bias, may be absent. */
    const char *log_names, *type_field, *tag_field;
};

struct driver {
    const char *name;
    const char *alias; /* benchdnn's name, where that differs */
    const char *summary;
    const field *fields; /* the first is dims, which the canonical text gives without a flag */
    const driver_tensor *tensors; /* in the order of --strides; a row without a name ends them */
    /* Adds the problem's tensors to the plan, or rejects the problem. */
    void (*plan)(plan *pl);
    const checker *checker;
    const driver_syntax *syntax;

    /* The rest is optional. */

    /* The mask that a policy stands for in a tensor, where that is not usual_policy_mask(). */
    int (*policy_mask)(const problem *p, qb_role tensor, int policy);
    /* Resets the fields that the others leave without effect, so that one problem has one id. */
    void (*normalize)(problem *p);
    /* The fuzzer has dropped this dim of `p->dims`; adjusts the driver's fields that count dims. */
    void (*drop_dim)(problem *p, int dim);
    /* The fuzzer has drawn each field on its own; may set those that work only together. */
    void (*coordinate)(GRand *random, problem *p);
    /* Each output element depends on one input element alone, so `qbench sweep` can try them all.
     */
    bool is_sweepable;
    /* The threads of its kernels spin until all have arrived. If another worker holds the CPU of
     * one, the others spin for a whole time slice, so a run of such problems is faster with one
     * worker. */
    bool has_spinning_threads;
};

/* NULL if the driver has no tensor of this role. */
const driver_tensor *driver_tensor_find(const driver *d, qb_role role, int index);

/* The list of drivers, which drivers/registry.c defines. It ends with NULL. */
extern const driver *const drivers[];

const driver *driver_find(const char *name, GError **error);

/* Whether this is one of benchdnn's drivers that qbench lacks. If so, `error` says that. */
bool is_lacking_driver(const char *name, GError **error);

int driver_index(const driver *d);
