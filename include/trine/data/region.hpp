// What a call reads and writes, with the types erased.
#pragma once

#include <cstddef>

#include <trine/core/shape.hpp>
#include <trine/core/type_info.hpp>

namespace trine::detail {

class Storage;

// A block copy of freshly stored fields stalls. Such stalls can double a small call's time.
TRINE_INLINE Shape copy_by_field(const Shape& shape) {
  Shape result{shape.extents[0], shape.extents[1], shape.extents[2]};
  result.rank = shape.rank;
  return result;
}

// A box of elements in an Array, in the user's host memory or behind the user's device pointer.
struct Region {
  Storage* storage = nullptr;  // set for an Array
  std::byte* base = nullptr;   // set otherwise
  bool on_device = false;      // whether `base` is a device pointer
  Index element_bytes = 1;
  const ElementType* type = nullptr;  // set wherever a call may write
  Index offset = 0;                   // elements from the base to the parent's first
  Shape parent;
  Shape shape;
  Index origin[max_rank] = {};  // the box's first element, in the parent

  Region() = default;
  // All of an array.
  TRINE_INLINE explicit Region(Index bytes_each, const Shape& all)
      : element_bytes(bytes_each), parent(copy_by_field(all)), shape(copy_by_field(all)) {}

  // Field by field, for the same reason.
  TRINE_INLINE Region(const Region& other)
      : storage(other.storage),
        base(other.base),
        on_device(other.on_device),
        element_bytes(other.element_bytes),
        type(other.type),
        offset(other.offset),
        parent(copy_by_field(other.parent)),
        shape(copy_by_field(other.shape)),
        origin{other.origin[0], other.origin[1], other.origin[2]} {}
  Region& operator=(const Region&) = default;
  ~Region() = default;

  [[nodiscard]] Range rows() const { return {origin[0], origin[0] + shape.extent(0)}; }

  // Elements from the base to the box's first.
  [[nodiscard]] Index start() const {
    return offset + (origin[0] * parent.extent(1) + origin[1]) * parent.extent(2) + origin[2];
  }

  [[nodiscard]] bool contiguous() const {
    return shape.extent(1) == parent.extent(1) && shape.extent(2) == parent.extent(2);
  }
};

template <class T>
TRINE_INLINE Region region_of_all(const Shape& shape) {
  Region region(static_cast<Index>(sizeof(T)), shape);
  region.type = &element_type<T>;
  return region;
}

// These throw if the request does not fit the region.
Region slice_region(const Region& region, const Index* first, const Index* counts, int axes);
Region reshape_region(const Region& region, const Shape& shape);

// Names the region in a Fault.
const char* lasting_name(const Region& region);

// A Write access assigns every element that it reaches, so nothing is uploaded for it.
enum class Intent { Read, Write, ReadWrite };

enum class Reach {
  Own,      // row r of the call reaches row r of the region, and no other element's share
  Mapped,   // Access::rows_for tells
  Whole,    // every piece of the call reaches all of the region
  Outcome,  // receives the result of the call as a whole; see Job::conclude
};

struct Access {
  Access() = default;
  TRINE_INLINE Access(const Region& reached, Intent with, Reach how, int argument)
      : region(reached), intent(with), reach(how), position(argument) {}

  Region region;
  Intent intent = Intent::Read;
  Reach reach = Reach::Own;
  int position = 0;  // of the argument, from 1, for messages

  // For Mapped: the rows of the parent that a piece of the call reaches. The result is clipped to
  // the region. It must not shrink as the piece grows.
  Range (*rows_for)(const Access& access, const Access* guide, Range piece) = nullptr;
  Index parameters[3] = {};  // for rows_for

  // Set if this is another access's guide. The planner then points `contents` at the base of a host
  // copy before it cuts the call. While `contents` is null the call is uncut, and rows_for must
  // answer with all rows.
  bool guides_cut = false;
  const std::byte* contents = nullptr;

  // The index, in the call's list, of the access whose contents rows_for reads; or -1. No two
  // elements of the call reach the same row of a guided access.
  int guide = -1;

  // Set by the planner if another access of the call reads the very elements that this one writes.
  bool in_place = false;
  // Set by TRINE_COMPARE, so that an element which the routine skips keeps what was put there.
  bool prefilled = false;

  [[nodiscard]] bool is_guided() const { return guide >= 0; }
  [[nodiscard]] bool reads() const { return intent != Intent::Write; }
  [[nodiscard]] bool writes() const { return intent != Intent::Read; }
};

// Where a piece finds an access. Element `k` of Region::start's numbering is at base + k, though
// only the `rows` of the parent are there.
struct Placement {
  std::byte* base = nullptr;
  Range rows;
};

}  // namespace trine::detail
