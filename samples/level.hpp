#pragma once

#include <trine/trine.hpp>

namespace sample {

// The order of magnitude of a measurement's root. A gap in the data, which is a NaN, gives 0.
struct Level {
  template <class T>
  TRINE_HD T operator()(T x) const {
    namespace m = trine::math;
    return m::isnan(x) ? T{0} : m::log10(m::sqrt(m::abs(x)));
  }
};

}  // namespace sample
