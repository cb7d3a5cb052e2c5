// Bins of the sort's ranks, by which a radix select narrows down where some positions lie.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <trine/launch/binning.hpp>
#include <trine/launch/records.hpp>

namespace trine::detail {

// Some ranges of ranks, each of 2^digit_bits bins of 2^shift ranks.
struct RankCells {
  static constexpr int most = 32;

  std::uint64_t firsts[most];  // ascending
  int count;
  int digit_bits;
  int shift;
};

// Has the members of a Binning, and no edges.
template <HasOrdinal T>
class RankBinning {
  using Order = RadixOrder<T, false>;
  using Rank = typename Order::Rank;

 public:
  explicit RankBinning(const RankCells& cells) : cells_(cells) {}

  [[nodiscard]] TRINE_HD int bin_count() const { return cells_.count << cells_.digit_bits; }
  [[nodiscard]] TRINE_HD int slot_count() const { return bin_count(); }
  [[nodiscard]] TRINE_HD int edge_count() const { return 0; }
  [[nodiscard]] TRINE_HD T edge(int /*k*/) const { return T{}; }
  [[nodiscard]] TRINE_HD int bin_of_slot(int slot, const T* /*edges*/) const { return slot; }

  [[nodiscard]] TRINE_HD TRINE_INLINE int slot_of(T x, const T* /*edges*/) const {
    const Rank rank = Order::rank(x);
    int slot = cell(0).slot_of(rank, no_slot);
    for (int i = 1; i < cells_.count; ++i) slot = cell(i).slot_of(rank, slot);
    return slot;
  }

  template <class Stored>
  TRINE_INLINE void guess_slots(const Stored* values, Index count, int* __restrict slots) const {
    for (Index i = 0; i < count; ++i) slots[i] = no_slot;
    for (int number = 0; number < cells_.count; ++number) {
      const Cell one = cell(number);
      for (Index i = 0; i < count; ++i)
        slots[i] = one.slot_of(Order::rank(detail::computed(values[i])), slots[i]);
    }
  }

 private:
  struct Cell {
    Rank first;
    Rank last_digit;
    int shift;
    int first_slot;

    // A rank before the cell wraps round to one after it.
    [[nodiscard]] TRINE_HD TRINE_INLINE int slot_of(Rank rank, int otherwise) const {
      const auto digit = static_cast<Rank>(static_cast<Rank>(rank - first) >> shift);
      return digit <= last_digit ? first_slot + static_cast<int>(digit) : otherwise;
    }
  };

  [[nodiscard]] TRINE_HD TRINE_INLINE Cell cell(int number) const {
    return {static_cast<Rank>(cells_.firsts[number]),
            static_cast<Rank>((1 << cells_.digit_bits) - 1), cells_.shift,
            number << cells_.digit_bits};
  }

  RankCells cells_;
};

// What `quantiles` asks of its data.
class OrderedNumbers {
 public:
  // NaNs included.
  [[nodiscard]] virtual Index size() const = 0;
  // How many numbers lie in each bin. NaNs have the last rank of all.
  virtual std::vector<std::int64_t> count(const RankCells& cells) = 0;
  [[nodiscard]] virtual double value_of(std::uint64_t rank) const = 0;
  // For when selecting would take longer: all the numbers in order, or those at some positions.
  virtual std::vector<double> sorted() = 0;
  virtual std::vector<double> sorted_at(const std::vector<Index>& positions) = 0;

 protected:
  ~OrderedNumbers() = default;
};

// Throws for a fraction outside [0, 1], or if the result has another length.
void check_fractions(std::span<const double> fractions, Index result_count);

// Throws if there are no numbers.
std::vector<double> quantiles_of(OrderedNumbers& numbers, int rank_bits, bool has_nans,
                                 std::span<const double> fractions);

}  // namespace trine::detail
