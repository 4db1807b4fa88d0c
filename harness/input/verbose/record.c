/* Splits a record into its fields, and has the driver read them. */
#include "harness/input/verbose/call.h"

#include "harness/problem/list.h"

enum { ENGINE, PRIMITIVE, IMPLEMENTATION, PASS, TENSORS, ATTRIBUTES, DETAILS, SIZES };

bool read_record(const char *record, const driver *d, logged_call *call, GError **error) {
    /* Logs keep six digits. 2.x has hardswish only for an alpha of exactly a sixth. */
    g_autoptr(GString) restored = g_string_new(record);
    g_string_replace(restored, ":0.166667", ":0.16666667", 0);
    g_auto(GStrv) fields = g_strsplit(restored->str, ",", -1);
    /* The first 1.x had no field for attributes. In 2.7, a function had none for details. */
    guint lacking = RECORD_FIELDS - g_strv_length(fields);
    if (lacking > 1)
        return fail(error, "it has too few or too many fields");
    problem_init(&call->problem, d);
    call->assumptions = 0;
    bool lacks_details = lacking && !*fields[IMPLEMENTATION],
         lacks_attributes = lacking && !lacks_details;
    if (lacks_attributes)
        assume(call, ASSUMED_DEFAULTS);
    if (strstr(fields[ENGINE], "gpu"))
        assume(call, "what ran on a GPU is to run on the CPU");
    if (strchr(fields[SIZES - lacking], '*'))
        return fail(error, "its sizes were given at execution, and are not logged");
    g_auto(GStrv) details = g_strsplit(lacks_details ? "" : fields[DETAILS - lacking], " ", -1);
    call->primitive = fields[PRIMITIVE];
    g_strlcpy(call->impl.text, fields[IMPLEMENTATION], sizeof call->impl.text);
    call->pass = fields[PASS];
    call->details = details;
    call->attributes = lacks_attributes ? (char[]){""} : fields[ATTRIBUTES];
    g_autofree char *sizes =
        respell_sizes(d, fields[SIZES - lacking], strstr(fields[TENSORS], ":grouped"));
    if (!problem_set(&call->problem, "dims", sizes, error) ||
        !read_tensors(fields[TENSORS], call, error) ||
        !(d->syntax->read_log ? d->syntax->read_log : read_as_declared)(call, error))
        return false;
    read_attributes(call->attributes, call);
    return problem_validate(&call->problem, error);
}
