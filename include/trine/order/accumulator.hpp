// The type in which a verb combines values, and the warning for a start value that narrows them.
#pragma once

#include <type_traits>

#include <trine/core/bytewise.hpp>
#include <trine/math/number.hpp>
#include <trine/order/operators.hpp>

// Marks the overload that such a call selects. A warning from inside the verb would be lost where
// Trine's headers count as the system's, as they do under CMake.
#define TRINE_START_VALUE_NARROWS                                                         \
  [[deprecated(                                                                           \
      "Trine: the start value narrows the data. Each value is converted to its type, so " \
      "give it one that holds them all, as in std::int64_t{0} or 0.0")]]

namespace trine::detail {

template <class Op, class... Candidates>
concept OneOf = (std::is_same_v<Op, Candidates> || ...);

// What `Op` accumulates in for a result of type T. The user's own operators get the type that they
// were written for.
template <class Op, class T>
using Accumulator = std::conditional_t<OneOf<Op, Plus, Multiplies, Min, Max>, Computed<T>, T>;

// Whether converting a Value to T can change what `Op` gives.
template <class Op, class T, class Value>
consteval bool narrows() {
  using To = NumberTraits<T>;
  using From = NumberTraits<Value>;
  if constexpr ((is_std_array<T> && is_std_array<Value>) ||
                (ComplexNumber<T> && ComplexNumber<Value>)) {
    return detail::narrows<Op, typename T::value_type, typename Value::value_type>();
  } else if constexpr (!Number<T> || !Number<Value>) {
    return false;
  } else if constexpr (std::is_same_v<T, bool> && OneOf<Op, LogicalAnd, LogicalOr>) {
    return false;
  } else if constexpr (Floating<T> && !ShortFloating<T> && Integer<Value> &&
                       OneOf<Op, Plus, Multiplies>) {
    return false;  // a floating-point total is rounded in any case
  } else {
    return To::digits < From::digits || To::max_exponent < From::max_exponent ||
           (From::is_signed && !To::is_signed) || (Floating<Value> && Integer<T>);
  }
}

template <class T, class Op, class Value>
concept Narrows = detail::narrows<Op, T, Value>();

// Gives the compile-time messages for values that `Op` cannot accumulate in a T.
template <class Op, class T, class Value>
consteval bool operator_is_sound() {
  constexpr bool combines = std::is_invocable_r_v<T, const Op&, const T&, const T&>;
  static_assert(combines, "Trine: the operator must combine two values of the result's type");
  static_assert(Bytewise<T>, "Trine: an accumulated type must be trivially copyable");
  static_assert(!(std::is_integral_v<T> && std::is_floating_point_v<Value>),
                "Trine: an integer start value would truncate these values; write 0.0f or 0.0");
  return combines;
}

}  // namespace trine::detail
