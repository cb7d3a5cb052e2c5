#include <algorithm>
#include <cmath>
#include <vector>

#include <trine/core/float_environment.hpp>
#include <trine/math/alias.hpp>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

// Scales the weights to a mean of 1.
void normalise(std::span<double> weights) {
  double largest = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!std::isfinite(weights[i]) || weights[i] < 0) {
      raise(ErrorCode::InvalidArgument,
            "alias_table: weight {} is {}, but each must be finite and not negative", i,
            weights[i]);
    }
    largest = std::max(largest, weights[i]);
  }
  if (largest == 0) raise(ErrorCode::InvalidArgument, "alias_table: no weight is above zero");
  // Kahan's sum, since one entry ends up with the error of the total.
  double total = 0;
  double lost = 0;
  for (double& weight : weights) {
    weight /= largest;
    const double term = weight + lost;
    const double sum = total + term;
    lost = term - (sum - total);
    total = sum;
  }
  for (double& weight : weights) weight = weight / total * static_cast<double>(weights.size());
}

}  // namespace

// Vose's construction: each light entry is topped up from a heavy one, which may become light.
void build_alias_table(std::span<double> weights, AliasEntry* table) {
  const DefaultFloatEnvironment defaults;
  normalise(weights);
  std::vector<Index> light;
  std::vector<Index> heavy;
  for (Index i = 0; i < std::ssize(weights); ++i) {
    table[i] = {0, i};  // what is left over has a weight of 1, but for rounding
    (weights[i] < 1 ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    const Index taker = light.back();
    const Index giver = heavy.back();
    light.pop_back();
    table[taker] = {static_cast<std::uint64_t>(weights[taker] * 0x1p64), giver};
    weights[giver] = (weights[giver] + weights[taker]) - 1;
    if (weights[giver] < 1) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

}  // namespace trine::detail
