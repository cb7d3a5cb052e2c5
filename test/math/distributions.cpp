// Random's distributions against their laws, which <cmath> gives here in long double.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <numeric>
#include <vector>

#include "support/modes.hpp"

namespace {

using trine::AliasEntry;
using trine::Index;
using Wide = long double;

constexpr Index count = 40'000;
constexpr Index huge_count = 1'000'000'000'000;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Parameters {
  double rate = 1;
  double shape = 1;
  double scale = 1;
  double mean = 1;
  Index trials = 1;
  double probability = 0.5;
};

// One draw of each kind from one stream, so that each depends on the words that those before took.
struct Draw {
  template <class I, class F, class D>
  TRINE_HD void operator()(I i, const Parameters& p, trine::View<const AliasEntry> table, F& wait,
                           F& amount, D& long_wait, D& long_amount, I& events, I& successes,
                           I& choice) const {
    trine::Like<I, trine::Random> random{2024, i};
    wait = random.template exponential<float>(p.rate);
    amount = random.template gamma<float>(p.shape, p.scale);
    long_wait = random.exponential(p.rate);
    long_amount = random.gamma(D(p.shape), p.scale);
    events = random.poisson(p.mean);
    successes = random.binomial(p.trials, p.probability);
    choice = random.discrete(table);
  }
};

struct Draws {
  using Floats = std::vector<float>;
  using Doubles = std::vector<double>;
  using Counts = std::vector<Index>;

  template <class Routine = Draw>
  Draws(trine::Mode mode, const Parameters& parameters, const trine::Array<AliasEntry>& table = {},
        const Routine& routine = {}) {
    using trine::out;
    trine::for_each(mode, routine, trine::indices(count), parameters, trine::whole(table),
                    out(wait), out(amount), out(long_wait), out(long_amount), out(events),
                    out(successes), out(choice));
  }

  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t hash = 0;
    const auto add = [&](auto x) {
      hash = support::Random(hash ^ std::bit_cast<std::uint64_t>(x)).bits();
    };
    for (Index i = 0; i < count; ++i) {
      for (const double x : {double{wait[i]}, double{amount[i]}, long_wait[i], long_amount[i]})
        add(x);
      for (const Index k : {events[i], successes[i], choice[i]}) add(k);
    }
    return hash;
  }

  Floats wait = Floats(count), amount = Floats(count);
  Doubles long_wait = Doubles(count), long_amount = Doubles(count);
  Counts events = Counts(count), successes = Counts(count), choice = Counts(count);
};

// The Kolmogorov-Smirnov test, which a right sample fails once in 10,000 times.
template <class T, class Law>
bool fits_law(std::vector<T> values, const Law& share_below) {
  std::sort(values.begin(), values.end());
  Wide distance = 0;
  for (Index i = 0; i < count; ++i) {
    const Wide share = share_below(static_cast<Wide>(values[i])) * count;
    if (std::isnan(share)) return false;
    distance = (std::max)({distance, share - i, i + 1 - share});
  }
  return distance < 2.23 * std::sqrt(Wide{count});
}

// Pearson's test over the counts from 0 to `most`, in bins that each expect 50 draws or more.
template <class Law>
bool fits_counts(const std::vector<Index>& values, Index most, const Law& probability) {
  std::vector<Index> seen(most + 1);
  for (const Index k : values) {
    if (k < 0 || k > most || probability(k) == 0) return false;
    ++seen[k];
  }
  Wide statistic = 0, bins = 0, expected = 0, found = 0, left = count;
  for (Index k = 0; k <= most; ++k) {
    expected += probability(k) * count;
    found += seen[k];
    if (k < most && (expected < 50 || left - expected < 50)) continue;
    statistic += (found - expected) * (found - expected) / expected;
    ++bins;
    left -= expected;
    expected = found = 0;
  }
  return statistic < bins + 5 * std::sqrt(2 * bins);
}

Wide normal_law(Wide x) { return std::erfc(-x / std::numbers::sqrt2_v<Wide>) / 2; }

