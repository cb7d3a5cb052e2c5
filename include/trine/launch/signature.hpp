// Whether a routine fits its arguments, and the compile-time message if it does not.
#pragma once

#include <type_traits>
#include <utility>

#include <trine/argument/lanes.hpp>
#include <trine/argument/outputs_check.hpp>
#include <trine/argument/pack.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/routine.hpp>
#include <trine/core/tuple.hpp>
#include <trine/launch/misfit.hpp>

namespace trine::detail {

template <class Routine, class Given>
struct Signature {
  static constexpr bool fits = false;
};

template <class Routine, class... Given>
  requires std::is_invocable_v<const Routine&, Given...>
struct Signature<Routine, TypeList<Given...>> {
  static constexpr bool fits = true;
  using Result = std::remove_cvref_t<std::invoke_result_t<const Routine&, Given...>>;
};

template <class Routine, Argument... Arguments>
using SignatureOf = Signature<Routine, GivenBy<typename ArgumentPack<Arguments...>::Cursors>>;

template <class Routine, class... Arguments>
concept Fits = (!is_unusable<Arguments> && ...) && SignatureOf<Routine, Arguments...>::fits;

// What the routine returns for these arguments.
template <class Routine, Argument... Arguments>
using ResultOf = typename SignatureOf<Routine, Arguments...>::Result;

template <class Routine, class Form, int... K>
consteval bool fits_lanes(std::integer_sequence<int, K...> /*values*/) {
  using Pack = typename Form::Pack;
  return std::is_invocable_v<const Routine&, decltype(Form::template give<K>(
                                                 std::declval<const Pack&>(),
                                                 std::declval<typename Form::Item&>()))&...>;
}

// What in_lanes asks of a call that is otherwise sound.
template <class Routine, class Pack>
consteval bool lanes_are_sound() {
  using Form = LanePack<typename Pack::Cursors, lanes::baseline_count, Pack::rank>;
  static_assert(Form::exists,
                "Trine: in_lanes takes x, out(x), inout(x), indices, around, whole(x) and plain "
                "values, with elements that have a default constructor. For rows, pass indices(n) "
                "and gather from whole(x); pass the members of a bundle one by one; and scatter "
                "to inout(whole(x)) in a call without in_lanes");
  if constexpr (Form::exists && !TRINE_DEVICE_PASS) {
    constexpr bool fits =
        detail::fits_lanes<Routine, Form>(lanes::Sequence<Pack::Cursors::arity>{});
    static_assert(
        fits,
        "Trine: under in_lanes the routine must be a template that takes lanes too. Write "
        "template <class F> F operator()(F x) const, or give its parameters as auto");
    return fits;
  }
  return Form::exists;
}

// Gives the one compile-time message for a call that cannot work. A verb goes on only if it is
// true.
template <class Routine, Argument... Arguments>
consteval bool call_is_sound() {
  using Pack = ArgumentPack<Arguments...>;
  using Cursors = typename Pack::Cursors;
  if constexpr (!std::is_class_v<Routine>) {
    static_assert(
        std::is_class_v<Routine>,
        "Trine: a routine is a function object, TRINE_LAMBDA(...) or trine::fn<function>");
    return false;
  } else if constexpr (!Fits<Routine, Arguments...>) {
    misfit::explain<Routine>(TypeList<Arguments...>{});
    return false;
  } else if constexpr (RoutineLosesOutput<Routine, Cursors>) {
    misfit::explain_lost_output<Cursors>(GivenBy<Cursors>{}, ParametersOf<Routine>{});
    return false;
  } else if constexpr (Pack::rank == 0) {
    static_assert(Pack::rank > 0,
                  "Trine: no argument gives the call a shape; pass data or indices(n)");
    return false;
  } else if constexpr (takes_lanes<Routine>) {
    return detail::lanes_are_sound<Routine, Pack>();
  } else {
    return true;
  }
}

}  // namespace trine::detail
