// What a window reads beyond the ends of its array.
#pragma once

#include <trine/core/config.hpp>
#include <trine/core/shape.hpp>

namespace trine {
namespace detail {

// It starts as Edge::Rule does.
enum class EdgeRule { Clamp, Wrap, Mirror, Reflect, Constant };

template <class T>
struct ConstantEdge {
  T value;
};

// How one axis maps an index outside `all` to one that can be read, with no branch or division.
struct EdgeMap {
  Range all;
  Index slope = 0;  // the index becomes low or high + slope * index
  Index low = 0;
  Index high = 0;
  Index period = 0;   // of the pattern, or 0
  Index longest = 0;  // the largest offset that one mapping serves

  // An offset with the same effect that is no larger than `longest`, which is at least 1.
  [[nodiscard]] TRINE_HD TRINE_INLINE Index shortened(Index offset) const {
    const Index length = offset < 0 ? -offset : offset;
    if (length <= 1 || length <= longest) return offset;
    const Index rest = offset % period;
    return rest > longest ? rest - period : (rest < -longest ? rest + period : rest);
  }
};

}  // namespace detail

// A class and not an enum, so that it can have `constant`.
class Edge {
 public:
  enum Rule {
    Clamp,    // a a | a b c d | d d
    Wrap,     // c d | a b c d | a b
    Mirror,   // c b | a b c d | c b
    Reflect,  // b a | a b c d | d c
  };

  constexpr Edge(Rule rule) : rule_(rule) {}
  constexpr operator Rule() const { return rule_; }

  // v v | a b c d | v v
  template <class T>
  static constexpr detail::ConstantEdge<T> constant(const T& value) {
    return {value};
  }

 private:
  Rule rule_;
};

}  // namespace trine
