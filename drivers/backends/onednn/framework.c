/* Reads the ranges of each call, and keeps the programs for them in a cache. */
#include "drivers/backends/onednn/framework.h"

#include "drivers/backends/onednn/descriptor.h"
#include "drivers/backends/onednn/program.h"

#include <math.h>
#include <omp.h>

/* Programs hold temporaries as large as tensors, so few are kept. */
enum { MAX_PROGRAMS = 8 };

/* Without padding, so that its bytes can be compared. */
typedef struct {
    uint8_t signature[32]; /* a digest of the shapes, types, layouts and attributes */
    range ranges[RANGE_COUNT];
    uint64_t weights_version; /* stands for the ranges of channels, which come from the weights */
} cache_key;

typedef struct {
    cache_key key;
    program *program;
    uint64_t data_version; /* what the program is bound to */
} cache_entry;

struct framework {
    const library *library;
    uint64_t versions, misses;
    cache_entry entries[MAX_PROGRAMS];
};

struct node {
    framework *framework;
    cache_key key;
    call call;
    uint64_t data_version;
    bool scans_src, scans_weights;
};

framework *framework_new(const library *lib) {
    framework *f = g_new0(framework, 1);
    f->library = lib;
    return f;
}

void framework_free(framework *f) {
    for (int i = 0; i < MAX_PROGRAMS; i++)
        g_clear_pointer(&f->entries[i].program, program_free);
    g_free(f);
}

static double parameter(const qb_op *op, const char *name) {
    for (int i = 0; i < op->parameter_count; i++)
        if (strcmp(op->parameters[i].name, name) == 0)
            return op->parameters[i].value;
    return 0;
}

bool needs_framework(const qb_op *op) {
    return parameter(op, "convention") != 0 || parameter(op, "accumulate") != 0;
}

#define DIGEST(sum, object) g_checksum_update(sum, (const guchar *)&(object), sizeof(object))

static void compute_signature(const qb_op *op, uint8_t *signature) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)op->driver, -1);
    const double settings[] = {
        op->direction,     op->function.algorithm, op->function.alpha,      op->function.beta,
        op->fpmath,        op->fpmath_on_integers, op->accumulation,        op->user_scratchpad,
        op->deterministic, op->implementation,     op->parameters[0].value, omp_get_max_threads()};
    DIGEST(sum, settings);
    for (int i = 0; i < op->post_op_count; i++)
        DIGEST(sum, *op->post_ops[i]);
    for (int i = 0; i < op->tensor_count; i++) {
        const qb_tensor *t = op->tensors[i];
        const int64_t traits[] = {t->role, t->index, t->type, t->rank, (int64_t)t->size};
        DIGEST(sum, traits);
        DIGEST(sum, t->dims);
        DIGEST(sum, t->view_offsets);
        DIGEST(sum, t->layout.strides);
        g_checksum_update(sum, (const guchar *)t->tag, -1);
    }
    g_checksum_get_digest(sum, signature, &(gsize){sizeof((cache_key *)0)->signature});
}

static bool is_dense(const qb_tensor *t) {
    return is_readable(t->type) &&
           t->size == (size_t)qb_element_count(t) * dnnl_data_type_size(data_type(t->type));
}

static bool is_row_major(const qb_tensor *t) {
    return is_dense(t) && (is_open(t) || (t->tag[0] && g_str_has_prefix("abcdefghijkl", t->tag)));
}

static const char *invalid_reason(const node *n) {
    const qb_op *op = n->call.op;
    for (int i = 0; i < op->tensor_count; i++) {
        qb_role role = op->tensors[i]->role;
        if (role > QB_BIAS && role != QB_RANGE && role != QB_OUTPUT_RANGE)
            return "a framework's operator takes no tensors but its own and their ranges";
    }
    if (op->shared_kernel)
        return "a framework's operator serves one thread";
    if (op->parameter_count > 1)
        return "a framework's operator takes no further parameters";
    if (n->scans_src && !is_dense(qb_find(op, QB_SRC, 0)))
        return "a range from the data needs f32, bf16 or integers, without gaps or padding";
    if (n->scans_weights && !is_row_major(qb_find(op, QB_WEIGHTS, 0)))
        return "a range for each channel needs row-major weights";
    return NULL;
}

