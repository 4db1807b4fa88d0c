#pragma once

/* Compiles a scalar loop, with all that it calls, again for wider vectors; the program chooses when
 * it starts. Unless a loop says otherwise, all give the same bits, since the build forbids
 * contraction and reassociation. For static functions. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORIZED __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
#elif defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif
