// Compiles a loop once for each vector target, and picks one at run time.
#pragma once

#include <trine/core/config.hpp>
#include <trine/core/error.hpp>
#include <trine/core/loop_options.hpp>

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
#define TRINE_AVX2
#define TRINE_AVX512
#endif

namespace trine::detail {

enum class CpuTarget { Baseline, Avx2, Avx512 };

// The widest that this machine has, or the lower one that TRINE_CPU_TARGET names.
CpuTarget cpu_target();

// It is slow to find.
CpuTarget widest_cpu_target();

// Throws if this machine lacks the target, which is the only one that a file was compiled for.
inline void require_cpu_target(CpuTarget target) {
  static const CpuTarget widest = widest_cpu_target();
  if (widest >= target) return;
  detail::fail(ErrorCode::ModeUnavailable,
               "this CPU lacks the vector target that TRINE_CPU_TARGETS names; compile the file "
               "without that macro, or with TRINE_CPU_TARGETS=baseline");
}

// Whether this thread is making the run that TRINE_COMPARE compares a call with.
bool is_reference_run();

// Which loops are safe from a vectoriser that changes results. Any other compiler vectorises all.
enum class SafeLoops {
  All,
  DoWhile,  // so the loops of a routine stay scalar, and ours are written with `do`
  None,
};

// For loops that apply an operator to values of type T.
template <class T>
inline constexpr SafeLoops safe_loops_over = is_compound<T> ? SafeLoops::None : SafeLoops::All;

template <SafeLoops>
struct Targets;

// run_NAME stays out of line, and call_NAME may be inlined into it.
#define TRINE_TARGET_FUNCTION(name, attributes)                                   \
  template <class Loop>                                                           \
  attributes TRINE_NOINLINE static auto run_##name(const Loop& loop) {            \
    return loop();                                                                \
  }                                                                               \
  template <class Routine, class... Values>                                       \
  attributes static auto call_##name(const Routine& routine, Values&... values) { \
    return routine(values...);                                                    \
  }
#define TRINE_TARGETS(safe, options)                    \
  template <>                                           \
  struct Targets<SafeLoops::safe> {                     \
    TRINE_TARGET_FUNCTION(baseline, options)            \
    TRINE_TARGET_FUNCTION(avx2, TRINE_AVX2 options)     \
    TRINE_TARGET_FUNCTION(avx512, TRINE_AVX512 options) \
  };

TRINE_TARGETS(All, TRINE_LOOP_OPTIONS())
#if TRINE_GCC_MISVECTORISES
// g++ vectorises only a loop whose test is at its end, and this pass is what moves it there.
TRINE_TARGETS(DoWhile, TRINE_LOOP_OPTIONS("no-tree-ch"))
TRINE_TARGETS(None, TRINE_SCALAR_OPTIONS)
#endif

template <SafeLoops safe>
using TargetsFor = Targets<TRINE_GCC_MISVECTORISES ? safe : SafeLoops::All>;

// Has bit k for the CpuTarget k. It is the baseline with some of the next ones, or one target
// alone.
enum class TargetSet { All = TRINE_TARGET_BITS_all };

template <TargetSet set, CpuTarget target>
inline constexpr bool has_target =
    (((TRINE_X86_TARGETS ? static_cast<int>(set) : 1) >> static_cast<int>(target)) & 1) != 0;

// The target to run on. If it is wider than all of the set, the widest of those runs.
template <TargetSet set>
CpuTarget target_among() {
  if constexpr (has_target<set, CpuTarget::Baseline>) {
    return cpu_target();
  } else {
    constexpr auto only = has_target<set, CpuTarget::Avx2> ? CpuTarget::Avx2 : CpuTarget::Avx512;
    detail::require_cpu_target(only);
    return only;
  }
}

// Calls loop(), with everything that it calls inlined and compiled for that target. The loop
// should copy what it reads in every iteration into locals, where no store can change it.
template <SafeLoops safe, TargetSet set = TargetSet::All, class Loop>
auto vectorised(const Loop& loop) {
  [[maybe_unused]] const CpuTarget target = detail::target_among<set>();
  if constexpr (has_target<set, CpuTarget::Baseline>) {
    if constexpr (has_target<set, CpuTarget::Avx512>) {
      if (target == CpuTarget::Avx512) return TargetsFor<safe>::run_avx512(loop);
    }
    if constexpr (has_target<set, CpuTarget::Avx2>) {
      if (target >= CpuTarget::Avx2) return TargetsFor<safe>::run_avx2(loop);
    }
    return TargetsFor<safe>::run_baseline(loop);
  } else if constexpr (has_target<set, CpuTarget::Avx2>) {
    return TargetsFor<safe>::run_avx2(loop);
  } else {
    return TargetsFor<safe>::run_avx512(loop);
  }
}

}  // namespace trine::detail
