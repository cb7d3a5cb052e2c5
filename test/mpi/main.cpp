#include <mpi.h>

#include "support/runner.hpp"

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = support::run_cases(argc, argv);
  MPI_Finalize();
  return status;
}
