// The few x86 instructions that no compiler finds in a loop. Each function has its own target, so
// it is inlined into a loop of that target, and is still right when called from anywhere else.
// They are written in assembly, since <immintrin.h> would double the time to compile a small file.
#pragma once

#include <trine/core/cpu_target.hpp>
#include <trine/lanes/type.hpp>

namespace trine::detail::lanes {

template <int N>
struct Instructions {
  static constexpr bool exist = false;
};

#if TRINE_X86_TARGETS && !TRINE_DEVICE_PASS

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TRINE_LANES_UNARY(name, target, instruction, registers)                                    \
  target TRINE_NO_CLONE static void name(const Floats& x, Floats& y) {                             \
    __asm__(instruction " {%1, %0|%0, %1}" : "=" registers(y.chunks[0]) : registers(x.chunks[0])); \
    __asm__(instruction " {%1, %0|%0, %1}" : "=" registers(y.chunks[1]) : registers(x.chunks[1])); \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <>
struct Instructions<avx2_count> {
  static constexpr bool exist = true;
  using Floats = Lanes<float, avx2_count>;

  TRINE_AVX2 TRINE_NO_CLONE static bool any(const Mask<avx2_count>& mask) {
    int signs = 0;
    __asm__("vmovmskps {%1, %0|%0, %1}" : "=r"(signs) : "x"(mask.chunks[0] | mask.chunks[1]));
    return signs != 0;
  }

  // Takes any 32-bit values as masks, since nvcc's parser knows no other choice of vectors.
  TRINE_AVX2 TRINE_NO_CLONE static void blend(const Mask<avx2_count>& mask,
                                              const Mask<avx2_count>& a, Mask<avx2_count>& b) {
    b.chunks[0] = mask.chunks[0] < 0 ? a.chunks[0] : b.chunks[0];
    b.chunks[1] = mask.chunks[1] < 0 ? a.chunks[1] : b.chunks[1];
  }

  // These two have 11 good bits.
  TRINE_LANES_UNARY(estimate_reciprocal, TRINE_AVX2, "vrcpps", "x")
  TRINE_LANES_UNARY(estimate_rsqrt, TRINE_AVX2, "vrsqrtps", "x")
};

template <>
struct Instructions<avx512_count> {
  static constexpr bool exist = true;
  using Floats = Lanes<float, avx512_count>;

  TRINE_AVX512 TRINE_NO_CLONE static bool any(const Mask<avx512_count>& mask) {
    unsigned short signs = 0;
    __asm__("vpmovd2m {%1, %0|%0, %1}" : "=k"(signs) : "v"(mask.chunks[0] | mask.chunks[1]));
    return signs != 0;
  }

  TRINE_AVX512 TRINE_NO_CLONE static void blend(const Mask<avx512_count>& mask,
                                                const Mask<avx512_count>& a,
                                                Mask<avx512_count>& b) {
    b.chunks[0] = mask.chunks[0] != 0 ? a.chunks[0] : b.chunks[0];
    b.chunks[1] = mask.chunks[1] != 0 ? a.chunks[1] : b.chunks[1];
  }

  // These two have 14 good bits.
  TRINE_LANES_UNARY(estimate_reciprocal, TRINE_AVX512, "vrcp14ps", "v")
  TRINE_LANES_UNARY(estimate_rsqrt, TRINE_AVX512, "vrsqrt14ps", "v")
};

#undef TRINE_LANES_UNARY

#endif

}  // namespace trine::detail::lanes
