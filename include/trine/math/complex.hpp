// Complex numbers and their arithmetic, with the infinities of Annex G of the C standard.
#pragma once

#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/exponent.hpp>
#include <trine/math/ordinal.hpp>
#include <trine/math/scalar.hpp>

namespace trine::detail {

// lanes/complex.hpp adds the lanes of these, and uses the shortcut.
template <class T>
inline constexpr bool is_complex_part = Real<T>;
template <class T>
concept ComplexPart = is_complex_part<T>;
template <class Op>
struct ComplexShortcut;

// Matches std::complex<T> without the cost of including <complex>.
template <class Other, class T>
concept ComplexOf =
    std::is_same_v<typename Other::value_type, T> && requires(const Other& z, T part) {
      z.real();
      z.imag();
      Other(part, part);
    };

// `&&` and `||` with no branch, which would keep a loop from being vectorised.
TRINE_HD TRINE_INLINE bool both(bool a, bool b) { return a & b; }
TRINE_HD TRINE_INLINE bool either(bool a, bool b) { return a | b; }

// a * b + c * d by Kahan's method, which stays accurate when the terms cancel.
template <Real T>
TRINE_HD TRINE_INLINE T sum_of_products(T a, T b, T c, T d) {
  const T cd = c * d;
  return math::fma(a, b, cd) + math::fma(c, d, -cd);
}

// The larger magnitude of the two.
template <Real T>
TRINE_HD TRINE_INLINE T larger_part(T x, T y) {
  return math::abs(x) < math::abs(y) ? math::abs(y) : math::abs(x);
}

}  // namespace trine::detail

namespace trine::math {

// Has the layout of std::complex<T>, and converts to and from it.
template <detail::ComplexPart T>
class Complex {
 public:
  using value_type = T;

  Complex() = default;
  TRINE_HD TRINE_INLINE constexpr Complex(T real, T imag = 0) : real_(real), imag_(imag) {}

  template <detail::Real U>
  TRINE_HD TRINE_INLINE constexpr explicit(sizeof(U) > sizeof(T)) Complex(Complex<U> z)
      : real_(static_cast<T>(z.real())), imag_(static_cast<T>(z.imag())) {}

  template <detail::ComplexOf<T> Other>
  TRINE_HD TRINE_INLINE constexpr Complex(const Other& z) : real_(z.real()), imag_(z.imag()) {}

