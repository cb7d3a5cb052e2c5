// What Random makes of its words for each distribution. Every result here is frozen.
//
// A trial takes a fixed number of words, and gives either a draw or `rejected`. A bad parameter
// gives a value in the first trial.
#pragma once

#include <cstdint>

#include <trine/core/config.hpp>
#include <trine/math/box_muller.hpp>
#include <trine/math/frozen.hpp>
#include <trine/math/philox.hpp>

namespace trine::detail {

inline constexpr int rejected = -2;
inline constexpr int no_count = -1;

struct ExponentialOfWord {
  template <Real T>
  TRINE_HD TRINE_INLINE T operator()(Bits<T> word, T rate) const {
    const T draw = minus_log(above_zero(word)) / rate;
    return rate > 0 ? draw : Format<T>::nan;
  }
};

// Marsaglia and Tsang, "A Simple Method for Generating Gamma Variables" (2000). A shape below 1 is
// drawn as shape + 1, and shrunk by a uniform number to the power of 1 / shape.
struct GammaTrial {
  template <Real T>
  TRINE_HD TRINE_INLINE T operator()(Bits<T> radius, Bits<T> turn, Bits<T> height, Bits<T> shrink,
                                     T shape, T scale) const {
    if (!(is_positive(shape) && is_positive(scale))) return Format<T>::nan;
    const T d = (shape < 1 ? shape + 1 : shape) - T{1} / 3;
    const T x = box_muller(above_zero(radius), unit_interval(turn)).first;
    const T t = x / (3 * math::sqrt(d));
    if (t <= -1) return rejected;
    const T u = above_zero(height);
    const T square = x * x;
    // The paper's d (v - 1 - log v) - x^2 / 2 for v = (1 + t)^3, in terms that stay small.
    if (u >= 1 - static_cast<T>(0.0331) * square * square &&
        minus_log(u) <= 3 * (d * log1p_shortfall(t)) + square * (t / 9 - T{1} / 6)) {
      return rejected;
    }
    // Near 1, rounding 1 + t would skip values.
    const T draw =
        t < T{-0.25} ? d * (1 + t) * (1 + t) * (1 + t) : math::fma(d, t * (3 + t * (3 + t)), d);
    return (shape < 1 ? draw * exp_of_minus(minus_log(above_zero(shrink)) / shape) : draw) * scale;
  }

 private:
  template <Real T>
  TRINE_HD TRINE_INLINE static bool is_positive(T x) {
    return x > 0 && x <= Format<T>::largest;
  }
};

// The logarithm of the probability that a Poisson count is k, where `excess` is k - mean. No large
// terms cancel, as in Loader, "Fast and Accurate Computation of Binomial Probabilities" (2000).
TRINE_HD inline double log_poisson(double k, double excess) {
  if (k == 0) return excess;
  const double deviance = k * log1p_shortfall(-excess / k);
  if (k < 16) {
    double ratio = 1;  // k! / k^k
    for (double i = 1; i < k; ++i) ratio *= i / k;
    return minus_log(ratio) - k - deviance;
  }
  const double z = 1 / (k * k);
  const double stirling =
      (1.0 / 12 - z * (1.0 / 360 - z * (1.0 / 1260 - z * (1.0 / 1680 - z / 1188)))) / k;
  return minus_log(6.283185307179586 * k) / 2 - stirling - deviance;
}

// From this mean on, a count is drawn by rejection. Below it, inversion takes fewer steps.
inline constexpr double least_rejection_mean = 10;

// The least k at which the probabilities add up to more than u. `ratio(k)` is that of k over that
// of k - 1. The search ends where the rest is below the rounding of the sum.
template <class Ratio>
TRINE_HD TRINE_INLINE std::int64_t invert_count(double u, double of_zero, const Ratio& ratio) {
  std::int64_t k = 0;
  for (double probability = of_zero; u >= probability; ++k) {
    u -= probability;
    probability *= ratio(static_cast<double>(k + 1));
    if (probability < 0x1p-60) break;
  }
  return k;
}

// Hormann's transformed rejection with a squeeze, from "The Transformed Rejection Method for
// Generating Poisson Random Variables" and "The Generation of Binomial Random Variates" (1993).
// `Law` has the mean, the constants of the hat and the probabilities. A count is held as its
// distance from the floor of the mean, so that it is exact beyond 2^53.
template <class Law>
TRINE_HD TRINE_INLINE std::int64_t count_under_hat(const Law& law, std::uint64_t place,
                                                   std::uint64_t height) {
  const double u = unit_interval(place) - 0.5;
  const double v = above_zero(height);
  const double margin = 0.5 - math::abs(u);
  const double base = math::floor(law.mean);
  const double step = math::floor((2 * law.a / margin + law.b) * u + (law.mean - base + law.shift));
  if (step < -base || step > 0x1p61) return rejected;
  const std::int64_t k = static_cast<std::int64_t>(base) + static_cast<std::int64_t>(step);
  if (margin >= 0.07 && v <= law.squeeze) return k;
  if (k > law.most) return rejected;
  const double hat = law.area / (law.a / (margin * margin) + law.b);
  return -minus_log(v * hat) <= law.log_weight(k, step - (law.mean - base)) ? k : rejected;
}

struct PoissonLaw {
  static constexpr double shift = 0.43;
  static constexpr std::int64_t most = INT64_MAX;

