/* Turns random words into values, with a vectorized loop for each kind of fill_spec. */
#include "harness/data/fill.h"

#include "harness/base/hash.h"
#include "harness/data/special_values.h"
#include "references/common/types.h"
#include "references/common/vectorize.h"

/* Every chunk has a 64-bit key of its own, so the data has no period. Within it a 32-bit mixer
 * (the finalizer of MurmurHash3) is enough, and vectorizes. */
VECTORIZED static void random_words(uint64_t key, uint32_t first, int count, uint32_t *words) {
    for (int i = 0; i < count; i++) {
        uint32_t x = (first + (uint32_t)i) * 0x9e3779b9U + (uint32_t)key;
        x = (x ^ x >> 16 ^ (uint32_t)(key >> 32)) * 0x85ebca6bU;
        x = (x ^ x >> 13) * 0xc2b2ae35U;
        words[i] = x ^ x >> 16;
    }
}

/* In [0, 1). */
static inline double fraction(uint32_t word) { return (int32_t)word * 0x1p-32 + 0.5; }

static inline float from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline uint32_t to_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

VECTORIZED static void on_grid(fill_spec spec, const uint32_t *words, int count, double *values) {
    double points = (spec.high - spec.low) / spec.step + 1;
    for (int i = 0; i < count; i++)
        values[i] = smaller(
            spec.low + to_multiple(fraction(words[i]) * points - 0.5, 1) * spec.step, spec.high);
}

VECTORIZED static void uniform(fill_spec spec, const uint32_t *words, int count, double *values) {
    for (int i = 0; i < count; i++)
        values[i] = spec.low + fraction(words[i]) * (spec.high - spec.low);
}

/* Of 16 values: 8 from the whole range, 6 of every magnitude, and one at or near each end. */
VECTORIZED static void wide_integers(fill_spec spec, int bits, const uint32_t *words,
                                     const uint32_t *choices, int count, double *values) {
    for (int i = 0; i < count; i++) {
        uint32_t kind = choices[i] & 15, shift = (choices[i] >> 4) & (uint32_t)(bits - 1);
        double x = spec.low - 0.5 + fraction(words[i]) * (spec.high - spec.low + 1);
        double shrunk = x * from_bits((127 - shift) << 23), inward = (int32_t)(words[i] & 1);
        values[i] = kind < 8     ? x
                    : kind < 14  ? shrunk
                    : kind == 14 ? spec.low + inward
                                 : spec.high - inward;
    }
}

/* Of 16 values: 4 within the typical size and 4 within an eighth of it; 2 from 2^-24 to 2^7 times
 * it; 2 of any magnitude; 3 cut to a short mantissa, which makes ties for every narrower type; and
 * an edge value. Half of the last four are then moved by one ULP. */
VECTORIZED static void wide_floats(fill_spec spec, float least, const uint32_t *words,
                                   const uint32_t *choices, int count, double *restrict values) {
    float typical = (float)spec.typical, most = (float)larger(spec.high, -spec.low);
    float edge_values[MAX_EDGE_VALUES];
    for (int i = 0; i < MAX_EDGE_VALUES; i++)
        edge_values[i] = (float)spec.edge_values[i % spec.edge_value_count];
    uint32_t sign_kept = spec.low >= 0 ? INT32_MAX : UINT32_MAX;
    uint32_t least_exponent = to_bits(least) >> 23;
    uint32_t exponents = (to_bits(most) >> 23) - least_exponent + 1;
    for (int i = 0; i < count; i++) {
        uint32_t word = words[i], kind = choices[i] & 15, pick = choices[i] >> 16;
        uint32_t sign_and_mantissa = word & 0x807fffffU, nudge = choices[i] >> 4 & 3;
        float body = (float)(int32_t)word * 0x1p-31F * typical;
        float near = from_bits(sign_and_mantissa | (103 + (pick & 31)) << 23) * typical;
        float far =
            from_bits(sign_and_mantissa | (least_exponent + (pick * exponents >> 16)) << 23);
        uint32_t cut = to_bits(body) & UINT32_MAX << (12 + (pick * 11 >> 16));
        uint32_t listed = to_bits(edge_values[pick % MAX_EDGE_VALUES]);
        uint32_t picked = kind < 15 ? cut : listed;
        uint32_t step = (nudge == 2 ? 1U : 0U) - (nudge == 3 ? 1U : 0U);
        picked += picked << 1 == 0 ? 0 : step;
        float x = kind < 12 ? far : from_bits(picked);
        x = kind < 10 ? near : x;
        x = kind < 8 ? body * (kind < 4 ? 1 : 0.125F) : x;
        x = fabsf(x) < least ? 0 : from_bits(to_bits(x) & sign_kept);
        values[i] = smaller(larger(x, spec.low), spec.high);
    }
}

static void scales(fill_spec spec, chunk part, const uint32_t *words, double *values) {
    for (int i = 0; i < part.count; i++) {
        double power = binade(spec.typical) * two_to((int)(words[i] % 5) - 2);
        values[i] = spec.kind == FILL_SCALES && (part.first + i) % 2
                        ? power * (1 + fraction(words[i]))
                        : power;
    }
}

/* Even a tensor of a few elements holds the edge values, or the ends of an integer type. */
static void place_edge_values(const fill_spec *spec, qb_type type, int count, double *values) {
    const double ends[] = {spec->low, spec->high};
    const double *edge_values = types[type].is_integer ? ends : spec->edge_values;
    int left = types[type].is_integer ? 2 : spec->edge_value_count;
    for (int i = 1; i < count && left > 0; i += 2)
        values[i] = edge_values[--left];
}

void generate(const fill_spec *spec, qb_type type, uint64_t key, chunk part, uint32_t *codes) {
    uint32_t words[CHUNK], choices[CHUNK];
    double values[CHUNK];
    uint32_t first = (uint32_t)(part.first % CHUNK);
    uint64_t chunk_key = hash_word(key, (uint64_t)part.first - first);
    random_words(chunk_key, first, part.count, words);
    switch (spec->kind) {
    case FILL_GRID:
        on_grid(*spec, words, part.count, values);
        break;
    case FILL_UNIFORM:
        uniform(*spec, words, part.count, values);
        break;
    case FILL_WIDE:
        random_words(hash_word(chunk_key, 1), first, part.count, choices);
        if (types[type].is_integer)
            wide_integers(*spec, types[type].bits, words, choices, part.count, values);
        else
            wide_floats(*spec, (float)larger(FLT_MIN, type_ulp(&types[type], 0) / 2), words,
                        choices, part.count, values);
        if (part.first == 0)
            place_edge_values(spec, type, part.count, values);
        break;
    case FILL_SCALES:
    case FILL_POWERS:
        scales(*spec, part, words, values);
        break;
    case FILL_COMPUTED:
        uniform((fill_spec){.high = 1}, words, part.count, values);
        spec->formula->compute(spec, key, part, values);
        break;
    case FILL_LISTED:
        for (int i = 0; i < part.count; i++)
            values[i] = spec->edge_values[(part.first + i) % spec->edge_value_count];
    }
    type_encode(type, values, part.count, codes);
    place_special_values(spec->specials, type, part, codes);
}
