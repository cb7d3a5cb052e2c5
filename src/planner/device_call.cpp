#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <trine/core/error.hpp>

#include "device/staging.hpp"
#include "planner/memory_pressure.hpp"
#include "planner/plan.hpp"
#include "planner/steps.hpp"
#include "runtime/message.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {
namespace {

// A shard that runs as one piece, on its worker's own queue.
struct Launch {
  Range rows;
  Queue& queue;
  Allocation scratch{};
  StagingBuffer::Handle staging{};  // lends its pinned buffer for the result
  Fence fence{};
  bool has_result = false;

  Launch(Range given_rows, Queue& given_queue) : rows(given_rows), queue(given_queue) {}
  Launch(Launch&&) = default;
  Launch& operator=(Launch&&) = delete;

  // If the call failed, a kernel may have yet to write the staging buffer.
  ~Launch() {
    try {
      if (staging) fence.wait();
    } catch (const Error&) {  // the device has failed, and runs nothing more
    }
  }

  void finish(Job& job) {
    fence.wait();
    if (std::exchange(has_result, false)) job.collect(rows, staging->buffer());
  }
};

void start(Plan& plan, const Shard& shard, Launch& launch, Suspects& suspects, bool& started) {
  Job& job = plan.job;
  plan.place(shard, shard.rows, job.placements);
  Piece piece{shard.rows, job.placements.data(), plan.shards.size() == 1};
  if (launch.staging) piece.result = launch.staging->buffer();
  if (const Operand* outcome = plan.device_outcome()) {
    const Region& region = outcome->access.region;
    piece.outcome = job.placements[outcome->original].base + region.offset;
  }
  launch.has_result = piece.result != nullptr;
  try {
    queue_piece(launch.queue, job, piece, launch.scratch, suspects, launch.fence, started);
  } catch (...) {
    if (piece.launches > 0) plan.commit(shard, launch.fence);
    throw;
  }
  plan.commit(shard, launch.fence);
}

void start_all(Plan& plan, std::pmr::vector<Launch>& started_launches, Suspects& suspects) {
  Job& job = plan.job;
  plan.reserve();
  // Until all have started they are kept here, so that a failed attempt holds no memory.
  std::pmr::vector<Launch> launches(started_launches.get_allocator());
  launches.reserve(plan.shards.size());
  for (const Shard& shard : plan.shards) {
    Launch& launch = launches.emplace_back(shard.rows, *shard.worker.queue);
    if (const auto bytes = plan.scratch_for(shard.rows); bytes > 0) {
      launch.scratch = shard.worker.memory->allocate(bytes, shard.budget, &launch.queue);
    }
    const bool has_reader = !job.result_is_carry || plan.shards.size() > 1;
    if (job.result_bytes > 0 && has_reader && plan.device_outcome() == nullptr) {
      launch.staging =
          StagingBuffer::take(launch.queue.device(), static_cast<Index>(job.result_bytes));
    }
  }
  plan.prepare(suspects);
  bool started = false;
  try {
    for (std::size_t i = 0; i < launches.size(); ++i) {
      if (i > 0 && job.cutting == Cutting::InOrder) launches[i - 1].finish(job);
      start(plan, plan.shards[i], launches[i], suspects, started);
    }
  } catch (...) {
    if (started) mark_outputs_incomplete(job);
    throw;
  }
  plan.set_suspects(suspects);
  // Another call may need this room before this one has been waited for.
  for (Launch& launch : launches) launch.scratch = {};
  started_launches.swap(launches);
  plan.unlock_arrays();
  plan.return_results();
}

// The user may touch their own memory as soon as the call returns, unless their stream orders it.
bool must_wait(const Job& job, const Launch& launch) {
  return launch.has_result || std::ranges::any_of(job.accesses, [&](const Access& access) {
           const Region& region = access.region;
           return region.base != nullptr && !(region.on_device && launch.queue.has_user_stream());
         });
}

void conclude(Job& job, const ExecutorState& state) {
  const auto outcome = std::ranges::find(job.accesses, Reach::Outcome, &Access::reach);
  if (outcome == job.accesses.end() || !outcome->region.on_device) {
    conclude_on_host(job);
    return;
  }
  const Range bytes = Footprint(outcome->region).hull();
  std::vector<std::byte> value(static_cast<std::size_t>(bytes.size()));
  job.conclude(value.data());
  Queue& queue = *state.workers.front().queue;
  const Fence earlier[] = {queue.mark()};
  const Runs runs[] = {{0, bytes.size()}};
  upload({queue.device(), outcome->region.base + bytes.first, value.data(), earlier, 1}, runs,
         [](Fence fence) { fence.wait(); });
  note_transfer(nullptr, "a result goes to the user's device memory", Direction::ToDevice,
                bytes.size());
}

}  // namespace

void queue_piece(Queue& queue, Job& job, Piece& piece, Allocation& scratch, Suspects& suspects,
                 Fence& done, bool& started) {
  piece.scratch = scratch.data();
  for (const Fence& fence : scratch.pending) queue.order_after(fence);
  queue.record_for_other_queues();
  try {
    queue.launch(job, piece, suspects, done, started);
  } catch (...) {
    if (piece.launches > 0) scratch.note(done);
    throw;
  }
  scratch.note(done);
}

void mark_outputs_incomplete(const Job& job, const FailedLaunch* cause) {
  for (const Access& access : job.accesses) {
    if (access.writes() && access.region.storage != nullptr)
      access.region.storage->mark_incomplete(Footprint(access.region), cause);
  }
}

void run_device_call(Job& job, const ExecutorState& state) {
  Device& device = state.workers.front().memory->device();
  device.begin_range(lasting_description(CallName::of(job)));
  const std::unique_ptr<Device, decltype([](Device* ended) { ended->end_range(); })> range(&device);

  if (job.surveys_device && device.runs_kernels())
    device.while_current([&] { job.survey_device(state.workers.front().queue->stream()); });

  SmallBuffer<512> buffer;
  std::pmr::vector<Launch> launches(&buffer);
  Suspects suspects;
  bool concluded = false;
  bool is_resident = false;
  with_memory_retry([&](bool exclusive) {
    is_resident = !exclusive && queue_resident_call(job, state);
    if (is_resident) return;
    Plan plan(job, state, exclusive);
    concluded = plan.device_outcome() != nullptr;
    if (plan.pipelined) {
      run_pipeline(plan);
    } else {
      start_all(plan, launches, suspects);
    }
  });
  if (is_resident) return;
  const bool waits =
      std::ranges::any_of(launches, [&](const Launch& launch) { return must_wait(job, launch); });
  if (waits) {
    for (Launch& launch : launches) launch.finish(job);
    if (const FailedLaunch* failed = suspects.settle(Waiting::Yes))
      failed->raise_for(fmt::format("{}: an input", job.verb));
  }
  if (!concluded) conclude(job, state);
  if (!waits) return;
  for (Launch& launch : launches) launch.queue.faults().throw_own_fault();
}

}  // namespace trine::detail
