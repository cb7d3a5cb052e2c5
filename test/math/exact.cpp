// The exact functions against the C library.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "math/special_values.hpp"
#include "support/modes.hpp"

namespace {

namespace m = trine::math;

// One array per function lets the loop vectorise, so that the vector code is what gets tested.
constexpr const char* names[] = {"abs",   "copysign", "classes", "min",      "max",
                                 "clamp", "fma",      "sqrt",    "floor",    "ceil",
                                 "trunc", "round",    "rint",    "fmod",     "remainder",
                                 "frexp", "exponent", "ldexp",   "nextafter"};
constexpr int function_count = std::size(names);

struct Evaluate {
  template <class T>
  TRINE_HD void operator()(T x, T y, int n, auto&... results) const {
    int exponent = 0;
    const T fraction = m::frexp(x, &exponent);
    const T classes = (m::signbit(x) ? T{1} : T{0}) + (m::isnan(x) ? T{2} : T{0}) +
                      (m::isinf(x) ? T{4} : T{0}) + (m::isfinite(x) ? T{8} : T{0});
    const T values[] = {m::abs(x),
                        m::copysign(x, y),
                        classes,
                        (m::min)(x, y),
                        (m::max)(x, y),
                        m::clamp(x, T{-1}, T{2}),
                        m::fma(x, y, -(x * y)),
                        m::sqrt(x),
                        m::floor(x),
                        m::ceil(x),
                        m::trunc(x),
                        m::round(x),
                        m::rint(x),
                        m::fmod(x, y),
                        m::remainder(x, y),
                        fraction,
                        static_cast<T>(exponent),
                        m::ldexp(x, n),
                        m::nextafter(x, y)};
    const T* next = values;
    ((results = *next++), ...);
  }
};

template <class T>
std::array<T, function_count> expected(T x, T y, int n) {
  int exponent = 0;
  const T fraction = std::frexp(x, &exponent);
  const int classes =
      std::signbit(x) + 2 * std::isnan(x) + 4 * std::isinf(x) + 8 * std::isfinite(x);
  // C leaves the order of zeros open, and treats signalling NaNs apart.
  const bool x_is_lower = std::isnan(y) || x < y || (x == y && std::signbit(x));
  const bool x_is_higher = std::isnan(y) || x > y || (x == y && !std::signbit(x));
  // glibc gives some zero remainders the wrong sign.
  const T remainder = std::remainder(x, y);
  return {std::abs(x),
          std::copysign(x, y),
          static_cast<T>(classes),
          x_is_lower ? x : y,
          x_is_higher ? x : y,
          std::clamp(x, T{-1}, T{2}),
          std::fma(x, y, -(x * y)),
          std::sqrt(x),
          std::floor(x),
          std::ceil(x),
          std::trunc(x),
          std::round(x),
          std::rint(x),
          std::fmod(x, y),
          remainder == 0 ? std::copysign(T{0}, x) : remainder,
          fraction,
          static_cast<T>(exponent),
          std::ldexp(x, n),
          std::nextafter(x, y)};
}

template <class T>
void check_against_libm(trine::Mode mode, int count) {
  const auto inputs = numbers::pairs<T>(count);
  const std::size_t size = inputs.x.size();
  constexpr int reach = 3 * std::numeric_limits<T>::max_exponent;
  auto n = support::random_vector(std::ssize(inputs.x), -reach, reach);
  for (std::size_t i = 0; i + 2 < size; i += 7) {
    n[i] = i % 2 ? (std::numeric_limits<int>::max)() : (std::numeric_limits<int>::min)();
    n[i + 1] /= 40;
  }
  std::vector results(function_count, std::vector<T>(size));
  [&]<std::size_t... F>(std::index_sequence<F...>) {
    trine::for_each(mode, Evaluate{}, inputs.x, inputs.y, n, trine::out(results[F])...);
  }(std::make_index_sequence<function_count>{});
  for (std::size_t i = 0; i < size; ++i) {
    const auto right = expected(inputs.x[i], inputs.y[i], n[i]);
    for (std::size_t f = 0; f < right.size(); ++f) {
      if (support::same_bits(results[f][i], right[f])) continue;
      FAIL(doctest::String(names[f]), " of ", inputs.x[i], ", ", inputs.y[i], ", ", n[i], " is ",
           results[f][i], ", not ", right[f]);
    }
  }
  CHECK(size > static_cast<std::size_t>(count));
}

TEST_MODES("the exact functions give the C library's bits") {
  check_against_libm<float>(mode, 20'000);
  check_against_libm<double>(mode, 20'000);
}

TEST_MODES("the exact functions on millions of inputs" * doctest::test_suite("long")) {
  check_against_libm<float>(mode, 5'000'000);
  check_against_libm<double>(mode, 5'000'000);
}

TEST_CASE("arguments promote as in <cmath>, but order keeps integers") {
  static_assert(std::is_same_v<decltype(m::sqrt(4)), double>);
  static_assert(std::is_same_v<decltype(m::fmod(1.0F, 2.0F)), float>);
  static_assert(std::is_same_v<decltype(m::fmod(1.0F, 2)), double>);
  static_assert(std::is_same_v<decltype(m::ldexp(1.0F, 2L)), float>);
  static_assert(std::is_same_v<decltype((m::min)(1, std::int64_t{2})), std::int64_t>);
  constexpr std::int64_t big = (std::int64_t{1} << 60) + 1;
  CHECK(m::abs(-big) == big);
  CHECK((m::max)(big, 3) == big);
  CHECK((m::min)(big, -3) == -3);
  CHECK(m::clamp(big, 0, big - 1) == big - 1);
  CHECK(m::floor(7) == 7.0);
  CHECK(m::ldexp(1.0F, -big) == 0);
  CHECK(m::isinf(m::ldexp(1.0, ~std::uint64_t{0})));
}

}  // namespace
