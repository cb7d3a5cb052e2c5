// The `block` that a routine of for_each_block receives. A backend's Team does the work:
//   Slots<T>, fill                      a value for each thread, by its number
//   phase, stepped_phase                call a body for each thread of a box
//   reduce, scan, broadcast, any, ballot  call a function for each thread that takes part, as a
//                                       phase does, and combine what it returns
// Reductions and scans follow order/tree.hpp over the threads of the box, in row-major order.
#pragma once

#include <concepts>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/guard.hpp>
#include <trine/launch/block_grid.hpp>
#include <trine/launch/cpu/block.hpp>
#include <trine/order/accumulator.hpp>
#if TRINE_NVCC
#include <trine/launch/gpu/block.cuh>
#endif

namespace trine::detail {

#if TRINE_DEVICE_PASS
template <class Threads>
using Team = CudaTeam<Threads>;
#else
template <class Threads>
using Team = CpuTeam<Threads>;
#endif

template <class T>
concept ThreadValue = std::is_trivially_copyable_v<T> && std::default_initializable<T>;

template <class Threads, class... Coordinates>
concept CoordinatesOf =
    sizeof...(Coordinates) == Threads::rank && (std::integral<Coordinates> && ...);

// Under TRINE_CHECKED, which thread is running.
struct BlockTurn {
  int thread = -1;  // between phases
  DebugGuard guard;
};

// A value for each thread, which that thread alone may touch: on the GPU it is a register.
template <ThreadValue T, class Threads>
class PerThread {
 public:
  TRINE_HD TRINE_INLINE PerThread(const BlockTurn& turn, const T& value)
      : turn_(checked_build ? &turn : nullptr) {
    Team<Threads>::fill(slots_, value);
  }

  template <class... Coordinates>
    requires CoordinatesOf<Threads, Coordinates...>
  TRINE_HD TRINE_INLINE T& operator()(Coordinates... at) {
    return slots_[number({{static_cast<int>(at)...}})];
  }

  template <class... Coordinates>
    requires CoordinatesOf<Threads, Coordinates...>
  TRINE_HD TRINE_INLINE const T& operator()(Coordinates... at) const {
    return slots_[number({{static_cast<int>(at)...}})];
  }

 private:
  template <class>
  friend class ThreadBlock;

  [[nodiscard]] TRINE_HD TRINE_INLINE int number(Thread thread) const {
    const int wanted = Threads::number(thread);
    if constexpr (checked_build) {
      if (turn_->thread < 0 || wanted != turn_->thread) {
        turn_->guard.report(FaultKind::Thread, wanted, turn_->thread);
      }
    }
    return wanted;
  }

  typename Team<Threads>::template Slots<T> slots_;
  const BlockTurn* turn_;
};

// A phase takes a function of a thread's coordinates. So does a collective, and a PerThread is one.
// Collectives leave out the threads that have no element.
template <class Threads>
class ThreadBlock {
  template <class F>
  using ValueFrom = decltype(Threads::call(std::declval<const F&>(), Thread{}));

 public:
  TRINE_HD TRINE_INLINE ThreadBlock(const BlockBounds& bounds, DebugGuard guard)
      : bounds_(bounds), turn_{-1, guard} {}
  ThreadBlock(const ThreadBlock&) = delete;
  ThreadBlock& operator=(const ThreadBlock&) = delete;

  // The call's coordinate of the block's first element.
  [[nodiscard]] TRINE_HD TRINE_INLINE Index origin(int axis) const { return bounds_.origin[axis]; }

  // How many blocks come before this one along the axis.
  [[nodiscard]] TRINE_HD TRINE_INLINE Index index(int axis) const {
    return origin(axis) / Threads::extent(axis);
  }

  // How many threads along the axis have an element.
  [[nodiscard]] TRINE_HD TRINE_INLINE int extent(int axis) const { return bounds_.extents[axis]; }

  // A phase of the threads that have an element.
  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE void each(const F& body) const {
    Team<Threads>::phase(bounds_, in_turn(body));
  }

  // The same, where each thread calls body(coordinates..., step) for step 0 to steps - 1.
  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE void each(int steps, const F& body) const {
    Team<Threads>::stepped_phase(bounds_, steps, in_turn(body));
  }

