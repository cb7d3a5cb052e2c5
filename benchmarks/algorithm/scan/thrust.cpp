#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/system/tbb/execution_policy.h>

#include "algorithm/scan/peers.hpp"

namespace peers {

Count Host::sum_by_key(const int* keys, const float* values, Count count, int* keys_out,
                       float* sums) const {
  const auto with = [&](auto policy) {
    return thrust::reduce_by_key(policy, keys, keys + count, values, keys_out, sums).second - sums;
  };
  return on_all_cores ? with(thrust::tbb::par) : with(thrust::host);
}

}  // namespace peers
