/* The hashes that problem ids and test data derive from. Their values must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Folds a word into a hash, with the finalizer of SplitMix64. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    uint64_t x = (hash ^ word) + UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < 8 ? size - at : 8);
        hash = hash_word(hash, word);
    }
    return hash_word(hash, size);
}
