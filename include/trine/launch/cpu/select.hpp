// Packs the elements that a predicate accepts, on the CPU.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/loop.hpp>
#include <trine/launch/cpu/turns.hpp>
#include <trine/launch/packing.hpp>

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

  // Copies the elements of `from` at the marked positions to `to`, which may lie before them.
  template <class T>
  void pack(const T* from, T* to) const {
    if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
      if (pack_in_vectors(from + first_, to, sizeof(T))) return;
    }
    visit([from, to](Index rank, Index position) { to[rank] = from[position]; });
  }

 private:
  // Returns false if there are no vectors, or too few marks for them.
  bool pack_in_vectors(const void* from, void* to, std::size_t element_bytes) const;

  static constexpr Index batch = cpu_tuning::filter_batch;

  // `flags` has room for a batch.
  void append(bool* flags, Index count);

  Index first_;
  Index count_ = 0;
  Index word_count_ = 0;
  std::uint64_t words_[most / 64];
};

template <class Body>
inline constexpr bool copies_own_elements = false;
template <class T, int Rank, bool Strided, class Sequence>
inline constexpr bool copies_own_elements<Body<
    T, FirstValue, CursorPackOf<Sequence, ElementCursor<T, Rank, Intent::Read, Strided>>, Rank>> =
    true;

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
    if constexpr (copies_own_elements<Values>) {
      if (values.domain.is_dense())
        return marks.pack(detail::member<0>(values.cursors.cursors).data, to + before);
    }
    marks.visit([values, target = to + before](Index rank, Index position) {
      target[rank] = values(values.domain.locate(position));
    });
  });
  return total;
}

}  // namespace trine::detail
