/* Maps the members of a result to the columns of a report. */
#include "harness/report/columns.h"

#define TEXT(member) #member, COLUMN_TEXT, offsetof(result, member)
#define FIGURE(member) #member, COLUMN_FIGURE, offsetof(result, figures.member)
#define OF_LOG(member) "log_" #member, COLUMN_TEXT, offsetof(result, log.member)

/* `row` is last, so that a file that is cut off anywhere has a missing or incomplete `row` cell. */
const column result_columns[] = {
    {TEXT(id)},
    {TEXT(driver)},
    {TEXT(name)},
    {TEXT(problem)},
    {"status", COLUMN_STATUS, offsetof(result, status)},
    {TEXT(reason)},
    {TEXT(impl)},
    {FIGURE(max_ulp)},
    {FIGURE(time_us)},
    {FIGURE(spread_pct)},
    {FIGURE(create_us)},
    {FIGURE(first_call_us)},
    {FIGURE(gflops)},
    {FIGURE(gbps)},
    {FIGURE(bytes)},
    {FIGURE(copy_pct)},
    {"calls", COLUMN_FIGURE, offsetof(result, calls)},
    {TEXT(backend)},
    {TEXT(library)},
    {TEXT(isa)},
    {"threads", COLUMN_INTEGER, offsetof(result, threads)},
    {TEXT(cpu)},
    {TEXT(date)},
    {TEXT(label)},
    {TEXT(repro)},
    {TEXT(set)},
    {"shard", COLUMN_PLACE, offsetof(result, shard), offsetof(result, shards)},
    {"gate", COLUMN_EFFECT, offsetof(result, effect)},
    {TEXT(cause)},
    {FIGURE(bound_used)},
    {FIGURE(mean_us)},
    {FIGURE(wait_pct)},
    {TEXT(known_issues)},
    {TEXT(known_ordinary)},
    {"provokes", COLUMN_INTEGER, offsetof(result, provokes)},
    {TEXT(required_since)},
    {TEXT(library_path)},
    {TEXT(library_hash)},
    {TEXT(judged_as)},
    {TEXT(options)},
    {TEXT(allow)},
    {TEXT(environment)},
    {TEXT(special_results)},
    {TEXT(runtime)},
    {FIGURE(load_pct)},
    {"yardstick", COLUMN_TEXT, offsetof(result, yardstick.library)},
    {"yardstick_hash", COLUMN_TEXT, offsetof(result, yardstick.hash)},
    {"yardstick_ratio", COLUMN_FIGURE, offsetof(result, yardstick.ratio)},
    {"yardstick_low", COLUMN_FIGURE, offsetof(result, yardstick.low)},
    {"yardstick_high", COLUMN_FIGURE, offsetof(result, yardstick.high)},
    {"yardstick_load_pct", COLUMN_FIGURE, offsetof(result, yardstick.load_pct)},
    {"logged_pct", COLUMN_FIGURE, offsetof(result, logged_pct)},
    {TEXT(logged_impl)},
    {OF_LOG(library)},
    {OF_LOG(runtime)},
    {OF_LOG(isa)},
    {OF_LOG(threads)},
    {OF_LOG(left_out)},
    {"row", COLUMN_PLACE, offsetof(result, row), offsetof(result, rows)},
    {0}};

const char **result_column_names(void) {
    const char **names = g_new(const char *, G_N_ELEMENTS(result_columns));
    for (size_t i = 0; i < G_N_ELEMENTS(result_columns); i++)
        names[i] = result_columns[i].name;
    return names;
}

table *result_table_open(const table_files *files, GError **error) {
    g_autofree const char **names = result_column_names();
    return table_open(files, names, error);
}

bool result_table_add(table *t, const result *r, GError **error) {
    for (const column *c = result_columns; c->name; c++)
        switch (c->kind) {
        case COLUMN_TEXT:
            table_text(t, G_STRUCT_MEMBER(const char *, r, c->offset));
            break;
        case COLUMN_STATUS:
            table_text(t, status_names[r->status]);
            break;
        case COLUMN_EFFECT:
            table_text(t, effect_names[r->effect]);
            break;
        case COLUMN_FIGURE:
            table_number(t, G_STRUCT_MEMBER(double, r, c->offset));
            break;
        case COLUMN_INTEGER:
            table_number(t, G_STRUCT_MEMBER(int, r, c->offset));
            break;
        case COLUMN_PLACE:
            table_place(t, G_STRUCT_MEMBER(int, r, c->offset),
                        G_STRUCT_MEMBER(int, r, c->total_offset));
            break;
        }
    return table_end_row(t, error);
}

result result_copy(const result *r, GStringChunk *strings) {
    result copy = *r;
    copy.known_matched = copy.special_changes = "";
    for (const column *c = result_columns; c->name; c++)
        if (c->kind == COLUMN_TEXT) {
            const char **text = G_STRUCT_MEMBER_P(&copy, c->offset);
            *text = g_string_chunk_insert_const(strings, *text);
        }
    return copy;
}
