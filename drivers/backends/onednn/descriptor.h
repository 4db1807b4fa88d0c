/* From tensors to oneDNN's memory descriptors, and back. */
#pragma once

#include "drivers/backends/onednn/elements.h"
#include "drivers/backends/onednn/kernel.h"

GHashTable *list_tags(void);

/* Whether the library chooses the layout. */
bool is_open(const qb_tensor *t);

/* The caller frees it. The dims in `runtime_mask` are left to be known at execution. */
descriptor describe_tensor(kernel *k, const qb_tensor *t, int runtime_mask);

/* By the tensor's strides, whatever its tag. */
descriptor describe_plain(kernel *k, const qb_tensor *t);

/* Gives the tensor the layout that the library chose. False if that is opaque, or holds more than
 * the elements. */
bool adopt_layout(qb_tensor *t, const_descriptor chosen);

/* Of the elements and their padding. A 4-bit element counts as a byte. */
size_t span_in_bytes(const qb_tensor *t, const qb_layout *layout);

/* For a primitive that in 2.x takes one descriptor for src and dst, or for their gradients. */
void require_alike(kernel *k, const_descriptor input, const_descriptor output);
