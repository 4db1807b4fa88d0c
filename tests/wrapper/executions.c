/* The faults of an execution, in any primitive. $WRAPPER_FAULT is one of:
 *
 *   stalls              every eighth execution takes 5 ms longer
 *   writes-nothing      an execution succeeds without running
 *   skips-padding       the last byte of the output's padding is not written
 *   stale-input         an input is copied, and the copy is used while its address is the same
 *   stale-scales        the scales are copied at the first execution
 *   stale-object        wrong unless the output has the memory object of the first execution
 *   aligned-output      wrong if an input is aligned to 64 bytes, and the output is not
 *   aligned-input       wrong the other way round
 *   from-N              wrong from a primitive's Nth execution on
 *   skips-from-N        does nothing from then on
 *   loses-nan           a NaN in an f32 output becomes 0
 *   loses-infinity      an infinity there becomes NaN
 *   loses-minus-zero    -0 there becomes 0
 *   sets-rounding       the caller is left rounding toward zero
 *   sets-pool-rounding  so are OpenMP's other threads
 *   sets-flushing       the caller is left flushing denormals to zero
 *   clears-flushing     or not doing so, whatever it did before
 *   not-reentrant       wrong while another thread executes
 *   leaks-heap          each execution leaks 24 bytes
 *   leaks-code          each primitive that is created without the cache leaks a mapped page
 *   creates-slowly      creating a primitive takes 30 ms longer
 *   creates-once        every creation after the first in a process is an error
 *   large               wrong if a tensor has more than 32 MiB
 *   threads-N           wrong on N threads */
#include "wrapper.h"

#include <fenv.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { MAX_ARGUMENTS = 128 };

typedef struct {
    dnnl_exec_arg_t *slot;
    const_dnnl_memory_desc_t md;
    uint8_t *data;
    size_t size;
} tensor;

/* What the thread knows of the primitive that it executed last. */
static _Thread_local struct {
    const_dnnl_primitive_t primitive;
    long executions;
    const void *copied;
    void *copy;
    dnnl_memory_t first_output;
} last;

static void forget(const_dnnl_primitive_t next) {
    free(last.copy);
    memset(&last, 0, sizeof last);
    last.primitive = next;
}

/* The N of the fault PREFIX-N, or 0. */
static long fault_number(const char *prefix) {
    const char *fault = getenv("WRAPPER_FAULT");
    size_t length = strlen(prefix);
    return fault && strncmp(fault, prefix, length) == 0 ? strtol(fault + length, NULL, 10) : 0;
}

static bool is_output(int id) {
    return id == DNNL_ARG_DST || id == DNNL_ARG_DIFF_SRC || id == DNNL_ARG_DIFF_WEIGHTS;
}

static bool is_input(int id) {
    return id == DNNL_ARG_SRC || id == DNNL_ARG_MULTIPLE_SRC || id == DNNL_ARG_DIFF_DST;
}

static bool is_scales(int id) { return id & DNNL_ARG_ATTR_SCALES; }

/* The last argument that fits. A backward pass may have dst as an input, but lists it earlier. */
static tensor find(dnnl_exec_arg_t *args, int count, bool (*fits)(int id)) {
    tensor t = {0};
    for (int i = 0; i < count; i++)
        if (fits(args[i].arg)) {
            t.slot = &args[i];
            dnnl_memory_get_memory_desc(args[i].memory, &t.md);
            dnnl_memory_get_data_handle(args[i].memory, (void **)&t.data);
            t.size = dnnl_memory_desc_get_size(t.md);
        }
    return t;
}

static bool has_padding(tensor t) {
    int rank;
    const dnnl_dims_t *dims, *padded;
    dnnl_memory_desc_query(t.md, dnnl_query_ndims_s32, &rank);
    dnnl_memory_desc_query(t.md, dnnl_query_dims, &dims);
    dnnl_memory_desc_query(t.md, dnnl_query_padded_dims, &padded);
    return memcmp(dims, padded, (size_t)rank * sizeof **dims) != 0;
}

/* Replaces the argument by a new memory object on the copy, and returns that. */
static dnnl_memory_t pass_copy(tensor t, bool renews) {
    if (!t.size)
        return NULL;
    if (!last.copy || (renews && last.copied != t.data)) {
        free(last.copy);
        last.copy = memcpy(malloc(t.size), last.copied = t.data, t.size);
    }
    dnnl_engine_t engine;
    dnnl_memory_get_engine(t.slot->memory, &engine);
    dnnl_memory_create(&t.slot->memory, t.md, engine, last.copy);
    return t.slot->memory;
}

