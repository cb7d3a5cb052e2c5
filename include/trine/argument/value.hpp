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
  static constexpr bool is_constant = true;

  T value;

  template <int K>
  TRINE_HD TRINE_INLINE const T& give(Item& /*item*/) const {
    return value;
  }
};

template <class T>
concept PlainValue = Bytewise<T>;

template <class T>
struct Value : ArgumentBase {
  using Element = T;
  T value;

  void declare(Declaration& /*declaration*/) const {}
  ValueCursor<T> bind(Binder& /*binder*/) const { return {{}, value}; }
};

// The kind of whatever has no other. It fails late, so that a verb can first report its position.
template <class T>
struct Unusable : ArgumentBase {
  void declare(Declaration& /*declaration*/) const {
    static_assert(PlainValue<T>,
                  "Trine: an argument must be a contiguous range, an Array, or a trivially "
                  "copyable value");
  }
  ValueCursor<T> bind(Binder& binder) const;
};

template <class A>
inline constexpr bool is_unusable = false;
template <class T>
inline constexpr bool is_unusable<Unusable<T>> = true;

// What a verb takes element by element. A std::array is a plain value, as is a range that is copied
// bytewise.
template <class X>
concept ElementWise = Data<X> && !is_std_array<std::remove_cvref_t<X>> &&
                      !enable_bytewise_copy<std::remove_cvref_t<X>>;

// Const or not, an input is one type, which halves the loops to compile.
template <Data X>
TRINE_INLINE auto input(X& x) {
  return detail::elements_in<const ValueOf<X>, PartOf<X>::rank, PartOf<X>::strided>(
      detail::as_part(x).region);
}

template <class X>
TRINE_INLINE auto as_argument(X&& x) {
  if constexpr (Argument<X>) {
    return x;
  } else if constexpr (ElementWise<X>) {
    return detail::input(x);
  } else if constexpr (PlainValue<std::remove_cvref_t<X>>) {
    return Value<std::remove_cvref_t<X>>{{}, x};
  } else {
    return Unusable<std::remove_cvref_t<X>>{};
  }
}

template <class X>
using ArgumentOf = decltype(detail::as_argument(std::declval<X&>()));

}  // namespace trine::detail
