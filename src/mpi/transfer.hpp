// A region's elements as bytes that MPI can reach, and the messages that carry them.
#pragma once

#include <cstddef>
#include <vector>

#include "mpi/ranks.hpp"
#include "residency/footprint.hpp"

namespace trine::detail {

// A region in host memory, in row-major order. It is the data itself where that is possible.
class HostBytes {
 public:
  // With Intent::Read it holds the current contents, and only those leave a device.
  HostBytes(const Region& region, Intent intent, Where local);
  // A move keeps data() where it is. A copy would not.
  HostBytes(HostBytes&&) = default;
  HostBytes& operator=(HostBytes&&) = delete;
  ~HostBytes() = default;

  [[nodiscard]] std::byte* data() { return packed_.empty() ? in_place() : packed_.data(); }

  // With Intent::Write, makes what is at data() the region's contents.
  void commit();

 private:
  [[nodiscard]] std::byte* in_place() const { return base_ + footprint_.hull().first; }

  Region region_;
  Footprint footprint_;
  Where local_;
  std::byte* base_ = nullptr;
  std::vector<std::byte> mirror_;  // of a device_span
  std::vector<std::byte> packed_;  // unless the region is contiguous
};

// Messages are listed first, which may fail, and then exchanged, which may not. Two ranks must list
// the messages between them in the same order.
class Messages {
 public:
  explicit Messages(const Ranks& ranks) : communicator_(ranks.communicator) {}

  void send(int to, std::byte* data, Index bytes) { add(sends_, to, data, bytes); }
  void receive(int from, std::byte* data, Index bytes) { add(receives_, from, data, bytes); }
  void exchange() noexcept;

 private:
  struct Message {
    int peer;
    std::byte* data;
    int bytes;
  };

  void add(std::vector<Message>& list, int peer, std::byte* data, Index bytes);

  MPI_Comm communicator_;
  std::vector<Message> sends_;
  std::vector<Message> receives_;
  std::vector<MPI_Request> requests_;
};

inline Index row_bytes(const Shape& shape, Index element_bytes) {
  return row_size(shape) * element_bytes;
}

inline Shape parent_shape(const Layout& layout) {
  Shape shape = layout.shape();
  for (int axis = 0; axis < layout.rank; ++axis)
    shape.extents[axis] = layout.axes[axis].parent_extent;
  return shape;
}

}  // namespace trine::detail
