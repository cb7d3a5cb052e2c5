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

// An argument's shape, with what a message says about it.
struct DeclaredShape {
  Shape shape;
  const Storage* storage = nullptr;
  int position = 0;
};

[[noreturn]] void throw_shape_mismatch(const char* verb, const DeclaredShape& first,
                                       const DeclaredShape& second);

// Collects what the arguments of one call declare.
class Declaration {
 public:
  Declaration(const char* verb, Access* accesses) : verb_(verb), accesses_(accesses) {}

  template <Argument A>
  void argument(const A& argument) {
    ++position_;
    argument.declare(*this);
  }

  // The first shape is the call's, and every other must equal it.
  void shape(const Shape& shape, const Storage* storage = nullptr) {
    if (call_.position == 0) {
      call_.shape = copy_by_field(shape);
      call_.storage = storage;
      call_.position = position_;
    } else if (!(shape == call_.shape)) {
      throw_shape_mismatch(verb_, call_, {shape, storage, position_});
    }
  }

  Access& access(const Region& region, Intent intent, Reach reach) {
    return *::new (accesses_ + count_++) Access(region, intent, reach, position_);
  }

  // In the call's list of accesses.
  [[nodiscard]] int next_index() const { return count_; }

  // The argument needs Binder::fault() even in a build that is not checked.
  void may_fault() { may_fault_ = true; }

  [[nodiscard]] const Shape& call_shape() const { return call_.shape; }
  [[nodiscard]] bool call_may_fault() const { return may_fault_; }

 private:
  const char* verb_;
  Access* accesses_;
  int count_ = 0;
  int position_ = 0;
  bool may_fault_ = checked_build;
  DeclaredShape call_;
};

// One access, as one piece of the call sees it.
struct Binding {
  const Access& access;
  const Placement& placement;
  Fault* fault;

  // The address of the region's first element. Only the placement's rows may be touched.
  template <class T>
  [[nodiscard]] T* data() const {
    const Region& region = access.region;
    return reinterpret_cast<T*>(placement.base + region.start() * region.element_bytes);
  }

  [[nodiscard]] DebugGuard debug_guard() const {
    if constexpr (checked_build) return Guard{fault, lasting_name(access.region)};
    return {};
  }

  template <class T, int Rank>
  [[nodiscard]] View<T, Rank> view() const {
    return {data<T>(), access.region.shape, access.region.parent, debug_guard()};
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
