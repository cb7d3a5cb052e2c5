// The sorts on the CPU. `Order` is a RadixOrder or a comparison routine.
#pragma once

#include <type_traits>

#include <trine/argument/cursor.hpp>
#include <trine/core/routine.hpp>
#include <trine/data/array.hpp>
#include <trine/launch/cpu/merge_sort.hpp>
#include <trine/launch/cpu/radix_sort.hpp>
#include <trine/launch/job.hpp>

namespace trine::detail {

// Calls use(spare) with room for so many records.
template <class Table, class Use>
void with_spare(Index count, const Use& use) {
  Array<SpareUnit> room = detail::unwritten_array<SpareUnit>(
      static_cast<Index>(Table::spare_bytes(count) / sizeof(SpareUnit)), "a sort's spare copy");
  const auto view = room.write();
  use(Table::spare_at(view.data(), count));
}

template <class Order, class K, class V>
void cpu_sort(const Order& order, Records<K, V> data, Records<K, V> spare, Index count,
              int threads) {
  if constexpr (is_radix_order<Order>) {
    RadixSort<Order, K, V>::sort(data, spare, count, threads);
  } else {
    detail::cpu_merge_sort(detail::on_host(order), data, spare, count, threads);
  }
}

// A thread takes each short row, and then all of them take each long one.
template <class Order, RowCursor Rows>
void cpu_sort_rows(const Piece& piece, const Order& order, const Rows& rows) {
  using Table = Records<std::remove_pointer_t<decltype(rows.data)>, void>;
  const auto sort_each = [&](Range numbers, Range sizes, int threads) {
    Index longest = 0;
    for (Index row = numbers.first; row < numbers.last; ++row) {
      if (const Index size = rows.span(row).size(); sizes.contains(size))
        longest = greater(longest, size);
    }
    if (longest == 0) return;
    detail::with_spare<Table>(longest, [&](Table spare) {
      for (Index row = numbers.first; row < numbers.last; ++row) {
        if (const Range span = rows.span(row); sizes.contains(span.size()))
          detail::cpu_sort(order, Table{rows.data + span.first, nullptr}, spare, span.size(),
                           threads);
      }
    });
  };
  constexpr Index least_shared = cpu_tuning::least_shared_row;
  // This checks every row before any is changed, and keeps threads off rows that overlap.
  bool has_long_rows = false;
  for (Index row = piece.rows.first; row < piece.rows.last; ++row)
    has_long_rows |= rows.checked_span(row).size() >= least_shared;
  detail::run_ranges(piece.threads, piece.rows, [&](Range some) {
    sort_each(some, {2, least_shared}, 1);
  });
  if (has_long_rows) sort_each(piece.rows, {least_shared, rows.longest() + 1}, piece.threads);
}

}  // namespace trine::detail
