/* How benchdnn and verbose logs write a reorder. */
#include "harness/input/verbose/call.h"

static bool read_log(logged_call *call, GError **error) {
    return read_as_declared(call, error) &&
           problem_set(&call->problem, "oflag",
                       find_logged_tensor(call, "dst", NULL)->compensations, error);
}

const driver_syntax quantize_syntax = {"sdt,ddt,stag,dtag,strides,oflag,runtime-dim-mask",
                                       .expands_zero_scales = true, .read_log = read_log};
