#include "harness/data/buffer_cache.h"

#include "harness/base/hash.h"

#include <sys/mman.h>
#include <unistd.h>

/* What is kept beyond the needs of the problem at hand: a few times the largest round so far,
 * within these bounds. */
enum { MIN_KEPT = 16 << 20, MAX_KEPT = 192 << 20, KEPT_ROUNDS = 4, KEPT_BUFFERS = 512 };

/* Wide enough that a kernel that runs on by whole rows still lands in it. */
enum { FENCE = 1 << 20, HUGE_PAGE = 2 << 20 };

struct buffer_cache {
    GHashTable *by_key; /* to links of `by_age` */
    GQueue by_age;      /* of buffers, the least recently used first */
    size_t bytes, round_bytes, most_round_bytes;
    uint64_t round;
};

buffer_cache *buffer_cache_new(void) {
    buffer_cache *s = g_new0(buffer_cache, 1);
    s->by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    return s;
}

static void unmap(gpointer data) {
    buffer *b = data;
    munmap(b->pages - FENCE, b->span + 2 * (size_t)FENCE);
    g_free(b);
}

void buffer_cache_free(buffer_cache *s) {
    g_queue_clear_full(&s->by_age, unmap);
    g_hash_table_unref(s->by_key);
    g_free(s);
}

void buffer_cache_next_round(buffer_cache *s) {
    s->round++;
    s->round_bytes = 0;
}

static buffer *map(size_t span) {
    uint8_t *base =
        mmap(NULL, span + 2 * (size_t)FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    buffer *b = g_new(buffer, 1);
    *b = (buffer){.pages = base + FENCE, .span = span, .sealed = true};
    if (span >= HUGE_PAGE)
        madvise(b->pages, span, MADV_HUGEPAGE);
    return b;
}

/* Drops old buffers until `span` more bytes fit. Returns one of that span if it meets one: its
 * pages are in memory already, which is most of the cost of a new one. */
static buffer *make_room(buffer_cache *s, size_t span) {
    s->round_bytes += span;
    s->most_round_bytes = MAX(s->most_round_bytes, s->round_bytes);
    size_t kept = MIN(MIN_KEPT + KEPT_ROUNDS * s->most_round_bytes, MAX_KEPT);
    while (s->bytes + span > kept || s->by_age.length >= KEPT_BUFFERS) {
        buffer *oldest = g_queue_peek_head(&s->by_age);
        if (!oldest || oldest->last_use == s->round)
            break;
        g_queue_pop_head(&s->by_age);
        g_hash_table_remove(s->by_key, &oldest->key);
        s->bytes -= oldest->span;
        if (oldest->span == span)
            return oldest;
        unmap(oldest);
    }
    return NULL;
}

static buffer *make(buffer_cache *s, size_t size, guard_side place) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), span = MAX((size + page - 1) / page, 1) * page;
    buffer *b = make_room(s, span);
    if (!b)
        b = map(span);
    if (b && b->sealed && mprotect(b->pages, span, PROT_READ | PROT_WRITE) != 0)
        g_clear_pointer(&b, unmap);
    if (!b)
        return NULL;
    *b = (buffer){.data = b->pages + (place == AT_END ? span - size : 0),
                  .size = size,
                  .is_new = true,
                  .pages = b->pages,
                  .span = span};
    s->bytes += span;
    return b;
}

void buffer_cache_keep(buffer_cache *s, buffer *b) {
    GList *link = g_hash_table_lookup(s->by_key, &b->key);
    g_queue_unlink(&s->by_age, link);
    g_queue_push_tail_link(&s->by_age, link);
    b->last_use = s->round;
    b->is_new = false;
}

buffer *buffer_cache_get(buffer_cache *s, uint64_t key, size_t size, guard_side place) {
    key = hash_word(hash_word(key, size), place);
    GList *link = g_hash_table_lookup(s->by_key, &key);
    if (link) {
        buffer_cache_keep(s, link->data);
        return link->data;
    }
    buffer *b = make(s, size, place);
    if (!b)
        return NULL;
    b->key = key;
    b->last_use = s->round;
    g_queue_push_tail(&s->by_age, b);
    g_hash_table_insert(s->by_key, &b->key, s->by_age.tail);
    return b;
}

void buffer_seal(buffer *b) { b->sealed = mprotect(b->pages, b->span, PROT_READ) == 0; }

static uint8_t *slack_of(const buffer *b) {
    return b->data == b->pages ? b->data + b->size : b->pages;
}

void buffer_poison_slack(buffer *b, uint8_t poison) {
    memset(slack_of(b), poison, b->span - b->size);
}

bool buffer_slack_is(const buffer *b, uint8_t poison) {
    return all_bytes_are(slack_of(b), b->span - b->size, poison);
}

bool all_bytes_are(const uint8_t *bytes, size_t size, uint8_t value) {
    return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}
