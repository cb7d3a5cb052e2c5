// The ways in which g++ changes results in spite of the flags. docs/same-bits.md lists them, and
// test/compilers/ looks for more. The last three macros are 1 where Trine works around one.
#pragma once

#include <type_traits>

#include <trine/core/requirements.hpp>

// Major * 100 + minor, or 0 for another compiler.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
#define TRINE_GCC (__GNUC__ * 100 + __GNUC_MINOR__)
#else
#define TRINE_GCC 0
#endif

#define TRINE_GCC_BEFORE(minor_of_12, minor_of_13)            \
  ((TRINE_GCC >= 1200 && TRINE_GCC < 1200 + (minor_of_12)) || \
   (TRINE_GCC >= 1300 && TRINE_GCC < 1300 + (minor_of_13)))
#define TRINE_GCC_HAS_VECTORISER_FAULTS TRINE_GCC_BEFORE(4, 2)

#if defined(__OPTIMIZE__) && !defined(TRINE_ALLOW_DIFFERENT_BITS)
#define TRINE_WORKS_AROUND_GCC 1
#else
#define TRINE_WORKS_AROUND_GCC 0
#endif

// Under -fno-trapping-math, float(int(x)) becomes trunc(x), which gives -0 for +0.
#define TRINE_GCC_TRUNCATES_CASTS (TRINE_WORKS_AROUND_GCC && TRINE_GCC_BEFORE(4, 3))

// -fma(a, b, c) becomes fma(-a, b, -c), which gives +0 for -0. What keeps casts in the CPU loops
// stops this too, and other code has the instruction only if the whole file does.
#if defined(__FP_FAST_FMA) || !TRINE_GCC_TRUNCATES_CASTS
#define TRINE_GCC_NEGATES_FMA (TRINE_WORKS_AROUND_GCC && TRINE_GCC > 0)
#else
#define TRINE_GCC_NEGATES_FMA 0
#endif

// The vectoriser fuses, or skips a rounding, in values that are stored side by side. It also
// reorders the terms that an inner loop adds up.
#define TRINE_GCC_MISVECTORISES (TRINE_WORKS_AROUND_GCC && TRINE_GCC_HAS_VECTORISER_FAULTS)

namespace trine::detail {

// Whether storing a T may store like values side by side.
template <class T>
inline constexpr bool is_compound = !std::is_scalar_v<T> && !std::is_void_v<T>;

}  // namespace trine::detail
