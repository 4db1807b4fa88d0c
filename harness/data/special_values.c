/* Chooses the places and the bits of special values. */
#include "harness/data/special_values.h"

#include "references/common/types.h"

const char *const special_names[SPECIAL_COUNT] = {"inf", "-inf", "nan", "snan", "-0"};

bool takes_special_values(const operand *input, data_kind kind) {
    return kind == DATA_FULL_RANGE && isinf(types[input->initial_type].overflow);
}

/* The places are even, since a tensor's first odd elements hold its edge values. */
special_places elementwise_specials(const operand *input, data_kind kind, int nth) {
    int64_t elements = qb_element_count(&input->tensor);
    if (!takes_special_values(input, kind) || elements < MIN_FOR_SPECIAL_VALUES)
        return (special_places){0};
    int64_t step = elements / SPECIAL_COUNT / 2 * 2, first = step - 2 - 2 * (int64_t)nth % step;
    return (special_places){first, step, first, step};
}

/* The two NaNs are those that a conversion loses if it treats them as numbers: rounding the one
 * with a full mantissa carries into the sign, and cutting the other short leaves an infinity. */
static uint32_t code_of(special_value value, const type_traits *type) {
    uint32_t sign = 1U << (type->bits - 1), infinity = sign - (1U << type->mantissa_bits);
    return (const uint32_t[]){infinity, sign | infinity, sign - 1, infinity | 1, sign}[value];
}

/* Its position in the chunk, or -1. */
static int position_of(special_places places, special_value value, chunk part) {
    int64_t at = places.first + value * places.step - part.first;
    return places.step > 0 && at >= 0 && at < part.count ? (int)at : -1;
}

void place_special_values(special_places places, qb_type type, chunk part, uint32_t *codes) {
    for (special_value value = 0; value < SPECIAL_COUNT; value++)
        if (position_of(places, value, part) >= 0)
            codes[position_of(places, value, part)] = code_of(value, &types[type]);
}

int find_non_finite(const operand *input, chunk part, int at[SPECIAL_COUNT]) {
    int count = 0;
    for (special_value value = 0; value < SPECIAL_MINUS_ZERO; value++) {
        at[count] = position_of(input->specials, value, part);
        count += at[count] >= 0;
    }
    return count;
}

static bool is_common_float(qb_type t) { return t == QB_F32 || t == QB_BF16 || t == QB_F16; }

/* type_accept() lets a NaN become any integer. */
interval relied_on(qb_type from, qb_type to, interval right) {
    return either(is_common_float(from) && (is_common_float(to) || to == QB_S8 || to == QB_U8),
                  right, anything());
}
