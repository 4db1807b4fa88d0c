/* Maps a scratchpad so that it ends at an inaccessible guard region, and has another before it. */
#include "drivers/backends/onednn/scratchpad.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The library's own scratchpads are aligned to a cache line. */
enum { GUARD_BYTES = 1 << 20, ALIGNMENT = 64 };

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

bool scratchpad_map(scratchpad *s, size_t size) {
    if (size == 0)
        return true;
    size_t span = round_up(size, (size_t)sysconf(_SC_PAGESIZE)),
           mapped = span + 2 * (size_t)GUARD_BYTES;
    uint8_t *mapping = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    if (mprotect(mapping + GUARD_BYTES, span, PROT_READ | PROT_WRITE) != 0) {
        munmap(mapping, mapped);
        return false;
    }
    *s = (scratchpad){mapping + GUARD_BYTES + span - round_up(size, ALIGNMENT), size, mapping,
                      mapped};
    return true;
}

void scratchpad_poison(const scratchpad *s) {
    if (s->data)
        memset(s->data, 0xff, s->size);
}

void scratchpad_unmap(const scratchpad *s) {
    if (s->data)
        munmap(s->mapping, s->mapped);
}
