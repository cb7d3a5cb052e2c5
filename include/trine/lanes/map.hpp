// Applies a scalar function to each lane, in a loop that is simple enough for every compiler to
// vectorise. So lanes need no second source for any function.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <trine/core/cpu_target.hpp>
#include <trine/core/tuple.hpp>
#include <trine/lanes/type.hpp>

namespace trine::detail::lanes {

// Some lanes of an X, where a loop can index them. A value with no lanes is the same in each.
template <class X, int Count>
struct Spread {
  const X* value;

  template <int First>
  TRINE_HD TRINE_INLINE void read(const X& x) {
    value = std::addressof(x);
  }
  TRINE_HD TRINE_INLINE const X& operator[](int /*lane*/) const { return *value; }
};

template <HasLanes X, int Count>
struct Spread<X, Count> {
  using Part = typename Traits<X>::Part;
  using Parts = Sequence<Traits<X>::parts>;

  Slot<Part> slots[Traits<X>::parts][Count];

  template <int First>
  TRINE_HD TRINE_INLINE void read(const X& x) {
    read<First>(x, Parts{});
  }
  template <int First>
  TRINE_HD TRINE_INLINE void write(X& x) const {
    write<First>(x, Parts{});
  }

  TRINE_HD TRINE_INLINE Scalar<X> operator[](int lane) const {
    if constexpr (is_lanes<X>) {
      return lanes::from_slot<Part>(slots[0][lane]);
    } else {
      return get(lane, Parts{});
    }
  }

  TRINE_HD TRINE_INLINE void set(int lane, const Scalar<X>& value) {
    if constexpr (is_lanes<X>) {
      slots[0][lane] = lanes::to_slot<Part>(value);
    } else {
      set(lane, reinterpret_cast<const Part*>(std::addressof(value)), Parts{});
    }
  }

 private:
  template <int First, int... K>
  TRINE_HD TRINE_INLINE void read(const X& x, std::integer_sequence<int, K...> /*parts*/) {
    (lanes::part<K>(x).template store<First, Count>(slots[K]), ...);
  }
  template <int First, int... K>
  TRINE_HD TRINE_INLINE void write(X& x, std::integer_sequence<int, K...> /*parts*/) const {
    (lanes::part<K>(x).template load<First, Count>(slots[K]), ...);
  }
  template <int... K>
  TRINE_HD TRINE_INLINE Scalar<X> get(int lane, std::integer_sequence<int, K...> /*parts*/) const {
    Scalar<X> value;
    (void(reinterpret_cast<Part*>(std::addressof(value))[K] = slots[K][lane]), ...);
    return value;
  }
  template <int... K>
  TRINE_HD TRINE_INLINE void set(int lane, const Part* parts,
                                 std::integer_sequence<int, K...> /*parts*/) {
    (void(slots[K][lane] = parts[K]), ...);
  }
};

template <HasLanes X>
TRINE_HD TRINE_INLINE auto spread(const X& x) {
  Spread<X, count_of<X>> result;
  result.template read<0>(x);
  return result;
}

// A short function is inlined, and runs on each half of the lanes in a loop that vectorising
// removes. A long one is compiled once for each count, and called.
enum class Length { Short, Long };

// Calls step(0) to step(Count - 1).
template <Length length, int Count, class Step>
TRINE_HD TRINE_INLINE void for_each_lane(const Step& step) {
#if TRINE_GCC
  // g++ vectorises well only what it has not unrolled.
  int lane = 0;
  TRINE_GCC_LOOP(1) {
    step(lane);
    if (++lane == Count) break;
  }
#elif TRINE_CLANG
  if constexpr (length == Length::Short) {
#pragma clang loop unroll(full)
    for (int lane = 0; lane < Count; ++lane) step(lane);
  } else {
#pragma clang loop unroll(disable)
    for (int lane = 0; lane < Count; ++lane) step(lane);
  }
#else
  for (int lane = 0; lane < Count; ++lane) step(lane);
#endif
}

template <class T, int N>
TRINE_HD TRINE_INLINE void fill_in_loop(Lanes<T, N>& x, Slot<T> slot) {
  constexpr int size = Lanes<T, N>::chunk_size;
  Slot<T> slots[size];
  lanes::for_each_lane<Length::Short, size>([&](int lane) { slots[lane] = slot; });
  x.template load<0, size>(slots);
  x.chunks[1] = x.chunks[0];
  if constexpr (Lanes<T, N>::chunk_count == 4) x.chunks[2] = x.chunks[3] = x.chunks[0];
}

template <class F, class Out, class Inputs>
struct MapStep;

template <class F, class Out, std::size_t... Nth, class... Ins>
struct MapStep<F, Out, TupleOf<std::index_sequence<Nth...>, Ins...>> {
  const F& function;
  Out& out;
  Tuple<Ins...>& in;

