/* Reads the results of the special values, and puts them into words. */
#include "harness/check/special_results.h"

#include "harness/data/elements.h"
#include "harness/data/special_values.h"

/* Further inputs of a sum would only repeat the first two. */
enum { RECORDED_INPUTS = 2 };

/* Rounding must not count as a change, so a number is given only if it follows from an infinity or
 * a NaN alone, and then with three digits. */
static void print_result(GString *out, double x, bool shows_number) {
    if (isnan(x))
        g_string_append(out, "nan");
    else if (isinf(x) || x == 0)
        g_string_append(g_string_append(out, signbit(x) ? "-" : ""), x == 0 ? "0" : "inf");
    else if (shows_number)
        g_string_append_printf(out, "%.3g", x);
    else
        g_string_append(out, "finite");
}

qb_text special_results(const plan *pl) {
    const operand *output = pl->operands;
    while (!output->tensor.is_output)
        output++;
    g_autoptr(GString) words = g_string_sized_new(QB_TEXT_SIZE);
    for (int i = 0, recorded = 0; i < pl->op.tensor_count && recorded < RECORDED_INPUTS; i++) {
        special_places places = pl->operands[i].specials;
        if (places.step == 0)
            continue;
        recorded++;
        qb_text name = operand_name(&pl->operands[i]);
        for (special_value value = 0; value < SPECIAL_COUNT; value++) {
            double x;
            read_current(&output->tensor,
                         (chunk){places.result_first + value * places.result_step, 1}, &x);
            g_string_append_printf(words, "%s%s=%s:", words->len ? " " : "", name.text,
                                   special_names[value]);
            print_result(words, x, pl->op.tensor_count == 2 && value != SPECIAL_MINUS_ZERO);
        }
    }
    qb_text text;
    g_strlcpy(text.text, words->str, sizeof text);
    return text;
}
