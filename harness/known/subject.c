/* The members and methods of `p` and `e`, as docs/known-issues.md lists them. */
#include "harness/known/subject.h"

#include "harness/data/elements.h"
#include "harness/known/changes.h"
#include "harness/problem/driver.h"
#include "harness/problem/layout.h"
#include "references/common/algorithms.h"
#include "references/common/types.h"

#include <lauxlib.h>

/* Sets a member of the table on top of the stack. */
#define SET(kind, key, value) (lua_push##kind(lua, value), lua_setfield(lua, -2, key))

static subject *subject_of(lua_State *lua) { return lua_touserdata(lua, lua_upvalueindex(1)); }

static void push_integers(lua_State *lua, const int64_t *numbers, int count) {
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushinteger(lua, numbers[i]);
        lua_rawseti(lua, -2, i + 1);
    }
}

static void set_integers(lua_State *lua, const char *key, const int64_t *numbers, int count) {
    push_integers(lua, numbers, count);
    lua_setfield(lua, -2, key);
}

static void push_tensor(lua_State *lua, const operand *o) {
    const qb_tensor *t = &o->tensor;
    int64_t blocks[QB_MAX_RANK];
    for (int d = 0; d < t->rank; d++)
        blocks[d] = layout_block(&t->layout, d);
    lua_createtable(lua, 0, 16);
    SET(string, "type", types[t->type].name);
    SET(integer, "bits", types[t->type].bits);
    SET(boolean, "is_integer", types[t->type].is_integer);
    SET(string, "tag", t->tag);
    SET(integer, "count", qb_element_count(t));
    SET(integer, "padding", padded_element_count(t) - qb_element_count(t));
    SET(integer, "size", (lua_Integer)t->size);
    SET(integer, "offset", t->layout.offset);
    SET(integer, "mask", t->mask);
    set_integers(lua, "dims", t->dims, t->rank);
    set_integers(lua, "strides", t->layout.strides, t->rank);
    set_integers(lua, "blocks", blocks, t->rank);
    if (t->groups[0])
        set_integers(lua, "groups", t->groups, 2);
    if (t->is_view)
        set_integers(lua, "parent", t->parent_dims, t->rank);
}

static void push_post_op(lua_State *lua, const plan *pl, int i) {
    const qb_post_op *op = pl->post_ops[i];
    lua_newtable(lua);
    SET(string, "kind", post_op_names[op->kind]);
    if (op->kind == QB_POST_SUM) {
        SET(number, "scale", op->scale);
        SET(integer, "zero_point", op->zero_point);
        SET(string, "type", op->type ? types[op->type].name : NULL);
    } else if (op->kind == QB_POST_ELTWISE) {
        SET(string, "alg", algorithm_names[op->function.algorithm]);
        SET(number, "alpha", op->function.alpha);
        SET(number, "beta", op->function.beta);
    } else {
        SET(string, "alg", op->kind == QB_POST_BINARY ? binary_names[op->binary] : NULL);
        push_tensor(lua, plan_find(pl, QB_OPERAND, i));
        lua_setfield(lua, -2, "operand");
    }
}

static void push_windows(lua_State *lua, const qb_op *op) {
    lua_newtable(lua);
    for (int d = 0; d < QB_MAX_WINDOWS && op->windows[d].taps > 0; d++) {
        lua_createtable(lua, 0, 5);
        SET(integer, "taps", op->windows[d].taps);
        SET(integer, "stride", op->windows[d].stride);
        SET(integer, "dilation", op->windows[d].dilation);
        SET(integer, "left_padding", op->windows[d].left_padding);
        SET(integer, "right_padding", op->windows[d].right_padding);
        lua_rawseti(lua, -2, d + 1);
    }
}

