// Trine with DLPack, by which NumPy, PyTorch, CuPy and others share their arrays. It needs
// <dlpack/dlpack.h>, version 0.6 or later.
#pragma once

#include <dlpack/dlpack.h>

#include <trine/core/hide_macros.inc>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <trine/data/tensor.hpp>
#include <trine/trine.hpp>

namespace trine {
namespace detail {

template <class T>
consteval TensorType tensor_type() {
  using Code = TensorType::Code;
  constexpr int bits = 8 * sizeof(T);
  static_assert(
      Number<T> || ComplexNumber<T> || std::is_same_v<T, bool>,
      "Trine: a DLPack tensor holds integers, floating-point or complex numbers, or bool");
  if constexpr (std::is_same_v<T, bool>) {
    return {Code::Bool, bits};
  } else if constexpr (Integer<T>) {
    return {NumberTraits<T>::is_signed ? Code::Int : Code::UInt, bits};
  } else if constexpr (Floating<T>) {
    return {NumberTraits<T>::digits == 8 ? Code::BFloat : Code::Float, bits};
  } else {
    return {Code::Complex, bits};
  }
}

// Keeps an Array's elements where the tensor says that they are.
template <class Holder, int Rank>
struct ExportedTensor {
  Holder holder;
  std::int64_t extents[Rank] = {};
  std::int64_t strides[Rank] = {};
  DLManagedTensor managed{};
};

template <class T, int Rank, class Holder>
DLManagedTensor* export_tensor(Holder holder, const Shape& shape, DLDevice device) {
  using Exported = ExportedTensor<Holder, Rank>;
  constexpr TensorType type = detail::tensor_type<T>();
  auto* exported = new Exported{std::move(holder)};
  for (Index axis = Rank - 1, stride = 1; axis >= 0; stride *= shape.extents[axis--]) {
    exported->extents[axis] = shape.extents[axis];
    exported->strides[axis] = stride;
  }
  exported->managed = {
      {exported->holder.data(),
       device,
       Rank,
       {static_cast<std::uint8_t>(type.code), static_cast<std::uint8_t>(type.bits), 1},
       exported->extents,
       exported->strides,
       0},
      exported,
      [](DLManagedTensor* self) { delete static_cast<Exported*>(self->manager_ctx); }};
  return std::addressof(exported->managed);
}

}  // namespace detail

// The tensor's elements as data, without a copy. Throws unless it has this type and rank, and is in
// the memory of the host or of a CUDA device.
template <class T, int Rank>
auto from_dlpack(const DLTensor& tensor) {
  using Code = detail::TensorType::Code;
  const detail::Tensor plain{
      static_cast<std::byte*>(tensor.data) + tensor.byte_offset,
      static_cast<int>(tensor.device.device_type),
      {static_cast<Code>(tensor.dtype.code), tensor.dtype.bits, tensor.dtype.lanes},
      tensor.ndim,
      tensor.shape,
      tensor.strides};
  return detail::strided_part<T, Rank>(
      detail::tensor_region(plain, detail::tensor_type<std::remove_const_t<T>>(), Rank,
                            detail::element_type<T>, alignof(T)));
}

// The Array as a tensor: on the first device of a ParallelGpu `where`, and otherwise on the host.
// Its contents are ready when this returns. Until the tensor's deleter is called, the elements stay
// alive, and the Array is busy as it is under `write`.
template <class T, int Rank>
[[nodiscard]] DLManagedTensor* to_dlpack(Where where, Array<T, Rank>& array) {
  if (where.mode() != Mode::ParallelGpu)
    return detail::export_tensor<T, Rank>(array.write(), array.shape(), {kDLCPU, 0});
  DevicePointer<T> pointer = array.device_write(where);
  trine::wait(where);
  const DLDevice device{kDLCUDA, pointer.device()};
  return detail::export_tensor<T, Rank>(std::move(pointer), array.shape(), device);
}

}  // namespace trine

#include <trine/core/restore_macros.inc>
