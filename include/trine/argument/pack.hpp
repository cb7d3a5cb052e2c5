// Several arguments, or their cursors, acting as one: those of a call, or those of a bundle.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/argument/argument.hpp>
#include <trine/core/tuple.hpp>

namespace trine::detail {

// Passes every value as an lvalue, so that a routine may take it by any kind of parameter.
template <class F, class... Values>
TRINE_HD TRINE_INLINE auto call_with(const F& function, Values&&... values) {
  return function(values...);
}

template <class Sequence, class... Cursors>
struct CursorGroupOf;

template <std::size_t... I, class... Cursors>
struct CursorGroupOf<std::index_sequence<I...>, Cursors...> {
  static constexpr int arity = (0 + ... + Cursors::arity);
  static constexpr int streams = (0 + ... + Cursors::streams);
  static constexpr int written_streams = (0 + ... + Cursors::written_streams);
  static constexpr bool flattens = (... && Cursors::flattens);
  static constexpr bool independent = (... && Cursors::independent);
  static constexpr bool stores_compounds = (... || Cursors::stores_compounds);
  static constexpr bool has_edges = (... || Cursors::has_edges);
  static constexpr bool may_refuse = (... || Cursors::may_refuse);
  using Item = Tuple<typename Cursors::Item...>;

  Tuple<Cursors...> cursors;

  [[nodiscard]] bool contiguous() const { return (... && member<I>(cursors).contiguous()); }
  void narrow(Box& interior) const { (member<I>(cursors).narrow(interior), ...); }

  TRINE_ONE_SIDED
  template <class Visit>
  TRINE_HD TRINE_INLINE void visit_leading(const Position& position, const Visit& visit) const {
    (member<I>(cursors).visit_leading(position, visit), ...);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const Position& position) const {
    return {{member<I>(cursors).load(position)}...};
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE bool admits(const Item& item) const {
    return (... && member<I>(cursors).admits(member<I>(item)));
  }

  template <int K>
  TRINE_HD TRINE_INLINE decltype(auto) give(Item& item) const {
    constexpr Source source = source_of(K);
    return member<source.cursor>(cursors).template give<source.value>(member<source.cursor>(item));
  }

  TRINE_HD TRINE_INLINE void store(const Position& position, const Item& item) const {
    (member<I>(cursors).store(position, member<I>(item)), ...);
  }

  template <int Count>
  using Held = Tuple<typename Cursors::template Held<Count>...>;

  template <class AnyHeld>
  TRINE_INLINE void hold(AnyHeld& held, Index slot, const Item& item) const {
    (member<I>(cursors).hold(member<I>(held), slot, member<I>(item)), ...);
  }

  template <class AnyHeld>
  TRINE_INLINE void release(const AnyHeld& held, const Position& first, Index count) const {
    (member<I>(cursors).release(member<I>(held), first, count), ...);
  }

  template <class F>
  TRINE_INLINE void visit_inputs(const Position& position, const F& function) const {
    (member<I>(cursors).visit_inputs(position, function), ...);
  }

  template <class F>
  TRINE_INLINE void visit_outputs(const Position& position, const F& function) const {
    (member<I>(cursors).visit_outputs(position, function), ...);
  }

  // Calls the function with everything that the cursors give.
  template <class F>
  TRINE_HD TRINE_INLINE auto apply(const F& function, Item& item) const {
    return apply(function, item, std::make_integer_sequence<int, arity>{});
  }

  template <class F, int... K>
  TRINE_HD TRINE_INLINE auto apply(const F& function, [[maybe_unused]] Item& item,
                                   std::integer_sequence<int, K...> /*values*/) const {
    return call_with(function, give<K>(item)...);
  }

  struct Source {
    std::size_t cursor;
    int value;
  };

  TRINE_HD static constexpr Source source_of(int value) {
    const int arities[] = {Cursors::arity..., 0};
    std::size_t cursor = 0;
    while (value >= arities[cursor]) value -= arities[cursor++];
    return {cursor, value};
  }

  static constexpr bool is_output(int value) {
    const bool outputs[] = {Cursors::gives_output..., false};
    return outputs[source_of(value).cursor];
  }
};

template <class... Cursors>
using CursorGroup = CursorGroupOf<std::index_sequence_for<Cursors...>, Cursors...>;

template <class Group, int... K>
auto given_types(std::integer_sequence<int, K...>)
    -> TypeList<decltype(std::declval<const Group&>().template give<K>(
        std::declval<typename Group::Item&>()))&...>;

// The types that a group passes to a routine.
template <class Group>
using GivenBy = decltype(given_types<Group>(std::make_integer_sequence<int, Group::arity>{}));

template <Argument... Arguments>
struct ArgumentGroup {
  static constexpr int rank = [] {
    int highest = 0;
    ((highest = greater(highest, Arguments::rank)), ...);
    return highest;
  }();
  static constexpr int access_count = (0 + ... + Arguments::access_count);
  using Cursors = CursorGroup<CursorOf<Arguments>...>;

  static Cursors bind([[maybe_unused]] Binder& binder, const Arguments&... arguments) {
    return {{{arguments.bind(binder)}...}};
  }
};

// Calls the function with the members of a Tuple.
template <class F, std::size_t... I, class... Ts>
auto unpack(const TupleOf<std::index_sequence<I...>, Ts...>& tuple, const F& function) {
  return function(member<I>(tuple)...);
}

}  // namespace trine::detail
