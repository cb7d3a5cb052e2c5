// A quicksort of integers in vectors. Equal integers cannot be told apart, so it is as good as
// stable.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/vector_sort.hpp>

#if TRINE_X86_TARGETS
#include <immintrin.h>

#include "cpu/sorting_network.hpp"
#include "cpu/split_words.hpp"
#endif

namespace trine::detail {

#if TRINE_X86_TARGETS
namespace {

// In each of these, `split` puts a vector's keys that are at most the pivot at `low`, and the
// others before `high`, and moves both on. It may write a whole vector at each.

struct Avx2 {
  using Vector = __m256i;

  template <class T>
  TRINE_AVX2 static void split(const Vector& keys, T pivot, T*& low, T*& high) {
    // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from an alias
    typedef T Keys __attribute__((vector_size(sizeof(Vector))));
    constexpr Index lanes = sizeof(Vector) / sizeof(T);
    const auto above = static_cast<unsigned>(
        _mm256_movemask_ps(reinterpret_cast<__m256>(reinterpret_cast<Keys>(keys) > pivot)));
    const Vector both = split_words(keys, above);
    _mm256_storeu_si256(reinterpret_cast<Vector*>(low), both);
    _mm256_storeu_si256(reinterpret_cast<Vector*>(high - lanes), both);
    const auto count =
        static_cast<Index>(static_cast<unsigned>(__builtin_popcount(above)) / (sizeof(T) / 4));
    low += lanes - count;
    high -= count;
  }
};

struct Avx512 {
  using Vector = __m512i;

  template <class T>
  TRINE_AVX512 static void split(const Vector& keys, T pivot, T*& low, T*& high) {
    if constexpr (sizeof(T) == 4) {
      const Vector pivots = _mm512_set1_epi32(static_cast<int>(pivot));
      const __mmask16 above = std::is_signed_v<T> ? _mm512_cmpgt_epi32_mask(keys, pivots)
                                                  : _mm512_cmpgt_epu32_mask(keys, pivots);
      const Index count = __builtin_popcount(above);
      _mm512_storeu_si512(low, _mm512_maskz_compress_epi32(_knot_mask16(above), keys));
      low += 16 - count;
      high -= count;
      _mm512_mask_storeu_epi32(high, static_cast<__mmask16>((1U << count) - 1),
                               _mm512_maskz_compress_epi32(above, keys));
    } else {
      const Vector pivots = _mm512_set1_epi64(static_cast<long long>(pivot));
      const __mmask8 above = std::is_signed_v<T> ? _mm512_cmpgt_epi64_mask(keys, pivots)
                                                 : _mm512_cmpgt_epu64_mask(keys, pivots);
      const Index count = __builtin_popcount(above);
      _mm512_storeu_si512(low, _mm512_maskz_compress_epi64(_knot_mask8(above), keys));
      low += 8 - count;
      high -= count;
      _mm512_mask_storeu_epi64(high, static_cast<__mmask8>((1U << count) - 1),
                               _mm512_maskz_compress_epi64(above, keys));
    }
  }
};

// For data that defeats the choice of pivots.
template <class T>
TRINE_NOINLINE void sort_plainly(T* keys, Index count) {
  std::sort(keys, keys + count);
}

template <class T, class Target>
class Quicksort {
  using Vector = typename Target::Vector;
  static constexpr Index lanes = sizeof(Vector) / sizeof(T);
  static constexpr Index block = 4 * lanes;  // keys that a partition reads at a time
  static constexpr Index leaf = 16 * lanes;  // the most that a network sorts
  static constexpr Index least_sampled = 16 * leaf;

 public:
  TRINE_INLINE static void sort(T* keys, Index count) {
    // The networks sort whole windows, so a short run is padded.
    std::array<T, leaf> padded;
    T* const all = count < leaf ? padded.data() : keys;
    const auto bytes = static_cast<std::size_t>(count) * sizeof(T);
    if (all != keys) {
      padded.fill(std::numeric_limits<T>::max());
      std::memcpy(all, keys, bytes);
    }
    sort_parts(all, count, all + std::max(count, leaf));
    if (all != keys) std::memcpy(keys, all, bytes);
  }

 private:
  struct Part {
    T* keys;
    Index count;
    int splits_left;
  };

  template <int Rows>
  using Network = SortingNetwork<T, Rows, std::make_integer_sequence<int, lanes>>;

