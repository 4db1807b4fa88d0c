/* Reads the entries of known-issues files. */
#pragma once

#include "harness/check/judge.h"

#include <lua.h>

typedef struct {
    /* The Lua state owns these texts. `place` is the entry's "file:line". */
    const char *id, *reason, *place;
    /* Either may be NULL. Those of `extra` do not become known releases by being named. */
    const char *versions, *extra;
    bool is_for_backend;        /* it applies to the backend in use */
    bool is_own;                /* it is from the user's file, and not shipped */
    uint64_t drivers, symptoms; /* bit sets: see driver_bit(), and the enum `symptom` */
    /* The entry's tests, as Lua registry references; all but the first may be LUA_REFNIL. */
    int problem, element, variant, crash;
    /* For the current problem: the entry matches it, has explained a fault, and has done so on
     * ordinary data. */
    bool matched, hit, hit_ordinary;
} known_entry;

enum { SYMPTOM_COUNT = SYMPTOM_LEAK + 1 };

extern const char *const symptom_names[SYMPTOM_COUNT];

/* The bit that stands for a driver in an entry's set. */
uint64_t driver_bit(const driver *d);

/* Defines the Lua function known{}, which appends a known_entry to `entries`. */
void define_known(lua_State *lua, const qb_identity *identity, GArray *entries);
