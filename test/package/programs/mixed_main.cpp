#include <cstdio>
#include <vector>

#include "mixed.hpp"

int main() {
  using trine::Mode;
  for (const auto halve : {halve_in_host_file, halve_in_nvcc_file}) {
    for (const Mode mode : {Mode::SingleCpu, Mode::ParallelCpu, Mode::ParallelGpu}) {
      std::printf("%s %s: ", halve == halve_in_host_file ? "host" : "nvcc",
                  trine::to_string(mode).c_str());
      trine::Array<float> x(std::vector<float>(100'000, 4));
      try {
        const float first = halve(mode, x);
        std::printf("%.0f %.0f\n", first, halve_in_host_file(Mode::SingleCpu, x));
      } catch (const trine::Error& error) {
        std::puts(error.what());
      }
    }
  }
}
