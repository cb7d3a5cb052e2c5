// The operators of lanes. Each gives, in every lane, the type and the value of the scalar one.
#pragma once

#include <type_traits>
#include <utility>

#include <trine/lanes/map.hpp>
#include <trine/lanes/type.hpp>
#include <trine/math/divisor.hpp>

namespace trine::detail::lanes {

// The operators of any other type, such as a user's Vec3<F>, are its own.
template <class T>
inline constexpr bool is_operand = Number<T> || std::is_enum_v<T> || ComplexNumber<T>;
template <class T>
inline constexpr bool is_operand<math::Divisor<T>> = true;

template <class Op, class A, class B>
concept Operands = HasLanes<A, B> && is_operand<Scalar<A>> && is_operand<Scalar<B>> &&
                   std::is_invocable_v<Op, const Scalar<A>&, const Scalar<B>&>;

// What happens to the types of built-in operands.
enum class Kind { Arithmetic, Shift, Comparison, Logical };

// How an operator is applied to operands of other types. complex.hpp has faster ways.
template <class Op, class T, class U>
struct Apply {
  template <class A, class B>
  TRINE_HD TRINE_INLINE static auto to(const A& a, const B& b) {
    return lanes::map(Op{}, a, b);
  }
};

template <class Op, class A, class B>
TRINE_HD TRINE_INLINE auto apply(const A& a, const B& b) {
  using T = Scalar<A>;
  using U = Scalar<B>;
  constexpr int count = count_of<A, B>;
  if constexpr (!std::is_arithmetic_v<T> || !std::is_arithmetic_v<U>) {
    return Apply<Op, T, U>::to(a, b);
  } else {
    using Common = std::conditional_t<
        Op::kind == Kind::Logical, bool,
        std::conditional_t<Op::kind == Kind::Shift, decltype(+T{}), decltype(T{} + U{})>>;
    const auto left = lanes::widen<Common, count>(a);
    const auto right = lanes::widen<Common, count>(b);
    constexpr int chunk_count = Lanes<Common, count>::chunk_count;
    if constexpr (Op::kind != Kind::Comparison) {
      return Op::on_chunks(left, right, Sequence<chunk_count>{});
    } else if constexpr (chunk_count == Mask<count>::chunk_count && VectorElement<Common>) {
      Mask<count> mask;
      Op::compare(left, right, mask);
      return mask;
    } else {
      return lanes::map(Op{}, left, right);
    }
  }
}

// The last argument defines how it works on vectors.
#define TRINE_LANES_OPERATOR(Name, op, its_kind, ...)                                         \
  struct Name {                                                                               \
    static constexpr Kind kind = Kind::its_kind;                                              \
    template <class T, class U>                                                               \
    TRINE_HD TRINE_INLINE auto operator()(const T& a, const U& b) const -> decltype(a op b) { \
      return a op b;                                                                          \
    }                                                                                         \
    __VA_ARGS__                                                                               \
  };                                                                                          \
  template <class A, class B>                                                                 \
    requires Operands<Name, A, B>                                                             \
  TRINE_HD TRINE_INLINE auto operator op(const A& a, const B& b) {                            \
    return lanes::apply<Name>(a, b);                                                          \
  }

#define TRINE_LANES_ON_CHUNKS(op)                                                                \
  template <class T, int N, int... K>                                                            \
  TRINE_HD TRINE_INLINE static Lanes<T, N> on_chunks(const Lanes<T, N>& a, const Lanes<T, N>& b, \
                                                     std::integer_sequence<int, K...>) {         \
    Lanes<T, N> result;                                                                          \
    (void(result.chunks[K] = a.chunks[K] op b.chunks[K]), ...);                                  \
    return result;                                                                               \
  }

#define TRINE_LANES_ARITHMETIC(Name, op, kind)                                 \
  TRINE_LANES_OPERATOR(Name, op, kind, TRINE_LANES_ON_CHUNKS(op))              \
  template <HasLanes A, class B>                                               \
    requires Operands<Name, A, B>                                              \
  TRINE_HD TRINE_INLINE A& operator op##=(A& a, const B& b) {                  \
    return a = lanes::widen<Scalar<A>, count_of<A>>(lanes::apply<Name>(a, b)); \
  }

// g++ settles the type of a vector comparison as it reads it, so that must be in a function with
// the target. Its loops are left for the types that are wider than a mask.
#define TRINE_LANES_COMPARE_ON(count, target, op)                                \
  template <class T>                                                             \
  target static void compare(const Lanes<T, count>& a, const Lanes<T, count>& b, \
                             Mask<count>& mask) {                                \
    mask.chunks[0] = TRINE_LANES_AS_MASK(count, a.chunks[0] op b.chunks[0]);     \
    mask.chunks[1] = TRINE_LANES_AS_MASK(count, a.chunks[1] op b.chunks[1]);     \
  }

