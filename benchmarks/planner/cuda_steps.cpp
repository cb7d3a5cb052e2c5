#include <thrust/device_vector.h>
#include <thrust/fill.h>

#include <algorithm>
#include <cuda/atomic>
#include <stdexcept>
#include <utility>

#include "step_peers.hpp"

namespace peers {
namespace {

constexpr int threads = 256;

template <class T>
using Vector = thrust::device_vector<T>;

template <class T>
T* raw(Vector<T>& vector) {
  return vector.data().get();
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

class StreamSteps : public Steps {
 public:
  StreamSteps() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  ~StreamSteps() override {
    if (graph_ != nullptr) cudaGraphExecDestroy(graph_);
    cudaStreamDestroy(stream_);
  }

  void launch_each() final {
    queue(stream_);
    check(cudaStreamSynchronize(stream_));
  }

  void launch_graph() final {
    if (graph_ == nullptr) {
      cudaGraph_t captured = nullptr;
      check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal));
      queue(stream_);
      check(cudaStreamEndCapture(stream_, &captured));
      check(cudaGraphInstantiate(&graph_, captured));
      check(cudaGraphDestroy(captured));
    }
    check(cudaGraphLaunch(graph_, stream_));
    check(cudaStreamSynchronize(stream_));
  }

 private:
  virtual void queue(cudaStream_t stream) = 0;

  cudaStream_t stream_ = nullptr;
  cudaGraphExec_t graph_ = nullptr;
};

template <class... Terms>
__global__ void add(int size, double* __restrict__ total, const Terms* __restrict__... terms) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < size) total[i] += (... + terms[i]);
}

template <int Terms>
class Additions final : public StreamSteps {
 public:
  Additions(int size, int calls) : size_(size), calls_(calls), total_(size) {
    for (Vector<double>& term : terms_) term.assign(size, 1);
  }

  void restart() override {
    thrust::fill(total_.begin(), total_.end(), 0);
    check(cudaDeviceSynchronize());
  }

  double result() override { return total_.back(); }

 private:
  void queue(cudaStream_t stream) override {
    queue_all(stream, std::make_integer_sequence<int, Terms>{});
  }

  template <int... K>
  void queue_all(cudaStream_t stream, std::integer_sequence<int, K...> /*each*/) {
    const int blocks = (size_ + threads - 1) / threads;
    for (int call = 0; call < calls_; ++call)
      add<<<blocks, threads, 0, stream>>>(size_, raw(total_), raw(terms_[K])...);
  }

  int size_;
  int calls_;
  Vector<double> total_;
  Vector<double> terms_[Terms];
};

// Valid in the first thread.
__device__ double block_sum(double value) {
  __shared__ double of_warps[threads / 32];
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return 0;
  value = of_warps[threadIdx.x % (threads / 32)];
  for (int step = threads / 64; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
  return value;
}

struct GridSum {
  double* partials;
  unsigned* arrivals;
  double* total;

  __device__ void add(double value) const {
    value = block_sum(value);
    bool last = false;
    if (threadIdx.x == 0) {
      partials[blockIdx.x] = value;
      cuda::atomic_ref<unsigned, cuda::thread_scope_device> count(*arrivals);
      last = count.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
    }
    if (__syncthreads_or(last) == 0) return;
    value = 0;
    for (unsigned k = threadIdx.x; k < gridDim.x; k += threads) value += partials[k];
    value = block_sum(value);
    if (threadIdx.x == 0) {
      *total = value;
      *arrivals = 0;
    }
  }
};

__device__ double ratio(const double* above, const double* below) {
  return *below == 0 ? 0 : *above / *below;
}

__global__ void multiply(int size, const double* __restrict__ values,
                         const std::int64_t* __restrict__ columns,
                         const std::int64_t* __restrict__ offsets, const double* __restrict__ p,
                         double* __restrict__ q, GridSum pq) {
  double own = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < size; i += gridDim.x * threads) {
    double product = 0;
    for (auto k = offsets[i]; k < offsets[i + 1]; ++k) product += values[k] * p[columns[k]];
    q[i] = product;
    own += p[i] * product;
  }
  pq.add(own);
}

