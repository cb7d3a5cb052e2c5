// The scans. They run over the elements in row-major order, and `op` need only be associative.
// The output may be the input.
#pragma once

#include <type_traits>

#include <trine/launch/jobs/scan.hpp>
#include <trine/order/accumulator.hpp>
#include <trine/order/operators.hpp>

namespace trine {
namespace detail {

// The type that an inclusive scan from X to Y combines.
template <class X, class Y>
consteval auto scan_type() {
  if constexpr (Number<X> && Number<Y> && !std::is_same_v<X, Y>) {
    return std::common_type<Computed<X>, Computed<Y>>{};
  } else {
    return std::type_identity<Y>{};
  }
}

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

inline namespace TRINE_COMPILER_NAMESPACE {

template <class W, class Op, class T, class X, class Output>
void scan_from_initial(const W& where, const Op& op, const T& initial, X& x, const Output& y) {
  if constexpr (detail::scan_operands_are_sound<X, Output>()) {
    if constexpr (detail::operator_is_sound<Op, T, SequenceValue<X>>()) {
      using A = Accumulator<Op, T>;
      detail::run_scan(
          where, Scan<A, Op, false>{"exclusive_scan", op, {detail::converted<A>(initial), true}},
          detail::as_argument(x), y);
    }
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// y[i] combines x[0] to x[i]. Numbers accumulate in the common type of x and y, the rest in y's.
template <detail::Place W, class Op, class X, class Output>
void inclusive_scan(const W& where, const Op& op, X&& x, const Output& y) {
  if constexpr (detail::scan_operands_are_sound<X, Output>()) {
    using Value = detail::SequenceValue<X>;
    using Y = typename detail::CursorOf<Output>::Element;
    using T = detail::Accumulator<Op, typename decltype(detail::scan_type<Value, Y>())::type>;
    if constexpr (detail::operator_is_sound<Op, T, Value>()) {
      detail::run_scan(where, detail::Scan<T, Op, true>{"inclusive_scan", op, {}},
                       detail::as_argument(x), y);
    }
  }
}

// y[i] combines `initial` and x[0] to x[i - 1], in the type of `initial`.
template <detail::Place W, class Op, class T, class X, class Output>
void exclusive_scan(const W& where, const Op& op, const T& initial, X&& x, const Output& y) {
  detail::scan_from_initial(where, op, initial, x, y);
}

template <detail::Place W, class Op, class T, class X, class Output>
  requires detail::Narrows<T, Op, detail::SequenceValue<X>>
TRINE_START_VALUE_NARROWS void exclusive_scan(const W& where, const Op& op, const T& initial, X&& x,
                                              const Output& y) {
  detail::scan_from_initial(where, op, initial, x, y);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
