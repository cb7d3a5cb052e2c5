// Trine beside the user's own CUDA code, and work that is only queued.
#include <cuda_runtime.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <thread>
#include <vector>

#include "support/modes.hpp"
#include "support/routines.hpp"

using machine::Cell;
using machine::Mix;
using machine::Traffic;
using trine::Array;
using trine::Executor;
using trine::Index;
using trine::indices;
using trine::out;

namespace {

// A flag in pinned memory that holds kernels back until it is set, or for two seconds at most.
class Gate {
 public:
  struct Waiter {
    const volatile int* flag;

    // 1 if the gate opened in time.
    TRINE_HD Cell operator()(Index /*element*/) const {
#if TRINE_DEVICE_PASS
      for (const long long start = clock64(); *flag == 0 && clock64() - start < 4'000'000'000;) {
      }
#endif
      return static_cast<Cell>(*flag);
    }
  };

  Gate() {
    REQUIRE(cudaMallocHost(&flag_, sizeof(int)) == cudaSuccess);
    *flag_ = 0;
  }
  Gate(const Gate&) = delete;
  ~Gate() { cudaFreeHost(flag_); }

  void open() { *static_cast<volatile int*>(flag_) = 1; }
  [[nodiscard]] Waiter waiter() const { return {flag_}; }

 private:
  int* flag_ = nullptr;
};

__global__ void add_index(Cell* cells) { cells[threadIdx.x] += threadIdx.x; }

// Takes some milliseconds first.
struct Slowly {
  Cell value;
  TRINE_HD Cell operator()(Index /*element*/) const {
#if TRINE_DEVICE_PASS
    for (const long long start = clock64(); clock64() - start < 10'000'000;) {
    }
#endif
    return value;
  }
};

__global__ void fill_slowly(Cell* cells, Cell value) { cells[threadIdx.x] = Slowly{value}(0); }

// The first launch of a kernel loads it, and a first allocation may wait for the device.
void warm_up(const Executor& executor) {
  Gate gate;
  gate.open();
  Array<Cell> a(32);
  Array<Cell> b(32);
  Array<Cell> c(32);
  trine::transform(executor, gate.waiter(), indices(32), out(a));
  trine::transform(executor, Mix{1}, b, out(c));
  CHECK(trine::sum(executor, a) == 32);
  CHECK(a.read()[0] == 1);
}

// Calls a function of the CUDA driver, and returns whether it succeeded.
template <class... Arguments>
bool driver(const char* name, Arguments... arguments) {
  void* entry = nullptr;
  return cudaGetDriverEntryPointByVersion(name, &entry, 11000, cudaEnableDefault) == cudaSuccess &&
         reinterpret_cast<int (*)(Arguments...)>(entry)(arguments...) == 0;
}

}  // namespace

TEST_GPU("the host is free once a call is queued, and two executors overlap") {
  const Executor first{mode};
  const Executor second{mode};
  warm_up(first);
  warm_up(second);
  Gate gate;
  Array<Cell> input(32);
  Array<Cell> held_back(32);
  trine::transform(first, Mix{7}, input, out(input));
  trine::transform(first, gate.waiter(), indices(32), out(held_back));
  CHECK(trine::sum(second, input) == 7 * 32);
  gate.open();
  CHECK(trine::sum(second, held_back) == 32);
}

TEST_GPU("an Array may be dropped while its kernel runs") {
  const Executor first{mode};
  const Executor second{mode};
  warm_up(first);
  warm_up(second);
  Gate gate;
  Array<Cell> kept(32);
  {
    Array<Cell> dropped(32);
    trine::transform(first, gate.waiter(), indices(32), out(dropped));
    trine::transform(first, Mix{0}, dropped, out(kept));
  }
  std::vector<Array<Cell>> fresh;
  std::jthread([&] {
    for (int i = 0; i < 6; ++i) {
      Array<Cell>& each = fresh.emplace_back(32);
      trine::transform(second, Mix{9}, each, out(each));
    }
  }).join();
  gate.open();
  CHECK(kept.to_vector() == std::vector(32, Mix{0}(1)));
  for (const auto& each : fresh) CHECK(each.to_vector() == std::vector<Cell>(32, 9));
}

