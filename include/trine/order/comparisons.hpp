// The ready comparisons. Both put every NaN after every number, and take +0 and -0 as equal.
#pragma once

#include <trine/core/config.hpp>
#include <trine/math/number.hpp>

namespace trine {

struct Less {
  template <class A, class B>
  TRINE_HD TRINE_INLINE bool operator()(const A& a, const B& b) const {
    return detail::is_below(a, b) || (detail::is_nan(b) && !detail::is_nan(a));
  }
};

struct Greater {
  template <class A, class B>
  TRINE_HD TRINE_INLINE bool operator()(const A& a, const B& b) const {
    return detail::is_below(b, a) || (detail::is_nan(b) && !detail::is_nan(a));
  }
};

}  // namespace trine
