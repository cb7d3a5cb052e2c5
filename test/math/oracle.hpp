// The promised error of each inexact function, and MPFR's measure of the real one.
#pragma once

#include <mpfr.h>

#include <string_view>
#include <vector>

namespace math_test {

struct Oracle {
  std::string_view name;
  double float_bound;  // in ULP; the error must be below it
  double double_bound;
  int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr);
  double (*screen)(double);  // the C library's double function; null with two arguments
};

const std::vector<Oracle>& oracles();

// How far `result` is from the true value, in units of that value's last place. It is infinite for
// a wrong sign, a wrong NaN, or an infinity or zero that should have been exact.
template <class T>
double ulp_error(const Oracle& oracle, T x, T y, T result);

// The same, by the C library: far quicker, and good to a millionth of a unit.
double screened_ulp_error(const Oracle& oracle, float x, float result);

}  // namespace math_test
