// Loops whose assembly test_vectorised.py reads. Each takes a square root last, as its mark.
#include <trine/trine.hpp>

#include "math/routines.hpp"

#if !defined(RUN)
#define RUN run_avx2
#endif

namespace {

namespace m = trine::math;
using trine::Index;
using trine::detail::SafeLoops;

template <class F>
struct Function : F {};

// The usual routine makes its exponent with a 64-bit remainder, which no vector has.
template <>
struct Function<math_test::ldexp_routine> {
  template <class T>
  TRINE_HD TRINE_INLINE T operator()(T x, T y, T /*z*/) const {
    return m::ldexp(x, static_cast<int>(y));
  }
};

// g++ vectorises a choice by a bool, but not its conversion to a double.
#define PREDICATE(name)                                       \
  template <>                                                 \
  struct Function<math_test::name##_routine> {                \
    template <class T>                                        \
    TRINE_HD TRINE_INLINE T operator()(T x, T y, T z) const { \
      return m::name(x) ? y : z;                              \
    }                                                         \
  };
PREDICATE(signbit)
PREDICATE(isnan)
PREDICATE(isinf)
PREDICATE(isfinite)

template <class F>
struct Bare {
  template <class T>
  TRINE_HD TRINE_CALLS_ROUTINE T operator()(T x, T y, T z) const {
    return Function<F>{}(x, y, z);
  }
};

template <class F>
struct Conditional {
  template <class T>
  TRINE_HD TRINE_CALLS_ROUTINE T operator()(T x, T y, T z) const {
    return m::isnan(y) ? 0 : z < 2 ? Function<F>{}(x, y, z) : y;
  }
};

// A verb's loop, for one target. Through the verb it would be compiled for all three.
template <class Routine, class T>
void math_loop(const T* x, T* y, Index count) {
  using Targets = trine::detail::TargetsFor<SafeLoops::DoWhile>;
  Targets::RUN([=] {
    const auto routine = trine::detail::on_host(Routine{});
    const T* __restrict from = x;
    T* __restrict to = y;
    const Index size = count;
    Index i = 0;
    do {
      to[i] = m::sqrt(routine(from[i], from[i + size], from[i + 2 * size]) + from[i]);
    } while (++i < size);
  });
}

struct Level {
  TRINE_HD float operator()(float x) const {
    return m::isnan(x) ? 0 : m::log10(m::sqrt(m::abs(x)));
  }
};

struct Triad {
  double scale;
  TRINE_HD double operator()(double x, double y) const { return m::sqrt(x + scale * y); }
};

struct Stencil {
  TRINE_HD float operator()(trine::Window<float, 2> u) const {
    return m::sqrt(u(0, 0) + u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
  }
};

struct Difference {
  TRINE_HD double operator()(trine::Window<double> u) const { return m::sqrt(u(1) - u(-1)); }
};

struct Scaled {
  TRINE_HD float operator()(trine::View<const float> scale, float x) const {
    return m::sqrt(x * scale[0]);
  }
};

}  // namespace

template <class T>
void math_loops(const T* x, T* y, Index count) {
#define LOOPS(name, arity)                                 \
  math_loop<Bare<math_test::name##_routine>>(x, y, count); \
  math_loop<Conditional<math_test::name##_routine>>(x, y, count);
  FUNCTIONS(LOOPS)
}
template void math_loops(const float*, float*, Index);
template void math_loops(const double*, double*, Index);

void verbs(trine::Mode mode, trine::Array<float, 2>& x, trine::Array<float, 2>& y,
           trine::Array<double>& z, trine::Array<double>& w, trine::Array<float>& scale) {
  trine::transform(mode, Level{}, x, trine::out(y));
  trine::transform(mode, Triad{2}, z, z, trine::out(z));
  trine::transform(mode, Stencil{}, trine::around(x, 1, trine::Edge::Clamp), trine::out(y));
  trine::transform(mode, Difference{}, trine::around(z, 1, trine::Edge::Clamp), trine::out(w));
  trine::transform(mode, Scaled{}, trine::whole(scale), x, trine::out(y));
}
