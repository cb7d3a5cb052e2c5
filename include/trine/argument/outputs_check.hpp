// Finds, at compile time, an out or inout element that its receiver cannot write.
#pragma once

#include <type_traits>
#include <utility>

#include <trine/argument/pack.hpp>
#include <trine/core/routine.hpp>

namespace trine::detail {

template <class Result, class... Types>
TypeList<Types...> parameters_of(Result (*)(Types...));
template <class Result, class Class, class... Types>
TypeList<Types...> parameters_of(Result (Class::*)(Types...) const);
template <class Routine>
auto parameters_of(const Routine&) -> decltype(detail::parameters_of(&Routine::operator()));
template <auto Function>
auto parameters_of(const FunctionRoutine<Function>&) -> decltype(detail::parameters_of(Function));
template <class Host, class Device>
auto parameters_of(const Twin<Host, Device>& routine)
    -> decltype(detail::parameters_of(routine.host));

// A parameter that accepts a temporary cannot be written through.
template <class Cursors, class Given, class Declared>
inline constexpr bool takes_copy = false;
template <class Cursors, class... Given, class... Declared>
  requires(sizeof...(Given) == sizeof...(Declared))
inline constexpr bool takes_copy<Cursors, TypeList<Given&...>, TypeList<Declared...>> = [] {
  int value = 0;
  return (... || (Cursors::is_output(value++) && std::is_convertible_v<Given, Declared>));
}();

// False for a template or for overloads, whose parameters are not known.
template <class Routine, class Cursors>
concept RoutineLosesOutput =
    takes_copy<Cursors, GivenBy<Cursors>,
               decltype(detail::parameters_of(std::declval<const Routine&>()))>;

template <class S, class Cursors, class Before = TypeList<>, class Rest = GivenBy<Cursors>>
inline constexpr bool aggregate_loses_output = false;
template <class S, class Cursors, class... Before, class Next, class... After>
inline constexpr bool
    aggregate_loses_output<S, Cursors, TypeList<Before...>, TypeList<Next&, After...>> = requires {
      requires Cursors::is_output(sizeof...(Before));
      S{std::declval<Before>()..., std::declval<Next>(), std::declval<After>()...};
    } || aggregate_loses_output<S, Cursors, TypeList<Before..., Next&>, TypeList<After...>>;

}  // namespace trine::detail
