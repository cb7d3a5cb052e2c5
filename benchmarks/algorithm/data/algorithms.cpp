// The sorts, the histogram and the grouped reductions, on 2^24 elements on the CPU and 2^28 on the
// GPU.
#include <cstdint>
#include <string>
#include <trine/sort.hpp>
#include <vector>

#include "algorithm/data/inputs.hpp"
#include "algorithm/data/peers.hpp"
#include "support/bench.hpp"

using namespace inputs;
using trine::Array;
using trine::inout;
using trine::Mode;
using trine::out;
using trine::Plus;
using Key = std::uint32_t;

namespace {

// Takes the merge sort.
struct Below {
  TRINE_HD bool operator()(Key a, Key b) const { return a < b; }
};

struct Ragged {
  std::string name;
  std::vector<int> offsets;
};

std::vector<Ragged> ragged_layouts(int count) {
  support::Random random(1);
  const auto layout = [&](const char* name, const auto& size_of) {
    Ragged ragged{name, {0}};
    for (int row = 0; ragged.offsets.back() < count; ++row) {
      ragged.offsets.push_back(trine::math::min(count, ragged.offsets.back() + size_of(row)));
    }
    return ragged;
  };
  return {
      layout("4 huge rows among tiny ones",
             [&](int row) { return row % (count / 256) == 99 ? count / 4 : random.between(0, 3); }),
      layout("rows of 0 to 64", [&](int /*row*/) { return random.between(0, 64); }),
      layout("rows of 0 to 8,000", [&](int /*row*/) { return random.between(0, 8000); })};
}

// Calls measure(name, rows, columns, axis) for a tall, a square and a wide matrix.
template <class Measure>
void for_each_axis(int count, int side, const Measure& measure) {
  for (const int rows : {count / 4, side, 4}) {
    for (const int axis : {0, 1}) {
      measure(std::string(axis == 0 ? "Column" : "Row") + " sums of " + std::to_string(rows) +
                  " x " + std::to_string(count / rows),
              rows, count / rows, axis);
    }
  }
}

template <class T, class Level>
void compare_histograms(const std::string& name, Array<T>& x, int bins, Level high) {
  Array<int> counts(bins);
  const T* values = on_gpu(x);
  int* theirs = on_gpu(counts);
  bench::compare({"Histogram of " + name + ", " + std::to_string(bins) + " bins, GPU", "CUB", 0.9},
                 waiting([&] {
                   trine::histogram(gpu, trine::Bins{bins, Level{0}, high}, x);
                 }),
                 [&] { peers::cub_histogram(values, gpu_count, bins, Level{0}, high, theirs); });
}

}  // namespace

BENCH("algorithms/sort") {
  std::vector<Key> keys(cpu_count);
  const auto shuffle = [&] { scramble(Mode::ParallelCpu, keys); };
  const auto all_cores = [&] { trine::sort(Mode::ParallelCpu, inout(keys)); };
  bench::compare(
      {"Sort of 32-bit keys, all cores", "Thrust on TBB", 1}, all_cores,
      [&] { peers::thrust_tbb_sort(keys); }, shuffle);
#if defined(HAVE_VQSORT)
  bench::compare(
      {"Sort of 32-bit keys, one core", "vqsort", 0.9},
      [&] { trine::sort(Mode::SingleCpu, inout(keys)); }, [&] { peers::vqsort(keys); }, shuffle);
#else
  bench::skip("Sort of 32-bit keys, one core", "its peer needs Highway 1.1 or later");
#endif
  keys.resize(1 << 20);
  bench::compare(
      {"Sort of 2^20 keys by comparison, one core", "std::stable_sort"},
      [&] { trine::sort(Mode::SingleCpu, Below{}, inout(keys)); },
      [&] { peers::std_stable_sort(keys); }, shuffle);
}

BENCH("algorithms/groups") {
  constexpr Mode one = Mode::SingleCpu;
  std::vector<float> x(cpu_count);
  std::vector<float> y(cpu_count / 4);
  scramble(one, x);
  std::vector<std::int64_t> counts(256);
  bench::compare(
      {"Histogram of floats, 256 bins, one core", "hand-written loop", 0.9},
      [&] {
        trine::histogram(one, trine::Bins{256, 0, 1}, x);
      },
      [&] { peers::loop_histogram(x, counts); });
  for (const Ragged& ragged : ragged_layouts(cpu_count)) {
    const auto sums = out(trine::slice(y, 0, ragged.offsets.size() - 1));
    bench::compare(
        {"Sums of " + ragged.name + ", one core", "hand-written loop", 0.9},
        [&] { trine::reduce_rows(one, Plus{}, 0.0F, trine::rows(x, ragged.offsets), sums); },
        [&] { peers::loop_row_sums(x.data(), ragged.offsets, y.data()); });
  }
  for_each_axis(cpu_count, 1 << 12, [&](const std::string& name, int rows, int columns, int axis) {
    const auto sums = out(trine::slice(y, 0, axis == 0 ? columns : rows));
    bench::compare(
        {name + ", one core", "hand-written loop", 0.9},
        [&] { trine::reduce_axis(one, Plus{}, 0.0F, axis, trine::shaped(x, rows, columns), sums); },
        [&] { peers::loop_axis_sums(x.data(), rows, columns, axis, y.data()); });
  });
}

