/* The fuzzer knows no field by name. It treats each by the kind of its value, which says how to
 * draw one at random. A list has the kind of its entries. */
#pragma once

#include "harness/fuzz/random.h"
#include "harness/problem/driver.h"

/* A request for one random value of a field, as text. */
typedef struct {
    GRand *random;
    const problem *problem; /* as drawn so far */
    const field *field;
    int rank;     /* of the field's tensor; for the sizes, the rank to draw, or 0 for any */
    GString *out; /* takes the text */
} drawing;

typedef struct value_kind {
    const value_type *type;
    void (*draw)(const drawing *d);
    int weight;         /* how often it is drawn; high if it chooses among many kernels */
    bool follows_sizes; /* other sizes may make a value invalid */
    bool is_echoed;     /* often copied from another tensor, as fast kernels want the two equal */
    /* Reduces an entry to its trait: a word that is the same for all entries that kernels treat
     * alike. It may change the entry. If it is NULL, all values but the default are alike. */
    const char *(*trait)(char *entry);
} value_kind;

/* NULL for a field that is not fuzzed. */
const value_kind *kind_of(const field *f);

char *problem_text(const problem *p);
char *field_text(const field *f, const problem *p);
bool is_at_default(const field *f, const problem *p);

/* Of a list, or of a value that '+' joins. Any other value is its own one entry. */
GStrv entries_of(const field *f, const char *text);

/* A trait function: the entry up to its first colon. */
const char *first_part(char *entry);

/* In draw_layouts.c. */
void any_sizes(GRand *random, int64_t *sizes, int count);
void draw_shape(const drawing *d);
void draw_tag(const drawing *d);
void draw_strides(const drawing *d);
void draw_views(const drawing *d);

/* In draw_values.c. */
float any_float(GRand *random);
int any_mask(GRand *random, int rank);
void draw_boolean(const drawing *d);
void draw_choice(const drawing *d);
void draw_integer(const drawing *d);
void draw_float(const drawing *d);
void draw_type(const drawing *d);
void draw_algorithm(const drawing *d);
void draw_fpmath(const drawing *d);
void draw_quantizers(const drawing *d);
void draw_post_ops(const drawing *d);
