// MinGW-w64's fma and fmaf round more than once, and code for the baseline target calls them. The
// linker meets Trine before MinGW's library, and so takes these.
#include "math/software_fma.hpp"

namespace {

__attribute__((target("fma"))) float hardware_fma(float a, float b, float c) {
  return __builtin_fmaf(a, b, c);
}

__attribute__((target("fma"))) double hardware_fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}

template <class T>
T fused(T a, T b, T c) {
  return __builtin_cpu_supports("fma") ? hardware_fma(a, b, c)
                                       : trine::detail::software_fma(a, b, c);
}

}  // namespace

extern "C" float fmaf(float a, float b, float c) noexcept { return fused(a, b, c); }
extern "C" double fma(double a, double b, double c) noexcept { return fused(a, b, c); }
