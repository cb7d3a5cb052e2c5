#include <complex>
#include <trine/dlpack.hpp>
#include <vector>

#include "support/modes.hpp"
#include "support/stand_in.hpp"

using trine::from_dlpack;
using trine::out;

TEST_MODES("a DLPack tensor is data, with its strides and offset") {
  std::vector<float> x(8, -1);
  std::int64_t shape[] = {2, 3};
  std::int64_t strides[] = {1, 2};
  DLTensor tensor{x.data(), {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, strides, sizeof(float)};
  trine::iota(mode, out(from_dlpack<float, 2>(tensor)));
  CHECK(x == std::vector<float>{-1, 0, 3, 1, 4, 2, 5, -1});
  tensor.strides = nullptr;
  trine::iota(mode, out(from_dlpack<float, 2>(tensor)));
  CHECK(x == std::vector<float>{-1, 0, 1, 2, 3, 4, 5, -1});
}

TEST_CASE("a tensor of another type, rank or device is refused") {
  std::int64_t shape[] = {0};
  DLTensor tensor{nullptr, {kDLCPU, 0}, 1, {kDLFloat, 16, 1}, shape, nullptr, 0};
  CHECK(from_dlpack<const trine::Half, 1>(tensor).size() == 0);
  CHECK_ERROR(InvalidArgument, "holds float16, but bfloat16",
              from_dlpack<trine::BFloat16, 1>(tensor));
  CHECK_ERROR(InvalidArgument, "but uint16", from_dlpack<std::uint16_t, 1>(tensor));
  CHECK_ERROR(InvalidArgument, "but int64", from_dlpack<std::int64_t, 1>(tensor));
  CHECK_ERROR(InvalidArgument, "but bool8", from_dlpack<bool, 1>(tensor));
  CHECK_ERROR(InvalidArgument, "but complex64", from_dlpack<std::complex<float>, 1>(tensor));
  CHECK_ERROR(ShapeMismatch, "has rank 1, but 2", from_dlpack<trine::Half, 2>(tensor));
  tensor.device.device_type = kDLROCM;
  CHECK_ERROR(InvalidArgument, "neither the CPU nor CUDA", from_dlpack<trine::Half, 1>(tensor));
  tensor.dtype.lanes = 4;
  CHECK_ERROR(InvalidArgument, "holds 4 x float16", from_dlpack<trine::Half, 1>(tensor));
}

TEST_MODES("an exported Array is busy until the tensor is deleted, and may die first") {
  for (const trine::Executor& where : {trine::Executor(mode), support::gpu_or_stand_in(mode)}) {
    trine::Array<float, 2> array(2, 3);
    DLManagedTensor* tensor = trine::to_dlpack(where, array);
    CHECK(tensor->dl_tensor.device.device_type ==
          (where.mode() == trine::Mode::ParallelGpu ? kDLCUDA : kDLCPU));
    trine::iota(where, out(trine::transposed(from_dlpack<float, 2>(tensor->dl_tensor))));
    CHECK_ERROR(Busy, "view", array.read());
    tensor->deleter(tensor);
    CHECK(array.to_vector() == std::vector<float>{0, 2, 4, 1, 3, 5});

    tensor = trine::to_dlpack(where, array);
    array = {};
    CHECK(trine::sum(where, from_dlpack<const float, 2>(tensor->dl_tensor)) == 15);
    tensor->deleter(tensor);
  }
}
