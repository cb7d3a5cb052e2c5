// A user's program. Its answer is wrong if the compiler was allowed to fuse a multiply and an add.
#include <cstdio>
#include <trine/trine.hpp>
#include <vector>

struct CancelsExactly {
  TRINE_HD int operator()(float a, float c) const { return a * a + c == 0 ? 1 : 0; }
};

int main() {
  const std::vector<float> a(100'000, 1 + 0x1p-12F);
  using trine::Mode;
  for (const Mode mode : {Mode::SingleCpu, Mode::ParallelCpu, Mode::ParallelGpu}) {
    std::printf("%s: ", trine::to_string(mode).c_str());
    if (trine::available(mode)) {
      const auto count = trine::sum(mode, CancelsExactly{}, a, -(1 + 0x1p-11F));
      std::puts(count == 100'000 ? "right" : "wrong");
    } else {
      std::printf("unavailable, %s\n", trine::why_unavailable(mode).c_str());
    }
  }
}