#if TRINE_CLANG
#define TRINE_LANES_AS_MASK(count, truth) __builtin_convertvector(truth, Mask<count>::Chunk)
#else
#define TRINE_LANES_AS_MASK(count, truth) (truth)
#endif

#define TRINE_LANES_COMPARISON(Name, op)                                                    \
  TRINE_LANES_OPERATOR(Name, op, Comparison,                                                \
                       TRINE_LANES_COMPARE_ON(baseline_count, , op) TRINE_LANES_COMPARE_ON( \
                           avx2_count, TRINE_AVX2 TRINE_NO_CLONE, op)                       \
                           TRINE_LANES_COMPARE_ON(avx512_count, TRINE_AVX512 TRINE_NO_CLONE, op))

// NOLINTBEGIN(bugprone-macro-parentheses)
TRINE_LANES_ARITHMETIC(Add, +, Arithmetic)
TRINE_LANES_ARITHMETIC(Subtract, -, Arithmetic)
TRINE_LANES_ARITHMETIC(Multiply, *, Arithmetic)
TRINE_LANES_ARITHMETIC(Divide, /, Arithmetic)
TRINE_LANES_ARITHMETIC(Modulo, %, Arithmetic)
TRINE_LANES_ARITHMETIC(BitAnd, &, Arithmetic)
TRINE_LANES_ARITHMETIC(BitOr, |, Arithmetic)
TRINE_LANES_ARITHMETIC(BitXor, ^, Arithmetic)
TRINE_LANES_ARITHMETIC(ShiftLeft, <<, Shift)
TRINE_LANES_ARITHMETIC(ShiftRight, >>, Shift)
TRINE_LANES_COMPARISON(IsEqual, ==)
TRINE_LANES_COMPARISON(IsUnequal, !=)
TRINE_LANES_COMPARISON(IsLess, <)
TRINE_LANES_COMPARISON(IsLessOrEqual, <=)
TRINE_LANES_COMPARISON(IsGreater, >)
TRINE_LANES_COMPARISON(IsGreaterOrEqual, >=)
// Both sides are always evaluated.
TRINE_LANES_OPERATOR(Both, &&, Logical, TRINE_LANES_ON_CHUNKS(&))
TRINE_LANES_OPERATOR(Either, ||, Logical, TRINE_LANES_ON_CHUNKS(|))
// NOLINTEND(bugprone-macro-parentheses)

#undef TRINE_LANES_COMPARISON
#undef TRINE_LANES_AS_MASK
#undef TRINE_LANES_COMPARE_ON
#undef TRINE_LANES_ON_CHUNKS
#undef TRINE_LANES_ARITHMETIC
#undef TRINE_LANES_OPERATOR

// These spare two masks the way through int.
template <int N>
TRINE_HD TRINE_INLINE Mask<N>& operator&=(Mask<N>& a, const Mask<N>& b) {
  return a = a && b;
}
template <int N>
TRINE_HD TRINE_INLINE Mask<N>& operator|=(Mask<N>& a, const Mask<N>& b) {
  return a = a || b;
}

#define TRINE_LANES_PREFIX(Name, op, chunk_op)                                                     \
  template <class T, int N, int... K>                                                              \
  TRINE_HD TRINE_INLINE Lanes<T, N> Name(const Lanes<T, N>& a, std::integer_sequence<int, K...>) { \
    Lanes<T, N> result;                                                                            \
    (void(result.chunks[K] = chunk_op a.chunks[K]), ...);                                          \
    return result;                                                                                 \
  }                                                                                                \
  template <class T, int N, class R = decltype(op std::declval<T>())>                              \
  TRINE_HD TRINE_INLINE Lanes<R, N> operator op(const Lanes<T, N>& a) {                            \
    return lanes::Name(lanes::widen<R, N>(a), Sequence<Lanes<R, N>::chunk_count>{});               \
  }

TRINE_LANES_PREFIX(keep, +, +)
TRINE_LANES_PREFIX(negate, -, -)
TRINE_LANES_PREFIX(complement, ~, ~)
TRINE_LANES_PREFIX(deny, !, ~)

#undef TRINE_LANES_PREFIX

template <class T, int N>
TRINE_HD TRINE_INLINE Lanes<T, N>& operator++(Lanes<T, N>& a) {
  return a += 1;
}
template <class T, int N>
TRINE_HD TRINE_INLINE Lanes<T, N>& operator--(Lanes<T, N>& a) {
  return a -= 1;
}
template <class T, int N>
TRINE_HD TRINE_INLINE Lanes<T, N> operator++(Lanes<T, N>& a, int) {  // NOLINT(cert-dcl21-cpp)
  const Lanes<T, N> before = a;
  ++a;
  return before;
}
template <class T, int N>
TRINE_HD TRINE_INLINE Lanes<T, N> operator--(Lanes<T, N>& a, int) {  // NOLINT(cert-dcl21-cpp)
  const Lanes<T, N> before = a;
  --a;
  return before;
}

}  // namespace trine::detail::lanes
