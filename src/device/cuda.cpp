// A Device as CUDA provides it, and whether it does.
#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>

#include <cstddef>
#include <deque>
#include <limits>
#include <mutex>
#include <set>

#include "device/cuda_driver.hpp"
#include "device/device.hpp"
#include "device/recent_calls.hpp"
#include "runtime/global.hpp"
#include "runtime/message.hpp"
#include "runtime/platform.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {

namespace {

// Empty unless the error is that of a kernel that has crashed.
std::string explain_crash(cudaError_t error) {
  const bool bad_address = error == cudaErrorIllegalAddress ||
                           error == cudaErrorMisalignedAddress ||
                           error == cudaErrorInvalidAddressSpace || error == cudaErrorInvalidPc;
  if (!bad_address && error != cudaErrorLaunchFailure && error != cudaErrorIllegalInstruction &&
      error != cudaErrorAssert && error != cudaErrorHardwareStackError) {
    return {};
  }
  const std::string& calls = calls_under_way_at_crash();
  if (calls.empty()) return ". No call of Trine was under way";
  return fmt::format(
      ". Calls that were under way: {}.{} With TRINE_TRACE=1 each call waits, so that only one is "
      "named",
      calls,
      bad_address ? " The usual cause is a host pointer, View or container that a routine "
                    "has captured or that lies in a plain value; pass the data as whole(x). "
                    "An index out of range, which TRINE_CHECKED finds, is another."
                  : "");
}

}  // namespace

void check_cuda(int status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // the failure is Trine's, so the user must not find it there
  const auto error = static_cast<cudaError_t>(status);
  raise(error == cudaErrorMemoryAllocation ? ErrorCode::OutOfMemory : ErrorCode::Device,
        "the GPU reported an error while {}: {} ({}){}", action, cudaGetErrorString(error),
        cudaGetErrorName(error), explain_crash(error));
}

