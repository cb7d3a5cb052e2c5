// The argument kinds rows(x) and rows(values, offsets): one row, as a View, for each call of the
// routine.
#pragma once

#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/argument/elements.hpp>
#include <trine/core/error.hpp>
#include <trine/core/view.hpp>
#include <trine/data/part.hpp>

namespace trine {
namespace detail {

template <Intent intent, class Row>
TRINE_HD TRINE_INLINE void poison_if_checked(const Row& row, bool in_place) {
  if constexpr (checked_build && intent == Intent::Write) {
    for (Index i = 0; !in_place && i < row.size(); ++i) detail::poison(row[i]);
  }
}

// Both cursors are a RowCursor.
template <class T, int RowRank, Intent intent>
struct RowsCursor : CursorBase {
  static constexpr AccessPattern pattern{
      .streams = any_streams, .stores_compounds = intent != Intent::Read, .reorders = false};
  using Item = View<ElementFor<T, intent>, RowRank>;

  ElementFor<T, intent>* data;
  Range placed;
  Item first_row;
  Index stride;  // from row to row
  bool in_place;

  [[nodiscard]] TRINE_HD TRINE_INLINE Range span(Index row) const {
    return {row * stride, row * stride + first_row.size()};
  }
  [[nodiscard]] TRINE_HD TRINE_INLINE bool holds(Range /*span*/) const { return true; }
  [[nodiscard]] TRINE_HD TRINE_INLINE Range checked_span(Index row) const { return span(row); }
  [[nodiscard]] Index longest() const { return first_row.size(); }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item reach(const AnyPosition auto& position) const {
    return ViewAccess::copy_by_field(first_row, data + span(position.at[0]).first);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    const Item row = reach(position);
    detail::poison_if_checked<intent>(row, in_place);
    return row;
  }
};

template <class T, int Rank, Intent intent = Intent::Read>
struct Rows : ArgumentBase {
  static_assert(intent == Intent::Read || !std::is_const_v<T>,
                "Trine: out and inout need data that is not const");
  using Element = std::remove_const_t<T>;
  static constexpr int rank = 1;
  static constexpr int access_count = 1;

  Region region;

  void declare(Declaration& declaration) const {
    declaration.shape(Shape{region.extent(0)}, region.storage);
    declaration.access(region, intent, Reach::Own).strides = Strides::Nested;
  }

  // At least the size of `placed` for these rows.
  static Index placed_size(const Access& access, const Access* /*guide*/, Range rows) {
    return rows.size() * row_stride(access.region);
  }

  RowsCursor<Element, Rank - 1, intent> bind(Binder& binder) const {
    const Binding binding = binder.next();
    const Index stride = row_stride(binding.layout());
    const Index origin = binding.layout().rows().first;
    const Range rows = binding.placement.rows;
    return {{},
            binding.data<ElementFor<T, intent>>(),
            {(rows.first - origin) * stride, (rows.last - origin) * stride},
            binding.view<ElementFor<T, intent>, Rank - 1>(),
            stride,
            binding.access.in_place};
  }

  template <Intent other>
  [[nodiscard]] Rows<T, Rank, other> writing() const {
    return {{}, region};
  }

 private:
  // The stride of a lone row may be anything, and empty rows take no room.
  static Index row_stride(const Layout& layout) {
    const bool has_stride = layout.extent(0) > 1 && layout.size() > 0;
    return (has_stride ? layout.axes[0].stride : layout.hull().size()) / bytes_of<T>;
  }
};

template <class T, class Offset, Intent intent>
struct RaggedCursor : CursorBase {
  static constexpr AccessPattern pattern{
      .streams = any_streams, .stores_compounds = intent != Intent::Read, .reorders = false};
  using Row = View<ElementFor<T, intent>>;
  struct Item {
    Row row;
    bool valid;
  };

  ElementFor<T, intent>* data;
  Range placed;
  const Offset* offsets;
  Index value_count;
  Guard offsets_guard;
  DebugGuard guard;
  bool in_place;

  [[nodiscard]] TRINE_HD TRINE_INLINE Range span(Index row) const {
    return {static_cast<Index>(offsets[row]), static_cast<Index>(offsets[row + 1])};
  }

  // A piece whose rows are all empty has no values, so an empty row may lie anywhere.
  [[nodiscard]] TRINE_HD TRINE_INLINE bool holds(Range span) const {
    // Without these hints g++ takes the routine for cold code, and spills in its loops.
    if (TRINE_LIKELY(span.first <= span.last) && TRINE_LIKELY(placed.first <= span.first) &&
        TRINE_LIKELY(span.last <= placed.last))
      return true;
    return span.first == span.last && Range{0, value_count}.contains(span);
  }

  // Reports a bad row. On the GPU it then returns a negative size.
  [[nodiscard]] TRINE_HD TRINE_INLINE Range checked_span(Index row) const {
    const Range result = span(row);
    if (holds(result)) return result;
    offsets_guard.report(FaultKind::Offsets, row, value_count);
    return {0, -1};
  }
  [[nodiscard]] Index longest() const { return placed.size(); }

