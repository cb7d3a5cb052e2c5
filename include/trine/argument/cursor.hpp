// A cursor is an argument's side of a loop or kernel, into which it is copied. It must be a
// `Cursor`, and may have any of the abilities below.
#pragma once

#include <concepts>

#include <trine/core/config.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

// One element of a call. On a merged line the last index runs on past its extent.
template <int Rank>
struct Position {
  static constexpr int rank = Rank;

  Index at[Rank] = {};
  // These are constants in hot loops.
  bool interior = false;       // inside the box that every EdgeCursor left
  bool inner_column = false;   // inside it on the last axis, at least
  signed char inner_axes = 0;  // inside it on so many of the first axes, at least
  bool unit_strides = false;   // all data is contiguous along the last axis
};

// A cursor is given the call's positions, whose rank is never below its own.
template <class P>
concept AnyPosition = std::derived_from<P, Position<P::rank>>;
using ProbePosition = Position<max_rank>;

// For outputs that all have the same strides. The first finds the offset of the line for the rest.
template <int Rank>
struct SharedLinePosition : Position<Rank> {
  mutable Index line_offset = 0;
  mutable bool has_offset = false;
};

template <int Rank, AnyPosition P>
TRINE_HD TRINE_INLINE Position<Rank> with_rank(const P& position) {
  Position<Rank> result{{}, position.interior, position.inner_column, position.inner_axes};
  TRINE_EACH_AXIS
  for (int axis = 0; axis < Rank; ++axis) result.at[axis] = position.at[axis];
  return result;
}

template <int Rank>
struct Box {
  Range axes[Rank];
};

// What the strides of a call's data allow its loop to do.
struct Survey {
  const Index* extents;      // of the call
  int line_axis = 0;         // the axes from this one on are one line in all of the data
  bool unit_strides = true;  // as in Position
  bool crosses = false;      // whether some data runs along the last axis but one
  const Index* output_strides = nullptr;
  bool outputs_agree = true;  // whether all that have contiguous lines have those

  TRINE_INLINE void note_output(const Index* strides, int count) {
    if (output_strides == nullptr) output_strides = strides;
    for (int axis = 0; axis < count; ++axis) outputs_agree &= strides[axis] == output_strides[axis];
  }

  // Strides are in any unit, and `last` is that of the last axis.
  TRINE_INLINE void note_strides(const Index* strides, Index last, int rank) {
    for (int axis = rank - 1; axis > line_axis; --axis) {
      last *= extents[axis];
      if (extents[axis - 1] > 1 && strides[axis - 1] != last) line_axis = axis;
    }
  }
};

// The streams of a cursor whose addresses the routine picks.
inline constexpr int any_streams = 100;

// How a cursor uses memory, by which a loop picks its form.
struct AccessPattern {
  // How many sequences of addresses it reads or writes along a line, and how many it writes.
  int streams = 0;
  int written_streams = 0;
  // Whether no element reaches what another writes, so that the loop may run them as a vector.
  bool independent = true;
  // Whether one element may store several values side by side; see gcc_faults.hpp.
  bool stores_compounds = false;
  // Whether it takes the positions of a merged line.
  bool merges = true;
  // Whether an element that it reads is a struct of integers, such as a cell's list of nodes.
  bool reads_integer_structs = false;
  // Whether its stride on the last axis is known only at run time.
  bool strided = false;
  // Whether it gives the same if the axes of the call and of its data are put in another order.
  bool reorders = true;

  [[nodiscard]] constexpr bool has_many_outputs() const { return written_streams > 8; }

  // Of two cursors together.
  friend constexpr AccessPattern operator+(AccessPattern a, AccessPattern b) {
    return {a.streams + b.streams,          a.written_streams + b.written_streams,
            a.independent && b.independent, a.stores_compounds || b.stores_compounds,
            a.merges && b.merges,           a.reads_integer_structs || b.reads_integer_structs,
            a.strided || b.strided,         a.reorders && b.reorders};
  }
};

// For each element a loop calls load, and hands the routine give<0>(item) to give<arity - 1>(item).
// A GPU thread loads several items before it calls the routine on any.
template <class C>
concept Cursor = requires(const C& cursor, const ProbePosition& position, typename C::Item& item) {
  { C::pattern } -> std::convertible_to<AccessPattern>;
  { cursor.load(position) } -> std::same_as<typename C::Item>;
  requires C::arity == 0 || requires { cursor.template give<0>(item); };
};

// A Cursor that loads nothing, and gives the routine its item.
struct CursorBase {
  struct Item {};

  static constexpr int arity = 1;
  static constexpr AccessPattern pattern{};

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& /*position*/) const {
    return {};
  }
  template <int K, class AnyItem>
  TRINE_HD TRINE_INLINE AnyItem& give(AnyItem& item) const {
    return item;
  }
};

// The routine is to write through the reference that it receives.
template <class C>
concept OutputCursor = C::gives_output;

// Writes the item back after the routine. For the CPU it can also put neighbours' items in a
// Held<Count> with hold(held, slot, item), and store them with release(held, first, count).
template <class C>
concept StoringCursor = requires(const C& cursor, const ProbePosition& position,
                                 typename C::Item& item) { cursor.store(position, item); };

// Has strides to tell of.
template <class C>
concept SurveyedCursor = requires(const C& cursor, Survey& survey) { cursor.survey(survey); };

// Is faster where Position::interior is set. It shrinks the box to where it needs no edge check.
template <class C>
concept EdgeCursor = requires(const C& cursor, Range* interior) { cursor.narrow(interior); };

// Can find bad data as it loads. The GPU cannot throw, so the routine is skipped unless the cursor
// admits the item.
template <class C>
concept CheckingCursor = requires(const C& cursor, typename C::Item& item) { cursor.admits(item); };

// Gives every element the same, so under in_lanes it stays as it is. A cursor that does not must
// have a LaneForm; see lanes.hpp.
template <class C>
concept UniformCursor = C::uniform;

// Along the interior of a line its item changes only in the index at `column_of`, if it has one.
template <class C>
concept ColumnCursor = requires(typename C::Item& item) { C::column_of(item); };
template <class C>
concept SteppingCursor = ColumnCursor<C> || C::is_constant;

enum class AddressUse {
  Leading,  // of a neighbour that this position is the first to read
  Input,    // of the position's own element, which is read in order
  Output,   // of its own element, which is only written
};

// Calls visit(address, step) for what it uses in that way, so that a loop can prefetch and align.
// The step is in bytes, to the next element of the line.
template <class C>
concept AddressCursor =
    requires(const C& cursor, const ProbePosition& position, void (*visit)(const void*, Index)) {
      cursor.template visit_address<AddressUse::Input>(position, visit);
    };

// Gives a row as a View: `span` says where a row lies, in elements from `data`, and `reach` is
// `load` without TRINE_CHECKED's poison. The piece may touch `placed`.
template <class C>
concept RowCursor =
    requires(const C& cursor, const ProbePosition& position, Index row, Range span) {
      { cursor.span(row) } -> std::same_as<Range>;
      { cursor.checked_span(row) } -> std::same_as<Range>;  // reports one that it does not hold
      { cursor.holds(span) } -> std::same_as<bool>;
      { cursor.longest() } -> std::same_as<Index>;  // a bound on any row's size
      cursor.reach(position);
      cursor.data;
      cursor.placed;
    };

}  // namespace trine::detail
