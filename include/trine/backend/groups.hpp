// The order of reduce_by_key. The positions are cut into short runs at multiples of a power of two.
// Within a run, a group's values are combined from left to right. What a group has in earlier runs
// comes from a scan (see prefix.hpp) over the runs, and goes on the left.
#pragma once

#include <cstddef>

#include <trine/backend/prefix.hpp>

#ifndef TUNE_GROUP_BYTES
#define TUNE_GROUP_BYTES 128
#endif

namespace trine::detail {

template <class Key, class T>
inline constexpr int group_run_level = run_level(greater(sizeof(Key), sizeof(T)), TUNE_GROUP_BYTES);

template <class Key, class T>
inline constexpr int group_run_length = 1 << group_run_level<Key, T>;

// What some neighbouring runs leave for later ones.
template <class T>
struct Groups {
  Index tally;  // two for each group that ends in them, and one if the last goes on
  T rest;       // what they have of a group that goes on

  [[nodiscard]] TRINE_HD Index ended() const { return tally >> 1; }
  [[nodiscard]] TRINE_HD bool goes_on() const { return (tally & 1) != 0; }
};

// A rule that makes an operator on values one on Groups. It never combines two groups' values.
struct JoinGroups {
  TRINE_ONE_SIDED
  template <class Op, class T>
  TRINE_HD TRINE_INLINE Groups<T> operator()(const Op& op, const Groups<T>& a,
                                             const Groups<T>& b) const {
    const bool same_group = a.goes_on() && b.tally == 1;
    return {2 * a.ended() + b.tally, same_group ? static_cast<T>(op(a.rest, b.rest)) : b.rest};
  }
};

// Reduces the first `count` values of a run. Bit k of `ends` is set if value k ends its group.
// After each value, calls emit(groups ended before it, what its group has so far, whether it ends).
TRINE_ONE_SIDED
template <int Length, class T, class Op, class ValueAt, class Emit>
TRINE_HD TRINE_INLINE Groups<T> reduce_run(const Op& op, int count, unsigned ends,
                                           const ValueAt& value_at, const Emit& emit) {
  T rest = value_at(0);
  int ended = 0;
  bool is_end = true;
  TRINE_UNROLL
  for (int k = 0; k < Length; ++k) {
    if (k >= count) break;
    const T value = value_at(k);
    rest = is_end ? value : static_cast<T>(op(rest, value));
    is_end = (ends >> k & 1U) != 0;
    emit(ended, rest, is_end);
    ended += is_end ? 1 : 0;
  }
  return {2 * ended + (is_end ? 0 : 1), rest};
}

}  // namespace trine::detail
