// Reading and writing some positions of a sequence as one run of values.
#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/argument/position.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/tree.hpp>
#include <trine/launch/sequence.hpp>

namespace trine::detail {

// Room on the stack for values that need no default constructor.
template <class T, Index Count>
class Room {
 public:
  T* data() { return reinterpret_cast<T*>(bytes_); }

 private:
  alignas(line_alignment<T>) unsigned char bytes_[Count * sizeof(T)];
};

// What the body gives at these positions: where it lies if it can, and otherwise in `room`.
template <class Body, class T = typename Body::Value>
const T* read_values(const Body& body, Range positions, T* room) {
  constexpr bool is_line = Body::rank == 1 && !Body::strided;
  if constexpr (gives_own_elements<Body>) {
    if (is_line || body.domain.is_dense()) return detail::cursor_of<0>(body).data + positions.first;
  }
  if constexpr (!gives_own_elements<Body> || !is_line) detail::sweep(body, positions, room);
  return room;
}

template <class T>
struct AssignFrom {
  const T* values;

  template <class Target>
  TRINE_HD TRINE_INLINE void operator()(Index i, Target& target) const {
    target = detail::convert<Target>(values[i]);
  }
};

// Gives a call's output at these positions what fill(values) writes, through `room` if it must.
template <class T, class U, int Rank, Intent intent, bool Strided, class Fill>
void write_values(const ElementCursor<U, Rank, intent, Strided>& output, const Domain<Rank>& domain,
                  Range positions, T* room, const Fill& fill) {
  constexpr bool is_line = Rank == 1 && !Strided;
  if constexpr (std::is_same_v<T, U>) {
    if (is_line || domain.is_dense()) return fill(output.data + positions.first);
  }
  if constexpr (!std::is_same_v<T, U> || !is_line) {
    fill(room);
    RowMajorCursor<Rank> offsets{{}, -positions.first, {}};
    for (int axis = 0; axis < Rank; ++axis) offsets.extents[axis] = domain.extents[axis];
    using Cursors = CursorPack<RowMajorCursor<Rank>, ElementCursor<U, Rank, intent, Strided>>;
    detail::sweep(Body<void, AssignFrom<T>, Cursors, Rank>{{room}, {{{offsets}, {output}}}, domain},
                  positions);
  }
}

}  // namespace trine::detail
