// What an argument kind provides. A new kind is one file with two types:
//
// The argument, derived from ArgumentBase, lives on the host for the length of the call:
//   void declare(Declaration&) const;  its shape, if it has one, and its `access_count` accesses
//   Cursor bind(Binder&) const;        takes one Binding for each access, in the same order
//   template <Intent> auto writing() const;  only if it may stand inside out() or inout()
//
// The cursor is described in cursor.hpp.
#pragma once

#include <concepts>
#include <new>
#include <type_traits>

#include <trine/argument/cursor.hpp>
#include <trine/core/guard.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/view.hpp>
#include <trine/data/part.hpp>
#include <trine/data/region.hpp>

namespace trine::detail {

struct ArgumentBase {
  using Element = void;           // the type of its data or value, or a TypeList of several
  static constexpr int rank = 0;  // of the shape that it gives the call; 0 for none
  static constexpr int access_count = 0;
};

template <class X>
concept Argument = std::derived_from<std::remove_cvref_t<X>, ArgumentBase>;

// What a call is named by.
struct Verb {
  const char* name;
  const char* routine_type;  // the routine_name of its routine, if it has one

  TRINE_INLINE Verb(const char* verb, const char* routine = nullptr)
      : name(verb), routine_type(routine) {}
};

// Collects what the arguments of one call declare.
class Declaration {
 public:
  // Sets the shape, which must be a default one, to the call's.
  Declaration(Verb verb, Access* accesses, Shape& shape)
      : verb_(verb), accesses_(accesses), shape_(shape) {}

  template <Argument A>
  void argument(const A& argument) {
    ++position_;
    argument.declare(*this);
  }

  // The first shape is the call's, and every other must equal it.
  void shape(const Shape& shape, const Storage* storage = nullptr) {
    if (takes_first_shape(shape.rank, storage)) {
      for (int axis = 0; axis < shape.rank; ++axis) shape_.extents[axis] = shape.extent(axis);
    } else if (!(shape == shape_)) {
      refuse_shape(shape, storage);
    }
  }

  TRINE_INLINE void shape(const Region& region) {
    if (takes_first_shape(region.rank, region.storage)) {
      for (int axis = 0; axis < region.rank; ++axis)
        shape_.extents[axis] = region.axes[axis].extent;
    } else if (!region.has_shape(shape_)) {
      refuse_shape(region.shape(), region.storage);
    }
  }

  Access& access(const Region& region, Intent intent, Reach reach) {
    has_strided_data_ = has_strided_data_ || region.strided;
    return *::new (accesses_ + count_++) Access(region, intent, reach, position_);
  }

  // In the call's list of accesses.
  [[nodiscard]] int next_index() const { return count_; }

  // The argument needs Binder::fault() even in a build that is not checked.
  void may_fault() { may_fault_ = true; }

  [[nodiscard]] bool call_may_fault() const { return may_fault_; }
  [[nodiscard]] bool has_strided_data() const { return has_strided_data_; }

 private:
  TRINE_INLINE bool takes_first_shape(int rank, const Storage* storage) {
    if (first_position_ != 0) return false;
    shape_.rank = rank;
    first_storage_ = storage;
    first_position_ = position_;
    return true;
  }

  [[noreturn]] void refuse_shape(const Shape& shape, const Storage* storage) const;

  Verb verb_;
  Access* accesses_;
  Shape& shape_;
  // Of the argument that gave the shape.
  const Storage* first_storage_ = nullptr;
  int first_position_ = 0;
  int count_ = 0;
  int position_ = 0;
  bool may_fault_ = checked_build;
  bool has_strided_data_ = false;
};

// One access, as one piece of the call sees it.
struct Binding {
  const Access& access;
  const Placement& placement;
  Fault* fault;

  [[nodiscard]] TRINE_INLINE const Layout& layout() const { return placement.layout_of(access); }

  // The address of the region's first element. Only the placement's rows may be touched.
  template <class T>
  [[nodiscard]] T* data() const {
    return reinterpret_cast<T*>(placement.base + layout().offset);
  }

  // In elements, for data that has Strides::Lines.
  template <class T>
  [[nodiscard]] TRINE_INLINE Index stride(int axis) const {
    return layout().axes[axis].stride / bytes_of<T>;
  }

  [[nodiscard]] DebugGuard debug_guard() const {
    if constexpr (checked_build) return Guard{fault, lasting_name(access.region)};
    return {};
  }

  // Of the first element on the axes that come before the last `Rank`.
  template <class T, int Rank>
  [[nodiscard]] View<T, Rank> view() const {
    const int skipped = layout().rank - Rank;
    Index extents[Rank];
    Index strides[Rank];
    for (int axis = 0; axis < Rank; ++axis) {
      extents[axis] = layout().axes[skipped + axis].extent;
      strides[axis] = stride<T>(skipped + axis);
    }
    return ViewAccess::make<Rank>(data<T>(), extents, strides, debug_guard());
  }
};

class Binder {
 public:
  Binder(const Shape& shape, const Access* accesses, const Placement* placements, Fault* fault)
      : shape_(shape), accesses_(accesses), placements_(placements), fault_(fault) {}

  Binding next() { return {*accesses_++, *placements_++, fault_}; }
  [[nodiscard]] Fault* fault() const { return fault_; }
  [[nodiscard]] const Shape& call_shape() const { return shape_; }

 private:
  const Shape& shape_;
  const Access* accesses_;
  const Placement* placements_;
  Fault* fault_;
};

template <Argument A>
using CursorOf = decltype(std::declval<const A&>().bind(std::declval<Binder&>()));

// The element type that an access with this intent hands out.
template <class T, Intent intent>
using ElementFor = std::conditional_t<intent == Intent::Read, const T, T>;

}  // namespace trine::detail
