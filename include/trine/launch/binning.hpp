// Finds a value's bin exactly. Floating point narrows it down, nearly always to one bin, and a
// table of the least value in each bin settles the rest.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <trine/core/error.hpp>
#include <trine/core/shape.hpp>
#include <trine/math/dyadic.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/ordinal.hpp>

namespace trine::detail {

// A bound of the bins, exactly and rounded.
struct Bound {
  Dyadic exact;
  double rounded;
  bool integral;

  template <Arithmetic T>
  static Bound of(T x) {
    const auto rounded = detail::convert<double>(x);
    if (sizeof(T) > 8 && math::abs(rounded) > 0x1p88) {
      detail::fail(ErrorCode::InvalidArgument, "histogram: an integer bound must be within 2^88");
    }
    return {Dyadic::of(detail::computed(x)), rounded, Integer<T>};
  }
};

// With t = (x - origin) * scale, the bin of x is from trunc(t + below) to trunc(t + above).
template <class G>
struct BinGuess {
  G origin;
  G scale;
  G below;
  G above;
};

struct ExactBins {
  Bound low;
  Bound high;
  int count;

  // Throws if there are no bins or too many, or if the range is empty or not finite.
  ExactBins(Index given_count, const Bound& given_low, const Bound& given_high);

  // For arithmetic with this unit of rounding.
  [[nodiscard]] BinGuess<double> guess(double unit, bool integral_values) const;

  // Whether x >= low + k * (high - low) / count.
  [[nodiscard]] TRINE_HD bool reaches(const Dyadic& x, int k) const {
    return sum_is_not_negative(x.times(count), low.exact.times(k - count), high.exact.times(-k));
  }
};

// The least number from `first` to `last` that passes a test, which `last` and all between do.
// It is quick if that is close to `probe`.
template <class Test>
TRINE_HD std::uint64_t least_passing(std::uint64_t first, std::uint64_t last, std::uint64_t probe,
                                     const Test& passes) {
  for (std::uint64_t step = 1; first < last; step *= 2) {
    if (probe < first || probe >= last) probe = first + (last - first) / 2;
    if (passes(probe)) {
      last = probe;
      probe -= step;
    } else {
      first = probe + 1;
      probe += step;
    }
  }
  return first;
}

// What a way of binning gives in place of a slot.
inline constexpr int no_slot = -1;
inline constexpr int unsure_slot = -2;

// Values are counted in slots. A slot is a bin, except that each value of a byte has its own.
template <HasOrdinal T>
class Binning {
  using Guess = std::conditional_t<sizeof(T) <= 4, float, double>;
  static constexpr bool by_value = sizeof(T) == 1;
  static constexpr T lowest = std::numeric_limits<T>::lowest();
  static constexpr T highest = (std::numeric_limits<T>::max)();

 public:
  explicit Binning(const ExactBins& bins) : bins_(bins) {
    const BinGuess<double> guess =
        bins.guess(std::numeric_limits<Guess>::epsilon() / 2, Integer<T>);
    guess_ = {static_cast<Guess>(guess.origin), static_cast<Guess>(guess.scale),
              static_cast<Guess>(guess.below), static_cast<Guess>(guess.above)};
    if (!reaches(highest, 0) || reaches(lowest, bins.count)) return;
    first_ = edge(0);
    last_ = highest;
    if (reaches(highest, bins.count)) {
      last_ = detail::from_ordinal<T>(
          static_cast<Ordinal<T>>(detail::to_ordinal(edge(bins.count)) - 1));
    }
    const auto count = static_cast<std::uint64_t>(bins.count);
    edge_count_ = static_cast<int>(detail::least_passing(1, count, count - 1, [&](std::uint64_t k) {
      return !reaches(last_, static_cast<int>(k));
    }));
  }

  [[nodiscard]] TRINE_HD int bin_count() const { return bins_.count; }
  [[nodiscard]] TRINE_HD int slot_count() const { return by_value ? 256 : edge_count_; }

  // The bins from here on are above every T.
  [[nodiscard]] TRINE_HD int edge_count() const { return edge_count_; }

  // The least T at or above the lower edge of bin k. There must be one.
  [[nodiscard]] TRINE_HD T edge(int k) const {
    const double share = static_cast<double>(k) / bins_.count;
    const double estimate = bins_.low.rounded * (1 - share) + bins_.high.rounded * share;
    T probe;
    if constexpr (Real<T>) {
      probe = static_cast<T>(
          detail::lesser<double>(detail::greater<double>(estimate, lowest), highest));
    } else {
      probe = math::saturate_cast<T>(estimate);
    }
    const auto value = [](std::uint64_t i) {
      return detail::from_ordinal<T>(static_cast<Ordinal<T>>(i));
    };
    return value(detail::least_passing(detail::to_ordinal(lowest), detail::to_ordinal(highest),
                                       detail::to_ordinal(probe),
                                       [&](std::uint64_t i) { return reaches(value(i), k); }));
  }

  // In both, `edges` holds edge(k) for each k below edge_count().
  [[nodiscard]] TRINE_HD TRINE_INLINE int slot_of(T x, const T* edges) const {
    if constexpr (by_value) {
      return static_cast<std::uint8_t>(x);
    } else {
      return bin_of(x, edges);
    }
  }

  [[nodiscard]] TRINE_HD int bin_of_slot(int slot, const T* edges) const {
    return by_value ? bin_of(static_cast<T>(slot), edges) : slot;
  }

  // The same for many, in a loop that vectorises. A few may get unsure_slot.
  template <class Stored>
  TRINE_INLINE void guess_slots(const Stored* values, Index count, int* __restrict slots) const {
    const Binning local = *this;
    for (Index i = 0; i < count; ++i) slots[i] = local.guess_slot(detail::computed(values[i]));
  }

 private:
  [[nodiscard]] TRINE_INLINE int guess_slot(T x) const {
    if constexpr (by_value) {
      return static_cast<std::uint8_t>(x);
    } else {
      const bool inside = (first_ <= x) & (x <= last_);
      const Guess t =
          detail::blend(inside, (static_cast<Guess>(x) - guess_.origin) * guess_.scale, Guess{0});
      const auto least = static_cast<int>(t + guess_.below);
      const bool is_sure = least == static_cast<int>(t + guess_.above);
      return detail::blend(inside, detail::blend(is_sure, least, unsure_slot), no_slot);
    }
  }

  [[nodiscard]] TRINE_HD bool reaches(T x, int k) const { return bins_.reaches(Dyadic::of(x), k); }

  [[nodiscard]] TRINE_HD TRINE_INLINE int bin_of(T x, const T* edges) const {
    if (!(first_ <= x && x <= last_)) return no_slot;
    const Guess t = (static_cast<Guess>(x) - guess_.origin) * guess_.scale;
    auto least = static_cast<int>(t + guess_.below);
    auto most = static_cast<int>(t + guess_.above);
    if (least == most) return least;
    least = greater(least, 0);
    most = lesser(most, edge_count_ - 1);
    while (least < most) {
      const int middle = most - (most - least) / 2;
      if (x < edges[middle]) {
        most = middle - 1;
      } else {
        least = middle;
      }
    }
    return least;
  }

  ExactBins bins_;
  BinGuess<Guess> guess_{};
  T first_ = highest;  // the values that have a bin; none to begin with
  T last_ = lowest;
  int edge_count_ = 0;
};

}  // namespace trine::detail
