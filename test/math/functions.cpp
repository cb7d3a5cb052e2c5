#include "math/functions.hpp"

#include <stdexcept>
#include <string>

#include "math/inputs.hpp"
#include "math/routines.hpp"

namespace math_test {
namespace {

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