qb_status node_create(framework *f, const qb_op *op, node **result, qb_text *answer) {
    g_autofree node *n = g_new0(node, 1);
    const qb_tensor *weights = qb_find(op, QB_WEIGHTS, 0);
    n->framework = f;
    n->call = (call){op, (float)parameter(op, "convention"), n->key.ranges};
    n->scans_weights = weights && weights->type == QB_F32;
    n->scans_src = strcmp(op->driver, "quantize") == 0 && qb_find(op, QB_OUTPUT_RANGE, 0) &&
                   !qb_find(op, QB_RANGE, QB_DST_RANGE);
    if (invalid_reason(n)) {
        g_strlcpy(answer->text, invalid_reason(n), sizeof *answer);
        return QB_UNSUPPORTED;
    }
    qb_status status = program_try(f->library, &n->call, answer);
    if (status == QB_OK) {
        compute_signature(op, n->key.signature);
        n->call.has_data = true;
        *result = g_steal_pointer(&n);
    }
    return status;
}

void node_bind(node *n) {
    n->data_version = ++n->framework->versions;
    n->key.weights_version = n->scans_weights ? n->data_version : 0;
}

static inline range scan(const void *data, qb_type type, int64_t first, int64_t end) {
    float min = INFINITY, max = -INFINITY;
#pragma omp simd reduction(min : min) reduction(max : max)
    for (int64_t i = first; i < end; i++) {
        float x = element_at(data, type, i);
        min = MIN(min, x);
        max = MAX(max, x);
    }
    return (range){min, max};
}

static range extremes(const qb_tensor *t) {
    const int64_t count = qb_element_count(t), piece = 1 << 15;
    float min = INFINITY, max = -INFINITY;
#pragma omp parallel for reduction(min : min) reduction(max : max) if (count > piece)
    for (int64_t first = 0; first < count; first += piece) {
        int64_t end = MIN(first + piece, count);
        /* With a constant type, the loop is vectorized. */
        range r = t->type == QB_F32   ? scan(t->data, QB_F32, first, end)
                  : t->type == QB_S32 ? scan(t->data, QB_S32, first, end)
                                      : scan(t->data, t->type, first, end);
        min = MIN(min, r.min);
        max = MAX(max, r.max);
    }
    return count ? (range){min, max} : (range){0, 0};
}

static void read_ranges(node *n) {
    const qb_op *op = n->call.op;
    for (int i = 0; i < op->tensor_count; i++)
        if (op->tensors[i]->role == QB_RANGE)
            n->key.ranges[op->tensors[i]->index] = *(const range *)op->tensors[i]->data;
    if (!n->scans_src)
        return;
    const qb_tensor *src = qb_find(op, QB_SRC, 0);
    range found = extremes(src);
    float step = step_of(&n->call, QB_SRC_RANGE, src->type);
    n->key.ranges[QB_DST_RANGE] = (range){found.min * step, found.max * step};
}

/* On a miss, the oldest entry comes back without a program. */
static cache_entry *look_up(framework *f, const cache_key *key) {
    for (cache_entry *e = f->entries; e < f->entries + MAX_PROGRAMS; e++)
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
        if (e->program && memcmp(&e->key, key, sizeof *key) == 0)
            return e;
    cache_entry *oldest = &f->entries[f->misses++ % MAX_PROGRAMS];
    g_clear_pointer(&oldest->program, program_free);
    *oldest = (cache_entry){*key};
    return oldest;
}

qb_status node_execute(node *n, qb_text *reason) {
    read_ranges(n);
    cache_entry *e = look_up(n->framework, &n->key);
    qb_status status = QB_OK;
    if (!e->program)
        status = program_create(n->framework->library, &n->call, &e->program, reason);
    if (status == QB_OK && e->data_version != n->data_version)
        status = program_bind(e->program, &n->call, reason);
    if (status != QB_OK)
        return status;
    e->data_version = n->data_version;
    const qb_tensor *reported = qb_find(n->call.op, QB_OUTPUT_RANGE, 0);
    if (reported)
        *(range *)reported->data = output_range(&n->call);
    return program_execute(e->program, reason);
}