  // The smaller part goes first, so few wait.
  TRINE_INLINE static void sort_parts(T* keys, Index count, T* end) {
    std::array<Part, 64> waiting;
    waiting[0] = {keys, count,
                  2 * static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count)))};
    for (std::size_t waiting_count = 1; waiting_count > 0;) {
      Part part = waiting[--waiting_count];
      while (part.count > leaf && part.splits_left > 0) {
        const Range placed = split(part);
        Part other{part.keys + placed.last, part.count - placed.last, --part.splits_left};
        part.count = placed.first;
        if (other.count < part.count) std::swap(part, other);
        waiting[waiting_count++] = other;
      }
      if (part.count > leaf) {
        sort_plainly(part.keys, part.count);
      } else if (part.count > 1) {
        sort_leaf(part, end);
      }
    }
  }

  // Returns the keys between the two parts, which are in their places. If none is above the pivot,
  // those are the ones that equal it.
  TRINE_INLINE static Range split(const Part& part) {
    T pivot = pivot_of(part);
    for (bool is_largest = false;; is_largest = true, --pivot) {
      const Index low = partition(part.keys, part.count, pivot);
      if (low < part.count) return {low, is_largest ? part.count : low};
      if (pivot == std::numeric_limits<T>::min()) return {0, part.count};
    }
  }

  // A window may take in keys of the neighbouring parts, which stay in their parts.
  TRINE_INLINE static void sort_leaf(const Part& part, T* end) {
    const auto window = [&](Index rows) { return std::min(part.keys, end - rows * lanes); };
    if (part.count <= 4 * lanes) {
      Network<4>::sort(window(4));
    } else if (part.count <= 8 * lanes) {
      Network<8>::sort(window(8));
    } else {
      Network<16>::sort(window(16));
    }
  }

  TRINE_INLINE static T median(T a, T b, T c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  }

  TRINE_INLINE static T pivot_of(const Part& part) {
    if (part.count >= least_sampled) {
      std::array<T, 4 * lanes> sample;
      const Index step = part.count / std::ssize(sample);
      // A varying offset keeps periodic data from giving a biased sample.
      for (Index i = 0; i < std::ssize(sample); ++i)
        sample[i] = part.keys[i * step + (i * i * 7 & 63)];
      Network<4>::sort(sample.data());
      return sample[sample.size() / 2];
    }
    const Index step = part.count / 9;
    const auto of_three = [&](const T* first) {
      return median(first[0], first[step], first[2 * step]);
    };
    const T* first = part.keys + step / 2;
    return median(of_three(first), of_three(first + 3 * step), of_three(first + 6 * step));
  }

  // Returns how many keys are at most the pivot. The keys at both ends are set aside, and each
  // block is read from the end that has less room to write.
  TRINE_INLINE static Index partition(T* keys, Index count, T pivot) {
    const Index in_vectors = count - count % lanes;
    const Index odd_keys = in_vectors % block;
    Vector aside[3 * block / lanes];
    std::memcpy(aside, keys + in_vectors - block, block * sizeof(T));
    std::memcpy(aside + block / lanes, keys, 2 * block * sizeof(T));
    T* low = keys;
    T* high = keys + in_vectors;
    for (T *first = low + block + odd_keys, *last = high - block; first != last;) {
      const T* from = first;
      if (first - low <= high - last) {
        first += block;
        for (Index at = 0; at < block; at += 64 / sizeof(T))
          __builtin_prefetch(from + 4 * block + at);
      } else {
        from = last -= block;
        for (Index at = 0; at < block; at += 64 / sizeof(T))
          __builtin_prefetch(from - 4 * block + at);
      }
      Vector a;
      Vector b;
      Vector c;
      Vector d;
      std::memcpy(&a, from, sizeof a);
      std::memcpy(&b, from + lanes, sizeof b);
      std::memcpy(&c, from + 2 * lanes, sizeof c);
      std::memcpy(&d, from + 3 * lanes, sizeof d);
      Target::split(a, pivot, low, high);
      Target::split(b, pivot, low, high);
      Target::split(c, pivot, low, high);
      Target::split(d, pivot, low, high);
    }
    for (Index i = 0; i < (2 * block + odd_keys) / lanes; ++i)
      Target::split(aside[i], pivot, low, high);
    for (T* rest = keys + in_vectors; rest != keys + count; ++rest) {
      const T key = *rest;
      *rest = *low;
      *low = key;
      low += key <= pivot ? 1 : 0;
    }
    return low - keys;
  }
};

template <class T>
TRINE_AVX2 __attribute__((flatten)) void sort_with_avx2(T* keys, Index count) {
  Quicksort<T, Avx2>::sort(keys, count);
}

template <class T>
TRINE_AVX512 __attribute__((flatten)) void sort_with_avx512(T* keys, Index count) {
  Quicksort<T, Avx512>::sort(keys, count);
}

}  // namespace
#endif

bool has_vector_sort() { return cpu_target() >= CpuTarget::Avx2; }

template <class T>
void vector_sort([[maybe_unused]] T* keys, [[maybe_unused]] Index count) {
#if TRINE_X86_TARGETS
  cpu_target() == CpuTarget::Avx512 ? sort_with_avx512(keys, count) : sort_with_avx2(keys, count);
#endif
}

template void vector_sort(std::int32_t*, Index);
template void vector_sort(std::uint32_t*, Index);
template void vector_sort(std::int64_t*, Index);
template void vector_sort(std::uint64_t*, Index);

}  // namespace trine::detail
