// Keys with many ties, and with every special value.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace order {

inline std::vector<float> hard_floats(trine::Index count, std::uint64_t seed) {
  using Limits = std::numeric_limits<float>;
  const float special[] = {0.F,
                           -0.F,
                           Limits::quiet_NaN(),
                           -Limits::quiet_NaN(),
                           Limits::infinity(),
                           -Limits::infinity(),
                           Limits::denorm_min()};
  support::Random random(seed);
  std::vector<float> values(static_cast<std::size_t>(count));
  for (float& value : values) {
    const int kind = random.between(0, 200);
    value = kind < 7 ? special[kind] : random.between(-50.F, 50.F);
    if (kind > 100) value = std::round(value);
  }
  return values;
}

// The oracle's order: NaNs come last.
inline bool ascending(double a, double b) { return std::isnan(b) ? !std::isnan(a) : a < b; }
inline bool descending(double a, double b) { return ascending(-a, -b); }

// The mode itself, and the ways of cutting a call.
inline std::vector<trine::Executor> executors(trine::Mode mode) {
  auto all = support::split_executors(mode, 256 << 10);
  all.emplace_back(mode);
  return all;
}

}  // namespace order
