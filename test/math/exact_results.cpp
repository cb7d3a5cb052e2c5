// Results that people expect to be exact, and the types of results.
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>

#include "math/functions.hpp"
#include "support/modes.hpp"

namespace math_test {
namespace {

namespace m = trine::math;
using trine::Mode;

template <class T>
void expect(Mode mode, const std::string& name, const std::vector<T>& expected,
            const std::vector<T>& x, const std::vector<T>& y = {}) {
  CHECK_MESSAGE(support::same_bits(evaluate(mode, name, x, y), expected), name, " of ", sizeof(T),
                " bytes");
}

template <class T>
void check_powers(Mode mode) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> exponents;
  std::vector<T> powers;
  for (int n = Limits::min_exponent - Limits::digits; n < Limits::max_exponent; ++n) {
    exponents.push_back(static_cast<T>(n));
    powers.push_back(std::ldexp(T{1}, n));
  }
  expect(mode, "exp2", powers, exponents);
  expect(mode, "log2", exponents, powers);
  expect(mode, "pow", powers, std::vector<T>(powers.size(), 2), exponents);

  // Most of these powers of ten are rounded, and their logarithms must still be whole.
  exponents.clear();
  powers.clear();
  for (int n = Limits::min_exponent10; n <= Limits::max_exponent10; ++n) {
    exponents.push_back(static_cast<T>(n));
    const std::string text = "1e" + std::to_string(n);
    powers.push_back(sizeof(T) == 4 ? std::stof(text) : static_cast<T>(std::stod(text)));
  }
  expect(mode, "log10", exponents, powers);

  exponents = {0};
  powers = {1};
  while (exponents.back() < (sizeof(T) == 4 ? 10 : 22)) {
    exponents.push_back(exponents.back() + 1);
    powers.push_back(powers.back() * 10);
  }
  expect(mode, "exp10", powers, exponents);
  expect(mode, "pow", powers, std::vector<T>(powers.size(), 10), exponents);
}

template <class T>
void check_squares_and_roots(Mode mode) {
  Arguments<T> arguments(quick_count);
  fill(mode, Inputs::Mixed, 0, arguments);
  const std::vector<T> x = arguments.x.to_vector();
  std::vector<T> squares = x;
  for (T& value : squares) value *= value;
  expect(mode, "pow", squares, x, std::vector<T>(x.size(), 2));
  expect(mode, "pow", x, x, std::vector<T>(x.size(), 1));

  std::vector<T> whole;
  std::vector<T> cubes;
  for (int n = -255; n <= 255; ++n) {
    whole.push_back(static_cast<T>(n));
    cubes.push_back(static_cast<T>(n * n * n));
  }
  expect(mode, "cbrt", whole, cubes);
  expect(mode, "pow", cubes, whole, std::vector<T>(whole.size(), 3));
  expect<T>(mode, "pow", {1, 3, 0.125}, {-1, 9, 4}, {2, 0.5, -1.5});
  expect<T>(mode, "hypot", {5, 13, 29}, {3, -12, 20}, {4, 5, -21});
  expect<T>(mode, "rsqrt", {1, 0.25, 8}, {1, 16, 0.015625});
}

template <class T>
void check_landmarks(Mode mode) {
  for (const char* name : {"exp", "cos", "cosh", "erfc"}) expect<T>(mode, name, {1}, {0});
  for (const char* name : {"log", "acos", "acosh", "lgamma"}) expect<T>(mode, name, {0}, {1});
  expect<T>(mode, "lgamma", {0}, {2});

  std::vector<T> whole{1};
  std::vector<T> factorials{1};
  while (whole.back() < (sizeof(T) == 4 ? 14 : 23)) {
    factorials.push_back(factorials.back() * whole.back());
    whole.push_back(whole.back() + 1);
  }
  expect(mode, "tgamma", factorials, whole);
}

TEST_MODES("powers of two and ten, and their logarithms, are exact") {
  check_powers<float>(mode);
  check_powers<double>(mode);
}

TEST_MODES("squares, cubes and their roots are exact") {
  check_squares_and_roots<float>(mode);
  check_squares_and_roots<double>(mode);
}

TEST_MODES("values at 0 and 1, and factorials, are exact") {
  check_landmarks<float>(mode);
  check_landmarks<double>(mode);
}

TEST_CASE("integer and mixed arguments promote as in <cmath>") {
  static_assert(std::is_same_v<decltype(m::exp(1.0f)), float>);
  static_assert(std::is_same_v<decltype(m::sin(1)), double>);
  static_assert(std::is_same_v<decltype(m::pow(1.0f, 1.0f)), float>);
  static_assert(std::is_same_v<decltype(m::pow(1.0f, 2)), double>);
  static_assert(std::is_same_v<decltype(m::atan2(1.0f, 1.0)), double>);
  CHECK(m::log10(1000) == 3);
  CHECK(m::pow(3, 30U) == 205891132094649);
  CHECK(m::hypot(3.0f, std::int64_t{4}) == 5);
}

TEST_CASE("sincos gives the bits of sin and cos") {
  for (const double x : {0.0, -0.5, 100.0, 1e300}) {
    double sine = 0;
    double cosine = 0;
    m::sincos(x, &sine, &cosine);
    CHECK(sine == m::sin(x));
    CHECK(cosine == m::cos(x));
  }
}

}  // namespace
}  // namespace math_test
