/* How benchdnn and verbose logs write a softmax. */
#include "harness/input/verbose/call.h"

static char *respell(const char *option, const char *value) {
    if (strcmp(option, "alg") != 0)
        return NULL;
    return same_word(value, "softmax_accurate") ? g_strdup("softmax")
           : same_word(value, "softmax_log")    ? g_strdup("logsoftmax")
                                                : NULL;
}

/* Before 2.6, logsoftmax is a primitive of its own. */
static bool read_log(logged_call *call, GError **error) {
    return read_as_declared(call, error) &&
           (strcmp(call->primitive, "logsoftmax") != 0 ||
            problem_set(&call->problem, "alg", "logsoftmax", error));
}

const driver_syntax softmax_syntax = {"dir,sdt,ddt,stag,dtag,alg,axis,inplace", .respell = respell,
                                      .log_names = "softmax_v2,logsoftmax", .read_log = read_log};
