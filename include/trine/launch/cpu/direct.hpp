// The inner loop of a build at -O0. It steps a pointer for each value that the routine takes, and
// calls the routine with nothing in between.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <trine/argument/elements.hpp>
#include <trine/argument/pack.hpp>
#include <trine/core/routine.hpp>
#include <trine/launch/body.hpp>

namespace trine::detail {

struct AssignResult;

template <class Routine>
const Routine& unwrapped(const Routine& routine) {
  return routine;
}
template <class Routine>
const Routine& unwrapped(const HostRoutine<Routine>& routine) {
  return routine.get();
}

// Whether the routine's result goes to the last argument.
template <class Routine>
inline constexpr bool is_transform = false;
template <class Routine>
inline constexpr bool is_transform<Adapted<WithLast<AssignResult>, Routine>> = true;

template <class Cursors>
inline constexpr bool steps_directly = false;
template <class Sequence, class... Cursors>
inline constexpr bool steps_directly<CursorPackOf<Sequence, Cursors...>> =
    (... && (is_element_cursor<Cursors> || SteppingCursor<Cursors>));

template <int... Steps, class Routine, std::size_t Count, class Result, class... Ts>
void step_through(const Routine& routine, Index count, const std::array<Index*, Count>& columns,
                  [[maybe_unused]] Result* results, Ts*... values) {
  [[maybe_unused]] Index* const* const column = columns.data();
  for (; count > 0; --count) {
    if constexpr (std::is_void_v<Result>) {
      routine(*values...);
    } else if constexpr (std::is_same_v<Result, decltype(routine(*values...))>) {
      *results++ = routine(*values...);
    } else {
      *results++ = detail::convert<Result>(routine(*values...));
    }
    (static_cast<void>(values += Steps), ...);
    if constexpr (Count > 0) ++*column[0];
    if constexpr (Count > 1) {
      for (std::size_t i = 1; i < Count; ++i) ++*column[i];
    }
  }
}

template <class Body>
class DirectLine {
  using Cursors = decltype(Body::cursors);
  static constexpr bool assigns_last = is_transform<decltype(Body::routine)>;
  static constexpr int given = Cursors::arity - int{assigns_last};

 public:
  DirectLine(const Body& body, const Position<Body::rank>& first)
      : body_(body), first_(first), item_(body.cursors.load(first)) {}

  // Returns false, and does nothing, if the routine must work on copies.
  bool run(Index count, typename Body::Value* results) {
    return run(count, results, std::make_integer_sequence<int, given>{});
  }

 private:
  template <int K>
  using CursorFor = std::remove_cvref_t<decltype(detail::member<Cursors::source_of(K).cursor>(
      std::declval<const Cursors&>().cursors))>;

  template <int K>
  const CursorFor<K>& cursor() const {
    return detail::member<Cursors::source_of(K).cursor>(body_.cursors.cursors);
  }

  template <int K>
  auto* pointer() {
    if constexpr (is_element_cursor<CursorFor<K>>) {
      return cursor<K>().address(first_);
    } else {
      return std::addressof(body_.cursors.template give<K>(item_));
    }
  }

  template <int K>
  static constexpr bool has_column = Cursors::source_of(K).value == 0 && ColumnCursor<CursorFor<K>>;

  template <int K>
  [[nodiscard]] bool needs_copy() const {
    if constexpr (OutputCursor<CursorFor<K>>) return cursor<K>().in_place || cursor<K>().prefilled;
    return false;
  }

  // An `out` starts as a load would leave it, and a column is noted.
  template <int K>
  void prepare([[maybe_unused]] Index count, [[maybe_unused]] Index**& columns) {
    if constexpr (has_column<K>) {
      *columns++ = CursorFor<K>::column_of(detail::member<Cursors::source_of(K).cursor>(item_));
    } else if constexpr (requires { requires CursorFor<K>::starts_blank; }) {
      const auto blank = typename CursorFor<K>::Item{};
      for (auto *each = pointer<K>(), *end = each + count; each != end; ++each) *each = blank;
    }
  }

  template <int... K>
  bool run(Index count, [[maybe_unused]] typename Body::Value* results,
           std::integer_sequence<int, K...> /*values*/) {
    if ((false || ... || needs_copy<K>())) return false;
    std::array<Index*, (std::size_t{0} + ... + std::size_t{has_column<K>})> columns{};
    [[maybe_unused]] Index** next = columns.data();
    (prepare<K>(count, next), ...);
    if constexpr (assigns_last) {
      detail::step_through<int{is_element_cursor<CursorFor<K>>}...>(
          detail::unwrapped(body_.routine.routine), count, columns, pointer<given>(),
          pointer<K>()...);
    } else {
      detail::step_through<int{is_element_cursor<CursorFor<K>>}...>(
          detail::unwrapped(body_.routine), count, columns, results, pointer<K>()...);
    }
    return true;
  }

  const Body& body_;
  const Position<Body::rank>& first_;
  typename Body::Item item_;
};

}  // namespace trine::detail
