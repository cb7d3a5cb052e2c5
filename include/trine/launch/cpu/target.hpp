// Compiles a loop once for each vector target, and picks one at run time.
#pragma once

#include <trine/core/config.hpp>

// g++ 12 vectorises little at -O2, which is what most users build with.
#if defined(__clang__) || !defined(__GNUC__)
#define TRINE_LOOP_OPTIONS
#elif defined(__OPTIMIZE__)
#define TRINE_LOOP_OPTIONS                                                    \
  __attribute__((flatten, noclone,                                            \
                 optimize("O3", "fp-contract=off", "vect-cost-model=dynamic", \
                          "no-tree-loop-distribute-patterns")))
#else
#define TRINE_LOOP_OPTIONS
#endif

#if defined(__x86_64__) && defined(__GNUC__)
#define TRINE_X86_TARGETS 1
#define TRINE_AVX2_FEATURES "avx2,fma,bmi,bmi2,popcnt,lzcnt"
#define TRINE_AVX512_FEATURES TRINE_AVX2_FEATURES ",avx512f,avx512dq,avx512bw,avx512vl,avx512cd"
#define TRINE_AVX2 __attribute__((target(TRINE_AVX2_FEATURES)))
#if defined(__clang__)
#define TRINE_AVX512 __attribute__((target(TRINE_AVX512_FEATURES), min_vector_width(512)))
#else
#define TRINE_AVX512 __attribute__((target(TRINE_AVX512_FEATURES ",prefer-vector-width=512")))
#endif
#else
#define TRINE_X86_TARGETS 0
#endif

namespace trine::detail {

// The run-time alias checks that the compiler adds to a loop at most. clang's fail in place.
#if defined(__clang__)
inline constexpr int most_alias_checks = 0;
#else
inline constexpr int most_alias_checks = 10;
#endif

enum class CpuTarget { Baseline, Avx2, Avx512 };

// The widest that this machine has, or the lower one that TRINE_CPU_TARGET names.
CpuTarget cpu_target();

template <class Loop>
TRINE_LOOP_OPTIONS TRINE_FLATTEN TRINE_NOINLINE auto run_baseline(const Loop& loop) {
  return loop();
}

#if TRINE_X86_TARGETS
template <class Loop>
TRINE_AVX2 TRINE_LOOP_OPTIONS TRINE_FLATTEN TRINE_NOINLINE auto run_avx2(const Loop& loop) {
  return loop();
}

template <class Loop>
TRINE_AVX512 TRINE_LOOP_OPTIONS TRINE_FLATTEN TRINE_NOINLINE auto run_avx512(const Loop& loop) {
  return loop();
}
#endif

// Calls loop(), with everything that it calls inlined and compiled for cpu_target(). The loop
// should copy what it reads in every iteration into locals, where no store can change it.
template <class Loop>
auto vectorised(const Loop& loop) {
#if TRINE_X86_TARGETS
  const CpuTarget target = cpu_target();
  if (target == CpuTarget::Avx512) return run_avx512(loop);
  if (target == CpuTarget::Avx2) return run_avx2(loop);
#endif
  return run_baseline(loop);
}

}  // namespace trine::detail
