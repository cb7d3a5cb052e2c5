#include "mpi/transfer.hpp"

#include <algorithm>
#include <mutex>

#include "cpu/copy.hpp"
#include "device/staging.hpp"
#include "planner/executor.hpp"
#include "residency/storage.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {
namespace {

constexpr const char* why = "it passes between ranks";

// To the user's device memory, once the executor's work on it is done.
Route route_for(const Region& region, std::byte* host_base, Where local) {
  wait(local);
  const ExecutorState& state = ExecutorAccess::state(local);
  return {state.workers.front().queue->device(), region.base, host_base, {}, state.threads};
}

}  // namespace

HostBytes::HostBytes(const Region& region, Intent intent, Where local)
    : region_(region), footprint_(region), local_(local), base_(region.base) {
  if (footprint_.empty()) return;
  const bool reads = intent == Intent::Read;
  if (region.storage != nullptr) {
    const std::scoped_lock lock(region.storage->mutex);
    if (reads || !footprint_.is_exact())
      region.storage->fetch(footprint_, why, ExecutorAccess::state(local).threads);
    base_ = region.storage->host();
  } else if (region.on_device) {
    mirror_.resize(static_cast<std::size_t>(footprint_.hull().size()));
    base_ = mirror_.data() - footprint_.hull().first;
    if (reads) {
      download(route_for(region, base_, local), footprint_.runs());
      note_transfer(nullptr, why, Direction::ToHost, footprint_.bytes());
    }
  }
  if (region.contiguous()) return;
  packed_.resize(static_cast<std::size_t>(region.size() * region.element_bytes));
  if (reads) copy_elements(packed_.data(), region.packed(Strides::Nested), base_, region, 1);
}

void HostBytes::commit() {
  if (footprint_.empty()) return;
  if (!packed_.empty())
    copy_elements(base_, region_, packed_.data(), region_.packed(Strides::Nested), 1);
  if (region_.storage != nullptr) {
    const std::scoped_lock lock(region_.storage->mutex);
    region_.storage->end_host_write(footprint_);
  } else if (region_.on_device) {
    const Route route = route_for(region_, base_, local_);
    for_each_run(region_, [&](const Runs& runs) {
      upload(route, {&runs, 1}, [](Fence fence) { fence.wait(); });
    });
    note_transfer(nullptr, why, Direction::ToDevice, footprint_.bytes());
  }
}

void Messages::add(std::vector<Message>& list, int peer, std::byte* data, Index bytes) {
  constexpr Index longest = Index{1} << 30;  // MPI counts in an int
  for (Index done = 0; done < bytes; done += longest) {
    list.push_back({peer, data + done, static_cast<int>(std::min(longest, bytes - done))});
    requests_.push_back(MPI_REQUEST_NULL);
  }
}

void Messages::exchange() noexcept {
  MPI_Request* next = requests_.data();
  for (const Message& each : receives_) {
    MPI_Irecv(each.data, each.bytes, MPI_BYTE, each.peer, 0, communicator_, next++);
  }
  for (const Message& each : sends_) {
    MPI_Isend(each.data, each.bytes, MPI_BYTE, each.peer, 0, communicator_, next++);
  }
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

}  // namespace trine::detail