  // Only the GPU goes on after a bad row, which g++ does not work out.
  [[nodiscard]] TRINE_HD TRINE_INLINE Row view(Range values) const {
    const Index size = TRINE_DEVICE_PASS ? greater(values.size(), Index{0}) : values.size();
    return ViewAccess::make<1>(data + values.first, &size, &size, guard);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Row reach(const AnyPosition auto& position) const {
    return view(checked_span(position.at[0]));
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    const Range values = checked_span(position.at[0]);
    const Item item{view(values), !TRINE_DEVICE_PASS || values.size() >= 0};
    detail::poison_if_checked<intent>(item.row, in_place);
    return item;
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE bool admits(const Item& item) const { return item.valid; }

  template <int K>
  TRINE_HD TRINE_INLINE Row& give(Item& item) const {
    return item.row;
  }
};

// Its accesses are the values and then the offsets.
template <class T, class Offset, Intent intent = Intent::Read>
struct RaggedRows : ArgumentBase {
  static_assert(intent == Intent::Read || !std::is_const_v<T>,
                "Trine: out and inout need data that is not const");
  using Element = std::remove_const_t<T>;
  static constexpr int rank = 1;
  static constexpr int access_count = 2;

  Region values;
  Region offsets;

  void declare(Declaration& declaration) const {
    declaration.shape(Shape{offsets.size() - 1}, offsets.storage);
    declaration.may_fault();
    // Values that no row covers keep their contents.
    const bool keeps = intent == Intent::Write && !is_known_to_cover_all();
    Access& reached = declaration.access(values, keeps ? Intent::ReadWrite : intent, Reach::Mapped);
    reached.rows_for = values_for;
    reached.guide = declaration.next_index();
    Access& guide = declaration.access(offsets, Intent::Read, Reach::Mapped);
    guide.rows_for = offsets_for;
    guide.guides_cut = true;
  }

  static Index placed_size(const Access& access, const Access* guide, Range rows) {
    return greater(values_for(access, guide, rows).size(), Index{0});
  }

  RaggedCursor<std::remove_const_t<T>, Offset, intent> bind(Binder& binder) const {
    const Binding reached = binder.next();
    const Binding guide = binder.next();
    const Region& bound = reached.access.region;
    const Range rows = reached.placement.rows;
    return {{},
            reached.data<ElementFor<T, intent>>(),
            {rows.first - bound.rows().first, rows.last - bound.rows().first},
            guide.data<const Offset>(),
            bound.size(),
            {reached.fault, "rows"},
            reached.debug_guard(),
            reached.access.in_place};
  }

  template <Intent other>
  [[nodiscard]] RaggedRows<T, Offset, other> writing() const {
    return {{}, values, offsets};
  }

 private:
  static Index offset_at(const std::byte* base, const Region& region, Index row) {
    const std::byte* address = base + region.offset + row * region.axes[0].stride;
    return static_cast<Index>(*reinterpret_cast<const Offset*>(address));
  }

  [[nodiscard]] bool is_known_to_cover_all() const {
    return offsets.base != nullptr && !offsets.on_device && !offsets.may_be_on_device &&
           offset_at(offsets.base, offsets, 0) == 0 &&
           offset_at(offsets.base, offsets, offsets.size() - 1) == values.size();
  }

  static Range values_for(const Access& access, const Access* guide, Range piece) {
    const Range all = access.region.rows();
    if (guide->contents == nullptr) return all;
    const auto start_of = [&](Index row) {
      const Index offset = offset_at(guide->contents, guide->region, row);
      return all.first + lesser(greater(offset, Index{0}), all.size());
    };
    return {start_of(piece.first), start_of(piece.last)};
  }

  static Range offsets_for(const Access& access, const Access* /*guide*/, Range piece) {
    const Index origin = access.region.rows().first;
    return {origin + piece.first, origin + piece.last + 1};
  }
};

}  // namespace detail

// The routine receives x[i] along the first axis, as a View of one rank less.
template <detail::Data X>
auto rows(X&& x) {
  using Part = detail::PartOf<X>;
  static_assert(Part::rank > 1,
                "Trine: rows(x) needs a rank of 2 or more; see shaped(x, rows, cols)");
  return detail::Rows<typename Part::Element, Part::rank>{{}, detail::as_part(x).region};
}

// Row i is the values from offsets[i] up to offsets[i + 1].
template <detail::Data Values, detail::Data Offsets>
auto rows(Values&& values, Offsets&& offsets) {
  using Part = detail::PartOf<Values>;
  using Offset = detail::ValueOf<Offsets>;
  static_assert(Part::rank == 1 && detail::PartOf<Offsets>::rank == 1 && std::is_integral_v<Offset>,
                "Trine: rows(values, offsets) needs rank-1 values and rank-1 integer offsets");
  const detail::Region guide = detail::as_part(offsets).region;
  if (guide.size() == 0) {
    detail::fail(ErrorCode::InvalidArgument,
                 "rows: there are no offsets; there must be one more than there are rows");
  }
  return detail::RaggedRows<typename Part::Element, Offset>{
      {}, detail::as_part(values).region, guide};
}

}  // namespace trine
