/* An instance is one more kernel for the worker's problem, with tensors of its own. */
#pragma once

#include "harness/worker/worker.h"

typedef struct {
    worker_state *worker;
    problem problem;
    plan plan;
    tensor_buffers tensors;
    bool has_kernel;
    void *kernel;
} instance;

instance *instance_new(worker_state *w);
void instance_free(instance *in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(instance, instance_free)

/* These two are steps of a job: see worker.h. */

/* Replaces the instance's kernel by a new one, which shares the code of `shared` unless that is
 * NULL, and binds it to the data of pass 0 or 1. If the backend refuses, or chooses another
 * implementation than for the worker's kernel, the job goes on and `has_kernel` is false. */
bool instance_create(instance *in, const instance *shared, int pass);

/* As judge_result(). The result is copied into the worker's tensors, since those are what the known
 * issues look at. */
bool instance_judge(instance *in, const char *occasion);
