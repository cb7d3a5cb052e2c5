// All calls of the CUDA runtime but kernel launches.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>

#include <cstddef>
#include <deque>
#include <limits>
#include <mutex>

#include "device/device.hpp"
#include "message.hpp"
#include "platform.hpp"
#include "trace.hpp"

namespace trine::detail {

void check_cuda(int status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // the failure is Trine's, so the user must not find it there
  const auto error = static_cast<cudaError_t>(status);
  raise(error == cudaErrorMemoryAllocation ? ErrorCode::OutOfMemory : ErrorCode::Device,
        "the GPU reported an error while {}: {} ({})", action, cudaGetErrorString(error),
        cudaGetErrorName(error));
}

namespace {

template <class Function>
Function* driver_function(const char* name) {
  constexpr unsigned version = 12000;
  void* function = nullptr;
  check_cuda(cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault),
             "loading the driver");
  return reinterpret_cast<Function*>(function);
}

// cudaSetDevice cannot restore a thread that had no device, so contexts are pushed and popped.
struct Driver {
  decltype(&cuDevicePrimaryCtxRetain) retain =
      driver_function<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(&cuCtxPushCurrent) push =
      driver_function<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent");
  decltype(&cuCtxPopCurrent) pop = driver_function<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent");
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

// Makes a context current for a scope.
class Current {
 public:
  explicit Current(CUcontext context) : pushed_(driver().push(context) == CUDA_SUCCESS) {}
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CUcontext popped = nullptr;
    if (pushed_) driver().pop(&popped);
  }

 private:
  bool pushed_;  // if not, the call that follows reports why
};

struct Census {
  ForkWatch watch;
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
};

const Census& census() {
  counters.cuda_initialized = true;
  static const Census result;
  return result;
}

std::size_t to_size(Index count) { return static_cast<std::size_t>(count); }

bool is_finished(cudaError_t status) {
  if (status == cudaErrorNotReady) return false;
  check_cuda(status, "running queued work");
  return true;
}

// The pitched calls take a pitch below 2^31, so runs further apart go one by one.
template <class Single, class Pitched>
void by_runs(const Runs& runs, const Single& single, const Pitched& pitched) {
  if (runs.count > 1 && runs.stride <= std::numeric_limits<int>::max()) {
    check_cuda(pitched(to_size(runs.stride), to_size(runs.bytes), to_size(runs.count)),
               "moving data");
    return;
  }
  for (Index i = 0; i < runs.count; ++i) {
    check_cuda(single(runs.offset + i * runs.stride, to_size(runs.bytes)), "moving data");
  }
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal) : ordinal_(ordinal) {}

