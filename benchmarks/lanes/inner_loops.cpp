#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "lanes/routines.hpp"
#include "support/bench.hpp"

namespace {

using support::random_vector;
using trine::Array, trine::Index, trine::Mode, trine::out, trine::whole;

template <class T>
Array<T> array_of(const std::vector<T>& values) {
  Array<T> array(static_cast<Index>(values.size()));
  std::ranges::copy(values, array.write().data());
  return array;
}

template <class T>
std::span<T> span_of(Array<T>& array) {
  return {array.write().data(), static_cast<std::size_t>(array.size())};
}

// Compares call(wrap), which passes its routine through `wrap` and writes `result`. On the CPU the
// peer is peer(expected, parallel), and on the GPU it is the same call without in_lanes.
template <class T, class Call, class Peer>
void compare(Mode mode, bench::Row row, Array<T>& result, const Call& call, const Peer& peer) {
  const auto in_lanes = [&] {
    call([](auto routine) { return trine::in_lanes(routine); });
    trine::wait(mode);
  };
  if (mode == Mode::ParallelGpu) {
    if constexpr (TRINE_NVCC) {
      bench::compare({row.work + ", GPU", "the same without in_lanes", 0.98}, in_lanes, [&] {
        call([](auto routine) { return routine; });
        trine::wait(mode);
      });
    }
    return;
  }
  const bool parallel = mode == Mode::ParallelCpu;
  std::vector<T> expected(static_cast<std::size_t>(result.size()));
  in_lanes();
  peer(std::span(expected), parallel);
  const auto size = [](double sum, T value) { return sum + std::abs(static_cast<double>(value)); };
  const std::vector<T> found = result.to_vector();
  const double ratio = std::accumulate(found.begin(), found.end(), 0.0, size) /
                       std::accumulate(expected.begin(), expected.end(), 0.0, size);
  if (!(std::abs(ratio - 1) < 1e-3)) throw std::runtime_error(row.work + ": the peer differs");
  if (parallel) row.pause = bench::after_openmp;
  row.work += parallel ? ", all cores" : ", one core";
  bench::compare(row, in_lanes, [&] { peer(std::span(expected), parallel); });
}

// Enough for some milliseconds.
Index size_for(Mode mode, Index on_one_core) {
  return on_one_core * (mode == Mode::SingleCpu ? 1 : mode == Mode::ParallelCpu ? 16 : 256);
}

// The targets against natural loops are for AVX-512, and half as much for AVX2.
double for_width(double target) {
  return trine::detail::cpu_target() == trine::detail::CpuTarget::Avx512 ? target : target / 2;
}

void pair_sums(Mode mode) {
  const Index n = size_for(mode, 1 << 13);
  auto x = array_of(random_vector(n, 0.0F, 8.0F, 1)), y = array_of(random_vector(n, 0.0F, 8.0F, 2));
  auto z = array_of(random_vector(n, 0.0F, 8.0F, 3));
  Array<float> energy(n);
  Array<peers::Site> sites(1000);
  support::Random random(4);
  for (peers::Site& site : span_of(sites)) {
    site = {random.between(0.0F, 8.0F), random.between(0.0F, 8.0F),  random.between(0.0F, 8.0F),
            random.between(0.5F, 1.0F), random.between(-1.0F, 1.0F), random.between(0, 2)};
  }
  const auto call = [&](auto routine) {
    return [&, routine](auto wrap) {
      trine::transform(mode, wrap(routine), x, y, z, whole(sites), out(energy));
    };
  };
  const peers::PairSum work{span_of(x), span_of(y), span_of(z), span_of(sites), {}};
  const auto peer = [&](auto function) {
    return [=](peers::Out result, bool parallel) {
      function({work.x, work.y, work.z, work.sites, result}, parallel);
    };
  };
  compare(mode, {"Pair sum", "loop with the elements innermost", 0.9}, energy,
          call(routines::PairSum<false>{}), peer(peers::pair_sum));
  compare(mode, {"Pair sum with approx", "that loop at -Ofast", 0.9}, energy,
          call(routines::PairSum<true>{}), peer(peers::fast::pair_sum));
#if TRINE_NVCC
  if (mode != Mode::ParallelGpu) return;
  const auto there = [&](auto& array) {
    return std::span(array.device_write(mode).data(), static_cast<std::size_t>(array.size()));
  };
  const peers::PairSum on_gpu{there(x), there(y), there(z), there(sites), there(energy)};
  bench::compare(
      {"Pair sum with approx, GPU", "CUDA with --use_fast_math", 0.9},
      [&] {
        call(routines::PairSum<true>{})([](auto routine) { return trine::in_lanes(routine); });
        trine::wait(mode);
      },
      [&] { peers::fast::pair_sum_in_cuda(on_gpu); });
#endif
}

constexpr const char* natural = "natural loop under OpenMP";

void escape_time(Mode mode) {
  constexpr Index width = 1024;
  constexpr int limit = 256;
  const Index n = size_for(mode, 1 << 16);
  Array<float> real(n), imaginary(n);
  const auto xs = span_of(real), ys = span_of(imaginary);
  for (Index i = 0; i < n; ++i) {
    xs[i] = -2 + 2.6F * static_cast<float>(i % width) / width;
    ys[i] = 1.3F - 2.6F * static_cast<float>(i - i % width) / static_cast<float>(n);
  }
  Array<int> counts(n);
  compare(
      mode, {"Escape time", natural, for_width(8)}, counts,
      [&](auto wrap) {
        trine::transform(mode, wrap(routines::EscapeTime{limit}), real, imaginary, out(counts));
      },
      [&](auto result, bool parallel) { peers::escape_time(xs, ys, limit, result, parallel); });
}

void decay(Mode mode) {
  constexpr int steps = 100;
  auto start = array_of(random_vector(size_for(mode, 1 << 14), 0.0F, 4.0F));
  const auto values = span_of(start);
  Array<float> end(start.size());
  compare(
      mode, {"An ODE with exp", natural, for_width(12)}, end,
      [&](auto wrap) { trine::transform(mode, wrap(routines::Decay{steps}), start, out(end)); },
      [&](auto result, bool parallel) { peers::decay(values, steps, result, parallel); });
}

void newton(Mode mode) {
  auto a = array_of(random_vector(size_for(mode, 1 << 16), 1.0, 1000.0));
  const auto values = span_of(a);
  Array<double> roots(a.size());
  compare(
      mode, {"Newton's method in doubles", natural, for_width(4)}, roots,
      [&](auto wrap) { trine::transform(mode, wrap(routines::Newton{}), a, out(roots)); },
      [&](auto result, bool parallel) { peers::newton(values, result, parallel); });
}

void look_up(Mode mode) {
  constexpr int size = 1 << 26;
  Array<float> grid(size), values = array_of(random_vector(size, 0.0F, 1.0F));
  const auto points = span_of(grid), heights = span_of(values);
  // Every float from 1 to 256.
  std::ranges::generate(points, [next = 1.0F]() mutable {
    return std::exchange(next, std::nextafter(next, 1000.0F));
  });
  Array<float> wanted(size_for(mode, 1 << 16)), found(wanted.size());
  const auto keys = span_of(wanted);
  support::Random random(5);
  for (float& key : keys) key = points[random.between(0, size - 2)];
  compare(
      mode, {"Binary search and gathers, 512 MiB", natural, 1.2}, found,
      [&](auto wrap) {
        trine::transform(mode, wrap(routines::LookUp{}), wanted, whole(grid), whole(values),
                         out(found));
      },
      [&](auto result, bool parallel) { peers::look_up(keys, points, heights, result, parallel); });
}

void blur(Mode mode) {
  constexpr int radius = 8;
  const int side = mode == Mode::SingleCpu ? 2048 : 4096;
  const Index n = Index{side} * side;
  auto image = array_of(random_vector(n, 0.0F, 1.0F));
  Array<float> weights(2 * radius + 1), across(n), result(n);
  const auto pixels = span_of(image), taps = span_of(weights);
  for (int k = -radius; k <= radius; ++k)
    taps[k + radius] = std::exp(static_cast<float>(-k * k) / 18);
  std::vector<float> room(pixels.size());
  const auto square = [=](auto& array) { return trine::shaped(array, side, side); };
  compare(
      mode, {"Separable Gaussian blur, radius 8", "hand-written vectorised loop", 0.8}, result,
      [&](auto wrap) {
        trine::transform(mode, wrap(routines::Blur<1>{}),
                         trine::around(square(image), {0, radius}, trine::Edge::Clamp),
                         whole(weights), out(square(across)));
        trine::transform(mode, wrap(routines::Blur<0>{}),
                         trine::around(square(across), {radius, 0}, trine::Edge::Clamp),
                         whole(weights), out(square(result)));
      },
      [&](auto blurred, bool parallel) {
        peers::blur(pixels, side, taps, room, blurred, parallel);
      });
}

void run_all(Mode mode) {
  for (const auto rows : {pair_sums, escape_time, decay, newton, look_up, blur}) rows(mode);
}

}  // namespace

BENCH("lanes/one core") { run_all(Mode::SingleCpu); }
BENCH("lanes/all cores") { run_all(Mode::ParallelCpu); }
BENCH_GPU("lanes/gpu") { run_all(Mode::ParallelGpu); }
