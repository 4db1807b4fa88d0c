/* Operators as a framework runs them: every call reads its ranges, and finds its kernels in a cache
 * under a key of shapes, types and ranges, or makes them. See docs/ranges.md. */
#pragma once

#include "drivers/backends/onednn/kernel.h"

typedef struct framework framework;
typedef struct node node; /* an operator, with its tensors */

framework *framework_new(const library *lib);
void framework_free(framework *f);

bool needs_framework(const qb_op *op);

/* As in qb_backend. A node is released by g_free(). */
qb_status node_create(framework *f, const qb_op *op, node **result, qb_text *answer);
void node_bind(node *n);
qb_status node_execute(node *n, qb_text *reason);
