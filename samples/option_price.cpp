// Prices a European call by Monte Carlo, and checks it against the Black-Scholes formula.
// Each path has its own random stream, so every mode prints the same digits.
#include <array>
#include <cmath>
#include <cstdio>
#include <trine/trine.hpp>

#include "options.hpp"

namespace {

constexpr double spot = 100, strike = 105, rate = 0.03, volatility = 0.2, years = 2;

// The discounted payoff of one path, and its square for the standard error.
struct Payoff {
  TRINE_HD std::array<double, 2> operator()(trine::Index path, int seed) const {
    namespace m = trine::math;
    trine::Random random{seed, path};
    const double drift = (rate - volatility * volatility / 2) * years;
    const double price = spot * m::exp(random.normal(drift, volatility * m::sqrt(years)));
    const double payoff = m::exp(-rate * years) * (price > strike ? price - strike : 0);
    return {payoff, payoff * payoff};
  }
};

double black_scholes() {
  const auto normal_cdf = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
  const double spread = volatility * std::sqrt(years);
  const double d1 = (std::log(spot / strike) + rate * years) / spread + spread / 2;
  return spot * normal_cdf(d1) - strike * std::exp(-rate * years) * normal_cdf(d1 - spread);
}

bool solve(const sample::Options& options) {
  const trine::Index paths = options.count("--paths", 10'000'000);
  if (paths < 1000) throw sample::UsageError("--paths needs 1000 or more to estimate the error");
  const auto sums = trine::reduce(options.mode(), trine::Plus{}, std::array<double, 2>{}, Payoff{},
                                  trine::indices(paths), options.count<int>("--seed", 1));
  const auto n = static_cast<double>(paths);
  const double price = sums[0] / n;
  const double error = std::sqrt((sums[1] / n - price * price) / (n - 1));
  std::printf("price: %.17g\nstandard error: %.2g\nclosed form: %.9g\n", price, error,
              black_scholes());
  return std::abs(price - black_scholes()) < 5 * error;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--paths N] [--seed N]", solve);
}