BENCH_GPU("algorithms/sort-gpu") {
  Array<Key> keys(gpu_count);
  Array<Key> values(gpu_count);
  Array<float> floats(gpu_count);
  Array<Key> room(2 * gpu_count);
  Key* their_keys = on_gpu(keys);
  Key* their_values = on_gpu(values);
  float* their_floats = on_gpu(floats);
  Key* spare = on_gpu(room);
  const auto shuffle = [&] { scramble(gpu, keys); };
  bench::compare(
      {"Sort of 32-bit keys, GPU", "CUB", 0.9}, waiting([&] { trine::sort(gpu, inout(keys)); }),
      [&] { peers::cub_radix_sort(their_keys, nullptr, spare, gpu_count); }, shuffle);
  bench::compare(
      {"Sort of floats, GPU", "CUB", 0.9}, waiting([&] { trine::sort(gpu, inout(floats)); }),
      [&] { peers::cub_radix_sort(their_floats, nullptr, spare, gpu_count); },
      [&] { scramble(gpu, floats); });
  bench::compare(
      {"Sort of 32-bit pairs, GPU", "CUB", 0.9},
      waiting([&] { trine::sort_by_key(gpu, inout(keys), inout(values)); }),
      [&] { peers::cub_radix_sort(their_keys, their_values, spare, gpu_count); }, shuffle);
  bench::compare(
      {"Sort by comparison, GPU", "CUB", 0.9},
      waiting([&] { trine::sort(gpu, Below{}, inout(keys)); }),
      [&] { peers::cub_merge_sort(their_keys, gpu_count); }, shuffle);
}

BENCH_GPU("algorithms/histogram-gpu") {
  Array<float> floats(gpu_count);
  Array<Key> integers(gpu_count);
  Array<std::uint8_t> bytes(gpu_count);
  scramble(gpu, floats);
  scramble(gpu, integers);
  scramble(gpu, bytes);
  for (const int bins : {256, 4000, 100'000}) compare_histograms("floats", floats, bins, 1.0F);
  compare_histograms("integers", integers, 100, Key{4'000'000'000});
  compare_histograms("bytes", bytes, 256, 256);
}

// CUB's segmented reduction gives each group one block. Where that does not suit the shape, the
// peer is its sum of all the values, which shows what the memory allows.
BENCH_GPU("algorithms/groups-gpu") {
  Array<float> x(gpu_count);
  Array<float> y(gpu_count / 4);
  scramble(gpu, x);
  const float* values = on_gpu(x);
  float* theirs = on_gpu(y);
  const auto compare = [&](const std::string& name, bool suits_cub, const bench::Action& ours,
                           const bench::Action& segmented) {
    if (suits_cub) {
      bench::compare({name + ", GPU", "CUB segmented reduce", 0.95}, waiting(ours), segmented);
    } else {
      bench::compare({name + ", GPU", "CUB sum of all"}, waiting(ours),
                     [&] { peers::cub_sum(values, gpu_count, theirs); });
    }
  };
  for (const Ragged& ragged : ragged_layouts(gpu_count)) {
    Array<int> offsets(ragged.offsets);
    const int* starts = on_gpu(offsets);
    const auto rows = static_cast<int>(offsets.size() - 1);
    compare(
        "Sums of " + ragged.name, gpu_count / rows > 1000,
        [&] {
          trine::reduce_rows(gpu, Plus{}, 0.0F, trine::rows(x, offsets),
                             out(trine::slice(y, 0, rows)));
        },
        [&] { peers::cub_row_sums(values, starts, rows, theirs); });
  }
  for_each_axis(gpu_count, 1 << 14, [&](const std::string& name, int rows, int columns, int axis) {
    const auto sums = out(trine::slice(y, 0, axis == 0 ? columns : rows));
    compare(
        name, axis == 1 && rows == columns,
        [&] { trine::reduce_axis(gpu, Plus{}, 0.0F, axis, trine::shaped(x, rows, columns), sums); },
        [&] { peers::cub_regular_row_sums(values, rows, columns, theirs); });
  });
}
