#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Index;
using trine::Mode;

struct Average {
  TRINE_HD float operator()(trine::Window<float, 2> u) const {
    return 0.2F * (u(0, 0) + u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
  }
  TRINE_HD float operator()(trine::Window<float, 3> u) const {
    return 0.125F * (u(0, 0, 0) + u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) +
                     u(0, 0, -1) + u(0, 0, 1));
  }
};

template <int Rank, class X>
auto cube(X& x, Index size) {
  if constexpr (Rank == 2) {
    return trine::shaped(trine::slice(x, 0, size * size), size, size);
  } else {
    return trine::shaped(trine::slice(x, 0, size * size * size), size, size, size);
  }
}

template <int Rank, class X>
void step(trine::Where where, X& x, X& y, Index size) {
  trine::transform(where, Average{}, trine::around(cube<Rank>(x, size), 1, trine::Edge::Clamp),
                   trine::out(cube<Rank>(y, size)));
}

template <int Rank>
std::string work(Index size, const char* where) {
  return std::to_string(2 * Rank + 1) + "-point stencil, " + std::to_string(size) + "^" +
         std::to_string(Rank) + ", " + where;
}

template <int Rank>
void compare_on_cpu(std::vector<float>& x, std::vector<float>& y, Index size) {
  const auto peer = Rank == 2 ? peers::five_point : peers::seven_point;
  for (const bool parallel : {false, true}) {
    bench::compare(
        {work<Rank>(size, parallel ? "all cores" : "one core"), "hand-written interior loop", 0.9},
        [&] { step<Rank>(parallel ? Mode::ParallelCpu : Mode::SingleCpu, x, y, size); },
        [&] { peer(x.data(), y.data(), size, parallel); });
  }
}

constexpr Index gpu_side = 16384;

trine::Array<float> noise(trine::Where where) {
  trine::Array<float> x(gpu_side * gpu_side);
  trine::transform(where, TRINE_LAMBDA((Index i) { return trine::math::Random(1, i).uniform(); }),
                   trine::indices(x.size()), trine::out(x));
  return x;
}

template <int Rank>
void compare_on_gpu(trine::Array<float>& x, trine::Array<float>& y, Index size) {
  constexpr Mode gpu = Mode::ParallelGpu;
  constexpr int repeats = 4;
  const float* from = x.device_read(gpu).data();
  float* to = y.device_write(gpu).data();
  bench::compare(
      {work<Rank>(size, "GPU"), "device copy", 0.8},
      [&] {
        for (int i = 0; i < repeats; ++i) step<Rank>(gpu, x, y, size);
        trine::wait(gpu);
      },
      [&] { peers::device_copy(from, to, cube<Rank>(x, size).size(), repeats); });
}

[[maybe_unused]] double seconds_for_steps(const trine::Executor& executor) {
  trine::Array<float> now = noise(executor);
  trine::Array<float> next(now.size());
  const auto run = [&](int steps) {
    for (int i = 0; i < steps; ++i, std::swap(now, next)) step<2>(executor, now, next, gpu_side);
    trine::wait(executor);
  };
  run(2);
  const auto start = std::chrono::steady_clock::now();
  run(1000);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

BENCH("stencils/cpu") {
  auto x = support::random_vector<float>(Index{1} << 24, 0, 1);
  std::vector<float> y(x.size());
  compare_on_cpu<2>(x, y, 4096);
  compare_on_cpu<2>(x, y, 1000);
  compare_on_cpu<3>(x, y, 256);
}

BENCH_GPU("stencils/gpu") {
  trine::Array<float> x = noise(Mode::ParallelGpu);
  trine::Array<float> y(x.size());
  compare_on_gpu<2>(x, y, gpu_side);
  compare_on_gpu<3>(x, y, 512);
}

BENCH_GPU("stencils/two devices") {
  const double one = seconds_for_steps({Mode::ParallelGpu, {.devices = {0}}});
  const double two = seconds_for_steps({Mode::ParallelGpu, {.devices = {0, 0}}});
  bench::report({"1,000 stencil steps, 16384^2, devices {0, 0}", "devices {0}", 0.85}, {two},
                {one});
}
