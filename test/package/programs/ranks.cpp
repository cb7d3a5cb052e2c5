#include <cstdio>
#include <trine/mpi.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const trine::mpi::Executor ranks(MPI_COMM_WORLD, trine::Mode::SingleCpu);
  const trine::Index total = trine::sum(trine::mpi::Partition(ranks, 1000), trine::indices(1000));
  if (ranks.rank() == 0) std::printf("sum: %lld\n", static_cast<long long>(total));
  MPI_Finalize();
}
