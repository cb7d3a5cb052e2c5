// The 1-ULP functions against glibc, SLEEF and CUDA's math. TRINE_CPU_TARGET=avx2 gives the rows
// for AVX2 on a machine that has AVX-512.
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "math/trine_library.hpp"
#include "support/bench.hpp"

namespace math_bench {
namespace {

using trine::Index;
using trine::Mode;
using trine::detail::CpuTarget;

constexpr Index in_cache = 1 << 14;

struct Entry {
  const char* name;
  Function function;
  double low;
  double high;
};

#define ENTRY(name, arity, low, high) {#name, Function::name, low, high},
constexpr Entry entries[] = {MATH_BENCH_FUNCTIONS(ENTRY)};

template <class T>
struct Uniform {
  T low;
  T high;

  TRINE_HD void operator()(Index i, T& x, T& y) const {
    trine::Random random{1, static_cast<std::uint64_t>(i)};
    x = random.uniform(low, high);
    y = random.uniform(low, high);
  }
};

// One function's data, and the ways to compute it.
template <class T>
class Work {
 public:
  Work(Mode mode, Index count) : mode_(mode), x_(count), y_(count), results_(count) {}

  void choose(const Entry& entry) {
    function_ = entry.function;
    const Uniform<T> uniform{static_cast<T>(entry.low), static_cast<T>(entry.high)};
    trine::for_each(mode_, uniform, trine::indices(x_.size()), trine::out(x_), trine::out(y_));
  }

  void transform() {
    dispatch(function_, [&]<class F>(F f) {
      if constexpr (F::arity == 1) {
        trine::transform(mode_, f, x_, trine::out(results_));
      } else {
        trine::transform(mode_, f, x_, y_, trine::out(results_));
      }
    });
    trine::wait(mode_);
  }

  // The same memory as plain pointers. They outlive their views, which is safe while nothing
  // moves the Arrays to the other side.
  Call<T> pointers() {
    if (mode_ == Mode::ParallelGpu) {
      const Call<T> call{function_, x_.device_read(mode_).data(), y_.device_read(mode_).data(),
                         results_.device_write(mode_).data(), x_.size()};
      trine::wait(mode_);
      return call;
    }
    return {function_, x_.read().data(), y_.read().data(), results_.write().data(), x_.size()};
  }

 private:
  Mode mode_;
  Function function_{};
  trine::Array<T> x_;
  trine::Array<T> y_;
  trine::Array<T> results_;
};

// There are too many rows for bench::compare, so each round is a single call.
double compare_briefly(const bench::Row& row, const bench::Action& trine,
                       const bench::Action& peer) {
  const auto seconds = [](const bench::Action& action) {
    action();
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::vector<double> trine_seconds;
  std::vector<double> peer_seconds;
  for (int round = 0; round < 11; ++round) {
    trine_seconds.push_back(seconds(trine));
    peer_seconds.push_back(seconds(peer));
  }
  return bench::report(row, trine_seconds, peer_seconds);
}

struct Table {
  std::string where;
  std::string peer;
  double mean_target;
  bool through_transform = true;
  std::optional<Function> lacks{};  // that the peer does not have
};

// A row for each function, and one for their mean.
template <class T, class Peer>
void run_table(const Table& table, Mode mode, Index count, const Peer& peer) {
  const std::string suffix = (sizeof(T) == 4 ? ", float, " : ", double, ") + table.where;
  Work<T> work(mode, count);
  std::vector<double> ratios;
  for (const Entry& entry : entries) {
    if (entry.function == table.lacks) continue;
    work.choose(entry);
    const Call<T> call = work.pointers();
    ratios.push_back(compare_briefly(
        {entry.name + suffix, table.peer},
        [&] { table.through_transform ? work.transform() : trine_scalar(call); },
        [&] { peer(call); }));
  }
  bench::geometric_mean({"Math, mean" + suffix, table.peer, table.mean_target}, ratios);
}

BENCH("math/one-core") {
  const CpuTarget target = trine::detail::cpu_target();
  if (target == CpuTarget::Baseline) return bench::skip("Math, one core", "it needs AVX2");
  const bool wide = target == CpuTarget::Avx512;
  const std::string where = wide ? "AVX-512" : "AVX2";
  const Table vector{
      .where = where, .peer = "glibc's vector math", .mean_target = 0, .lacks = Function::sincos};
  run_table<float>(vector, Mode::SingleCpu, in_cache, glibc_vector<float>);
  run_table<double>(vector, Mode::SingleCpu, in_cache, glibc_vector<double>);

  const Table table{.where = where, .peer = "SLEEF", .mean_target = 0.8, .lacks = Function::rsqrt};
  const auto peer = [&](const auto& call) { sleef(call, wide ? 64 : 32); };
  run_table<float>(table, Mode::SingleCpu, in_cache, peer);
  run_table<double>(table, Mode::SingleCpu, in_cache, peer);
}

BENCH("math/host-call") {
  if (trine::detail::cpu_target() == CpuTarget::Baseline) {
    return bench::skip("Math, host call", "it needs FMA");
  }
  const Table table{
      .where = "host call", .peer = "glibc", .mean_target = 0.5, .through_transform = false};
  run_table<float>(table, Mode::SingleCpu, in_cache, glibc<float>);
  run_table<double>(table, Mode::SingleCpu, in_cache, glibc<double>);
}

BENCH_GPU("math/gpu") {
  const Table table{"GPU", "Thrust with CUDA's math", 0.9};
  run_table<float>(table, Mode::ParallelGpu, Index{1} << 28, thrust_cuda<float>);
  run_table<double>(table, Mode::ParallelGpu, Index{1} << 28, thrust_cuda<double>);
}

}  // namespace
}  // namespace math_bench
