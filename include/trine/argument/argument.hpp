// What an argument kind provides. A new kind is one file with two types:
//
// The argument, derived from ArgumentBase, lives on the host for the length of the call:
//   void declare(Declaration&) const;  its shape, if it has one, and its `access_count` accesses
//   Cursor bind(Binder&) const;        takes one Binding for each access, in the same order
//   template <Intent> auto writing() const;  only if it may stand inside out() or inout()
//
// The cursor, derived from CursorBase, is copied into the loop or the kernel. For each element:
//   Item load(const Position&) const;
//   template <int K> decltype(auto) give(Item&) const;  what the routine receives, K < arity
//   void store(const Position&, const Item&) const;
// A GPU thread loads several items before it calls the routine on them, and stores them last.
#pragma once

#include <concepts>
#include <new>
#include <type_traits>

#include <trine/core/guard.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/view.hpp>
#include <trine/data/part.hpp>
#include <trine/data/region.hpp>

namespace trine::detail {

// One element of a call. Axes beyond the call's rank are 0.
struct Position {
  Index at[max_rank] = {};
  bool interior = false;      // inside the box that CursorBase::narrow left; constant in hot loops
  bool inner_line = false;    // inside it on all axes but the last, at least
  bool inner_column = false;  // inside it on the last axis, at least
};

struct Box {
  Range axes[max_rank];
};

struct CursorBase {
  struct Item {};

  // How many values the routine receives.
  static constexpr int arity = 1;
  // Whether the routine is to write through the reference that it receives.
  static constexpr bool gives_output = false;
  // Whether, when contiguous(), it takes a row-major position given on the last axis alone.
  static constexpr bool flattens = true;
  // How many sequences of addresses it reads or writes along a line, and how many it writes.
  static constexpr int streams = 0;
  static constexpr int written_streams = 0;
  // For a cursor whose addresses the routine picks.
  static constexpr int any_streams = 100;
  // Whether no element reaches what another writes, so that the loop may run them as a vector.
  static constexpr bool independent = true;
  // Whether one element may store several values side by side; see gcc_faults.hpp.
  static constexpr bool stores_compounds = false;
  // Whether it is faster where Position::interior is set.
  static constexpr bool has_edges = false;
  // Whether load can find bad data on the GPU. The routine is then skipped unless admits(item).
  static constexpr bool may_refuse = false;

  [[nodiscard]] bool contiguous() const { return true; }
  // Shrinks the box to the positions that need no edge check.
  void narrow(Box& /*interior*/) const {}
  // Visits the address of an element that the position is the first to read, for a prefetch.
  template <class Visit>
  TRINE_HD TRINE_INLINE void visit_leading(const Position& /*position*/,
                                           const Visit& /*visit*/) const {}

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const Position& /*position*/) const { return {}; }
  template <int K, class AnyItem>
  TRINE_HD TRINE_INLINE AnyItem& give(AnyItem& item) const {
    return item;
  }
  template <class AnyItem>
  [[nodiscard]] TRINE_HD TRINE_INLINE bool admits(const AnyItem& /*item*/) const {
    return true;
  }
  template <class AnyItem>
  TRINE_HD TRINE_INLINE void store(const Position& /*position*/, const AnyItem& /*item*/) const {}

  // A cursor that stores can instead hold `Count` neighbours' items, to release them together.
  template <int Count>
  struct Held {};
  template <class AnyHeld, class AnyItem>
  TRINE_INLINE void hold(AnyHeld& /*held*/, Index /*slot*/, const AnyItem& /*item*/) const {}
  template <class AnyHeld>
  TRINE_INLINE void release(const AnyHeld& /*held*/, const Position& /*first*/,
                            Index /*count*/) const {}

  // Calls the function with the address of each element that is read here, and read in order.
  template <class F>
  TRINE_INLINE void visit_inputs(const Position& /*position*/, const F& /*function*/) const {}
  // The same for each that is only written.
  template <class F>
  TRINE_INLINE void visit_outputs(const Position& /*position*/, const F& /*function*/) const {}
};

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
  Declaration(const char* verb, Access* accesses) : verb_(verb), next_(accesses) {}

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
    return *::new (next_++) Access(region, intent, reach, position_);
  }

  // The argument needs Binder::fault() even in a build that is not checked.
  void may_fault() { may_fault_ = true; }

  [[nodiscard]] const Shape& call_shape() const { return call_.shape; }
  [[nodiscard]] bool call_may_fault() const { return may_fault_; }

 private:
  const char* verb_;
  Access* next_;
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
