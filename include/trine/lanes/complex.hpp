// Complex<F> for lanes. Its operators are those of operators.hpp, which apply the scalar ones.
#pragma once

#include <memory>
#include <type_traits>

#include <trine/lanes/functions.hpp>
#include <trine/lanes/operators.hpp>
#include <trine/lanes/select.hpp>
#include <trine/math/complex.hpp>
#include <trine/math/complex_functions.hpp>

namespace trine::detail {

template <Real T, int N>
inline constexpr bool is_complex_part<lanes::Lanes<T, N>> = true;

}  // namespace trine::detail

namespace trine::math {

template <detail::Real T, int N>
class Complex<Lanes<T, N>> {
 public:
  using value_type = Lanes<T, N>;

  Complex() = default;
  TRINE_HD TRINE_INLINE constexpr Complex(const value_type& real, const value_type& imag = 0)
      : real_(real), imag_(imag) {}
  template <detail::Arithmetic U>
  TRINE_HD TRINE_INLINE constexpr Complex(U real) : real_(real) {}

  template <class U, class Part = detail::lanes::Scalar<U>>
  TRINE_HD TRINE_INLINE constexpr explicit(sizeof(Part) > sizeof(T)) Complex(const Complex<U>& z)
      : real_(z.real()), imag_(z.imag()) {}

  [[nodiscard]] TRINE_HD TRINE_INLINE constexpr value_type real() const { return real_; }
  [[nodiscard]] TRINE_HD TRINE_INLINE constexpr value_type imag() const { return imag_; }
  TRINE_HD TRINE_INLINE constexpr void real(const value_type& value) { real_ = value; }
  TRINE_HD TRINE_INLINE constexpr void imag(const value_type& value) { imag_ = value; }

  friend TRINE_HD TRINE_INLINE Complex operator+(const Complex& z) { return z; }
  friend TRINE_HD TRINE_INLINE Complex operator-(const Complex& z) { return {-z.real_, -z.imag_}; }

 private:
  value_type real_ = 0;
  value_type imag_ = 0;
};

}  // namespace trine::math

namespace trine::detail {

// The usual case of a product and of a quotient, which has no branch.
template <class Op>
struct ComplexShortcut {
  template <class T>
  TRINE_HD TRINE_INLINE math::Complex<T> operator()(math::Complex<T> z, math::Complex<T> w) const {
    if constexpr (std::is_same_v<Op, lanes::Multiply>) {
      return math::Complex<T>::plain_product(z, w);
    } else {
      return math::Complex<T>::scaled_quotient(z, w);
    }
  }
};

namespace lanes {

template <Real T, int N>
struct Widen<math::Complex<T>, N> {
  using type = math::Complex<Lanes<T, N>>;
};

template <class Z>
TRINE_HD TRINE_INLINE auto is_finite(const Z& z) {
  return math::isfinite(z.real()) && math::isfinite(z.imag());
}

template <class T>
struct Apply<Multiply, math::Complex<T>, math::Complex<T>> {
  template <class A, class B>
  TRINE_HD TRINE_INLINE static auto to(const A& z, const B& w) {
    auto product = lanes::map(ComplexShortcut<Multiply>{}, z, w);
    if (!trine::all(lanes::is_finite(product)))
      product = lanes::map<Length::Long>(Multiply{}, z, w);
    return product;
  }
};

template <class T>
struct Apply<Divide, math::Complex<T>, math::Complex<T>> {
  template <class A, class B>
  TRINE_HD TRINE_INLINE static auto to(const A& z, const B& w) {
    const auto usual =
        lanes::is_finite(z) && lanes::is_finite(w) && (w.real() != 0 || w.imag() != 0);
    return trine::all(usual) ? lanes::map<Length::Long>(ComplexShortcut<Divide>{}, z, w)
                             : lanes::map<Length::Long>(Divide{}, z, w);
  }
};

template <Real T, Number U>
struct Apply<Divide, U, math::Complex<T>> {
  template <class A, class B>
  TRINE_HD TRINE_INLINE static auto to(const A& x, const B& w) {
    return math::Complex<Lanes<T, count_of<A, B>>>(x) / w;
  }
};

struct ExpFromAngle {
  template <Real T>
  TRINE_HD TRINE_INLINE math::Complex<T> operator()(math::Complex<T> z, T sine, T cosine) const {
    return detail::complex_exp(z, sine, cosine);
  }
};

}  // namespace lanes
}  // namespace trine::detail

namespace trine::math {

template <class T, int N>
TRINE_HD TRINE_INLINE Lanes<T, N> abs(const Complex<Lanes<T, N>>& z) {
  return math::hypot(z.real(), z.imag());
}

template <class T, int N>
TRINE_HD TRINE_INLINE Complex<Lanes<T, N>> sqrt(const Complex<Lanes<T, N>>& z) {
  return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::sqrt_of{}, z);
}

template <class T, int N>
TRINE_HD TRINE_INLINE Complex<Lanes<T, N>> exp(const Complex<Lanes<T, N>>& z) {
  Lanes<T, N> sine;
  Lanes<T, N> cosine;
  math::sincos(z.imag(), std::addressof(sine), std::addressof(cosine));
  return detail::lanes::map<detail::lanes::Length::Long>(detail::lanes::ExpFromAngle{}, z, sine,
                                                         cosine);
}

template <class R, class A, class T = detail::lanes::Scalar<R>>
  requires(detail::lanes::HasLanes<R, A> && std::is_same_v<T, detail::lanes::Scalar<A>>)
TRINE_HD TRINE_INLINE auto polar(const R& radius, const A& angle) {
  A sine;
  A cosine;
  math::sincos(angle, std::addressof(sine), std::addressof(cosine));
  return Complex<decltype(radius * sine)>{radius * cosine, radius * sine};
}

}  // namespace trine::math
