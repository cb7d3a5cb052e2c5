// A fused multiply-add for processors that have none, by Boldo and Melquiond's rounding to odd.
#pragma once

#include <bit>
#include <cstdint>

namespace trine::detail {

// Wide holds the product exactly. Its sum is rounded to the neighbour whose last bit is odd, which
// keeps the knowledge that it was inexact, so that narrowing it does not round twice.
template <class Wide, class Bits, class T>
T fma_through(T a, T b, T c) {
  const Wide product = static_cast<Wide>(a) * b;
  const Wide sum = product + c;
  const Wide share_of_c = sum - product;
  const Wide lost = (product - (sum - share_of_c)) + (c - share_of_c);  // NaN if sum is not finite
  auto bits = std::bit_cast<Bits>(sum);
  if ((lost < 0 || lost > 0) && bits % 2 == 0) bits = (lost > 0) == (sum > 0) ? bits + 1 : bits - 1;
  return static_cast<T>(std::bit_cast<Wide>(bits));
}

inline float software_fma(float a, float b, float c) {
  return fma_through<double, std::uint64_t>(a, b, c);
}

inline double software_fma(double a, double b, double c) {
  return fma_through<__float128, __uint128_t>(a, b, c);
}

}  // namespace trine::detail
