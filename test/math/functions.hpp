// Every floating-point function behind a pointer, so that all the tests share one compiled copy.
#pragma once

#include <cstdint>
#include <string_view>
#include <trine/trine.hpp>
#include <vector>

namespace math_test {

// The checksums and the quick accuracy test both cover this many of the inputs.
inline constexpr trine::Index quick_count = 1 << 14;

// Arrays of one length. A function ignores those beyond its arity.
template <class T>
struct Arguments {
  explicit Arguments(trine::Index count) : x(count), y(count), z(count) {}

  trine::Array<T> x;
  trine::Array<T> y;
  trine::Array<T> z;
};

template <class T>
struct Function {
  std::string_view name;
  int arity;
  void (*apply)(trine::Mode, const Arguments<T>&, trine::Array<T>& results);
};

template <class T>
const std::vector<Function<T>>& functions();

// The results of the named function. An empty y stands for x.
template <class T>
std::vector<T> evaluate(trine::Mode mode, std::string_view name, const std::vector<T>& x,
                        const std::vector<T>& y = {});

enum class Inputs { Mixed, EveryBitPattern };

// Sets the test cases from `first` on: those of inputs.hpp, or the numbers with those bits.
template <class T>
void fill(trine::Mode mode, Inputs inputs, trine::Index first, Arguments<T>& arguments);

// A hash of each value's bits and position. All NaNs hash alike.
template <class T>
std::uint64_t checksum(trine::Mode mode, const trine::Array<T>& values);

}  // namespace math_test
