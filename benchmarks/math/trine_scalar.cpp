#include "math/trine_library.hpp"

namespace math_bench {

template <class T>
void trine_scalar(const Call<T>& call) {
  one_at_a_time(call);
}

template void trine_scalar(const Call<float>&);
template void trine_scalar(const Call<double>&);

}  // namespace math_bench
