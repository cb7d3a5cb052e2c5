#include <algorithm>
#include <atomic>
#include <thread>

#include <trine/launch/cpu/threads.hpp>
#include <trine/launch/cpu/tuning.hpp>
#include <trine/launch/cpu/turns.hpp>
#include <trine/order/prefix.hpp>

namespace trine::detail {
namespace {

using namespace cpu_tuning;

// Ends the work of a thread whose turn will never come.
struct Abandoned {};

// Chunks are handed out in order to threads that are running, so the earliest can always go on.
class ChunkChain {
 public:
  ChunkChain(Range range, int most_level)
      : range_(range), most_level_(most_level), untaken_(range.first), due_(range.first) {}

  void work_through(FunctionRef<void(Node, Turn)> work) {
    try {
      for (Node node; take(node);) {
        work(node, [&](FunctionRef<void()> step) {
          wait_for(node);
          step();
          due_.store(node.range().last, std::memory_order_release);
        });
      }
    } catch (const Abandoned&) {  // another thread has the exception to report
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

 private:
  bool take(Node& node) {
    Index first = untaken_.load(std::memory_order_relaxed);
    do {
      if (first == range_.last) return false;
      node = first_node({first, range_.last}, most_level_);
    } while (!untaken_.compare_exchange_weak(first, node.range().last, std::memory_order_relaxed));
    return true;
  }

  void wait_for(Node node) const {
    for (Index spins = 0; due_.load(std::memory_order_acquire) != node.first; ++spins) {
      if (failed_) throw Abandoned{};
      if (spins >= spins_before_yielding) std::this_thread::yield();
    }
  }

  Range range_;
  int most_level_;
  std::atomic<Index> untaken_;
  alignas(64) std::atomic<Index> due_;
  std::atomic<bool> failed_{false};
};

}  // namespace

Chunking choose_chunks(int threads, Index count, std::size_t leaf_bytes, Index most_in_a_chunk) {
  const std::size_t bytes = static_cast<std::size_t>(count) * leaf_bytes;
  const std::size_t useful =
      std::clamp(bytes / most_chunk_bytes, std::size_t{1}, static_cast<std::size_t>(threads));
  const std::size_t chunk =
      std::clamp(bytes / (least_tasks * useful), least_chunk_bytes, most_chunk_bytes);
  return {static_cast<int>(useful),
          std::min(level_within(chunk, leaf_bytes), floor_log2(most_in_a_chunk))};
}

void run_in_turns(Chunking chunking, Range range, FunctionRef<void(Node, Turn)> work) {
  ChunkChain chain(range, chunking.level);
  run_tasks(chunking.threads, chunking.threads,
            [&](Index /*thread*/) { chain.work_through(work); });
}

}  // namespace trine::detail
