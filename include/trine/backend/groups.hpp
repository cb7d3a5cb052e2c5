// The order of reduce_by_key. The positions are cut into short runs at multiples of a power of two.
// Within a run, a group's values are combined from left to right. What a group has in earlier runs
// comes from a scan (see prefix.hpp) over the runs, and goes on the left.
#pragma once

#include <cstddef>

#include <trine/backend/prefix.hpp>
#include <trine/math/integer.hpp>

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

// In these two, bit k of `ends` is set if element k of a run ends its group.

// What the group of element k has in its run, from what the group of element k - 1 has.
TRINE_ONE_SIDED
template <class T, class Op>
TRINE_HD TRINE_INLINE T extend_group(const Op& op, unsigned ends, int k, const T& before,
                                     const T& value) {
  return k == 0 || (ends & (1U << (k - 1))) != 0 ? value : static_cast<T>(op(before, value));
}

// `rest` is what extend_group gave for the last of the run's `count` elements.
template <class T>
TRINE_HD TRINE_INLINE Groups<T> groups_of_run(unsigned ends, int count, const T& rest) {
  return {2 * math::popcount(ends) + 1 - static_cast<int>(ends >> (count - 1)), rest};
}

}  // namespace trine::detail
