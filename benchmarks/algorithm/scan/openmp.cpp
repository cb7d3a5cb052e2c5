#include <omp.h>

#include <numeric>
#include <vector>

#include "algorithm/scan/peers.hpp"

namespace peers {
namespace {

// Each thread adds up its share, and then finishes it from the total of the earlier shares.
template <class T, class Total, class Finish>
T in_two_passes(bool on_all_cores, Count count, const Total& total, const Finish& finish) {
  if (!on_all_cores) return finish(Count{0}, count, T{0});
  std::vector<T> totals(static_cast<std::size_t>(omp_get_max_threads()));
#pragma omp parallel
  {
    const int thread = omp_get_thread_num();
    const Count first = count * thread / omp_get_num_threads();
    const Count last = count * (thread + 1) / omp_get_num_threads();
    totals[thread] = total(first, last);
#pragma omp barrier
    finish(first, last, std::accumulate(totals.begin(), totals.begin() + thread, T{0}));
  }
  return std::accumulate(totals.begin(), totals.end(), T{0});
}

}  // namespace

template <class T>
void Host::inclusive_sum(const T* x, Count count, T* y) const {
  const auto total = [x](Count first, Count last) {
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Count i = first; i < last; ++i) sum += x[i];
    return sum;
  };
  in_two_passes<T>(on_all_cores, count, total, [x, y](Count first, Count last, T sum) {
#pragma omp simd reduction(inscan, + : sum)
    for (Count i = first; i < last; ++i) {
      sum += x[i];
#pragma omp scan inclusive(sum)
      y[i] = sum;
    }
    return sum;
  });
}

template void Host::inclusive_sum(const int*, Count, int*) const;
template void Host::inclusive_sum(const float*, Count, float*) const;

Count Host::copy_below(const int* x, Count count, int limit, int* y) const {
  const auto total = [=](Count first, Count last) {
    int kept = 0;
    for (Count i = first; i < last; ++i) kept += x[i] < limit ? 1 : 0;
    return Count{kept};
  };
  // With no branch. It ends at the last element that is kept, so it writes none of the next share.
  return in_two_passes<Count>(on_all_cores, count, total,
                              [=](Count first, Count last, Count place) {
                                while (last > first && x[last - 1] >= limit) --last;
                                for (Count i = first; i < last; ++i) {
                                  y[place] = x[i];
                                  place += x[i] < limit ? 1 : 0;
                                }
                                return place;
                              });
}

}  // namespace peers
