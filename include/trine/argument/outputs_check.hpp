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

template <class Routine>
using ParametersOf = decltype(detail::parameters_of(std::declval<const Routine&>()));

// The first output whose parameter accepts a temporary, and so cannot be written through; or -1.
template <class Cursors, class Given, class Declared>
inline constexpr int first_copied_output = -1;
template <class Cursors, class... Given, class... Declared>
  requires(sizeof...(Given) == sizeof...(Declared))
inline constexpr int first_copied_output<Cursors, TypeList<Given&...>, TypeList<Declared...>> = [] {
  int value = -1;
  return (... || (Cursors::is_output(++value) && std::is_convertible_v<Given, Declared>)) ? value
                                                                                          : -1;
}();

// False for a template or for overloads, whose parameters are not known.
template <class Routine, class Cursors>
concept RoutineLosesOutput =
    first_copied_output<Cursors, GivenBy<Cursors>, ParametersOf<Routine>> >= 0;

template <class S, class Cursors, class Before = TypeList<>, class Rest = GivenBy<Cursors>>
inline constexpr bool aggregate_loses_output = false;
template <class S, class Cursors, class... Before, class Next, class... After>
inline constexpr bool
    aggregate_loses_output<S, Cursors, TypeList<Before...>, TypeList<Next&, After...>> = requires {
      requires Cursors::is_output(sizeof...(Before));
      S{std::declval<Before>()..., std::declval<Next>(), std::declval<After>()...};
    } || aggregate_loses_output<S, Cursors, TypeList<Before..., Next&>, TypeList<After...>>;

}  // namespace trine::detail
