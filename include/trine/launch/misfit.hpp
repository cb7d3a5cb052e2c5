// Finds which argument a routine does not take, and stops the compiler with an error that names it.
// Nothing here is instantiated for a call that fits.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/argument/outputs_check.hpp>
#include <trine/argument/pack.hpp>
#include <trine/argument/value.hpp>
#include <trine/core/mistake.hpp>
#include <trine/core/routine.hpp>
#include <trine/core/tuple.hpp>
#include <trine/core/view.hpp>

namespace trine::detail::misfit {

// Arguments are counted from 1 after the routine, as in the errors at run time.

TRINE_MISTAKE(void argument_gives_but_routine_takes(),
              "Trine: the routine cannot be called with what this argument gives. Arguments count "
              "from 1, after the routine",
              int argument, class Gives, class RoutineTakes);

TRINE_MISTAKE(void argument_gives_const_but_routine_writes(),
              "Trine: the routine cannot be called with what this argument gives, which is read "
              "only. Pass it as out(x) or inout(x), or make the parameter const",
              int argument, class Gives, class RoutineTakes);

TRINE_MISTAKE(void argument_gives_one_value_but_routine_takes_a_view(),
              "Trine: the routine cannot be called with what this argument gives. For a View, pass "
              "whole(x), inout(whole(x)) or rows(x)",
              int argument, class Gives, class RoutineTakes);

TRINE_MISTAKE(void argument_gives_an_output_but_routine_takes_a_copy(),
              "Trine: the routine must take out(x) and inout(x) as T&, or what it writes is lost",
              int argument, class Gives, class RoutineTakes);

TRINE_MISTAKE(void argument_is_neither_data_nor_a_plain_value(),
              "Trine: an argument must be a contiguous range, an Array, or a trivially copyable "
              "value",
              int argument, class Type);

TRINE_MISTAKE(void count_given_but_routine_takes(),
              "Trine: the routine cannot be called with this number of values. indices gives one "
              "for each axis, into(s) and the output of transform none, and any other argument one",
              int given, int routine_takes);

TRINE_MISTAKE(void call_operator_must_be_const(),
              "Trine: the routine's call operator must be const, so a lambda cannot be mutable",
              class Routine);

TRINE_MISTAKE(void routine_does_not_take(),
              "Trine: the routine cannot be called with what its arguments give", class Routine,
              class Given);

template <class T>
inline constexpr bool is_view = false;
template <class T, int Rank>
inline constexpr bool is_view<View<T, Rank>> = true;

// Each of these reports when it is completed. In a function, g++ would add an error of its own.

template <int argument, class Gives, class Takes>
struct WrongType {
  using Error = decltype(misfit::argument_gives_but_routine_takes<argument, Gives, Takes>());
};

template <int argument, class T>
struct WrongType<argument, const T&, T&> {
  using Error = decltype(misfit::argument_gives_const_but_routine_writes<argument, const T&, T&>());
};

template <int argument, class Gives, class Takes>
  requires(is_view<std::remove_cvref_t<Takes>> && !is_view<std::remove_cvref_t<Gives>>)
struct WrongType<argument, Gives, Takes> {
  using Error =
      decltype(misfit::argument_gives_one_value_but_routine_takes_a_view<argument, Gives, Takes>());
};

template <int argument, class Gives, class Takes>
struct LostOutput {
  using Error =
      decltype(misfit::argument_gives_an_output_but_routine_takes_a_copy<argument, Gives, Takes>());
};

template <int argument, class Kind>
struct WrongKind {};

template <int argument, class T>
struct WrongKind<argument, Unusable<T>> {
  using Error = decltype(misfit::argument_is_neither_data_nor_a_plain_value<argument, T>());
};

template <int given, int taken>
struct WrongCount {
  using Error = decltype(misfit::count_given_but_routine_takes<given, taken>());
};

template <class Routine>
struct NotConst {
  using Error = decltype(misfit::call_operator_must_be_const<Routine>());
};

template <class Routine, class Given>
struct WrongCall {
  using Error = decltype(misfit::routine_does_not_take<Routine, Given>());
};

template <class Mistake>
consteval void report() {
  static_assert(sizeof(Mistake) > 0);
}

template <class... Kinds, int... Nth>
consteval void report_unusable(std::integer_sequence<int, Nth...> /*arguments*/) {
  (misfit::report<WrongKind<Nth + 1, Kinds>>(), ...);
}

// The user's own function object inside a routine.
template <class Routine>
struct Unwrap : std::type_identity<Routine> {};
template <class Routine>
struct Unwrap<InLanes<Routine>> : Unwrap<Routine> {};
template <class Host, class Device>
struct Unwrap<Twin<Host, Device>> : Unwrap<Host> {};

template <class Routine, class... Values>
concept Takes = requires(Routine& routine) { routine(std::declval<Values>()...); };

template <int Nth, class... Types>
using At = typename std::remove_cvref_t<decltype(detail::member<Nth>(
    std::declval<Tuple<std::type_identity<Types>...>&>()))>::type;

template <int Nth, class T>
using Repeat = T;

// The index of the first true flag, or their number.
template <class... Flags>
consteval int first_of(Flags... flags) {
  int index = 0;
  static_cast<void>((... || (flags || (++index, false))));
  return index;
}

// Fits any parameter whose type is not deduced.
struct Wildcard {
  template <class T>
  operator T&() const;
};

// Like Wildcard, but reports the type of that parameter.
template <int argument, class Gives>
struct Informer {
  template <class T, std::size_t = sizeof(WrongType<argument, Gives, std::remove_const_t<T>>)>
  operator T&() const;
};

// What a template may have wanted in place of a T: a View of it, or a window or view of other rank.
template <class T, int Rank>
struct OfRank : std::type_identity<View<const T, Rank>> {};
template <template <class, int> class Kind, class T, int Other, int Rank>
struct OfRank<Kind<T, Other>, Rank> : std::type_identity<Kind<T, Rank>> {};

// A call that gives the routine `Values`: `leading` of the verb's own, then those of the cursors.
template <class Routine, class Cursors, int leading, class Values, class Sequence>
struct Diagnosis;

template <class Routine, class Cursors, int leading, class... Values, int... Nth>
struct Diagnosis<Routine, Cursors, leading, TypeList<Values...>,
                 std::integer_sequence<int, Nth...>> {
  static constexpr int count = sizeof...(Values);
  static constexpr int most_missing = 4;

  static consteval int argument_of(int value) {
    return value < leading ? 0 : static_cast<int>(Cursors::source_of(value - leading).cursor) + 1;
  }

  static consteval void explain() {
    if constexpr (Takes<Routine, Values...>) {
      misfit::report<NotConst<Routine>>();
    } else if constexpr (requires { typename ParametersOf<Routine>; }) {
      compare(ParametersOf<Routine>{});
    } else {
      probe();
    }
  }

  // The parameters are known. Those beyond `count` may have defaults.
  template <class... Declared>
  static consteval void compare(TypeList<Declared...> /*parameters*/) {
    constexpr int declared = sizeof...(Declared);
    if constexpr (declared < count) {
      misfit::report<WrongCount<count - leading, declared - leading>>();
    } else if constexpr (!Takes<const Routine, At<Nth, Declared...>...>) {
      misfit::report<WrongCount<count - leading, declared - leading>>();
    } else {
      constexpr int k = misfit::first_of(!std::is_convertible_v<Values, At<Nth, Declared...>>...);
      if constexpr (k < count) {
        misfit::report<WrongType<argument_of(k), At<k, Values...>, At<k, Declared...>>>();
      } else {
        misfit::report<WrongCall<Routine, TypeList<Values...>>>();
      }
    }
  }

  // The parameters of a template or of overloads are not known, so calls are tried with one value
  // changed. Only the faulty value's change makes a call fit, and so the routine's body is never
  // instantiated for a wildcard.

  template <int K, class Other>
  static constexpr bool cured_by =
      Takes<const Routine, std::conditional_t<Nth == K, Other, Values>...>;

  template <int K>
  using Plain = std::remove_cvref_t<At<K, Values...>>;

  static consteval void probe() {
    constexpr int read_only = misfit::first_of(cured_by<Nth, Plain<Nth>&>...);
    if constexpr (read_only < count) {
      report_type<read_only, Plain<read_only>&>();
    } else {
      constexpr int k = misfit::first_of(cured_by<Nth, Wildcard&>...);
      if constexpr (k < count) {
        if constexpr (!cured_by<k, Informer<argument_of(k), At<k, Values...>>&>) {
          misfit::report<WrongCall<Routine, TypeList<Values...>>>();
        }
      } else {
        guess<count - 1>(std::make_integer_sequence<int, max_rank>{});
      }
    }
  }

  // For a parameter whose type is deduced, as in View<const F> or in (F x, F y).
  template <int K, int... Axis>
  static consteval void guess(std::integer_sequence<int, Axis...> axes) {
    if constexpr (K < leading) {
      count_parameters(std::make_integer_sequence<int, count + most_missing + 1>{});
      misfit::report<WrongCall<Routine, TypeList<Values...>>>();
    } else {
      constexpr int other = misfit::first_of(cured_by<K, Values>...);
      constexpr int rank =
          misfit::first_of(cured_by<K, typename OfRank<Plain<K>, Axis + 1>::type&>...) + 1;
      if constexpr (rank <= max_rank) {
        report_type<K, typename OfRank<Plain<K>, rank>::type>();
      } else if constexpr (other < count) {
        report_type<K, At<other, Values...>>();
      } else {
        guess<K - 1>(axes);
      }
    }
  }

  template <int K, class Taken>
  static consteval void report_type() {
    misfit::report<WrongType<argument_of(K), At<K, Values...>, Taken>>();
  }

  template <int... Count>
  static consteval void count_parameters(std::integer_sequence<int, Count...> /*counts*/) {
    (try_count(std::make_integer_sequence<int, Count>{}), ...);
  }

  // A compiler looks at the values only once there are enough, and looking at these reports their
  // number. So the first error has the routine's count.
  template <int... Each>
  static consteval void try_count(std::integer_sequence<int, Each...> /*values*/) {
    constexpr int tried = sizeof...(Each);
    using Mistake = std::conditional_t<tried == count, WrongCall<Routine, TypeList<Values...>>,
                                       WrongCount<count - leading, tried - leading>>;
    if constexpr (tried >= leading) {
      if constexpr (Takes<const Routine, Repeat<Each, Mistake&>...>) misfit::report<Mistake>();
    }
  }
};

template <class Routine, class Cursors, class... Leading, class... Given>
consteval void explain_values(TypeList<Given...> /*given*/) {
  using Sequence = std::make_integer_sequence<int, sizeof...(Leading) + sizeof...(Given)>;
  Diagnosis<typename Unwrap<Routine>::type, Cursors, sizeof...(Leading),
            TypeList<Leading..., Given...>, Sequence>::explain();
}

// Says why the routine cannot be called with `Leading` and then what the arguments give.
template <class Routine, class... Leading, Argument... Arguments>
consteval void explain(TypeList<Arguments...> /*arguments*/) {
  if constexpr ((is_unusable<Arguments> || ...)) {
    misfit::report_unusable<Arguments...>(std::make_integer_sequence<int, sizeof...(Arguments)>{});
  } else if constexpr (requires(Routine& range) { range.begin(); }) {
    // A reduction takes for its routine whatever is not data.
    misfit::report<WrongKind<1, Unusable<Routine>>>();
  } else {
    using Cursors = typename ArgumentPack<Arguments...>::Cursors;
    misfit::explain_values<Routine, Cursors, Leading...>(GivenBy<Cursors>{});
  }
}

// Names the first output that RoutineLosesOutput found.
template <class Cursors, class... Given, class... Declared>
consteval void explain_lost_output(TypeList<Given...> given, TypeList<Declared...> declared) {
  constexpr int k = first_copied_output<Cursors, decltype(given), decltype(declared)>;
  misfit::report<LostOutput<static_cast<int>(Cursors::source_of(k).cursor) + 1, At<k, Given...>,
                            At<k, Declared...>>>();
}

}  // namespace trine::detail::misfit
