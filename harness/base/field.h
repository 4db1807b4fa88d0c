/* A field is a named member of a struct, declared once. Its row gives the flag, the Lua key, the
 * validation, the help and the canonical text. Problems and command-line options both use it. */
#pragma once

#include "harness/base/text.h"

#include <stdio.h>

typedef struct field field;

typedef struct value_type {
    const char *syntax; /* for --help */
    size_t size;
    bool (*parse)(const field *f, const char *text, void *value, GError **error);
    /* `rank` is the problem's. A layout tag needs it to be spelled one way. */
    void (*print)(const field *f, const void *value, int rank, GString *out);
    char joiner;                   /* between the entries, if Lua may give them as a list */
    const struct value_type *item; /* of a list */
    bool is_repeatable;            /* each use of the option adds to its value */
} value_type;

/* A table of fields ends with a row that has no name. */
struct field {
    const char *name;
    const value_type *type;
    size_t offset;
    const char *default_text; /* the default, in canonical text; NULL if the field is required */
    const char *help;
    const char *const *choices;    /* of a choice_value; ends with NULL */
    double min, max;               /* of an integer or a positive number; of a list, its length */
    bool repeats;                  /* a list whose one entry stands for all */
    int rank;                      /* of a tag's tensor, where that is not the problem's */
    const struct value_kind *kind; /* how the fuzzer draws it, if its type does not tell */
    int (*rank_in)(const void *record); /* in place of `rank`, where that depends on the problem */
};

/* A list is `struct { int64_t count; T items[N]; }`, written with ':' between its entries. */
bool list_parse(const field *f, const char *text, void *value, GError **error);
void list_print(const field *f, const void *value, int rank, GString *out);

enum { WORD_SIZE = 96 };

extern const value_type boolean_value;  /* bool */
extern const value_type integer_value;  /* int64_t */
extern const value_type float_value;    /* float */
extern const value_type positive_value; /* float */
extern const value_type choice_value;   /* int or an enum: an index into `choices` */
extern const value_type word_value;     /* char[WORD_SIZE], without spaces */

/* For command-line options. Each is a const char *. Only the first two may be empty: in any other
 * option, an empty value most likely comes from a shell variable that was never set. */
extern const value_type free_text_value;  /* a label or a pattern */
extern const value_type repeatable_value; /* each use adds a line; `min` forbids empty ones */
extern const value_type text_value;
extern const value_type output_value; /* a file that is written */

const field *field_find(const field *fields, const char *name, const char *kind, GError **error);
bool field_set(const field *f, void *record, const char *text, GError **error);
/* The rank of the field's tensor, in a problem of this rank. */
int field_rank(const field *f, const void *record, int rank);
void field_print(const field *f, const void *record, int rank, GString *out);
void fields_set_defaults(const field *fields, void *record);
void fields_help(const field *fields, FILE *out);
