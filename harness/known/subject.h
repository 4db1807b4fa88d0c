/* What the functions of a known issue see: the problem `p` and the element `e`. Both are empty
 * handles that work out a member when it is asked for. */
#pragma once

#include "harness/check/judge.h"
#include "harness/known/variant.h"

#include <lua.h>

typedef struct {
    qb_identity identity;
    qb_text release; /* the known one that the library is judged by */
    int threads;
    const plan *plan;
    qb_text impl;
    const mismatch *wrong; /* NULL outside an element function */
    int named;             /* how many of `names` are worked out */
    qb_text names[QB_MAX_TENSORS];
    GString *scratch;
    variant *variant;     /* NULL until an entry asks about one */
    int problem, element; /* the handles, in the Lua registry */
    int finder;           /* likewise: the metatable that works out members of `p` */
} subject;

/* Makes the handles. `s` must outlive the state. */
void subject_open(lua_State *lua, subject *s);

/* Moves on to another problem. It may raise a Lua error. */
void subject_change(lua_State *lua, subject *s);

/* Whether these wrong elements of one chunk are all right for the variant whose changes are on top
 * of the stack. It may raise a Lua error. */
bool fit_variant(lua_State *lua, subject *s, const mismatch *wrong, int count);
