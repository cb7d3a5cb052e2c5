// The checks of the verbs that return positions.
#include <trine/algorithm/positions.hpp>

#include "runtime/message.hpp"

namespace trine::detail {

void check_positions(const char* verb, Index data_count, Index wanted, Index given, Index highest) {
  if (given != wanted) {
    raise(ErrorCode::ShapeMismatch, "{}: there is room for {} positions, but {} are needed", verb,
          given, wanted);
  }
  if (data_count - 1 > highest) {
    raise(ErrorCode::InvalidArgument,
          "{}: the positions' type is too narrow, since it ends at {} and there are {} elements",
          verb, highest, data_count);
  }
}

void check_top_k(Index k, Index data_count) {
  if (k <= data_count) return;
  raise(ErrorCode::InvalidArgument, "top_k: k is {}, but there are only {} elements", k,
        data_count);
}

}  // namespace trine::detail