static void lose_special_values(tensor out) {
    bool nan = has_fault("loses-nan"), infinity = has_fault("loses-infinity"),
         zero = has_fault("loses-minus-zero");
    dnnl_data_type_t type;
    dnnl_memory_desc_query(out.md, dnnl_query_data_type, &type);
    float *values = (float *)out.data;
    for (size_t i = 0; (nan || infinity || zero) && type == dnnl_f32 && i < out.size / 4; i++)
        if ((nan && isnan(values[i])) || (zero && values[i] == 0))
            values[i] = 0;
        else if (infinity && isinf(values[i]))
            values[i] = NAN;
}

static void change_state(void) {
    if (has_fault("sets-rounding"))
        fesetround(FE_TOWARDZERO);
    if (has_fault("sets-pool-rounding")) {
#pragma omp parallel
        if (omp_get_thread_num() > 0)
            fesetround(FE_TOWARDZERO);
    }
#ifdef __SSE__
    if (has_fault("sets-flushing"))
        _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    if (has_fault("clears-flushing"))
        _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
#endif
}

static bool goes_wrong(tensor in, tensor out, size_t largest) {
    bool in_aligned = (uintptr_t)in.data % 64 == 0, out_aligned = (uintptr_t)out.data % 64 == 0;
    long from = fault_number("from-");
    return (has_fault("aligned-output") && in_aligned && !out_aligned) ||
           (has_fault("aligned-input") && !in_aligned && out_aligned) ||
           (from && last.executions >= from) || (has_fault("large") && largest > 32 << 20) ||
           fault_number("threads-") == omp_get_max_threads() ||
           (has_fault("stale-object") && out.slot->memory != last.first_output);
}

dnnl_status_t dnnl_primitive_execute(const_dnnl_primitive_t primitive, dnnl_stream_t stream,
                                     int nargs, const dnnl_exec_arg_t *args) {
    static _Atomic long calls, running;
    static void *volatile leaked;
    dnnl_exec_arg_t passed[MAX_ARGUMENTS];
    memcpy(passed, args, (size_t)nargs * sizeof *args);
    tensor in = find(passed, nargs, is_input), out = find(passed, nargs, is_output);
    if (last.primitive != primitive) {
        forget(primitive);
        last.first_output = out.slot->memory;
    }
    last.executions++;
    if (has_fault("stalls") && ++calls % 8 == 0)
        usleep(5000);
    long skips_from = fault_number("skips-from-");
    if (has_fault("writes-nothing") || (skips_from && last.executions >= skips_from))
        return dnnl_success;
    if (out.size == 0)
        return REAL(dnnl_primitive_execute)(primitive, stream, nargs, args);
    if (has_fault("leaks-heap"))
        leaked = malloc(24);
    size_t largest = 0;
    for (int i = 0; i < nargs; i++) {
        const_dnnl_memory_desc_t md;
        dnnl_memory_get_memory_desc(args[i].memory, &md);
        largest = dnnl_memory_desc_get_size(md) > largest ? dnnl_memory_desc_get_size(md) : largest;
    }
    dnnl_memory_t copy = has_fault("stale-input") ? pass_copy(in, true)
                         : has_fault("stale-scales")
                             ? pass_copy(find(passed, nargs, is_scales), false)
                             : NULL;
    uint8_t last_byte = out.data[out.size - 1];
    bool overlaps = running++ > 0;
    dnnl_status_t status = REAL(dnnl_primitive_execute)(primitive, stream, nargs, passed);
    running--;
    dnnl_memory_destroy(copy);
    if (has_fault("skips-padding") && has_padding(out))
        out.data[out.size - 1] = last_byte;
    if (goes_wrong(in, out, largest) || (overlaps && has_fault("not-reentrant")))
        out.data[out.size > 3 ? 3 : 0] ^= 0x40;
    lose_special_values(out);
    change_state();
    (void)leaked;
    return status;
}

dnnl_status_t dnnl_primitive_create(dnnl_primitive_t *primitive,
                                    const_dnnl_primitive_desc_t primitive_desc) {
    int capacity = 0;
    dnnl_get_primitive_cache_capacity(&capacity);
    if (has_fault("leaks-code") && capacity == 0)
        (void)!mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (has_fault("creates-slowly"))
        usleep(30000);
    static int creations;
    if (has_fault("creates-once") && creations++ > 0)
        return dnnl_runtime_error;
    return REAL(dnnl_primitive_create)(primitive, primitive_desc);
}

dnnl_status_t dnnl_primitive_destroy(dnnl_primitive_t primitive) {
    if (primitive == last.primitive)
        forget(NULL);
    return REAL(dnnl_primitive_destroy)(primitive);
}
