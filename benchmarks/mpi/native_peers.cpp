#include <mpi.h>

#include <array>
#include <numeric>

#include "peers.hpp"

namespace peers {

Heat::Heat(std::int64_t rows, std::int64_t columns)
    : rows_(rows), pitch_(columns + 2), now_((rows + 2) * pitch_, 1.0), next_(now_) {}

void Heat::step() {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
  const std::int64_t n = pitch_;
  const auto shift = [&](std::int64_t sent, int to, std::int64_t received, int from) {
    MPI_Sendrecv(&now_[sent * n], static_cast<int>(n), MPI_DOUBLE, to, 0, &now_[received * n],
                 static_cast<int>(n), MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  shift(1, above, rows_ + 1, below);
  shift(rows_, below, 0, above);

  const double* __restrict u = now_.data();
  double* __restrict v = next_.data();
  for (std::int64_t i = 1; i <= rows_; ++i) {
    for (std::int64_t at = i * n + 1; at < (i + 1) * n - 1; ++at) {
      v[at] = u[at] + 0.2 * (u[at - n] + u[at + n] + u[at - 1] + u[at + 1] - 4 * u[at]);
    }
  }
  now_.swap(next_);
}

float sum_over_ranks(const std::vector<float>& x) {
  std::array<float, 64> lanes{};
  for (std::size_t i = 0; i < x.size(); i += lanes.size()) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += x[i + lane];
  }
  float own = std::accumulate(lanes.begin(), lanes.end(), 0.0F);
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  return own;
}

}  // namespace peers
