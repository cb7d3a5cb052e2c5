// A block on the CPU: one core runs it, and a phase is a loop over its threads.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <trine/core/cpu_target.hpp>
#include <trine/launch/block_grid.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/threads.hpp>
#include <trine/math/number.hpp>

namespace trine::detail {

// The members are TRINE_HD only because routines are. jobs/thread_block.hpp says what each must do.
template <class Threads>
class CpuTeam {
 public:
  template <class T>
  struct Slots {
    alignas(line_alignment<T>) T values[Threads::threads];

    TRINE_HD TRINE_INLINE T& operator[](int thread) { return values[thread]; }
    TRINE_HD TRINE_INLINE const T& operator[](int thread) const { return values[thread]; }
  };

  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE static void phase(const BlockBounds& box, const F& body) {
    for_each_line(box, [&](Thread first) { run_line(box, first, body); });
  }

  // The loop over threads is innermost, so it vectorises with any compiler.
  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE static void stepped_phase(const BlockBounds& box, int steps,
                                                         const F& body) {
    constexpr int together = cpu_tuning::unrolled_steps;
    // Neighbouring lines often load the same values, so two go together. An odd count is an edge.
    constexpr int lines =
        Threads::rank > 1 && Threads::extent(0) % 2 == 0 && !checked_build ? 2 : 1;
    BlockBounds leaders = box;
    leaders.extents[0] /= lines;
    int step = 0;
    for (; box.extents[0] % lines == 0 && steps - step >= together; step += together) {
      phase(leaders, [&](Thread thread) {
        thread.at[0] *= lines;
        take_steps(body, thread, step, std::make_integer_sequence<int, together>{});
        if constexpr (lines == 2) {
          ++thread.at[0];
          take_steps(body, thread, step, std::make_integer_sequence<int, together>{});
        }
      });
    }
    for (; step < steps; ++step) phase(box, [&](Thread thread) { body(thread, step); });
  }

  template <class T>
  TRINE_HD TRINE_INLINE static void fill(Slots<T>& slots, const T& value) {
    for (T& slot : slots.values) slot = value;
  }

  template <class T, class Op, class F>
  TRINE_HD TRINE_CALLS_ROUTINE static T reduce(const BlockBounds& box, const Op& op,
                                               const F& value) {
    Slots<T> leaves, spare;
    T* nodes = leaves.values;
    for (int count = gather(box, value, leaves); count > 1; count = (count + 1) / 2) {
      T* const above = nodes == leaves.values ? spare.values : leaves.values;
      for (int i = 0; i < count / 2; ++i) above[i] = op(nodes[2 * i], nodes[2 * i + 1]);
      if (count % 2 != 0) above[count / 2] = nodes[count - 1];
      nodes = above;
    }
    return nodes[0];
  }

  template <bool Exclusive, class T, class Op, class F, class Result>
  TRINE_HD TRINE_CALLS_ROUTINE static void scan(const BlockBounds& box, const Op& op,
                                                const T& initial, const F& value,
                                                Slots<Result>& result) {
    Slots<T> prefixes;
    scan_from<1>(op, gather(box, value, prefixes), prefixes);
    phase(box, [&](Thread thread) {
      const int i = thread.number_in(box.extents);
      Result& slot = result[Threads::number(thread)];
      if constexpr (Exclusive) {
        slot = detail::convert<Result>(i == 0 ? initial
                                              : static_cast<T>(op(initial, prefixes[i - 1])));
      } else {
        slot = detail::convert<Result>(prefixes[i]);
      }
    });
  }

  template <class T, class F>
  TRINE_HD TRINE_CALLS_ROUTINE static T broadcast(Thread source, const F& value) {
    return value(source);
  }

  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE static bool any(const BlockBounds& box, const F& flag) {
    int found = 0;
    phase(box, [&](Thread thread) { found |= flag(thread) ? 1 : 0; });
    return found != 0;
  }

  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE static Ballot<Threads::threads> ballot(const BlockBounds& box,
                                                                      const F& flag) {
    Ballot<Threads::threads> result{};
    std::uint32_t bits[32 * result.word_count] = {};
    phase(box, [&](Thread thread) { bits[Threads::number(thread)] = flag(thread) ? 1 : 0; });
    for (int word = 0; word < result.word_count; ++word) {
      for (int bit = 0; bit < 32; ++bit) result.words[word] |= bits[32 * word + bit] << bit;
    }
    return result;
  }