TEST_GPU("an executor runs on the user's stream, with the user's device memory") {
  cudaStream_t stream = nullptr;
  Cell* cells = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  REQUIRE(cudaMalloc(&cells, 64 * sizeof(Cell) + sizeof(std::uint64_t)) == cudaSuccess);
  auto* total = reinterpret_cast<std::uint64_t*>(cells + 64);
  const Executor mine{mode, {.stream = stream}};
  const Traffic traffic;
  const auto span = trine::device_span(cells, 64);
  Array<Cell> result(64);

  cudaMemsetAsync(cells, 0, 64 * sizeof(Cell), stream);
  trine::transform(mine, Mix{5}, span, out(span));
  add_index<<<1, 64, 0, stream>>>(cells);
  trine::transform(mine, Mix{0}, span, out(result));
  CHECK(trine::sum(mine, span) == 5 * 64 + 2016);
  CHECK(traffic.all() == 0);

  const std::vector<Cell> user(1 << 20, 3);
  trine::sum(mine, user, trine::into(trine::device_span(total, 1)));
  CHECK(trine::sum(mine, trine::device_span(total, 1)) == 3 << 20);
  CHECK_ERROR(InvalidArgument, "device_span", trine::sum(trine::Mode::SingleCpu, span));
  CHECK_ERROR(InvalidArgument, "one device", Executor{mode, {.devices = {0, 0}, .stream = stream}});

  trine::transform(mine, Mix{0}, span, out(result));
  cudaStreamDestroy(stream);
  CHECK(result.read()[63] == Mix{0}(68));
  cudaFree(cells);
}

TEST_GPU("a device_span call waits for the default streams") {
  Cell* cells = nullptr;
  REQUIRE(cudaMalloc(&cells, 64 * sizeof(Cell)) == cudaSuccess);
  Cell value = 0;
  for (const Executor& executor : {Executor{mode}, Executor{mode, {.memory_limit = 1 << 20}}}) {
    for (const cudaStream_t stream : {cudaStream_t{}, cudaStreamPerThread, cudaStreamLegacy}) {
      fill_slowly<<<1, 64, 0, stream>>>(cells, ++value);
      CHECK(trine::sum(executor, trine::device_span(cells, 64)) == 64 * value);
      fill_slowly<<<1, 64, 0, stream>>>(cells, ++value);
      std::vector<Cell> streamed(64);
      trine::transform(executor, Mix{0}, trine::device_span(cells, 64), out(streamed));
      CHECK(streamed[63] == Mix{0}(value));
    }
  }
  cudaFree(cells);
}

TEST_GPU("a device_span must be memory that the device can reach") {
  Cell* pinned = nullptr;
  Cell* managed = nullptr;
  REQUIRE(cudaMallocHost(&pinned, sizeof(Cell)) == cudaSuccess);
  REQUIRE(cudaMallocManaged(&managed, sizeof(Cell)) == cudaSuccess);
  const std::vector<Cell> pageable(1, *pinned = *managed = 7);
  CHECK(trine::sum(mode, trine::device_span(pinned, 1)) == 7);
  CHECK(trine::sum(mode, trine::device_span(managed, 1)) == 7);
  CHECK(trine::sum(mode, trine::device_span(static_cast<Cell*>(nullptr), 0)) == 0);
  CHECK_ERROR(InvalidArgument, "null",
              trine::sum(mode, trine::device_span(static_cast<Cell*>(nullptr), 1)));
  int reaches_pageable = 0;
  cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess, 0);
  if (reaches_pageable != 0) {
    CHECK(trine::sum(mode, trine::device_span(pageable.data(), 1)) == 7);
  } else {
    CHECK_ERROR(InvalidArgument, "host memory",
                trine::sum(mode, trine::device_span(pageable.data(), 1)));
  }
  cudaFree(managed);
  cudaFreeHost(pinned);
}

TEST_GPU("the special stream handles keep the order of calls from several threads") {
  Array<Cell> a(64);
  Cell value = 0;
  for (const cudaStream_t stream : {cudaStreamPerThread, cudaStreamLegacy}) {
    const Executor shared{mode, {.stream = stream}};
    for (int round = 0; round < 6; ++round) {
      std::promise<void> queued;
      std::promise<void> checked;
      const std::jthread writer([&] {
        trine::transform(shared, Slowly{++value}, indices(64), out(a));
        queued.set_value();
        checked.get_future().wait();  // a thread's end may wait for its stream
      });
      queued.get_future().wait();
      if (round % 3 == 1) trine::wait(shared);
      CHECK((round % 3 == 0 ? trine::sum(shared, a) / 64 : a.read()[0]) == value);
      checked.set_value();
    }
  }
}

