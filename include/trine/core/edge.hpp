// What a window reads beyond the ends of its array.
#pragma once

#include <trine/core/config.hpp>
#include <trine/core/shape.hpp>

namespace trine {
namespace detail {

enum class EdgeRule { Clamp, Wrap, Mirror, Constant };

template <class T>
struct ConstantEdge {
  T value;
};

// In [0, period). Divides only for an index more than one period away.
TRINE_HD TRINE_INLINE Index wrapped(Index index, Index period) {
  if (index < -period || index - period >= period) index %= period;
  return index < 0 ? index + period : (index < period ? index : index - period);
}

// The index in [0, extent) that stands for one outside it.
TRINE_HD TRINE_INLINE Index folded(EdgeRule rule, Index index, Index extent) {
  if (rule == EdgeRule::Clamp || extent == 1) return index < 0 ? 0 : extent - 1;
  const Index period = rule == EdgeRule::Wrap ? extent : 2 * extent - 2;
  const Index phase = wrapped(index, period);
  return phase < extent ? phase : period - phase;
}

}  // namespace detail

// A class and not an enum, so that it can have `constant`.
class Edge {
 public:
  enum Rule {
    Clamp,   // a a | a b c d | d d
    Wrap,    // c d | a b c d | a b
    Mirror,  // c b | a b c d | c b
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