namespace {

std::string why_not_started(int ordinal, CUresult status) {
  return fmt::format("parallel-gpu cannot run: device {} did not start: {}", ordinal,
                     cudaGetErrorString(static_cast<cudaError_t>(status)));
}

bool is_in_use(int ordinal) {
  unsigned flags = 0;
  int active = 0;
  return driver().state(ordinal, &flags, &active) == CUDA_SUCCESS && active != 0;
}

struct DeviceCount {
  ForkWatch watch;
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
};

const DeviceCount& device_count() {
  counters.cuda_initialized = true;
  static const DeviceCount result;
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

  [[nodiscard]] int ordinal() const override { return ordinal_; }

  std::string name() override {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, ordinal_), "reading its properties");
    return fmt::format("{}, compute capability {}.{}", properties.name, properties.major,
                       properties.minor);
  }

  MemorySizes sizes() override {
    const CurrentBesideCapture current(context());
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "reading its free memory");
    return {static_cast<Index>(free), static_cast<Index>(total)};
  }

  std::byte* allocate(Index bytes) override {
    const CurrentBesideCapture current(context());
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
    const CurrentBesideCapture current(context_);
    cudaFree(block);
  }

  std::byte* allocate_pinned(Index bytes) override {
    const CurrentBesideCapture current(context());
    void* block = nullptr;
    check_cuda(cudaHostAlloc(&block, to_size(bytes), cudaHostAllocPortable | cudaHostAllocMapped),
               "pinning host memory");
    return static_cast<std::byte*>(block);
  }

  void release_pinned(std::byte* block) noexcept override {
    const CurrentBesideCapture current(context_);
    cudaFreeHost(block);
  }

  Stream create_stream() override {
    const CurrentBesideCapture current(context());
    Stream stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    return stream;
  }

  Event create_event() override { return create_event_with(cudaEventDisableTiming); }
  Event create_timing_event() override { return create_event_with(cudaEventDefault); }

  double seconds_between(Event first, Event second) override {
    const CurrentBesideCapture current(context());
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, first, second), "timing a kernel");
    return milliseconds / 1e3;
  }

  unsigned* create_counter() override {
    const CurrentBesideCapture current(context());
    void* word = nullptr;
    check_cuda(cudaMalloc(&word, sizeof(unsigned)), "allocating memory");
    const std::scoped_lock lock(mutex_);
    if (setup_stream_ == nullptr) setup_stream_ = create_stream();
    check_cuda(cudaMemsetAsync(word, 0, sizeof(unsigned), setup_stream_), "moving data");
    reach(setup_stream_, Waiting::Yes);
    return static_cast<unsigned*>(word);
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

  void launch(Job& job, Piece& piece) override {
    const Current current(context());
    job.run_on_device(piece);
  }

  void record(Stream stream, Event event) override {
    const Current current(context());
    check_cuda(cudaEventRecord(event, stream), "ordering work");
  }

  void order_after(Stream stream, Event event) override {
    const Current current(context());
    check_cuda(cudaStreamWaitEvent(stream, event, 0), "ordering work");
  }

  bool reach(Stream stream, Waiting waiting) override {
    const CurrentBesideCapture current(context());
    return is_finished(waiting == Waiting::Yes ? cudaStreamSynchronize(stream)
                                               : cudaStreamQuery(stream));
  }

  bool reach(Event event, Waiting waiting) override {
    const CurrentBesideCapture current(context());
    return is_finished(waiting == Waiting::Yes ? cudaEventSynchronize(event)
                                               : cudaEventQuery(event));
  }

  void enable_peer_access(Device& peer) override {
    if (&peer == this || !peer.runs_kernels()) return;
    const std::scoped_lock lock(mutex_);
    if (!peers_.insert(&peer).second) return;
    const CUcontext other = static_cast<CudaDevice&>(peer).context();
    const CurrentBesideCapture current(context());
    // It fails if the user has enabled it, or if the two cannot; a copy works either way.
    driver().enable_peer(other, 0);
  }

  // An event on the legacy stream also follows the per-thread streams and all other blocking ones.
  void order_after_default_stream(Stream stream) override {
    if (is_capturing(cudaStreamLegacy)) {
      fail(ErrorCode::InvalidArgument,
           "a call on a device_span waits for the default stream, which CUDA forbids while a "
           "blocking stream is being captured");
    }
    const std::scoped_lock lock(mutex_);
    if (default_stream_event_ == nullptr) default_stream_event_ = create_event();
    record(cudaStreamLegacy, default_stream_event_);
    order_after(stream, default_stream_event_);
  }

  bool is_capturing(Stream stream) override {
    const Current current(context());
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const cudaError_t status = cudaStreamIsCapturing(stream, &capture);
    if (status == cudaErrorStreamCaptureImplicit) {
      cudaGetLastError();
      return true;
    }
    check_cuda(status, "examining a stream");
    return capture != cudaStreamCaptureStatusNone;
  }

  [[nodiscard]] bool is_per_thread(Stream stream) const override {
    return stream == cudaStreamPerThread;
  }

  std::string why_unreachable(const void* pointer) override {
    if (pointer == nullptr) return "its pointer is null";
    const CurrentBesideCapture current(context());
    cudaPointerAttributes found{};
    check_cuda(cudaPointerGetAttributes(&found, pointer), "examining a pointer");
    int allowed = found.devicePointer == pointer ? 1 : 0;
    if (found.type == cudaMemoryTypeDevice && found.device != ordinal_) {
      if (allowed != 0) cudaDeviceCanAccessPeer(&allowed, ordinal_, found.device);
      if (allowed != 0) return {};
      return fmt::format("its memory is on device {} and the call runs on device {}", found.device,
                         ordinal_);
    }
    if (found.type == cudaMemoryTypeUnregistered)
      cudaDeviceGetAttribute(&allowed, cudaDevAttrPageableMemoryAccess, ordinal_);
    return allowed != 0 ? "" : "it points to host memory";
  }

  void while_current(FunctionRef<void()> action) override {
    const Current current(context());
    action();
  }

  [[nodiscard]] bool runs_kernels() const override { return true; }
  void begin_range(const char* name) override { nvtxRangePushA(name); }
  void end_range() noexcept override { nvtxRangePop(); }

 private:
  Event create_event_with(unsigned flags) {
    const CurrentBesideCapture current(context());
    Event event = nullptr;
    check_cuda(cudaEventCreateWithFlags(&event, flags), "creating an event");
    return event;
  }

  CUcontext context() {
    if (watch_.in_forked_child()) throw Error(ErrorCode::ModeUnavailable, why_no_cuda());
    std::call_once(started_, [&] {
      const CUresult status = driver().retain(&context_, ordinal_);
      if (status != CUDA_SUCCESS)
        throw Error(ErrorCode::ModeUnavailable, why_not_started(ordinal_, status));
    });
    return context_;
  }

  int ordinal_;
  ForkWatch watch_;
  std::once_flag started_;
  CUcontext context_ = nullptr;

  std::mutex mutex_;  // guards the rest
  Event default_stream_event_ = nullptr;
  Stream setup_stream_ = nullptr;
  std::set<const Device*> peers_;
};

}  // namespace

std::string why_no_cuda() {
  const DeviceCount& found = device_count();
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

std::string why_cannot_launch(Kernel kernel) {
  if (std::string why = why_no_cuda(); !why.empty()) return why;
  const Global<std::set<const void*>> proven;
  if (proven->contains(kernel.address)) return {};
  // A program that goes on to use another device must not be left holding this one.
  const bool is_temporary = device_count().count > 1 && !is_in_use(0);
  CUcontext context = nullptr;
  const CUresult started =
      is_temporary ? driver().create(&context, 0, 0) : driver().retain(&context, 0);
  if (started != CUDA_SUCCESS) return why_not_started(0, started);
  cudaError_t status = cudaSuccess;
  if (kernel.address != nullptr) {
    const CurrentBesideCapture current(context);
    LoadedKernel loaded;
    status = static_cast<cudaError_t>(kernel.load(kernel.address, loaded));
  }
  if (is_temporary) driver().destroy(context);  // which also pops it
  if (status == cudaSuccess) {
    proven->insert(kernel.address);
    return {};
  }
  return fmt::format(
      "parallel-gpu cannot run: device 0 ({}) cannot load this file's kernels: {}; check nvcc's "
      "-arch, and that the driver is as new as nvcc",
      cuda_device(0).name(), cudaGetErrorString(status));
}

int cuda_device_count() {
  const std::string why = why_no_cuda();
  if (!why.empty()) throw Error(ErrorCode::ModeUnavailable, why);
  return device_count().count;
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
