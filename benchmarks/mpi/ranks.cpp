// Every rank must make the same calls, so rounds are counted and not timed out, and rank 0 reports.
#include <string>
#include <trine/mpi.hpp>
#include <utility>
#include <vector>

#include "heat.hpp"
#include "peers.hpp"
#include "support/bench.hpp"

namespace {

using trine::Index;

double seconds_for_each(Index calls, const bench::Action& action) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (Index i = 0; i < calls; ++i) action();
  MPI_Barrier(MPI_COMM_WORLD);
  return (MPI_Wtime() - start) / static_cast<double>(calls);
}

void compare(const trine::mpi::Executor& ranks, bench::Row row, Index calls,
             const bench::Action& trine, const bench::Action& peer) {
  trine();
  peer();
  std::vector<double> trine_seconds;
  std::vector<double> peer_seconds;
  for (int round = 0; round < 21; ++round) {
    trine_seconds.push_back(seconds_for_each(calls, trine));
    peer_seconds.push_back(seconds_for_each(calls, peer));
  }
  row.work += ", " + std::to_string(ranks.size()) + " ranks";
  if (ranks.rank() == 0) bench::report(row, trine_seconds, peer_seconds);
}

void compare_heat(const trine::mpi::Executor& ranks, Index size, Index calls) {
  const trine::mpi::Partition rows(ranks, size);
  trine::Array<double, 2> now(rows.count(), size);
  trine::Array<double, 2> next(rows.count(), size);
  for (double& cell : now.write()) cell = 1;
  peers::Heat peer(rows.count(), size);
  const auto step = [&] {
    trine::transform(rows, heat::Step{}, trine::around(now, 1, trine::Edge::constant(0.0)),
                     trine::out(next));
    std::swap(now, next);
  };
  compare(ranks, {"Heat step, " + std::to_string(size) + "^2", "hand-written MPI", 0.9}, calls,
          step, [&] { peer.step(); });
}

void compare_sum(const trine::mpi::Executor& ranks, int level, Index calls, double target) {
  const trine::mpi::Partition rows(ranks, Index{ranks.size()} << level);
  const auto x = support::random_vector<float>(rows.count(), 0, 1);
  compare(
      ranks,
      {"Sum of 2^" + std::to_string(level) + " floats a rank", "local sum and MPI_Allreduce",
       target},
      calls, [&] { bench::keep(trine::sum(rows, x)); },
      [&] { bench::keep(peers::sum_over_ranks(x)); });
}

}  // namespace

BENCH("mpi") {
  MPI_Init(nullptr, nullptr);
  {
    const trine::mpi::Executor ranks(MPI_COMM_WORLD, trine::Mode::SingleCpu);
    compare_heat(ranks, 4096, 2);
    compare_heat(ranks, 2048, 8);
    compare_heat(ranks, 1024, 20);
    compare_heat(ranks, 512, 100);
    compare_sum(ranks, 24, 2, 0.8);
    compare_sum(ranks, 6, 100, 0);
  }
  MPI_Finalize();
}
