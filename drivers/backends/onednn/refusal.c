/* How a kernel that is being described is refused: by the library, or by this backend. */
#include "drivers/backends/onednn/kernel.h"

#include <oneapi/dnnl/dnnl_debug.h>
#include <stdio.h>

void refuse(kernel *k, const char *format, ...) {
    if (!is_ok(k))
        return;
    k->status = QB_UNSUPPORTED;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(k->reason->text, sizeof *k->reason, format, arguments);
    va_end(arguments);
}

qb_status outcome(dnnl_status_t status, const char *step, qb_text *reason) {
    if (status == dnnl_success)
        return QB_OK;
    snprintf(reason->text, sizeof *reason, "oneDNN answers %s to %s", dnnl_status2str(status),
             step);
    return QB_ERROR;
}

bool succeeds(kernel *k, dnnl_status_t status, const char *subject) {
    if (status == dnnl_unimplemented)
        refuse(k, "oneDNN does not implement %s", subject);
    else if (status == dnnl_invalid_arguments)
        refuse(k, "oneDNN rejects %s", subject);
    else if (is_ok(k))
        k->status = outcome(status, subject, k->reason);
    return is_ok(k);
}

bool wants_first_implementation(kernel *k) {
    if (is_ok(k) && k->op->implementation > 0)
        k->status = QB_EXHAUSTED;
    return is_ok(k);
}
