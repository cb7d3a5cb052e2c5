// One call, built once by nvcc and once by the host compiler, for one program.
#pragma once

#include <trine/trine.hpp>

struct Halve {
  TRINE_HD float operator()(float& x) const { return x *= 0.5F; }
};

// Each halves `x` and returns its new sum.
float halve_in_host_file(trine::Mode mode, trine::Array<float>& x);
float halve_in_nvcc_file(trine::Mode mode, trine::Array<float>& x);
