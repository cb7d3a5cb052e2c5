// An element-wise argument as a row-major sequence, for verbs that read and write in separate
// steps.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/argument/elements.hpp>
#include <trine/argument/indices.hpp>
#include <trine/launch/call.hpp>

namespace trine::detail {

// Whether an argument gives one value for each position, and writes nothing.
template <class A>
inline constexpr bool is_sequence = std::is_same_v<A, Indices<1>>;
template <class T, int Rank>
inline constexpr bool is_sequence<Elements<T, Rank, Intent::Read>> = true;
template <class T, int Rank>
inline constexpr bool is_sequence<StridedElements<T, Rank, Intent::Read>> = true;

template <class X>
concept Sequence = is_sequence<ArgumentOf<X>>;

template <Sequence X>
using SequenceValue = ResultOf<Identity, ArgumentOf<X>>;

template <class A>
  requires is_sequence<A>
Shape shape_of_sequence(const A& sequence) {
  if constexpr (std::is_same_v<A, Indices<1>>) {
    return sequence.shape;
  } else {
    return sequence.region.shape();
  }
}

// The cursor of argument Nth, from a body over all the arguments of a call.
template <std::size_t Nth, class Operands>
auto cursor_of(const Operands& operands) {
  return detail::member<Nth>(operands.cursors.cursors);
}

// A body over these arguments alone. `routine` comes from on_host or on_device.
template <class Result, class Routine, class Operands, std::size_t... Nth>
auto body_over_each(const Routine& routine, const Operands& operands,
                    std::index_sequence<Nth...> /*arguments*/) {
  using Cursors = CursorPack<decltype(detail::cursor_of<Nth>(operands))...>;
  return Body<Result, Routine, Cursors, Operands::rank>{
      routine, {{{detail::cursor_of<Nth>(operands)}...}}, operands.domain};
}

template <std::size_t Nth, class Result, class Routine, class Operands>
auto body_over(const Routine& routine, const Operands& operands) {
  return detail::body_over_each<Result>(routine, operands, std::index_sequence<Nth>{});
}

// Where the piece's elements start in argument Nth, which must be contiguous.
template <std::size_t Nth, class Operands>
auto* own_elements(const Operands& operands) {
  return detail::cursor_of<Nth>(operands).data + operands.domain.positions.first;
}

}  // namespace trine::detail
