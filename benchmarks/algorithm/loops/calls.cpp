// The cost of a call itself, and how well a few costly elements fill the machine.
#include "inputs.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

namespace {

struct Increment {
  TRINE_HD void operator()(float& x) const { x += 1; }
};

// A chain of dependent steps whose length varies with the element, so that it takes the same time
// whatever the vector width.
struct Costly {
  TRINE_HD double operator()(trine::Index element, trine::Index steps) const {
    double x = 0.3;
    for (trine::Index step = 0; step < steps + element; ++step) x = 3.9 * x * (1 - x);
    return x;
  }
};

}  // namespace

BENCH("core/call") {
  std::vector<float> x(1);
  bench::within("One-element call, SingleCpu", 50e-9,
                [&] { trine::for_each(single_cpu, Increment{}, trine::inout(x)); });
  trine::Array<float> array(1);
  bench::within("One-element call on an Array, SingleCpu", 50e-9,
                [&] { trine::for_each(single_cpu, Increment{}, trine::inout(array)); });
}

BENCH_GPU("core/call-gpu") {
  trine::Array<float> x(1);
  bench::compare(
      {"One-element call and wait, GPU", "raw launch and wait", 1 / 1.25},
      [&] {
        trine::for_each(gpu, Increment{}, trine::inout(x));
        trine::wait(gpu);
      },
      peers::raw_launch_and_wait);
}

BENCH("core/costly") {
  trine::Index steps = 100'000;
  const auto sum_of = [&](trine::Mode mode, trine::Index count) {
    return [&steps, mode, count] {
      bench::keep(trine::sum(mode, Costly{}, trine::indices(count), steps));
    };
  };
  steps = static_cast<trine::Index>(static_cast<double>(steps) * 1e-3 /
                                    bench::seconds(sum_of(single_cpu, 1)));
  bench::compare(
      {"Sum of 64 routines of 1 ms, ParallelCpu", "SingleCpu", 0.7 * peers::core_count()},
      sum_of(parallel_cpu, 64), sum_of(single_cpu, 64));
}
