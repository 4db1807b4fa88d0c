/* A plan is a problem worked out into its tensors: what a backend is asked to do, and what the
 * harness must fill and judge. */
#pragma once

#include "harness/problem/problem.h"

typedef struct checker checker;
typedef struct driver_tensor driver_tensor;

/* A tensor's place is the position of its entry in --strides and --views. A tensor that those
 * options cannot describe, such as a bias, has NO_PLACE. */
enum { NO_PLACE = MAX_INPUTS + 1 };

/* Where an input has its special values, such as NaN: the kth is element first + k * step, and
 * shows in element result_first + k * result_step of the first output. A step of 0 means none. */
typedef struct {
    int64_t first, step, result_first, result_step;
} special_places;

/* A tensor, with what the harness knows of it and the backend does not. */
typedef struct operand {
    qb_tensor tensor;
    const driver_tensor *declared; /* NULL for a tensor of an attribute */
    int place;                     /* see NO_PLACE */
    /* The type that it is filled as. QB_NO_TYPE for an output that starts as poison. */
    qb_type initial_type;
    const struct operand *overwrites; /* of an output in place */
    bool is_reduced;                  /* no one element of it belongs to an output element */
    bool is_metadata;      /* it describes a whole tensor, and has no entry for each element */
    bool has_exact_scales; /* generated scales that are powers of two on exact data */
    /* These three are set when it is filled. The kernel cannot write to `initial`. */
    const void *initial;
    uint64_t content; /* a hash of its values, whatever the layout */
    special_places specials;
} operand;

typedef enum {
    PLAN_READY,
    PLAN_CONTRADICTORY, /* fields that do not fit together: a mistake in the input */
    PLAN_INVALID,       /* a meaningless combination, as lists of alternatives are bound to make */
    PLAN_UNSUPPORTED    /* a valid problem that qbench cannot check */
} plan_state;

enum { MAX_PARAMETERS = 32, PREPARED_SIZE = 320 };

typedef struct {
    const problem *problem;
    const checker *checker; /* the driver's, unless its plan() chooses another */
    plan_state state;
    qb_text reason; /* unless it is ready */
    qb_op op;
    double flops;
    int places; /* how many entries the strides and views may have */
    int passes; /* sets of data to check on; they alternate between exact and full-range */
    const char *later_passes; /* if there are more than two, how a report tells the rest apart */
    /* What the data and the references may need to know of the run. */
    int pass;
    bool has_exact_data;
    bool has_new_quantizers;     /* scales and zero points differ from those at creation */
    bool int8_pairs_saturate;    /* in the chosen implementation */
    bool uses_winograd;          /* likewise */
    const qb_identity *identity; /* of the backend; NULL until it has made a kernel */
    _Alignas(8) char prepared[PREPARED_SIZE]; /* see PREPARED() */

    operand operands[QB_MAX_TENSORS];
    qb_tensor *tensors[QB_MAX_TENSORS];
    const qb_post_op *post_ops[MAX_POST_OPS];
    float scales[MAX_INPUTS];
    qb_parameter parameters[MAX_PARAMETERS];
} plan;

/* What the checker's prepare() leaves for its other functions, as a struct of its own. */
#define PREPARED(type, pl) ((type *)(pl)->prepared + ZERO_IF_FITS(type, PREPARED_SIZE))

/* `p` must outlive the plan. */
void plan_make(plan *pl, const problem *p);

const operand *plan_find(const plan *pl, qb_role role, int index);

/* The first tensor at this position of the strides and views, or NULL. */
const qb_tensor *plan_placed(const plan *pl, int place);

/* Such as "src1", "wei_scales" or "post_op2". */
qb_text operand_name(const operand *o);

/* Whether an output lies in this input's memory. */
bool is_overwritten(const plan *pl, const operand *input);

/* Whether the kernel reads one of its outputs: in place, or through a post-op. */
bool reads_own_output(const plan *pl);

/* The bytes of elements that one execution reads and writes. */
double plan_bytes(const plan *pl);

/* Roughly how long one execution takes, in units of the time to move one element. */
double plan_work(const plan *pl);

/* The rest is for a driver's plan(). */

/* Of several reasons, the first is kept. */
void plan_reject(plan *pl, plan_state state, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The driver's table must list the role. */
operand *plan_input(plan *pl, qb_role role, int index, qb_type type, const shape *dims,
                    const tag *layout, int place);
operand *plan_output(plan *pl, qb_role role, int index, qb_type type, const shape *dims,
                     const tag *layout, int place);

/* A row-major input that varies along the masked dims of `dims`, and is broadcast over the rest. */
operand *plan_per_channel(plan *pl, qb_role role, int index, qb_type type, const shape *dims,
                          int mask);

/* Lets the output overwrite the input, if the problem asks for that. */
void plan_in_place(plan *pl, const operand *input, operand *output);
void plan_parameter(plan *pl, const char *name, double value);

/* 0 if the plan has no such parameter. */
double plan_parameter_value(const plan *pl, const char *name);

/* The scales and zero points of `tensor`: QB_SRC, QB_WEIGHTS, QB_DST or QB_SRC1. Their masks refer
 * to `dims`. */
void plan_quantizers(plan *pl, int tensor, const shape *dims);
void plan_post_ops(plan *pl, operand *dst);
