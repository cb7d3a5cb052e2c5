#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include "math/c_library.hpp"

namespace math_bench {

template <class T>
void thrust_cuda(const Call<T>& call) {
  dispatch(call.function, [&]<class F>(F f) {
    if constexpr (F::arity == 1) {
      thrust::transform(thrust::device, call.x, call.x + call.count, call.out, f);
    } else {
      thrust::transform(thrust::device, call.x, call.x + call.count, call.y, call.out, f);
    }
  });
}

template void thrust_cuda(const Call<float>&);
template void thrust_cuda(const Call<double>&);

}  // namespace math_bench
