// The argument kind of a plain value, and the rule that gives anything passed to a verb its kind.
#pragma once

#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/argument/elements.hpp>
#include <trine/data/part.hpp>

namespace trine::detail {

template <class T>
struct ValueCursor : CursorBase {
  static constexpr bool uniform = true;

  T value;

  template <int K>
  TRINE_HD TRINE_INLINE const T& give(Item& /*item*/) const {
    return value;
  }
};

template <class T>
struct Value : ArgumentBase {
  static_assert(std::is_trivially_copyable_v<T>,
                "Trine: an argument must be a contiguous range, an Array, or a trivially copyable "
                "value");
  using Element = T;
  T value;

  void declare(Declaration& /*declaration*/) const {}
  ValueCursor<T> bind(Binder& /*binder*/) const { return {{}, value}; }
};

// What a verb takes element by element. A std::array is a plain value.
template <class X>
concept ElementWise = Data<X> && !is_std_array<std::remove_cvref_t<X>>;

// Const or not, an input is one type, which halves the loops to compile.
template <Data X>
TRINE_INLINE auto input(X& x) {
  return Elements<const ValueOf<X>, PartOf<X>::rank>{{}, detail::as_part(x).region};
}

template <class X>
TRINE_INLINE auto as_argument(X&& x) {
  if constexpr (Argument<X>) {
    return x;
  } else if constexpr (ElementWise<X>) {
    return detail::input(x);
  } else {
    return Value<std::remove_cvref_t<X>>{{}, x};
  }
}

template <class X>
using ArgumentOf = decltype(detail::as_argument(std::declval<X&>()));

}  // namespace trine::detail