  template <int First, class... Xs>
  TRINE_HD TRINE_INLINE void read(const Xs&... xs) const {
    (detail::member<Nth>(in).template read<First>(xs), ...);
  }

  TRINE_HD TRINE_INLINE void operator()(int lane) const {
    out.set(lane, function(detail::member<Nth>(in)[lane]...));
  }
};

template <Length length, int First, int Count, class R, class F, class... Xs>
TRINE_HD TRINE_INLINE void map_some(R& result, const F& function, const Xs&... xs) {
  Spread<R, Count> out;
  Tuple<Spread<Xs, Count>...> in;
  const MapStep<F, decltype(out), decltype(in)> step{function, out, in};
  step.template read<First>(xs...);
  lanes::for_each_lane<length, Count>(step);
  out.template write<First>(result);
}

// Calls work() out of line, in a function that has the instructions of N lanes.
template <int N, class Work>
TRINE_HD TRINE_INLINE void run_on_target([[maybe_unused]] const Work& work) {
#if !TRINE_DEVICE_PASS
  using Target = TargetsFor<SafeLoops::DoWhile>;
  if constexpr (N == avx512_count) {
    Target::run_avx512(work);
  } else if constexpr (N == avx2_count) {
    Target::run_avx2(work);
  } else {
    Target::run_baseline(work);
  }
#endif
}

template <class F, class... Xs>
using Mapped = Widened<std::remove_cvref_t<std::invoke_result_t<const F&, const Scalar<Xs>&...>>,
                       count_of<Xs...>>;

// Takes copies, so that the caller's own values can stay in registers.
template <class F, class... Xs>
TRINE_HD TRINE_INLINE Mapped<F, Xs...> map_apart(F function, Xs... xs) {
  constexpr int count = count_of<Xs...>;
  Mapped<F, Xs...> result;
  lanes::run_on_target<count>(
      [&] { lanes::map_some<Length::Long, 0, count>(result, function, xs...); });
  return result;
}

#if TRINE_CLANG && TRINE_X86_TARGETS
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
// clang leaves a user's helper out of line once a loop is unrolled in it. These cannot be inlined
// into a helper, which lacks their target, and unroll only where `count` becomes known. Left out of
// line, they are still vectorised.
#define TRINE_LANES_MAP_ON(name, target)                                                    \
  template <class R, class F, class... Xs>                                                  \
  target inline void name(R& result, int count, const F& function, const Xs&... xs) {       \
    Spread<R, count_of<R>> out;                                                             \
    Tuple<Spread<Xs, count_of<R>>...> in;                                                   \
    const MapStep<F, decltype(out), decltype(in)> step{function, out, in};                  \
    step.template read<0>(xs...);                                                           \
    _Pragma("clang loop unroll(full)") for (int lane = 0; lane < count; ++lane) step(lane); \
    out.template write<0>(result);                                                          \
  }
TRINE_LANES_MAP_ON(map_on_avx2, TRINE_AVX2)
TRINE_LANES_MAP_ON(map_on_avx512, TRINE_AVX512)
#undef TRINE_LANES_MAP_ON
#pragma clang diagnostic pop
#endif

// function(xs...) in each lane, or once if there are none.
template <Length length = Length::Short, class F, class... Xs>
TRINE_HD TRINE_INLINE auto map(const F& function, const Xs&... xs) {
  if constexpr (!HasLanes<Xs...>) {
    return function(xs...);
  } else if constexpr (length == Length::Long) {
    return lanes::map_apart(function, xs...);
#if TRINE_CLANG && TRINE_X86_TARGETS
  } else if constexpr (count_of<Xs...> != baseline_count) {
    Mapped<F, Xs...> result;
    if constexpr (count_of<Xs...> == avx512_count) {
      lanes::map_on_avx512(result, avx512_count, function, xs...);
    } else {
      lanes::map_on_avx2(result, avx2_count, function, xs...);
    }
    return result;
#endif
  } else {
    constexpr int half = count_of<Xs...> / 2;
    Mapped<F, Xs...> result;
    lanes::map_some<length, 0, half>(result, function, xs...);
    lanes::map_some<length, half, half>(result, function, xs...);
    return result;
  }
}

template <class To>
struct ConvertTo {
  template <class From>
  TRINE_HD TRINE_INLINE To operator()(const From& from) const {
    return detail::convert<To>(from);
  }
};

// clang has the whole-vector forms that g++ must find in a loop.
template <class... Ts>
concept ClangVectors = TRINE_CLANG == 1 && (VectorElement<Ts> && ...);

template <class T, int N, class U>
TRINE_HD TRINE_INLINE Lanes<T, N> convert_lanes(const Lanes<U, N>& from) {
#if TRINE_CLANG
  if constexpr (ClangVectors<T, U>) {
    using Chunk = typename Lanes<T, N>::Chunk;
    Lanes<T, N> to;
    for (int k = 0; k < 2; ++k) {
      if constexpr (std::is_same_v<T, bool>) {
        to.chunks[k] = __builtin_convertvector(from.chunks[k] != 0, Chunk);
      } else if constexpr (std::is_same_v<U, bool>) {
        to.chunks[k] = __builtin_convertvector(from.chunks[k] & 1, Chunk);
      } else {
        to.chunks[k] = __builtin_convertvector(from.chunks[k], Chunk);
      }
    }
    return to;
  } else  // NOLINT(readability-else-after-return)
#endif
  {
    return lanes::map(ConvertTo<T>{}, from);
  }
}

// Reads or writes N neighbouring values.

template <int N, class T>
TRINE_HD TRINE_INLINE Widened<T, N> load(const T* values) {
  Widened<T, N> result;
  if constexpr (std::is_same_v<T, bool>) {
    result = lanes::load<N>(reinterpret_cast<const unsigned char*>(values));
  } else if constexpr (is_lanes<Widened<T, N>>) {
    result.load(values);
  } else {
    Spread<Widened<T, N>, N> spread;
    lanes::for_each_lane<Length::Short, N>([&](int lane) { spread.set(lane, values[lane]); });
    spread.template write<0>(result);
  }
  return result;
}

template <HasLanes X>
TRINE_HD TRINE_INLINE void store(const X& x, Scalar<X>* values) {
  constexpr int count = count_of<X>;
  if constexpr (std::is_same_v<Scalar<X>, bool>) {
    Lanes<unsigned char, count>(x).store(reinterpret_cast<unsigned char*>(values));
  } else if constexpr (is_lanes<X>) {
    x.store(values);
  } else {
    const auto spread = lanes::spread(x);
    lanes::for_each_lane<Length::Short, count>([&](int lane) { values[lane] = spread[lane]; });
  }
}

template <class X, int... K>
TRINE_HD TRINE_INLINE X broadcast_parts(const Scalar<X>& value,
                                        std::integer_sequence<int, K...> /*parts*/) {
  X result;
  const auto* parts = reinterpret_cast<const typename Traits<X>::Part*>(std::addressof(value));
  (void(lanes::part<K>(result) = parts[K]), ...);
  return result;
}

// The static_cast of each lane, or of a value that is the same in all.
template <class To, int N, class X>
TRINE_HD TRINE_INLINE Widened<To, N> widen(const X& x) {
  using Result = Widened<To, N>;
  if constexpr (std::is_same_v<X, Result>) {
    return x;
  } else if constexpr (!HasLanes<X>) {
    return lanes::broadcast_parts<Result>(detail::convert<To>(x),
                                          Sequence<Traits<Result>::parts>{});
  } else if constexpr (is_lanes<X> && is_lanes<Result>) {
    return lanes::convert_lanes<To>(x);
  } else {
    return lanes::map(ConvertTo<To>{}, x);
  }
}

}  // namespace trine::detail::lanes