// By its series, or for a large shape by Wilson and Hilferty's cube root.
Wide gamma_law(Wide shape, Wide x) {
  if (shape > 100)
    return normal_law((std::cbrt(x / shape) - 1 + 1 / (9 * shape)) * 3 * std::sqrt(shape));
  Wide sum = 0;
  Wide term = std::exp(shape * std::log(x) - x - std::lgamma(shape + 1));
  for (int k = 1; term > sum * 1e-9L; term *= x / (shape + k++)) sum += term;
  return sum;
}

Wide poisson_law(Wide mean, Index k) {
  return std::exp(k * std::log(mean) - mean - std::lgamma(k + 1.0L));
}

Wide binomial_law(Index n, Wide p, Index k) {
  // The factors of n! / (n - k)! one by one, where n is too large for lgamma's precision.
  Wide ways = n < huge_count ? std::lgamma(n + 1.0L) - std::lgamma(n - k + 1.0L) : 0;
  for (Index i = 0; n >= huge_count && i < k; ++i) ways += std::log(static_cast<Wide>(n - i));
  return std::exp(ways - std::lgamma(k + 1.0L) + k * std::log(p) + (n - k) * std::log1p(-p));
}

TEST_MODES("exponential and gamma draws have their distributions") {
  for (const double shape : {0.1, 0.999, 1.0, 2.5, 40.0, 1e6, 1e22}) {
    CAPTURE(shape);
    const Draws d(mode, {.rate = shape, .shape = shape, .scale = 3});
    const auto waiting = [&](Wide x) { return -std::expm1(-x * shape); };
    const auto amount = [&](Wide x) { return gamma_law(shape, x / 3); };
    CHECK(fits_law(d.wait, waiting));
    CHECK(fits_law(d.long_wait, waiting));
    CHECK(fits_law(d.long_amount, amount));
    if (shape <= 1e6) CHECK(fits_law(d.amount, amount));
  }
}

