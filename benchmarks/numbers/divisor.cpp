// Divisor against the built-in `/`. Both sides run one routine, with a divisor that the compiler
// cannot see.
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "support/bench.hpp"

namespace {

// Eight divisions per element, so that arithmetic and not memory sets the time.
struct Quotients {
  template <class T, class D>
  TRINE_HD T operator()(T n, D divisor) const {
    const auto step = [&](T x) { return n ^ x / divisor; };
    return step(step(step(step(step(step(step(step(n))))))));
  }
};

template <class T>
void compare(trine::Mode mode, trine::Index count, const std::string& work) {
  using Limits = std::numeric_limits<T>;
  const trine::Array<T> n(support::random_vector(count, (Limits::min)(), (Limits::max)()));
  trine::Array<T> result(count);
  T divisor = 1'000'003;
  benchmark::DoNotOptimize(divisor);
  const auto divide_by = [&](auto d) {
    return [&, d] {
      trine::transform(mode, Quotients{}, n, d, trine::out(result));
      trine::wait(mode);
    };
  };
  bench::compare({work, "/ by a run-time value", 2.0}, divide_by(trine::Divisor{divisor}),
                 divide_by(divisor));
}

void compare_types(trine::Mode mode, trine::Index count, const std::string& where) {
  compare<std::uint32_t>(mode, count, "Divisor, uint32, " + where);
  compare<std::int32_t>(mode, count, "Divisor, int32, " + where);
  compare<std::uint64_t>(mode, count, "Divisor, uint64, " + where);
  compare<std::int64_t>(mode, count, "Divisor, int64, " + where);
}

}  // namespace

BENCH("numbers/divisor") { compare_types(trine::Mode::SingleCpu, 1 << 13, "one core"); }

BENCH_GPU("numbers/divisor-gpu") { compare_types(trine::Mode::ParallelGpu, 1 << 24, "GPU"); }