__global__ void advance(int size, const double* rr, const double* pq, const double* __restrict__ p,
                        const double* __restrict__ q, double* __restrict__ x,
                        double* __restrict__ r, GridSum next_rr) {
  const double alpha = ratio(rr, pq);
  double own = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < size; i += gridDim.x * threads) {
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    own += r[i] * r[i];
  }
  next_rr.add(own);
}

__global__ void turn(int size, const double* next_rr, const double* rr,
                     const double* __restrict__ r, double* __restrict__ p) {
  const double beta = ratio(next_rr, rr);
  for (int i = blockIdx.x * threads + threadIdx.x; i < size; i += gridDim.x * threads)
    p[i] = r[i] + beta * p[i];
}

// As many as the card holds at once, at most.
template <class Kernel>
int blocks_for(Kernel kernel, int size) {
  int processors = 0;
  int each = 0;
  check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0));
  return std::min((size + threads - 1) / threads, processors * each);
}

class ConjugateGradient final : public StreamSteps {
 public:
  ConjugateGradient(std::span<const double> values, std::span<const std::int64_t> columns,
                    std::span<const std::int64_t> offsets, int steps)
      : size_(static_cast<int>(offsets.size()) - 1),
        steps_(steps),
        values_(values.data(), values.data() + values.size()),
        columns_(columns.data(), columns.data() + columns.size()),
        offsets_(offsets.data(), offsets.data() + offsets.size()) {}

  void restart() override {
    x_.assign(size_, 0);
    r_.assign(size_, 1);
    p_.assign(size_, 1);
    rr_[0] = size_;
    check(cudaDeviceSynchronize());
  }

  double result() override { return rr_[steps_ % 2]; }

 private:
  void queue(cudaStream_t stream) override {
    const auto sum_into = [&](double* total) {
      return GridSum{raw(partials_), raw(arrivals_), total};
    };
    for (int step = 0; step < steps_; ++step) {
      double* rr = raw(rr_) + step % 2;
      double* next_rr = raw(rr_) + (step + 1) % 2;
      multiply<<<multiply_blocks_, threads, 0, stream>>>(
          size_, raw(values_), raw(columns_), raw(offsets_), raw(p_), raw(q_), sum_into(raw(pq_)));
      advance<<<advance_blocks_, threads, 0, stream>>>(size_, rr, raw(pq_), raw(p_), raw(q_),
                                                       raw(x_), raw(r_), sum_into(next_rr));
      turn<<<turn_blocks_, threads, 0, stream>>>(size_, next_rr, rr, raw(r_), raw(p_));
    }
  }

  int size_;
  int steps_;
  int multiply_blocks_ = blocks_for(multiply, size_);
  int advance_blocks_ = blocks_for(advance, size_);
  int turn_blocks_ = blocks_for(turn, size_);
  Vector<double> values_;
  Vector<std::int64_t> columns_;
  Vector<std::int64_t> offsets_;
  Vector<double> x_ = Vector<double>(size_);
  Vector<double> r_ = Vector<double>(size_);
  Vector<double> p_ = Vector<double>(size_);
  Vector<double> q_ = Vector<double>(size_);
  Vector<double> rr_ = Vector<double>(2);
  Vector<double> pq_ = Vector<double>(1);
  Vector<double> partials_ = Vector<double>(std::max(multiply_blocks_, advance_blocks_));
  Vector<unsigned> arrivals_ = Vector<unsigned>(1);
};

}  // namespace

std::unique_ptr<Steps> additions(int arrays, int size, int calls) {
  if (arrays == 2) return std::make_unique<Additions<1>>(size, calls);
  if (arrays == 14) return std::make_unique<Additions<13>>(size, calls);
  throw std::invalid_argument("additions are built for 2 and 14 arrays");
}

std::unique_ptr<Steps> conjugate_gradient(std::span<const double> values,
                                          std::span<const std::int64_t> columns,
                                          std::span<const std::int64_t> offsets, int steps) {
  return std::make_unique<ConjugateGradient>(values, columns, offsets, steps);
}

}  // namespace peers