  template <detail::ComplexOf<T> Other>
  TRINE_HD TRINE_INLINE constexpr operator Other() const {
    return Other(real_, imag_);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE constexpr T real() const { return real_; }
  [[nodiscard]] TRINE_HD TRINE_INLINE constexpr T imag() const { return imag_; }
  TRINE_HD TRINE_INLINE constexpr void real(T value) { real_ = value; }
  TRINE_HD TRINE_INLINE constexpr void imag(T value) { imag_ = value; }

  friend TRINE_HD TRINE_INLINE constexpr bool operator==(Complex z, Complex w) {
    return (z.real_ == w.real_) && (z.imag_ == w.imag_);
  }

  friend TRINE_HD TRINE_INLINE Complex operator+(Complex z) { return z; }
  friend TRINE_HD TRINE_INLINE Complex operator-(Complex z) { return {-z.real_, -z.imag_}; }

  friend TRINE_HD TRINE_INLINE Complex operator+(Complex z, Complex w) {
    return {z.real_ + w.real_, z.imag_ + w.imag_};
  }
  friend TRINE_HD TRINE_INLINE Complex operator-(Complex z, Complex w) {
    return {z.real_ - w.real_, z.imag_ - w.imag_};
  }

  // A part overflows only if its value does.
  friend TRINE_HD TRINE_INLINE Complex operator*(Complex z, Complex w) {
    const Complex product = plain_product(z, w);
    return product.is_finite() ? product : repaired_product(z, w, product);
  }

  // Overflows or underflows only if the quotient does.
  friend TRINE_HD TRINE_INLINE Complex operator/(Complex z, Complex w) {
    const Complex quotient = scaled_quotient(z, w);
    if (z.is_finite() && w.is_finite() && (w != Complex{})) return quotient;
    const Complex course = plain_product(z.course(), Complex{w.real_, -w.imag_}.course());
    const T vanishing = z.is_finite() && w.is_infinite() ? T{0} : detail::Format<T>::nan;
    const Complex limit = course * (z.is_infinite() && w.is_finite() ? infinity : vanishing);
    const Complex pole = z * math::copysign(infinity, w.real_);
    return {w == Complex{} ? pole.real_ : limit.real_, w == Complex{} ? pole.imag_ : limit.imag_};
  }

  // A real operand has no imaginary part, not a zero one, so signed zeros and infinities survive.
  friend TRINE_HD TRINE_INLINE Complex operator+(Complex z, T x) { return {z.real_ + x, z.imag_}; }
  friend TRINE_HD TRINE_INLINE Complex operator+(T x, Complex z) { return z + x; }
  friend TRINE_HD TRINE_INLINE Complex operator-(Complex z, T x) { return {z.real_ - x, z.imag_}; }
  friend TRINE_HD TRINE_INLINE Complex operator-(T x, Complex z) { return {x - z.real_, -z.imag_}; }
  friend TRINE_HD TRINE_INLINE Complex operator*(Complex z, T x) {
    return {z.real_ * x, z.imag_ * x};
  }
  friend TRINE_HD TRINE_INLINE Complex operator*(T x, Complex z) { return z * x; }
  friend TRINE_HD TRINE_INLINE Complex operator/(Complex z, T x) {
    return {z.real_ / x, z.imag_ / x};
  }

  TRINE_HD TRINE_INLINE Complex& operator+=(Complex w) { return *this = *this + w; }
  TRINE_HD TRINE_INLINE Complex& operator-=(Complex w) { return *this = *this - w; }
  TRINE_HD TRINE_INLINE Complex& operator*=(Complex w) { return *this = *this * w; }
  TRINE_HD TRINE_INLINE Complex& operator/=(Complex w) { return *this = *this / w; }
  TRINE_HD TRINE_INLINE Complex& operator+=(T x) { return *this = *this + x; }
  TRINE_HD TRINE_INLINE Complex& operator-=(T x) { return *this = *this - x; }
  TRINE_HD TRINE_INLINE Complex& operator*=(T x) { return *this = *this * x; }
  TRINE_HD TRINE_INLINE Complex& operator/=(T x) { return *this = *this / x; }

 private:
  template <class Op>
  friend struct detail::ComplexShortcut;

  static constexpr T infinity = detail::Format<T>::infinity;

  TRINE_HD TRINE_INLINE bool is_finite() const {
    return detail::both(math::isfinite(real_), math::isfinite(imag_));
  }
  TRINE_HD TRINE_INLINE bool is_infinite() const {
    return detail::either(math::isinf(real_), math::isinf(imag_));
  }
  TRINE_HD TRINE_INLINE bool is_undefined() const {
    return detail::both(math::isnan(real_), math::isnan(imag_));
  }

  // A finite number in the same direction: an infinite part counts as 1 and outweighs the other,
  // and a NaN counts as +0, since its sign differs between processors.
  TRINE_HD TRINE_INLINE Complex course() const { return {course(real_), course(imag_)}; }
  TRINE_HD TRINE_INLINE T course(T part) const {
    const T size = detail::choose(is_infinite(), T{0}, part);
    const T signed_size = math::copysign(detail::choose(math::isinf(part), T{1}, size), part);
    return detail::choose(math::isnan(part), T{0}, signed_size);
  }

  TRINE_HD TRINE_INLINE static Complex plain_product(Complex z, Complex w) {
    return {z.real_ * w.real_ - z.imag_ * w.imag_, z.real_ * w.imag_ + z.imag_ * w.real_};
  }

  // For a plain product with a part that is not finite. If the operands are finite, a term has
  // overflowed, and that part is computed again at a smaller scale. Otherwise an infinity must not
  // be lost to a NaN.
  TRINE_HD TRINE_INLINE static Complex repaired_product(Complex z, Complex w, Complex product) {
    using detail::choose;
    constexpr T up = detail::power_of_two<T>(detail::Format<T>::exponent_bias / 2 + 2);
    const bool finite = detail::both(z.is_finite(), w.is_finite());
    const T down = choose(finite, 1 / up, T{1});
    const Complex course = plain_product(z.course() * down, w.course() * down);
    const bool infinite =
        detail::either(detail::either(z.is_infinite(), w.is_infinite()), course.is_infinite());
    const T limit = choose(infinite, infinity, detail::Format<T>::nan);
    const Complex again = course * choose(finite, up, limit) * up;
    const bool undefined = product.is_undefined();
    const auto mend = [=](T part, T other) {
      return choose(detail::either(detail::both(finite, !math::isfinite(part)), undefined), other,
                    part);
    };
    return {mend(product.real_, again.real_), mend(product.imag_, again.imag_)};
  }

  // Both operands are scaled to near the square root of T's largest number. Their products then
  // cannot overflow, and a much smaller part has the most room before it underflows.
  TRINE_HD TRINE_INLINE static Complex scaled_quotient(Complex z, Complex w) {
    using detail::scale_by;
    using detail::sum_of_products;
    constexpr int level = detail::Format<T>::exponent_bias / 2 - 2;
    const auto z_exponent = detail::decompose(detail::larger_part(z.real_, z.imag_)).exponent;
    const auto w_exponent = detail::decompose(detail::larger_part(w.real_, w.imag_)).exponent;
    const T a = scale_by(z.real_, level - z_exponent);
    const T b = scale_by(z.imag_, level - z_exponent);
    const T c = scale_by(w.real_, level - w_exponent);
    const T d = scale_by(w.imag_, level - w_exponent);
    const T norm = math::fma(c, c, d * d) * detail::power_of_two<T>(-2 * level);
    const auto exponent = z_exponent - w_exponent - 2 * level;
    return {math::ldexp(sum_of_products(a, c, b, d) / norm, exponent),
            math::ldexp(sum_of_products(b, c, -a, d) / norm, exponent)};
  }

  T real_ = 0;
  T imag_ = 0;
};

template <detail::Real T>
TRINE_HD TRINE_INLINE T real(Complex<T> z) {
  return z.real();
}

template <detail::Real T>
TRINE_HD TRINE_INLINE T imag(Complex<T> z) {
  return z.imag();
}

template <detail::Real T>
TRINE_HD TRINE_INLINE Complex<T> conj(Complex<T> z) {
  return {z.real(), -z.imag()};
}

// The square of abs(z).
template <detail::Real T>
TRINE_HD TRINE_INLINE T norm(Complex<T> z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

}  // namespace trine::math

namespace trine {
using math::Complex;
}  // namespace trine
