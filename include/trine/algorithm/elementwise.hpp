// The verbs that set each element by itself: fill, copy and iota.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/algorithm/for_each.hpp>
#include <trine/argument/position.hpp>

namespace trine {
namespace detail {

struct Assign {
  template <class From, class To>
  TRINE_HD TRINE_INLINE void operator()(const From& from, To& to) const {
    to = detail::convert<To>(from);
  }
};

// Counts in at least 64 bits, so that a narrow integer wraps and a float is rounded from a double.
template <class T>
struct CountFrom {
  using Wide =
      std::conditional_t<Integer<T>, std::conditional_t<(sizeof(T) > 8), Uint128, std::uint64_t>,
                         std::conditional_t<(sizeof(T) > 8), T, double>>;

  Wide first;

  TRINE_HD TRINE_INLINE void operator()(T& element, Index position) const {
    element = detail::convert<T>(first + static_cast<Wide>(position));
  }
};

}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

template <detail::Place W, class Value, detail::Output Y>
void fill(const W& where, const Value& value, const Y& y) {
  using T = typename Y::Element;
  detail::run_loop(where, "fill", detail::Assign{}, detail::Value<T>{{}, detail::convert<T>(value)},
                   y);
}

// Converts each element as static_cast does.
template <detail::Place W, detail::Data X, detail::Output Y>
void copy(const W& where, X&& x, const Y& y) {
  detail::run_loop(where, "copy", detail::Assign{}, detail::input(x), y);
}

// Each element becomes `first` plus its row-major position.
template <detail::Place W, class First, detail::Output Y>
void iota(const W& where, First first, const Y& y) {
  using T = typename Y::Element;
  static_assert(detail::Number<T> && detail::Number<First>,
                "Trine: iota counts in an integer or floating-point type");
  static_assert(detail::Integer<First> || !detail::Integer<T>,
                "Trine: iota into integers must start from an integer");
  using Count = detail::CountFrom<T>;
  detail::run_loop(where, "iota", Count{detail::convert<typename Count::Wide>(first)}, y,
                   detail::RowMajorPosition<Y::rank>{});
}

template <detail::Place W, detail::Output Y>
void iota(const W& where, const Y& y) {
  trine::iota(where, 0, y);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
