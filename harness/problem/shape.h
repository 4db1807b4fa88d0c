/* The values that say how large a tensor is, what it holds, and where it lies in memory. */
#pragma once

#include "harness/base/field.h"
#include "qbench/backend.h"

/* Far above any machine's memory, and far enough below 2^63 that no size in bytes overflows. */
#define MAX_ELEMENTS (INT64_C(1) << 48)

enum { MAX_INPUTS = 64 };

typedef struct {
    int rank;
    int64_t dims[QB_MAX_RANK];
} shape;

/* A window of the problem's size in a larger tensor. Absent if the parent's rank is 0. */
typedef struct {
    shape parent, offsets;
} view;

typedef struct {
    int64_t count;
    qb_type items[MAX_INPUTS];
} type_list;

typedef struct {
    int64_t count;
    shape items[MAX_INPUTS + 1];
} strides_list;

typedef struct {
    int64_t count;
    view items[MAX_INPUTS + 1];
} view_list;

extern const value_type shape_value, data_type_value, type_list_value, strides_list_value,
    view_list_value;

bool parse_numbers(const char *text, shape *numbers, GError **error);
void print_numbers(GString *out, const int64_t *numbers, int count);
void drop_from_shape(shape *s, int dim);
bool parse_data_type(const char *text, qb_type *type, GError **error);
bool check_element_count(const shape *s, GError **error);
