/* Reading and writing a tensor's elements in row-major order, whatever its layout. */
#pragma once

#include "harness/data/checker.h"

static inline int64_t chunk_count(int64_t elements) { return (elements + CHUNK - 1) / CHUNK; }

static inline chunk nth_chunk(int64_t elements, int64_t n) {
    return (chunk){n * CHUNK, (int)MIN(CHUNK, elements - n * CHUNK)};
}

/* For a tensor taken as a matrix of its first dim by all the others. 0 if it is empty. */
static inline int64_t matrix_columns(const qb_tensor *t) {
    return qb_element_count(t) / MAX(t->dims[0], 1);
}

/* Below this many chunks, waking the other threads costs more than it saves. */
enum { PARALLEL_CHUNKS = 64 };

/* Reads `t` as if it were broadcast to the dims of `over`, whose elements `part` counts. The dims
 * of `t` line up with the last dims of `over`, and each must divide its counterpart. */
void read_codes(const qb_tensor *t, const void *data, const qb_tensor *over, chunk part,
                uint32_t *codes);

/* Threads may write different chunks at once. */
void write_codes(const qb_tensor *t, void *data, chunk part, const uint32_t *codes);

/* The values that an operand had before the kernel ran. */
void read_initial(const operand *o, const qb_tensor *over, chunk part, double *values);

/* The same, or `absent` throughout if the plan has no such operand. */
void read_optional(const plan *pl, qb_role role, int index, double absent, const qb_tensor *over,
                   chunk part, double *values);

/* As read_optional(), for the one element of `over` at `position`. */
double read_element(const plan *pl, qb_role role, int index, double absent, const qb_tensor *over,
                    int64_t position);

/* The offset of each element of `part`, in elements from the tensor's data. */
void list_places(const qb_tensor *t, chunk part, int64_t *offsets);

/* Sets the element at `at`. Another thread may be writing the byte's other half. */
static inline void put_nibble(uint8_t *bytes, int64_t at, uint32_t code) {
    int shift = (int)(at & 1) * 4;
    uint8_t old = __atomic_load_n(&bytes[at >> 1], __ATOMIC_RELAXED);
    __atomic_fetch_xor(&bytes[at >> 1], (uint8_t)(((old >> shift ^ code) & 15) << shift),
                       __ATOMIC_RELAXED);
}

/* The values that a tensor has now. */
void read_current(const qb_tensor *t, chunk part, double *values);

void coordinates_of(const qb_tensor *t, int64_t index, int64_t *coordinates);
