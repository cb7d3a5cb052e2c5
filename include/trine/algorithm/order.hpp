// The ready comparisons. Both put every NaN after every number, and take +0 and -0 as equal.
#pragma once

#include <type_traits>

#include <trine/core/config.hpp>

namespace trine {
namespace detail {

// `<`, which compares a signed and an unsigned integer by their values.
template <class A, class B>
TRINE_HD TRINE_INLINE bool is_below(const A& a, const B& b) {
  if constexpr (!std::is_integral_v<A> || !std::is_integral_v<B>) {
    return a < b;
  } else if constexpr (std::is_signed_v<A> && !std::is_signed_v<B>) {
    return a < 0 || static_cast<std::make_unsigned_t<A>>(a) < b;
  } else if constexpr (!std::is_signed_v<A> && std::is_signed_v<B>) {
    return b > 0 && a < static_cast<std::make_unsigned_t<B>>(b);
  } else {
    return a < b;
  }
}

template <class T>
TRINE_HD TRINE_INLINE bool is_unordered(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value != value;
  } else {
    return false;
  }
}

}  // namespace detail

struct Less {
  template <class A, class B>
  TRINE_HD TRINE_INLINE bool operator()(const A& a, const B& b) const {
    return detail::is_below(a, b) || (detail::is_unordered(b) && !detail::is_unordered(a));
  }
};

struct Greater {
  template <class A, class B>
  TRINE_HD TRINE_INLINE bool operator()(const A& a, const B& b) const {
    return detail::is_below(b, a) || (detail::is_unordered(b) && !detail::is_unordered(a));
  }
};

}  // namespace trine
