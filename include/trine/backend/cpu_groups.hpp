// The order of groups.hpp on the CPU.
#pragma once

#include <cstddef>
#include <cstring>

#include <trine/backend/cpu_turns.hpp>
#include <trine/backend/groups.hpp>
#include <trine/backend/packing.hpp>
#include <trine/backend/sequence.hpp>

namespace trine::detail {

// A chunk's results wait on the stack for its turn.
template <class Key, class T>
inline constexpr Index runs_in_a_chunk =
    Index{1} << level_within(32768, group_run_length<Key, T>* greater(sizeof(T), std::size_t{4}));

// Reduces each run of a chunk by itself. The groups that end go to `results`.
template <int Length, class Values, class Op, class T>
void reduce_runs(const Values& values, const Op& op, const Marks& ends, Range positions,
                 Groups<T>* runs, T* results) {
  vectorised([&] {
    const Values local = values;
    const Op local_op = op;
    Groups<T>* run = runs;
    T* to = results;
    for (Index first = positions.first; first < positions.last; first += Length, ++run) {
      const auto value_at = [&](int k) { return local(Position{{first + k}}); };
      const auto count = static_cast<int>(lesser(positions.last - first, Index{Length}));
      const auto bits =
          static_cast<unsigned>(ends.from(first - positions.first)) & (~0U >> (32 - Length));
      if (bits == 0) {
        *run = reduce_run<Length, T>(local_op, Length, 0, value_at, [](int, const T&, bool) {});
      } else {
        *run = reduce_run<Length, T>(local_op, count, bits, value_at,
                                     [&](int group, const T& rest, bool) { to[group] = rest; });
        to += run->ended();
      }
    }
  });
}

// `ends` tells where a group ends, and `next_keys` gives the key after it. Writes that key and the
// group's result for each group that ends in the piece, and moves the carry past the piece's runs.
template <class Ends, class NextKeys, class Values, class Op, class Key, class T>
void cpu_reduce_groups(const Ends& ends, const NextKeys& next_keys, const Values& values,
                       const Op& op, Key* keys_to, T* values_to, int threads,
                       Carry<Groups<T>>& carry) {
  constexpr Index length = group_run_length<Key, T>;

  const Range all = ends.domain.positions;
  const Range all_runs{all.first / length, divide_up(all.last, length)};
  const Index ended_earlier = carry.prefix().value.ended();
  const auto join = adapt(JoinGroups{}, op);

  const auto reduce_chunk = [&](Node chunk, Turn turn) {
    const Range positions = intersection(all, {chunk.first * length, chunk.range().last * length});
    const Index count = chunk.range().size();
    const Marks marks(ends, positions);
    Room<Groups<T>, runs_in_a_chunk<Key, T>> runs;
    Room<Groups<T>, runs_in_a_chunk<Key, T> / 4 + 1> work;
    Room<T, runs_in_a_chunk<Key, T> * group_run_length<Key, T>> results;
    reduce_runs<group_run_length<Key, T>>(values, op, marks, positions, runs.data(),
                                          results.data());
    const Groups<T> node = fold(join, runs.data(), count, work.data());
    Prefix<Groups<T>> prefix;
    turn([&] {
      prefix = carry.prefix();
      carry.add(join, chunk.level, node);
    });
    if (marks.count() == 0) return;

    const Index ended_before = prefix.value.ended();
    Carry<Groups<T>> within(prefix);
    for (const Groups<T>* run = runs.data(); run != runs.data() + count; ++run) {
      const Groups<T>& before = within.prefix().value;
      if (before.goes_on() && run->ended() > 0) {
        T& result = results.data()[before.ended() - ended_before];
        result = op(before.rest, result);
      }
      within.add(join, 0, *run);
    }
    const Index offset = ended_before - ended_earlier;
    std::memcpy(values_to + offset, results.data(),
                static_cast<std::size_t>(marks.count()) * sizeof(T));
    marks.pack(next_keys, keys_to + offset);
  };
  run_in_turns(share_leaves(threads, all_runs.size(), length * (sizeof(Key) + sizeof(T)),
                            runs_in_a_chunk<Key, T>),
               all_runs, reduce_chunk);
}

}  // namespace trine::detail
