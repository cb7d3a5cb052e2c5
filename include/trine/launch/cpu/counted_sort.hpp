// A stable sort of a few numbers with no branch: a key's place is how many come before it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/tuning.hpp>
#include <trine/launch/records.hpp>

namespace trine::detail {

// For at most `Lanes` records. Each lane counts for one key, as all the keys pass by.
template <int Lanes, class Order, class K, class V>
TRINE_INLINE void sort_in_lanes(Records<K, V> from, Records<K, V> to, int count) {
  using Word = std::conditional_t<(sizeof(K) > 4), std::int64_t, std::int32_t>;
  constexpr auto sign = std::make_unsigned_t<Word>{1} << (8 * sizeof(Word) - 1);
  Word ranks[Lanes] = {};
  Word numbers[Lanes];
  Word places[Lanes] = {};
  for (int i = 0; i < count; ++i) ranks[i] = static_cast<Word>(Order::rank(from.keys[i]) ^ sign);
  for (int i = 0; i < Lanes; ++i) numbers[i] = i;
  for (int other = 0; other < count; ++other) {
    const Word rank = ranks[other];
    const Word number = other;
    for (int i = 0; i < Lanes; ++i)
      places[i] += (rank < ranks[i]) | ((rank == ranks[i]) & (number < numbers[i]));
  }
  for (int i = 0; i < count; ++i) to.set(places[i], from, i);
}

// Leaves at most cpu_tuning::most_counted_sort records sorted in `to`.
template <class Order, class K, class V>
void counted_sort(Records<K, V> from, Records<K, V> to, int count) {
  detail::vectorised<SafeLoops::All>([=] {
    if (count <= 16) return detail::sort_in_lanes<16, Order>(from, to, count);
    if (count <= 32) return detail::sort_in_lanes<32, Order>(from, to, count);
    detail::sort_in_lanes<cpu_tuning::most_counted_sort, Order>(from, to, count);
  });
}

}  // namespace trine::detail
