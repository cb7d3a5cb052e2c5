// The order of order/prefix.hpp on the CPU. A tile climbs its tree and comes down again with the
// prefixes, two levels at a time, in loops whose iterations are independent and so vectorise.
#pragma once

#include <type_traits>
#include <utility>

#include <trine/launch/cpu/sequence.hpp>
#include <trine/launch/cpu/tree.hpp>
#include <trine/launch/cpu/turns.hpp>
#include <trine/order/operators.hpp>
#include <trine/order/prefix.hpp>

namespace trine::detail {

// Even, as a tile goes two levels at a time.
template <class T>
inline constexpr int scan_tile_level =
    greater(level_within(cpu_tuning::scan_tile_bytes, sizeof(T)),
            lesser(level_within(cpu_tuning::most_scan_tile_bytes, sizeof(T)),
                   cpu_tuning::least_scan_tile_level)) &
    ~1;

// Comes down two levels, from the prefix of each group of four. `to` may be `from`.
template <bool Inclusive, class T, class Op>
TRINE_INLINE void spread_fours(const Op& op, const T* from, const T* prefixes, Index groups,
                               T* to) {
  for (Index i = 0; i < groups; ++i) {
    const T a = from[4 * i];
    const T b = from[4 * i + 1];
    const T c = from[4 * i + 2];
    const T at_a = prefixes[i];
    const T at_b = op(at_a, a);
    const T pair = op(a, b);
    const T at_c = op(at_a, pair);
    const T at_d = op(at_c, c);
    if constexpr (Inclusive) {
      const T d = from[4 * i + 3];
      to[4 * i] = at_b;
      to[4 * i + 1] = op(at_b, b);
      to[4 * i + 2] = at_d;
      to[4 * i + 3] = op(at_d, d);
    } else {
      to[4 * i] = at_a;
      to[4 * i + 1] = at_b;
      to[4 * i + 2] = at_c;
      to[4 * i + 3] = at_d;
    }
  }
}

// Scans a node of 4, 16, 64... values, and returns the node. `to` may be `from`.
template <bool Inclusive, class T, class Op>
T scan_tile(const Op& op, const T& prefix, const T* from, Index count, T* to) {
  return detail::vectorised<safe_loops_over<T>>([&] {
    const Op local = op;
    Room<T, (Index{1} << scan_tile_level<T>) / 3 + 1> room;
    detail::prefetch_after(from, count);
    detail::prefetch_after(to, count);
    const T* below = from;
    T* level = room.data();
    for (Index size = count;; level += size) {
      size = detail::fold_fours(local, below, size, level);
      below = level;
      if (size == 1) break;
    }
    const T total = *level;
    *level = prefix;
    const Index groups = count / 4;
    for (Index size = 1; size < groups; size *= 4) {
      level -= 4 * size;
      detail::spread_fours<false>(local, level, level + 4 * size, size, level);
    }
    detail::spread_fours<Inclusive>(local, from, level, groups, to);
    return total;
  });
}

// A sum of integers is the same in any order, so it takes the plain loop.
template <bool Inclusive, Integer T>
  requires(!std::is_same_v<T, bool>)
T scan_tile(const HostRoutine<Plus>& op, const T& prefix, const T* from, Index count, T* to) {
  detail::prefetch_after(from, count);
  detail::prefetch_after(to, count);
  const Plus add = op.get();
  T total = prefix;
  const auto step = [&](Index i) {
    const T before = std::exchange(total, add(total, from[i]));
    to[i] = Inclusive ? total : before;
  };
  for (Index first = 0; first < count; first += 4) {
    step(first);
    step(first + 1);
    step(first + 2);
    step(first + 3);
  }
  return static_cast<T>(detail::wrapping(total) - detail::wrapping(prefix));
}

// Scans these positions of the call on this thread. The first of them is at the carry's position.
template <bool Inclusive, class Input, class Output, class Op, class T>
void scan_range(const Input& input, const Output& output, const Op& op, Range positions,
                Carry<T>& carry) {
  Room<T, Index{1} << scan_tile_level<T>> room;
  while (!positions.empty()) {
    const Prefix<T>& prefix = carry.prefix();
    const Range leaves{carry.position(), carry.position() + positions.size()};
    const int level = prefix.exists ? detail::first_node(leaves, scan_tile_level<T>).level & ~1 : 0;
    const Range tile{positions.first, positions.first + (Index{1} << level)};
    const T* from = detail::read_values(input, tile, room.data());
    T node = *from;
    detail::write_values(output, input.domain, tile, room.data(), [&](T* to) {
      if (level == 0) {
        *to = Inclusive ? prefix.then(op, node).value : prefix.value;
      } else {
        node = detail::scan_tile<Inclusive>(op, prefix.value, from, tile.size(), to);
      }
    });
    carry.add(op, level, node);
    positions.first = tile.last;
  }
}

// Scans the input's positions, and moves the carry past them.
template <bool Inclusive, class Input, class Output, class Op, class T>
void cpu_scan(const Input& input, const Output& output, const Op& op, int threads,
              Carry<T>& carry) {
  const Range all = input.domain.positions;
  const Chunking chunking = choose_chunks(threads, all.size(), sizeof(T), all.size());
  if (chunking.threads == 1) return detail::scan_range<Inclusive>(input, output, op, all, carry);
  const Index shift = carry.position() - all.first;
  const auto scan_chunk = [&](Node chunk, Turn turn) {
    const Range positions{chunk.first - shift, chunk.range().last - shift};
    const T node = detail::reduce_range(input, op, positions);
    Prefix<T> prefix;
    turn([&] {
      prefix = carry.prefix();
      carry.add(op, chunk.level, node);
    });
    Carry<T> within(prefix);
    detail::scan_range<Inclusive>(input, output, op, positions, within);
  };
  detail::run_in_turns(chunking, {all.first + shift, all.last + shift}, scan_chunk);
}

}  // namespace trine::detail
