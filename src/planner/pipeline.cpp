// Streams a call through the devices in pieces, while the CPU may take pieces from the other end.
#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "cpu/copy.hpp"
#include "device/staging.hpp"
#include "planner/hybrid_tuner.hpp"
#include "planner/load_balancer.hpp"
#include "planner/piece_layout.hpp"
#include "planner/plan.hpp"
#include "planner/steps.hpp"
#include "runtime/message.hpp"
#include "runtime/profile.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {
namespace {

using namespace device_tuning;
using Clock = LoadBalancer::Clock;

// Room for one piece: a staging buffer, and a device allocation that holds the staged data at the
// same offsets. After that data, the staging buffer has the piece's result and the allocation its
// scratch.
struct Slot {
  StagingBuffer::Handle staging;
  Allocation allocation;
  Range rows{};  // empty while the slot is free
  Fence computed{};
  Suspects suspects{};
  bool has_result = false;

  [[nodiscard]] Queue& queue() const { return staging->queue(); }
  [[nodiscard]] std::byte* pinned() const { return staging->buffer(); }
  [[nodiscard]] std::byte* device() const { return allocation.data(); }
};

// One shard on its way through a device.
struct ShardProgress {
  const Shard& shard;
  Range left;                // the rows that nobody has taken
  std::deque<Index> cuts{};  // where the pieces end
  Index staged_bytes = 0;    // the most that a piece needs
  Index device_bytes = 0;    // the same, with its scratch
  std::vector<Slot> slots{};

  [[nodiscard]] Range next() const { return {left.first, std::min(cuts.front(), left.last)}; }
};

struct InFlight {
  ShardProgress& progress;
  Slot& slot;
};

class Pipeline {
 public:
  explicit Pipeline(Plan& plan) : plan_(plan), job_(plan.job), layout_(plan) {
    if (plan.with_cpu) tuner_.emplace(job_);
    for (const Shard& shard : plan.shards)
      cut(shards_.emplace_back(ShardProgress{shard, shard.rows}));
    plan.reserve();
    for (ShardProgress& progress : shards_) open_slots(progress);
    prepare_host_data();
    Suspects none;  // a pipeline waits until its inputs are known to be right
    plan.prepare(none);
  }

  void run() {
    const Clock::time_point start = Clock::now();
    try {
      for (ShardProgress& progress : shards_) order_slots(progress);
      if (is_hybrid())
        balancer_.emplace(
            std::clamp(rows_of(first_cpu_elements), Index{1}, rows_left() / first_cpu_divisor + 1));
      while (tuner_ && tuner_->processors() == Processors::CpuOnly && rows_left() > 0)
        run_on_cpu(rows_left());
      while (rows_left() > 0 || !in_flight_.empty()) step();
    } catch (...) {
      abandon();
      throw;
    }
    for (const Shard& shard : plan_.shards) plan_.commit(shard, {});
    for_each_staged_output(
        [](Storage& storage, const Footprint& all) { storage.end_host_write(all); });
    plan_.set_suspects({});
    plan_.return_results();
    if (tuner_)
      tuner_->finish(Clock::now() - start,
                     balancer_ ? balancer_->device_portion(plan_.all_rows().size()) : 1);
  }

 private:
  [[nodiscard]] Index rows_of(Index elements) const {
    return divide_up(elements, row_size(job_.shape));
  }

  [[nodiscard]] bool is_hybrid() const {
    return tuner_ && tuner_->processors() == Processors::CpuAndGpu;
  }

  [[nodiscard]] Index rows_left() const {
    Index rows = 0;
    for (const ShardProgress& progress : shards_) rows += progress.left.size();
    return rows;
  }

  // A unit is the multiple of rows at which the job may be cut.
  [[nodiscard]] Range first_units(Range rows, Index units) const {
    return {rows.first, std::min(rows.first + units * job_.row_multiple, rows.last)};
  }

  // The longest start of `rows` that fits, by bisection. It has at least one unit.
  template <class Fits>
  [[nodiscard]] Range longest_piece(Range rows, const Fits& fits) const {
    Index units = 1;
    Index too_many = divide_up(rows.size(), job_.row_multiple) + 1;
    for (Index guess = too_many - 1; units + 1 < too_many; guess = std::midpoint(units, too_many))
      (fits(first_units(rows, guess)) ? units : too_many) = guess;
    return first_units(rows, units);
  }

  // Fewer pieces share the room if the scratch that even the shortest needs would fill half of
  // each.
  [[nodiscard]] Index room_of_piece(const Shard& shard) const {
    const Index least_room = std::max(2 * plan_.scratch_for(first_units(shard.rows, 1)), Index{1});
    return shard.spare_bytes /
           std::clamp(shard.spare_bytes / least_room, Index{1}, pieces_in_flight);
  }

