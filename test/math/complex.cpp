// Complex against the C library, which follows Annex G of the C standard.
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

#include "math/special_values.hpp"
#include "support/modes.hpp"

namespace {

namespace m = trine::math;
using trine::Complex;
using Exact = std::complex<long double>;

template <class T>
std::vector<Complex<T>> combinations(const std::vector<T>& parts) {
  std::vector<Complex<T>> values;
  for (const T x : parts) {
    for (const T y : parts) values.emplace_back(x, y);
  }
  return values;
}

template <class T>
bool same_parts(Complex<T> z, Complex<T> w) {
  return support::same_bits(z.real(), w.real()) && support::same_bits(z.imag(), w.imag());
}

// Within `roundings` of `exact` at the scale of `size`. A zero, infinity or NaN must match in kind.
template <class T>
bool is_near(T value, long double exact, long double size, int roundings) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(exact)) return std::isnan(value);
  if (std::isinf(exact)) return value == exact;
  const long double slack = roundings * (size * Limits::epsilon() + Limits::denorm_min());
  if (std::isinf(value)) return std::copysign(1.0L, value) * exact + slack >= (Limits::max)();
  return std::abs(value - exact) <= slack;
}

struct Arithmetic {
  template <class Z>
  TRINE_HD void operator()(Z z, Z w, Z& product, Z& quotient) const {
    product = z * w;
    quotient = z / w;
  }
};

