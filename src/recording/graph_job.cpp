#include "recording/graph_job.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include <trine/core/error.hpp>
#include <trine/core/float_environment.hpp>

#include "planner/plan.hpp"
#include "planner/steps.hpp"

namespace trine::detail {
namespace {

Range all_rows(const Job& job) { return {0, job.shape.extent(0)}; }

// An order that the edges allow and that is far from the recorded one, so that a missing edge
// shows.
std::vector<std::size_t> shallowest_first(const Edges& edges, std::size_t count) {
  std::vector<std::size_t> depths(count);
  for (std::size_t step = 0; step < count; ++step) {
    for (const std::size_t earlier : edges[step])
      depths[step] = std::max(depths[step], depths[earlier] + 1);
  }
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t step) { return std::pair(depths[step], count - step); });
  return order;
}

}  // namespace

GraphJob::GraphJob(const Script& script, const Touch* go)
    : Job("replay"), script_(script), state_(ExecutorAccess::state(script.executor)) {
  if (go != nullptr) {
    go_ = go->storage->shared_from_this();
    go_bytes_ = go->bytes;
    result_bytes = sizeof(Index);
    declare(*go);
  }
  for (const Step& step : script.steps) {
    order_.add_step(step.touches, step.has_views);
    for (const Touch& touch : step.touches) declare(touch);
  }
  if (go != nullptr) order_.add_step({go, 1}, false);
  declare_scratch();
  placements_.resize(accesses_.size());
  accesses = accesses_;
  placements = placements_;
  shape = Shape{1};
  cutting = Cutting::Never;
  may_fault = script.may_fault;
}

GraphJob::~GraphJob() {
  try {
    drop_graph();
  } catch (const Error&) {  // the device has failed or shut down, and runs nothing more
  }
}

// An Array has one access, which is a Write only if its first use overwrites all that is ever
// reached, and is sure to run.
void GraphJob::declare(const Touch& touch) {
  Intent intent = touch.writes ? Intent::ReadWrite : Intent::Read;
  const auto position = static_cast<int>(accesses_.size()) + 1;
  if (touch.storage == nullptr || access_of_.emplace(touch.storage, accesses_.size()).second) {
    if (touch.overwrites && !go_) intent = Intent::Write;
    accesses_.emplace_back(region_of_bytes(touch.storage, touch.bytes), intent, Reach::Whole,
                           position);
    return;
  }
  Access& access = accesses_[access_of_[touch.storage]];
  const Range so_far = Footprint(access.region).hull();
  if (access.intent == Intent::Write ? !so_far.contains(touch.bytes) : touch.writes)
    access.intent = Intent::ReadWrite;
  access.region = region_of_bytes(touch.storage, hull(so_far, touch.bytes));
}

// Steps may overlap, so each has its own. Writing it also orders each replay after the last.
void GraphJob::declare_scratch() {
  Queue& queue = *state_.workers.front().queue;
  Index total = 1;
  for (const Step& step : script_.steps) {
    total = DeviceMemory::rounded(total);
    scratch_offsets_.push_back(total);
    with_job(*step.call, script_.executor, [&](Job& job) {
      if (job.shape.size() == 0) return;
      if (job.surveys_device && queue.device().runs_kernels())
        queue.device().while_current([&] { job.survey_device(queue.stream()); });
      total += static_cast<Index>(job.scratch_bytes(all_rows(job)));
    });
  }
  scratch_ = std::make_shared<Storage>(total, 1, "a recording's scratch");
  access_of_.emplace(scratch_.get(), accesses_.size());
  accesses_.emplace_back(region_of_bytes(scratch_.get(), {0, total}), Intent::Write, Reach::Whole,
                         static_cast<int>(accesses_.size()) + 1);
}

Index GraphJob::replay(Index times) {
  const DefaultFloatEnvironment defaults;
  runs_ = times;
  started_ = false;
  admit_beside_user_code(*this, state_);
  try {
    run_device_call(*this, state_);
  } catch (...) {
    last_launch_ = state_.workers.front().queue->latest();
    throw;
  }
  last_launch_ = state_.workers.front().queue->latest();
  return runs_;
}

void GraphJob::run_on_device(Piece& piece) {
  const std::span now(piece.placements, accesses_.size());
  if (!graph_ || !std::ranges::equal(bases_, now, {}, {}, &Placement::base)) build(piece);
  started_ = true;
  graph_->launch(piece, runs_);
}

void GraphJob::run_on_host(Piece& piece) {
  started_ = true;
  const auto goes_on = [&] {
    const std::byte* base = base_of(go_.get(), piece);
    return std::any_of(base + go_bytes_.first, base + go_bytes_.last,
                       [](std::byte byte) { return byte != std::byte{0}; });
  };
  const auto order = shallowest_first(order_.edges(), script_.steps.size());
  for (Index runs = 0;; ++runs) {
    if (go_) std::memcpy(piece.result, &runs, sizeof runs);
    if (runs == runs_ || (go_ && !goes_on())) return;
    for (const std::size_t step : order) {
      Piece inner;
      inner.fault = piece.fault;
      with_step(step, piece, inner, [&](Job& job) { job.rehearse(inner); });
    }
  }
}

void GraphJob::collect(Range /*rows*/, const void* result) {
  std::memcpy(&runs_, result, sizeof runs_);
}

std::byte* GraphJob::base_of(const Storage* storage, const Piece& piece) const {
  return piece.placements[access_of_.at(storage)].base;
}

void GraphJob::with_step(std::size_t step, const Piece& whole, Piece& inner,
                         FunctionRef<void(Job&)> use) const {
  with_job(*script_.steps[step].call, script_.executor, [&](Job& job) {
    if (job.shape.size() == 0) return;
    inner.rows = all_rows(job);
    inner.placements = job.placements.data();
    inner.scratch = base_of(scratch_.get(), whole) + scratch_offsets_[step];
    if (!job.may_fault) inner.fault = nullptr;
    for (std::size_t i = 0; i < job.accesses.size(); ++i) {
      const Access& access = job.accesses[i];
      const Region& region = access.region;
      std::byte* base = nullptr;
      if (region.size() > 0)
        base = region.storage != nullptr ? base_of(region.storage, whole) : region.base;
      job.placements[i] = {base, rows_reached(access, job.guide_of(access), inner.rows)};
      if (access.reach == Reach::Outcome) inner.outcome = base + region.offset;
    }
    use(job);
  });
}

void GraphJob::build(const Piece& piece) {
  drop_graph();
  const auto queue_step = [&](std::size_t step, Piece& inner) {
    with_step(step, piece, inner, [&](Job& job) {
      if (job.surveys_device) job.survey_device(piece.stream);
      job.run_on_device(inner);
    });
  };
  GraphSource source{order_.edges(), queue_step};
  if (go_) {
    source.queue_loop_test = script_.queue_loop_test;
    source.go = {base_of(go_.get(), piece) + go_bytes_.first,
                 static_cast<std::size_t>(go_bytes_.size())};
  }
  bases_.resize(accesses_.size());
  for (std::size_t i = 0; i < bases_.size(); ++i) bases_[i] = piece.placements[i].base;
  graph_ = create_cuda_graph(state_.workers.front().queue->device(), source);
}

void GraphJob::drop_graph() {
  if (!graph_) return;
  last_launch_.wait();
  state_.workers.front().queue->device().while_current([&] { graph_.reset(); });
}

}  // namespace trine::detail
