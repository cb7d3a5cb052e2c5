// The order of reduce_by_key, where a segment is neighbours with equal keys. The positions are cut
// into short runs at multiples of a power of two. Within a run, a segment's values are combined
// from left to right. What a segment has in earlier runs comes from a scan (see order/prefix.hpp)
// over the runs, and goes on the left.
#pragma once

#include <cstddef>
#include <cstdint>

#include <trine/math/integer.hpp>
#include <trine/order/prefix.hpp>

namespace trine::detail {

template <class Key, class T>
inline constexpr int segment_run_level = run_level(greater(sizeof(Key), sizeof(T)));

template <class Key, class T>
inline constexpr int segment_run_length = 1 << segment_run_level<Key, T>;

// What some neighbouring runs leave for later ones.
template <class T>
class Segments {
 public:
  // `tally` counts two for each segment that ends in them, and one if the last goes on.
  TRINE_HD TRINE_INLINE Segments(Index tally, const T& given_rest)
      : rest(given_rest),
        low_(static_cast<std::uint32_t>(tally)),
        high_(static_cast<std::uint32_t>(tally >> 32)) {}

  [[nodiscard]] TRINE_HD Index tally() const { return Index{high_} << 32 | low_; }
  [[nodiscard]] TRINE_HD Index ended() const { return tally() >> 1; }
  [[nodiscard]] TRINE_HD bool goes_on() const { return (low_ & 1) != 0; }

  T rest;  // what they have of a segment that goes on

 private:
  // In halves, so that a four-byte T brings no padding to move between threads.
  std::uint32_t low_;
  std::uint32_t high_;
};

// A rule that makes an operator on values one on Segments. It never combines two segments' values.
struct JoinSegments {
  TRINE_ONE_SIDED
  template <class Op, class T>
  TRINE_HD TRINE_INLINE Segments<T> operator()(const Op& op, const Segments<T>& a,
                                               const Segments<T>& b) const {
    const bool same_segment = a.goes_on() && b.tally() == 1;
    return {(a.tally() & ~Index{1}) + b.tally(),
            same_segment ? static_cast<T>(op(a.rest, b.rest)) : b.rest};
  }
};

// In these two, bit k of `ends` is set if element k of a run ends its segment.

// What the segment of element k has in its run, from what the segment of element k - 1 has.
TRINE_ONE_SIDED
template <class T, class Op>
TRINE_HD TRINE_INLINE T extend_segment(const Op& op, unsigned ends, int k, const T& before,
                                       const T& value) {
  return k == 0 || (ends & (1U << (k - 1))) != 0 ? value : static_cast<T>(op(before, value));
}

// `rest` is what extend_segment gave for the last of the run's `count` elements.
template <class T>
TRINE_HD TRINE_INLINE Segments<T> segments_of_run(unsigned ends, int count, const T& rest) {
  return {2 * math::popcount(ends) + 1 - static_cast<int>(ends >> (count - 1)), rest};
}

}  // namespace trine::detail
