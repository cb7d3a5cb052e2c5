// Hand-written loops and kernels over strided data, whose strides are constants where they can be.
#pragma once

#include <cstdint>

namespace peers {

struct Particle {
  float x, y, z, mass;
};

// Each fills an n by n matrix y, and waits.
struct Loops {
  void (*every_other)(const float* x, float* y, std::int64_t n);
  void (*masses)(const Particle* x, float* y, std::int64_t n);
  void (*add_row)(const float* x, const float* row, float* y, std::int64_t n);
  void (*pitched)(const float* x, std::int64_t pitch, float* y, std::int64_t n);
  // On the GPU this is a dense copy.
  void (*transpose)(const float* x, float* y, std::int64_t n);
};

Loops on_one_core();
Loops on_all_cores();
Loops in_cuda();

}  // namespace peers
