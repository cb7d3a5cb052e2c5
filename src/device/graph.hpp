// Steps that a device runs from one launch, each as soon as those that it follows are done.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <trine/launch/loop_test.hpp>

#include "device/device.hpp"

namespace trine::detail {

// For each step, the earlier steps that it follows.
using Edges = std::vector<std::vector<std::size_t>>;

struct GraphSource {
  const Edges& edges;
  // Queues one step. The piece comes with its stream, fault and arrivals.
  FunctionRef<void(std::size_t step, Piece& piece)> queue_step;
  // If this is set, the graph is a loop, and the last step is its test and not for queue_step.
  QueueLoopTest queue_loop_test = nullptr;
  std::span<const std::byte> go{};  // in device memory
};

// Its work must be done before it is destroyed.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  virtual ~Graph() = default;

  // Queues `times` runs, with the device current. A loop may make fewer, and leaves their number in
  // Piece::result.
  virtual void launch(Piece& piece, Index times) = 0;
};

// These need the CUDA device current.
std::unique_ptr<Graph> create_cuda_graph(Device& device, const GraphSource& source);
void queue_zeros(Stream stream, std::span<std::byte> bytes);

}  // namespace trine::detail
