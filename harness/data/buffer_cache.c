/* Maps guarded buffers, and drops the least recently used ones. */
#include "harness/data/buffer_cache.h"

#include "harness/base/hash.h"

#include <sys/mman.h>
#include <unistd.h>

/* A generation is the buffers that are asked for between two calls of buffer_cache_release(). The
 * cache keeps a few times the largest generation so far, within these bounds. */
enum { MIN_KEPT = 16 << 20, MAX_KEPT = 192 << 20, KEPT_GENERATIONS = 4, KEPT_BUFFERS = 512 };

/* The guard is wide enough to catch a kernel that overruns by whole rows. */
enum { GUARD = 1 << 20, HUGE_PAGE = 2 << 20 };

struct buffer_cache {
    GHashTable *by_key; /* to links of `by_age` */
    GQueue by_age;      /* of buffers, the least recently used first */
    size_t bytes, generation_bytes, max_generation_bytes;
    uint64_t generation;
};

buffer_cache *buffer_cache_new(void) {
    buffer_cache *cache = g_new0(buffer_cache, 1);
    cache->by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    return cache;
}

static void unmap(gpointer data) {
    buffer *b = data;
    munmap(b->pages - GUARD, b->span + 2 * (size_t)GUARD);
    g_free(b);
}

void buffer_cache_free(buffer_cache *cache) {
    g_queue_clear_full(&cache->by_age, unmap);
    g_hash_table_unref(cache->by_key);
    g_free(cache);
}

void buffer_cache_release(buffer_cache *cache) {
    cache->generation++;
    cache->generation_bytes = 0;
}

static buffer *map(size_t span) {
    uint8_t *base =
        mmap(NULL, span + 2 * (size_t)GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    buffer *b = g_new(buffer, 1);
    *b = (buffer){.pages = base + GUARD, .span = span, .is_read_only = true};
    if (span >= HUGE_PAGE)
        madvise(b->pages, span, MADV_HUGEPAGE);
    return b;
}

/* Drops old buffers until `span` more bytes fit. Returns one of that span if it meets one: its
 * pages are in memory already, which is most of the cost of a new one. */
static buffer *make_room(buffer_cache *cache, size_t span) {
    cache->generation_bytes += span;
    cache->max_generation_bytes = MAX(cache->max_generation_bytes, cache->generation_bytes);
    size_t kept = MIN(MIN_KEPT + KEPT_GENERATIONS * cache->max_generation_bytes, MAX_KEPT);
    while (cache->bytes + span > kept || cache->by_age.length >= KEPT_BUFFERS) {
        buffer *oldest = g_queue_peek_head(&cache->by_age);
        if (!oldest || oldest->last_use == cache->generation)
            break;
        g_queue_pop_head(&cache->by_age);
        g_hash_table_remove(cache->by_key, &oldest->key);
        cache->bytes -= oldest->span;
        if (oldest->span == span && !oldest->is_shared)
            return oldest;
        unmap(oldest);
    }
    return NULL;
}

static size_t span_for(size_t size) {
    size_t page = (size_t)getpagesize();
    return MAX((size + page - 1) / page, 1) * page;
}

static buffer *new_buffer(buffer_cache *cache, size_t size, guard_side side) {
    size_t span = span_for(size);
    buffer *b = make_room(cache, span);
    if (!b)
        b = map(span);
    if (b && b->is_read_only && mprotect(b->pages, span, PROT_READ | PROT_WRITE) != 0)
        g_clear_pointer(&b, unmap);
    if (!b)
        return NULL;
    *b = (buffer){.data = b->pages + (side == AT_END ? span - size : 0),
                  .size = size,
                  .is_new = true,
                  .pages = b->pages,
                  .span = span};
    cache->bytes += span;
    return b;
}

void buffer_cache_keep(buffer_cache *cache, buffer *b) {
    GList *link = g_hash_table_lookup(cache->by_key, &b->key);
    g_queue_unlink(&cache->by_age, link);
    g_queue_push_tail_link(&cache->by_age, link);
    b->last_use = cache->generation;
    b->is_new = false;
}

buffer *buffer_cache_get(buffer_cache *cache, uint64_t key, size_t size, guard_side side) {
    key = hash_word(hash_word(key, size), side);
    GList *link = g_hash_table_lookup(cache->by_key, &key);
    if (link) {
        buffer_cache_keep(cache, link->data);
        return link->data;
    }
    buffer *b = new_buffer(cache, size, side);
    if (!b)
        return NULL;
    b->key = key;
    b->last_use = cache->generation;
    g_queue_push_tail(&cache->by_age, b);
    g_hash_table_insert(cache->by_key, &b->key, cache->by_age.tail);
    return b;
}

buffer *buffer_cache_scratch(buffer_cache *cache, uint64_t key, size_t size, int offset) {
    buffer *b = buffer_cache_get(cache, key, span_for(size + MAX_OFFSET), AT_START);
    if (b) {
        b->data = b->pages + (offset == OFFSET_AT_END ? b->span - size : (size_t)offset);
        b->size = size;
    }
    return b;
}

void buffer_make_read_only(buffer *b) {
    b->is_read_only = b->is_read_only || mprotect(b->pages, b->span, PROT_READ) == 0;
}

void buffer_poison_slack(buffer *b, uint8_t poison) {
    size_t before = (size_t)(b->data - b->pages);
    memset(b->pages, poison, before);
    memset(b->data + b->size, poison, b->span - before - b->size);
}

bool buffer_slack_is(const buffer *b, uint8_t poison) {
    size_t before = (size_t)(b->data - b->pages);
    return all_bytes_are(b->pages, before, poison) &&
           all_bytes_are(b->data + b->size, b->span - before - b->size, poison);
}

bool all_bytes_are(const uint8_t *bytes, size_t size, uint8_t value) {
    return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}
