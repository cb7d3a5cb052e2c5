// The reductions. Each takes data, or a routine and its arguments. With into(s) last, it leaves
// its result there and returns nothing.
#pragma once

#include <memory>
#include <type_traits>

#include <trine/argument/position.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/routine.hpp>
#include <trine/lanes/map.hpp>
#include <trine/launch/jobs/reduce.hpp>
#include <trine/order/accumulator.hpp>
#include <trine/order/operators.hpp>

namespace trine {

// What arg_min and arg_max return. `index` is the row-major position within the call.
template <class T>
struct Extremum {
  T value;
  Index index;
};

namespace detail {

template <class T>
inline constexpr bool is_compound<Extremum<T>> = is_compound<T>;
template <class T>
inline constexpr bool has_bytewise_members<Extremum<T>> = Bytewise<T>;

struct WithPosition {
  template <class T>
  TRINE_HD TRINE_INLINE Extremum<T> operator()(const T& value, Index position) const {
    return {value, position};
  }

  template <class Values, class Positions>
  TRINE_HD TRINE_INLINE static auto finish(const Values& values, const Positions& positions) {
    return lanes::map(WithPosition{}, values, positions);
  }
};

// Keeps what Op, which is Min or Max, would. The tree puts earlier positions on the left, so a tie
// goes to the first.
template <class Op>
struct KeepExtremum {
  template <class T>
  TRINE_HD TRINE_INLINE Extremum<T> operator()(const Extremum<T>& left,
                                               const Extremum<T>& right) const {
    const bool replace = detail::displaces<std::is_same_v<Op, Max>>(right.value, left.value);
    return {replace ? right.value : left.value, replace ? right.index : left.index};
  }
};

// Calls reduce(type_identity<Result>, routine, arguments...), where Result is what the routine
// returns. Data alone has the routine that hands it on.
template <class Reduce, class First, class... Rest>
auto with_routine(const Reduce& reduce, First& first, Rest&... rest) {
  if constexpr (ElementWise<First> || Argument<First>) {
    const Identity identity;
    return detail::with_routine(reduce, identity, first, rest...);
  } else if constexpr (call_is_sound<std::remove_const_t<First>, ArgumentOf<Rest>...>()) {
    using Result = ResultOf<First, ArgumentOf<Rest>...>;
    static_assert(!std::is_void_v<Result>, "Trine: the routine of a reduction must return a value");
    return reduce(std::type_identity<Result>{}, first, detail::as_argument(rest)...);
  } else {
    return 0;
  }
}

// The values that a reduction of these inputs combines; void if the call is not sound.
template <class First, class... Rest>
consteval auto reduced_type() {
  if constexpr (ElementWise<First> || Argument<First>) {
    return detail::reduced_type<Identity, First, Rest...>();
  } else if constexpr (SignatureOf<std::remove_cvref_t<First>, ArgumentOf<Rest>...>::fits) {
    return std::type_identity<ResultOf<std::remove_cvref_t<First>, ArgumentOf<Rest>...>>{};
  } else {
    return std::type_identity<void>{};
  }
}

template <class... Inputs>
using ReducedValue = typename decltype(detail::reduced_type<Inputs...>())::type;

inline namespace TRINE_COMPILER_NAMESPACE {

// The reduction's result as a T, unless an argument is into(s).
template <class T, class W, class A, class Op, class... Call>
auto reduce_to(const W& where, const Reduction<A, Op>& reduction, const Call&... call) {
  if constexpr (std::is_same_v<T, A> || (is_outcome<Call> || ...)) {
    return detail::run_reduction(where, reduction, call...);
  } else {
    return detail::convert<T>(detail::run_reduction(where, reduction, call...));
  }
}

template <class W, class Op, class T, class... Inputs>
auto reduce_from(const W& where, const Op& op, const T& identity, Inputs&... inputs) {
  return detail::with_routine(
      [&]<class Value>(std::type_identity<Value> /*result*/, const auto&... call) {
        if constexpr (detail::operator_is_sound<Op, T, Value>()) {
          using A = Accumulator<Op, T>;
          const A& initial = detail::converted<A>(identity);
          return detail::reduce_to<T>(
              where, Reduction<A, Op>{"reduce", op, std::addressof(initial)}, call...);
        } else {
          return identity;
        }
      },
      inputs...);
}

template <class Op, class W, class... Inputs>
auto extreme(const W& where, const char* verb, Inputs&... inputs) {
  return detail::with_routine(
      [&]<class T>(std::type_identity<T> /*result*/, const auto&... call) {
        return detail::reduce_to<T>(where, Reduction<Computed<T>, Op>{verb, Op{}, nullptr},
                                    call...);
      },
      inputs...);
}

template <class Op, class W, class... Inputs>
auto located_extreme(const W& where, const char* verb, Inputs&... inputs) {
  return detail::with_routine(
      [&]<class T, class... Arguments>(std::type_identity<T> /*result*/, const auto& routine,
                                       const Arguments&... arguments) {
        return detail::run_reduction(where,
                                     Reduction<Extremum<T>, KeepExtremum<Op>>{verb, {}, nullptr},
                                     detail::adapt(WithLast<WithPosition>{}, routine), arguments...,
                                     RowMajorPosition<ArgumentPack<Arguments...>::rank>{});
      },
      inputs...);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// Accumulates in the identity's type. `op` must be associative and commutative.
template <detail::Place W, class Op, class T, class... Inputs>
  requires(sizeof...(Inputs) > 0)
auto reduce(const W& where, const Op& op, const T& identity, Inputs&&... inputs) {
  return detail::reduce_from(where, op, identity, inputs...);
}

template <detail::Place W, class Op, class T, class First, class... Rest>
  requires detail::Narrows<T, Op, detail::ReducedValue<First, Rest...>>
TRINE_START_VALUE_NARROWS auto reduce(const W& where, const Op& op, const T& identity,
                                      First&& first, Rest&&... rest) {
  return detail::reduce_from(where, op, identity, first, rest...);
}

// Adds integers in at least 64 bits, 16-bit floats in float, and anything else in its own type.
template <detail::Place W, class... Inputs>
  requires(sizeof...(Inputs) > 0)
auto sum(const W& where, Inputs&&... inputs) {
  return detail::with_routine(
      [&]<class Value>(std::type_identity<Value> /*result*/, const auto&... call) {
        using T = typename detail::NumberTraits<Value>::Sum;
        // The default constructor of a type like Eigen's leaves it unset.
        const T zero = [] {
          if constexpr (std::is_trivially_copyable_v<T>) return T{};
          if constexpr (!std::is_trivially_copyable_v<T>) return detail::zero_bytes<T>();
        }();
        return detail::run_reduction(
            where, detail::Reduction<T, Plus>{"sum", {}, std::addressof(zero)}, call...);
      },
      inputs...);
}

// These four follow Min and Max, and throw if there are no elements.

template <detail::Place W, class... Inputs>
  requires(sizeof...(Inputs) > 0)
auto(min)(const W& where, Inputs&&... inputs) {
  return detail::extreme<Min>(where, "min", inputs...);
}

template <detail::Place W, class... Inputs>
  requires(sizeof...(Inputs) > 0)
auto(max)(const W& where, Inputs&&... inputs) {
  return detail::extreme<Max>(where, "max", inputs...);
}

template <detail::Place W, class... Inputs>
  requires(sizeof...(Inputs) > 0)
auto arg_min(const W& where, Inputs&&... inputs) {
  return detail::located_extreme<Min>(where, "arg_min", inputs...);
}

template <detail::Place W, class... Inputs>
  requires(sizeof...(Inputs) > 0)
auto arg_max(const W& where, Inputs&&... inputs) {
  return detail::located_extreme<Max>(where, "arg_max", inputs...);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
