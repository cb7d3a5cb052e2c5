#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <trine/core/mode.hpp>

struct CUstream_st;

namespace trine {

namespace detail {
struct ExecutorState;
struct ExecutorAccess;
using Stream = CUstream_st*;  // cudaStream_t
}  // namespace detail

// Options that a mode has no use for are ignored, so one set serves every mode.
struct ExecutorOptions {
  int threads = 0;                // CPU threads at most, the caller included; 0 for all cores
  std::vector<int> devices = {};  // CUDA devices that share each call; device 0 if empty
  std::size_t memory_limit = 0;   // bytes that Trine may hold on each device; 0 for what is free
  bool use_cpu = false;           // the CPU takes a share of GPU calls on host data
  CUstream_st* stream = nullptr;  // the user's cudaStream_t, in place of the executor's own
};

// A mode with options. Copies share their streams. Any thread may use it at any time.
class Executor {
 public:
  // Throws if the mode cannot run or an option is bad.
  Executor(Mode mode, const ExecutorOptions& options);
  explicit Executor(Mode mode) : Executor(mode, {}) {}
  Executor(const Executor&) = default;
  Executor& operator=(const Executor&) = default;
  ~Executor() = default;

  [[nodiscard]] Mode mode() const { return mode_; }

 private:
  friend struct detail::ExecutorAccess;
  friend class Where;
  Executor(std::shared_ptr<const detail::ExecutorState> state, Mode mode);

  Mode mode_;
  std::shared_ptr<const detail::ExecutorState> state_;
};

// The first parameter of every verb: a Mode, or a reference to an Executor.
class Where {
 public:
  Where(Mode mode) : mode_(mode) {}
  Where(const Executor& executor) : mode_(executor.mode_), state_(executor.state_.get()) {}

  [[nodiscard]] Mode mode() const { return mode_; }

 private:
  friend struct detail::ExecutorAccess;

  Mode mode_;
  const detail::ExecutorState* state_ = nullptr;
};

// Waits for what was queued there, and throws any error that this thread's calls met.
void wait(Where where);

// Gives back the memory that Trine keeps for reuse: device blocks and host blocks.
void release_cached_memory();

}  // namespace trine
