// A call that keeps some of its elements cannot know where a piece's results belong until the
// earlier pieces have run. So each piece packs them at the start of its own positions.
#pragma once

#include <span>
#include <vector>

#include <trine/core/executor.hpp>
#include <trine/data/region.hpp>

namespace trine::detail {

// The positions that hold results, in order, with neighbouring ranges joined.
class Packing {
 public:
  void add(Index first, Index count);

  [[nodiscard]] std::span<const Range> ranges() const { return ranges_; }
  [[nodiscard]] Index count() const { return count_; }

 private:
  std::vector<Range> ranges_;
  Index count_ = 0;
};

// Where to copy packed results from. Those that a GPU call has left on the host alone do not cross
// the bus again.
Where nearest_to(const Region& packed, Where where);

// The same for a little of the user's host memory, unless a recording needs the call on `where`.
Where host_if_range(const Region& region, Where where);

// A routine that gives the first of its values, which is the one that is kept.
struct FirstValue {
  template <class T, class... Rest>
  TRINE_HD TRINE_INLINE T operator()(const T& value, const Rest&... /*rest*/) const {
    return value;
  }
};

template <class T>
struct Marked {
  T value;
  bool is_marked;
};

// A rule that gives the first value, marked if the predicate holds.
struct Mark {
  template <class Predicate, class T, class... Rest>
  TRINE_HD TRINE_INLINE Marked<T> operator()(const Predicate& predicate, const T& value,
                                             Rest&... rest) const {
    return {value, static_cast<bool>(predicate(value, rest...))};
  }
};

}  // namespace trine::detail
