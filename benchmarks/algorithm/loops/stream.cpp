// Work that memory bandwidth limits: the triad, and BabelStream's five operations.
#include <string>

#include "inputs.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using peers::Cores;
using trine::Index;
using trine::out;

constexpr float factor = 0.375F;

struct Copy {
  TRINE_HD double operator()(double a) const { return a; }
};

struct Times {
  TRINE_HD double operator()(double a, double b) const { return a * b; }
};

struct Triad {
  template <class T>
  TRINE_HD T operator()(T b, T s, T c) const {
    return b + s * c;
  }
};

// Runs `transform` to its end.
template <class... Arguments>
void finish(trine::Mode mode, const Arguments&... arguments) {
  trine::transform(mode, arguments...);
  trine::wait(mode);
}

template <class Data, class Peer>
void babel_stream(trine::Mode mode, const std::string& suffix, const char* peer_name, Data& a,
                  Data& b, Data& c, Peer& peer) {
  constexpr double s = factor;
  const auto row = [&](const std::string& name) {
    bench::Row result{"BabelStream " + name + suffix, peer_name, 0.97};
    if (mode != gpu) result.target = 1, result.pause = bench::after_openmp;
    return result;
  };
  bench::compare(
      row("copy"), [&] { finish(mode, Copy{}, a, out(c)); }, [&] { peer.copy(); });
  bench::compare(
      row("mul"), [&] { finish(mode, Times{}, s, c, out(b)); }, [&] { peer.mul(); });
  bench::compare(
      row("add"), [&] { finish(mode, trine::Plus{}, a, b, out(c)); }, [&] { peer.add(); });
  bench::compare(
      row("triad"), [&] { finish(mode, Triad{}, b, s, c, out(a)); }, [&] { peer.triad(); });
  bench::compare(
      row("dot"), [&] { bench::keep(trine::sum(mode, Times{}, a, b)); },
      [&] { bench::keep(peer.dot()); });
}

void cpu_triad(int power) {
  auto a = host_ramp<float>(Index{1} << power), b = a, c = a;
  const peers::Loops<float> peer{Cores::One, a, b, c, factor};
  bench::compare(
      {"Triad, 2^" + std::to_string(power) + " floats, SingleCpu", "loop at -march=native", 0.95},
      [&] { trine::transform(single_cpu, Triad{}, b, factor, c, out(a)); }, [&] { peer.triad(); });
}

}  // namespace

BENCH("core/triad") {
  cpu_triad(15);
  cpu_triad(24);
}

BENCH_GPU("core/triad-gpu") {
  constexpr Index size = 1 << 28;
  const auto b = device_ramp<float>(size), c = device_ramp<float>(size);
  trine::Array<float> a(size);
  peers::Device<float> peer(size, factor);
  bench::compare(
      {"Triad, 2^28 floats, GPU", "Thrust", 0.97},
      [&] { finish(gpu, Triad{}, b, factor, c, out(a)); }, [&] { peer.triad(); });
}

BENCH("core/stream") {
  auto a = host_ramp<double>(1 << 25), b = a, c = a;
  const peers::Loops<double> peer{Cores::All, a, b, c, factor};
  babel_stream(parallel_cpu, ", 2^25 doubles, ParallelCpu", "OpenMP", a, b, c, peer);
}

BENCH_GPU("core/stream-gpu") {
  constexpr Index size = 1 << 27;
  auto a = device_ramp<double>(size), b = device_ramp<double>(size), c = device_ramp<double>(size);
  peers::Device<double> peer(size, factor);
  babel_stream(gpu, ", 2^27 doubles, GPU", "Thrust and CUB", a, b, c, peer);
}
