// Streams a call through the devices in pieces, while the CPU may take pieces from the other end.
#include "planner/pipeline.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "planner/hybrid_tuner.hpp"
#include "planner/load_balancer.hpp"
#include "runtime/message.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {
namespace {

using Clock = Balance::Clock;

// Room for one piece: a lane, and a device block that holds the staged data at the same offsets.
// After that data, the lane has the piece's result and the block its scratch.
struct Slot {
  Lane::Handle lane;
  Block block;
  Range rows{};  // empty while the slot is free
  Fence computed{};
  Suspects suspects{};
  bool has_result = false;
};

// One share on its way through a device.
struct Feeder {
  const Share& share;
  Range left;                // the rows that nobody has taken
  std::deque<Index> cuts{};  // where the pieces end
  Index staged_bytes = 0;    // the most that a piece needs
  Index scratch_bytes = 0;
  std::vector<Slot> slots{};

  [[nodiscard]] Range next() const { return {left.first, std::min(cuts.front(), left.last)}; }
};

struct Flight {
  Feeder& feeder;
  Slot& slot;
};

class Pipeline {
 public:
  explicit Pipeline(Plan& plan) : plan_(plan), job_(plan.job) {
    if (plan.with_cpu) trial_.emplace(job_);
    for (const Share& share : plan.shares) cut(feeders_.emplace_back(Feeder{share, share.rows}));
    plan.reserve();
    for (Feeder& feeder : feeders_) open_slots(feeder);
    prepare_host_data();
    Suspects none;  // a pipeline waits until its inputs are beyond doubt
    plan.prepare(none);
  }

  void run() {
    const Clock::time_point start = Clock::now();
    try {
      for (Feeder& feeder : feeders_) order_slots(feeder);
      if (is_shared()) balance_.emplace(std::clamp(rows_of(1024), Index{1}, rows_left() / 64 + 1));
      while (trial_ && trial_->takers() == Takers::CpuAlone && rows_left() > 0)
        run_on_cpu(rows_left());
      while (rows_left() > 0 || !flights_.empty()) step();
    } catch (...) {
      abandon();
      throw;
    }
    for (const Share& share : plan_.shares) plan_.commit(share, {});
    for_each_staged_output(
        [](Storage& storage, const Footprint& all) { storage.end_host_write(all); });
    plan_.set_suspects({});
    plan_.return_results();
    if (trial_)
      trial_->finish(Clock::now() - start,
                     balance_ ? balance_->device_portion(plan_.all_rows().size()) : 1);
  }

 private:
  // Visits the staged operands with their footprints, each shifted to its place in a slot by the
  // third parameter. Returns the bytes that they take.
  template <class Visit>
  Index lay_out(Range rows, const Visit& visit) const {
    Index bytes = 0;
    for (std::size_t i = 0; i < plan_.operands.size(); ++i) {
      const Operand& operand = plan_.operands[i];
      if (operand.path != Path::Staged || operand.original != i) continue;
      const Footprint footprint = operand.footprint(rows);
      visit(operand, footprint, bytes - footprint.hull().first);
      bytes += Memory::rounded(footprint.hull().size());
    }
    return bytes;
  }

  [[nodiscard]] Index staged_bytes(Range rows) const {
    return lay_out(rows, [](const Operand&, const Footprint&, Index) {});
  }

  [[nodiscard]] Index scratch_bytes(Range rows) const {
    return Memory::rounded(static_cast<Index>(job_.scratch_bytes(rows)));
  }

  [[nodiscard]] Index rows_of(Index elements) const {
    return divide_up(elements, job_.shape.extent(1) * job_.shape.extent(2));
  }

  [[nodiscard]] bool is_shared() const { return trial_ && trial_->takers() == Takers::Both; }

  [[nodiscard]] Index rows_left() const {
    Index rows = 0;
    for (const Feeder& feeder : feeders_) rows += feeder.left.size();
    return rows;
  }

