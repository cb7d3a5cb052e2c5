// The error bounds of trine::approx that the manual gives, against the C library in double.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <vector>

#include "support/modes.hpp"

namespace {

namespace approx = trine::approx;
using trine::Index;

constexpr std::size_t function_count = 10;
using Results = std::array<float, function_count>;

struct Approximate {
  template <class F>
  TRINE_HD std::array<F, function_count> operator()(F size, F power, F angle) const {
    return {approx::sqrt(size),          approx::rsqrt(size), approx::reciprocal(size),
            approx::divide(power, size), approx::exp(power),  approx::exp2(power),
            approx::log(size),           approx::log2(size),  approx::sin(angle),
            approx::cos(angle)};
  }
};

// The error is divided by the exact value's size, or by `floor` if that is larger.
struct Bound {
  const char* name;
  double floor, most;
};

constexpr Bound bounds[function_count] = {
    {"sqrt", 0, 3e-7}, {"rsqrt", 0, 3e-7}, {"reciprocal", 0, 3e-7}, {"divide", 0, 4e-7},
    {"exp", 0, 6e-6},  {"exp2", 0, 3e-7},  {"log", 1, 4e-7},        {"log2", 1, 4e-7},
    {"sin", 1, 6e-7},  {"cos", 1, 6e-7}};

}  // namespace

TEST_MODES("approx is within its bounds") {
  constexpr Index n = 1 << 20;
  auto sizes = support::random_vector(n, -60.0F, 60.0F, 1);
  for (float& size : sizes) size = std::exp(size);
  const auto powers = support::random_vector(n, -80.0F, 80.0F, 2);
  const auto angles = support::random_vector(n, -3.1416F, 3.1416F, 3);
  std::vector<Results> results(n);
  trine::transform(mode, trine::in_lanes(Approximate{}), sizes, powers, angles,
                   trine::out(results));

  double worst[function_count] = {};
  for (Index i = 0; i < n; ++i) {
    const double x = sizes[i], p = powers[i], a = angles[i];
    const double exact[] = {std::sqrt(x), 1 / std::sqrt(x), 1 / x,        p / x,       std::exp(p),
                            std::exp2(p), std::log(x),      std::log2(x), std::sin(a), std::cos(a)};
    for (std::size_t k = 0; k < function_count; ++k) {
      const double scale = std::max({std::abs(exact[k]), bounds[k].floor, 1e-37});
      const double error = std::abs(results[i][k] - exact[k]) / scale;
      worst[k] = std::max(worst[k], std::isnan(error) ? 1 : error);
    }
  }
  for (std::size_t k = 0; k < function_count; ++k) {
    INFO(std::string(bounds[k].name));
    CHECK(worst[k] <= bounds[k].most);
  }
}

TEST_MODES("approx keeps the limits that a pair sum meets") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::vector<float> sizes{0, infinity}, powers{-1000, 1000}, angles{0, 0};
  std::vector<Results> results(2);
  trine::transform(mode, trine::in_lanes(Approximate{}), sizes, powers, angles,
                   trine::out(results));
  const Results of_zero{0, infinity, infinity, -infinity, 0, 0};
  const Results of_infinity{infinity, 0, 0, 0, infinity, infinity};
  CHECK(std::equal(of_zero.begin(), of_zero.begin() + 6, results[0].begin()));
  CHECK(std::equal(of_infinity.begin(), of_infinity.begin() + 6, results[1].begin()));
}
