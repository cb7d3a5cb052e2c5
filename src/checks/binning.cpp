// The checks on a histogram's bins, and the error bound of the guess at a value's bin.
#include <cmath>
#include <cstdint>
#include <numeric>

#include <trine/launch/binning.hpp>

#include "runtime/message.hpp"

namespace trine::detail {

ExactBins::ExactBins(Index given_count, const Bound& given_low, const Bound& given_high)
    : low(given_low), high(given_high), count(static_cast<int>(given_count)) {
  if (given_count < 1 || given_count > Index{1} << 30) {
    raise(ErrorCode::InvalidArgument, "histogram: there must be from 1 to 2^30 bins, not {}",
          given_count);
  }
  const bool finite = std::isfinite(low.rounded) && std::isfinite(high.rounded);
  if (!finite || sum_is_not_negative(low.exact, high.exact.times(-1), {})) {
    raise(ErrorCode::InvalidArgument, "histogram: the range [{}, {}) of the bins is {}",
          low.rounded, high.rounded, finite ? "empty" : "not finite");
  }
}

BinGuess<double> ExactBins::guess(double unit, bool integral_values) const {
  const double span = high.rounded - low.rounded;
  const double size = std::abs(low.rounded) + std::abs(high.rounded);
  // Rounding x, the origin and the span each costs up to size / span units, and the rest under 8.
  const double error = unit * (4 * size / span + 8);
  const double limit = unit > 0x1p-30 ? 0x1p90 : 0x1p900;  // far from overflow and underflow
  if (!(error < 0x1p-7 && size < limit && span > 1 / limit)) {
    return {0, 0, 0, static_cast<double>(count)};
  }
  // Integers land on a grid that holds the edges. Half a step of it moves them clear.
  double clearance = 0;
  if (integral_values && low.integral && high.integral && span < 0x1p53) {
    const auto width = static_cast<std::int64_t>(high.exact.mantissa - low.exact.mantissa);
    clearance = static_cast<double>(std::gcd(width, count)) / static_cast<double>(2 * width);
  }
  return {low.rounded, count / span, clearance - error * count, clearance + error * count};
}

}  // namespace trine::detail
