// Packs the elements that a predicate accepts, on the CPU.
#pragma once

#include <bit>
#include <cstdint>

#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/loop.hpp>
#include <trine/launch/cpu/turns.hpp>

namespace trine::detail {

// One bit for each position of a CPU chunk: whether a predicate holds there.
class Marks {
 public:
  static constexpr Index most = cpu_tuning::filter_chunk;

  template <class Body>
  Marks(const Body& predicate, Range positions) : first_(positions.first) {
    alignas(cache_line_bytes) bool flags[batch];
    for (Index first = positions.first; first < positions.last; first += batch) {
      const Range some{first, lesser(first + batch, positions.last)};
      detail::sweep(predicate, some, flags);
      append(flags, some.size());
    }
  }

  [[nodiscard]] Index count() const { return count_; }

  // Marks the other positions instead, of the `size` that the chunk has.
  void invert(Index size);

  // The bits from an offset in the chunk to the end of their word.
  [[nodiscard]] std::uint64_t from(Index offset) const {
    return words_[offset >> 6] >> (offset & 63);
  }

  // Calls visitor(how many marks come before it, position) for each marked position.
  template <class Visitor>
  void visit(const Visitor& visitor) const {
    detail::vectorised<SafeLoops::All>([&] {
      const Visitor local = visitor;
      Index rank = 0;
      for (Index word = 0, words = word_count_; word < words; ++word) {
        const Index first = first_ + 64 * word;
        for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
          local(rank++, first + std::countr_zero(bits));
        }
      }
    });
  }

 private:
  static constexpr Index batch = cpu_tuning::filter_batch;

  // `flags` has room for a batch.
  void append(bool* flags, Index count);

  Index first_;
  Index count_ = 0;
  Index word_count_ = 0;
  std::uint64_t words_[most / 64];
};

// Writes what `values` gives wherever `predicate` holds, and returns how many that is.
template <class Predicate, class Values, class T>
Index cpu_select(const Predicate& predicate, const Values& values, T* to, int threads) {
  const Range all = predicate.domain.positions;
  const Chunking chunking = choose_chunks(threads, all.size(), sizeof(T), Marks::most);
  Index total = 0;
  detail::run_in_turns(chunking, {0, all.size()}, [&](Node chunk, Turn turn) {
    const Marks marks(predicate, {all.first + chunk.first, all.first + chunk.range().last});
    Index before = 0;
    turn([&] {
      before = total;
      total += marks.count();
    });
    marks.visit([values, target = to + before](Index rank, Index position) {
      target[rank] = values(values.domain.locate(position));
    });
  });
  return total;
}

}  // namespace trine::detail
