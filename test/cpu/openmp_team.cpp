#include "cpu/openmp_team.hpp"

int run_in_openmp_team(int count, trine::detail::FunctionRef<void(int)> work) {
  int threads = 0;
#pragma omp parallel num_threads(count) reduction(+ : threads)
  {
    ++threads;
#pragma omp for
    for (int i = 0; i < count; ++i) work(i);
  }
  return threads;
}
