// One call that every rank makes, with the types erased.
//
// Ranks meet in agreements: one MPI_Allreduce of a fixed size, which compares their calls and
// spreads any failure. Whatever may fail is followed by an agreement before any other message, so a
// rank that fails need only join the next agreement, wherever the others have got to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <trine/argument/around.hpp>
#include <trine/core/function_ref.hpp>
#include <trine/mpi/partition.hpp>
#include <trine/order/tree.hpp>

namespace trine::detail {

// What must be the same on every rank.
struct CallSummary {
  char verb[24] = {};
  Index row_extents[max_rank - 1] = {1, 1, 1, 1, 1, 1, 1};
  std::uint64_t partition = 0;
  std::uint64_t details = 0;

  friend bool operator==(const CallSummary&, const CallSummary&) = default;
};

// How a call combines its values.
struct Combiner {
  std::size_t value_bytes;
  FunctionRef<Forest()> empty_forest;
};

// A window of the call, and the room for its halo.
struct HaloRequest {
  Stencil* stencil = nullptr;
  Halo halo{};
};

class Collective {
 public:
  Collective(const mpi::Executor& executor, const char* verb);
  Collective(const mpi::Partition& partition, const char* verb);

  // Runs this rank's side of the call, which must agree after the last thing that may fail.
  void guard(FunctionRef<void()> side) const;

  // Adds to what the ranks compare.
  void expect(Index detail);
  void expect(const void* detail, std::size_t bytes);

  // Checks that a call with this shape and these accesses can run on this rank.
  void admit(const Shape& shape, std::span<Access> accesses);

  // These agree, and so throw on every rank if any has failed.
  void agree() const;
  // Waits for this rank's work first.
  void finish() const;
  // Fills in the halos. It does nothing for a call that has no window and writes nothing.
  void prepare(std::span<HaloRequest> windows);
  // The nodes of all ranks, and those of the earlier ones.
  [[nodiscard]] Forest merge_all(const Forest& own, const Combiner& combiner);
  [[nodiscard]] Forest merge_earlier(const Forest& own, const Combiner& combiner);
  // Replaces each count with its sum over the ranks.
  void add_up(std::span<std::int64_t> counts) const;

  // Writes a result on this rank.
  void store(const void* value, const Region& outcome) const;

  [[nodiscard]] Ranks& ranks() const { return ranks_; }
  [[nodiscard]] Where local() const;
  [[nodiscard]] std::uint64_t digest() const { return summary_.details; }
  [[nodiscard]] const mpi::Partition& partition() const { return *partition_; }

  // The rest is known once the call has been admitted.
  [[nodiscard]] Index row_size() const;
  [[nodiscard]] Index first_position() const { return partition_->first() * row_size(); }
  [[nodiscard]] Index total_size() const { return partition_->total() * row_size(); }

 private:
  Ranks& ranks_;
  const mpi::Partition* partition_ = nullptr;
  const char* verb_;
  CallSummary summary_;
  bool writes_ = false;
};

}  // namespace trine::detail