TEST_MODES("Poisson and binomial draws have their distributions") {
  for (const Parameters& p : {Parameters{.mean = 0.01, .trials = 1, .probability = 0.3},
                              {.mean = 1, .trials = 19, .probability = 0.5},
                              {.mean = 9.99, .trials = 20, .probability = 0.5},
                              {.mean = 10, .trials = 100, .probability = 0.97},
                              {.mean = 14.05, .trials = 100, .probability = 0.8},
                              {.mean = 333.3, .trials = 30'000, .probability = 0.37},
                              {.mean = 50'000.5, .trials = Index{1} << 62, .probability = 1e-18},
                              {.mean = 25, .trials = INT64_MAX, .probability = 3e-18}}) {
    CAPTURE(p.mean);
    const Draws d(mode, p);
    CHECK(fits_counts(d.events, static_cast<Index>(1.5 * p.mean) + 60,
                      [&](Index k) { return poisson_law(p.mean, k) + 1e-99L; }));
    CHECK(fits_counts(d.successes, p.trials < huge_count ? p.trials : 100,
                      [&](Index k) { return binomial_law(p.trials, p.probability, k) + 1e-99L; }));
  }
}

TEST_MODES("huge counts are normal, down to their last bit") {
  for (const Index trials : {Index{1} << 40, INT64_MAX}) {
    const Wide mean = std::floor(static_cast<Wide>(trials) / 2);
    const Draws d(mode, {.mean = static_cast<double>(mean), .trials = trials});
    CHECK(fits_law(d.events, [&](Wide k) { return normal_law((k - mean) / std::sqrt(mean)); }));
    CHECK(fits_law(d.successes,
                   [&](Wide k) { return normal_law((k - mean) / std::sqrt(mean / 2)); }));
    for (std::vector<Index> low_bits : {d.events, d.successes}) {
      for (Index& k : low_bits) k %= 16;
      CHECK(fits_counts(low_bits, 15, [](Index /*k*/) { return 1.0L / 16; }));
    }
  }
}

// Rejection is exact if the probabilities lie between the squeeze and the hat everywhere.
template <class Law, class Probability>
bool hat_is_sound(const Law& law, const Probability& relative) {
  // Where the transformation reaches x, and how much of the hat a weight fills there.
  const auto place_of = [&](Wide x) {
    const Wide middle = 2 * law.a + law.b / 2 + std::abs(x);
    return std::copysign(middle - std::sqrt(middle * middle - 2 * law.b * std::abs(x)), x) /
           (2 * law.b);
  };
  const auto filled = [&](Wide weight, Wide u) {
    return weight * (law.a / std::pow(0.5L - std::abs(u), 2) + law.b) / law.area;
  };
  const auto reach = static_cast<Index>(7 * std::sqrt(law.mean));
  const auto middle = static_cast<Index>(law.mean);
  for (Index k = (std::max)(middle - reach, Index{0}); k <= middle + reach && k <= law.most;
       k += 1 + reach / 300) {
    const Wide weight = relative(k);
    const Wide own = std::exp(law.log_weight(k, static_cast<double>(k) - law.mean));
    const Wide from = place_of(Wide(k) - law.mean - law.shift);
    const Wide to = place_of(Wide(k + 1) - law.mean - law.shift);
    if (std::abs(own / weight - 1) > 1e-13 * (1 + law.mean / 100)) return false;
    if (filled(weight, from) > 1 || filled(weight, to) > 1) return false;
    const Wide nearest = std::clamp(0.0L, from, to);
    if (std::abs(nearest) < 0.43 && filled(weight, nearest) < law.squeeze) return false;
  }
  return true;
}

TEST_CASE("the hats cover the probabilities, and the squeezes stay below them") {
  for (double mean = 10; mean < 1e8; mean *= mean < 100 ? 1.002 : 1.5) {
    CAPTURE(mean);
    REQUIRE(hat_is_sound(trine::detail::PoissonLaw{mean},
                         [&](Index k) { return poisson_law(mean, k); }));
    for (const double p : {0.5, 0.4, 0.25, 0.1}) {
      const auto n = static_cast<Index>(std::ceil(mean / p));
      const Wide likeliest = binomial_law(n, p, static_cast<Index>((n + 1.0L) * p));
      REQUIRE(hat_is_sound(trine::detail::BinomialLaw{n, p},
                           [&](Index k) { return binomial_law(n, p, k) / likeliest; }));
    }
  }
}

template <class T>
void check_frozen_functions() {
  constexpr Wide epsilon = std::numeric_limits<T>::epsilon();
  support::Random random(5);
  for (int i = 0; i < 20'000; ++i) {
    const T x = std::ldexp(random.between<T>(0.5, 1), random.between(-100, 100));
    const T t = std::ldexp(random.between<T>(-0.999F, 1), random.between(-4, 0));
    const T y = random.between<T>(0, 80);
    REQUIRE(std::abs(trine::detail::minus_log(x) / std::log(Wide{x}) + 1) < 3 * epsilon);
    REQUIRE(std::abs(trine::detail::exp_of_minus(y) * std::exp(Wide{y}) - 1) < 3 * epsilon);
    REQUIRE(std::abs(trine::detail::log1p_shortfall(t) - (t - std::log1p(Wide{t}))) <
            50 * epsilon * t * t + 1e-19L * std::abs(t));
  }
}

TEST_CASE("the frozen logarithm and exponential are good to a few roundings") {
  check_frozen_functions<float>();
  check_frozen_functions<double>();
}

TEST_MODES("a table draws in proportion to its weights, and never a weight of zero") {
  std::vector<double> many = support::random_vector(1000, 0.0, 1.0);
  for (double& weight : many) weight = weight < 0.3 ? 0 : std::pow(weight, 9);
  for (const auto& weights : {many, {5}, {0, 0, 1e-320, 0}, {1e308, 1.5e308, 0, 1e307}}) {
    const Wide total = std::accumulate(weights.begin(), weights.end(), Wide{0});
    CHECK(fits_counts(Draws(mode, {}, trine::alias_table(weights)).choice, std::ssize(weights) - 1,
                      [&](Index k) { return weights[k] / total; }));
  }
}

TEST_CASE("bad weights are refused") {
  using Weights = std::vector<double>;
  CHECK_ERROR(InvalidArgument, "no weight is above zero", trine::alias_table(Weights{}));
  CHECK_ERROR(InvalidArgument, "no weight is above zero", trine::alias_table(Weights{0, 0}));
  CHECK_ERROR(InvalidArgument, "weight 1 is -2", trine::alias_table(Weights{1, -2}));
  CHECK_ERROR(InvalidArgument, "weight 0 is inf", trine::alias_table(Weights{infinity}));
  CHECK_ERROR(InvalidArgument, "weight 0 is nan", trine::alias_table(Weights{not_a_number}));
}

template <class T>
bool are_all(const std::vector<T>& values, std::type_identity_t<T> value) {
  return support::same_bits(values, std::vector<T>(count, value));
}

TEST_MODES("a bad parameter gives NaN or -1") {
  for (const double bad : {-1.0, -infinity, not_a_number}) {
    const Draws d(mode, {.rate = bad, .shape = bad, .mean = bad, .probability = bad});
    CHECK(are_all(d.wait, std::numeric_limits<float>::quiet_NaN()));
    CHECK(are_all(d.long_amount, not_a_number));
    CHECK((are_all(d.events, -1) && are_all(d.successes, -1) && are_all(d.choice, -1)));
  }
  for (const Parameters& p : {Parameters{.rate = 0, .shape = 0, .mean = infinity, .trials = -1},
                              {.rate = 0, .shape = infinity, .mean = 1e19, .probability = 1.001},
                              {.rate = 0, .scale = 0, .mean = 1e300, .trials = INT64_MIN}}) {
    const Draws d(mode, p);
    CHECK((are_all(d.long_wait, not_a_number) && are_all(d.long_amount, not_a_number)));
    CHECK((are_all(d.events, -1) && are_all(d.successes, -1)));
  }
}

TEST_MODES("parameters at their limits give the limit") {
  const Draws low(mode,
                  {.rate = infinity, .shape = 1e-300, .mean = 0, .trials = 99, .probability = 0});
  CHECK((are_all(low.wait, 0) && are_all(low.long_amount, 0)));
  CHECK((are_all(low.events, 0) && are_all(low.successes, 0)));
  const Draws high(mode, {.shape = 1.7e308, .trials = INT64_MAX, .probability = 1});
  CHECK((are_all(high.long_amount, 1.7e308) && are_all(high.successes, INT64_MAX)));
  CHECK(are_all(Draws(mode, {.trials = 0}).successes, 0));
}

TEST_MODES("the draws are frozen, in lanes too") {
  const auto table = trine::alias_table(std::vector{3, 0, 1, 4, 1, 5});
  const auto check = [&](const Parameters& parameters, std::uint64_t hash) {
    CHECK(Draws(mode, parameters, table).hash() == hash);
    CHECK(Draws(mode, parameters, table, trine::in_lanes(Draw{})).hash() == hash);
  };
  check({0.7, 0.3, 2, 4.5, 12, 0.6}, 5002425394186132109U);
  check({3, 7.25, 0.1, 12.5, 45, 0.3}, 16785688094027358447U);
  check({1e-3, 1e5, 1, 1e15, Index{1} << 60, 0.9}, 11922340165492387603U);
}

TEST_CASE("a draw has the type of its parameters, or the one asked for") {
  const auto stream = [] { return trine::Random{0, 0}; };
  CHECK(support::same_bits(stream().exponential(), stream().exponential(1.0F)));
  CHECK(support::same_bits(stream().exponential<double>(), stream().exponential(1.0)));
  CHECK(support::same_bits(stream().gamma(2.0F), stream().gamma<float>(2, 1)));
  CHECK(stream().poisson(20) == stream().poisson(20.0F));
  CHECK(stream().binomial(std::size_t{50}, 0.5F) == stream().binomial(50, 0.5));
}

}  // namespace
