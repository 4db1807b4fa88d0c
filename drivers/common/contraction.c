#include "drivers/common/contraction.h"

#include "harness/base/hash.h"
#include "harness/data/elements.h"

enum { SHORTEST_KEPT = 16, TILE = 16 };

typedef struct {
    int64_t rows, length;
} extent;

static extent extent_of(matrix m) {
    const qb_tensor *t = &m.source->tensor;
    int64_t rest = 1;
    for (int d = 1; d < t->rank; d++)
        rest *= t->dims[d];
    return m.transposed ? (extent){rest, t->dims[0]} : (extent){t->dims[0], rest};
}

static uint64_t key_of(matrix m) {
    return hash_word(hash_word(m.source->content, m.transposed),
                     m.zero_points ? m.zero_points->content : 0);
}

/* Every type that a product takes fits a float. */
static const float *as_floats(matrix m, buffer_cache *memory) {
    const qb_tensor *t = &m.source->tensor;
    extent size = extent_of(m);
    int64_t elements = size.rows * size.length, chunks = chunk_count(elements);
    buffer *b = buffer_cache_get(memory, key_of(m), (size_t)elements * sizeof(float), AT_START);
    if (!b || !b->is_new)
        return b ? (float *)b->data : NULL;
    float *floats = (float *)b->data;
#pragma omp parallel for if (chunks >= PARALLEL_CHUNKS)
    for (int64_t n = 0; n < chunks; n++) {
        double values[CHUNK];
        chunk part = nth_chunk(elements, n);
        read_initial(m.source, t, part, values);
        if (m.zero_points) {
            double zero_points[CHUNK];
            read_initial(m.zero_points, t, part, zero_points);
            for (int i = 0; i < part.count; i++)
                values[i] -= zero_points[i];
        }
        if (!m.transposed) {
            for (int i = 0; i < part.count; i++)
                floats[part.first + i] = (float)values[i];
            continue;
        }
        int64_t row = part.first % size.rows, k = part.first / size.rows;
        for (int i = 0; i < part.count; i++) {
            floats[row * size.length + k] = (float)values[i];
            if (++row == size.rows) {
                row = 0;
                k++;
            }
        }
    }
    return floats;
}

static dot_product dot_at(const product *p, int64_t row, int64_t column) {
    return reference_dot(p->left + row * p->length, p->right + column * p->length, p->length);
}

/* A tile of the right matrix stays in the cache while the left one passes by. */
static void work_out_all(const product *p, int64_t rows, dot_product *dots) {
#pragma omp parallel for schedule(dynamic) if (rows * p->columns * p->length > 1 << 17)
    for (int64_t first = 0; first < p->columns; first += TILE)
        for (int64_t row = 0; row < rows; row++)
            for (int64_t column = first; column < MIN(first + TILE, p->columns); column++)
                dots[row * p->columns + column] = dot_at(p, row, column);
}

bool product_prepare(product *p, matrix left, matrix right, buffer_cache *memory) {
    int64_t rows = extent_of(left).rows;
    *p = (product){.columns = extent_of(right).rows, .length = extent_of(left).length};
    buffer *kept = NULL;
    if (p->length >= SHORTEST_KEPT) {
        kept = buffer_cache_get(memory, hash_word(key_of(left), key_of(right)),
                                (size_t)(rows * p->columns) * sizeof(dot_product), AT_START);
        if (!kept)
            return false;
        p->kept = (dot_product *)kept->data;
        if (!kept->is_new)
            return true;
    }
    p->left = as_floats(left, memory);
    right.transposed ^= !kept;
    p->right = as_floats(right, memory);
    if (!p->left || !p->right)
        return false;
    if (kept)
        work_out_all(p, rows, (dot_product *)kept->data);
    return true;
}

void product_read(const product *p, chunk part, dot_product *dots) {
    if (p->kept) {
        memcpy(dots, p->kept + part.first, (size_t)part.count * sizeof *dots);
        return;
    }
    int64_t row = part.first / p->columns, column = part.first % p->columns;
    for (int done = 0, count; done < part.count; done += count, row++, column = 0) {
        count = (int)MIN(part.count - done, p->columns - column);
        reference_dot_each(p->left + row * p->length, p->right + column, p->columns, p->length,
                           count, dots + done);
    }
}

void column_sums(const operand *source, chunk part, dot_product *sums) {
    const qb_tensor *t = &source->tensor;
    memset(sums, 0, (size_t)part.count * sizeof *sums);
    for (int64_t row = 0; row < t->dims[0]; row++) {
        double values[CHUNK];
        read_initial(source, t, (chunk){row * t->dims[1] + part.first, part.count}, values);
        for (int i = 0; i < part.count; i++) {
            sums[i].sum += values[i];
            sums[i].norm += values[i] * values[i];
        }
    }
    for (int i = 0; i < part.count; i++)
        sums[i].norm = sqrt(sums[i].norm);
}

/* The factors as f32, the dot products, and the repacked factors that a library may keep. */
double contraction_memory(const plan *pl) {
    double bytes = 0;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++) {
        double elements = (double)qb_element_count(&o->tensor);
        if (o->is_reduced)
            bytes += (double)o->tensor.size + sizeof(float) * elements;
        if (o->tensor.is_output)
            bytes += sizeof(dot_product) * elements;
    }
    return bytes;
}
