/* Reads the lines with which oneDNN describes itself at the start of a log. */
#include "harness/input/verbose/log.h"

/* A log describes the ISA in prose, which changes between versions. The first pattern that fits
 * gives the name that --isa has for it. */
static const char *isa_name(const char *prose) {
    static const struct {
        const char *pattern, *name;
    } isas[] = {{"*AVX10.2*AMX*", "avx10_2_amx_2"},
                {"*AVX10.2*", "avx10_2"},
                {"*AMX* float16*", "avx512_core_amx_fp16"},
                {"*AMX*", "avx512_core_amx"},
                {"*AVX*10.1*", "avx512_core_fp16"},
                {"*AVX-512* float16*", "avx512_core_fp16"},
                {"*AVX-512*bfloat16*", "avx512_core_bf16"},
                {"*AVX-512*Boost*", "avx512_core_vnni"},
                {"*AVX-512*", "avx512_core"},
                {"*AVX2*float16*", "avx2_vnni_2"},
                {"*AVX2*Boost*", "avx2_vnni"},
                {"*AVX2*", "avx2"},
                {"*AVX*", "avx"},
                {"*SSE4*", "sse41"},
                {"*", "other"}};
    size_t i = 0;
    while (!g_pattern_match_simple(isas[i].pattern, prose))
        i++;
    return isas[i].name;
}

/* Adds the word that follows `key` in the line, if the line has the key. */
static void add_word_after(const char **list, const char *line, const char *key) {
    const char *at = strstr(line, key);
    if (!at)
        return;
    at += strlen(key);
    g_autofree char *word = g_strndup(at, strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._"));
    log_fact_add(list, word);
}

void read_header_line(verbose_log *log, const char *line) {
    const char *version = strstr(line, "DNN");
    if (version && (version = strstr(version, " v")) && g_ascii_isdigit(version[2])) {
        log->spelling = version[2] < '3' ? SPELLING_2X : SPELLING_3X;
        add_word_after(&log->facts.library, version, " v");
    }
    if (g_str_has_prefix(line, "cpu,isa:"))
        log_fact_add(&log->facts.isa, isa_name(line));
    add_word_after(&log->facts.runtime, line, "cpu,runtime:");
    add_word_after(&log->facts.threads, line, ",nthr:");
}
