// Calls that are recorded once and replayed many times.
#pragma once

#include <concepts>
#include <memory>

#include <trine/core/executor.hpp>
#include <trine/core/function_ref.hpp>
#include <trine/data/array.hpp>
#include <trine/launch/loop_test.hpp>

#if TRINE_NVCC
#include <trine/launch/gpu/loop_test.cuh>
#endif

namespace trine {

class Recording;

namespace detail {

class Replayer;

Recording record_calls(Where where, FunctionRef<void()> body, QueueLoopTest loop_test);

}  // namespace detail

// It keeps its executor and its Arrays' contents alive. Replays from several threads take turns.
class Recording {
 public:
  // Holds nothing to replay.
  Recording();
  Recording(Recording&&) noexcept;
  Recording& operator=(Recording&&) noexcept;
  ~Recording();

  // Like the calls themselves, a replay on Arrays alone is only queued on the GPU.
  void replay(Index times = 1) const;

  // Replays while go[0] != 0, tested before each run, and `limit` times at most. Waits, and returns
  // the number of runs.
  template <std::integral T>
  // NOLINTNEXTLINE(modernize-use-nodiscard): a caller need not care how many runs it took
  Index replay_while(const Array<T>& go, Index limit) const {
    return replay_while_set(detail::as_part(go).region, limit);
  }

 private:
  friend Recording detail::record_calls(Where, detail::FunctionRef<void()>, detail::QueueLoopTest);

  [[nodiscard]] Index replay_while_set(const detail::Region& go, Index limit) const;

  std::unique_ptr<detail::Replayer> replayer_;
};

inline namespace TRINE_COMPILER_NAMESPACE {

// Calls `body` once, and keeps the calls that it makes on `where` instead of running them.
template <std::invocable Body>
[[nodiscard]] Recording record(Where where, Body&& body) {
  detail::QueueLoopTest loop_test = nullptr;
#if TRINE_NVCC
  loop_test = detail::cuda_loop_test<detail::LoopTest>;
#endif
  return detail::record_calls(
      where, [&] { body(); }, loop_test);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
