#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/transform.h>

#include <cmath>

#include "peers.hpp"

namespace peers {

int core_count() { return tbb::info::default_concurrency(); }

void empty_parallel_for() {
  static const int cores = core_count();
  tbb::parallel_for(0, cores, [](int /*index*/) {});
}

void thrust_level(Cores cores, std::span<const float> x, std::span<float> y) {
  const auto level = [](float v) { return std::isnan(v) ? 0 : std::log10(std::sqrt(std::abs(v))); };
  if (cores == Cores::One) {
    thrust::transform(thrust::host, x.data(), x.data() + x.size(), y.data(), level);
  } else {
    thrust::transform(thrust::tbb::par, x.data(), x.data() + x.size(), y.data(), level);
  }
}

float thrust_sum(std::span<const float> x) {
  return thrust::reduce(thrust::host, x.data(), x.data() + x.size());
}

}  // namespace peers
