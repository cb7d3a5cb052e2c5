#include "support/stand_in.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <new>
#include <random>

#include "residency/footprint.hpp"
#include "runtime/global.hpp"
#include "runtime/message.hpp"

namespace support {
namespace {

using trine::Index;
using namespace trine::detail;

constexpr std::byte rubbish{0xcd};

struct Timeline;

// The first `count` steps of a stream. An event is one of these.
struct Point {
  Timeline* timeline = nullptr;
  std::uint64_t count = 0;
};

struct Timeline {
  struct Step {
    std::function<void()> work;
    Point after;
  };

  std::deque<Step> steps;
  std::uint64_t done = 0;

  Point end() { return {this, done + steps.size()}; }
};

// The streams of all stand-ins, since one may wait for another's event.
struct Schedule {
  std::mt19937_64 random;
  std::vector<Timeline*> busy;

  void add(Timeline& timeline, std::function<void()> work, Point after = {}) {
    if (timeline.steps.empty()) busy.push_back(&timeline);
    timeline.steps.push_back({std::move(work), after});
    advance_by_chance();
  }

  static bool has_reached(Point point) {
    return point.timeline == nullptr || point.timeline->done >= point.count;
  }

  void reach(Point point) {
    while (!has_reached(point)) {
      advance_by_chance();
      if (has_reached(point)) return;
      reach(point.timeline->steps.front().after);
      if (!has_reached(point)) advance(*point.timeline);
    }
  }

  bool reach(Point point, Waiting waiting) {
    advance_by_chance();
    if (waiting == Waiting::Yes) reach(point);
    return has_reached(point);
  }

  void advance_by_chance() {
    if (!busy.empty() && random() % 4 == 0) advance(*busy[random() % busy.size()]);
  }

  // Runs the next step, if it may run.
  void advance(Timeline& timeline) {
    if (!has_reached(timeline.steps.front().after)) return;
    timeline.steps.front().work();
    timeline.steps.pop_front();
    ++timeline.done;
    if (timeline.steps.empty()) std::erase(busy, &timeline);
  }
};

using Locked = Global<Schedule>;

// Streams last as long as the process, and a leak checker must be able to find them.
Timeline& new_timeline() { return Global<std::deque<Timeline>>()->emplace_back(); }

Timeline& timeline_of(Stream stream) {
  thread_local Timeline& own = new_timeline();
  return stream == StandInDevice::per_thread_stream() ? own : *reinterpret_cast<Timeline*>(stream);
}

Point& point_of(Event event) { return *reinterpret_cast<Point*>(event); }

std::byte* new_block(Index bytes) {
  return static_cast<std::byte*>(
      ::operator new(static_cast<std::size_t>(bytes), std::align_val_t{most_alignment}));
}

// The bytes that one access of a piece reached at some moment.
class Snapshot {
 public:
  Snapshot(const Access& access, const Placement& placement) : base_(placement.base) {
    if (base_ != nullptr) layout_ = only_rows(placement.layout_of(access), placement.rows);
    for_each_run(layout_, [&](const Runs& runs) { bytes_.resize(bytes_.size() + runs.total()); });
    visit([](std::byte* live, std::byte* kept, Index size) { std::copy_n(live, size, kept); });
  }

  void write_back() {
    visit([](std::byte* live, std::byte* kept, Index size) { std::copy_n(kept, size, live); });
  }

  bool is_current() {
    bool same = true;
    visit([&](std::byte* live, std::byte* kept, Index size) {
      same = same && std::memcmp(live, kept, static_cast<std::size_t>(size)) == 0;
    });
    return same;
  }

 private:
  template <class Visit>
  void visit(const Visit& visitor) {
    std::byte* kept = bytes_.data();
    for_each_run(layout_, [&](const Runs& runs) {
      for (Index i = 0; i < runs.count; ++i, kept += runs.bytes)
        visitor(base_ + runs.offset + i * runs.stride, kept, runs.bytes);
    });
  }

  std::byte* base_;
  Layout layout_;
  std::vector<std::byte> bytes_;
};

// A kernel that has read its inputs, and has yet to show any effect.
class Kernel {
 public:
  Kernel(Job& job, const Piece& piece)
      : piece_(piece), scratch_bytes_(job.scratch_bytes(piece.rows)), result_(job.result_bytes) {
    std::vector<Snapshot> old_outputs;
    for_each_access(job, [&](const Access& access, const Placement& placement) {
      if (access.reads()) inputs_.emplace_back(access, placement);
      if (access.writes()) old_outputs.emplace_back(access, placement);
    });
    Piece rehearsal = piece;
    if (piece.result != nullptr) rehearsal.result = result_.data();
    try {
      job.rehearse(rehearsal);
    } catch (const FaultError& error) {
      fault_ = error.fault;
    }
    for_each_access(job, [&](const Access& access, const Placement& placement) {
      if (access.writes()) outputs_.emplace_back(access, placement);
    });
    for (Snapshot& old : old_outputs) old.write_back();
  }

