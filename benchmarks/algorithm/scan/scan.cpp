#include <cstdint>
#include <stdexcept>
#include <string>

#include "algorithm/scan/peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Array;
using trine::Index;
using trine::Mode;
using trine::out;

TRINE_HD std::uint64_t scramble(Index position) {
  auto bits = static_cast<std::uint64_t>(position) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9;
  return (bits ^ (bits >> 29)) >> 8;
}

struct Percent {
  template <class T>
  TRINE_HD void operator()(Index position, T& value) const {
    value = static_cast<T>(scramble(position) % 100);
  }
};

// Starts a group at one position in `period`, but only in one stretch of every `stretches`.
struct StartsGroup {
  std::uint64_t period;
  Index stretches;

  TRINE_HD void operator()(Index position, int& starts) const {
    starts = (position >> 18) % stretches == 0 && scramble(position) % period == 0 ? 1 : 0;
  }
};

struct Below {
  int limit;
  TRINE_HD bool operator()(int value) const { return value < limit; }
};

struct Contest {
  Mode mode;
  Index size;
  std::string place;
  std::string peer;
  std::string by_key_peer;
  double target;
  double float_scan_target;
};

// Where the peer finds an Array. It stays there for as long as only this mode uses it.
template <class T>
T* address(Mode mode, Array<T>& array) {
  T* data = mode == Mode::ParallelGpu ? array.device_write(mode).data() : array.write().data();
  trine::wait(mode);
  return data;
}

void expect_equal(Index ours, Index theirs) {
  if (ours != theirs) throw std::runtime_error("Trine and its peer kept different counts");
}

template <class Peer>
void run_contest(const Contest& contest, Peer& peer) {
  const Mode mode = contest.mode;
  const Index size = contest.size;
  const auto compare = [&](const std::string& work, double target, const auto& ours,
                           const auto& theirs) {
    const auto finished = [&] {
      ours();
      trine::wait(mode);
    };
    bench::Row row{work + ", " + contest.place,
                   work.starts_with("reduce_by_key") ? contest.by_key_peer : contest.peer, target};
    if (mode == Mode::ParallelCpu) row.pause = bench::after_openmp;
    bench::compare(row, finished, theirs);
  };
  Array<int> ints(size);
  Array<int> int_results(size);
  Array<float> floats(size);
  Array<float> float_results(size);
  trine::for_each(mode, Percent{}, trine::indices(size), out(ints));
  trine::for_each(mode, Percent{}, trine::indices(size), out(floats));
  const int* x = address(mode, ints);
  int* y = address(mode, int_results);
  const float* values = address(mode, floats);
  float* sums = address(mode, float_results);

  compare(
      "Float scan", contest.float_scan_target,
      [&] { trine::inclusive_scan(mode, trine::Plus{}, floats, out(float_results)); },
      [&] { peer.inclusive_sum(values, size, sums); });
  for (const int limit : {50, 1}) {
    const Index kept = trine::count_if(mode, Below{limit}, ints);
    compare(
        "copy_if of " + std::to_string(limit) + "%", contest.target,
        [&] { expect_equal(trine::copy_if(mode, Below{limit}, ints).size(), kept); },
        [&] { expect_equal(kept, peer.copy_below(x, size, limit, y)); });
  }

  trine::for_each(mode, StartsGroup{4, 1}, trine::indices(size), out(ints));
  compare(
      "Integer scan", contest.target,
      [&] { trine::inclusive_scan(mode, trine::Plus{}, ints, out(int_results)); },
      [&] { peer.inclusive_sum(x, size, y); });

  const auto compare_by_key = [&](const std::string& groups, StartsGroup starts) {
    trine::for_each(mode, starts, trine::indices(size), out(ints));
    trine::inclusive_scan(mode, trine::Plus{}, ints, out(ints));
    trine::wait(mode);
    const Index count = peer.sum_by_key(x, values, size, y, sums);
    compare(
        "reduce_by_key, " + groups, contest.target,
        [&] {
          expect_equal(trine::reduce_by_key(mode, trine::Plus{}, ints, floats).keys.size(), count);
        },
        [&] { peer.sum_by_key(x, values, size, y, sums); });
  };
  compare_by_key("groups of about 4", {4, 1});
  compare_by_key("groups of about 500", {500, 1});
  compare_by_key("a few huge groups and many tiny", {2, 8});
}

}  // namespace

BENCH("scan/one core") {
  peers::Host host{false};
  run_contest({Mode::SingleCpu, 1 << 24, "one core", "hand-written loop", "Thrust host", 1, 1},
              host);
}

BENCH("scan/all cores") {
  peers::Host host{true};
  run_contest({Mode::ParallelCpu, 1 << 24, "all cores", "OpenMP", "Thrust on TBB", 1, 1}, host);
}

BENCH_GPU("scan/gpu") {
  peers::Cub cub;
  run_contest({Mode::ParallelGpu, 1 << 28, "GPU", "CUB", "CUB", 0.9, 0.8}, cub);
}
