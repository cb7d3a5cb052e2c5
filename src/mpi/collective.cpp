#include <algorithm>
#include <cstring>
#include <functional>
#include <mutex>
#include <numeric>
#include <string_view>

#include <trine/core/float_environment.hpp>
#include <trine/mpi/collective.hpp>

#include "checks/overlap.hpp"
#include "mpi/halo.hpp"
#include "mpi/ranks.hpp"
#include "mpi/transfer.hpp"
#include "planner/steps.hpp"
#include "residency/storage.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

// A call's accesses, for the planner's checks.
class Inspection final : public Job {
 public:
  Inspection(const char* name, std::span<Access> given) : Job(name) { accesses = given; }
  void run_on_host(Piece& /*piece*/) override {}
};

}  // namespace

Collective::Collective(const mpi::Executor& executor, const char* verb)
    : ranks_(*executor.ranks_), verb_(verb) {
  std::string_view(verb).copy(summary_.verb, sizeof(summary_.verb) - 1);
}

Collective::Collective(const mpi::Partition& partition, const char* verb)
    : Collective(partition.executor_, verb) {
  partition_ = &partition;
  summary_.partition = partition.digest_;
}

Where Collective::local() const { return *ranks_.local; }

void Collective::guard(FunctionRef<void()> side) const {
  const DefaultFloatEnvironment defaults;
  try {
    side();
  } catch (...) {
    ranks_.spread_exception();
    throw;
  }
}

void Collective::expect(Index detail) { expect(&detail, sizeof(detail)); }

void Collective::expect(const void* detail, std::size_t bytes) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  const std::string_view text(static_cast<const char*>(detail), bytes);
  summary_.details = summary_.details * odd + std::hash<std::string_view>{}(text);
}

void Collective::admit(const Shape& shape, std::span<Access> accesses) {
  if (shape.extent(0) != partition_->count()) {
    raise(ErrorCode::ShapeMismatch, "{}: the shape is {}, but the partition gives rank {} {} rows",
          verb_, describe(shape), ranks_.rank, partition_->count());
  }
  Shape whole = shape;
  whole.extents[0] = partition_->total();
  check_shape(verb_, whole, 1);
  std::copy_n(shape.extents + 1, max_rank - 1, summary_.row_extents);

  Inspection inspection(verb_, accesses);
  check_overlaps(inspection);
  for (const Access& access : accesses) {
    writes_ = writes_ || (access.writes() && access.reach != Reach::Outcome);
    if (access.region.on_device && local().mode() != Mode::ParallelGpu) {
      raise(ErrorCode::InvalidArgument, "{}: argument {} is a device_span, but rank {} has no GPU",
            verb_, access.position, ranks_.rank);
    }
    if (access.region.storage == nullptr) continue;
    const std::scoped_lock lock(access.region.storage->mutex);
    refuse_live_view(inspection, access);
  }
  admit_beside_user_code(inspection, ExecutorAccess::state(local()));
  expect(writes_ ? 1 : 0);
}

Index Collective::row_size() const {
  const auto& extents = summary_.row_extents;
  return std::reduce(std::begin(extents), std::end(extents), Index{1}, std::multiplies{});
}

void Collective::agree() const { ranks_.agree(summary_); }

void Collective::finish() const {
  wait(local());
  agree();
}

void Collective::prepare(std::span<HaloRequest> windows) {
  for (const HaloRequest& window : windows) {
    const auto& [region, radius, rules, halo] = *window.stencil;
    expect(region.element_bytes);
    expect(parent_shape(region).extents + 1, (max_rank - 1) * sizeof(Index));
    expect(rules, sizeof(rules));
    expect(radius, sizeof(radius));
  }
  if (!windows.empty()) {
    exchange_halos(ranks_, summary_, partition_->cuts_, windows);
  } else if (writes_) {
    agree();  // so that bad input on one rank changes nothing on any
  }
}

Forest Collective::merge_all(const Forest& own, const Combiner& combiner) {
  expect(static_cast<Index>(combiner.value_bytes));
  return ranks_.merge_all(summary_, own, combiner, total_size());
}

Forest Collective::merge_earlier(const Forest& own, const Combiner& combiner) {
  expect(static_cast<Index>(combiner.value_bytes));
  return ranks_.merge_earlier(summary_, own, combiner, total_size());
}

void Collective::add_up(std::span<std::int64_t> counts) const {
  agree();
  MPI_Allreduce(MPI_IN_PLACE, counts.data(), static_cast<int>(counts.size()), MPI_INT64_T, MPI_SUM,
                ranks_.communicator);
}

void Collective::store(const void* value, const Region& outcome) const {
  HostBytes target(outcome, Intent::Write, local());
  std::memcpy(target.data(), value, static_cast<std::size_t>(outcome.element_bytes));
  target.commit();
}

}  // namespace trine::detail
