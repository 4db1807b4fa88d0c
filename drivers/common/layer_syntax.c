/* The bias and the packed weights of a layer, in benchdnn's files and in logs. */
#include "drivers/common/layer_syntax.h"

#include "drivers/common/direction.h"

const version_sign layer_signs[] = {{"dt", "", SPELLING_3X}, {"bia-dt", "", SPELLING_3X}, {0}};

/* The type of the bias that goes with a value of 2.x's --cfg, or NULL for f32. */
static const char *bias_of_cfg(const char *cfg) {
    if (same_word(cfg, "bf16bf16bf16") || same_word(cfg, "f32bf16bf16"))
        return "bf16";
    bool starts_with_f16 = g_ascii_strncasecmp(cfg, "f16", 3) == 0;
    return (starts_with_f16 && !same_word(cfg, "f16f16f32")) || same_word(cfg, "bf16bf16f16")
               ? "f16"
               : NULL;
}

/* With FWD_B and BWD_WB, benchdnn ignores --bia-dt: the bias is f32, or in 2.x that of --cfg. */
bool adjust_layer_bias(const settings *s, problem *p) {
    direction pass = *(direction *)problem_value(p, "dir");
    const char *type = bias_of_cfg(combinations_given(s->options, "cfg"));
    if ((pass == FWD_B || pass == BWD_WB) && (type || !s->is_canonical))
        problem_set(p, "bia-dt", type ? type : "undef", NULL);
    return true;
}

void layer_bias_for_benchdnn(GString *text) {
    if (!strstr(text->str, " --bia-dt="))
        return;
    if (!strstr(text->str, " --dir="))
        g_string_replace(text, " ", " --dir=FWD_D ", 1);
    g_string_replace(text, "=BWD_WB ", "=BWD_W ", 1);
}

bool read_layer_log(logged_call *call, GError **error) {
    /* Only the library's own choice of layout has compensations. */
    for (logged_tensor *t = call->tensors; t < call->tensors + call->tensor_count; t++)
        if (*t->compensations)
            t->layout = (tag){"any"};
    if (!read_as_declared(call, error))
        return false;
    if (call->spelling != SPELLING_3X)
        assume(call,
               "the program asked for the logged layouts; before 3.2, a log does not show 'any'");
    if (!field_find(call->problem.driver->fields, "dir", "", NULL))
        return true;
    /* An f32 bias is spelled as benchdnn does, by the direction. */
    direction *pass = problem_value(&call->problem, "dir");
    qb_type *bias = problem_value(&call->problem, "bia-dt");
    if (*bias == QB_F32 && (*pass == FWD_D || *pass == BWD_W)) {
        *pass = *pass == FWD_D ? FWD_B : BWD_WB;
        *bias = QB_NO_TYPE;
    }
    return true;
}
