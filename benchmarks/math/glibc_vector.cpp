// At -Ofast, where g++ calls glibc's vector math, which promises 4 ULP.
#include "math/c_library.hpp"

// Under -std=c++20 these are no built-ins, so g++ would take them to have effects, and stay scalar.
extern "C" [[gnu::const]] float exp10f(float) noexcept;
extern "C" [[gnu::const]] double exp10(double) noexcept;

namespace math_bench {

template <class T>
void glibc_vector(const Call<T>& call) {
  dispatch(call.function, [x = call.x, y = call.y, out = call.out, count = call.count](auto f) {
    for (std::int64_t i = 0; i < count; ++i) out[i] = f(x[i], y[i]);
  });
}

template void glibc_vector(const Call<float>&);
template void glibc_vector(const Call<double>&);

}  // namespace math_bench
