/* The native backend's entry points (see qbench/backend.h): which operations it accepts, and how it
 * divides one among threads. */
#include "kernel.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With less work than this, waking a thread takes about as long as the work does. */
enum { MIN_ELEMENTS_PER_THREAD = 8192 };

/* The elements are divided at multiples of this, so that threads share no cache line of an aligned
 * tensor. */
enum { GRAIN = 64 };

static qb_status set_text(qb_status status, qb_text *out, const char *text) {
    snprintf(out->text, sizeof out->text, "%s", text);
    return status;
}

/* The highest level that an ISA cap allows, or -1 for an unknown cap. oneDNN's ISA names begin with
 * their family, so a prefix decides. */
static int level_of_cap(const char *cap) {
    static const struct {
        const char *prefix;
        int level;
    } families[] = {{"baseline", 0}, {"sse41", 1}, {"avx512_mic", 2}, {"avx512_core", 3},
                    {"avx10_", 3},   {"avx2", 2},  {"default", 3},    {"all", 3}};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (strncmp(cap, families[i].prefix, strlen(families[i].prefix)) == 0)
            return families[i].level;
    return !*cap ? MAX_LEVELS - 1 : strcmp(cap, "avx") == 0 ? 1 : -1;
}

static qb_status open_backend(const char *isa, void **backend, qb_identity *identity,
                              qb_text *reason) {
    int cap = level_of_cap(isa);
    if (cap < 0) {
        snprintf(reason->text, sizeof reason->text,
                 "unknown ISA '%.80s'; the native backend has sse41, avx2 and avx512_core", isa);
        return QB_ERROR;
    }
    isa_level levels[MAX_LEVELS], *chosen = malloc(sizeof *chosen);
    if (!chosen)
        return set_text(QB_ERROR, reason, "out of memory");
    *chosen = (isa_level){0};
    *identity =
        (qb_identity){.name = {"native"}, .version = {NATIVE_VERSION}, .follows_openmp = true};
    char *all = identity->all_isas.text;
    for (int i = 0, count = native_levels(levels); i < count && levels[i].is_available; i++) {
        if (i <= cap)
            *chosen = levels[i];
        /* `all_isas` lists the baseline only if no other level is available, so level 1 overwrites
         * it. */
        size_t used = i > 1 ? strlen(all) : 0;
        snprintf(all + used, QB_TEXT_SIZE - used, "%s%s", used ? "," : "", levels[i].name);
    }
    *backend = chosen;
    return set_text(QB_OK, &identity->isa, chosen->name);
}

static const char *unsupported_tensor_reason(const qb_op *op, const qb_tensor *t) {
    if (t->role == QB_SRC || t->role == QB_DST) {
        qb_type type = t->type;
        if (type != QB_F32 && type != QB_BF16 && type != QB_S32 && type != QB_S8 && type != QB_U8)
            return "only f32, bf16, s32, s8 and u8";
        if (qb_element_count(t) == 0)
            return NULL;
        if (!native_is_dense(t))
            return "only dense layouts, without gaps or padding";
        return native_same_order(t, qb_find(op, QB_DST, 0)) ? NULL : "no change of layout";
    }
    if (strcmp(op->driver, "quantize") != 0 || (t->role != QB_SCALES && t->role != QB_ZERO_POINTS))
        return "no tensors but src, dst, and the scales and zero points of quantize";
    return t->type == QB_F32 || t->type == QB_S32 ? NULL : "only f32 scales and s32 zero points";
}

/* Why the backend cannot do the operation, or NULL. */
static const char *unsupported_reason(const qb_op *op) {
    if (strcmp(op->driver, "eltwise") == 0) {
        if (op->direction != QB_TRAINING && op->direction != QB_INFERENCE)
            return "no backward pass";
        if (op->function.algorithm != QB_RELU && op->function.algorithm != QB_LINEAR)
            return "only relu and linear";
    } else if (strcmp(op->driver, "sum") != 0 && strcmp(op->driver, "quantize") != 0) {
        return "only sum, quantize and eltwise";
    }
    if (op->post_op_count > 0)
        return "no post-ops";
    if (op->parameter_count > 0)
        return "no ranges or other parameters";
    if (qb_find(op, QB_SRC, MAX_SOURCES))
        return "too many inputs";
    const char *found = NULL;
    for (int i = 0; i < op->tensor_count && !found; i++)
        found = unsupported_tensor_reason(op, op->tensors[i]);
    return found;
}

