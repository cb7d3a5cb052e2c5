#include "planner/repacking.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include <trine/data/lease.hpp>
#include <trine/launch/strided_copy.hpp>

#include "checks/overlap.hpp"
#include "cpu/copy.hpp"
#include "planner/plan.hpp"

namespace trine::detail {
namespace {

class CopyJob final : public Job {
 public:
  CopyJob(const Job& served, const Access& access, Region from, Region to)
      : Job(served.verb), copier_(access.region.copier) {
    // What is broadcast on both sides is copied once.
    for (int axis = 0; axis < to.rank; ++axis) {
      if (to.axes[axis].stride == 0) from.axes[axis].extent = to.axes[axis].extent = 1;
    }
    accesses_[0] = {from, Intent::Read, Reach::Own, access.position};
    accesses_[1] = {to, Intent::Write, Reach::Own, access.position};
    for (Access& each : accesses_) each.strides = Strides::Any;
    shape = to.shape();
    accesses = accesses_;
    placements = placements_;
    keep_gaps(*this);
  }

  void run_on_host(Piece& piece) override {
    copy_elements(piece.placements[1].base, part(piece, 1), piece.placements[0].base,
                  part(piece, 0), piece.threads);
  }

  void run_on_device(Piece& piece) override {
    copier_(piece,
            {piece.placements[1].base, part(piece, 1), piece.placements[0].base, part(piece, 0)});
  }

 private:
  [[nodiscard]] Layout part(const Piece& piece, std::size_t side) const {
    const Placement& placement = piece.placements[side];
    return only_rows(placement.layout_of(accesses_[side]), placement.rows);
  }

  DeviceCopier copier_;
  Access accesses_[2];
  Placement placements_[2];
};

// Accesses that are the same data share one.
struct PackedCopy {
  Access original;  // with the needs of them all
  std::vector<Access*> users;
  std::shared_ptr<Storage> storage{};
  Region region{};

  void allocate() {
    static_cast<Layout&>(region) = original.region.packed(original.strides);
    storage = std::make_shared<Storage>(region.hull().last, most_alignment,
                                        std::string(label_of(original.region.storage)));
    storage->skip_zeroing();
    region.storage = storage.get();
    region.type = original.region.type;
  }
};

std::vector<PackedCopy> list_copies(Job& job, bool on_gpu) {
  std::vector<PackedCopy> copies;
  for (Access& access : job.accesses) {
    if (!needs_packed_copy(job, access, on_gpu)) continue;
    const auto same = std::ranges::find_if(
        copies, [&](const PackedCopy& copy) { return are_same_data(job, copy.original, access); });
    PackedCopy& copy = same != copies.end() ? *same : copies.emplace_back(PackedCopy{access, {}});
    copy.users.push_back(&access);
    copy.original.strides = std::max(copy.original.strides, access.strides);
    if (copy.original.intent != access.intent) copy.original.intent = Intent::ReadWrite;
  }
  return copies;
}

}  // namespace

void keep_gaps(Job& job) {
  for (Access& access : job.accesses) {
    const Region& region = access.region;
    if (access.intent == Intent::Write && region.strided && region.storage != nullptr &&
        !Footprint(region).is_exact())
      access.intent = Intent::ReadWrite;
  }
}

bool needs_packed_copy(const Job& job, const Access& access, bool on_gpu) {
  const Region& region = access.region;
  if (!region.strided) return false;
  if (!region.has(access.strides)) return true;
  // What lies between the user's elements must neither cross the bus nor be written.
  return on_gpu && region.storage == nullptr && is_held_on_device(job, access) &&
         !Footprint(region).is_exact();
}

void with_packed_copies(Job& job, bool on_gpu, RunJob on_host, RunJob in_mode,
                        FunctionRef<void()> run) {
  std::vector<PackedCopy> copies = list_copies(job, on_gpu);
  const auto move = [&](const PackedCopy& copy, const Region& from, const Region& to) {
    const Region& own = copy.original.region;
    CopyJob mover(job, copy.original, from, to);
    const bool is_near_device = own.on_device || (own.storage != nullptr && own.copier != nullptr);
    (is_near_device ? in_mode : on_host)(mover);
  };
  for (PackedCopy& copy : copies) {
    copy.allocate();
    if (copy.original.reads()) move(copy, copy.original.region, copy.region);
    for (Access* user : copy.users) user->region = copy.region;
  }
  run();
  for (const PackedCopy& copy : copies) {
    if (copy.original.writes()) move(copy, copy.region, copy.original.region);
  }
}

}  // namespace trine::detail
