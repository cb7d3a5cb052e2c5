// The compiler options of the functions that run a user's code on the CPU.
#pragma once

#include <trine/core/config.hpp>
#include <trine/core/gcc_faults.hpp>

// The passes that simplify across statements. -ftrapping-math would do too, but it keeps a routine
// with a condition scalar, and g++ inlines nothing into a function that alone has it.
#if TRINE_GCC_TRUNCATES_CASTS
#define TRINE_KEEP_CASTS , "no-tree-forwprop", "no-tree-ccp", "no-tree-copy-prop", "no-tree-vrp"
#else
#define TRINE_KEEP_CASTS
#endif

#if TRINE_GCC_MISVECTORISES
#define TRINE_KEEP_ROUNDING , "no-tree-slp-vectorize"
#else
#define TRINE_KEEP_ROUNDING
#endif

// g++ does not flatten a clone.
#if TRINE_GCC
#define TRINE_NO_CLONE __attribute__((noclone))
#else
#define TRINE_NO_CLONE
#endif

// g++ 12 vectorises little at -O2, which is what most users build with.
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#define TRINE_LOOP_OPTIONS(...)                                                                   \
  __attribute__((flatten, noclone,                                                                \
                 optimize("O3", "fp-contract=off", "vect-cost-model=dynamic",                     \
                          "no-tree-loop-distribute-patterns" TRINE_KEEP_CASTS TRINE_KEEP_ROUNDING \
                              __VA_OPT__(, ) __VA_ARGS__)))
#else
#define TRINE_LOOP_OPTIONS(...) TRINE_FLATTEN
#endif

// g++ inlines such a function only into another one, so it stays scalar wherever it is called.
#define TRINE_SCALAR_OPTIONS TRINE_LOOP_OPTIONS("no-tree-loop-vectorize")

// Marks a function that runs the routine, and that a loop repeats many times. AddressSanitizer
// keeps each copy scalar and makes it so large that a stencil would take minutes to compile.
#if TRINE_SANITIZED
#define TRINE_LOOP_STEP TRINE_NOINLINE TRINE_SCALAR_OPTIONS
#else
#define TRINE_LOOP_STEP TRINE_INLINE
#endif

// Begins a loop that ends with a `break`, as SafeLoops::DoWhile needs, and that g++ unrolls whole
// only if it has `most` steps or fewer. The pragma needs a test at the start.
#define TRINE_GCC_LOOP(most) \
  if (bool always = true; always) TRINE_GCC_UNROLL(most) while (always)

// The same for a loop of a few vectors. Under TRINE_KEEP_ROUNDING it would stay scalar if it were
// unrolled first.
#if TRINE_GCC_MISVECTORISES
#define TRINE_SHORT_LOOP TRINE_GCC_LOOP(4)
#else
#define TRINE_SHORT_LOOP while (true)
#endif
