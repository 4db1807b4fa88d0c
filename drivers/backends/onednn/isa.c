/* The ISA levels, their codes in each major version, and their CPUID bits. */
#include "drivers/backends/onednn/api.h"

#include <glib.h>
#include <stdio.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { EAX, EBX, ECX, EDX };
enum { FP16_SINCE_2_7 = 0x1e7 };

typedef struct {
    const char *name, *alias;
    unsigned in_2, in_3; /* the dnnl_cpu_isa_t, which older headers do not name; 0 if absent */
    int since;           /* the first minor version of 3.x to have it */
    bool has_vnni;
    /* Once capped, the library no longer tells what the CPU has. This CPUID bit does. */
    struct {
        unsigned leaf, subleaf, word, bit;
    } cpuid;
} isa;

static const isa isas[] = {
    {"sse41", "", 0x1, 0x1, 0, false, {1, 0, ECX, 19}},
    {"avx", "", 0x3, 0x3, 0, false, {1, 0, ECX, 28}},
    {"avx2", "", 0x7, 0x7, 0, false, {7, 0, EBX, 5}},
    {"avx2_vnni", "", 0x407, 0xf, 0, true, {7, 1, EAX, 4}},
    {"avx2_vnni_2", "", 0, 0x1f, 0, true, {7, 1, EDX, 4}},
    {"avx512_core", "", 0x27, 0x27, 0, false, {7, 0, EBX, 30}},
    {"avx512_core_vnni", "", 0x67, 0x67, 0, true, {7, 0, ECX, 11}},
    {"avx512_core_bf16", "", 0xe7, 0xe7, 0, true, {7, 1, EAX, 5}},
    {"avx512_core_fp16", "avx10_1_512", FP16_SINCE_2_7, 0x1ef, 0, true, {7, 0, EDX, 23}},
    {"avx512_core_amx", "avx10_1_512_amx", 0x3e7, 0xfef, 0, true, {7, 0, EDX, 24}},
    {"avx512_core_amx_fp16", "avx10_1_512_amx_fp16", 0, 0x1fef, 0, true, {7, 1, EAX, 21}},
    {"avx10_2", "avx10_2_512", 0, 0x201ff, 9, true, {0x24, 0, EBX, 1}},
    {"avx10_2_amx_2", "avx10_2_512_amx_2", 0, 0x22fff, 9, true, {0x1e, 1, EAX, 4}}};

static unsigned code_of(const isa *i) {
    int minor = dnnl_version()->minor;
    if (DNNL_VERSION_MAJOR == 2)
        return i->in_2 == FP16_SINCE_2_7 && minor < 7 ? 0 : i->in_2;
    return minor >= i->since ? i->in_3 : 0;
}

static bool is_available(const isa *i) {
    unsigned words[4] = {0};
#ifdef __x86_64__
    __get_cpuid_count(i->cpuid.leaf, i->cpuid.subleaf, words, words + 1, words + 2, words + 3);
#endif
    return code_of(i) && words[i->cpuid.word] >> i->cpuid.bit & 1;
}

bool cap_isa(const char *name, qb_identity *identity, qb_text *reason) {
    const isa *cap = NULL, *effective = NULL, *end = isas + G_N_ELEMENTS(isas);
    for (const isa *i = isas; i < end; i++)
        if (*name && (strcmp(name, i->name) == 0 || strcmp(name, i->alias) == 0))
            cap = i;
    if (cap && code_of(cap))
        dnnl_set_max_cpu_isa((dnnl_cpu_isa_t)code_of(cap));
    unsigned code = dnnl_get_effective_cpu_isa();
    for (const isa *i = isas; i < end; i++)
        if (code && code_of(i) == code)
            effective = i;
    /* CPUID also tells of levels that the system does not allow, such as AMX before Linux 5.16. */
    bool is_at_best = effective && !*name;
    char *choices = identity->all_isas.text;
    choices[0] = '\0';
    for (const isa *i = isas; i < (is_at_best ? effective + 1 : end); i++)
        if (is_available(i))
            snprintf(choices + strlen(choices), sizeof(qb_text) - strlen(choices), "%s%s",
                     *choices ? "," : "", i->name);
    if (*name && (!cap || effective != cap)) {
        snprintf(reason->text, sizeof *reason, "%s '%.30s'; the choices here are %s",
                 cap ? "this CPU or this oneDNN lacks the ISA" : "unknown ISA", name, choices);
        return false;
    }
    if (effective)
        g_strlcpy(identity->isa.text, effective->name, sizeof identity->isa);
    else
        snprintf(identity->isa.text, sizeof identity->isa, code ? "%#x" : "default", code);
    identity->int8_pairs_saturate = effective && !effective->has_vnni;
    /* A CPU with VNNI is offered the kernels of older ISAs too. */
    g_strlcpy(identity->saturating_impls.text, ":sse41.,:avx.,:avx2.,:avx512_core.",
              sizeof identity->saturating_impls);
    return true;
}