 private:
  static constexpr int last_axis = Threads::rank - 1;

  // Under TRINE_CHECKED threads run backwards, so that a phase that depends on their order shows.
  TRINE_HD TRINE_INLINE static int in_order(int i, int count) {
    return checked_build ? count - 1 - i : i;
  }

  // Visits the first thread of each line along the last axis.
  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE static void for_each_line(const BlockBounds& box, const F& visit) {
    const int planes = last_axis > 0 ? box.extents[0] : 1;
    const int lines = last_axis > 1 ? box.extents[1] : 1;
    for (int i = 0; i < planes; ++i) {
      for (int j = 0; j < lines; ++j) visit(Thread{{in_order(i, planes), in_order(j, lines)}});
    }
  }

  // The compiler is left to prove that threads are independent. Told so, g++ would share a body's
  // local arrays between lanes.
  template <class F>
  TRINE_HD TRINE_CALLS_ROUTINE static void run_line(const BlockBounds& box, Thread first,
                                                    const F& body) {
    const int width = detail::lesser(box.extents[last_axis], Threads::extent(last_axis));
    for (int k = 0; k < width; ++k) {
      Thread thread = first;
      thread.at[last_axis] = in_order(k, width);
      body(thread);
    }
  }

  template <class F, int... K>
  TRINE_HD TRINE_CALLS_ROUTINE static void take_steps(const F& body, Thread thread, int first,
                                                      std::integer_sequence<int, K...> /*steps*/) {
    (body(thread, first + K), ...);
  }

  // Each level puts a left half's node before the prefixes of the right half. With `Half` a
  // constant the short loops of the low levels unroll.
  template <int Half, class T, class Op>
  TRINE_HD TRINE_CALLS_ROUTINE static void scan_from(const Op& op, int count, Slots<T>& prefixes) {
    if constexpr (Half < Threads::threads) {
      const auto extend = [&](int right, int size) {
        const T left = prefixes[right - 1];
        for (int i = 0; i < size; ++i) prefixes[right + i] = op(left, prefixes[right + i]);
      };
      int right = Half;
      for (; right + Half <= count; right += 2 * Half) extend(right, Half);
      if (right < count) extend(right, count - right);
      scan_from<2 * Half>(op, count, prefixes);
    }
  }

  // Packs the values of the box's threads in row-major order, and returns their count.
  template <class T, class F>
  TRINE_HD TRINE_CALLS_ROUTINE static int gather(const BlockBounds& box, const F& value,
                                                 Slots<T>& packed) {
    // The compiler's warnings cannot tell that the count is from 1 to the number of threads.
    packed[0] = T{};
    phase(box, [&](Thread thread) {
      packed[thread.number_in(box.extents)] = detail::convert<T>(value(thread));
    });
    return detail::lesser(box.size(), Threads::threads);
  }
};

template <class Body>
TRINE_CALLS_ROUTINE void run_blocks_in(typename Body::Shared& shared, const Body& body,
                                       Range blocks) {
  using Local =
      std::conditional_t<sizeof(Body) <= cpu_tuning::most_copied_bytes, const Body, const Body&>;
  Local local = body;
  for (Index number = blocks.first; number < blocks.last; ++number) {
    local(local.grid.locate(number), shared);
  }
}

// Runs the body on these blocks, in order, on this thread.
template <class Body>
void sweep_blocks(const Body& body, Range blocks) {
  using Shared = typename Body::Shared;
  constexpr bool on_stack = sizeof(Shared) <= cpu_tuning::most_stack_bytes;
  struct alignas(line_alignment<Shared>) Room {
    Shared shared;
  };
  const std::unique_ptr<Room> heap = on_stack ? nullptr : std::make_unique<Room>();
  // What a phase stores is not known.
  detail::vectorised<SafeLoops::None>([&] {
    if constexpr (on_stack) {
      Room room{};
      detail::run_blocks_in(room.shared, body, blocks);
    } else {
      detail::run_blocks_in(heap->shared, body, blocks);
    }
  });
}

template <class Body>
void cpu_for_each_block(const Body& body, int threads) {
  detail::run_ranges(threads, {0, body.grid.size()},
                     [&](Range blocks) { detail::sweep_blocks(body, blocks); });
}

}  // namespace trine::detail
