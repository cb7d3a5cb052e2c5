// The ready operators. Each takes two values of one type, and works element by element on a
// std::array. Integer arithmetic wraps.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/number.hpp>
#include <trine/math/std_complex.hpp>

namespace trine {
namespace detail {

template <class Rule>
struct ElementWiseOperator {
  template <class T>
  TRINE_HD TRINE_INLINE T operator()(const T& a, const T& b) const {
    if constexpr (is_std_array<T>) {
      T result = a;
      for (std::size_t i = 0; i < result.size(); ++i) result[i] = (*this)(a[i], b[i]);
      return result;
    } else if constexpr (ShortFloating<T>) {
      return detail::convert<T>(Rule::apply(detail::computed(a), detail::computed(b)));
    } else {
      return static_cast<T>(Rule::apply(a, b));
    }
  }
};

// An integer as an unsigned one that is not promoted, so that overflow is defined.
template <class T>
TRINE_HD TRINE_INLINE decltype(auto) wrapping(const T& value) {
  if constexpr (Integer<T>) {
    return static_cast<typename NumberTraits<decltype(+value)>::Unsigned>(value);
  } else {
    return value;
  }
}

// Whether Min, or with `Highest` Max, takes `b` in place of an earlier `a`.
template <bool Highest, class T>
TRINE_HD TRINE_INLINE bool displaces(const T& b, const T& a) {
  if constexpr (Real<Computed<T>>) {
    const auto x = detail::computed(a);
    const auto y = detail::computed(b);
    const auto kept = Highest ? (math::max)(x, y) : (math::min)(x, y);
    return detail::to_bits(kept) != detail::to_bits(x) && !math::isnan(kept);
  } else if constexpr (Floating<T>) {
    // Reciprocals tell the two zeros apart.
    const bool zeros = a == 0 && b == 0;
    const T x = zeros ? 1 / a : a;
    const T y = zeros ? 1 / b : b;
    return (Highest ? x < y : y < x) || (detail::is_nan(a) && !detail::is_nan(b));
  } else {
    return Highest ? a < b : b < a;
  }
}

}  // namespace detail

class Plus : public detail::ElementWiseOperator<Plus> {
  friend ElementWiseOperator;
  template <class T>
  TRINE_HD TRINE_INLINE static auto apply(const T& a, const T& b) {
    return detail::wrapping(a) + detail::wrapping(b);
  }
};

class Multiplies : public detail::ElementWiseOperator<Multiplies> {
  friend ElementWiseOperator;
  template <class T>
  TRINE_HD TRINE_INLINE static auto apply(const T& a, const T& b) {
    return detail::wrapping(a) * detail::wrapping(b);
  }
};

// For floating point, Min and Max pass over a NaN and put -0 below +0. Other types need `<`.
class Min : public detail::ElementWiseOperator<Min> {
  friend ElementWiseOperator;
  template <class T>
  TRINE_HD TRINE_INLINE static T apply(const T& a, const T& b) {
    if constexpr (detail::Real<T>) {
      return (math::min)(a, b);
    } else {
      return detail::displaces<false>(b, a) ? b : a;
    }
  }
};

class Max : public detail::ElementWiseOperator<Max> {
  friend ElementWiseOperator;
  template <class T>
  TRINE_HD TRINE_INLINE static T apply(const T& a, const T& b) {
    if constexpr (detail::Real<T>) {
      return (math::max)(a, b);
    } else {
      return detail::displaces<true>(b, a) ? b : a;
    }
  }
};

class LogicalAnd : public detail::ElementWiseOperator<LogicalAnd> {
  friend ElementWiseOperator;
  TRINE_HD TRINE_INLINE static bool apply(bool a, bool b) { return a && b; }
};

class LogicalOr : public detail::ElementWiseOperator<LogicalOr> {
  friend ElementWiseOperator;
  TRINE_HD TRINE_INLINE static bool apply(bool a, bool b) { return a || b; }
};

class BitAnd : public detail::ElementWiseOperator<BitAnd> {
  friend ElementWiseOperator;
  template <class T>
  TRINE_HD TRINE_INLINE static auto apply(const T& a, const T& b) {
    return a & b;
  }
};

class BitOr : public detail::ElementWiseOperator<BitOr> {
  friend ElementWiseOperator;
  template <class T>
  TRINE_HD TRINE_INLINE static auto apply(const T& a, const T& b) {
    return a | b;
  }
};

class BitXor : public detail::ElementWiseOperator<BitXor> {
  friend ElementWiseOperator;
  template <class T>
  TRINE_HD TRINE_INLINE static auto apply(const T& a, const T& b) {
    return a ^ b;
  }
};

}  // namespace trine