  void cut(ShardProgress& progress) const {
    const Range all = progress.shard.rows;
    const Index spare_bytes = progress.shard.spare_bytes;
    const Index most_staged =
        std::clamp(layout_.bytes(all) / wanted_pieces, least_piece_bytes, most_piece_bytes);
    const Index most_rows =
        is_hybrid() ? std::max(all.size() / hybrid_pieces, rows_of(least_hybrid_elements))
                    : all.size();
    // Each piece uploads its halo again, which costs more than pieces that do not overlap in time.
    const Index wanted_rows = rows_per_halo_row * layout_.halo_rows(all);
    const Index room = room_of_piece(progress.shard);
    const auto fits = [&](Range rows) {
      const Index staged = layout_.bytes(rows);
      const Index bytes = staged + plan_.scratch_for(rows);
      if (rows.size() <= wanted_rows) return bytes <= spare_bytes;
      return rows.size() <= most_rows && staged <= most_staged && bytes <= room;
    };
    for (Range rest = all; !rest.empty(); rest.first = progress.cuts.back()) {
      const Range piece = longest_piece(rest, fits);
      const Index staged = layout_.bytes(piece);
      progress.cuts.push_back(piece.last);
      progress.staged_bytes = std::max(progress.staged_bytes, staged);
      progress.device_bytes = std::max(progress.device_bytes, staged + plan_.scratch_for(piece));
      if (progress.device_bytes > spare_bytes) {
        plan_.throw_out_of_memory("a call is cut along its first axis only, and one row",
                                  progress.device_bytes, spare_bytes);
      }
    }
  }

  void open_slots(ShardProgress& progress) const {
    DeviceMemory& memory = *progress.shard.worker.memory;
    const Index bytes = progress.device_bytes;
    const Index count = std::min({pieces_in_flight, static_cast<Index>(progress.cuts.size()),
                                  progress.shard.spare_bytes / std::max(bytes, Index{1})});
    for (Index i = 0; i < std::max(count, Index{1}); ++i) {
      Slot& slot = progress.slots.emplace_back();
      slot.staging = StagingBuffer::take(
          memory.device(), progress.staged_bytes + static_cast<Index>(job_.result_bytes));
      if (bytes > 0) slot.allocation = memory.allocate(bytes, progress.shard.budget, &slot.queue());
    }
  }

  void prepare_host_data() {
    for (const Operand& operand : plan_.operands) {
      const Region& region = operand.access.region;
      const bool on_host =
          operand.path == Path::Staged || (plan_.with_cpu && operand.path == Path::Resident);
      if (on_host && region.storage != nullptr && operand.access.reads()) {
        region.storage->fetch(Footprint(region), "a call streams it from the host",
                              plan_.state.threads);
      }
      host_bases_.push_back(on_host && region.storage != nullptr ? region.storage->host()
                                                                 : region.base);
    }
  }

  static void order_slots(ShardProgress& progress) {
    Queue& main = *progress.shard.worker.queue;
    // A new fence, since the queue may have been told to wait for uploads after its latest one.
    const Fence prepared = main.mark();
    for (Slot& slot : progress.slots) {
      slot.queue().order_after(prepared);
      for (const Fence& fence : slot.allocation.pending) slot.queue().order_after(fence);
    }
  }

  template <class Visit>
  void for_each_staged_output(const Visit& visit) const {
    for (const Operand& operand : plan_.operands) {
      if (operand.path == Path::Staged && operand.storage != nullptr && operand.access.writes()) {
        visit(*operand.storage, Footprint(operand.access.region));
      }
    }
  }

  void step() {
    const bool cpu_has_work = balancer_ && rows_left() > 0;
    if (cpu_has_work && balancer_->cpu_is_due()) {
      run_on_cpu(balancer_->cpu_should_take(rows_left()));
    } else if (submit_any()) {
      return;
    } else if (cpu_has_work &&
               (in_flight_.empty() || !in_flight_.front().slot.queue().latest().done())) {
      run_on_cpu(balancer_->cpu_should_take(rows_left()));
    } else {
      retire();
    }
  }

  bool submit_any() {
    bool submitted = false;
    for (ShardProgress& progress : shards_) {
      if (progress.left.empty()) continue;
      const auto free =
          std::ranges::find_if(progress.slots, [](const Slot& slot) { return slot.rows.empty(); });
      if (free != progress.slots.end() &&
          (!balancer_ || balancer_->device_should_take(progress.next().size(), rows_left()))) {
        submit(progress, *free);
        submitted = true;
      }
      if (job_.cutting == Cutting::InOrder) break;
    }
    return submitted;
  }

  void submit(ShardProgress& progress, Slot& slot) {
    const Clock::time_point start = Clock::now();
    const Range rows = progress.next();
    // Only offsets that decrease can make part of a piece larger than the piece.
    const Index staged = layout_.bytes(rows);
    if (staged > progress.staged_bytes || staged + plan_.scratch_for(rows) > progress.device_bytes)
      raise(ErrorCode::OutOfRange, "{}: the offsets decrease", job_.verb);
    progress.left.first = rows.last;
    progress.cuts.pop_front();
    slot.rows = rows;
    in_flight_.push_back({progress, slot});

    plan_.place(progress.shard, rows, job_.placements);
    queue_uploads(slot);
    if (job_.cutting == Cutting::InOrder && in_flight_.size() > 1)
      collect(in_flight_[in_flight_.size() - 2]);
    queue_kernel(slot, staged, progress.staged_bytes);
    for_each_download(rows, [&](const StagedPart& part) {
      slot.queue().copy(slot.pinned(), slot.device(), std::array{part.runs()});
    });
    slot.queue().mark();
    if (balancer_) {
      balancer_->note_submitted(rows.size());
      balancer_->note_copying(start);
    }
  }

