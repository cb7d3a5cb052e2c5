#pragma once

#include <cstddef>
#include <utility>

#include <trine/argument/elements.hpp>
#include <trine/argument/into.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/routine.hpp>
#include <trine/lanes/select.hpp>
#include <trine/launch/jobs/loop.hpp>

namespace trine {
namespace detail {

struct AssignResult {
  template <class Result, class Target>
  TRINE_HD TRINE_INLINE static void finish(const Result& result, Target& target) {
    target = trine::cast<Target>(result);
  }
};

template <std::size_t Nth, class... Types>
using TypeAt = std::remove_cvref_t<decltype(detail::member<Nth>(std::declval<Tuple<Types...>&>()))>;

// Stands for transform's output when the routine is checked: it gives a shape and no value.
struct ShapeOnly : Outcome<void> {
  static constexpr int rank = 1;
};

template <class Routine, Argument... Arguments, std::size_t... Nth>
consteval bool transform_is_sound(std::index_sequence<Nth...> /*inputs*/) {
  using Output = TypeAt<sizeof...(Nth), Arguments...>;
  static_assert(is_output<Output>, "Trine: the last argument of transform must be out(y)");
  if constexpr (is_output<Output>) {
    if constexpr (call_is_sound<Routine, TypeAt<Nth, Arguments...>..., ShapeOnly>()) {
      constexpr bool returns = !std::is_void_v<ResultOf<Routine, TypeAt<Nth, Arguments...>...>>;
      static_assert(returns, "Trine: the routine of transform must return a value");
      return returns;
    }
  }
  return false;
}

}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// Calls the routine once for each element, in no promised order.
template <detail::Place W, class Routine, class... Arguments>
TRINE_INLINE void for_each(const W& where, const Routine& routine, Arguments&&... arguments) {
  static_assert(!(detail::is_outcome<detail::ArgumentOf<Arguments>> || ...),
                "Trine: only a reduction takes into(s)");
  if constexpr (detail::call_is_sound<Routine, detail::ArgumentOf<Arguments>...>()) {
    detail::run_loop(where, "for_each", routine, detail::as_argument(arguments)...);
  }
}

// Like for_each, but the last argument, out(y), takes what the routine returns.
template <detail::Place W, class Routine, class... Arguments>
  requires(sizeof...(Arguments) > 0)
TRINE_INLINE void transform(const W& where, const Routine& routine, Arguments&&... arguments) {
  if constexpr (detail::transform_is_sound<Routine, detail::ArgumentOf<Arguments>...>(
                    std::make_index_sequence<sizeof...(Arguments) - 1>{})) {
    detail::run_loop(where, "transform",
                     detail::adapt(detail::WithLast<detail::AssignResult>{}, routine),
                     detail::as_argument(arguments)...);
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
