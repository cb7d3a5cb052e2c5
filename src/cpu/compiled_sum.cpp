// The sums that a build at -O0 calls in place of its own.
#include <cstdint>

#include <trine/launch/cpu/tree.hpp>
#include <trine/order/operators.hpp>

namespace trine::detail {
namespace {

// A type of its own, so that `fold` does not come back here.
struct Add : Plus {};

}  // namespace

template <class T>
T compiled_sum(const T* values, Index count, T* work) {
  return fold<T>(Add{}, values, count, work);
}

template float compiled_sum(const float*, Index, float*);
template double compiled_sum(const double*, Index, double*);
template std::int64_t compiled_sum(const std::int64_t*, Index, std::int64_t*);
template std::uint64_t compiled_sum(const std::uint64_t*, Index, std::uint64_t*);

}  // namespace trine::detail