  // A phase of all threads, also those beyond the edge of the call.
  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE void each_padded(const F& body) const {
    Team<Threads>::phase(Threads::full(), in_turn(body));
  }

  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE void each_padded(int steps, const F& body) const {
    Team<Threads>::stepped_phase(Threads::full(), steps, in_turn(body));
  }

  // A phase of the first thread alone, which calls body().
  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE void once(const F& body) const {
    Team<Threads>::phase({}, in_turn([&](auto... /*zeros*/) { body(); }));
  }

  template <ThreadValue T>
  [[nodiscard]] TRINE_HD TRINE_INLINE PerThread<T, Threads> per_thread(const T& initial) const {
    return {turn_, initial};
  }

  template <class Op, class F, ThreadValue T = ValueFrom<F>>
  [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE T reduce(const Op& op, const F& values) const {
    return detail::convert<T>(
        Team<Threads>::template reduce<Accumulator<Op, T>>(bounds_, op, in_turn(values)));
  }

  template <class Op, class F, ThreadValue T = ValueFrom<F>>
  [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE auto inclusive_scan(const Op& op,
                                                                 const F& values) const {
    return scan<false>(op, T{}, values);
  }

  // Accumulates in the type of `initial`.
  template <class Op, ThreadValue T, class F>
  [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE auto exclusive_scan(const Op& op, const T& initial,
                                                                 const F& values) const {
    return scan<true>(op, initial, values);
  }

  template <class Op, ThreadValue T, class F>
    requires Narrows<T, Op, ValueFrom<F>>
  TRINE_START_VALUE_NARROWS [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE auto exclusive_scan(
      const Op& op, const T& initial, const F& values) const {
    return scan<true>(op, initial, values);
  }

  // The value of the thread at these coordinates, which need not have an element.
  template <class F, class... Coordinates, ThreadValue T = ValueFrom<F>>
    requires CoordinatesOf<Threads, Coordinates...>
  [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE T broadcast(const F& values, Coordinates... at) const {
    const Thread source{{static_cast<int>(at)...}};
    for (int axis = 0; axis < Threads::rank; ++axis) {
      if (!turn_.guard.admits(source.at[axis], Threads::extent(axis))) return T{};
    }
    return Team<Threads>::template broadcast<T>(source, in_turn(values));
  }

  template <class F>
  [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE bool any(const F& flags) const {
    return Team<Threads>::any(bounds_, in_turn(flags));
  }

  template <class F>
  [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE bool all(const F& flags) const {
    return !any([&](auto... at) { return !flags(at...); });
  }

  template <class F>
  [[nodiscard]] TRINE_HD TRINE_CALLS_ROUTINE Ballot<Threads::threads> ballot(const F& flags) const {
    return Team<Threads>::ballot(bounds_, in_turn(flags));
  }

 private:
  // Makes a function of coordinates one of a Thread, and notes whose turn it is while it runs.
  template <class F>
  struct InTurn {
    const F& function;
    BlockTurn& turn;

    struct Scope {
      BlockTurn& turn;
      TRINE_HD TRINE_INLINE ~Scope() { turn.thread = -1; }
    };

    template <class... Rest>
    TRINE_HD TRINE_CALLS_ROUTINE auto operator()(Thread thread, Rest... rest) const {
      if constexpr (checked_build) {
        turn.thread = Threads::number(thread);
        const Scope scope{turn};
        return Threads::call(function, thread, rest...);
      } else {
        return Threads::call(function, thread, rest...);
      }
    }
  };

  template <class F>
  TRINE_HD TRINE_INLINE InTurn<F> in_turn(const F& function) const {
    return {function, turn_};
  }

  template <bool Exclusive, class Op, class T, class F>
  TRINE_HD TRINE_CALLS_ROUTINE PerThread<T, Threads> scan(const Op& op, const T& initial,
                                                          const F& values) const {
    PerThread<T, Threads> result(turn_, initial);
    Team<Threads>::template scan<Exclusive>(bounds_, op,
                                            detail::converted<Accumulator<Op, T>>(initial),
                                            in_turn(values), result.slots_);
    return result;
  }

  BlockBounds bounds_;
  mutable BlockTurn turn_;
};

}  // namespace trine::detail
