/* Compiles a function for several instruction sets. */
#pragma once

/* Marks a static function to be compiled, with all that it calls, once for each vector width. The
 * program picks one when it starts. All give the same bits, since the build lets the compiler
 * neither fuse nor reorder floating-point operations. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORIZED __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
#elif defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

/* The same for a function that is to use fused multiply-adds where the CPU has them. */
#ifdef __x86_64__
#define FUSED __attribute__((target_clones("fma", "default")))
#else
#define FUSED
#endif
