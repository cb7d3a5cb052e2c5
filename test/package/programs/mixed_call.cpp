#include "mixed.hpp"

#if TRINE_NVCC
#define HALVE halve_in_nvcc_file
#else
#define HALVE halve_in_host_file
#endif

float HALVE(trine::Mode mode, trine::Array<float>& x) {
  return trine::sum(mode, Halve{}, trine::inout(x));
}
