// std::complex's arithmetic on the GPU. libstdc++ computes with the compiler's _Complex, whose
// operations nvcc leaves out of a kernel without a word. Overload resolution prefers the operators
// below, which only the device pass sees. They take the steps that the host's compiler does.
#pragma once

#include <trine/core/config.hpp>

#if TRINE_DEVICE_PASS
#include <complex>

#include <trine/math/complex.hpp>

namespace trine::detail {

template <Real T>
TRINE_HD constexpr std::complex<T> std_product(std::complex<T> z, std::complex<T> w) {
  const T real = z.real() * w.real() - z.imag() * w.imag();
  const T imag = z.real() * w.imag() + z.imag() * w.real();
  if (real == real || imag == imag) return {real, imag};
  return math::Complex<T>(z) * math::Complex<T>(w);
}

// libgcc's quotient: the plain formula in double for floats, and Smith's method for doubles. Near
// the ends of double's range the two sides scale differently, and the last bits may differ.
template <Real T>
TRINE_HD constexpr std::complex<T> std_quotient(std::complex<T> z, std::complex<T> w) {
  const auto size = [](double x) { return x < 0 ? -x : x; };
  const auto moderate = [&](double x) { return x == 0 || (size(x) > 1e-150 && size(x) < 1e150); };
  const double a = z.real(), b = z.imag(), c = w.real(), d = w.imag();
  if (!moderate(a) || !moderate(b) || !moderate(c) || !moderate(d) || (c == 0 && d == 0)) {
    return math::Complex<T>(z) / math::Complex<T>(w);
  }
  const auto over = [](double real, double imag, double norm) {
    return std::complex<T>(static_cast<T>(real / norm), static_cast<T>(imag / norm));
  };
  if (sizeof(T) < sizeof(double)) return over(a * c + b * d, b * c - a * d, c * c + d * d);
  if (size(c) < size(d)) return over(a * (c / d) + b, b * (c / d) - a, c * (c / d) + d);
  return over(b * (d / c) + a, b - a * (d / c), d * (d / c) + c);
}

}  // namespace trine::detail

namespace std {

// The standard's operators between two complex numbers are written with these. Not being templates
// is what ranks them above the members.
#define TRINE_COMPLEX_ASSIGNMENTS(T, U)                                                    \
  TRINE_HD constexpr complex<T>& operator+=(complex<T>& z, const complex<U>& w) {          \
    return z = {static_cast<T>(z.real() + w.real()), static_cast<T>(z.imag() + w.imag())}; \
  }                                                                                        \
  TRINE_HD constexpr complex<T>& operator-=(complex<T>& z, const complex<U>& w) {          \
    return z = {static_cast<T>(z.real() - w.real()), static_cast<T>(z.imag() - w.imag())}; \
  }                                                                                        \
  TRINE_HD constexpr complex<T>& operator*=(complex<T>& z, const complex<U>& w) {          \
    return z = ::trine::detail::std_product<T>(                                            \
               z, {static_cast<T>(w.real()), static_cast<T>(w.imag())});                   \
  }                                                                                        \
  TRINE_HD constexpr complex<T>& operator/=(complex<T>& z, const complex<U>& w) {          \
    return z = ::trine::detail::std_quotient<T>(                                           \
               z, {static_cast<T>(w.real()), static_cast<T>(w.imag())});                   \
  }
TRINE_COMPLEX_ASSIGNMENTS(float, float)
TRINE_COMPLEX_ASSIGNMENTS(float, double)
TRINE_COMPLEX_ASSIGNMENTS(double, float)
TRINE_COMPLEX_ASSIGNMENTS(double, double)
#undef TRINE_COMPLEX_ASSIGNMENTS

// With a real operand the constraint does that. No overload can outrank the members that take a
// real number, such as `z *= 2.0`.
template <::trine::detail::Real T>
TRINE_HD constexpr complex<T> operator+(const complex<T>& z, const T& x) {
  return {z.real() + x, z.imag()};
}
template <::trine::detail::Real T>
TRINE_HD constexpr complex<T> operator+(const T& x, const complex<T>& z) {
  return z + x;
}
template <::trine::detail::Real T>
TRINE_HD constexpr complex<T> operator-(const complex<T>& z, const T& x) {
  return {z.real() - x, z.imag()};
}
template <::trine::detail::Real T>
TRINE_HD constexpr complex<T> operator-(const T& x, const complex<T>& z) {
  return -z + x;
}
template <::trine::detail::Real T>
TRINE_HD constexpr complex<T> operator*(const complex<T>& z, const T& x) {
  return {z.real() * x, z.imag() * x};
}
template <::trine::detail::Real T>
TRINE_HD constexpr complex<T> operator*(const T& x, const complex<T>& z) {
  return z * x;
}
template <::trine::detail::Real T>
TRINE_HD constexpr complex<T> operator/(const complex<T>& z, const T& x) {
  return {z.real() / x, z.imag() / x};
}

}  // namespace std
#endif
