// Turns a Function into a function object. The file that includes this first defines the namespace
// `library`, with every function in it, and MATH_BENCH_WHERE, the execution space of a call.
#pragma once

#include "math/functions.hpp"

namespace math_bench {
namespace {

#define MATH_BENCH_OBJECT(name, count, low, high)                        \
  struct name##_object {                                                 \
    static constexpr int arity = count;                                  \
    template <class T>                                                   \
    MATH_BENCH_WHERE T operator()(T x, [[maybe_unused]] T y = 0) const { \
      return library::name MATH_BENCH_ARGUMENTS_##count;                 \
    }                                                                    \
  };
MATH_BENCH_FUNCTIONS(MATH_BENCH_OBJECT)

#define MATH_BENCH_CASE(name, arity, low, high) \
  case Function::name:                          \
    return action(name##_object{});

template <class Action>
void dispatch(Function function, const Action& action) {
  switch (function) { MATH_BENCH_FUNCTIONS(MATH_BENCH_CASE) }
}

// The barrier keeps the loop scalar, as a call from ordinary code is.
template <class T>
void one_at_a_time(const Call<T>& call) {
  dispatch(call.function, [x = call.x, y = call.y, out = call.out, count = call.count](auto f) {
    for (std::int64_t i = 0; i < count; ++i) {
      out[i] = f(x[i], y[i]);
      asm volatile("");
    }
  });
}

}  // namespace
}  // namespace math_bench
