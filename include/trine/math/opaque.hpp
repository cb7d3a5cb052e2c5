// Hides a value from a compiler that would fold it wrongly, at the cost of one integer operation.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/math/scalar.hpp>

namespace trine::detail {

// Zeros that the compilers cannot see.
extern const std::uint64_t opaque_zero;
#if TRINE_NVCC
[[maybe_unused]] static __constant__ std::uint32_t opaque_device_zero;
#endif

template <Real T>
TRINE_HD TRINE_INLINE T opaque(T x) {
#if TRINE_DEVICE_PASS
  return from_bits<T>(to_bits(x) | opaque_device_zero);
#else
  return from_bits<T>(to_bits(x) | static_cast<Bits<T>>(opaque_zero));
#endif
}

// An operand of a minimum or maximum. Between the constants 0 and 1, nvcc would saturate a float
// instead, which turns a NaN and -0 into +0.
template <class T>
TRINE_HD TRINE_INLINE T bound(T x) {
  if constexpr (TRINE_DEVICE_PASS && std::is_same_v<T, float>) {
    return opaque(x);
  } else {
    return x;
  }
}

}  // namespace trine::detail
