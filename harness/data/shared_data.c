/* The file begins with a table of its buffers, and their pages follow. */
#include "harness/data/shared_data.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A smaller buffer is quickly filled, and may fit the caches. Its speed then depends on where its
 * pages lie, which only fresh pages in each process average out. */
enum { MIN_SHARED_BYTES = 32 << 20, MAX_ENTRIES = 4096 };

/* An unused entry is all zeros. */
typedef struct {
    uint64_t key;
    int64_t start, end;
} entry;

int shared_data_create(double most_bytes, shared_data *s) {
    int file = memfd_create("qbench-data", MFD_CLOEXEC);
    /* In a namespace, /proc may know this process by another number than getpid() gives. */
    g_autofree char *self = g_file_read_link("/proc/self", NULL);
    if (self)
        snprintf(s->path, sizeof s->path, "/proc/%s/fd/%d", self, file);
    s->most_bytes = (int64_t)MIN(most_bytes, 0x1p60);
    return file;
}

/* Opens the file if the buffer belongs there, and finds the buffer's entry or else the first unused
 * one. Returns a descriptor, or -1. */
static int find(const shared_data *s, const buffer *b, int *index, entry *found) {
    int file =
        s && *s->path && b->span >= MIN_SHARED_BYTES ? open(s->path, O_RDWR | O_CLOEXEC) : -1;
    g_autofree entry *table = file < 0 ? NULL : g_new0(entry, MAX_ENTRIES);
    if (table && pread(file, table, MAX_ENTRIES * sizeof *table, 0) >= 0)
        for (int i = 0; i < MAX_ENTRIES; i++)
            if (table[i].end == 0 || table[i].key == b->key) {
                int64_t next = i > 0 ? table[i - 1].end : MAX_ENTRIES * (int64_t)sizeof *table;
                *index = i;
                *found = table[i].end ? table[i] : (entry){b->key, next};
                return file;
            }
    if (file >= 0)
        close(file);
    return -1;
}

static bool map_entry(int file, entry e, buffer *b) {
    b->is_shared =
        e.end > 0 && mmap(b->pages, b->span, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE,
                          file, e.start) != MAP_FAILED;
    b->is_read_only |= b->is_shared;
    close(file);
    return b->is_shared;
}

bool shared_data_map(const shared_data *s, buffer *b) {
    entry e;
    int index, file = find(s, b, &index, &e);
    return file >= 0 && map_entry(file, e, b);
}

void shared_data_store(const shared_data *s, buffer *b) {
    entry e;
    int index, file = find(s, b, &index, &e);
    if (file < 0)
        return;
    /* The entry is written last, so a worker that dies meanwhile leaves nothing half stored. */
    e.end = e.start + (int64_t)b->span;
    if (e.end > s->most_bytes || pwrite(file, b->pages, b->span, e.start) != (ssize_t)b->span ||
        pwrite(file, &e, sizeof e, index * (off_t)sizeof e) != sizeof e)
        e.end = 0;
    map_entry(file, e, b);
}