  std::string name() override {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, ordinal_), "reading its properties");
    return fmt::format("{}, compute capability {}.{}", properties.name, properties.major,
                       properties.minor);
  }

  Index total_bytes() override { return sizes().total; }
  Index free_bytes() override { return sizes().free; }

  std::byte* allocate(Index bytes) override {
    const Current current(context());
    void* block = nullptr;
    const cudaError_t status = cudaMalloc(&block, to_size(bytes));
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    check_cuda(status, "allocating memory");
    return static_cast<std::byte*>(block);
  }

  void release(std::byte* block) noexcept override {
    const Current current(context_);
    cudaFree(block);
  }

  std::byte* allocate_pinned(Index bytes) override {
    const Current current(context());
    void* block = nullptr;
    check_cuda(cudaHostAlloc(&block, to_size(bytes), cudaHostAllocPortable | cudaHostAllocMapped),
               "pinning host memory");
    return static_cast<std::byte*>(block);
  }

  void release_pinned(std::byte* block) noexcept override {
    const Current current(context_);
    cudaFreeHost(block);
  }

  Stream create_stream() override {
    const Current current(context());
    Stream stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    return stream;
  }

  Event create_event() override {
    const Current current(context());
    Event event = nullptr;
    check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    return event;
  }

  void copy(Stream stream, std::byte* to, const std::byte* from, const Runs& runs) override {
    const Current current(context());
    by_runs(
        runs,
        [&](Index offset, std::size_t bytes) {
          return cudaMemcpyAsync(to + offset, from + offset, bytes, cudaMemcpyDefault, stream);
        },
        [&](std::size_t pitch, std::size_t bytes, std::size_t count) {
          return cudaMemcpy2DAsync(to + runs.offset, pitch, from + runs.offset, pitch, bytes, count,
                                   cudaMemcpyDefault, stream);
        });
  }

  void zero(Stream stream, std::byte* to, const Runs& runs) override {
    const Current current(context());
    by_runs(
        runs,
        [&](Index offset, std::size_t bytes) {
          return cudaMemsetAsync(to + offset, 0, bytes, stream);
        },
        [&](std::size_t pitch, std::size_t bytes, std::size_t count) {
          return cudaMemset2DAsync(to + runs.offset, pitch, 0, bytes, count, stream);
        });
  }

  bool launch(Job& job, Piece& piece) override {
    const Current current(context());
    job.run_on_device(piece);
    return piece.result != nullptr;
  }

  void record(Stream stream, Event event) override {
    const Current current(context());
    check_cuda(cudaEventRecord(event, stream), "ordering work");
  }

  void order_after(Stream stream, Event event) override {
    const Current current(context());
    check_cuda(cudaStreamWaitEvent(stream, event, 0), "ordering work");
  }

  bool is_done(Stream stream) override {
    const Current current(context());
    return is_finished(cudaStreamQuery(stream));
  }

  bool is_done(Event event) override {
    const Current current(context());
    return is_finished(cudaEventQuery(event));
  }

  void wait(Stream stream) override {
    const Current current(context());
    is_finished(cudaStreamSynchronize(stream));
  }

  void wait(Event event) override {
    const Current current(context());
    is_finished(cudaEventSynchronize(event));
  }

  [[nodiscard]] bool runs_kernels() const override { return true; }
  void begin_range(const char* name) override { nvtxRangePushA(name); }
  void end_range() noexcept override { nvtxRangePop(); }

 private:
  struct Sizes {
    Index free;
    Index total;
  };

  Sizes sizes() {
    const Current current(context());
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "reading its free memory");
    return {static_cast<Index>(free), static_cast<Index>(total)};
  }

  CUcontext context() {
    if (watch_.in_forked_child()) throw Error(ErrorCode::ModeUnavailable, why_no_cuda());
    std::call_once(started_, [&] {
      const CUresult status = driver().retain(&context_, ordinal_);
      if (status != CUDA_SUCCESS) {
        raise(ErrorCode::ModeUnavailable, "parallel-gpu cannot run: device {} did not start: {}",
              ordinal_, cudaGetErrorString(static_cast<cudaError_t>(status)));
      }
    });
    return context_;
  }

  int ordinal_;
  ForkWatch watch_;
  std::once_flag started_;
  CUcontext context_ = nullptr;
};

}  // namespace

std::string why_no_cuda() {
  const Census& found = census();
  if (found.status == cudaErrorInsufficientDriver) {
    return fmt::format("parallel-gpu cannot run: no NVIDIA driver for CUDA {} is installed",
                       CUDART_VERSION / 1000);
  }
  if (found.status != cudaSuccess) {
    return fmt::format("parallel-gpu cannot run: {}", cudaGetErrorString(found.status));
  }
  if (found.watch.in_forked_child()) {
    return "parallel-gpu cannot run: this process was forked after its parent had used CUDA, "
           "which does not survive a fork";
  }
  return {};
}

int cuda_device_count() {
  const std::string why = why_no_cuda();
  if (!why.empty()) throw Error(ErrorCode::ModeUnavailable, why);
  return census().count;
}

Device& cuda_device(int ordinal) {
  const int count = cuda_device_count();
  if (ordinal < 0 || ordinal >= count) {
    raise(ErrorCode::InvalidArgument, "there is no device {}; this machine has {}, numbered from 0",
          ordinal, count);
  }
  static auto& devices = *[count] {
    auto* all = new std::deque<CudaDevice>;
    for (int i = 0; i < count; ++i) all->emplace_back(i);
    return all;
  }();
  return devices[static_cast<std::size_t>(ordinal)];
}

}  // namespace trine::detail
