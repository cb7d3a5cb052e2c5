// Sorts a few vectors of integers in registers, by Batcher's networks.
//
// A key's position is lane * Rows + row. So most comparisons are of whole vectors, and only the
// upper bits of a position need shuffles. A transposition at the end puts the keys in order.
#pragma once

#include <array>
#include <cstring>
#include <utility>

#include <trine/core/config.hpp>

namespace trine::detail {

// The pairs of rows that his odd-even merge sort compares, in order.
template <int Rows>
struct ColumnNetwork {
  std::array<std::pair<int, int>, 4 * Rows> pairs{};
  int count = 0;

  constexpr ColumnNetwork() {
    for (int run = 1; run < Rows; run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int low = gap % run; low + gap < Rows; ++low) {
          const bool starts_pair = (low - gap % run) % (2 * gap) < gap;
          if (starts_pair && low / (2 * run) == (low + gap) / (2 * run))
            pairs[count++] = {low, low + gap};
        }
      }
    }
  }
};

template <class T, int Rows, class LaneNumbers>
class SortingNetwork;

template <class T, int Rows, int... Lane>
class SortingNetwork<T, Rows, std::integer_sequence<int, Lane...>> {
 public:
  static constexpr int lanes = sizeof...(Lane);

  // Sorts Rows * lanes keys.
  TRINE_INLINE static void sort(T* keys) {
    SortingNetwork network;
    network.each_row([&](int row) __attribute__((always_inline)) {
      std::memcpy(&network.rows_[row], keys + row * lanes, sizeof(Vector));
    });
    network.sort_columns(std::make_integer_sequence<int, columns.count>{});
    network.template merge_columns<2>();
    network.template interleave<Rows>();
    network.each_row([&](int row) __attribute__((always_inline)) {
      std::memcpy(keys + row * lanes, &network.rows_[row], sizeof(Vector));
    });
  }

 private:
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias
  typedef T Vector __attribute__((vector_size(lanes * sizeof(T))));
  static constexpr ColumnNetwork<Rows> columns{};

  template <class Step>
  TRINE_INLINE static void each_row(const Step& step) {
    [&]<int... Row>(std::integer_sequence<int, Row...> /*all*/) __attribute__((always_inline)) {
      (step(Row), ...);
    }
    (std::make_integer_sequence<int, Rows>{});
  }

  TRINE_INLINE static void order(Vector& low, Vector& high) {
    const Vector least = low < high ? low : high;
    high = low < high ? high : low;
    low = least;
  }

  // Takes the lanes that have the bit from `high`.
  template <int Bit>
  TRINE_INLINE static void blend(Vector& to, const Vector& low, const Vector& high) {
    to = __builtin_shufflevector(low, high, ((Lane & Bit) != 0 ? lanes + Lane : Lane)...);
  }

  template <int Flips>
  TRINE_INLINE static void exchange_lanes(Vector& vector) {
    vector = __builtin_shufflevector(vector, vector, (Lane ^ Flips)...);
  }

  template <int... Nth>
  TRINE_INLINE void sort_columns(std::integer_sequence<int, Nth...> /*pairs*/) {
    (order(rows_[columns.pairs[Nth].first], rows_[columns.pairs[Nth].second]), ...);
  }

  // Makes sorted runs of Width columns from those of half as many, by a bitonic merge.
  template <int Width>
  TRINE_INLINE void merge_columns() {
    each_row([&](int row) __attribute__((always_inline)) {
      if (row >= Rows / 2) return;
      Vector& mirror = rows_[Rows - 1 - row];
      Vector low = rows_[row];
      Vector high = mirror;
      exchange_lanes<Width - 1>(high);
      order(low, high);
      blend<Width / 2>(rows_[row], low, high);
      blend<Width / 2>(mirror, high, low);
      exchange_lanes<Width - 1>(mirror);
    });
    order_lanes<Width / 4>();
    order_rows<Rows / 2>();
    if constexpr (Width < lanes) merge_columns<2 * Width>();
  }

  template <int Gap>
  TRINE_INLINE void order_lanes() {
    if constexpr (Gap > 0) {
      each_row([&](int row) __attribute__((always_inline)) {
        Vector low = rows_[row];
        Vector high = low;
        exchange_lanes<Gap>(high);
        order(low, high);
        blend<Gap>(rows_[row], low, high);
      });
      order_lanes<Gap / 2>();
    }
  }

  template <int Gap>
  TRINE_INLINE void order_rows() {
    each_row([&](int row) __attribute__((always_inline)) {
      if ((row & Gap) == 0) order(rows_[row], rows_[row | Gap]);
    });
    if constexpr (Gap > 1) order_rows<Gap / 2>();
  }

  // Each perfect shuffle moves one bit of the row below those of the lane.
  template <int Left>
  TRINE_INLINE void interleave() {
    const SortingNetwork old = *this;
    each_row([&](int row) __attribute__((always_inline)) {
      const Vector& a = old.rows_[row / 2];
      const Vector& b = old.rows_[row / 2 + Rows / 2];
      if (row % 2 == 0) {
        rows_[row] = __builtin_shufflevector(a, b, (Lane / 2 + Lane % 2 * lanes)...);
      } else {
        rows_[row] = __builtin_shufflevector(a, b, (lanes / 2 + Lane / 2 + Lane % 2 * lanes)...);
      }
    });
    if constexpr (Left > 2) interleave<Left / 2>();
  }

  Vector rows_[Rows];
};

}  // namespace trine::detail
