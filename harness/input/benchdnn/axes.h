/* The options in force. Each has alternatives, and a problem stands for their product. */
#pragma once

#include "harness/problem/problem.h"

enum { MAX_ALTERNATIVES = 2000 };

typedef struct {
    char *given; /* as it was written */
    void *value; /* of the axis's field; NULL leaves the field alone */
    char *flag;  /* its part of the canonical text, once that is known for the present sizes */
} alternative;

typedef struct {
    const char *option;
    const field *field; /* several options may share one */
    GArray *alternatives;
    guint current;
} axis;

typedef struct {
    GArray *axes;
    problem defaults, current;
    shape printed_dims;
    GString *dims_text;
} option_product;

option_product *product_new(const driver *d);
void product_free(option_product *all);

/* NULL if the option is not set. */
const axis *product_axis(const option_product *all, const char *option);
void product_unset(option_product *all, const char *option);
void product_reset(option_product *all);

/* Adds an alternative to the option, whose name must outlive the product. `text` is parsed once,
 * here; an empty one stands for the default. */
bool product_add(option_product *all, const char *option, const field *f, const char *given,
                 const char *text, GError **error);

double product_size(const option_product *all);

/* product_first() makes `current` the first combination, and product_next() each of the others,
 * until it returns false. Between calls, only `dims` and `minibatch` of it may be changed. */
void product_first(option_product *all);
bool product_next(option_product *all);

/* problem_print() of `current`, but each alternative is printed once. */
void product_print(option_product *all, GString *out);

/* How the option's present alternative was written, or "". */
const char *product_given(const option_product *all, const char *option);
