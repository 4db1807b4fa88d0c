/* Reads the entries of known-issues files. */
#pragma once

#include "harness/check/judge.h"

#include <lua.h>

typedef struct {
    /* The Lua state owns these texts. `place` is "file:line". */
    const char *id, *reason, *versions, *place;
    bool is_for_backend;        /* the one in use */
    bool is_own;                /* the user's, and not shipped */
    uint64_t drivers, symptoms; /* sets of places in `drivers` and in `symptom_names` */
    int problem, element;       /* functions in the Lua registry; `element` may be LUA_REFNIL */
    bool matched, hit, hit_ordinary; /* of the problem in hand */
} known_entry;

enum { SYMPTOM_COUNT = SYMPTOM_HANG + 1 };

extern const char *const symptom_names[SYMPTOM_COUNT];

/* The bit that stands for a driver in an entry's set. */
uint64_t driver_bit(const driver *d);

/* Defines the Lua function known{}, which adds to an array of known_entry. */
void define_known(lua_State *lua, const qb_identity *identity, GArray *entries);
