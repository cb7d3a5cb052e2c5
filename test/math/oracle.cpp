#include "math/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/inputs.hpp"

namespace math_test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

int exact_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, MPFR_RNDN);
}

double screen_lgamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

// MPFR has +inf at -0, where IEEE 754 has -inf.
int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr) {
  mpfr_sqrt(result, x, MPFR_RNDN);
  return mpfr_ui_div(result, 1, result, MPFR_RNDN);
}

template <auto F>
int unary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr) {
  return F(result, x, MPFR_RNDN);
}

template <auto F>
int binary(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y) {
  return F(result, x, y, MPFR_RNDN);
}

// Among lgamma's negative zeros only the absolute error is promised, as in CUDA's table.
template <class T>
bool absolute_only(const Oracle& oracle, T x) {
  const bool among_zeros = sizeof(T) == 4 ? x > -10.001 && x < -2.264 : x > -23.0001 && x < -2.2637;
  return among_zeros && oracle.exact == exact_lgamma;
}

// `truth` is the true value cut to a double, and `distance` gives |true value - result| / unit.
// A true value that is merely too large or small for a double comes as the nearest nonzero finite
// one.
template <class T, class Distance>
double judge(double truth, T result, bool absolute, const Distance& distance) {
  using F = Format<T>;
  if (std::isnan(truth) || std::isnan(result)) {
    return std::isnan(truth) && std::isnan(result) ? 0 : infinity;
  }
  if (std::signbit(truth) != std::signbit(result) && !absolute) return infinity;
  if (std::isinf(truth) || truth == 0) return result == truth ? 0 : infinity;
  if (std::isinf(result)) return std::abs(truth) >= F::largest ? 0 : infinity;
  const double least = absolute ? 1 : F::smallest_normal;
  const double size = std::clamp<double>(std::abs(truth), least, F::largest);
  const auto binade = from_bits<double>(to_bits(size) & Format<double>::exponent_mask);
  return distance(binade * std::numeric_limits<T>::epsilon());
}

}  // namespace

// The bounds above 1, and that of cosh, are those of the CUDA C++ Programming Guide.
const std::vector<Oracle>& oracles() {
#define UNARY(name, float_bound, double_bound) \
  { #name, float_bound, double_bound, unary<mpfr_##name>, ::name }
#define BINARY(name) \
  { #name, 1, 1, binary<mpfr_##name>, nullptr }
  static const std::vector<Oracle> all{
      UNARY(exp, 1, 1),
      UNARY(exp2, 1, 1),
      UNARY(exp10, 1, 1),
      UNARY(expm1, 1, 1),
      UNARY(log, 1, 1),
      UNARY(log2, 1, 1),
      UNARY(log10, 1, 1),
      UNARY(log1p, 1, 1),
      BINARY(pow),
      UNARY(sin, 1, 1),
      UNARY(cos, 1, 1),
      UNARY(tan, 1, 1),
      UNARY(asin, 1, 1),
      UNARY(acos, 1, 1),
      UNARY(atan, 1, 1),
      BINARY(atan2),
      UNARY(tanh, 1, 1),
      UNARY(cbrt, 1, 1),
      BINARY(hypot),
      {"rsqrt", 1, 1, exact_rsqrt, [](double x) { return 1 / std::sqrt(x); }},
      UNARY(sinh, 3, 2),
      UNARY(cosh, 2, 1),
      UNARY(asinh, 3, 3),
      UNARY(acosh, 4, 3),
      UNARY(atanh, 3, 2),
      UNARY(erf, 2, 2),
      UNARY(erfc, 4, 5),
      {"lgamma", 6, 4, exact_lgamma, screen_lgamma},
      {"tgamma", 5, 10, unary<mpfr_gamma>, ::tgamma}};
  return all;
}

template <class T>
double ulp_error(const Oracle& oracle, T x, T y, T result) {
  MPFR_DECL_INIT(first, 53);
  MPFR_DECL_INIT(second, 53);
  MPFR_DECL_INIT(exact, std::numeric_limits<T>::digits + 20);
  mpfr_set_d(first, x, MPFR_RNDN);
  mpfr_set_d(second, y, MPFR_RNDN);
  oracle.exact(exact, first, second);
  double truth = mpfr_get_d(exact, MPFR_RNDZ);
  if (truth == 0) truth = mpfr_get_d(exact, MPFR_RNDA);
  return judge(truth, result, absolute_only(oracle, x), [&](double unit) {
    mpfr_sub_d(exact, exact, result, MPFR_RNDN);
    mpfr_div_d(exact, exact, unit, MPFR_RNDN);
    return std::abs(mpfr_get_d(exact, MPFR_RNDN));
  });
}

template double ulp_error(const Oracle&, float, float, float);
template double ulp_error(const Oracle&, double, double, double);

double screened_ulp_error(const Oracle& oracle, float x, float result) {
  const double truth = oracle.screen(x);
  return judge(truth, result, absolute_only(oracle, x),
               [&](double unit) { return std::abs(truth - result) / unit; });
}

}  // namespace math_test
