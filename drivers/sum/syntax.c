/* How benchdnn and verbose logs write a sum. */
#include "harness/input/verbose/call.h"

static bool read_log(logged_call *call, GError **error) {
    const logged_tensor *src = find_logged_tensor(call, "src", error);
    logged_tensor *dst = src ? find_logged_tensor(call, "dst", error) : NULL;
    if (!dst)
        return false;
    if (tag_is_open(dst->layout.text))
        dst->layout = (tag){"undef"};
    /* The first 1.x described one input, and gave their number. */
    const char *number = logged_detail(call, "num");
    int64_t inputs = 0;
    if (number && !parse_integer(number, 1, MAX_INPUTS, &inputs, error))
        return false;
    while (call->tensor_count <= inputs)
        call->tensors[call->tensor_count++] = *src;
    assume(call, "the scales of a sum, which are never logged, are 1");
    return read_as_declared(call, error);
}

const driver_syntax sum_syntax = {"sdt,ddt,stag,dtag,scales,inplace", .read_log = read_log};
