#pragma once

#include <cstdint>

#if defined(__CUDACC__)
#define PEERS_HD __host__ __device__
#else
#define PEERS_HD
#endif

namespace peers {

// The input of both sides: ordinary values of either sign, none of them zero.
template <class T>
struct Ramp {
  PEERS_HD T operator()(std::int64_t i) const { return static_cast<T>(i % 1000) - T{499.5}; }
};

}  // namespace peers
