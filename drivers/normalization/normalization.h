/* What the files of the layer, batch and group normalization drivers share. */
#pragma once

#include "harness/data/checker.h"
#include "harness/fuzz/kinds.h"
#include "references/common/groups.h"
#include "references/normalization.h"

/* As in g2mb8ic32ih7eps0.001. A layer normalization has only the shape. */
typedef struct {
    shape src;
    int64_t groups; /* 0 for a batch normalization */
    float epsilon;
} channel_sizes;

/* In the order of their letters. */
enum { GLOBAL_STATS = 1, SCALE = 2, SHIFT = 4, RELU = 8, ADD_RELU = 16, RMS = 32 };

extern const value_type batch_sizes_value, group_sizes_value, flags_value;
extern const value_kind layer_sizes_kind, batch_sizes_kind, group_sizes_kind, flags_kind;

/* A planned problem, as its checker sees it. */
typedef struct {
    normalization how;
    bool is_backward;
    grouping groups;   /* the elements that share their statistics */
    grouping channels; /* those that share a scale and a shift */
} geometry;

geometry normalization_geometry(const plan *pl);

/* In data.c. */
fill_spec normalization_fill_spec(const plan *pl, const operand *o, data_kind kind);

/* The step of the grid that src is on in this pass, or 0. */
double src_grid_step(const plan *pl, const geometry *g);

/* Whether the sums of the backward pass are on a grid in this pass. */
bool has_gradients_on_grid(const plan *pl, const geometry *g);

/* In plain.c: the checker's reference(). */
double normalization_element(const plan *pl, const operand *output, int64_t index);
