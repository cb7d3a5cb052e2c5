#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <cub/device/device_reduce.cuh>
#include <stdexcept>

#include "data.hpp"
#include "peers.hpp"

namespace peers {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Tells Thrust that the function ignores its arguments' addresses, which allows its fastest
// kernels.
template <class Function>
auto by_value(Function function) {
  return cuda::proclaim_copyable_arguments(function);
}

template <class T>
struct Scale {
  __device__ T operator()(T c) const { return s * c; }
  __device__ T operator()(T b, T c) const { return b + s * c; }
  T s;
};

template <class T>
struct Level {
  __device__ T operator()(T x) const { return isnan(x) ? T{0} : log10(sqrt(abs(x))); }
};

template <class T>
struct Product {
  __host__ __device__ T operator()(int i) const { return a[i] * b[i]; }
  const T *a, *b;
};

__device__ float stored;
__global__ void store(float value) { stored = value; }

}  // namespace

template <class T>
struct Device<T>::State {
  // CUB stores the result straight into pinned host memory.
  template <class Input>
  T sum(Input input) {
    const auto count = static_cast<int>(a.size());
    std::size_t bytes = 0;
    check(cub::DeviceReduce::Sum(nullptr, bytes, input, result, count));
    if (scratch.size() < bytes) scratch.resize(bytes);
    check(cub::DeviceReduce::Sum(scratch.data().get(), bytes, input, result, count));
    check(cudaStreamSynchronize(nullptr));
    return *result;
  }

  thrust::device_vector<T> a, b, c;
  thrust::device_vector<char> scratch;
  T s;
  T* result;
};

template <class T>
Device<T>::Device(std::size_t size, T s) : state_(std::make_unique<State>()) {
  for (auto* array : {&state_->a, &state_->b, &state_->c}) {
    array->resize(size);
    thrust::tabulate(array->begin(), array->end(), Ramp<T>{});
  }
  state_->s = s;
  check(cudaMallocHost(&state_->result, sizeof(T)));
}

template <class T>
Device<T>::~Device() {
  cudaFreeHost(state_->result);
}

template <class T>
void Device<T>::copy() {
  thrust::copy(state_->a.begin(), state_->a.end(), state_->c.begin());
}

template <class T>
void Device<T>::device_copy() {
  State& d = *state_;
  check(cudaMemcpyAsync(d.b.data().get(), d.a.data().get(), d.a.size() * sizeof(T),
                        cudaMemcpyDeviceToDevice));
  check(cudaStreamSynchronize(nullptr));
}

template <class T>
void Device<T>::mul() {
  State& d = *state_;
  thrust::transform(d.c.begin(), d.c.end(), d.b.begin(), by_value(Scale<T>{d.s}));
}

template <class T>
void Device<T>::add() {
  State& d = *state_;
  thrust::transform(d.a.begin(), d.a.end(), d.b.begin(), d.c.begin(), cuda::std::plus<T>{});
}

template <class T>
void Device<T>::triad() {
  State& d = *state_;
  thrust::transform(d.b.begin(), d.b.end(), d.c.begin(), d.a.begin(), by_value(Scale<T>{d.s}));
}

template <class T>
void Device<T>::level() {
  State& d = *state_;
  thrust::transform(d.a.begin(), d.a.end(), d.b.begin(), by_value(Level<T>{}));
}

template <class T>
T Device<T>::dot() {
  const Product<T> product{state_->a.data().get(), state_->b.data().get()};
  return state_->sum(thrust::make_transform_iterator(thrust::counting_iterator(0), product));
}

template <class T>
T Device<T>::sum() {
  return state_->sum(state_->a.data().get());
}

template class Device<float>;
template class Device<double>;

void raw_launch_and_wait() {
  store<<<1, 1>>>(1);
  check(cudaStreamSynchronize(nullptr));
}

}  // namespace peers
