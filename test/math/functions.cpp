#include "math/functions.hpp"

#include <stdexcept>
#include <string>

#include "math/inputs.hpp"

namespace math_test {
namespace {

// Gives each function the form T(T...). Everything else comes from trine::math.
namespace adapted {

using namespace trine::math;

template <class T>
TRINE_HD TRINE_INLINE T sincos(T x) {
  T sine;
  T cosine;
  trine::math::sincos(x, &sine, &cosine);
  return sine - cosine;
}

// The exponent is folded into the low bits of the fraction.
template <class T>
TRINE_HD T frexp(T x) {
  int exponent = 0;
  const T fraction = trine::math::frexp(x, &exponent);
  return isfinite(x) ? from_bits<T>(to_bits(fraction) ^ static_cast<Bits<T>>(exponent & 0xfff))
                     : fraction;
}

template <class T>
TRINE_HD T ldexp(T x, T y) {
  constexpr int reach = 3 * Format<T>::exponent_bias;
  return trine::math::ldexp(x, static_cast<int>(to_bits(y) % (2 * reach)) - reach);
}

}  // namespace adapted

// clang-format off
#define FUNCTIONS(X)                                                                              \
  X(abs, 1) X(copysign, 2) X(signbit, 1) X(isnan, 1) X(isinf, 1) X(isfinite, 1) X(floor, 1)       \
  X(ceil, 1) X(trunc, 1) X(round, 1) X(rint, 1) X(fmod, 2) X(remainder, 2) X(min, 2) X(max, 2)    \
  X(clamp, 3) X(fma, 3) X(sqrt, 1) X(frexp, 1) X(ldexp, 2) X(nextafter, 2)                        \
  X(exp, 1) X(exp2, 1) X(exp10, 1) X(expm1, 1) X(log, 1) X(log2, 1) X(log10, 1) X(log1p, 1)       \
  X(pow, 2) X(sin, 1) X(cos, 1) X(sincos, 1) X(tan, 1) X(asin, 1) X(acos, 1) X(atan, 1)           \
  X(atan2, 2) X(tanh, 1) X(cbrt, 1) X(hypot, 2) X(rsqrt, 1)                                       \
  X(sinh, 1) X(cosh, 1) X(asinh, 1) X(acosh, 1) X(atanh, 1) X(erf, 1) X(erfc, 1) X(lgamma, 1)     \
  X(tgamma, 1)
// clang-format on

#define ARGUMENTS_1 (x)
#define ARGUMENTS_2 (x, y)
#define ARGUMENTS_3 (x, y, z)
#define ROUTINE(name, arity)                                                       \
  struct name##_routine {                                                          \
    template <class T>                                                             \
    TRINE_HD T operator()(T x, [[maybe_unused]] T y, [[maybe_unused]] T z) const { \
      return static_cast<T>((adapted::name)ARGUMENTS_##arity);                     \
    }                                                                              \
  };
FUNCTIONS(ROUTINE)

template <class Routine, class T>
void apply(trine::Mode mode, const Arguments<T>& arguments, trine::Array<T>& results) {
  trine::transform(mode, Routine{}, arguments.x, arguments.y, arguments.z, trine::out(results));
}

struct MakeArguments {
  Inputs inputs;
  trine::Index first;

  template <class T>
  TRINE_HD void operator()(trine::Index i, T& x, T& y, T& z) const {
    const auto index = static_cast<std::uint64_t>(first + i);
    const bool mixed = inputs == Inputs::Mixed;
    x = mixed ? input<T>(index, 0) : from_bits<T>(static_cast<Bits<T>>(index));
    y = mixed ? input<T>(index, 1) : x;
    z = mixed ? input<T>(index, 2) : x;
  }
};

struct Hash {
  template <class T>
  TRINE_HD std::uint64_t operator()(trine::Index i, T value) const {
    const std::uint64_t bits = trine::math::isnan(value) ? to_bits(Format<T>::nan) : to_bits(value);
    return scramble(bits + static_cast<std::uint64_t>(i) * 0xd1342543de82ef95);
  }
};

}  // namespace

template <class T>
const std::vector<Function<T>>& functions() {
#define ENTRY(name, arity) {#name, arity, apply<name##_routine, T>},
  static const std::vector<Function<T>> all{FUNCTIONS(ENTRY)};
  return all;
}

template <class T>
std::vector<T> evaluate(trine::Mode mode, std::string_view name, const std::vector<T>& x,
                        const std::vector<T>& y) {
  for (const Function<T>& function : functions<T>()) {
    if (function.name != name) continue;
    const auto count = static_cast<trine::Index>(x.size());
    trine::Array<T> results(count);
    Arguments<T> arguments(count);
    arguments.x = trine::Array<T>(x);
    arguments.y = trine::Array<T>(y.empty() ? x : y);
    function.apply(mode, arguments, results);
    return results.to_vector();
  }
  throw std::invalid_argument("no function is named " + std::string(name));
}

template <class T>
void fill(trine::Mode mode, Inputs inputs, trine::Index first, Arguments<T>& arguments) {
  trine::for_each(mode, MakeArguments{inputs, first}, trine::indices(arguments.x.size()),
                  trine::out(arguments.x), trine::out(arguments.y), trine::out(arguments.z));
}

template <class T>
std::uint64_t checksum(trine::Mode mode, const trine::Array<T>& values) {
  return trine::sum(mode, Hash{}, trine::indices(values.size()), values);
}

#define INSTANTIATE(T)                                                                   \
  template const std::vector<Function<T>>& functions<T>();                               \
  template std::vector<T> evaluate(trine::Mode, std::string_view, const std::vector<T>&, \
                                   const std::vector<T>&);                               \
  template void fill(trine::Mode, Inputs, trine::Index, Arguments<T>&);                  \
  template std::uint64_t checksum(trine::Mode, const trine::Array<T>&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace math_test
