// Whether time and memory grow in proportion, at ten times the usual size.
#include <cstdio>
#include <fstream>
#include <string>
#include <trine/sort.hpp>
#include <vector>

#include "level.hpp"
#include "support/bench.hpp"

namespace {

using trine::Index;
using trine::Mode;

struct Scramble {
  TRINE_HD float operator()(Index i) const { return trine::Random{1, i}.uniform<float>(); }
};

// A line of /proc/self/status.
double process_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

struct Cost {
  double seconds;
  double bytes;
};

// One Array is mapped into another, which is scanned and summed, and the first is sorted.
Cost cost_of_pipeline(Mode mode, Index size) {
  trine::release_cached_memory();
  std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
  const double before = process_bytes("VmRSS:");
  trine::Array<float> x(size);
  trine::Array<float> y(size);
  const double seconds = bench::seconds([&] {
    trine::transform(mode, Scramble{}, trine::indices(size), trine::out(x));
    trine::transform(mode, sample::Level{}, x, trine::out(y));
    trine::inclusive_scan(mode, trine::Plus{}, y, trine::out(y));
    trine::sort(mode, trine::inout(x));
    bench::keep(trine::sum(mode, y));
  });
  return {seconds, mode == Mode::ParallelGpu
                       ? static_cast<double>(trine::stats().device_bytes_allocated)
                       : process_bytes("VmHWM:") - before};
}

void compare_sizes(Mode mode, Index usual) {
  const Cost small = cost_of_pipeline(mode, usual);
  const Cost large = cost_of_pipeline(mode, 10 * usual);
  bench::report(
      {"Map, scan, sort, sum at 10x, " + to_string(mode), "10 times the usual size's", 0.8, 10},
      {large.seconds}, {small.seconds});
  std::printf("  (memory: %.0f MB, and %.0f MB at 10x)\n", small.bytes / 1e6, large.bytes / 1e6);
  trine::release_cached_memory();
}

}  // namespace

BENCH("machine/scaling") { compare_sizes(Mode::ParallelCpu, 1 << 24); }

BENCH_GPU("machine/scaling-gpu") { compare_sizes(Mode::ParallelGpu, 1 << 28); }
