// Every rank makes the whole input from one seed, and checks its own rows against one process.
#pragma once

#include <algorithm>
#include <vector>

#include <trine/mpi.hpp>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

namespace cluster {

using trine::Index;
using trine::Mode;
using trine::mpi::Partition;

// Even ranks run in `mode`. Odd ones run on one core, or beside ParallelCpu on two stand-ins.
inline trine::mpi::Executor mixed(Mode mode) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank % 2 == 1 && mode == Mode::ParallelCpu) {
    return {MPI_COMM_WORLD, support::gpu_or_stand_in(mode, {.devices = {0, 0}})};
  }
  return {MPI_COMM_WORLD, rank % 2 == 0 ? mode : Mode::SingleCpu};
}

// Random cuts, which leave many ranks with no rows or with one.
inline Partition uneven(const trine::mpi::Executor& ranks, Index rows, support::Random& random) {
  std::vector<Index> counts;
  for (int rank = 1; rank < ranks.size(); ++rank) {
    const Index most = random.bits() % 2 == 0 ? rows : std::min(rows, Index{1});
    rows -= counts.emplace_back(random.between<Index>(0, most));
  }
  counts.insert(counts.begin() + random.between<Index>(0, std::ssize(counts)), rows);
  return {ranks, counts};
}

template <class T>
std::vector<T> own_rows(const Partition& rows, const std::vector<T>& all, Index row_size = 1) {
  const auto first = all.begin() + rows.first() * row_size;
  return {first, first + rows.count() * row_size};
}

inline bool is_last(const trine::mpi::Executor& ranks) { return ranks.rank() == ranks.size() - 1; }

}  // namespace cluster
