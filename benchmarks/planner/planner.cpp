// The planner: host data at bus speed, streaming, the CPU beside the GPU, and its own cost.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "algorithm/loops/inputs.hpp"
#include "level.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Executor;
using trine::Index;

// A chain of dependent steps, whose length sets how compute-bound a call is.
struct Wander {
  Index steps;
  TRINE_HD double operator()(float start) const {
    double x = start;
    for (Index step = 0; step < steps; ++step) x = 3.9 * x * (1 - x);
    return x;
  }
};

// Gives the GPU more steps than the CPU, so that it stands for a slower card.
struct Handicapped {
  Index cpu_steps;
  Index gpu_steps;
  TRINE_HD double operator()(float start) const {
    return Wander{TRINE_DEVICE_PASS ? gpu_steps : cpu_steps}(start);
  }
};

// Compares `.use_cpu` with the faster mode alone, and with both rates added if `add_rates`.
template <class Call>
void compare_sharing(const std::string& work, bool add_rates, const Call& call) {
  const Executor shared{gpu, {.use_cpu = true}};
  const double cpu_seconds = bench::seconds([&] { call(parallel_cpu); });
  const double gpu_seconds = bench::seconds([&] { call(gpu); });
  const trine::Mode faster = cpu_seconds < gpu_seconds ? parallel_cpu : gpu;
  bench::Row row{work + ", .use_cpu", to_string(faster) + " alone", 0.95};
  if (add_rates) {
    const double lead = std::max(cpu_seconds, gpu_seconds) / std::min(cpu_seconds, gpu_seconds);
    row = {row.work, "both rates added", 0.8, 1 / (1 + 1 / lead)};
    std::printf("  (alone: CPU %.1f ms, GPU %.1f ms)\n", 1e3 * cpu_seconds, 1e3 * gpu_seconds);
  }
  bench::compare(
      row, [&] { call(shared); }, [&] { call(faster); });
}

template <class Action>
double seconds_to_queue(const Action& action, void (*wait)()) {
  constexpr int calls = 200;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) action();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  wait();
  return time.count() / calls;
}

}  // namespace

BENCH_GPU("machine/host-data") {
  const std::vector<float> x = host_ramp<float>(Index{1} << 28);
  std::vector<float> y(x.size());
  const auto level = [&](trine::Where where) {
    trine::transform(where, sample::Level{}, x, trine::out(y));
  };
  bench::compare(
      {"Level on a 1 GiB vector, GPU", "cudaMemcpy and kernel", 3}, [&] { level(gpu); },
      [&] { peers::level_with_plain_copies(x, y); });
  const Executor limited{gpu, {.memory_limit = x.size() * sizeof(float) / 16}};
  bench::compare(
      {"The same, 16 times the memory limit", "no limit", 0.9}, [&] { level(limited); },
      [&] { level(gpu); });
  compare_sharing("Memory-bound work", false, level);

  compare_sharing("Compute-bound work", false, [&](trine::Where where) {
    bench::keep(trine::sum(where, Wander{200}, trine::slice(x, 0, 1 << 24)));
  });
  // The GPU's time is the transfer's, whatever the steps; take as many as give the CPU that time.
  const auto wander = [&](trine::Where where, Index steps) {
    trine::transform(where, Wander{steps}, x, trine::out(y));
  };
  const double gpu_seconds = bench::seconds([&] { wander(gpu, 1); });
  Index steps = 1;
  while (bench::seconds([&] { wander(parallel_cpu, steps); }) < 0.8 * gpu_seconds)
    steps += steps / 2 + 1;
  compare_sharing("Close rates, GPU limited by copies", true,
                  [&](trine::Where where) { wander(where, steps); });

  // No compute-bound work takes a large card as long as it takes the CPU, unless it is made to.
  Handicapped routine{200, 20'000};
  const auto handicapped = [&](trine::Where where) {
    bench::keep(trine::sum(where, routine, trine::slice(x, 0, 1 << 23)));
  };
  const double lead = bench::seconds([&] { handicapped(parallel_cpu); }) /
                      bench::seconds([&] { handicapped(gpu); });
  routine.gpu_steps = static_cast<Index>(static_cast<double>(routine.gpu_steps) * lead);
  compare_sharing("Close rates, GPU given extra steps", true, handicapped);
}

BENCH_GPU("machine/planning") {
  const trine::Array<float> b = device_ramp<float>(1);
  const trine::Array<float> c = device_ramp<float>(1);
  trine::Array<float> a(1);
  const auto add = TRINE_LAMBDA((float x, float y) { return x + y; });
  std::vector<double> calls;
  std::vector<double> allowances;
  for (int round = 0; round < 21; ++round) {
    calls.push_back(seconds_to_queue([&] { trine::transform(gpu, add, b, c, trine::out(a)); },
                                     [] { trine::wait(gpu); }));
    allowances.push_back(seconds_to_queue(peers::raw_launch, peers::raw_wait) + 2e-6);
  }
  bench::report({"Queuing a call on three resident Arrays", "raw launch and 2 us", 1}, calls,
                allowances);
}
