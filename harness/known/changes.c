/* Checks each change, so that no entry can make a checker read outside a buffer. */
#include "harness/known/changes.h"

#include <lauxlib.h>

/* The key of a traversal by lua_next(), which has pushed its value. */
static const char *key_of(lua_State *lua) {
    return lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
}

static void require_table(lua_State *lua, const char *what) {
    if (!lua_istable(lua, -1))
        luaL_error(lua, "%s must be a table", what);
}

/* The offset or stride on top of the stack. The limit keeps their sums from overflowing. */
static int64_t distance_in(lua_State *lua, const qb_tensor *t) {
    int is_integer;
    lua_Integer distance = lua_tointegerx(lua, -1, &is_integer);
    if (!is_integer || distance < 0)
        luaL_error(lua, "an offset or a stride must be a whole number");
    return MIN(distance, 2 * (int64_t)t->size);
}

static void change_layout(lua_State *lua, qb_tensor *t) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (strcmp(key_of(lua), "offset") == 0) {
            t->layout.offset = distance_in(lua, t);
        } else if (strcmp(key_of(lua), "strides") == 0) {
            require_table(lua, "strides");
            t->layout.block_count = 0;
            for (int d = 0; d < t->rank; d++, lua_pop(lua, 1)) {
                lua_geti(lua, -1, d + 1);
                t->layout.strides[d] = distance_in(lua, t);
            }
        } else {
            luaL_error(lua, "a tensor's '%s' cannot be changed", key_of(lua));
        }
    }
}

static void change_post_op(lua_State *lua, qb_post_op *op) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const char *key = key_of(lua);
        if (lua_type(lua, -1) != LUA_TNUMBER)
            luaL_error(lua, "a post-op's '%s' must be a number", key);
        else if (strcmp(key, "alpha") == 0)
            op->function.alpha = (float)lua_tonumber(lua, -1);
        else if (strcmp(key, "beta") == 0)
            op->function.beta = (float)lua_tonumber(lua, -1);
        else if (strcmp(key, "scale") == 0)
            op->scale = (float)lua_tonumber(lua, -1);
        else if (strcmp(key, "zero_point") == 0)
            op->zero_point = (int32_t)lua_tointeger(lua, -1);
        else
            luaL_error(lua, "a post-op's '%s' cannot be changed", key);
    }
}

static void change_post_ops(lua_State *lua, variant *v) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        lua_Integer n = lua_tointeger(lua, -2);
        if (n < 1 || n > v->plan.op.post_op_count)
            luaL_error(lua, "the problem has no post-op %I", n);
        require_table(lua, "a change");
        change_post_op(lua, &v->post_ops[n - 1]);
    }
}

static operand *operand_named(lua_State *lua, plan *pl, const char *name) {
    for (int i = 0; i < pl->op.tensor_count; i++)
        if (strcmp(name, operand_name(&pl->operands[i]).text) == 0)
            return &pl->operands[i];
    luaL_error(lua, "the problem has no tensor '%s'", name);
    g_assert_not_reached();
}

void read_changes(lua_State *lua, int table, variant *v) {
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (g_str_has_suffix(key_of(lua), "_condition") && !lua_toboolean(lua, -1)) {
            /* A condition without values is read as 0. */
            operand_named(lua, &v->plan, key_of(lua))->initial_type = QB_NO_TYPE;
            continue;
        }
        require_table(lua, "a change");
        if (strcmp(key_of(lua), "post_ops") == 0)
            change_post_ops(lua, v);
        else
            change_layout(lua, &operand_named(lua, &v->plan, key_of(lua))->tensor);
    }
}
