#include <string>

#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using peers::Particle;
using trine::Index;
using trine::Mode;
using trine::out;
using trine::shaped;
using trine::slice;

constexpr Index n = 8192;

struct Scale {
  TRINE_HD float operator()(float x) const { return 2 * x + 1; }
};

struct LogOfSum {
  TRINE_HD float operator()(float x, float y) const { return trine::math::log(x + y); }
};

struct Average {
  TRINE_HD float operator()(trine::Window<float, 2> u) const {
    return 0.2F * (u(0, 0) + u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
  }
  TRINE_HD float operator()(trine::Window<float, 3> u) const {
    return 0.2F * (u(0, 0, 0) + u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0));
  }
};

template <class T>
T* address_of(Mode mode, trine::Array<T>& array) {
  return mode == Mode::ParallelGpu ? array.device_write(mode).data() : array.write().data();
}

void compare_layouts(Mode mode, const std::string& place, const peers::Loops& peer) {
  const bool on_gpu = mode == Mode::ParallelGpu;
  trine::Array<float> x(2 * n * n);
  trine::Array<float> y(n * n);
  trine::Array<Particle> particles(n * n);
  trine::iota(mode, out(x));
  trine::iota(mode, out(y));
  trine::copy(mode, y, out(trine::field(particles, &Particle::mass)));
  const float* from = address_of(mode, x);
  float* to = address_of(mode, y);
  const Particle* structs = address_of(mode, particles);
  const auto x_matrix = shaped(slice(x, 0, n * n), n, n);
  const auto y_matrix = shaped(y, n, n);

  const auto call = [mode](auto... arguments) {
    return [=] {
      trine::transform(mode, arguments...);
      trine::wait(mode);
    };
  };
  const auto row = [&](const char* work, const char* against, double target) {
    return bench::Row{work + (", " + place), against, target};
  };
  const char* by_hand = on_gpu ? "hand-written kernel" : "hand-written loop";
  const auto all = slice(y, 0, n * n);
  bench::compare(row("Map of every other float", by_hand, 0.9),
                 call(Scale{}, trine::stepped(x, {2}), out(all)),
                 [&] { peer.every_other(from, to, n); });
  bench::compare(row("Map of one field in four", by_hand, 0.9),
                 call(Scale{}, trine::field(particles, &Particle::mass), out(all)),
                 [&] { peer.masses(structs, to, n); });
  bench::compare(
      row("Adding a broadcast row", by_hand, 0.9),
      call(trine::Plus{}, x_matrix, trine::broadcast(slice(x, n * n, n), n, n), out(y_matrix)),
      [&] { peer.add_row(from, from + n * n, to, n); });

  constexpr Index pitch = n + 128;
  const auto location = on_gpu ? trine::Location::Device : trine::Location::Host;
  bench::compare(
      row("Map of a pitched image", by_hand, 0.9),
      call(Scale{}, trine::pitched(from, n, n, pitch * sizeof(float), location), out(y_matrix)),
      [&] { peer.pitched(from, pitch, to, n); });
  bench::compare(row("Map of column-major data", "row-major", 0.95),
                 call(Scale{}, trine::transposed(x_matrix), out(trine::transposed(y_matrix))),
                 call(Scale{}, x_matrix, out(y_matrix)));
  bench::compare(
      row("Transposing 8192^2 floats", on_gpu ? "device copy" : "hand-tiled loop",
          on_gpu ? 0.8 : 1),
      [&] {
        trine::copy(mode, trine::transposed(x_matrix), out(y_matrix));
        trine::wait(mode);
      },
      [&] { peer.transpose(from, to, n); });

  constexpr Index points = n * n / 4;
  const auto line = slice(x, 0, 3 * points);
  const auto logs = slice(y, 0, 3 * points);
  const auto dense_logs = call(LogOfSum{}, line, line, out(logs));
  bench::compare(row("Logarithms of reversed data", "dense data", 0),
                 call(LogOfSum{}, trine::stepped(line, {-1}), line, out(logs)), dense_logs);
  bench::compare(row("Logarithms with a broadcast row of 3", "dense data", 0),
                 call(LogOfSum{}, shaped(line, points, 3),
                      trine::broadcast(slice(x, 1, 3), points, 3), out(shaped(logs, points, 3))),
                 dense_logs);

  constexpr Index side = 2048;
  const auto pixels = slice(x, 0, 3 * side * side);
  const auto blurred = slice(y, 0, 3 * side * side);
  constexpr auto clamp = trine::Edge::Clamp;
  bench::compare(row("5-point stencil, 2048 x 2048 x 3", "2048 x 6144", 0.9),
                 call(Average{}, trine::around(shaped(pixels, side, side, 3), {1, 1, 0}, clamp),
                      out(shaped(blurred, side, side, 3))),
                 call(Average{}, trine::around(shaped(pixels, side, 3 * side), 1, clamp),
                      out(shaped(blurred, side, 3 * side))));
}

}  // namespace

BENCH("layouts/cpu") {
  compare_layouts(Mode::SingleCpu, "one core", peers::on_one_core());
  compare_layouts(Mode::ParallelCpu, "all cores", peers::on_all_cores());
}

BENCH_GPU("layouts/gpu") { compare_layouts(Mode::ParallelGpu, "GPU", peers::in_cuda()); }