static void push_field(lua_State *lua, subject *s, const field *f) {
    const problem *p = s->plan->problem;
    const void *value = (const char *)p + f->offset;
    if (f->type == &shape_value) {
        push_integers(lua, ((const shape *)value)->dims, ((const shape *)value)->rank);
    } else if (f->type == &boolean_value) {
        lua_pushboolean(lua, *(const bool *)value);
    } else if (f->type == &integer_value) {
        lua_pushinteger(lua, *(const int64_t *)value);
    } else if (f->type == &float_value || f->type == &positive_value) {
        lua_pushnumber(lua, *(const float *)value);
    } else {
        field_print(f, p, p->dims.rank, g_string_truncate(s->scratch, 0));
        lua_pushstring(lua, s->scratch->str);
    }
}

/* Whether `name` is the stem, then perhaps a number, and then perhaps an attribute's ending. */
static bool has_stem(const char *name, const char *stem) {
    static const char *const endings[] = {"", "_scales", "_zero_points", "_condition"};
    if (!g_str_has_prefix(name, stem))
        return false;
    const char *rest = name + strlen(stem);
    return FIND_ROW(endings, rest + strspn(rest, G_CSET_DIGITS), "", NULL) >= 0;
}

/* Whether any driver's problems may have a tensor of this name, such as diff_src or post_op2. */
static bool is_tensor_name(const char *name) {
    name += g_str_has_prefix(name, "diff_") ? strlen("diff_") : 0;
    for (const driver *const *d = drivers; *d; d++)
        for (const driver_tensor *t = (*d)->tensors; t->name; t++)
            if (has_stem(name, t->name))
                return true;
    return has_stem(name, "post_op");
}

/* NULL for a tensor that this problem lacks. A name that no tensor can have is a mistake. */
static const operand *find_operand(lua_State *lua, subject *s, const char *name) {
    for (int i = 0; i < s->plan->op.tensor_count; i++) {
        if (i == s->named)
            s->names[s->named++] = operand_name(&s->plan->operands[i]);
        if (strcmp(name, s->names[i].text) == 0)
            return &s->plan->operands[i];
    }
    if (!is_tensor_name(name))
        luaL_error(lua, "there is no member '%s'", name);
    return NULL;
}

static void push_member(lua_State *lua, subject *s, const char *name) {
    const plan *pl = s->plan;
    const field *f = NULL;
    const operand *o = NULL;
    if (strcmp(name, "impl") == 0) {
        lua_pushstring(lua, s->impl.text);
    } else if (strcmp(name, "isa") == 0) {
        lua_pushstring(lua, s->identity.isa.text);
    } else if (strcmp(name, "version") == 0) {
        lua_pushstring(lua, s->identity.version.text);
    } else if (strcmp(name, "release") == 0) {
        lua_pushstring(lua, s->release.text);
    } else if (strcmp(name, "threads") == 0) {
        lua_pushinteger(lua, s->plan->problem->threads ? s->plan->problem->threads : s->threads);
    } else if (strcmp(name, "driver") == 0) {
        lua_pushstring(lua, pl->op.driver);
    } else if (strcmp(name, "post_ops") == 0) {
        lua_newtable(lua);
        for (int i = 0; i < pl->op.post_op_count; i++) {
            push_post_op(lua, pl, i);
            lua_rawseti(lua, -2, i + 1);
        }
    } else if (strcmp(name, "windows") == 0) {
        push_windows(lua, &pl->op);
    } else if (strcmp(name, "inputs") == 0) {
        lua_newtable(lua);
        for (int i = 0; (o = plan_find(pl, QB_SRC, i)); i++) {
            push_tensor(lua, o);
            SET(number, "scale", pl->op.scales ? pl->op.scales[i] : 1);
            lua_rawseti(lua, -2, i + 1);
        }
    } else if ((f = field_find(pl->problem->driver->fields, name, "", NULL))) {
        push_field(lua, s, f);
    } else if ((o = find_operand(lua, s, name))) {
        push_tensor(lua, o);
    } else {
        lua_pushboolean(lua, false);
    }
}

/* The __index of the table that caches the members of `p`. It works one out, and stores it there.
 */
static int problem_member(lua_State *lua) {
    push_member(lua, subject_of(lua), luaL_checkstring(lua, 2));
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 1);
    return 1;
}

