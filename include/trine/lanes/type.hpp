// Lanes<T>: one value for each of several neighbouring elements, and the types that hold lanes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <trine/core/config.hpp>
#include <trine/core/cpu_target.hpp>
#include <trine/math/scalar.hpp>

// Operators stay in a namespace of their own, where they hide none of a user's.
namespace trine::detail::lanes {

// Two vectors of floats, so that one's latency hides behind the other. The count therefore tells
// which instructions the lanes may use.
inline constexpr int baseline_count = 8;
inline constexpr int avx2_count = 16;
inline constexpr int avx512_count = 32;

template <class T, int N = baseline_count>
class Lanes;

// What holds a lane. A true bool has every bit set.
template <class T>
using Slot = std::conditional_t<std::is_same_v<T, bool>, std::int32_t, T>;

template <class T>
TRINE_HD TRINE_INLINE constexpr Slot<T> to_slot(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return -std::int32_t{value};
  } else {
    return value;
  }
}

template <class T>
TRINE_HD TRINE_INLINE constexpr T from_slot(const Slot<T>& slot) {
  if constexpr (std::is_same_v<T, bool>) {
    return slot != 0;
  } else {
    return slot;
  }
}

// nvcc takes no vector type in its GPU pass, whose code never uses lanes.
template <class T>
concept VectorElement =
    !TRINE_DEVICE_PASS && (Real<T> || (std::is_integral_v<T> && sizeof(T) <= 8));

// Lanes lie in chunks, on which the built-in operators work.
template <class T, int N>
struct Chunks {
  static constexpr int size = 1;
  using Type = Slot<T>;
};

// clang splits a wide vector well, and g++ needs the target's own. There are at least two, or a
// function's target would decide how it takes them. They lie wherever a T may.
template <VectorElement T, int N>
struct Chunks<T, N> {
  static constexpr int size = TRINE_GCC && sizeof(T) == 8 ? N / 4 : N / 2;
  // NOLINTNEXTLINE(modernize-use-using): clang 14 drops these attributes from an alias.
  typedef Slot<T> Type
      __attribute__((vector_size(size * sizeof(Slot<T>)), aligned(alignof(Slot<T>))));
};

template <int Count>
using Sequence = std::make_integer_sequence<int, Count>;

// How a type holds lanes: as `parts` values of Lanes<Part, count>, which stand for one Scalar in
// each lane. A type with no lanes has a count of 0.
template <class X>
struct Traits {
  static constexpr int count = 0;
  using Scalar = X;
};

template <class X>
struct Traits<const X> : Traits<X> {};

template <class S, class P, int N>
struct PartsOf {
  static constexpr int count = N;
  static constexpr int parts = sizeof(S) / sizeof(P);  // NOLINT(bugprone-sizeof-expression)
  using Scalar = S;
  using Part = P;
};

template <class T, int N>
struct Traits<Lanes<T, N>> : PartsOf<T, T, N> {};

template <class T, int N, std::size_t Size>
struct Traits<std::array<Lanes<T, N>, Size>> : PartsOf<std::array<T, Size>, T, N> {};

// Such as Vec3<F>. Only if every member is an F does the size grow with the count of lanes.
template <template <class...> class Struct, class T, int N>
concept MadeOf = Number<T> && !std::is_same_v<T, bool> && requires {
  requires sizeof(Struct<Lanes<T, N>>) == N * sizeof(Struct<T>);
  requires std::is_trivially_copyable_v<Struct<Lanes<T, N>>>;
  requires std::is_default_constructible_v<Struct<Lanes<T, N>>>;
};

template <template <class...> class Struct, class T, int N>
  requires MadeOf<Struct, T, N>
struct Traits<Struct<Lanes<T, N>>> : PartsOf<Struct<T>, T, N> {};

template <class X>
using Scalar = typename Traits<X>::Scalar;

// The count of the lanes among these types, or 0.
template <class... Xs>
inline constexpr int count_of = (0 | ... | Traits<Xs>::count);

template <class... Xs>
concept HasLanes = count_of<Xs...> > 0;

template <class X>
inline constexpr bool is_lanes = false;
template <class T, int N>
inline constexpr bool is_lanes<Lanes<T, N>> = true;

// The inverse of Scalar.
template <class T, int N>
struct Widen {
  using type = Lanes<T, N>;
};

template <class T, int N>
using Widened = typename std::conditional_t<N == 0, std::type_identity<T>, Widen<T, N>>::type;

template <Number T, std::size_t Size, int N>
  requires(!std::is_same_v<T, bool>)
struct Widen<std::array<T, Size>, N> {
  using type = std::array<Lanes<T, N>, Size>;
};

// std::complex is specified for built-in numbers only.
template <template <class...> class Struct, class T, int N>
  requires(!ComplexNumber<Struct<T>> && MadeOf<Struct, T, N>)
