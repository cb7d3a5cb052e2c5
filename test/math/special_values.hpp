// Arguments for the tests of this folder: the edge cases of a type, and seeded bit patterns.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "support/random.hpp"

namespace numbers {

template <class T>
std::vector<T> edge_cases() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  if constexpr (std::is_floating_point_v<T>) {
    const T whole = 1 / Limits::epsilon();  // from here on every number is an integer
    for (const T x : {T{0},
                      T{0.5},
                      T{1},
                      T{1.5},
                      T{2},
                      T{2.5},
                      T{3},
                      T{128},
                      T{0x1p31},
                      T{0x1p32},
                      T{0x1p63},
                      T{0x1p64},
                      whole / 2,
                      whole,
                      2 * whole,
                      3 * Limits::denorm_min(),
                      (Limits::min)(),
                      (Limits::max)() / 2,
                      (Limits::max)(),
                      Limits::quiet_NaN()}) {
      for (const T y : {std::nextafter(x, T{-1}), x, std::nextafter(x, Limits::infinity())}) {
        values.insert(values.end(), {y, -y});
      }
    }
  } else {
    for (int bit = 0; bit < std::numeric_limits<std::make_unsigned_t<T>>::digits; ++bit) {
      const std::uint64_t power = std::uint64_t{1} << bit;
      for (const std::uint64_t x : {power - 1, power, power + 1}) {
        values.insert(values.end(), {static_cast<T>(x), static_cast<T>(0 - x)});
      }
    }
  }
  return values;
}

// Half are any bit pattern, and half are of everyday size.
template <class T>
T draw(support::Random& random) {
  const bool everyday = random.bits() % 2 == 0;
  if constexpr (std::is_floating_point_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    if (everyday) return std::ldexp(random.between<T>(-1, 1), random.between(-4, 70));
    return std::bit_cast<T>(static_cast<Bits>(random.bits()));
  } else {
    return static_cast<T>(static_cast<T>(random.bits()) >>
                          (everyday ? random.bits() % (8 * sizeof(T)) : 0));
  }
}

template <class T>
struct Pairs {
  std::vector<T> x;
  std::vector<T> y;
};

// Every pair of edge cases, then `count` random pairs.
template <class T>
Pairs<T> pairs(int count) {
  Pairs<T> result;
  const std::vector<T> edges = edge_cases<T>();
  for (const T x : edges) {
    result.x.insert(result.x.end(), edges.size(), x);
    result.y.insert(result.y.end(), edges.begin(), edges.end());
  }
  support::Random random(sizeof(T));
  for (int i = 0; i < count; ++i) {
    result.x.push_back(draw<T>(random));
    result.y.push_back(draw<T>(random));
  }
  return result;
}

}  // namespace numbers