static const mismatch *mismatch_of(lua_State *lua) {
    if (!subject_of(lua)->wrong)
        luaL_error(lua, "an element means nothing outside its element function");
    return subject_of(lua)->wrong;
}

static void push_initial(lua_State *lua, const operand *o, const qb_tensor *over, int64_t index) {
    double value;
    read_initial(o, over, (chunk){index, 1}, &value);
    lua_pushnumber(lua, value);
}

/* e.input(name, index) */
static int input_at(lua_State *lua) {
    mismatch_of(lua);
    const operand *o = find_operand(lua, subject_of(lua), luaL_checkstring(lua, 1));
    lua_Integer index = luaL_checkinteger(lua, 2);
    if (!o || !o->initial_type || index < 0 || index >= qb_element_count(&o->tensor))
        return luaL_error(lua, "the problem has no input %s[%I]", lua_tostring(lua, 1), index);
    push_initial(lua, o, &o->tensor, index);
    return 1;
}

static bool admits(const mismatch *m, interval x) {
    return type_admits(type_accept(m->output->tensor.type, x), m->got);
}

/* e.is(x, error) */
static int is_near(lua_State *lua) {
    const mismatch *m = mismatch_of(lua);
    interval x = around(luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, 0));
    lua_pushboolean(lua, isnan(x.value) ? isnan(m->got) : admits(m, x));
    return 1;
}

/* e.before(n) */
static int before_post_op(lua_State *lua) {
    const mismatch *m = mismatch_of(lua);
    const plan *whole = subject_of(lua)->plan;
    lua_Integer n = luaL_checkinteger(lua, 1);
    if (n < 1 || n > whole->op.post_op_count)
        return luaL_error(lua, "the problem has no post-op %I", n);
    plan cut = *whole;
    cut.op.post_op_count = (int)n - 1;
    interval x;
    cut.checker->expect(&cut, m->output, (chunk){m->index, 1}, &x);
    lua_pushnumber(lua, x.value);
    return 1;
}

static bool is_unwritten(const plan *pl, const mismatch *m) {
    const operand *o = m->output, *before = o->overwrites ? o->overwrites : o;
    const qb_tensor *t = &o->tensor;
    uint32_t now, then, poison = poison_byte(pl, o) * 0x01010101U;
    read_codes(t, t->data, t, (chunk){m->index, 1}, &now);
    if (!before->initial_type) /* a 4-bit element may be either half of a byte */
        return now == poison >> (32 - types[t->type].bits) ||
               (types[t->type].bits == 4 && now == (poison & 15));
    read_codes(t, before->initial, t, (chunk){m->index, 1}, &then);
    return now == then;
}

/* Returns the variant's counterpart of `output`. */
static const operand *read_variant(lua_State *lua, subject *s, int changes, const operand *output) {
    s->variant = s->variant ? s->variant : g_new0(variant, 1);
    variant_begin(s->variant, s->plan);
    read_changes(lua, changes, s->variant);
    return &s->variant->plan.operands[output - s->plan->operands];
}

bool fit_variant(lua_State *lua, subject *s, const mismatch *wrong, int count) {
    if (!lua_istable(lua, -1))
        luaL_error(lua, "variant must return a table of changes");
    const operand *output = read_variant(lua, s, lua_gettop(lua), wrong->output);
    const qb_layout *now = &output->tensor.layout, *was = &wrong->output->tensor.layout;
    if (now->offset != was->offset || now->block_count != was->block_count ||
        memcmp(now->strides, was->strides, sizeof now->strides) != 0)
        luaL_error(lua, "variant cannot change the output's layout; use e.is_right_for");
    interval expected[CHUNK];
    bool fits = variant_expect(s->variant, output, span_of(wrong, count), expected);
    for (int i = 0; fits && i < count; i++)
        fits = admits(&wrong[i], expected[wrong[i].index - wrong->index]);
    return fits;
}

