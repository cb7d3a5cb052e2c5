// The ranks of one mpi::Executor, and how they agree.
#pragma once

#include <mpi.h>

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include <trine/core/error.hpp>
#include <trine/mpi/collective.hpp>

namespace trine::detail {

// An MPI failure on the duplicated communicator ends the job, so no return code is checked.
class Ranks {
 public:
  explicit Ranks(MPI_Comm given);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  // An agreement. Returns whether any rank raised `flag`.
  bool agree(const CallSummary& summary, bool flag = false);
  // An agreement, and then the nodes of all ranks, or of the earlier ones, among `total` leaves.
  Forest merge_all(const CallSummary& summary, const Forest& own, const Combiner& combiner,
                   Index total);
  Forest merge_earlier(const CallSummary& summary, const Forest& own, const Combiner& combiner,
                       Index total);

  // Brings the exception being handled to the other ranks, unless they know of it already.
  void spread_exception();

  MPI_Comm communicator = MPI_COMM_NULL;
  int rank = 0;
  int size = 0;
  std::optional<Executor> local;
  bool cuda_aware = false;
  std::vector<std::shared_ptr<Storage>> halo_buffers;  // kept from call to call

 private:
  class Packet;
  struct Vote;

  [[nodiscard]] Vote count(Vote vote) const;
  void reduce(Packet& packet, decltype(&MPI_Allreduce) collective) const;
  [[nodiscard]] Error failure_of(const Vote& all, const Error& own) const;
  [[nodiscard]] Error difference(const CallSummary& own) const;
  [[noreturn]] void throw_known(const std::exception_ptr& error);

  MPI_Op join_ = MPI_OP_NULL;
  std::exception_ptr known_;  // the last error that every rank has
};

}  // namespace trine::detail
