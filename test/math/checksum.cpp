// Every mode and CPU target gives the same bits: those of checksums.inc, and each other's.
#include <cinttypes>
#include <cstdio>
#include <string>

#include "math/functions.hpp"
#include "support/modes.hpp"

namespace math_test {
namespace {

using trine::Index;
using trine::Mode;

constexpr const char* committed[] = {
#include "math/checksums.inc"
};

// Runs every function in one mode, on `count` cases at a time.
template <class T>
class Runner {
 public:
  Runner(Mode mode, Index count) : mode_(mode), arguments_(count), results_(count) {}

  // One for each function, or 0 for a function that needs more arguments than the inputs vary.
  std::vector<std::uint64_t> checksums(Inputs inputs, Index first) {
    fill(mode_, inputs, first, arguments_);
    std::vector<std::uint64_t> sums;
    for (const Function<T>& function : functions<T>()) {
      const bool wanted = inputs == Inputs::Mixed || function.arity == 1;
      if (wanted) function.apply(mode_, arguments_, results_);
      sums.push_back(wanted ? checksum(mode_, results_) : 0);
    }
    return sums;
  }

 private:
  Mode mode_;
  Arguments<T> arguments_;
  trine::Array<T> results_;
};

template <class T>
void compare_with_cpu(Mode mode, Inputs inputs, Index total, Index piece) {
  Runner<T> cpu(Mode::ParallelCpu, piece);
  Runner<T> other(mode, piece);
  for (Index first = 0; first < total; first += piece) {
    const auto expected = cpu.checksums(inputs, first);
    const auto actual = other.checksums(inputs, first);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CHECK_MESSAGE(actual[i] == expected[i], std::string(functions<T>()[i].name), " from case ",
                    first);
    }
  }
}

// A change that is meant to alter results prints the new lines of the file when this fails.
TEST_MODES("every function matches the committed checksums") {
  const auto floats = Runner<float>(mode, quick_count).checksums(Inputs::Mixed, 0);
  const auto doubles = Runner<double>(mode, quick_count).checksums(Inputs::Mixed, 0);
  CHECK(floats.size() == std::size(committed));
  for (std::size_t i = 0; i < floats.size(); ++i) {
    char line[80];
    std::snprintf(line, sizeof line, "%-9s %016" PRIx64 " %016" PRIx64,
                  std::string(functions<float>()[i].name).c_str(), floats[i], doubles[i]);
    const bool same = i < std::size(committed) && line == std::string(committed[i]);
    CHECK_MESSAGE(same, "computed \"", std::string(line), "\",");
  }
}

TEST_GPU("every float gives the CPU's bits in each one-argument function" *
         doctest::test_suite("long")) {
  compare_with_cpu<float>(mode, Inputs::EveryBitPattern, Index{1} << 32, Index{1} << 23);
}

TEST_GPU("10^8 inputs give the CPU's bits in each function" * doctest::test_suite("long")) {
  compare_with_cpu<float>(mode, Inputs::Mixed, 100'000'000, 5'000'000);
  compare_with_cpu<double>(mode, Inputs::Mixed, 100'000'000, 5'000'000);
}

}  // namespace
}  // namespace math_test
