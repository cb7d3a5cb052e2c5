// Hides a value from a compiler that would fold it wrongly, at the cost of one addition.
#pragma once

#include <type_traits>

#include <trine/math/scalar.hpp>

namespace trine::detail {

// Adding -0 changes no number. The compilers cannot see that these hold it.
extern const float opaque_float_zero;
extern const double opaque_double_zero;
#if TRINE_NVCC
[[maybe_unused]] static __constant__ float opaque_device_zero = -0.0F;
#endif

template <Real T>
TRINE_HD TRINE_INLINE T opaque(T x) {
#if TRINE_DEVICE_PASS
  return x + opaque_device_zero;
#else
  if constexpr (std::is_same_v<T, float>) {
    return x + opaque_float_zero;
  } else {
    return x + opaque_double_zero;
  }
#endif
}

// An operand of a minimum or maximum. Between the constants 0 and 1, nvcc would saturate
// instead, which turns a NaN and -0 into +0.
template <class T>
TRINE_HD TRINE_INLINE T bound(T x) {
  if constexpr (TRINE_DEVICE_PASS && Real<T>) {
    return detail::opaque(x);
  } else {
    return x;
  }
}

}  // namespace trine::detail