struct Widen<Struct<T>, N> {
  using type = Struct<Lanes<T, N>>;
};

template <int K, HasLanes X>
TRINE_HD TRINE_INLINE auto& part(X& x) {
  using Part = Lanes<typename Traits<X>::Part, count_of<X>>;
  using Same = std::conditional_t<std::is_const_v<X>, const Part, Part>;
  return reinterpret_cast<Same*>(std::addressof(x))[K];
}

template <class T, int N, class U>
TRINE_HD TRINE_INLINE Lanes<T, N> convert_lanes(const Lanes<U, N>& from);

template <class T, int N>
TRINE_HD TRINE_INLINE void fill_in_loop(Lanes<T, N>& x, Slot<T> slot);

// Each message appears once, however many counts of lanes a routine is compiled for.
template <class T>
TRINE_HD T refuse_scalar() {
  static_assert(!std::is_same_v<T, bool>,
                "Trine: under in_lanes a condition is a mask, on which if, while and ?: cannot "
                "branch. Write trine::select(mask, a, b), or test trine::any(mask) or "
                "trine::all(mask)");
  static_assert(std::is_same_v<T, bool>,
                "Trine: lanes do not convert to one number. Write trine::cast<To>(x)");
  return T();
}

template <class T, int N>
class Lanes {
 public:
  using value_type = T;
  using Chunk = typename Chunks<T, N>::Type;
  static constexpr int chunk_size = Chunks<T, N>::size;
  static constexpr int chunk_count = N / chunk_size;

  Lanes() = default;
  Lanes(const Lanes&) = default;
  // Not to a temporary, so that a store to view[i] cannot be lost.
  Lanes& operator=(const Lanes&) & = default;

  // The value in every lane.
  template <class U>
    requires(!HasLanes<U> && std::is_convertible_v<const U&, T>)
  TRINE_HD TRINE_INLINE constexpr Lanes(const U& value)
      : Lanes(lanes::to_slot<T>(static_cast<T>(value)), Sequence<chunk_count>{},
              Sequence<chunk_size>{}) {}

  template <class U>
    requires(std::is_constructible_v<T, const U&> || (Number<T> && Number<U>))
  TRINE_HD TRINE_INLINE explicit(!std::is_convertible_v<const U&, T>) Lanes(const Lanes<U, N>& from)
      : Lanes(lanes::convert_lanes<T>(from)) {}

  template <class To>
    requires std::is_arithmetic_v<To>
  TRINE_HD explicit operator To() const {
    return lanes::refuse_scalar<To>();
  }

  // These two copy Count lanes from lane First on. Both are multiples of the chunk's size.

  template <int First = 0, int Count = N>
  TRINE_HD TRINE_INLINE void load(const Slot<T>* slots) {
    load_chunks<First / chunk_size>(slots, Sequence<Count / chunk_size>{});
  }

  template <int First = 0, int Count = N>
  TRINE_HD TRINE_INLINE void store(Slot<T>* slots) const {
    store_chunks<First / chunk_size>(slots, Sequence<Count / chunk_size>{});
  }

  // Never bind a template's parameter to one, which would forget its alignment.
  Chunk chunks[chunk_count];

 private:
  template <int... K, int... Lane>
  TRINE_HD TRINE_INLINE constexpr Lanes(const Slot<T>& slot,
                                        std::integer_sequence<int, K...> /*all*/,
                                        std::integer_sequence<int, Lane...> /*each*/)
      : chunks{(void(K), Chunk{(void(Lane), slot)...})...} {
    // g++ would fill that list lane by lane.
    if constexpr (TRINE_GCC > 0 && VectorElement<T>) {
      if (!std::is_constant_evaluated()) lanes::fill_in_loop(*this, slot);
    }
  }

  template <int First, int... K>
  TRINE_HD TRINE_INLINE void load_chunks(const Slot<T>* slots,
                                         std::integer_sequence<int, K...> /*each*/) {
    (void(chunks[First + K] = reinterpret_cast<const Chunk*>(slots)[K]), ...);
  }

  template <int First, int... K>
  TRINE_HD TRINE_INLINE void store_chunks(Slot<T>* slots,
                                          std::integer_sequence<int, K...> /*each*/) const {
    (void(reinterpret_cast<Chunk*>(slots)[K] = chunks[First + K]), ...);
  }
};

template <int N>
using Mask = Lanes<bool, N>;

}  // namespace trine::detail::lanes

namespace trine {

using detail::lanes::Lanes;

// T with the lanes of F, or T itself if F has none.
template <class F, class T>
using Like = detail::lanes::Widened<T, detail::lanes::count_of<std::remove_cvref_t<F>>>;

}  // namespace trine
