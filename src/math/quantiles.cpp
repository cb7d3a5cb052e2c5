// Quantiles by a radix select: each pass counts the next digit of the ranks that are still in
// doubt.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <trine/core/float_environment.hpp>
#include <trine/core/function_ref.hpp>
#include <trine/launch/rank_binning.hpp>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

// The counters of a pass fit a GPU's shared memory. The first digit also tells NaNs from
// infinities.
constexpr int most_digit_bits = 12;
constexpr int most_bin_bits = 13;
// Up to here a sort takes less time than clearing and reading the counters.
constexpr Index most_sorted = 8192;

// What is known of the number at one position of the sorted data.
struct Sought {
  std::uint64_t first_rank;  // of its cell
  Index position;            // among the numbers in the cell
};

void narrow(std::vector<Sought>& all, const RankCells& cells,
            const std::vector<std::int64_t>& counts) {
  for (Sought& sought : all) {
    const auto cell = std::ranges::find(cells.firsts, sought.first_rank) - std::begin(cells.firsts);
    const std::int64_t* count = &counts[cell << cells.digit_bits];
    const std::int64_t* const last = count + (1 << cells.digit_bits) - 1;
    for (; count < last && sought.position >= *count; ++count) {
      sought.position -= *count;
      sought.first_rank += std::uint64_t{1} << cells.shift;
    }
  }
}

RankCells next_cells(const std::vector<Sought>& all, int unknown_bits) {
  RankCells cells{};
  for (const Sought& sought : all) {
    if (cells.count == 0 || cells.firsts[cells.count - 1] != sought.first_rank)
      cells.firsts[cells.count++] = sought.first_rank;
  }
  const auto cell_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(cells.count - 1)));
  cells.digit_bits = std::min({unknown_bits, most_digit_bits, most_bin_bits - cell_bits});
  cells.shift = unknown_bits - cells.digit_bits;
  return cells;
}

std::vector<double> select(OrderedNumbers& numbers, RankCells cells,
                           const std::vector<std::int64_t>& first_counts,
                           const std::vector<Index>& positions) {
  if (positions.size() > RankCells::most) return numbers.sorted_at(positions);
  std::vector<Sought> all;
  for (const Index position : positions) all.push_back({0, position});
  narrow(all, cells, first_counts);
  while (cells.shift > 0) {
    cells = next_cells(all, cells.shift);
    narrow(all, cells, numbers.count(cells));
  }
  std::vector<double> values;
  for (const Sought& sought : all) values.push_back(numbers.value_of(sought.first_rank));
  return values;
}

// From the nearer end, as NumPy does, so that the result never passes the other.
double interpolate(double low, double high, double share) {
  if (share == 0 || low == high) return low;
  const double gap = high - low;
  if (!std::isfinite(gap)) return low * (1 - share) + high * share;
  return share < 0.5 ? low + gap * share : high - gap * (1 - share);
}

// Where each fraction lies among `count` sorted numbers.
std::vector<double> places_of(std::span<const double> fractions, Index count) {
  if (count == 0) {
    fail(ErrorCode::InvalidArgument,
         "quantiles: there are no numbers to take a quantile of; NaNs do not count");
  }
  std::vector<double> places;
  for (const double fraction : fractions)
    places.push_back(static_cast<double>(count - 1) * fraction);
  return places;
}

std::vector<double> interpolate_each(const std::vector<double>& places,
                                     FunctionRef<double(Index)> sorted_at) {
  // A zero's sign is not selected, so it is dropped from a sorted one too.
  const auto value_at = [&](double place) { return sorted_at(static_cast<Index>(place)) + 0.0; };
  std::vector<double> results;
  for (const double place : places) {
    results.push_back(interpolate(value_at(std::floor(place)), value_at(std::ceil(place)),
                                  place - std::floor(place)));
  }
  return results;
}

}  // namespace

void check_fractions(std::span<const double> fractions, Index result_count) {
  for (const double fraction : fractions) {
    if (!(fraction >= 0 && fraction <= 1))
      raise(ErrorCode::InvalidArgument, "quantiles: the fraction {} is outside [0, 1]", fraction);
  }
  if (std::ssize(fractions) != result_count) {
    raise(ErrorCode::ShapeMismatch, "quantiles: there are {} fractions, but room for {} results",
          fractions.size(), result_count);
  }
}

std::vector<double> quantiles_of(OrderedNumbers& numbers, int rank_bits, bool has_nans,
                                 std::span<const double> fractions) {
  const DefaultFloatEnvironment defaults;
  if (numbers.size() <= most_sorted) {
    std::vector<double> sorted = numbers.sorted();
    std::erase_if(sorted, [](double value) { return std::isnan(value); });
    return interpolate_each(places_of(fractions, std::ssize(sorted)),
                            [&](Index position) { return sorted[position]; });
  }
  const RankCells all_ranks = next_cells({{0, 0}}, rank_bits);
  const std::vector<std::int64_t> counts = numbers.count(all_ranks);
  const std::vector<double> places = places_of(
      fractions, std::accumulate(counts.begin(), counts.end() - (has_nans ? 1 : 0), Index{0}));
  if (places.empty()) return {};

  std::vector<Index> positions;
  for (const double place : places) {
    positions.push_back(static_cast<Index>(std::floor(place)));
    positions.push_back(static_cast<Index>(std::ceil(place)));
  }
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  const std::vector<double> values = select(numbers, all_ranks, counts, positions);
  return interpolate_each(places, [&](Index position) {
    return values[std::ranges::lower_bound(positions, position) - positions.begin()];
  });
}

}  // namespace trine::detail
