// Divisor against the built-in `/`. Both sides run one routine, with a divisor that the compiler
// cannot see.
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "support/bench.hpp"

namespace {

// Enough divisions per element that arithmetic and not memory sets the time, even on a GPU.
template <int Count>
struct Quotients {
  template <class T, class D>
  TRINE_HD T operator()(T n, D divisor) const {
    return chain(n, divisor, std::make_integer_sequence<int, Count>{});
  }

  template <class T, class D, int... Step>
  TRINE_HD static T chain(T n, D divisor, std::integer_sequence<int, Step...> /*steps*/) {
    T x = n;
    ((static_cast<void>(Step), x = n ^ x / divisor), ...);
    return x;
  }
};

template <class T, int Divisions>
void compare(trine::Mode mode, trine::Index count, const std::string& work) {
  using Limits = std::numeric_limits<T>;
  const trine::Array<T> n(support::random_vector(count, (Limits::min)(), (Limits::max)()));
  trine::Array<T> result(count);
  T divisor = 1'000'003;
  benchmark::DoNotOptimize(divisor);
  const auto divide_by = [&](auto d) {
    return [&, d] {
      trine::transform(mode, Quotients<Divisions>{}, n, d, trine::out(result));
      trine::wait(mode);
    };
  };
  bench::compare({work, "/ by a run-time value", 2.0}, divide_by(trine::Divisor{divisor}),
                 divide_by(divisor));
}

template <int Divisions>
void compare_types(trine::Mode mode, trine::Index count, const std::string& where) {
  compare<std::uint32_t, Divisions>(mode, count, "Divisor, uint32, " + where);
  compare<std::int32_t, Divisions>(mode, count, "Divisor, int32, " + where);
  compare<std::uint64_t, Divisions>(mode, count, "Divisor, uint64, " + where);
  compare<std::int64_t, Divisions>(mode, count, "Divisor, int64, " + where);
}

}  // namespace

BENCH("numbers/divisor") { compare_types<8>(trine::Mode::SingleCpu, 1 << 13, "one core"); }

BENCH_GPU("numbers/divisor-gpu") { compare_types<64>(trine::Mode::ParallelGpu, 1 << 24, "GPU"); }
