// Level for any array that speaks DLPack, where the array is and with its own strides.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <trine/dlpack.hpp>
#include <utility>

namespace nb = nanobind;

namespace {

struct Level {
  template <class T>
  TRINE_HD T operator()(T x) const {
    namespace m = trine::math;
    return m::isnan(x) ? T{0} : m::log10(m::sqrt(m::abs(x)));
  }
};

constexpr int rank = 4;

// An array as a DLTensor of one rank, which it reaches by axes of extent 1 at the front.
class Tensor {
 public:
  template <class Array>
  explicit Tensor(const Array& array) {
    const auto own_rank = static_cast<int>(array.ndim());
    if (own_rank > rank) throw nb::value_error("level takes arrays of up to 4 axes");
    extents_.fill(1);
    for (int axis = 0; axis < own_rank; ++axis) {
      extents_[rank - own_rank + axis] = array.shape_ptr()[axis];
      // CuPy divides a negative stride by the item size as if unsigned. In bytes it is right again.
      const auto bytes = static_cast<std::uint64_t>(array.stride_ptr()[axis]) * array.itemsize();
      strides_[rank - own_rank + axis] =
          static_cast<std::int64_t>(bytes) / static_cast<std::int64_t>(array.itemsize());
    }
    const nb::dlpack::dtype type = array.dtype();
    tensor_ = {const_cast<void*>(static_cast<const void*>(array.data())),
               {static_cast<DLDeviceType>(array.device_type()), array.device_id()},
               rank,
               {type.code, type.bits, type.lanes},
               extents_.data(),
               strides_.data(),
               0};
  }
  Tensor(const Tensor&) = delete;
  Tensor& operator=(const Tensor&) = delete;
  ~Tensor() = default;

  template <class T>
  [[nodiscard]] auto as() const {
    return trine::from_dlpack<T, rank>(tensor_);
  }

 private:
  std::array<std::int64_t, rank> extents_{};
  std::array<std::int64_t, rank> strides_{};
  DLTensor tensor_{};
};

// An executor is dearer to make than a call, so each stream keeps its own.
trine::Executor executor_for(int device, std::uintptr_t stream) {
  static std::mutex mutex;
  static std::map<std::pair<int, std::uintptr_t>, trine::Executor> executors;
  const std::scoped_lock lock(mutex);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python hands a stream over as an integer
  const trine::ExecutorOptions options{.devices = {device},
                                       .stream = reinterpret_cast<CUstream_st*>(stream)};
  return executors.try_emplace({device, stream}, trine::Mode::ParallelGpu, options).first->second;
}

void level(const nb::ndarray<nb::ro>& x, const nb::ndarray<>& y, std::uintptr_t stream) {
  const nb::gil_scoped_release unlocked;
  const Tensor input(x);
  const Tensor output(y);
  const trine::Executor where = x.device_type() == nb::device::cuda::value
                                    ? executor_for(x.device_id(), stream)
                                    : trine::Executor(trine::Mode::ParallelCpu);
  if (x.dtype() == nb::dtype<double>()) {
    trine::transform(where, Level{}, input.as<const double>(), trine::out(output.as<double>()));
  } else {
    trine::transform(where, Level{}, input.as<const float>(), trine::out(output.as<float>()));
  }
}

}  // namespace

NB_MODULE(_native, module) {
  const nb::exception<trine::Error> error(module, "Error", PyExc_RuntimeError);
  module.def("level", &level, nb::arg("x").noconvert(), nb::arg("y").noconvert(),
             nb::arg("stream"));
}
