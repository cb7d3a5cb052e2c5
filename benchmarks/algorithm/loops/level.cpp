// The level routine and the sum against vector math, Thrust and CUB, and the sizes at which each
// mode wins.
#include "level.hpp"

#include <chrono>
#include <span>
#include <string>
#include <thread>

#include "inputs.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

using peers::Cores;
using sample::Level;
using trine::Index;
using trine::out;

BENCH("core/level") {
  const auto x = host_ramp<float>(1 << 22);
  auto y = x;
  const std::string peer = "glibc's vector math at -Ofast";
  bench::compare(
      {"Level, 2^22 floats, SingleCpu", peer, 0.8},
      [&] { trine::transform(single_cpu, Level{}, x, out(y)); },
      [&] { peers::fast_level(Cores::One, x, y); });
  bench::compare(
      {"Level, 2^22 floats, ParallelCpu", peer + ", OpenMP", 0.8, 1, bench::after_openmp},
      [&] { trine::transform(parallel_cpu, Level{}, x, out(y)); },
      [&] { peers::fast_level(Cores::All, x, y); });
}

BENCH("core/sum") {
  const auto x = host_ramp<float>(1 << 15);
  bench::compare(
      {"Sum, 2^15 floats, SingleCpu", "loop of 64 partial sums at -Ofast"},
      [&] { bench::keep(trine::sum(single_cpu, x)); }, [&] { bench::keep(peers::fast_sum(x)); });
}

BENCH_GPU("core/level-gpu") {
  constexpr Index size = 1 << 28;
  const auto x = device_ramp<float>(size);
  trine::Array<float> y(size);
  peers::Device<float> peer(size, 0);
  const auto level = [&] {
    trine::transform(gpu, Level{}, x, out(y));
    trine::wait(gpu);
  };
  bench::compare({"Level, 2^28 floats, GPU", "Thrust", 0.97}, level, [&] { peer.level(); });
  bench::compare({"Level, 2^28 floats, GPU", "device copy", 0.92}, level,
                 [&] { peer.device_copy(); });
  bench::compare(
      {"Sum, 2^28 floats, GPU", "CUB", 0.95}, [&] { bench::keep(trine::sum(gpu, x)); },
      [&] { bench::keep(peer.sum()); });
}

// ParallelCpu may take 1.2 times as long as SingleCpu, plus one empty parallel loop.
BENCH("core/sweep") {
  constexpr int last_power = 28;
  const auto all_x = host_ramp<float>(Index{1} << last_power);
  std::vector<float> all_y(all_x.size());
  const double empty_loop = bench::seconds(peers::empty_parallel_for);

  for (int power = 0; power <= last_power; power += 2) {
    const std::size_t size = std::size_t{1} << power;
    const auto x = std::span(all_x).first(size);
    const auto y = std::span(all_y).first(size);
    const auto rounds = [&](const bench::Action& action) {
      std::vector<double> times(power < 24 ? 3 : 1);
      for (double& time : times) time = bench::seconds(action);
      return times;
    };
    const auto in = [&](trine::Mode mode) {
      return rounds([&] { trine::transform(mode, Level{}, x, out(y)); });
    };
    const std::string work = "Level, 2^" + std::to_string(power) + " floats, ";
    const auto single = in(single_cpu);
    const double target = single[0] / (1.2 * single[0] + empty_loop);
    bench::report({work + "ParallelCpu", "SingleCpu", target}, in(parallel_cpu), single);
    if (!trine::available(gpu)) continue;

    bench::report({work + "GPU on host data", "SingleCpu"}, in(gpu), single);
    const auto device_x = device_ramp<float>(static_cast<Index>(size));
    trine::Array<float> device_y(static_cast<Index>(size));
    const auto resident = rounds([&] {
      trine::transform(gpu, Level{}, device_x, out(device_y));
      trine::wait(gpu);
    });
    bench::report({work + "GPU on Arrays", "SingleCpu"}, resident, single);
  }
}

// The same bound for a reduction, whose threads also have to combine their parts.
BENCH("core/parallel-sum") {
  const auto all_x = host_ramp<float>(Index{1} << 22);
  const double empty_loop = bench::seconds(peers::empty_parallel_for);
  for (int power = 2; power <= 22; power += 4) {
    const auto in = [x = std::span(all_x).first(std::size_t{1} << power)](trine::Mode mode) {
      return [=] { bench::keep(trine::sum(mode, x)); };
    };
    const double single = bench::seconds(in(single_cpu));
    bench::compare({"Sum, 2^" + std::to_string(power) + " floats, ParallelCpu", "SingleCpu",
                    single / (1.2 * single + empty_loop)},
                   in(parallel_cpu), in(single_cpu));
  }
  const auto x = std::span(all_x).first(std::size_t{1} << 18);
  bench::compare(
      {"Sum, 2^18 floats, ParallelCpu, after a pause", "SingleCpu and an empty loop", 1 / 1.2},
      [&] { bench::keep(trine::sum(parallel_cpu, x)); },
      [&] {
        peers::empty_parallel_for();
        bench::keep(trine::sum(single_cpu, x));
      },
      [] { std::this_thread::sleep_for(std::chrono::milliseconds(3)); });
}
