// The sample's step by hand, on the same layout: z, velocity, y, x.
#pragma once

#include <cstdint>

#if defined(__CUDACC__)
#define PEER_FUNCTION __device__ __forceinline__
#define PEER_UNROLL _Pragma("unroll")
#else
#define PEER_FUNCTION [[gnu::always_inline]] inline
#define PEER_UNROLL _Pragma("GCC unroll 19")
#endif

namespace peers {

void step_in_openmp(const float* old, float* next, int size, float rate, bool parallel);
// Takes turns with the two, `steps` times, and waits.
void steps_in_cuda(float* old, float* next, int size, float rate, int steps);

// The offsets of the cell before, the cell itself and the cell after, on one axis.
struct Neighbours {
  std::int64_t at[3];
};

PEER_FUNCTION Neighbours periodic(int index, int size, std::int64_t stride) {
  return {{(index == 0 ? size - 1 : index - 1) * stride, index * stride,
           (index == size - 1 ? 0 : index + 1) * stride}};
}

PEER_FUNCTION float times(int sign, float value) {
  return sign == 0 ? -0.0F : (sign > 0 ? value : -value);
}

PEER_FUNCTION void update(const float* __restrict old, float* __restrict next, std::int64_t layer,
                          float rate, const Neighbours& z, const Neighbours& y,
                          const Neighbours& x) {
  constexpr int cz[] = {-1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
  constexpr int cy[] = {-1, 0, 0, 0, 1, -1, -1, -1, 0, 0, 0, 1, 1, 1, -1, 0, 0, 0, 1};
  constexpr int cx[] = {0, -1, 0, 1, 0, -1, 0, 1, -1, 0, 1, -1, 0, 1, 0, -1, 0, 1, 0};
  constexpr float weights[] = {1.0F / 3, 1.0F / 18, 1.0F / 36};
  float f[19];
  float density = -0.0F, uz = -0.0F, uy = -0.0F, ux = -0.0F;
  PEER_UNROLL
  for (int q = 0; q < 19; ++q) {
    f[q] = old[z.at[1 - cz[q]] + q * layer + y.at[1 - cy[q]] + x.at[1 - cx[q]]];
    density += f[q];
    uz += times(cz[q], f[q]);
    uy += times(cy[q], f[q]);
    ux += times(cx[q], f[q]);
  }
  const float volume = 1 / density;
  uz *= volume, uy *= volume, ux *= volume;
  const float at_rest = 1 - 1.5F * (uz * uz + uy * uy + ux * ux);
  PEER_UNROLL
  for (int q = 0; q < 19; ++q) {
    const float along = times(cz[q], uz) + times(cy[q], uy) + times(cx[q], ux);
    const float weight = weights[cz[q] * cz[q] + cy[q] * cy[q] + cx[q] * cx[q]];
    const float equilibrium = weight * density * (at_rest + along * (3 + 4.5F * along));
    next[z.at[1] + q * layer + y.at[1] + x.at[1]] = f[q] + rate * (equilibrium - f[q]);
  }
}

}  // namespace peers
