#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/tbb/execution_policy.h>

#include "algorithm/scan/peers.hpp"

namespace peers {
namespace {

template <class Work>
auto with_policy(bool on_tbb, const Work& work) {
  return on_tbb ? work(thrust::tbb::par) : work(thrust::host);
}

}  // namespace

template <class T>
void Thrust::inclusive_sum(const T* x, Count count, T* y) const {
  with_policy(on_tbb, [&](auto policy) { return thrust::inclusive_scan(policy, x, x + count, y); });
}

template void Thrust::inclusive_sum(const int*, Count, int*) const;
template void Thrust::inclusive_sum(const float*, Count, float*) const;

Count Thrust::copy_below(const int* x, Count count, int limit, int* y) const {
  return with_policy(on_tbb, [&](auto policy) {
    return thrust::copy_if(policy, x, x + count, y, [=](int value) { return value < limit; }) - y;
  });
}

Count Thrust::sum_by_key(const int* keys, const float* values, Count count, int* keys_out,
                         float* sums) const {
  return with_policy(on_tbb, [&](auto policy) {
    return thrust::reduce_by_key(policy, keys, keys + count, values, keys_out, sums).second - sums;
  });
}

}  // namespace peers
