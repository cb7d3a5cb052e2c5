// Order statistics, the sort of rows and erase_if.
#include <array>
#include <string>
#include <trine/sort.hpp>
#include <vector>

#include "algorithm/data/inputs.hpp"
#include "algorithm/data/peers.hpp"

using namespace inputs;
using trine::inout;

namespace {

constexpr Mode one = Mode::SingleCpu;
constexpr int top_count = 100;

struct IsSmall {
  TRINE_HD bool operator()(float x, const auto&... /*others*/) const {
    return x < peers::erased_below;
  }
};

void compare_erasures(Mode mode, int count, const std::string& place,
                      void (*peer)(const peers::SixArrays&, int)) {
  std::array<Array<float>, 6> a;
  peers::SixArrays theirs{};
  const auto refill = [&] {
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i].resize(count);
      scramble(mode, a[i]);
      theirs[i] = mode == gpu ? on_gpu(a[i]) : a[i].write().data();
    }
  };
  bench::compare(
      {"erase_if of 10% from six Arrays, " + place, "Thrust's remove_if on a zip", 1},
      [&] {
        trine::erase_if(mode, IsSmall{}, inout(a[0]), inout(a[1]), inout(a[2]), inout(a[3]),
                        inout(a[4]), inout(a[5]));
      },
      [&] { peer(theirs, count); }, refill);
}

}  // namespace

BENCH("algorithms/select") {
  std::vector<float> x(cpu_count);
  std::vector<float> copy(cpu_count);
  std::vector<float> values(top_count);
  std::vector<Index> positions(top_count);
  scramble(one, x);
  bench::compare(
      {"The median, one core", "std::nth_element on a copy", 3},
      [&] { trine::quantiles(one, x, {0.5}, out(trine::slice(values, 0, 1))); },
      [&] { bench::keep(peers::std_median(x, copy)); });
  bench::compare(
      {"The top 100, one core", "std::partial_sort_copy", 1},
      [&] { trine::top_k(one, x, out(values), out(positions)); },
      [&] { peers::std_top(x, values); });
  for (const int length : {32, 1024}) {
    bench::compare(
        {"Sort of rows of " + std::to_string(length) + ", one core", "std::sort of each", 3},
        [&] { trine::sort(one, inout(trine::rows(trine::shaped(x, cpu_count / length, length)))); },
        [&] { peers::std_sort_rows(x, length); }, [&] { scramble(one, x); });
  }
  compare_erasures(one, cpu_count, "one core", peers::thrust_host_remove);
  compare_erasures(Mode::ParallelCpu, cpu_count, "all cores", peers::thrust_tbb_remove);
}

BENCH_GPU("algorithms/select-gpu") {
  Array<float> x(gpu_count);
  Array<float> spare(gpu_count);
  Array<float> values(top_count);
  Array<Index> positions(top_count);
  std::vector<float> median(1);
  float* keys = on_gpu(x);
  float* room = on_gpu(spare);
  const auto shuffle = [&] { scramble(gpu, x); };
  const auto sort_all = [&] { peers::cub_radix_sort(keys, nullptr, room, gpu_count); };
  bench::compare(
      {"The median, GPU", "CUB's sort", 3}, [&] { trine::quantiles(gpu, x, {0.5}, out(median)); },
      sort_all, shuffle);
  bench::compare({"The top 100, GPU", "CUB's sort", 8},
                 waiting([&] { trine::top_k(gpu, x, out(values), out(positions)); }), sort_all,
                 shuffle);
  for (const int length : {32, 1024}) {
    const int rows = gpu_count / length;
    bench::compare(
        {"Sort of rows of " + std::to_string(length) + ", GPU", "CUB's segmented sort", 0.9},
        waiting([&] { trine::sort(gpu, inout(trine::rows(trine::shaped(x, rows, length)))); }),
        [&] { peers::cub_sort_rows(keys, room, rows, length); }, shuffle);
  }
  compare_erasures(gpu, gpu_count, "GPU", peers::thrust_device_remove);
}
