// Chooses how a Script is replayed: as a graph, or call by call.
#include <algorithm>
#include <array>
#include <mutex>
#include <optional>

#include <trine/algorithm/recording.hpp>
#include <trine/data/watch.hpp>

#include "cpu/team.hpp"
#include "cpu/threads.hpp"
#include "recording/graph_job.hpp"
#include "runtime/environment.hpp"
#include "runtime/message.hpp"
#include "runtime/profile.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {

class Replayer {
 public:
  explicit Replayer(Script script) : script_(std::move(script)) {
    for (const auto& storage : script_.storages) ++storage->recordings;
  }
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;
  ~Replayer() {
    for (const auto& storage : script_.storages) --storage->recordings;
  }

  // `go` is null, or one element of an Array. Returns the number of runs.
  Index replay(Index times, const Region* go) {
    const std::scoped_lock lock(mutex_);
    // In another recording's body, the calls join that recording.
    if (interceptor() != nullptr) return call_by_call(times, go);
    if (script_.executor.mode() != Mode::ParallelGpu) return on_cpu(times, go);
    std::string why = why_no_graph(go != nullptr);
    if (why.empty()) {
      GraphJob& job = graph_job(go);
      try {
        ProfiledCall profiled(job, Mode::ParallelGpu);
        const Index runs = job.replay(times);
        profiled.set_bytes_reached(runs * script_.bytes_reached);
        trace_replay(script_.steps.size(), {});
        return runs;
      } catch (const Error& error) {
        // Single calls can stream, and ask only for the elements that they read.
        const ErrorCode code = error.code();
        if (job.started() || (code != ErrorCode::OutOfMemory && code != ErrorCode::Incomplete))
          throw;
        why = code == ErrorCode::OutOfMemory ? "its data does not fit the device all at once"
                                             : "an Array is incomplete";
      }
    }
    trace_replay(script_.steps.size(), why);
    return call_by_call(times, go);
  }

 private:
  [[nodiscard]] std::string why_no_graph(bool is_loop) const {
    const auto& workers = ExecutorAccess::state(script_.executor).workers;
    if (workers.size() > 1) return "the executor has several devices";
    if (environment().compare != Compare::Off) return "TRINE_COMPARE checks each call";
    if (script_.steps.empty()) return "it has no calls";
    if (is_loop && script_.queue_loop_test == nullptr &&
        workers.front().queue->device().runs_kernels())
      return "the file that calls record was not compiled by nvcc";
    return script_.why_no_graph;
  }

  GraphJob& graph_job(const Region* go) {
    if (go == nullptr) return straight_ ? *straight_ : straight_.emplace(script_, nullptr);
    if (loop_ && loop_->go() == go->storage) return *loop_;
    const Touch test{go->storage, Footprint(*go).hull(), false, false};
    return loop_.emplace(script_, &test);
  }

  Index on_cpu(Index times, const Region* go) const {
    const int threads = ExecutorAccess::state(script_.executor).threads;
    if (threads == 1 || threads_lost_in_fork()) return call_by_call(times, go);
    Index runs = 0;
    in_one_parallel_region(threads, [&] { runs = call_by_call(times, go); });
    return runs;
  }

  Index call_by_call(Index times, const Region* go) const {
    const char*& label = current_label();
    const Restore outer(label);
    Index runs = 0;
    for (; runs < times && (go == nullptr || is_set(*go)); ++runs) {
      for (const Step& step : script_.steps) {
        label = step.label != nullptr ? step.label : outer.saved();
        step.call->run(script_.executor);
      }
    }
    return runs;
  }

  static bool is_set(const Region& go) {
    constexpr std::array<std::byte, 16> zero{};  // the widest integer
    auto value = zero;
    copy_to_host(go, value.data());
    return value != zero;
  }

  Script script_;
  std::mutex mutex_;
  std::optional<GraphJob> straight_;
  std::optional<GraphJob> loop_;
};

Recording record_calls(Where where, FunctionRef<void()> body, QueueLoopTest loop_test) {
  Script script = write_script(where, body);
  script.queue_loop_test = loop_test;
  Recording recording;
  recording.replayer_ = std::make_unique<Replayer>(std::move(script));
  return recording;
}

namespace {

Index checked_replay(const char* verb, Replayer* replayer, Index times, const Region* go) {
  if (replayer == nullptr) {
    raise(ErrorCode::InvalidArgument,
          "{}: the Recording has been moved from, or was not made by record", verb);
  }
  if (times < 0)
    raise(ErrorCode::InvalidArgument, "{}: the number of runs is negative: {}", verb, times);
  return times == 0 ? 0 : replayer->replay(times, go);
}

}  // namespace
}  // namespace trine::detail

namespace trine {

Recording::Recording() = default;
Recording::Recording(Recording&&) noexcept = default;
Recording& Recording::operator=(Recording&&) noexcept = default;
Recording::~Recording() = default;

void Recording::replay(Index times) const {
  detail::checked_replay("replay", replayer_.get(), times, nullptr);
}

Index Recording::replay_while_set(const detail::Region& go, Index limit) const {
  detail::refuse_while_recording("calls replay_while", "use replay(times) there");
  if (go.size() == 0)
    detail::fail(ErrorCode::InvalidArgument, "replay_while: the Array to test has no elements");
  const detail::Region first = detail::region_of_bytes(go.storage, {0, go.element_bytes});
  return detail::checked_replay("replay_while", replayer_.get(), limit, &first);
}

}  // namespace trine