  double mean;
  double b = 0.931 + 2.53 * math::sqrt(mean);
  double a = -0.059 + 0.02483 * b;
  // The paper's hat and squeeze each cross the probabilities by up to 0.6%, so they are moved out.
  double area = 1.01 * (1.1239 + 1.1328 / (b - 3.4));
  double squeeze = 0.98 * (0.9277 - 3.6224 / (b - 2));

  [[nodiscard]] TRINE_HD static double log_weight(std::int64_t k, double excess) {
    return log_poisson(static_cast<double>(k), excess);
  }
};

// For a probability of at most a half.
struct BinomialLaw {
  static constexpr double shift = 0.5;

  std::int64_t most;
  double probability;
  double mean = static_cast<double>(most) * probability;
  double deviation = math::sqrt(mean * (1 - probability));
  double b = 1.15 + 2.53 * deviation;
  double a = -0.0873 + 0.0248 * b + 0.01 * probability;
  double area = (2.83 + 5.1 / b) * deviation;
  double squeeze = 0.92 - 4.2 / b;

  // Relative to the likeliest count.
  [[nodiscard]] TRINE_HD double log_weight(std::int64_t k, double excess) const {
    const double mode = math::floor(mean + probability);
    return log_joint(k, excess) - log_joint(static_cast<std::int64_t>(mode), mode - mean);
  }

  // Of the successes and the failures as two Poisson counts, which is in proportion.
  [[nodiscard]] TRINE_HD double log_joint(std::int64_t k, double excess) const {
    return log_poisson(static_cast<double>(k), excess) +
           log_poisson(static_cast<double>(most - k), -excess);
  }
};

struct PoissonTrial {
  TRINE_HD std::int64_t operator()(std::uint64_t place, std::uint64_t height, double mean) const {
    if (!(mean >= 0 && mean <= 0x1p62)) return no_count;
    if (mean >= least_rejection_mean) return count_under_hat(PoissonLaw{mean}, place, height);
    return invert_count(unit_interval(place), exp_of_minus(mean),
                        [mean](double k) { return mean / k; });
  }
};

struct BinomialTrial {
  TRINE_HD std::int64_t operator()(std::uint64_t place, std::uint64_t height, std::int64_t trials,
                                   double probability) const {
    if (!(trials >= 0 && probability >= 0 && probability <= 1)) return no_count;
    // It counts the rarer outcome.
    const bool counts_failures = probability > 0.5;
    const double p = counts_failures ? 1 - probability : probability;
    const auto n = static_cast<double>(trials);
    const std::int64_t count =
        n * p >= least_rejection_mean
            ? count_under_hat(BinomialLaw{trials, p}, place, height)
            : invert_count(unit_interval(place), exp_of_minus(n * (p + log1p_shortfall(-p))),
                           [n, odds = p / (1 - p)](double k) { return (n + 1 - k) / k * odds; });
    return counts_failures && count != rejected ? trials - count : count;
  }
};

}  // namespace trine::detail
