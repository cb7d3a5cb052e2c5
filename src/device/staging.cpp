#include "device/staging.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <utility>

#include <trine/launch/cpu/tuning.hpp>

#include "cpu/copy.hpp"
#include "cpu/threads.hpp"
#include "runtime/global.hpp"

namespace trine::detail {
namespace {

using namespace device_tuning;

using StagingPool = Global<std::vector<StagingBuffer*>>;  // oldest first

// Half a buffer, so that the host's copy of one chunk overlaps the bus's of another sooner.
constexpr Index transfer_chunk_bytes = staging_bytes / 2;

// Visits the runs in parts that each span at most `limit` bytes.
template <class Visit>
void split(const Runs& runs, Index limit, const Visit& visit) {
  if (runs.count > 1 && runs.bytes <= limit) {
    const Index together = (limit - runs.bytes) / runs.stride + 1;
    for (Index i = 0; i < runs.count; i += together) {
      visit(Runs{runs.offset + i * runs.stride, runs.bytes, runs.stride,
                 std::min(together, runs.count - i)});
    }
    return;
  }
  for (Index i = 0; i < runs.count; ++i) {
    for (Index done = 0; done < runs.bytes; done += limit) {
      visit(Runs{runs.offset + i * runs.stride + done, std::min(limit, runs.bytes - done)});
    }
  }
}

// Runs that together span at most `limit` bytes.
struct Chunk {
  Range hull;
  std::vector<Runs> runs;
};

std::vector<Chunk> chunks_of(std::span<const Runs> all, Index limit) {
  std::vector<Chunk> chunks;
  for (const Runs& runs : all) {
    split(runs, limit, [&](const Runs& part) {
      if (chunks.empty() || hull(chunks.back().hull, part.hull()).size() > limit)
        chunks.emplace_back();
      chunks.back().hull = hull(chunks.back().hull, part.hull());
      chunks.back().runs.push_back(part);
    });
  }
  return chunks;
}

// A chunk on its way through a staging buffer.
struct Transfer {
  const Chunk& chunk;
  StagingBuffer::Handle staging;

  [[nodiscard]] std::byte* pinned_base() const { return staging->buffer() - chunk.hull.first; }

  Fence queue_copies(const Route& route, std::byte* to, const std::byte* from) const {
    Queue& queue = staging->queue();
    for (const Fence& fence : route.after) queue.order_after(fence);
    queue.mark();  // the staging buffer counts as busy even if a copy fails
    queue.copy(to, from, chunk.runs);
    return queue.mark();
  }
};

}  // namespace

StagingBuffer::Handle StagingBuffer::take(Device& device, Index bytes) {
  Handle staging;
  {
    const StagingPool spare;
    StagingBuffer* idle = nullptr;
    StagingBuffer* oldest_busy = nullptr;
    Index busy = 0;
    // The smallest buffer that is large enough, or else the largest.
    const auto misfit = [&](const StagingBuffer* each) {
      return std::pair(each->bytes_ < bytes, std::abs(each->bytes_ - bytes));
    };
    for (StagingBuffer* each : *spare) {
      if (&each->queue_.device() != &device) continue;
      if (each->queue_.latest().done()) {
        if (idle == nullptr || misfit(each) < misfit(idle)) idle = each;
      } else if (busy++ == 0) {
        oldest_busy = each;
      }
    }
    staging.reset(idle == nullptr && busy >= most_busy_buffers ? oldest_busy : idle);
    std::erase(*spare, staging.get());
  }
  if (!staging) staging.reset(new StagingBuffer(device));
  staging->queue_.latest().wait();
  if (staging->bytes_ < bytes)
    staging->resize(bytes <= small_staging_bytes ? small_staging_bytes
                                                 : std::max(bytes, staging_bytes));
  return staging;
}

void StagingBuffer::resize(Index bytes) {
  bytes_ = 0;
  if (buffer_ != nullptr) queue_.device().release_pinned(std::exchange(buffer_, nullptr));
  if (bytes > 0) buffer_ = queue_.device().allocate_pinned(bytes);
  bytes_ = bytes;
}

void StagingBuffer::GiveBack::operator()(StagingBuffer* staging) const noexcept {
  if (staging->bytes_ > staging_bytes && staging->queue_.latest().known_done()) staging->resize(0);
  StagingPool()->push_back(staging);
}

void copy_on_host(std::byte* to, const std::byte* from, std::span<const Runs> runs, int threads) {
  using cpu_tuning::cached_copy_bytes;
  using cpu_tuning::copy_task_bytes;
  const std::vector<Chunk> tasks = chunks_of(runs, copy_task_bytes);
  const bool exceeds_cache = std::ssize(tasks) * copy_task_bytes > cached_copy_bytes;
  run_tasks_without_waiting(threads, std::ssize(tasks), [&](Index task) {
    for (const Runs& each : tasks[static_cast<std::size_t>(task)].runs) {
      for (Index i = 0, offset = each.offset; i < each.count; ++i, offset += each.stride) {
        if (exceeds_cache) {
          streaming_copy(to + offset, from + offset, each.bytes);
        } else {
          std::memcpy(to + offset, from + offset, static_cast<std::size_t>(each.bytes));
        }
      }
    }
  });
}

void upload(const Route& route, std::span<const Runs> runs, FunctionRef<void(Fence)> queued) {
  for (const Chunk& chunk : chunks_of(runs, transfer_chunk_bytes)) {
    const Transfer transfer{chunk, StagingBuffer::take(route.device, chunk.hull.size())};
    copy_on_host(transfer.pinned_base(), route.host_base, chunk.runs, route.threads);
    try {
      queued(transfer.queue_copies(route, route.device_base, transfer.pinned_base()));
    } catch (...) {
      queued(transfer.staging->queue().mark());
      throw;
    }
  }
}

void download(const Route& route, std::span<const Runs> runs) {
  const std::vector<Chunk> chunks = chunks_of(runs, transfer_chunk_bytes);
  std::deque<Transfer> in_flight;
  for (auto next = chunks.begin(); next != chunks.end() || !in_flight.empty();
       in_flight.pop_front()) {
    for (; next != chunks.end() && std::ssize(in_flight) < pieces_in_flight; ++next) {
      in_flight.push_back({*next, StagingBuffer::take(route.device, next->hull.size())});
      in_flight.back().queue_copies(route, in_flight.back().pinned_base(), route.device_base);
    }
    const Transfer& oldest = in_flight.front();
    oldest.staging->queue().latest().wait();
    copy_on_host(route.host_base, oldest.pinned_base(), oldest.chunk.runs, route.threads);
  }
}

}  // namespace trine::detail