template <class T>
void check_arithmetic(trine::Mode mode) {
  using Limits = std::numeric_limits<T>;
  const auto specials = combinations<T>(
      {0, -T{0}, 1, -3, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  const auto extremes =
      combinations<T>({0, -1, Limits::denorm_min(), (Limits::min)(), (Limits::max)()});
  std::vector<Complex<T>> z;
  std::vector<Complex<T>> w;
  for (const auto& set : {specials, extremes}) {
    for (const auto first : set) {
      z.insert(z.end(), set.size(), first);
      w.insert(w.end(), set.begin(), set.end());
    }
  }
  support::Random random(3);
  while (z.size() < 20'000) {
    z.push_back({numbers::draw<T>(random), numbers::draw<T>(random)});
    w.push_back({numbers::draw<T>(random), numbers::draw<T>(random)});
  }
  auto product = z;
  auto quotient = z;
  trine::for_each(mode, Arithmetic{}, z, w, trine::out(product), trine::out(quotient));
  for (std::size_t i = 0; i < z.size(); ++i) {
    const std::complex<T> a = z[i];
    const std::complex<T> b = w[i];
    INFO(a, " and ", b);
    // Where a term of the plain formula overflows, the part itself need not.
    const Exact whole = Exact(a) * Exact(b);
    if (std::isfinite(std::abs(whole)) && !std::isfinite(std::abs(Exact(a * b)))) {
      REQUIRE(is_near(product[i].real(), whole.real(), std::abs(whole), 3));
      REQUIRE(is_near(product[i].imag(), whole.imag(), std::abs(whole), 3));
    } else {
      REQUIRE(same_parts<T>(product[i], a * b));
    }
    REQUIRE(same_parts(quotient[i], z[i] / w[i]));
    const Exact exact = Exact(a) / Exact(b);
    const long double magnitude = std::abs(exact);
    if (!std::isfinite(magnitude)) {
      // C says which quotients are infinite, but not what their parts are.
      const T size = std::abs(std::complex<T>(quotient[i]));
      REQUIRE(support::same_bits(size, static_cast<T>(magnitude)));
      continue;
    }
    REQUIRE(is_near(quotient[i].real(), exact.real(), magnitude, 3));
    REQUIRE(is_near(quotient[i].imag(), exact.imag(), magnitude, 3));
  }
}

TEST_MODES("complex products and quotients") {
  check_arithmetic<float>(mode);
  check_arithmetic<double>(mode);
}

TEST_CASE("a quotient keeps a part far smaller than the other") {
  using Z = Complex<double>;
  CHECK((Z{0x1p1023, 0x1p-1023} / Z{0x1p677, 0x1p-677} == Z{0x1p346, -0x1p-1008}));
  CHECK((Z{1, 1} / Z{1, 0x1p1023} == Z{0x1p-1023, -0x1p-1023}));
}

struct Functions {
  template <class Z>
  TRINE_HD void operator()(Z z, Z& polar_form, Z& root, Z& logarithm, Z& exponential) const {
    polar_form = {m::abs(z), m::arg(z)};
    root = m::sqrt(z);
    logarithm = m::log(z);
    exponential = m::exp(z);
  }
};

// Accurate by itself, and with C's sign if it is zero.
template <class T>
bool part_matches(T value, long double exact, bool signs_are_defined) {
  const long double size = std::abs(exact);
  if (!signs_are_defined) return is_near(std::abs(value), size, size, 3);
  return is_near(value, exact, size, 3) &&
         (exact != 0 || std::signbit(value) == std::signbit(exact));
}

template <class T>
bool matches(Complex<T> z, Exact exact, bool signs_are_defined = true) {
  return part_matches(z.real(), exact.real(), signs_are_defined) &&
         part_matches(z.imag(), exact.imag(), signs_are_defined);
}

// MinGW-w64's complex log is inexact near the unit circle, and its exp for large arguments.
#if defined(_WIN32)
constexpr bool library_has_exact_log_and_exp = false;
#else
constexpr bool library_has_exact_log_and_exp = true;
#endif

template <class T>
void check_functions(trine::Mode mode) {
  auto z = combinations(numbers::edge_cases<T>());
  support::Random random(4);
  const T overflow = std::log((std::numeric_limits<T>::max)());
  for (int i = 0; i < 2000; ++i) {
    const T angle = random.between<T>(-4, 4);
    z.push_back({numbers::draw<T>(random), numbers::draw<T>(random)});
    z.emplace_back(std::cos(angle), std::sin(angle));
    z.emplace_back(overflow + random.between<T>(-2, 2), angle);
  }
  std::array results{z, z, z, z};
  trine::for_each(mode, Functions{}, z, trine::out(results[0]), trine::out(results[1]),
                  trine::out(results[2]), trine::out(results[3]));
  for (std::size_t i = 0; i < z.size(); ++i) {
    const Exact x{z[i].real(), z[i].imag()};
    INFO(x);
    const bool has_angle = std::isfinite(x.imag());
    REQUIRE(matches(results[0][i], {std::abs(x), std::arg(x)}));
    REQUIRE(matches(results[1][i], std::sqrt(x), !std::isnan(x.imag())));
    if (library_has_exact_log_and_exp) {
      REQUIRE(matches(results[2][i], std::log(x)));
      REQUIRE(matches(results[3][i], std::exp(x), has_angle));
    }
    std::array<Complex<T>, 4> on_host;
    Functions{}(z[i], on_host[0], on_host[1], on_host[2], on_host[3]);
    for (std::size_t f = 0; f < on_host.size(); ++f) REQUIRE(same_parts(results[f][i], on_host[f]));
  }
}

TEST_MODES("complex abs, arg, sqrt, log and exp") {
  check_functions<float>(mode);
  check_functions<double>(mode);
}

TEST_MODES("sum adds complex numbers") {
  std::vector<Complex<double>> z;
  for (int i = 0; i < 1000; ++i) z.emplace_back(i, -2 * i);
  CHECK((trine::sum(mode, z) == Complex<double>{499'500, -999'000}));
}

TEST_CASE("Complex has the layout of std::complex and converts both ways") {
  using Z = Complex<float>;
  static_assert(std::is_same_v<Z, m::Complex<float>> && std::is_trivially_copyable_v<Z>);
  static_assert(sizeof(Z) == sizeof(std::complex<float>) &&
                alignof(Z) == alignof(std::complex<float>));
  static_assert(std::is_convertible_v<Z, Complex<double>> &&
                !std::is_convertible_v<Complex<double>, Z>);
  const Z z = std::complex<float>{1, 2};
  std::complex<float> back(z);
  CHECK(back == std::complex<float>{1, 2});
  back = m::conj(z);
  CHECK(back == std::complex<float>{1, -2});
  CHECK(std::bit_cast<std::array<float, 2>>(z)[1] == 2);
}

TEST_CASE("a real operand touches only the parts that it must") {
  using Z = Complex<double>;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(same_parts(Z{1, -0.0} + 1, Z{2, -0.0}));
  CHECK(same_parts(1 - Z{3, 0}, Z{-2, -0.0}));
  CHECK(same_parts(2 * Z{infinity, 1}, Z{infinity, 2}));
  CHECK(same_parts(2 / Z{0, 1}, Z{0, -2}));
  Z z{3, 4};
  CHECK(m::norm(z) == 25);
  CHECK((((z *= z) -= 1) /= 8) == Z{-1, 3});
  CHECK((((z += Z{1, 1}) /= Z{0, 2}) *= 3) == 6.0);
}

TEST_MODES("a part overflows only if its value does") {
  using Z = Complex<double>;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::vector<Z> z{{0x1p512, 0x1p510}, {0x1p600, 0x1p600}};
  std::vector<Z> squares(z.size());
  trine::transform(mode, trine::Multiplies{}, z, z, trine::out(squares));
  CHECK(squares == std::vector<Z>{{0x1.ep1023, 0x1p1023}, {0, infinity}});
  const auto expected = static_cast<double>(std::exp(1440.0L) * 0x1p-1074L);
  CHECK(std::abs(m::exp(Z{1440, 0x1p-1074}).imag() / expected - 1) < 1e-15);
}

}  // namespace