/* e.is_right_for(changes, index) */
static int is_right_for(lua_State *lua) {
    subject *s = subject_of(lua);
    const mismatch *m = mismatch_of(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer index = luaL_optinteger(lua, 2, m->index);
    luaL_argcheck(lua, index >= 0 && index < qb_element_count(&m->output->tensor), 2,
                  "no such element");
    const operand *output = read_variant(lua, s, 1, m->output);
    index = index_at(&output->tensor, place_of(&m->output->tensor, index));
    interval x = exactly(0);
    if (index >= 0 && !variant_expect(s->variant, output, (chunk){index, 1}, &x))
        return 0;
    lua_pushboolean(lua, index == IN_A_GAP ? is_unwritten(s->plan, m) : admits(m, x));
    return 1;
}

/* Its second upvalue is the table of methods. */
static int element_member(lua_State *lua) {
    static const char *const numbers[] = {"got", "right", "low", "high"};
    subject *s = subject_of(lua);
    const mismatch *m = mismatch_of(lua);
    const qb_tensor *t = &m->output->tensor;
    const char *name = luaL_checkstring(lua, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (strcmp(name, numbers[i]) == 0) {
            lua_pushnumber(
                lua, (double[]){m->got, m->accepted.value, m->accepted.low, m->accepted.high}[i]);
            return 1;
        }
    if (lua_getfield(lua, lua_upvalueindex(2), name) == LUA_TFUNCTION)
        return 1;
    if (strcmp(name, "index") == 0) {
        lua_pushinteger(lua, m->index);
    } else if (strcmp(name, "place") == 0) {
        lua_pushinteger(lua, place_of(t, m->index));
    } else if (strcmp(name, "at") == 0) {
        int64_t coordinates[QB_MAX_RANK];
        coordinates_of(t, m->index, coordinates);
        push_integers(lua, coordinates, t->rank);
    } else if (strcmp(name, "tensor") == 0) {
        lua_pushstring(lua, operand_name(m->output).text);
    } else if (strcmp(name, "unwritten") == 0) {
        lua_pushboolean(lua, is_unwritten(s->plan, m));
    } else {
        const operand *o = find_operand(lua, s, strcmp(name, "old_dst") == 0 ? "dst" : name);
        if (!o || !is_input_of(o, m->output))
            return 0;
        push_initial(lua, o, t, m->index);
    }
    return 1;
}

/* convert(type, x) */
static int convert(lua_State *lua) {
    qb_type type;
    if (!parse_data_type(luaL_checkstring(lua, 1), &type, NULL) || type == QB_NO_TYPE)
        return luaL_error(lua, "unknown data type '%s'", lua_tostring(lua, 1));
    lua_pushnumber(lua, type_round(type, luaL_checknumber(lua, 2)));
    return 1;
}

/* Replaces the value on top of the stack by a new metatable that has it as __index. */
static void wrap_as_index(lua_State *lua) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
}

/* Pops the value that the handle's members are to be looked up in. */
static int new_handle(lua_State *lua) {
    wrap_as_index(lua);
    lua_newuserdatauv(lua, 0, 0);
    lua_insert(lua, -2);
    lua_setmetatable(lua, -2);
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

void subject_open(lua_State *lua, subject *s) {
    static const luaL_Reg methods[] = {{"is", is_near},
                                       {"input", input_at},
                                       {"before", before_post_op},
                                       {"is_right_for", is_right_for},
                                       {NULL, NULL}};
    lua_pushlightuserdata(lua, s);
    lua_newtable(lua);
    lua_pushlightuserdata(lua, s);
    luaL_setfuncs(lua, methods, 1);
    lua_pushcclosure(lua, element_member, 2);
    s->element = new_handle(lua);

    lua_pushlightuserdata(lua, s);
    lua_pushcclosure(lua, problem_member, 1);
    wrap_as_index(lua);
    s->finder = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_newtable(lua);
    s->problem = new_handle(lua);
    lua_register(lua, "convert", convert);
}

/* Gives `p` an empty cache of members. A member that is read again then costs no call into C. */
void subject_change(lua_State *lua, subject *s) {
    s->named = 0;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, s->problem);
    lua_getmetatable(lua, -1);
    lua_createtable(lua, 0, 16);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, s->finder);
    lua_setmetatable(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 2);
}