  void cut(Feeder& feeder) const {
    const Range all = feeder.share.rows;
    // Several pieces, so that they overlap, but none so small that its launch would dominate.
    const Index most_staged =
        std::clamp(staged_bytes(all) / 8, Index{1} << 20, lane_bytes - (Index{64} << 10));
    const Index most_bytes = feeder.share.spare_bytes / pieces_in_flight;
    const Index most_rows = is_shared() ? std::max(all.size() / 48, rows_of(1 << 15)) : all.size();
    const auto fits = [&](Range rows) {
      const Index staged = staged_bytes(rows);
      return rows.size() <= most_rows && staged <= most_staged &&
             staged + scratch_bytes(rows) <= most_bytes;
    };
    for (Index first = all.first; first < all.last; first = feeder.cuts.back()) {
      const auto piece = [&](Index units) {
        return Range{first, std::min(first + units * job_.row_multiple, all.last)};
      };
      Index units = 1;
      Index too_many = divide_up(all.last - first, job_.row_multiple) + 1;
      for (Index guess = too_many - 1; units + 1 < too_many;
           guess = units + (too_many - units) / 2) {
        (fits(piece(guess)) ? units : too_many) = guess;
      }
      feeder.cuts.push_back(piece(units).last);
      feeder.staged_bytes = std::max(feeder.staged_bytes, staged_bytes(piece(units)));
      feeder.scratch_bytes = std::max(feeder.scratch_bytes, scratch_bytes(piece(units)));
    }
    const Index bytes = feeder.staged_bytes + feeder.scratch_bytes;
    if (bytes > feeder.share.spare_bytes) {
      plan_.lack_room("a call is cut along its first axis only, and one row", bytes,
                      feeder.share.spare_bytes);
    }
  }

