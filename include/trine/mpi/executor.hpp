#pragma once

#include <mpi.h>

#include <memory>

#include <trine/core/executor.hpp>
#include <trine/core/function_ref.hpp>

namespace trine {
namespace detail {
class Ranks;
class Collective;
}  // namespace detail

namespace mpi {

// One rank's place in a communicator. The constructors and `together` are collective. Copies share
// a duplicate of the communicator, which serves one call at a time.
class Executor {
 public:
  // Unless the options name them, the rank takes its GPU from its position on the node, and its
  // share of the node's cores. Ranks may differ in mode.
  Executor(MPI_Comm communicator, Mode mode, const ExecutorOptions& options = {});
  // Runs on `local` as it is.
  Executor(MPI_Comm communicator, const trine::Executor& local);
  Executor(const Executor&) = default;
  Executor& operator=(const Executor&) = default;
  ~Executor() = default;

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  // The CUDA device that this rank runs on, or the first of several. It is -1 in a CPU mode.
  [[nodiscard]] int device() const;
  // For calls that concern this rank alone.
  [[nodiscard]] const trine::Executor& local() const;

  // Calls `code`. If it throws on one rank, the others get an Error from their next collective
  // call, or from this one.
  void together(detail::FunctionRef<void()> code) const;

 private:
  friend class detail::Collective;

  std::shared_ptr<detail::Ranks> ranks_;
};

}  // namespace mpi
}  // namespace trine
