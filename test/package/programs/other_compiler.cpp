// Reaches each template that the library holds compiled. Two compilers must agree on their symbols.
#include <cstdint>
#include <trine/sort.hpp>
#include <vector>

namespace {

template <class T>
bool gives_known_results() {
  constexpr trine::Mode mode = trine::Mode::ParallelCpu;
  std::vector<T> x(1000);
  trine::iota(mode, 1, trine::out(trine::stepped(x, {-1})));
  trine::sort(mode, trine::inout(x));
  std::vector<T> sums(100);
  trine::reduce_rows(mode, trine::Plus{}, T{0}, trine::rows(trine::shaped(x, 100, 10)),
                     trine::out(sums));
  return sums[0] == 55 && trine::sum(mode, x) == 500'500 && trine::min(mode, x) == 1 &&
         trine::max(mode, x) == 1000;
}

}  // namespace

int main() {
  const bool right = gives_known_results<float>() && gives_known_results<double>() &&
                     gives_known_results<std::int32_t>() && gives_known_results<std::uint32_t>() &&
                     gives_known_results<std::int64_t>() && gives_known_results<std::uint64_t>();
  return right ? 0 : 1;
}
