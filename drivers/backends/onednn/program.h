/* A program is a framework's operator for one set of ranges, lowered to plain kernels. Each of them
 * is a stage. */
#pragma once

#include "drivers/backends/onednn/kernel.h"

enum { RANGE_COUNT = QB_DST_RANGE + 1, MAX_STAGES = 2, MAX_STAGE_TENSORS = 8 };

typedef struct {
    float min, max;
} range;

/* One call of an operator. */
typedef struct {
    const qb_op *op;
    float convention;
    const range *ranges; /* by qb_range */
    bool has_data;
} call;

typedef struct {
    qb_op op;
    qb_tensor tensors[MAX_STAGE_TENSORS], *tensor_list[MAX_STAGE_TENSORS];
    int origins[MAX_STAGE_TENSORS]; /* places among the operator's tensors, or -1 */
    bool is_setup;                  /* it runs when the data is new, not in every call */
    kernel *kernel;
} stage;

/* Once its kernels are built, it can outlive its operator and serve another of the same key. */
typedef struct program {
    int count;
    stage stages[MAX_STAGES];
    GPtrArray *allocations;
    /* Work outside oneDNN when the data is new, or NULL. */
    void (*prepare)(const struct program *p, const call *c);
} program;

void lower(program *p, const call *c);
range output_range(const call *c);

/* What one step of an integer tensor stands for; 1 for a float tensor. */
float step_of(const call *c, qb_range which, qb_type type);

/* For lower(). */

/* The main stage does the operator's own operation, with its attributes. */
stage *add_main_stage(program *p, const call *c);
stage *add_stage(program *p, const char *driver);

/* Zeroed memory that lasts as long as the program. */
void *allocate(program *p, size_t size);

/* A tensor of the program's own, in the layout of `like` but with elements `shrink` times smaller.
 */
qb_tensor temporary(program *p, const qb_tensor *like, qb_type type, size_t shrink);

/* Gives a stage one of the operator's tensors, or a temporary, in this role. A layout that is left
 * open becomes row-major, as a framework's arrays are. */
qb_tensor *add_stage_tensor(stage *s, const call *c, const qb_tensor *t, qb_role role, int index);

/* Returns the scales for the caller to fill in. There is one for each index along dim 0 of
 * `by_channel`, or a single one if that is NULL. */
float *add_scales(program *p, stage *s, qb_role of, const qb_tensor *by_channel);

/* For framework.c. */

/* Describes the kernels but does not build them, to learn whether the library has them. */
qb_status program_try(const library *lib, const call *c, qb_text *answer);
qb_status program_create(const library *lib, const call *c, program **result, qb_text *reason);
qb_status program_bind(program *p, const call *c, qb_text *reason);
qb_status program_execute(const program *p, qb_text *reason);
void program_free(program *p);
