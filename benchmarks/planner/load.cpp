// The planner under load: bookkeeping for many Arrays, blocks and ranges, and a sort in runs.
#include <chrono>
#include <string>
#include <trine/sort.hpp>
#include <vector>

#include "support/bench.hpp"

namespace {

using trine::Array;
using trine::Executor;
using trine::Index;
using trine::Mode;
using trine::out;

constexpr Mode gpu = Mode::ParallelGpu;
constexpr Index kibibyte_of_floats = 256;

struct Scramble {
  TRINE_HD unsigned operator()(Index i) const { return trine::Random{1, i}.bits(); }
};

// For work that cannot be repeated.
template <class Work>
double seconds_once(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  trine::wait(gpu);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double write_every_other_row(Index count) {
  Array<float, 2> grid(2 * count, 16);
  return seconds_once([&] {
    for (Index i = 0; i < count; ++i) trine::fill(gpu, 1.F, out(trine::slice(grid, 2 * i, 1)));
  });
}

std::vector<Array<float>> resident_arrays(Index count) {
  std::vector<Array<float>> arrays;
  for (Index i = 0; i < count; ++i)
    trine::fill(gpu, 1.F, out(arrays.emplace_back(kibibyte_of_floats)));
  return arrays;
}

double spill_arrays(Index count) {
  trine::release_cached_memory();
  const auto arrays = resident_arrays(count);
  const Executor small{gpu, {.memory_limit = 4096}};
  Array<float> one(1);
  return seconds_once([&] { trine::fill(small, 1.F, out(one)); });
}

double release_blocks(Index count) {
  resident_arrays(count);
  return seconds_once(trine::release_cached_memory);
}

void compare_counts(const std::string& work, double (*seconds_for)(Index count)) {
  const double few = seconds_for(10'000);
  bench::report({work + ", 100,000", "10 times 10,000", 0.67, 10}, {seconds_for(100'000)}, {few});
}

}  // namespace

BENCH_GPU("machine/growth") {
  compare_counts("Write every other row", write_every_other_row);
  compare_counts("Spill Arrays of 1 KiB", spill_arrays);
  compare_counts("Release cached blocks", release_blocks);
}

BENCH_GPU("machine/narrow-box") {
  const std::vector<float> x(200'000 * 16, 1);
  const auto all = trine::shaped(x, 200'000, 4, 4);
  bench::compare(
      {"Sum of a 200000 x 2 x 2 box of a vector", "the whole vector's", 0.5},
      [&] {
        bench::keep(trine::sum(gpu, trine::slice(all, {0, 1, 1}, {200'000, 2, 2})));
      },
      [&] { bench::keep(trine::sum(gpu, all)); });
}

BENCH_GPU("machine/large-sort") {
  std::vector<unsigned> keys(std::size_t{1} << 30);
  const Executor quarter{gpu, {.memory_limit = keys.size() * sizeof(unsigned) / 4}};
  bench::compare(
      {"Sort of 2^30 keys in a quarter of the room", "ParallelCpu", 0.8},
      [&] { trine::sort(quarter, trine::inout(keys)); },
      [&] { trine::sort(Mode::ParallelCpu, trine::inout(keys)); },
      [&] {
        trine::transform(Mode::ParallelCpu, Scramble{}, trine::indices(std::ssize(keys)),
                         out(keys));
      });
}