TEST_GPU("a call during a stream capture works or is refused, and the capture survives") {
  Cell* cells = nullptr;
  REQUIRE(cudaMalloc(&cells, 64 * sizeof(Cell)) == cudaSuccess);
  for (const unsigned flags :
       std::initializer_list<unsigned>{cudaStreamNonBlocking, cudaStreamDefault}) {
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&stream, flags) == cudaSuccess);
    const Executor mine{mode, {.stream = stream}};
    Array<Cell> a(64);
    trine::transform(mine, Mix{2}, a, out(a));
    cudaMemset(cells, 0, 64 * sizeof(Cell));
    cudaDeviceSynchronize();

    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    add_index<<<1, 64, 0, stream>>>(cells);
    CHECK_ERROR(InvalidArgument, "being captured", trine::transform(mine, Mix{1}, a, out(a)));
    CHECK_ERROR(InvalidArgument, "being captured", trine::wait(mine));
    CHECK(trine::sum(Executor{mode}, a) == 128);
    std::jthread([&] { CHECK(trine::sum(mode, std::vector<Cell>(3 << 20, 1)) == 3 << 20); }).join();
    trine::release_cached_memory();
    if (flags == cudaStreamDefault) {
      CHECK_ERROR(InvalidArgument, "being captured",
                  trine::sum(mode, trine::device_span(cells, 64)));
    } else {
      CHECK(trine::sum(mode, trine::device_span(cells, 64)) == 0);
    }
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);

    REQUIRE(cudaGraphInstantiate(&runnable, graph) == cudaSuccess);
    cudaGraphLaunch(runnable, stream);
    CHECK(trine::sum(mine, trine::device_span(cells, 64)) == 2016);
    CHECK(trine::sum(mine, a) == 128);
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
  }
  cudaFree(cells);
}

TEST_GPU("an Array lends its device pointer") {
  Array<Cell> a(std::vector<Cell>(64, 10), "lent");
  {
    const auto lent = a.device_write(mode);
    add_index<<<1, 64, 0, lent.stream()>>>(lent.data());
    CHECK_ERROR(Busy, "lent", trine::sum(mode, a));
  }
  CHECK(trine::sum(Executor{mode}, a) == 640 + 2016);
  Cell last = 0;
  const auto lent = a.device_read(mode);
  CHECK(lent.device() == 0);
  cudaMemcpyAsync(&last, lent.data() + 63, sizeof last, cudaMemcpyDeviceToHost, lent.stream());
  trine::wait(mode);
  CHECK(last == 73);
  CHECK(a.read()[63] == 73);
}

TEST_GPU("an error that the user left unread stays theirs") {
  std::vector<Cell> x(1000);
  std::iota(x.begin(), x.end(), 0);
  CHECK(cudaSetDevice(9999) == cudaErrorInvalidDevice);
  CHECK(trine::sum(mode, x) == 499500);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

TEST_GPU("a call too large for the GPU is refused, and the next works") {
  const Array<Cell> huge(Index{1} << 40, "huge");
  Array<Cell> y(8);
  CHECK_ERROR(OutOfMemory, "huge", trine::transform(mode, Mix{1}, y, trine::whole(huge), out(y)));
  CHECK_ERROR(InvalidArgument, "no device 99", Executor{mode, {.devices = {99}}});
  trine::transform(mode, Mix{1}, y, out(y));
  CHECK(trine::sum(mode, y) == 8);
}

TEST_GPU("the caller's current context is left as it was found") {
  void* context = &context;
  std::jthread([&] {
    CHECK(trine::sum(Executor{mode}, std::vector<Cell>(5, 1)) == 5);
    CHECK(driver("cuCtxGetCurrent", &context));
  }).join();
  CHECK(context == nullptr);
}

// A second context stands for another device.
TEST_GPU("a context of the caller's own stays current") {
  void* own = nullptr;
  void* current = nullptr;
  std::jthread([&] {
    CHECK(driver("cuCtxCreate", &own, 0U, 0));
    CHECK(trine::sum(Executor{mode}, std::vector<Cell>(5, 1)) == 5);
    CHECK(driver("cuCtxGetCurrent", &current));
    CHECK(driver("cuCtxDestroy", own));
  }).join();
  CHECK((own != nullptr && current == own));
}
