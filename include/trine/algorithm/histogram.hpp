#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <trine/algorithm/dense.hpp>
#include <trine/core/float_environment.hpp>
#include <trine/data/array.hpp>
#include <trine/launch/jobs/histogram.hpp>

namespace trine {

// `count` equal bins on [low, high). Bin k starts at exactly low + k * (high - low) / count.
template <detail::Arithmetic Low, detail::Arithmetic High = Low>
struct Bins {
  Index count;
  Low low;
  High high;

  template <std::integral Count>
  constexpr Bins(Count given_count, Low given_low, High given_high)
      : count(static_cast<Index>(given_count)), low(given_low), high(given_high) {}
};

namespace detail {
inline namespace TRINE_COMPILER_NAMESPACE {

template <class T>
void count_in_bins(Where where, const ExactBins& bins, const Elements<const T, 1>& values,
                   const Outcome<std::int64_t>& counts) {
  const DefaultFloatEnvironment defaults;  // the bound on a guess assumes them
  HistogramJob<T, Binning<Computed<T>>> job("histogram", Binning<Computed<T>>(bins), values,
                                            counts);
  detail::submit(where, job, detail::count_in_bins<T>, bins, values, counts);
}

template <class T, int Rank, bool Strided>
Array<std::int64_t> run_histogram(Where where, const ExactBins& bins,
                                  const Part<const T, Rank, Strided>& x) {
  using Counted = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
  Array<std::int64_t> counts(bins.count);
  Array<T> room;
  const Elements<const Counted, 1> values{{}, detail::dense(where, x, room)};
  const Outcome<std::int64_t> outcome{{}, as_part(counts).region};
  detail::count_in_bins(where, bins, values, outcome);
  return counts;
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// How many elements fall in each bin. NaNs and values outside the range are left out.
template <detail::Place W, class Low, class High, detail::Data X>
Array<std::int64_t> histogram(const W& where, const Bins<Low, High>& bins, X&& x) {
  static_assert(detail::HasOrdinal<detail::ValueOf<X>>,
                "Trine: histogram counts integers and floating-point numbers of up to 64 bits");
  using detail::Bound;
  return detail::run_histogram(
      where, detail::ExactBins(bins.count, Bound::of(bins.low), Bound::of(bins.high)),
      detail::read_only_part(x));
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