  void operator()() {
    if (!std::ranges::all_of(inputs_, &Snapshot::is_current))
      FAIL_CHECK("a kernel's input was changed while it ran");
    for (Snapshot& output : outputs_) output.write_back();
    std::fill_n(static_cast<std::byte*>(piece_.scratch), scratch_bytes_, rubbish);
    if (piece_.result != nullptr)
      std::ranges::copy(result_, static_cast<std::byte*>(piece_.result));
    if (fault_.kind != FaultKind::None) *piece_.fault = fault_;
  }

 private:
  // Several pieces may update an inout(whole(x)) at once, so there the effect shows at the launch.
  template <class Visit>
  void for_each_access(const Job& job, const Visit& visit) const {
    for (std::size_t i = 0; i < job.accesses.size(); ++i) {
      const Access& access = job.accesses[i];
      if (piece_.alone || access.reach != Reach::Whole || !access.writes())
        visit(access, piece_.placements[i]);
    }
  }

  Piece piece_;
  std::size_t scratch_bytes_;
  std::vector<std::byte> result_;
  std::vector<Snapshot> inputs_;
  std::vector<Snapshot> outputs_;
  Fault fault_;
};

}  // namespace

void StandInDevice::seed(std::uint64_t value) { Locked()->random.seed(value); }

Stream StandInDevice::default_stream() {
  static auto* const stream = reinterpret_cast<Stream>(&new_timeline());
  return stream;
}

Stream StandInDevice::per_thread_stream() {
  static char handle = 0;
  return reinterpret_cast<Stream>(&handle);
}

std::byte* StandInDevice::allocate(Index bytes) {
  fail_if_due(trine::ErrorCode::OutOfMemory);
  const Locked schedule;
  if (bytes > sizes().free) return nullptr;
  std::byte* block = new_block(bytes);
  std::fill_n(block, bytes, rubbish);
  sizes_[block] = bytes;
  peak_ = std::max(peak_.load(), held_ += bytes);
  ++allocations_;
  return block;
}

void StandInDevice::release(std::byte* block) noexcept {
  const Locked schedule;
  held_ -= sizes_.extract(block).mapped();
  release_pinned(block);
}

std::byte* StandInDevice::allocate_pinned(Index bytes) {
  fail_if_due(trine::ErrorCode::OutOfMemory);
  return new_block(bytes);
}

void StandInDevice::release_pinned(std::byte* block) noexcept {
  ::operator delete(block, std::align_val_t{most_alignment});
}

Stream StandInDevice::create_stream() { return reinterpret_cast<Stream>(&new_timeline()); }

Event StandInDevice::create_event() { return reinterpret_cast<Event>(new Point); }

void StandInDevice::copy(Stream stream, std::byte* to, const std::byte* from, const Runs& runs) {
  fail_if_due(trine::ErrorCode::Device);
  Locked()->add(timeline_of(stream), [=] {
    for (Index i = 0, at = runs.offset; i < runs.count; ++i, at += runs.stride)
      std::copy_n(from + at, runs.bytes, to + at);
  });
}

void StandInDevice::zero(Stream stream, std::byte* to, const Runs& runs) {
  fail_if_due(trine::ErrorCode::Device);
  Locked()->add(timeline_of(stream), [=] {
    for (Index i = 0, at = runs.offset; i < runs.count; ++i, at += runs.stride)
      std::fill_n(to + at, runs.bytes, std::byte{0});
  });
}

void StandInDevice::launch(Job& job, Piece& piece) {
  fail_if_due(trine::ErrorCode::Device);
  ++piece.launches;
  ++launches_;
  const Locked schedule;
  Timeline& timeline = timeline_of(piece.stream);
  schedule->reach(timeline.end());
  schedule->add(timeline, Kernel(job, piece));
}

void StandInDevice::record(Stream stream, Event event) {
  const Locked schedule;
  point_of(event) = timeline_of(stream).end();
}

void StandInDevice::order_after(Stream stream, Event event) {
  const Locked schedule;
  schedule->add(
      timeline_of(stream), [] {}, point_of(event));
}

void StandInDevice::order_after_default_stream(Stream stream) {
  const Locked schedule;
  schedule->add(
      timeline_of(stream), [] {}, timeline_of(default_stream()).end());
}

bool StandInDevice::reach(Stream stream, Waiting waiting) {
  const Locked schedule;
  return schedule->reach(timeline_of(stream).end(), waiting);
}

bool StandInDevice::reach(Event event, Waiting waiting) {
  const Locked schedule;
  return schedule->reach(point_of(event), waiting);
}

std::string StandInDevice::why_unreachable(const void* pointer) {
  const Locked schedule;
  const auto* byte = static_cast<const std::byte*>(pointer);
  auto block = sizes_.upper_bound(byte);
  const bool inside = block != sizes_.begin() && (--block, byte < block->first + block->second);
  return inside ? "" : "it points to host memory";
}

void StandInDevice::fail_if_due(trine::ErrorCode code) {
  if (countdown_ >= 0 && countdown_-- == 0) throw trine::Error(code, "an injected failure");
}

}  // namespace support
