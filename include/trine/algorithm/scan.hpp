// The scans. They run over the elements in row-major order, and `op` need only be associative.
// The output may be the input.
#pragma once

#include <type_traits>

#include <trine/algorithm/operators.hpp>
#include <trine/backend/scan_job.hpp>

namespace trine {
namespace detail {

// The type that an inclusive scan from X to Y accumulates in.
template <class X, class Y>
using ScanType = typename std::conditional_t<std::is_arithmetic_v<X> && std::is_arithmetic_v<Y>,
                                             std::common_type<X, Y>, std::type_identity<Y>>::type;

template <class X, class Output>
consteval bool scan_operands_are_sound() {
  static_assert(Sequence<X>, "Trine: a scan takes a range, an Array, a slice or indices(n)");
  static_assert(is_output<Output>, "Trine: the last argument of a scan must be out(y)");
  if constexpr (Sequence<X> && is_output<Output>) {
    constexpr bool same_rank = ArgumentOf<X>::rank == Output::rank;
    static_assert(same_rank, "Trine: a scan's input and output must have the same rank");
    return same_rank;
  }
  return false;
}

template <class Op, class T, class Value>
consteval bool operator_is_sound() {
  constexpr bool combines = std::is_invocable_r_v<T, const Op&, const T&, const T&>;
  static_assert(combines, "Trine: the operator must combine two values of the result's type");
  static_assert(std::is_trivially_copyable_v<T>,
                "Trine: an accumulated type must be trivially copyable");
  static_assert(!(std::is_integral_v<T> && std::is_floating_point_v<Value>),
                "Trine: an integer initial value would truncate these values; write 0.0f or 0.0");
  return combines;
}

}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// y[i] combines x[0] to x[i]. Numbers accumulate in the common type of x and y, the rest in y's.
template <detail::Place W, class Op, class X, class Output>
void inclusive_scan(const W& where, const Op& op, X&& x, const Output& y) {
  if constexpr (detail::scan_operands_are_sound<X, Output>()) {
    using Value = detail::SequenceValue<X>;
    using T = detail::ScanType<Value, typename detail::CursorOf<Output>::Element>;
    if constexpr (detail::operator_is_sound<Op, T, Value>()) {
      run_scan(where, detail::Scan<T, Op, true>{"inclusive_scan", op, {}}, detail::as_argument(x),
               y);
    }
  }
}

// y[i] combines `initial` and x[0] to x[i - 1], in the type of `initial`.
template <detail::Place W, class Op, class T, class X, class Output>
void exclusive_scan(const W& where, const Op& op, const T& initial, X&& x, const Output& y) {
  if constexpr (detail::scan_operands_are_sound<X, Output>()) {
    if constexpr (detail::operator_is_sound<Op, T, detail::SequenceValue<X>>()) {
      run_scan(where, detail::Scan<T, Op, false>{"exclusive_scan", op, {initial, true}},
               detail::as_argument(x), y);
    }
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