  // Also places the staged operands.
  void queue_uploads(const Slot& slot) {
    layout_.visit(slot.rows, [&](const StagedPart& part) {
      const std::size_t original = part.operand.original;
      for (std::size_t i = 0; i < plan_.operands.size(); ++i) {
        if (plan_.operands[i].original != original) continue;
        job_.placements[i].base = slot.device() + part.shift;
        job_.placements[i].packed = &layout_.packed(original);
      }
      if (part.operand.staged_intent == Intent::Write || !part.moves()) return;
      const auto start = profile_now();
      copy_elements(slot.pinned() + part.shift, part.packed, host_bases_[original], part.source,
                    plan_.state.threads);
      slot.queue().copy(slot.device(), slot.pinned(), std::array{part.runs()});
      note_transfer(part.operand.storage, "a GPU call reads it from the host", Direction::ToDevice,
                    part.runs().bytes, start);
    });
  }

  void queue_kernel(Slot& slot, Index scratch_offset, Index result_offset) {
    Piece piece{slot.rows, job_.placements.data(), slot.rows == plan_.all_rows()};
    piece.scratch = slot.device() + scratch_offset;
    slot.has_result = job_.result_bytes > 0;
    if (slot.has_result) piece.result = slot.pinned() + result_offset;
    slot.queue().launch(job_, piece, slot.suspects, slot.computed, started_);
    if (job_.cutting == Cutting::InOrder) slot.queue().record_latest();
  }

  template <class Visit>
  void for_each_download(Range rows, const Visit& visit) const {
    layout_.visit(rows, [&](const StagedPart& part) {
      if (part.operand.staged_intent != Intent::Read && part.moves()) visit(part);
    });
  }

  void collect(const InFlight& flight) {
    Slot& slot = flight.slot;
    slot.computed.wait();
    failed_ = slot.suspects.settle(Waiting::No);
    if (failed_ != nullptr) failed_->raise_for(job_.verb);
    if (std::exchange(slot.has_result, false))
      job_.collect(slot.rows, slot.pinned() + flight.progress.staged_bytes);
  }

  void retire() {
    const InFlight flight = in_flight_.front();
    Slot& slot = flight.slot;
    slot.queue().latest().wait();
    const Clock::time_point start = Clock::now();
    collect(flight);
    for_each_download(slot.rows, [&](const StagedPart& part) {
      const auto copy_start = profile_now();
      copy_elements(host_bases_[part.operand.original], part.source, slot.pinned() + part.shift,
                    part.packed, plan_.state.threads);
      note_transfer(part.operand.storage, "a result returns to the host", Direction::ToHost,
                    part.runs().bytes, copy_start);
    });
    if (balancer_) {
      balancer_->note_retired(slot.rows.size());
      balancer_->note_copying(start);
    }
    slot.rows = {};
    in_flight_.pop_front();
  }

  // Takes about `count` rows from the end of the shard that has most left.
  void run_on_cpu(Index count) {
    Range& left = std::ranges::max_element(shards_, {}, [](const ShardProgress& progress) {
                    return progress.left.size();
                  })->left;
    const Index first = left.last - count;
    const Range rows{std::max(left.first, first - first % job_.row_multiple), left.last};
    left.last = rows.first;
    for (std::size_t i = 0; i < plan_.operands.size(); ++i) {
      job_.placements[i] = {host_bases_[i], plan_.operands[i].reach(rows)};
    }
    const Clock::time_point start = Clock::now();
    Piece piece{rows, job_.placements.data(), false, 0, plan_.state.threads};
    started_ = true;
    const auto profiled_start = profile_now();
    job_.run_on_host(piece);
    ProfiledCall::note_host_work(profiled_start);
    if (balancer_) balancer_->note_cpu_piece(rows.size(), start);
  }

  // Nothing may still be running when the slots and the locks are given up.
  void abandon() {
    if (started_) mark_outputs_incomplete(job_, failed_);
    for (const InFlight& flight : in_flight_) flight.slot.queue().mark().wait();
  }

  Plan& plan_;
  Job& job_;
  PieceLayout layout_;
  std::deque<ShardProgress> shards_;
  std::vector<std::byte*> host_bases_;  // one for each operand
  std::deque<InFlight> in_flight_;      // oldest first
  std::optional<HybridTuner> tuner_;
  std::optional<LoadBalancer> balancer_;
  const FailedLaunch* failed_ = nullptr;
  bool started_ = false;  // whether any output may have changed
};

}  // namespace

void run_pipeline(Plan& plan) { Pipeline(plan).run(); }

}  // namespace trine::detail
