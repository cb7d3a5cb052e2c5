#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include "peers.hpp"

namespace peers {

int core_count() { return tbb::info::default_concurrency(); }

void empty_parallel_for() {
  static const int cores = core_count();
  tbb::parallel_for(0, cores, [](int /*index*/) {});
}

}  // namespace peers
