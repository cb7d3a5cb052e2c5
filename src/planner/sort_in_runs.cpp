// A sort that does not fit the device: the devices sort runs of it, and the host merges them.
#include <algorithm>

#include <trine/core/error.hpp>

#include "device/tuning.hpp"
#include "planner/steps.hpp"
#include "runtime/profile.hpp"

namespace trine::detail {
namespace {

class MergeJob final : public Job {
 public:
  explicit MergeJob(Job& sorting) : Job(sorting.verb) {
    shape = sorting.shape;
    accesses = sorting.accesses;
    placements = sorting.placements;
    sort = sorting.sort;
  }

  void run_on_host(Piece& piece) override { sort->merge_runs(piece); }
};

void cut_into_runs(Job& job, Index length) {
  job.sort->set_run_length(length);
  job.row_multiple = length;
  job.cutting = Cutting::Anywhere;
  for (Access& access : job.accesses) access.reach = Reach::Own;
}

}  // namespace

void run_device_sort(Job& job, const ExecutorState& state) {
  Index record_bytes = 0;
  for (const Access& access : job.accesses) record_bytes += access.region.element_bytes;
  const bool host_can_merge =
      std::ranges::none_of(job.accesses, [](const Access& each) { return each.region.on_device; });
  const Index count = job.shape.size();
  // Halving makes the number of runs a power of two, so no pass of the merge is wasted.
  Index length = count;
  for (;;) {
    try {
      run_device_call(job, state);
      break;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::OutOfMemory || !host_can_merge ||
          length < 2 * device_tuning::least_run_length)
        throw;
    }
    do {
      length = divide_up(length, Index{2});
    } while (length > 1 && length * record_bytes > device_tuning::most_run_bytes);
    cut_into_runs(job, length);
  }
  if (length == count) return;
  MergeJob merge(job);
  const auto start = profile_now();
  run_host_call(merge, state.threads);
  ProfiledCall::note_host_work(start);
}

}  // namespace trine::detail
