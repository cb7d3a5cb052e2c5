// The reductions. Each takes data, or a routine and its arguments. With into(s) last, it leaves
// its result there and returns nothing.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <trine/algorithm/operators.hpp>
#include <trine/backend/reduce_job.hpp>
#include <trine/core/routine.hpp>
#include <trine/memory/position.hpp>
#include <trine/memory/value.hpp>

namespace trine {

// What arg_min and arg_max return. `index` is the row-major position within the call.
template <class T>
struct Extremum {
  T value;
  Index index;
};

namespace detail {

template <class T>
struct SumOf {
  using Type = T;
};
template <std::integral T>
struct SumOf<T> {
  using Type = std::conditional_t<std::is_signed_v<T> || std::is_same_v<T, bool>, std::int64_t,
                                  std::uint64_t>;
};
template <class T, std::size_t N>
struct SumOf<std::array<T, N>> {
  using Type = std::array<typename SumOf<T>::Type, N>;
};

struct WithPosition {
  template <class T>
  TRINE_HD TRINE_INLINE static Extremum<T> finish(const T& value, Index position) {
    return {value, position};
  }
};

// Keeps what Op, which is Min or Max, would. The tree puts earlier positions on the left, so a tie
// goes to the first.
template <class Op>
struct KeepExtremum {
  template <class T>
  TRINE_HD TRINE_INLINE Extremum<T> operator()(const Extremum<T>& left,
                                               const Extremum<T>& right) const {
    bool replace = false;
    if constexpr (Real<T>) {
      const T kept = Op{}(left.value, right.value);
      replace = to_bits(kept) != to_bits(left.value) && !math::isnan(kept);
    } else {
      replace = std::is_same_v<Op, Min> ? right.value < left.value : left.value < right.value;
    }
    return {replace ? right.value : left.value, replace ? right.index : left.index};
  }
};

// Calls reduce(type_identity<Result>, routine, arguments...), where Result is what the routine
// returns. Data alone has the routine that hands it on.
template <class Reduce, class First, class... Rest>
auto with_routine(const Reduce& reduce, First& first, Rest&... rest) {
  if constexpr (ElementWise<First> || Argument<First>) {
    const Identity identity;
    return with_routine(reduce, identity, first, rest...);
  } else if constexpr (call_is_sound<std::remove_const_t<First>, ArgumentOf<Rest>...>()) {
    using Result = ResultOf<First, ArgumentOf<Rest>...>;
    static_assert(!std::is_void_v<Result>, "Trine: the routine of a reduction must return a value");
    return reduce(std::type_identity<Result>{}, first, as_argument(rest)...);
  } else {
    return 0;
  }
}

inline namespace TRINE_COMPILER_NAMESPACE {

template <class Op, class W, class... Inputs>
auto extreme(const W& where, const char* verb, Inputs&... inputs) {
  return with_routine(
      [&]<class T>(std::type_identity<T> /*result*/, const auto&... call) {
        return run_reduction(where, Reduction<T, Op>{verb, Op{}, nullptr}, call...);
      },
      inputs...);
}

template <class Op, class W, class... Inputs>
auto located_extreme(const W& where, const char* verb, Inputs&... inputs) {
  return with_routine(
      [&]<class T, class... Arguments>(std::type_identity<T> /*result*/, const auto& routine,
                                       const Arguments&... arguments) {
        return run_reduction(where, Reduction<Extremum<T>, KeepExtremum<Op>>{verb, {}, nullptr},
                             adapt(WithLast<WithPosition>{}, routine), arguments...,
                             RowMajorPosition<ArgumentGroup<Arguments...>::rank>{});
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
  return detail::with_routine(
      [&]<class Value>(std::type_identity<Value> /*result*/, const auto&... call) {
        static_assert(!(std::is_integral_v<T> && std::is_floating_point_v<Value>),
                      "Trine: an integer identity would truncate these values; write 0.0f or 0.0");
        return run_reduction(where, detail::Reduction<T, Op>{"reduce", op, &identity}, call...);
      },
      inputs...);
}

// Adds integers in 64 bits, and anything else in its own type.
template <detail::Place W, class... Inputs>
  requires(sizeof...(Inputs) > 0)
auto sum(const W& where, Inputs&&... inputs) {
  return detail::with_routine(
      [&]<class Value>(std::type_identity<Value> /*result*/, const auto&... call) {
        using T = typename detail::SumOf<Value>::Type;
        const T zero{};
        return run_reduction(where, detail::Reduction<T, Plus>{"sum", {}, &zero}, call...);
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
