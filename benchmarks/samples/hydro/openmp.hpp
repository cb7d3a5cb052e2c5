// The Machine of step.hpp on OpenMP.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>

#include "step.hpp"

namespace peers {

struct OpenMp {
  static void* allocate(std::size_t bytes) {
    void* block = std::malloc(bytes);
    if (block == nullptr) throw std::bad_alloc();
    return block;
  }
  static void release(void* block, std::size_t /*bytes*/) { std::free(block); }
  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
  static void wait() {}

  static void each(int count, auto routine, auto... arguments) {
    if (count == 1) return routine(arguments[0]...);
#pragma omp parallel
    each_of_share(count, routine, arguments...);
  }

  static void least(int count, double* target, auto routine, auto... arguments) {
    double result = *target;
#pragma omp parallel for simd schedule(static) reduction(min : result)
    for (int i = 0; i < count; ++i) result = hydro::lesser(result, routine(arguments[i]...));
    *target = result;
  }

 private:
  // Each thread has the pointers as parameters, so they stay in registers.
  static void each_of_share(int count, auto routine, auto... arguments) {
#pragma omp for simd schedule(static) nowait
    for (int i = 0; i < count; ++i) routine(arguments[i]...);
  }
};

}  // namespace peers
