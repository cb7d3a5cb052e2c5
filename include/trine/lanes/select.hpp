// What a routine writes in place of a branch or a cast. Each takes lanes or plain values.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <trine/lanes/instructions.hpp>
#include <trine/lanes/map.hpp>
#include <trine/lanes/operators.hpp>
#include <trine/math/ordinal.hpp>

namespace trine {
namespace detail::lanes {

template <class M>
concept Condition = std::is_arithmetic_v<Scalar<M>>;

// The type of `c ? a : b` in one lane.
template <class A, class B>
using Chosen = std::common_type_t<Scalar<A>, Scalar<B>>;

struct Choose {
  template <class T>
  TRINE_HD TRINE_INLINE T operator()(bool wanted, T a, T b) const {
    return wanted ? a : b;
  }
};

// Between types whose lanes have 32 bits.
template <class To, class From, int N>
TRINE_HD TRINE_INLINE Lanes<To, N> same_bits(const Lanes<From, N>& from) {
  using Chunk = typename Lanes<To, N>::Chunk;
  Lanes<To, N> to;
  to.chunks[0] = Chunk(from.chunks[0]);
  to.chunks[1] = Chunk(from.chunks[1]);
  return to;
}

template <class T, int N>
TRINE_HD TRINE_INLINE Lanes<T, N> choose(const Mask<N>& mask, const Lanes<T, N>& a,
                                         const Lanes<T, N>& b) {
  if constexpr (std::is_same_v<T, bool>) {
    return (mask && a) || (!mask && b);
#if TRINE_CLANG
  } else if constexpr (ClangVectors<T>) {
    using Wide = typename Lanes<std::make_signed_t<Ordinal<T>>, N>::Chunk;
    Lanes<T, N> result;
    for (int k = 0; k < 2; ++k) {
      result.chunks[k] =
          __builtin_convertvector(mask.chunks[k] < 0, Wide) ? a.chunks[k] : b.chunks[k];
    }
    return result;
#endif
  } else if constexpr (VectorElement<T> && sizeof(T) == sizeof(Slot<bool>)) {
    const Mask<N> wanted = lanes::same_bits<bool>(a);
    Mask<N> words = lanes::same_bits<bool>(b);
    if constexpr (Instructions<N>::exist) {
      Instructions<N>::blend(mask, wanted, words);
    } else {
      words = lanes::choose(mask, wanted, words);
    }
    return lanes::same_bits<T>(words);
  } else {
    return lanes::map(Choose{}, mask, a, b);
  }
}

template <int N, class X, int... K>
TRINE_HD TRINE_INLINE X choose_parts(const Mask<N>& mask, const X& a, const X& b,
                                     std::integer_sequence<int, K...> /*parts*/) {
  X result;
  (void(lanes::part<K>(result) = lanes::choose(mask, lanes::part<K>(a), lanes::part<K>(b))), ...);
  return result;
}

}  // namespace detail::lanes

// static_cast<To> of a value, or of each of its lanes.
template <class To, class X>
TRINE_HD TRINE_INLINE auto cast(const X& x) {
  namespace lanes = detail::lanes;
  if constexpr (lanes::HasLanes<To, X>) {
    return lanes::widen<lanes::Scalar<To>, lanes::count_of<To, X>>(x);
  } else {
    return detail::convert<To>(x);
  }
}

// `condition ? a : b` in each lane. Both a and b are evaluated.
template <detail::lanes::Condition M, class A, class B, class T = detail::lanes::Chosen<A, B>>
TRINE_HD TRINE_INLINE auto select(const M& condition, const A& a, const B& b) {
  namespace lanes = detail::lanes;
  constexpr int count = lanes::count_of<M, A, B>;
  if constexpr (count == 0) {
    // By value, or the compiler may choose an address and load from it.
    return lanes::Choose{}(static_cast<bool>(condition), detail::convert<T>(a),
                           detail::convert<T>(b));
  } else {
    return lanes::choose_parts(lanes::widen<bool, count>(condition), lanes::widen<T, count>(a),
                               lanes::widen<T, count>(b),
                               lanes::Sequence<lanes::Traits<lanes::Widened<T, count>>::parts>{});
  }
}

// Whether the condition holds in some lane.
template <detail::lanes::Condition M>
TRINE_HD TRINE_INLINE bool any(const M& condition) {
  namespace lanes = detail::lanes;
  constexpr int count = lanes::count_of<M>;
  if constexpr (count == 0) {
    return static_cast<bool>(condition);
  } else if constexpr (lanes::Instructions<count>::exist) {
    return lanes::Instructions<count>::any(lanes::widen<bool, count>(condition));
  } else {
    struct Words {
      std::uint64_t at[count / 2];
    };
    const auto words = __builtin_bit_cast(Words, lanes::widen<bool, count>(condition));
    std::uint64_t set = 0;
    for (const std::uint64_t word : words.at) set |= word;
    return set != 0;
  }
}

// Whether it holds in every lane.
template <detail::lanes::Condition M>
TRINE_HD TRINE_INLINE bool all(const M& condition) {
  return !trine::any(!condition);
}

}  // namespace trine
