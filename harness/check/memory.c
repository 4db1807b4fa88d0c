/* Judges the bytes that are no elements of an output: padding, gaps, slack and the inputs. */
#include "harness/check/judge.h"

#include "harness/data/elements.h"
#include "harness/problem/layout.h"

void report_fault(symptom kind, known_issue_filter filter, check_totals *found, const char *format,
                  ...) {
    found->memory_damaged |= kind == SYMPTOM_STRAY;
    explanation explained = filter.excuses(filter.context, kind, NULL);
    found->faults += explained == EXPLAINED_NOT;
    found->excused += explained != EXPLAINED_NOT;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GString *out = explained == EXPLAINED_NOT ? found->report : found->known_report;
    if (explained != EXPLAINED_AWAY && !strstr(out->str, line))
        g_string_append_printf(out, "%s%s\n", line, found->occasion ? found->occasion : "");
}

static bool padding_is_zero(const qb_tensor *t, const qb_tensor *padded) {
    /* A float's -0 is zero too. */
    uint32_t sign = types[t->type].is_integer ? 0 : 1U << (types[t->type].bits - 1), bits = 0;
    int64_t elements = qb_element_count(padded);
    set_every_element(t, t->data, 0);
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        uint32_t codes[CHUNK];
        chunk part = nth_chunk(elements, n);
        read_codes(padded, t->data, padded, part, codes);
        for (int i = 0; i < part.count; i++)
            bits |= codes[i];
    }
    return (bits & ~sign) == 0;
}

/* The bytes between strided elements, or around a view. */
static bool gaps_are_untouched(const qb_tensor *padded, uint8_t poison) {
    size_t size = layout_size(padded);
    if (bytes_for(padded->type, qb_element_count(padded)) == size)
        return true;
    set_every_element(padded, padded->data, poison * 0x01010101U);
    return all_bytes_are(padded->data, size, poison);
}

void judge_padding_and_gaps(const plan *pl, const operand *output, known_issue_filter filter,
                            check_totals *found) {
    const qb_tensor *t = &output->tensor;
    qb_tensor padded = with_padding(t);
    if (qb_element_count(&padded) != qb_element_count(t) && !padding_is_zero(t, &padded))
        report_fault(SYMPTOM_PADDING, filter, found, "values other than zero in the padding of %s",
                     operand_name(output).text);
    if (!gaps_are_untouched(&padded, poison_byte(pl, output)))
        report_fault(SYMPTOM_STRAY, filter, found, "a write between or around the elements of %s",
                     operand_name(output).text);
}

void judge_other_memory(const tensor_buffers *w, known_issue_filter filter, check_totals *found) {
    const plan *pl = w->plan;
    for (int i = 0; i < pl->op.tensor_count; i++) {
        const operand *o = &pl->operands[i];
        const buffer *b = w->buffers[i];
        if (b->is_read_only || is_overwritten(pl, o))
            continue;
        if (!o->tensor.is_output && memcmp(b->data, o->initial, b->size) != 0)
            report_fault(SYMPTOM_STRAY, filter, found, "a write to the input %s",
                         operand_name(o).text);
        if (!buffer_slack_is(b, poison_byte(pl, o)))
            report_fault(SYMPTOM_STRAY, filter, found, "a write outside the buffer of %s",
                         operand_name(o).text);
    }
}
