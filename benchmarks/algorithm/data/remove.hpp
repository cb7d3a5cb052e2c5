// Thrust's remove_if on a zip, for any of its back ends.
#pragma once

#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>

#include "algorithm/data/peers.hpp"

namespace peers {

struct FirstIsSmall {
  template <class Record>
  constexpr bool operator()(const Record& record) const {
    return thrust::get<0>(record) < erased_below;
  }
};

template <class Policy>
void remove_from_six(const Policy& policy, const SixArrays& a, int count) {
  const auto zip = thrust::make_zip_iterator(a[0], a[1], a[2], a[3], a[4], a[5]);
  thrust::remove_if(policy, zip, zip + count, FirstIsSmall{});
}

}  // namespace peers
