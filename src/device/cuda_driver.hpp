// The functions of the CUDA driver, found at run time so that a program starts without one.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

namespace trine::detail {

// Throws an Error for a cudaError_t or a CUresult that is not success.
void check_cuda(int status, const char* action);

// Converts to a pointer to the driver's function, as that version of CUDA declared it.
struct EntryPoint {
  const char* name;
  unsigned version = 11000;

  template <class Function>
  operator Function*() const {
    void* function = nullptr;
    check_cuda(cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault),
               "loading the driver");
    return reinterpret_cast<Function*>(function);
  }
};

// cudaSetDevice cannot restore a thread that had no device, so contexts are pushed and popped.
struct Driver {
  decltype(&cuDevicePrimaryCtxRetain) retain = EntryPoint{"cuDevicePrimaryCtxRetain"};
  decltype(&cuDevicePrimaryCtxGetState) state = EntryPoint{"cuDevicePrimaryCtxGetState"};
  CUresult (*create)(CUcontext*, unsigned, CUdevice) = EntryPoint{"cuCtxCreate"};
  decltype(&cuCtxDestroy) destroy = EntryPoint{"cuCtxDestroy"};
  decltype(&cuCtxEnablePeerAccess) enable_peer = EntryPoint{"cuCtxEnablePeerAccess"};
  decltype(&cuCtxGetCurrent) current = EntryPoint{"cuCtxGetCurrent"};
  decltype(&cuCtxPushCurrent) push = EntryPoint{"cuCtxPushCurrent"};
  decltype(&cuCtxPopCurrent) pop = EntryPoint{"cuCtxPopCurrent"};
  decltype(&cuLaunchKernelEx) launch = EntryPoint{"cuLaunchKernelEx", 11060};
};

inline const Driver& driver() {
  static const Driver functions;
  return functions;
}

// Makes a context current for a scope.
class Current {
 public:
  explicit Current(CUcontext context) {
    CUcontext old = nullptr;
    driver().current(&old);
    pushed_ = old != context && driver().push(context) == CUDA_SUCCESS;
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CUcontext popped = nullptr;
    if (pushed_) driver().pop(&popped);
  }

 private:
  bool pushed_;  // if that fails, the call that follows reports why
};

// Also permits the calls that would otherwise break a stream capture of the user's, in any thread.
// They concern only Trine's own memory, streams and events, which are never captured.
class CurrentBesideCapture : Current {
 public:
  explicit CurrentBesideCapture(CUcontext context) : Current(context) {
    cudaThreadExchangeStreamCaptureMode(&mode_);
  }
  ~CurrentBesideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace trine::detail
