/* The input is a verbose log. */
#include "harness/input/verbose/log.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *in = fmemopen((void *)data, size, "r"), *out = fopen("/dev/null", "we");
    g_autoptr(verbose_log) log = verbose_log_new();
    if (!in || !out || !verbose_log_read(log, in, "log", NULL))
        abort();
    verbose_log_write(log, out);
    g_autoptr(GList) texts = g_hash_table_get_keys(log->problems);
    for (const GList *text = texts; text; text = text->next)
        require_canonical(text->data);
    fclose(in);
    fclose(out);
    return 0;
}