  void open_slots(Feeder& feeder) const {
    Memory& memory = *feeder.share.worker.memory;
    const Index bytes = feeder.staged_bytes + feeder.scratch_bytes;
    const Index count = std::min({pieces_in_flight, static_cast<Index>(feeder.cuts.size()),
                                  feeder.share.spare_bytes / std::max(bytes, Index{1})});
    for (Index i = 0; i < std::max(count, Index{1}); ++i) {
      Slot& slot = feeder.slots.emplace_back();
      slot.lane =
          Lane::take(memory.device(), feeder.staged_bytes + static_cast<Index>(job_.result_bytes));
      if (bytes > 0)
        slot.block = memory.allocate(bytes, feeder.share.allowance, &slot.lane->queue());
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

  static void order_slots(Feeder& feeder) {
    Queue& main = *feeder.share.worker.queue;
    // A new fence, since the queue may have been told to wait for uploads after its latest one.
    const Fence prepared = main.mark();
    for (Slot& slot : feeder.slots) {
      slot.lane->queue().order_after(prepared);
      for (const Fence& fence : slot.block.pending) slot.lane->queue().order_after(fence);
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
    const bool cpu_has_work = balance_ && rows_left() > 0;
    if (cpu_has_work && balance_->cpu_is_due()) {
      run_on_cpu(balance_->cpu_should_take(rows_left()));
    } else if (feed_any()) {
      return;
    } else if (cpu_has_work &&
               (flights_.empty() || !flights_.front().slot.lane->queue().latest().done())) {
      run_on_cpu(balance_->cpu_should_take(rows_left()));
    } else {
      retire();
    }
  }

  bool feed_any() {
    bool fed = false;
    for (Feeder& feeder : feeders_) {
      if (feeder.left.empty()) continue;
      const auto free =
          std::ranges::find_if(feeder.slots, [](const Slot& slot) { return slot.rows.empty(); });
      if (free != feeder.slots.end() &&
          (!balance_ || balance_->device_should_take(feeder.next().size(), rows_left()))) {
        feed(feeder, *free);
        fed = true;
      }
      if (job_.cutting == Cutting::InOrder) break;
    }
    return fed;
  }

  void feed(Feeder& feeder, Slot& slot) {
    const Clock::time_point start = Clock::now();
    const Range rows = feeder.next();
    // Only offsets that decrease can make part of a piece larger than the piece.
    if (staged_bytes(rows) > feeder.staged_bytes)
      raise(ErrorCode::OutOfRange, "{}: the offsets decrease", job_.verb);
    feeder.left.first = rows.last;
    feeder.cuts.pop_front();
    slot.rows = rows;
    flights_.push_back({feeder, slot});

    Queue& queue = slot.lane->queue();
    std::byte* pinned = slot.lane->buffer();
    std::byte* device = slot.block.data();
    plan_.place(feeder.share, rows, job_.placements);
    lay_out(rows, [&](const Operand& operand, const Footprint& footprint, Index shift) {
      for (std::size_t i = 0; i < plan_.operands.size(); ++i) {
        if (plan_.operands[i].original == operand.original)
          job_.placements[i].base = device + shift;
      }
      if (operand.staged_intent == Intent::Write) return;
      const std::vector<Runs> all = footprint.runs();
      copy_on_host(pinned + shift, host_bases_[operand.original], all, plan_.state.threads);
      for (const Runs& runs : all)
        queue.device().copy(queue.stream(), device + shift, pinned + shift, runs);
      note_transfer({operand.storage, "a GPU call reads it from the host"}, Direction::ToDevice,
                    footprint.bytes());
    });

    if (job_.cutting == Cutting::InOrder && flights_.size() > 1)
      collect(flights_[flights_.size() - 2]);
    Piece piece{rows, job_.placements.data(), rows == plan_.all_rows()};
    piece.scratch = device + feeder.staged_bytes;
    if (job_.result_bytes > 0) piece.result = pinned + feeder.staged_bytes;
    try {
      queue.launch(job_, piece, slot.suspects, slot.computed);
    } catch (...) {
      started_ = started_ || piece.launches > 0;
      throw;
    }
    started_ = true;
    slot.has_result = piece.result != nullptr;
    if (job_.cutting == Cutting::InOrder) queue.record_latest();

    for_each_download(rows, [&](const Operand&, const Footprint& footprint, Index shift) {
      for (const Runs& runs : footprint.runs())
        queue.device().copy(queue.stream(), pinned + shift, device + shift, runs);
    });
    queue.mark();
    if (balance_) {
      balance_->note_fed(rows.size());
      balance_->note_copying(start);
    }
  }

  template <class Visit>
  void for_each_download(Range rows, const Visit& visit) const {
    lay_out(rows, [&](const Operand& operand, const Footprint& footprint, Index shift) {
      if (operand.staged_intent != Intent::Read) visit(operand, footprint, shift);
    });
  }

  void collect(const Flight& flight) {
    Slot& slot = flight.slot;
    slot.computed.wait();
    failed_ = slot.suspects.settle(Waiting::No);
    if (failed_ != nullptr) failed_->raise_for(job_.verb);
    if (std::exchange(slot.has_result, false))
      job_.collect(slot.rows, slot.lane->buffer() + flight.feeder.staged_bytes);
  }

  void retire() {
    const Flight flight = flights_.front();
    Slot& slot = flight.slot;
    slot.lane->queue().latest().wait();
    const Clock::time_point start = Clock::now();
    collect(flight);
    for_each_download(slot.rows,
                      [&](const Operand& operand, const Footprint& footprint, Index shift) {
                        copy_on_host(host_bases_[operand.original], slot.lane->buffer() + shift,
                                     footprint.runs(), plan_.state.threads);
                        note_transfer({operand.storage, "a result returns to the host"},
                                      Direction::ToHost, footprint.bytes());
                      });
    if (balance_) {
      balance_->note_retired(slot.rows.size());
      balance_->note_copying(start);
    }
    slot.rows = {};
    flights_.pop_front();
  }

  // Takes about `count` rows from the end of the share that has most left.
  void run_on_cpu(Index count) {
    Range& left = std::ranges::max_element(feeders_, {}, [](const Feeder& feeder) {
                    return feeder.left.size();
                  })->left;
    const Index first = left.last - count;
    const Range rows{std::max(left.first, first - first % job_.row_multiple), left.last};
    left.last = rows.first;
    for (std::size_t i = 0; i < plan_.operands.size(); ++i) {
      job_.placements[i] = {host_bases_[i], plan_.operands[i].reach(rows)};
    }
    const Clock::time_point start = Clock::now();
    Piece piece{rows, job_.placements.data(), false, plan_.state.threads};
    started_ = true;
    job_.run_on_host(piece);
    if (balance_) balance_->note_cpu_piece(rows.size(), start);
  }

  // Nothing may still be running when the slots and the locks are given up.
  void abandon() {
    if (started_) plan_.mark_outputs_incomplete(failed_);
    for (const Flight& flight : flights_) flight.slot.lane->queue().mark().wait();
  }

  Plan& plan_;
  Job& job_;
  std::deque<Feeder> feeders_;
  std::vector<std::byte*> host_bases_;  // one for each operand
  std::deque<Flight> flights_;          // oldest first
  std::optional<SharingTrial> trial_;
  std::optional<Balance> balance_;
  const FailedLaunch* failed_ = nullptr;
  bool started_ = false;  // whether any output may have changed
};

}  // namespace

void run_pipeline(Plan& plan) { Pipeline(plan).run(); }

}  // namespace trine::detail
