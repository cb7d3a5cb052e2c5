// Each inexact function against MPFR. The checksums carry these results to the other modes.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <mutex>
#include <numbers>
#include <string>
#include <thread>

#include "math/functions.hpp"
#include "math/inputs.hpp"
#include "math/oracle.hpp"
#include "support/check.hpp"

namespace math_test {
namespace {

using trine::Index;
constexpr auto mode = trine::Mode::SingleCpu;

template <class T>
struct Cases {
  std::vector<T> x;
  std::vector<T> y;

  // The arguments, and x's two neighbours on each side.
  void add_around(double near_x, double second = 1) {
    for (Bits<T> step = 0; step < 5; ++step) {
      x.push_back(from_bits<T>(to_bits(static_cast<T>(near_x)) + step - 2));
      y.push_back(static_cast<T>(second));
    }
  }
};

template <class T>
Cases<T> mixed_cases(Index first, Index count) {
  Arguments<T> arguments(count);
  fill(mode, Inputs::Mixed, first, arguments);
  return {arguments.x.to_vector(), arguments.y.to_vector()};
}

// Where a formula changes, a result leaves the range, or a reduction cancels.
template <class T>
Cases<T> edge_cases() {
  using F = Format<T>;
  constexpr double top = F::exponent_bias + 1;
  constexpr double bottom = F::exponent_bias + F::mantissa_bits;
  Cases<T> cases;
  const auto add = [&](double x) {
    cases.add_around(x);
    cases.add_around(-x);
  };
  for (const double exponent :
       {top, top + 1, top - 2, bottom, bottom - 1, F::mantissa_bits + 2.0}) {
    for (const double unit : {1.0, std::numbers::ln2, std::log10(2)}) add(exponent * unit);
  }
  for (int n = -60; n <= 60; ++n) add(std::ldexp(1, n));
  for (int n = 1; n <= 60; ++n) {
    add(n * 0.5);
    add(n * std::numbers::ln2 / 2);
    add(n * std::numbers::pi / 4);
    add(std::floor(std::pow(1.55, n)) * std::numbers::pi / 2);
  }
  // The mantissa split of log, the last of tanh, erfc and tgamma, and two zeros of lgamma.
  for (const double x : {0.667, 1.334, 0.333, 9.02, 19.07, 10.05, 27.2, 35.04, 171.62, 41.1, 183.1,
                         2.4570247382208, 2.7476826467274}) {
    add(x);
  }
  // The numbers of each type that lie nearest to a multiple of pi / 2.
  add(sizeof(T) == 4 ? std::ldexp(16367173, 72) : std::ldexp(6381956970095103, 797));
  add(sizeof(T) == 4 ? 252.89820861816406 : 45.553093477052);
  return cases;
}

// Powers whose results spread over the whole range, where the error of the logarithm counts most.
template <class T>
Cases<T> power_cases(Index first, Index count) {
  Cases<T> cases = mixed_cases<T>(first, count);
  support::Random random(static_cast<std::uint64_t>(first));
  constexpr double reach = Format<T>::exponent_bias + Format<T>::mantissa_bits + 2;
  for (std::size_t i = 0; i < cases.x.size(); ++i) {
    cases.x[i] = std::abs(cases.x[i]);
    cases.y[i] = static_cast<T>(random.between(-reach, reach) / std::log2(cases.x[i]));
  }
  return cases;
}

// The largest error of one function, gathered from any number of threads.
template <class T>
class Worst {
 public:
  explicit Worst(const Oracle& oracle) : oracle_(oracle) {}

  double error() const { return error_; }

  void measure(T x, T y, T result) {
    const double error = ulp_error(oracle_, x, y, result);
    if (error <= error_) return;
    const std::scoped_lock lock(mutex_);
    if (error <= error_) return;
    error_ = error;
    x_ = x;
    y_ = y;
  }

  void measure(const Cases<T>& cases) {
    const std::vector<T> results = evaluate(mode, oracle_.name, cases.x, cases.y);
    for (std::size_t i = 0; i < results.size(); ++i) measure(cases.x[i], cases.y[i], results[i]);
  }

  void measure_samples(Index first, Index count) {
    measure(mixed_cases<T>(first, count));
    if (oracle_.name == "pow") measure(power_cases<T>(first, count));
  }

  double bound() const { return sizeof(T) == 4 ? oracle_.float_bound : oracle_.double_bound; }

  std::string describe() const {
    char text[128];
    std::snprintf(text, sizeof text, "%-6s %-6s %.3f ULP at %a, %a",
                  std::string(oracle_.name).c_str(), sizeof(T) == 4 ? "float" : "double", error(),
                  double{x_}, double{y_});
    return text;
  }

 private:
  const Oracle& oracle_;
  std::mutex mutex_;
  std::atomic<double> error_ = 0;
  T x_ = 0;
  T y_ = 0;
};

// Calls work(first, piece) for each piece of the total, on every core.
template <class Work>
void in_pieces(Index total, Index piece, const Work& work) {
  std::atomic<Index> next = 0;
  std::vector<std::jthread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (Index first = 0; (first = next.fetch_add(piece)) < total;) work(first, piece);
      mpfr_free_cache();
    });
  }
}

// MPFR settles each result that the screen puts near the bound or above the worst so far.
void measure_every_float(const Oracle& oracle, Worst<float>& worst) {
  in_pieces(Index{1} << 32, 1 << 14, [&](Index first, Index count) {
    std::vector<float> x(static_cast<std::size_t>(count));
    auto bits = static_cast<std::uint32_t>(first);
    for (float& value : x) value = from_bits<float>(bits++);
    const std::vector<float> results = evaluate(mode, oracle.name, x);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double error = screened_ulp_error(oracle, x[i], results[i]);
      if (error > std::min(worst.error() + 1e-4, worst.bound() - 0.01))
        worst.measure(x[i], x[i], results[i]);
    }
  });
}

template <class T>
void report(const Worst<T>& worst) {
  std::puts(worst.describe().c_str());
  std::fflush(stdout);
  CHECK_MESSAGE(worst.error() < worst.bound(), worst.describe());
}

TEST_CASE_TEMPLATE("special values, edges and samples are within the bound", T, float, double) {
  const Cases<T> edges = edge_cases<T>();
  for (const Oracle& oracle : oracles()) {
    Worst<T> worst(oracle);
    worst.measure(edges);
    worst.measure_samples(0, quick_count);
    CHECK_MESSAGE(worst.error() < worst.bound(), worst.describe());
    CHECK_MESSAGE(worst.error() > 0.45, "rounding alone should show in ", worst.describe());
  }
}

// One subcase for each function, so that -sc=NAME runs it alone.
template <class T>
void check_at_length() {
  for (const Oracle& oracle : oracles()) {
    SUBCASE(std::string(oracle.name).c_str()) {
      Worst<T> worst(oracle);
      worst.measure(edge_cases<T>());
      if (sizeof(T) == 8 || oracle.screen == nullptr) {
        in_pieces(10'000'000, 10'000,
                  [&](Index first, Index count) { worst.measure_samples(first, count); });
      } else if constexpr (sizeof(T) == 4) {
        measure_every_float(oracle, worst);
      }
      report(worst);
    }
  }
}

TEST_CASE("every float, or 10^7 pairs, is within the bound" * doctest::test_suite("long")) {
  check_at_length<float>();
}

TEST_CASE("10^7 doubles are within the bound" * doctest::test_suite("long")) {
  check_at_length<double>();
}

}  // namespace
}  // namespace math_test
