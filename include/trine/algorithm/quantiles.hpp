#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

#include <trine/algorithm/dense.hpp>
#include <trine/algorithm/sort.hpp>
#include <trine/algorithm/top_k.hpp>
#include <trine/launch/jobs/histogram.hpp>
#include <trine/launch/rank_binning.hpp>

namespace trine {
namespace detail {
inline namespace TRINE_COMPILER_NAMESPACE {

template <HasOrdinal T>
class NumbersIn final : public OrderedNumbers {
  using Value = Computed<T>;
  using Order = RadixOrder<Value, false>;

 public:
  static constexpr int rank_bits = 8 * sizeof(Value);

  NumbersIn(Where where, const Region& line) : where_(where), numbers_{line} {}

  [[nodiscard]] Index size() const override { return numbers_.size(); }

  std::vector<std::int64_t> count(const RankCells& cells) override {
    const RankBinning<Value> binning(cells);
    std::vector<std::int64_t> counts(static_cast<std::size_t>(binning.bin_count()));
    const Elements<const T, 1> values{{}, numbers_.region};
    const Outcome<std::int64_t> outcome{{}, detail::as_part(counts).region};
    HistogramJob<T, RankBinning<Value>> job("quantiles", binning, values, outcome);
    detail::run(where_, job);
    return counts;
  }

  [[nodiscard]] double value_of(std::uint64_t rank) const override {
    return static_cast<double>(
        __builtin_bit_cast(Value, Order::decode(static_cast<typename Order::Rank>(rank))));
  }

  std::vector<double> sorted() override {
    const Array<T> sorted = sorted_copy();
    std::vector<double> values(static_cast<std::size_t>(size()));
    trine::copy(Mode::SingleCpu, sorted, trine::out(values));
    return values;
  }

  std::vector<double> sorted_at(const std::vector<Index>& positions) override {
    const Array<T> sorted = sorted_copy();
    std::vector<double> values(positions.size());
    detail::gather_few(where_, positions, detail::read_only_part(sorted), trine::out(values));
    return values;
  }

 private:
  Array<T> sorted_copy() {
    Array<T> copy = detail::copy_of(where_, numbers_);
    trine::sort(where_, trine::inout(copy));
    return copy;
  }

  Where where_;
  Part<const T, 1> numbers_;
};

template <Data X, Output Y>
void find_quantiles(Where where, X& x, std::span<const double> fractions, const Y& y) {
  using T = ValueOf<X>;
  static_assert(HasOrdinal<T>,
                "Trine: quantiles takes integers and floating-point numbers of up to 64 bits");
  static_assert(Y::rank == 1 && Floating<typename Y::Element>,
                "Trine: the result of quantiles has rank 1 and a floating-point type");
  using Counted = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
  detail::check_fractions(fractions, y.region.size());
  Array<T> room;
  NumbersIn<Counted> numbers(where, detail::dense(where, detail::read_only_part(x), room));
  const std::vector<double> results =
      detail::quantiles_of(numbers, numbers.rank_bits, Floating<T>, fractions);
  trine::copy(detail::host_if_range(y.region, where), results, y);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// For each fraction f, the number at position f * (n - 1) of the n sorted numbers of x, found
// linearly between its two neighbours. NaNs are left out.
template <detail::Data X, detail::Data Fractions, detail::Output Y>
void quantiles(Where where, X&& x, Fractions&& fractions, const Y& y) {
  detail::refuse_while_recording("calls quantiles", "call it between replays");
  std::vector<double> each(static_cast<std::size_t>(detail::as_part(fractions).size()));
  trine::copy(detail::host_if_range(detail::as_part(fractions).region, where), fractions,
              trine::out(each));
  detail::find_quantiles(where, x, each, y);
}

template <detail::Data X, detail::Output Y>
void quantiles(Where where, X&& x, std::initializer_list<double> fractions, const Y& y) {
  trine::quantiles(where, x, std::span(fractions), y);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
