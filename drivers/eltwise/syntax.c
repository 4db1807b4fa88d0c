/* How benchdnn and verbose logs write an eltwise. */
#include "harness/input/verbose/call.h"

static const version_sign signs[] = {{"alg", "bounded_relu", SPELLING_2X},
                                     {"alg", "brelu", SPELLING_2X},
                                     {"alg", "logsigmoid", SPELLING_2X},
                                     {0}};

static const char *const defaults_2x[] = {"--alpha=0,0.25,-0.25", "--beta=0,0.25,-0.25", NULL};

static char *respell(const char *option, const char *value) {
    return strcmp(option, "alg") == 0 ? respell_algorithm(value) : NULL;
}

/* Some 2.x algorithms are a 3.x algorithm with other parameters. */
static void respell_alpha_and_beta(problem *p, const char *algorithm, spelling version) {
    respell_parameters(algorithm, version, problem_value(p, "alpha"), problem_value(p, "beta"));
}

static bool adjust(const settings *s, problem *p) {
    respell_alpha_and_beta(p, combinations_given(s->options, "alg"), settings_spelling(s));
    return true;
}

static bool read_log(logged_call *call, GError **error) {
    problem *p = &call->problem;
    const char *algorithm = logged_detail(call, "alg");
    if (!read_as_declared(call, error))
        return false;
    if (!algorithm)
        return fail(error, "it names no algorithm");
    if (!logged_detail(call, "alpha") || !logged_detail(call, "beta"))
        assume(call, ASSUMED_DEFAULTS);
    respell_alpha_and_beta(p, algorithm, call->spelling);
    /* The log describes one tensor, and the others have its strides. */
    if (p->strides.count > 0)
        p->strides.count = g_str_has_prefix(call->pass, "backward") ? 3 : 2;
    for (int i = 1; i < p->strides.count; i++)
        p->strides.items[i] = p->strides.items[0];
    return true;
}

const driver_syntax eltwise_syntax = {"dir,dt,tag,alg,alpha,beta,inplace",
                                      signs,
                                      .defaults_2x = defaults_2x,
                                      .respell = respell,
                                      .adjust = adjust,
                                      .read_log = read_log};
