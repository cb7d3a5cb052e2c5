// A Graph as a CUDA graph, built by capturing each step on its own.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <type_traits>

#include <trine/core/error.hpp>

#include "device/cuda_driver.hpp"
#include "device/graph.hpp"

namespace trine::detail {
namespace {

constexpr const char* building = "building a recording's graph";
constexpr const char* replaying = "replaying a recording";

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const {
    if (Destroy(handle) != cudaSuccess) cudaGetLastError();
  }
};

template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

using Nodes = std::vector<cudaGraphNode_t>;

// Adds what `queue` puts on the stream to the graph, after the nodes. Returns its last nodes.
Nodes capture(cudaStream_t stream, cudaGraph_t graph, const Nodes& after,
              FunctionRef<void()> queue) {
  check_cuda(cudaStreamBeginCaptureToGraph(stream, graph, after.data(), nullptr, after.size(),
                                           cudaStreamCaptureModeRelaxed),
             building);
  Nodes ends;
  try {
    queue();
    cudaStreamCaptureStatus status{};
    const cudaGraphNode_t* nodes = nullptr;
    std::size_t count = 0;
#if CUDART_VERSION >= 13000
    check_cuda(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, nullptr, &count),
               building);
#else
    check_cuda(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &count),
               building);
#endif
    ends.assign(nodes, nodes + count);
  } catch (...) {
    cudaStreamEndCapture(stream, &graph);
    cudaGetLastError();
    throw;
  }
  check_cuda(cudaStreamEndCapture(stream, &graph), building);
  return ends;
}

// Returns the loop's body.
cudaGraph_t add_loop(cudaGraph_t graph, const Nodes& after, cudaGraphConditionalHandle condition) {
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.handle = condition;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  check_cuda(cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &loop), building);
#else
  check_cuda(cudaGraphAddNode(&node, graph, after.data(), after.size(), &loop), building);
#endif
  return loop.conditional.phGraph_out[0];
}

// In device memory, and followed there by one Piece::arrivals for each step.
struct Control {
  Fault fault;
  LoopCount count;
};

class CudaGraph final : public Graph {
 public:
  CudaGraph(Device& device, const GraphSource& source)
      : is_loop_(source.queue_loop_test != nullptr),
        control_bytes_(sizeof(Control) + source.edges.size() * sizeof(unsigned)),
        memory_(device.allocate(static_cast<Index>(control_bytes_)), {&device}) {
    if (!memory_) check_cuda(cudaErrorMemoryAllocation, building);
    cudaGraph_t graph = nullptr;
    check_cuda(cudaGraphCreate(&graph, 0), building);
    const Owned<cudaGraph_t, cudaGraphDestroy> owned_graph(graph);
    add_steps(graph, source);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiate(&executable, graph, 0), building);
    executable_.reset(executable);
  }

  void launch(Piece& piece, Index times) override {
    const auto copy = [&](void* to, const void* from, std::size_t bytes) {
      check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, piece.stream), replaying);
    };
    if (!is_zeroed_) queue_zeros(piece.stream, {memory_.get(), control_bytes_});
    is_zeroed_ = false;
    const LoopCount start{0, times};
    if (is_loop_) copy(&control()->count, &start, sizeof start);
    for (Index i = 0; i < (is_loop_ ? 1 : times); ++i) {
      check_cuda(cudaGraphLaunch(executable_.get(), piece.stream), replaying);
      piece.launches = 1;
    }
    if (is_loop_) copy(piece.result, &control()->count.runs, sizeof(Index));
    // The kernels cannot know which slot a later launch will be given.
    if (piece.fault != nullptr) copy(piece.fault, &control()->fault, sizeof(Fault));
    is_zeroed_ = piece.fault == nullptr;
  }

 private:
  struct Release {
    Device* device;
    void operator()(std::byte* block) const { device->release(block); }
  };

  [[nodiscard]] Control* control() const { return reinterpret_cast<Control*>(memory_.get()); }

  void add_steps(cudaGraph_t graph, const GraphSource& source) const {
    Piece blank;
    check_cuda(cudaStreamCreateWithFlags(&blank.stream, cudaStreamNonBlocking), building);
    const Owned<cudaStream_t, cudaStreamDestroy> stream(blank.stream);
    blank.fault = &control()->fault;
    LoopTest test{0, source.go.data(), std::ssize(source.go), &control()->count, false};
    if (is_loop_) {
      check_cuda(cudaGraphConditionalHandleCreate(&test.condition, graph), building);
      const Nodes first_test =
          capture(blank.stream, graph, {}, [&] { source.queue_loop_test(blank, test); });
      graph = add_loop(graph, first_test, test.condition);
      test.after_run = true;
    }
    std::vector<Nodes> ends;
    for (const std::vector<std::size_t>& earlier : source.edges) {
      const std::size_t step = ends.size();
      Nodes after;
      for (const std::size_t each : earlier)
        after.insert(after.end(), ends[each].begin(), ends[each].end());
      std::ranges::sort(after);
      after.erase(std::unique(after.begin(), after.end()), after.end());
      Piece piece = blank;
      piece.arrivals = reinterpret_cast<unsigned*>(control() + 1) + step;
      ends.push_back(capture(piece.stream, graph, after, [&] {
        if (is_loop_ && step + 1 == source.edges.size()) return source.queue_loop_test(piece, test);
        source.queue_step(step, piece);
      }));
    }
  }

  bool is_loop_;
  bool is_zeroed_ = false;  // the fault and the arrivals
  std::size_t control_bytes_;
  std::unique_ptr<std::byte, Release> memory_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace

std::unique_ptr<Graph> create_cuda_graph(Device& device, const GraphSource& source) {
  return std::make_unique<CudaGraph>(device, source);
}

void queue_zeros(Stream stream, std::span<std::byte> bytes) {
  check_cuda(cudaMemsetAsync(bytes.data(), 0, bytes.size(), stream), "zeroing memory");
}

}  // namespace trine::detail
