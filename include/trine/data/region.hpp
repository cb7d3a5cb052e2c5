// What a call reads and writes, with the types erased.
#pragma once

#include <cstddef>

#include <trine/core/layout.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/type_info.hpp>

namespace trine::detail {

class Storage;

struct Piece;
struct StridedCopy;

// Queues the copy on the piece's stream.
using DeviceCopier = void (*)(Piece& piece, const StridedCopy& copy);

// Some elements in an Array, in the user's host memory or behind the user's device pointer. No
// element lies before the base.
struct Region : Layout {
  Storage* storage = nullptr;         // set for an Array
  std::byte* base = nullptr;          // set otherwise
  const ElementType* type = nullptr;  // set wherever a call may write
  DeviceCopier copier = nullptr;      // set if a file that nvcc compiled made it `strided`
  bool on_device = false;             // whether `base` is a device pointer
  bool may_be_on_device = false;      // whether the GPU mode is to find that out
  bool strided = false;               // false for a box in a contiguous parent
  bool read_only = false;

  Region() = default;
  // All of an array.
  TRINE_INLINE Region(Index bytes_each, const Index* extents, int axis_count)
      : Layout(bytes_each, extents, axis_count) {}
  TRINE_INLINE Region(Index bytes_each, const Shape& all)
      : Layout(bytes_each, all.extents, all.rank) {}

  // Field by field, as a Layout is.
  TRINE_INLINE Region(const Region& other)
      : Layout(other),
        storage(other.storage),
        base(other.base),
        type(other.type),
        copier(other.copier),
        on_device(other.on_device),
        may_be_on_device(other.may_be_on_device),
        strided(other.strided),
        read_only(other.read_only) {}
  Region& operator=(const Region&) = default;
  ~Region() = default;
};

template <class T>
TRINE_INLINE Region region_of_all(const Index* extents, int rank) {
  Region region(static_cast<Index>(sizeof(T)), extents, rank);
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
  // If the region lacks them, the call runs on a packed copy.
  Strides strides = Strides::Lines;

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

// Where a piece finds an access. Offsets count from `base`, though only the `rows` of the parent
// are there.
struct Placement {
  std::byte* base = nullptr;
  Range rows;
  const Layout* packed = nullptr;  // takes the place of the region's layout, if it is set

  [[nodiscard]] TRINE_INLINE const Layout& layout_of(const Access& access) const {
    return packed != nullptr ? *packed : access.region;
  }
};

}  // namespace trine::detail
