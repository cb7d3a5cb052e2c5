// The checks of reduce_axis.
#include <trine/algorithm/reduce_rows.hpp>

#include "runtime/message.hpp"

namespace trine::detail {

void check_axis(int axis, const Region& x, const Region& y) {
  if (axis < 0 || axis >= x.shape.rank) {
    raise(ErrorCode::InvalidArgument, "reduce_axis: the shape {} has no axis {}", describe(x.shape),
          axis);
  }
  Shape wanted = y.shape;
  for (int kept = 0; kept < wanted.rank; ++kept) {
    wanted.extents[kept] = x.shape.extent(kept < axis ? kept : kept + 1);
  }
  if (wanted != y.shape) {
    raise(ErrorCode::ShapeMismatch,
          "reduce_axis: axis {} of the shape {} leaves the shape {}, but {} has shape {}", axis,
          describe(x.shape), describe(wanted), describe_argument(2, y.storage), describe(y.shape));
  }
}

}  // namespace trine::detail
