#include "math/c_library.hpp"

namespace math_bench {

template <class T>
void glibc(const Call<T>& call) {
  one_at_a_time(call);
}

template void glibc(const Call<float>&);
template void glibc(const Call<double>&);

}  // namespace math_bench
