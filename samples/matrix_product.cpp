// Multiplies two matrices tile by tile, and checks the product against a plain loop.
#include "matrix_product.hpp"

#include <cmath>
#include <cstdio>
#include <vector>

#include "options.hpp"

namespace {

bool multiply(const sample::Options& options) {
  const trine::Index n = options.count<int>("--size", 500);
  std::vector<float> a(n * n), b(n * n), c(n * n);
  for (trine::Index i = 0; i < n * n; ++i) {
    a[i] = static_cast<float>(i % 23 - 11) / 7;
    b[i] = static_cast<float>(i % 19 - 9) / 3;
  }

  trine::for_each_block(options.mode(), sample::TiledProduct{},
                        trine::whole(trine::shaped(a, n, n)), trine::whole(trine::shaped(b, n, n)),
                        trine::out(trine::shaped(c, n, n)));

  // About 10,000 entries, each of which must match exactly.
  trine::Index checked = 0;
  for (trine::Index entry = n * n - 1; entry >= 0; entry -= n * n / 10'007 + 1, ++checked) {
    float sum = 0;
    for (trine::Index k = 0; k < n; ++k) {
      sum = std::fma(a[entry / n * n + k], b[k * n + entry % n], sum);
    }
    if (c[entry] != sum) return false;
  }
  std::printf("%lld entries match a plain loop exactly\n", static_cast<long long>(checked));
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--size N]", multiply);
}
