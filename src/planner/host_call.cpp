#include <algorithm>
#include <mutex>
#include <string_view>

#include "planner/steps.hpp"
#include "residency/storage.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

bool is_written_by_pieces(const Access& access) {
  return access.writes() && access.reach != Reach::Outcome;
}

// Returns whether any Array needs more than its address.
bool place_plain_data(const Job& job, std::span<Placement> placements) {
  bool tracked = false;
  for (std::size_t i = 0; i < job.accesses.size(); ++i) {
    const Access& access = job.accesses[i];
    const Region& region = access.region;
    if (region.on_device) refuse_device_span(job, access);
    placements[i] = {
        region.storage != nullptr ? region.storage->plain_host(access.intent) : region.base,
        region.rows()};
    tracked = tracked || (region.storage != nullptr && placements[i].base == nullptr);
  }
  return tracked;
}

// Whether the call assigns every byte of the Array, and shows its routine none of the old ones. A
// routine sees them in a row, in a block, and in a struct that has no default constructor.
bool overwrites_array(const Job& job, const Access& access) {
  const Region& region = access.region;
  if (access.reads() || access.reach != Reach::Own || access.prefilled || job.packed != nullptr)
    return false;
  return region.has_shape(job.shape) && region.size() > 0 &&
         region.size() * region.element_bytes == region.storage->bytes() &&
         region.type->has_default && std::string_view(job.verb) != "for_each_block";
}

// An Array that one access overwrites and another reads gets its zeros first.
void fetch_tracked_data(const Job& job, std::span<Placement> placements, int threads) {
  for (const bool overwritten : {false, true}) {
    for (std::size_t i = 0; i < job.accesses.size(); ++i) {
      const Access& access = job.accesses[i];
      Storage* storage = access.region.storage;
      if (storage == nullptr || placements[i].base != nullptr) continue;
      if (!overwritten && overwrites_array(job, access)) continue;
      const std::scoped_lock lock(storage->mutex);
      refuse_live_view(job, access);
      if (access.reads()) storage->fetch(Footprint(access.region), "a CPU call reads it", threads);
      placements[i].base = overwritten ? storage->host_to_overwrite() : storage->host(threads);
    }
  }
}

void update_written(const Job& job, void (Storage::*update)(const Footprint&)) {
  for (const Access& access : job.accesses) {
    Storage* storage = access.region.storage;
    if (storage == nullptr || !is_written_by_pieces(access)) continue;
    const std::scoped_lock lock(storage->mutex);
    (storage->*update)(Footprint(access.region));
  }
}

void run_piece(Job& job, std::span<Placement> placements, int threads) {
  Piece piece{{0, job.shape.extent(0)}, placements.data(), true, 0, threads};
  job.run_on_host(piece);
}

TRINE_NOINLINE void run_tracked(Job& job, std::span<Placement> placements, int threads) {
  try {
    fetch_tracked_data(job, placements, threads);
    if (job.shape.size() == 0) return;
    // If the routine throws, what the host held stays readable, and the rest is incomplete.
    update_written(job, &Storage::begin_host_write);
    run_piece(job, placements, threads);
  } catch (...) {
    for (const Access& access : job.accesses) {
      if (access.region.storage == nullptr || access.reads()) continue;
      const std::scoped_lock lock(access.region.storage->mutex);
      access.region.storage->abandon_overwrite(threads);
    }
    throw;
  }
  update_written(job, &Storage::end_host_write);
}

void run_placed(Job& job, std::span<Placement> placements, int threads) {
  if (place_plain_data(job, placements)) {
    run_tracked(job, placements, threads);
  } else if (job.shape.size() != 0) {
    run_piece(job, placements, threads);
  }
}

}  // namespace

void Job::rehearse(Piece& piece) { run_on_host(piece); }

void run_host_call(Job& job, int threads) {
  run_placed(job, job.placements, threads);
  if (std::ranges::count(job.accesses, Reach::Outcome, &Access::reach) > 0) conclude_on_host(job);
}

void conclude_on_host(Job& job) {
  for (const Access& access : job.accesses) {
    if (access.reach != Reach::Outcome) continue;
    const Region& region = access.region;
    const Index start = region.offset;
    if (region.storage == nullptr) {
      job.conclude(region.base + start);
    } else {
      const std::scoped_lock lock(region.storage->mutex);
      job.conclude(region.storage->host() + start);
      region.storage->end_host_write(Footprint(region));
    }
  }
}

void refuse_live_view(const Job& job, const Access& access) {
  if (access.region.storage->conflicts_with_lease(access.intent)) {
    raise(ErrorCode::Busy, "{}: {} cannot be {} while a view of it is live", job.verb,
          describe_argument(access.position, access.region.storage),
          access.writes() ? "written" : "read");
  }
}

}  // namespace trine::detail