/* A dst with the tag "any" or "undef" gets the layout of the first source. */
static void choose_layout(const qb_op *op) {
    qb_tensor *src = qb_find(op, QB_SRC, 0), *dst = qb_find(op, QB_DST, 0);
    if (src && dst && (strcmp(dst->tag, "any") == 0 || strcmp(dst->tag, "undef") == 0) &&
        src->rank == dst->rank && memcmp(src->dims, dst->dims, sizeof src->dims) == 0 &&
        qb_element_count(src) > 0 && native_is_dense(src))
        dst->layout = src->layout;
}

static bool prepare(kernel *k, const qb_op *op) {
    for (const qb_tensor *src; (src = qb_find(op, QB_SRC, k->source_count));)
        k->sources[k->source_count++] = src;
    k->dst = qb_find(op, QB_DST, 0);
    k->count = qb_element_count(k->dst);
    k->scales = op->scales;
    k->slope = op->function.alpha;
    k->operation = NATIVE_AFFINE;
    if (strcmp(op->driver, "sum") == 0)
        k->operation = NATIVE_SUM;
    else if (strcmp(op->driver, "quantize") == 0 && op->tensor_count == 2 &&
             k->sources[0]->type == k->dst->type)
        k->operation = NATIVE_COPY; /* going through f32 would round large s32 values */
    else if (strcmp(op->driver, "quantize") == 0)
        return k->count == 0 || native_quantize_channels(&k->channels, op);
    else if (op->function.algorithm == QB_RELU)
        k->operation = NATIVE_RELU;
    else
        return native_linear_channels(&k->channels, op->function.alpha, op->function.beta);
    return true;
}

static qb_status create(void *backend, const qb_op *op, void **made, qb_text *answer) {
    if (op->implementation > 0)
        return set_text(QB_EXHAUSTED, answer, "there is one implementation");
    choose_layout(op);
    const char *refusal = unsupported_reason(op);
    if (refusal) {
        snprintf(answer->text, sizeof answer->text, "native: %s", refusal);
        return QB_UNSUPPORTED;
    }
    const isa_level *level = backend;
    kernel *k = calloc(1, sizeof *k);
    if (!k || !prepare(k, op)) {
        free(k);
        return set_text(QB_ERROR, answer, "out of memory");
    }
    k->loop = level->loop;
    *made = k;
    snprintf(answer->text, sizeof answer->text, "native:%s", level->name);
    return QB_OK;
}

static int64_t boundary(const kernel *k, int part, int parts) {
    return part == parts ? k->count : k->count / GRAIN * part / parts * GRAIN;
}

static qb_status execute(void *made, qb_text *reason) {
    (void)reason;
    const kernel *k = made;
    int threads = omp_get_max_threads();
    if (threads == 1 || k->count * k->source_count < (int64_t)threads * MIN_ELEMENTS_PER_THREAD) {
        k->loop(k, 0, k->count);
        return QB_OK;
    }
#pragma omp parallel
    {
        int part = omp_get_thread_num(), parts = omp_get_num_threads();
        k->loop(k, boundary(k, part, parts), boundary(k, part + 1, parts));
    }
    return QB_OK;
}

static void destroy(void *made) {
    kernel *k = made;
    free(k->channels.zero);
    free(k);
}

const qb_backend qbench_backend = {.version = QB_BACKEND_VERSION,
                                   .open = open_backend,
                                   .create = create,
                                   .execute = execute,
                                   .destroy = destroy,
                                   .close = free};
