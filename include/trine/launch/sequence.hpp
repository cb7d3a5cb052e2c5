// An element-wise argument as a row-major sequence, for verbs that read and write in separate
// steps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <trine/argument/elements.hpp>
#include <trine/argument/indices.hpp>
#include <trine/argument/position.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/tree.hpp>

namespace trine::detail {

// Whether an argument gives one value for each position, and writes nothing.
template <class A>
inline constexpr bool is_sequence = std::is_same_v<A, Indices<1>>;
template <class T, int Rank>
inline constexpr bool is_sequence<Elements<T, Rank, Intent::Read>> = true;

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
    return sequence.region.shape;
  }
}

// The cursor of argument I, from a body over all the arguments of a call.
template <std::size_t I, class Operands>
auto cursor_of(const Operands& operands) {
  return member<I>(operands.cursors.cursors);
}

// A body over argument I alone. `routine` comes from on_host or on_device.
template <std::size_t I, class Result, class Routine, class Operands>
auto body_over(const Routine& routine, const Operands& operands) {
  using Cursors = CursorGroup<decltype(cursor_of<I>(operands))>;
  return Body<Result, Routine, Cursors, Operands::rank>{
      routine, {{{cursor_of<I>(operands)}}}, operands.domain};
}

// Where the piece's elements start in argument I, which must be contiguous.
template <std::size_t I, class Operands>
auto* own_elements(const Operands& operands) {
  return cursor_of<I>(operands).data + operands.domain.positions.first;
}

// Room on the stack for values that need no default constructor.
template <class T, Index Count>
class Room {
 public:
  T* data() { return reinterpret_cast<T*>(bytes_); }

 private:
  alignas(greater(alignof(T), std::size_t{64})) unsigned char bytes_[Count * sizeof(T)];
};

// What the body gives at these positions: where it lies if it can, and otherwise in `room`.
template <class Body, class T = typename Body::Value>
const T* read_values(const Body& body, Range positions, T* room) {
  if constexpr (gives_own_elements<Body>) {
    if (Body::rank == 1 || body.domain.flat) {
      return cursor_of<0>(body).data + positions.first;
    }
  }
  if constexpr (!gives_own_elements<Body> || Body::rank > 1) sweep(body, positions, room);
  return room;
}

template <class T>
struct AssignFrom {
  const T* values;

  template <class Target>
  TRINE_HD TRINE_INLINE void operator()(Index i, Target& target) const {
    target = convert<Target>(values[i]);
  }
};

// Gives a call's output at these positions what fill(values) writes, through `room` if it must.
template <class T, class U, int Rank, Intent intent, class Fill>
void write_values(const ElementCursor<U, Rank, intent>& output, const Domain<Rank>& domain,
                  Range positions, T* room, const Fill& fill) {
  if constexpr (std::is_same_v<T, U>) {
    if (Rank == 1 || domain.flat) return fill(output.data + positions.first);
  }
  if constexpr (!std::is_same_v<T, U> || Rank > 1) {
    fill(room);
    RowMajorCursor<Rank> offsets{{}, -positions.first, {}};
    for (int axis = 0; axis < Rank; ++axis) offsets.shape.extents[axis] = domain.extents[axis];
    using Cursors = CursorGroup<RowMajorCursor<Rank>, ElementCursor<U, Rank, intent>>;
    sweep(Body<void, AssignFrom<T>, Cursors, Rank>{{room}, {{{offsets}, {output}}}, domain},
          positions);
  }
}

}  // namespace trine::detail
