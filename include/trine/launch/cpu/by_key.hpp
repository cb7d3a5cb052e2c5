// The order of order/segments.hpp on the CPU. Vector lanes take a run each, so the lengths of the
// segments cost no branch.
#pragma once

#include <bit>
#include <cstddef>
#include <utility>

#include <trine/launch/cpu/select.hpp>
#include <trine/launch/cpu/sequence.hpp>
#include <trine/launch/cpu/turns.hpp>
#include <trine/order/segments.hpp>

namespace trine::detail {

// Some runs, each reduced by itself, that wait on the stack for their turn.
template <class T, int Length>
class RunChunk {
 public:
  static constexpr Index most_runs = Index{1}
                                     << level_within(cpu_tuning::most_stack_bytes,
                                                     Length* greater(sizeof(T), std::size_t{4}));

  // `runs` is a power of two, and only the last may be short. To keep memory busy,
  // meanwhile(0), meanwhile(1)... are called, one for each join, when the chunk has nothing to
  // load.
  template <class Values, class Op, class Meanwhile>
  RunChunk(const Values& values, const Op& op, const Marks& marks, Range positions, Index runs,
           const Meanwhile& meanwhile)
      : runs_(runs) {
    const Index whole = positions.size() / Length;
    const auto left_over = static_cast<int>(positions.size() % Length);
    detail::vectorised<safe_loops_over<T>>([&] {
      for (Index run = 0; run < runs; ++run) {
        ends_[run] = static_cast<unsigned>(marks.from(run * Length)) & (~0U >> (32 - Length));
      }
      for (Index run = 0; run < whole; run += block) {
        const Index first = positions.first + run * Length;
        if constexpr (is_element_cursor<decltype(detail::cursor_of<0>(values))>) {
          detail::prefetch_after(detail::cursor_of<0>(values).data + first, block * Length);
        }
        reduce_whole_runs(values, op, first, lesser(whole - run, block), ends_ + run,
                          partials_.data() + run, std::make_integer_sequence<int, Length>{});
      }
      for (Index run = 0; run < whole; ++run) {
        nodes_.data()[run] = detail::segments_of_run(ends_[run], Length, partial(run, Length - 1));
      }
    });
    if (left_over > 0) reduce_short_run(values, op, positions.last - left_over, left_over);
    Segments<T>* nodes = nodes_.data();
    Index joins = 0;
    for (Index half = 1; half < runs; half *= 2) {
      for (Index last = 2 * half - 1; last < runs; last += 2 * half) {
        meanwhile(joins++);
        nodes[last] = JoinSegments{}(op, nodes[last - half], nodes[last]);
      }
    }
  }

  const Segments<T>& node() { return nodes_.data()[runs_ - 1]; }

  // The result of the segment that ends at an offset in the chunk, after complete().
  const T& result_at(Index offset) { return partial(offset >> level, offset & (Length - 1)); }

  // Completes the first segment that ends in each run. `prefix` is the chunk's.
  template <class Op>
  void complete(const Op& op, const Segments<T>& prefix) {
    for (Index run = 0; run < runs_; ++run) {
      if (ends_[run] == 0) continue;
      const Segments<T> before = prefix_of(op, prefix, run);
      T& result = partial(run, std::countr_zero(ends_[run]));
      if (before.goes_on()) result = op(before.rest, result);
    }
  }

 private:
  static constexpr Index block = 16;  // runs, which fill the widest vector
  static constexpr int level = std::countr_zero(unsigned{Length});
  // Keeps the elements of one run out of one cache set.
  static constexpr Index pitch = most_runs + (Length > 1 ? 16 : 0);

  // What the segment of an element has in its run, up to that element.
  T& partial(Index run, Index k) { return partials_.data()[k * pitch + run]; }

  template <class Values, class Op, int... K>
  TRINE_INLINE static void reduce_whole_runs(const Values values, const Op op, Index first,
                                             Index count, const unsigned* run_ends,
                                             T* __restrict partials,
                                             std::integer_sequence<int, K...> /*each*/) {
    for (Index run = 0; run < count; ++run) {
      const unsigned ends = run_ends[run];
      const T elements[] = {values(Position<1>{{first + run * Length + K}})...};
      T rest = elements[0];
      (void(partials[K * pitch + run] = rest =
                detail::extend_segment(op, ends, K, rest, elements[K])),
       ...);
    }
  }

  template <class Values, class Op>
  void reduce_short_run(const Values& values, const Op& op, Index first, int count) {
    const Index run = runs_ - 1;
    T rest = zero_bytes<T>();
    for (int k = 0; k < count; ++k) {
      partial(run, k) = rest =
          detail::extend_segment(op, ends_[run], k, rest, values(Position<1>{{first + k}}));
    }
    nodes_.data()[run] = detail::segments_of_run(ends_[run], count, rest);
  }

  // Right in all but how many segments have ended, as it looks no further back than the last end.
  template <class Op>
  Segments<T> prefix_of(const Op& op, const Segments<T>& prefix, Index run) {
    if (run == 0) return prefix;
    const Segments<T>& node = nodes_.data()[run - 1];
    return node.ended() > 0 ? node
                            : JoinSegments{}(op, prefix_of(op, prefix, run & (run - 1)), node);
  }

  Index runs_;
  unsigned ends_[most_runs];
  Room<Segments<T>, most_runs> nodes_;  // the largest node that ends with each run
  Room<T, Length * pitch> partials_;
};

// `ends` tells where a segment ends, and `next_keys` gives the key after it. Writes that key and
// the segment's result for each segment that ends in the piece, and moves the carry past the
// piece's runs.
template <class Ends, class NextKeys, class Values, class Op, class Key, class T>
void cpu_reduce_by_key(const Ends& ends, const NextKeys& next_keys, const Values& values,
                       const Op& op, Key* keys_to, T* values_to, int threads,
                       Carry<Segments<T>>& carry) {
  using Chunk = RunChunk<T, segment_run_length<Key, T>>;
  constexpr Index length = segment_run_length<Key, T>;
  const Range all = ends.domain.positions;
  const Range runs{all.first / length, divide_up(all.last, length)};
  const Index ended_earlier = carry.prefix().value.ended();
  const Chunking chunking = detail::choose_chunks(
      threads, runs.size(), length * (sizeof(Key) + sizeof(T)), Chunk::most_runs);
  detail::run_in_turns(chunking, runs, [&](Node node, Turn turn) {
    const Range positions = intersection(all, {node.first * length, node.range().last * length});
    const Marks marks(ends, positions);
    const auto ask_for_next_keys = [&](Index run) {
      // Only a lone thread knows that the next chunk is its own.
      if (chunking.threads > 1) return;
      detail::prefetch_after<Cache::Second>(detail::cursor_of<0>(ends).keys + positions.last,
                                            length, run * length * bytes_of<Key>);
    };
    Chunk chunk(values, op, marks, positions, node.range().size(), ask_for_next_keys);
    Prefix<Segments<T>> prefix;
    turn([&] {
      prefix = carry.prefix();
      carry.add(detail::adapt(JoinSegments{}, op), node.level, chunk.node());
    });
    chunk.complete(op, prefix.value);
    const Index offset = prefix.value.ended() - ended_earlier;
    marks.visit([&chunk, next_keys, first = positions.first, keys = keys_to + offset,
                 results = values_to + offset](Index rank, Index position) {
      keys[rank] = next_keys(Position<1>{{position}});
      results[rank] = chunk.result_at(position - first);
    });
  });
}

}  // namespace trine::detail
