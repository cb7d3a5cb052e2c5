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

template <class C, int Count>
struct HeldBy {
  struct Type {};
};
template <StoringCursor C, int Count>
struct HeldBy<C, Count> {
  using Type = typename C::template Held<Count>;
};

template <class Sequence, Cursor... Cursors>
struct CursorPackOf;

// It passes each call on to the cursors that have that ability.
template <std::size_t... Nth, Cursor... Cursors>
struct CursorPackOf<std::index_sequence<Nth...>, Cursors...> {
  static constexpr int arity = (0 + ... + Cursors::arity);
  static constexpr AccessPattern pattern = (AccessPattern{} + ... + Cursors::pattern);
  static constexpr bool uniform = (... && UniformCursor<Cursors>);

  using Item = Tuple<typename Cursors::Item...>;
  template <int Count>
  using Held = Tuple<typename HeldBy<Cursors, Count>::Type...>;

  Tuple<Cursors...> cursors;

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    return {{detail::member<Nth>(cursors).load(position)}...};
  }

  template <int K>
  TRINE_HD TRINE_INLINE decltype(auto) give(Item& item) const {
    constexpr Source source = source_of(K);
    return detail::member<source.cursor>(cursors).template give<source.value>(
        detail::member<source.cursor>(item));
  }

  TRINE_HD TRINE_INLINE void store(const AnyPosition auto& position, const Item& item) const {
    (store_one(detail::member<Nth>(cursors), position, detail::member<Nth>(item)), ...);
  }

  template <class AnyHeld>
  TRINE_INLINE void hold(AnyHeld& held, Index slot, const Item& item) const {
    (hold_one(detail::member<Nth>(cursors), detail::member<Nth>(held), slot,
              detail::member<Nth>(item)),
     ...);
  }

  template <class AnyHeld>
  TRINE_INLINE void release(const AnyHeld& held, const AnyPosition auto& first, Index count) const {
    (release_one(detail::member<Nth>(cursors), detail::member<Nth>(held), first, count), ...);
  }

  TRINE_INLINE void survey([[maybe_unused]] Survey& survey) const {
    (survey_one(detail::member<Nth>(cursors), survey), ...);
  }

  void narrow(Range* interior) const
    requires(... || EdgeCursor<Cursors>)
  {
    (narrow_one(detail::member<Nth>(cursors), interior), ...);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE bool admits(const Item& item) const
    requires(... || CheckingCursor<Cursors>)
  {
    return (... && admits_one(detail::member<Nth>(cursors), detail::member<Nth>(item)));
  }

  template <AddressUse use, class Visit>
  TRINE_HD TRINE_INLINE void visit_address(const AnyPosition auto& position,
                                           const Visit& visit) const {
    (visit_one<use>(detail::member<Nth>(cursors), position, visit), ...);
  }

  // Calls the function with everything that the cursors give.
  template <class F>
  TRINE_HD TRINE_INLINE auto apply(const F& function, Item& item) const {
    return apply(function, item, std::make_integer_sequence<int, arity>{});
  }

  template <class F, int... K>
  TRINE_HD TRINE_INLINE auto apply(const F& function, [[maybe_unused]] Item& item,
                                   std::integer_sequence<int, K...> /*values*/) const {
    return detail::call_with(function, give<K>(item)...);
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
    const bool outputs[] = {OutputCursor<Cursors>..., false};
    return outputs[source_of(value).cursor];
  }

 private:
  template <class C>
  TRINE_HD TRINE_INLINE static void store_one(const C& cursor, const AnyPosition auto& position,
                                              const typename C::Item& item) {
    if constexpr (StoringCursor<C>) cursor.store(position, item);
  }

  template <class C, class AnyHeld>
  TRINE_INLINE static void hold_one(const C& cursor, AnyHeld& held, [[maybe_unused]] Index slot,
                                    const typename C::Item& item) {
    if constexpr (StoringCursor<C>) cursor.hold(held, slot, item);
  }

  template <class C, class AnyHeld>
  TRINE_INLINE static void release_one(const C& cursor, const AnyHeld& held,
                                       const AnyPosition auto& first,
                                       [[maybe_unused]] Index count) {
    if constexpr (StoringCursor<C>) cursor.release(held, first, count);
  }

  template <class C>
  TRINE_INLINE static void survey_one(const C& cursor, Survey& survey) {
    if constexpr (SurveyedCursor<C>) cursor.survey(survey);
  }

  template <class C>
  static void narrow_one(const C& cursor, Range* interior) {
    if constexpr (EdgeCursor<C>) cursor.narrow(interior);
  }

  template <class C>
  TRINE_HD TRINE_INLINE static bool admits_one(const C& cursor, const typename C::Item& item) {
    if constexpr (CheckingCursor<C>) {
      return cursor.admits(item);
    } else {
      return true;
    }
  }

  template <AddressUse use, class C, class Visit>
  TRINE_HD TRINE_INLINE static void visit_one(const C& cursor, const AnyPosition auto& position,
                                              const Visit& visit) {
    if constexpr (AddressCursor<C>) cursor.template visit_address<use>(position, visit);
  }
};

template <class... Cursors>
using CursorPack = CursorPackOf<std::index_sequence_for<Cursors...>, Cursors...>;

template <class Pack, int... K>
auto given_types(std::integer_sequence<int, K...>)
    -> TypeList<decltype(std::declval<const Pack&>().template give<K>(
        std::declval<typename Pack::Item&>()))&...>;

// The types that a pack passes to a routine.
template <class Pack>
using GivenBy = decltype(detail::given_types<Pack>(std::make_integer_sequence<int, Pack::arity>{}));

template <Argument... Arguments>
struct ArgumentPack {
  static constexpr int rank = [] {
    int highest = 0;
    ((highest = detail::greater(highest, Arguments::rank)), ...);
    return highest;
  }();
  static constexpr int access_count = (0 + ... + Arguments::access_count);
  using Cursors = CursorPack<CursorOf<Arguments>...>;

  static Cursors bind([[maybe_unused]] Binder& binder, const Arguments&... arguments) {
    return {{{arguments.bind(binder)}...}};
  }
};

// Calls the function with the members of a Tuple.
template <class F, std::size_t... Nth, class... Ts>
auto unpack(const TupleOf<std::index_sequence<Nth...>, Ts...>& tuple, const F& function) {
  return function(detail::member<Nth>(tuple)...);
}

}  // namespace trine::detail
