// What a rank takes of its node.
#include <mpi.h>
#include <sched.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <vector>

#include <trine/mpi/executor.hpp>

#include "device/device.hpp"
#include "mpi/ranks.hpp"
#include "planner/executor.hpp"
#include "runtime/host_limits.hpp"

namespace trine {
namespace detail {
namespace {

struct NodeAllotment {
  int cores;
  int earlier_gpu_ranks;
};

// Collective. The node's cores are those that any of its ranks may run on.
NodeAllotment allot_node(MPI_Comm communicator, Mode mode) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int position = 0;
  int count = 0;
  MPI_Comm_rank(node, &position);
  MPI_Comm_size(node, &count);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  MPI_Allreduce(MPI_IN_PLACE, &allowed, sizeof(allowed), MPI_BYTE, MPI_BOR, node);
  const int uses_gpu = mode == Mode::ParallelGpu ? 1 : 0;
  int gpu_ranks = 0;
  MPI_Scan(&uses_gpu, &gpu_ranks, 1, MPI_INT, MPI_SUM, node);
  MPI_Comm_free(&node);
  const int cores = std::min(CPU_COUNT(&allowed), cpu_quota().value_or(CPU_SETSIZE));
  return {std::max(1, cores / count + (position < cores % count ? 1 : 0)), gpu_ranks - uses_gpu};
}

bool is_cuda_aware() {
#if defined(MPIX_CUDA_AWARE_SUPPORT)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

void start(const mpi::Executor& executor, FunctionRef<Executor()> make_local) {
  const Collective call(executor, "mpi::Executor");
  call.guard([&] {
    Ranks& ranks = call.ranks();
    ranks.local = make_local();
    ranks.cuda_aware = ranks.local->mode() == Mode::ParallelGpu && is_cuda_aware();
    call.agree();
  });
}

}  // namespace
}  // namespace detail

namespace mpi {

Executor::Executor(MPI_Comm communicator, Mode mode, const ExecutorOptions& options)
    : ranks_(std::make_shared<detail::Ranks>(communicator)) {
  const detail::NodeAllotment allotment = detail::allot_node(ranks_->communicator, mode);
  detail::start(*this, [&] {
    ExecutorOptions own = options;
    if (own.threads == 0) own.threads = allotment.cores;
    if (mode == Mode::ParallelGpu && own.devices.empty()) {
      own.devices = {allotment.earlier_gpu_ranks % detail::cuda_device_count()};
    }
    return trine::Executor(mode, own);
  });
}

Executor::Executor(MPI_Comm communicator, const trine::Executor& local)
    : ranks_(std::make_shared<detail::Ranks>(communicator)) {
  // Other ranks may be in the other constructor.
  detail::allot_node(ranks_->communicator, local.mode());
  detail::start(*this, [&] { return local; });
}

int Executor::rank() const { return ranks_->rank; }
int Executor::size() const { return ranks_->size; }
const trine::Executor& Executor::local() const { return *ranks_->local; }

int Executor::device() const {
  const auto& workers = detail::ExecutorAccess::state(local()).workers;
  return workers.empty() ? -1 : workers.front().queue->device().ordinal();
}

void Executor::together(detail::FunctionRef<void()> code) const {
  const detail::Collective call(*this, "together");
  call.guard([&] {
    code();
    call.finish();
  });
}

}  // namespace mpi
}  // namespace trine
