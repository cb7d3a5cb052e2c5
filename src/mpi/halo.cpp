#include "mpi/halo.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include <trine/data/lease.hpp>

#include "mpi/transfer.hpp"
#include "planner/executor.hpp"
#include "residency/storage.hpp"

namespace trine::detail {
namespace {

using Cuts = std::span<const Index>;

Range rows_of(Cuts cuts, int rank) { return {cuts[rank], cuts[rank + 1]}; }

// Which rows of one window's array each rank has and needs.
struct HaloPlan {
  const Stencil& stencil;
  Cuts call;
  Cuts parents;

  // With Wrap the rows run on beyond the array's ends, by at most its length.
  [[nodiscard]] Range halo_of(int rank, bool before) const {
    if (rows_of(call, rank).empty()) return {};
    const Range own = rows_of(parents, rank);
    const Index depth = std::min(stencil.radius[0], parents.back());
    const Range rows =
        before ? Range{own.first - depth, own.first} : Range{own.last, own.last + depth};
    return stencil.rules[0] == EdgeRule::Wrap ? rows : intersection(rows, {0, parents.back()});
  }

  // Visits the owner's rows in a halo, counted in its parent, with the row of the halo they go to.
  template <class Visit>
  void for_each_part(Range halo, int owner, const Visit& visit) const {
    const Range owned = rows_of(parents, owner);
    for (const Index shift : {-parents.back(), Index{0}, parents.back()}) {
      const Index first = owned.first + shift;
      const Range part = intersection(halo, {first, owned.last + shift});
      if (!part.empty())
        visit(Range{part.first - first, part.last - first}, part.first - halo.first);
    }
  }
};

// The messages of one call, with their data held in place.
class Exchange {
 public:
  explicit Exchange(Ranks& ranks) : ranks_(ranks), local_(*ranks.local), messages_(ranks) {}

  void add(const HaloPlan& halo_plan, Halo& halo) {
    const Region& region = halo_plan.stencil.region;
    const Index first = halo_plan.parents[ranks_.rank];
    halo.all_rows = {-first, halo_plan.parents.back() - first};
    const Index bytes = row_bytes(parent_shape(region), region.element_bytes);
    const bool direct = stays_on_device(region);
    std::byte* device_base = direct ? lend_on_device(region) : nullptr;
    for (const bool before : {true, false}) {
      const Range wanted = halo_plan.halo_of(ranks_.rank, before);
      Region& buffer = before ? halo.before : halo.after;
      std::byte* received = open_buffer(region, wanted.size(), direct, buffer);
      for (int peer = 0; peer < ranks_.size; ++peer) {
        halo_plan.for_each_part(wanted, peer, [&](Range rows, Index row) {
          messages_.receive(peer, received + row * bytes, rows.size() * bytes);
        });
        halo_plan.for_each_part(
            halo_plan.halo_of(peer, before), ranks_.rank, [&](Range rows, Index) {
              const Region part = parent_rows(region, rows);
              messages_.send(peer,
                             direct ? device_base + part.offset
                                    : fetched_.emplace_back(part, Intent::Read, local_).data(),
                             rows.size() * bytes);
            });
      }
    }
    if (direct) wait(local_);  // MPI knows nothing of the stream
    has_device_pointers_ = has_device_pointers_ || direct;
  }

  void run() {
    const auto exchange = [&] { messages_.exchange(); };
    if (!has_device_pointers_) return exchange();
    // MPI reaches device memory through the calling thread's context.
    ExecutorAccess::state(local_).workers.front().queue->device().while_current(exchange);
  }

 private:
  static Region parent_rows(Region region, Range rows) {
    region.select(0, rows);
    for (int axis = 1; axis < region.rank; ++axis)
      region.select(axis, {0, region.axes[axis].parent_extent});
    return region;
  }

  // Only for data that is all on the rank's one device.
  [[nodiscard]] bool stays_on_device(const Region& region) const {
    const ExecutorState& state = ExecutorAccess::state(local_);
    if (!ranks_.cuda_aware || state.workers.size() != 1 || !region.has(Strides::Parent))
      return false;
    if (region.storage == nullptr) return region.on_device;
    const std::scoped_lock lock(region.storage->mutex);
    return region.storage->span_in(*state.workers.front().memory)
        .contains({0, region.storage->bytes()});
  }

  std::byte* lend_on_device(const Region& region) {
    if (region.storage == nullptr) return region.base;
    Storage& storage = *region.storage;
    return lend(storage.shared_from_this(), storage.bytes(), Intent::Read, local_);
  }

  template <class... Parameters>
  std::byte* lend(const Parameters&... parameters) {
    return static_cast<std::byte*>(leases_.emplace_back(parameters...).address());
  }

  // Makes `buffer` some rows like the parent's, and returns where they are to be received.
  std::byte* open_buffer(const Region& like, Index rows, bool on_device, Region& buffer) {
    Shape shape = parent_shape(like);
    shape.extents[0] = rows;
    buffer = Region(like.element_bytes, shape);
    if (ranks_.halo_buffers.size() == buffers_used_) ranks_.halo_buffers.emplace_back();
    std::shared_ptr<Storage>& storage = ranks_.halo_buffers[buffers_used_++];
    const Index bytes = shape.size() * like.element_bytes;
    if (bytes == 0) return nullptr;
    if (!storage || storage->bytes() < bytes) {
      storage = make_storage(shape, like.element_bytes, most_alignment, "halo");
    }
    buffer.storage = storage.get();
    return on_device ? lend(storage, bytes, Intent::Write, local_)
                     : lend(storage, bytes, Intent::Write);
  }

  Ranks& ranks_;
  Where local_;
  Messages messages_;
  std::vector<HostBytes> fetched_;
  std::vector<Lease> leases_;
  std::size_t buffers_used_ = 0;
  bool has_device_pointers_ = false;
};

// Collective. The cuts between the parents of each window.
std::vector<std::vector<Index>> gather_parents(const Ranks& ranks, std::span<HaloRequest> windows) {
  std::vector<std::vector<Index>> result;
  for (const HaloRequest& window : windows) {
    std::vector<Index>& cuts = result.emplace_back(ranks.size + 1);
    const Index rows = window.stencil->region.axes[0].parent_extent;
    MPI_Allgather(&rows, 1, MPI_INT64_T, &cuts[1], 1, MPI_INT64_T, ranks.communicator);
    std::partial_sum(cuts.begin(), cuts.end(), cuts.begin());
  }
  return result;
}

}  // namespace

void exchange_halos(Ranks& ranks, const CallSummary& summary, Cuts cuts,
                    std::span<HaloRequest> windows) {
  std::optional<Exchange> exchange;
  const auto plan = [&](const auto& parents_of) {
    exchange.emplace(ranks);
    for (std::size_t i = 0; i < windows.size(); ++i) {
      exchange->add({*windows[i].stencil, cuts, parents_of(i)}, windows[i].halo);
    }
  };
  // The parents are cut like the call unless some rank passes a slice of its rows.
  const bool sliced = std::ranges::any_of(windows, [](const HaloRequest& window) {
    return window.stencil->region.extent(0) != window.stencil->region.axes[0].parent_extent;
  });
  if (!sliced) plan([&](std::size_t /*window*/) { return cuts; });
  if (ranks.agree(summary, sliced)) {
    const auto parents = gather_parents(ranks, windows);
    plan([&](std::size_t window) { return Cuts(parents[window]); });
    ranks.agree(summary);
  }
  exchange->run();
}

}  // namespace trine::detail
