#include <algorithm>
#include <array>

#include <trine/data/part.hpp>
#include <trine/data/tensor.hpp>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

// DLPack's numbers.
constexpr int cpu = 1;
constexpr int cuda = 2;
constexpr int cuda_pinned = 3;
constexpr int cuda_managed = 13;

// As NumPy names it.
std::string name_of(const TensorType& type) {
  constexpr std::array names{"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const auto code = static_cast<std::size_t>(type.code);
  const std::string name = code < names.size()
                               ? fmt::format("{}{}", names[code], type.bits)
                               : fmt::format("the type code {} with {} bits", code, type.bits);
  return type.lanes == 1 ? name : fmt::format("{} x {}", type.lanes, name);
}

}  // namespace

Region tensor_region(const Tensor& tensor, const TensorType& wanted, int rank,
                     const ElementType& element, Index alignment) {
  if (tensor.type != wanted) {
    raise(ErrorCode::InvalidArgument, "from_dlpack: the tensor holds {}, but {} was asked for",
          name_of(tensor.type), name_of(wanted));
  }
  if (tensor.rank != rank) {
    raise(ErrorCode::ShapeMismatch, "from_dlpack: the tensor has rank {}, but {} was asked for",
          tensor.rank, rank);
  }
  const int device = tensor.device_type;
  if (device != cpu && device != cuda && device != cuda_pinned && device != cuda_managed) {
    raise(ErrorCode::InvalidArgument,
          "from_dlpack: the tensor's device type is {}, which is neither the CPU nor CUDA", device);
  }
  if (tensor.extents == nullptr)
    fail(ErrorCode::InvalidArgument, "from_dlpack: the tensor's shape is a null pointer");
  const auto bytes = static_cast<Index>(element.bytes);
  UserMemory memory{"from_dlpack", tensor.first, &element, alignment, {}, {}, bytes};
  memory.shape.rank = rank;
  std::copy_n(tensor.extents, rank, memory.shape.extents);
  check_shape(memory.subject, memory.shape, bytes);
  const Layout row_major(1, memory.shape.extents, rank);
  for (int axis = 0; axis < rank; ++axis) {
    memory.strides[axis] =
        tensor.strides != nullptr ? tensor.strides[axis] : row_major.axes[axis].stride;
  }
  Region region = strided_region(memory);
  region.on_device = device == cuda;
  region.may_be_on_device = device == cuda_managed;
  return region;
}

}  // namespace trine::detail
