#include "planner/piece_layout.hpp"

#include <algorithm>
#include <numeric>

namespace trine::detail {

PieceLayout::PieceLayout(const Plan& plan) : plan_(plan), similar_(plan.operands.size()) {
  for (const Operand& operand : plan.operands)
    packed_.push_back(operand.access.region.packed(operand.staged_strides));
  for (std::size_t i = 0; i < packed_.size(); ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (read_rows_of_one_parent(earlier, i)) similar_[i].push_back(earlier);
    }
  }
}

bool PieceLayout::is_staged(std::size_t operand) const {
  return plan_.operands[operand].path == Path::Staged &&
         plan_.operands[operand].original == operand;
}

// As a window does that wraps, or a window and the elements themselves.
bool PieceLayout::read_rows_of_one_parent(std::size_t first, std::size_t second) const {
  for (const std::size_t each : {first, second}) {
    if (!is_staged(each) || plan_.operands[each].staged_intent != Intent::Read) return false;
  }
  const Region& a = plan_.operands[first].access.region;
  const Region& b = plan_.operands[second].access.region;
  if (a.storage != b.storage || a.base != b.base || a.rank != b.rank ||
      a.element_bytes != b.element_bytes ||
      b.offset - a.offset != (b.rows().first - a.rows().first) * a.axes[0].stride)
    return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.axes[axis].stride != b.axes[axis].stride ||
        packed_[first].axes[axis].stride != packed_[second].axes[axis].stride ||
        (axis > 0 && a.axes[axis].extent != b.axes[axis].extent))
      return false;
  }
  return true;
}

Index PieceLayout::visit(Range rows, FunctionRef<void(const StagedPart&)> visitor) const {
  std::vector<Index> shifts(packed_.size());
  Index bytes = 0;
  for (std::size_t i = 0; i < packed_.size(); ++i) {
    if (!is_staged(i)) continue;
    const Operand& operand = plan_.operands[i];
    const Range reached = operand.reach(rows);
    const Layout packed = only_rows(packed_[i], reached);
    const auto holder = std::ranges::find_if(similar_[i], [&](std::size_t earlier) {
      return plan_.operands[earlier].reach(rows).contains(reached);
    });
    const bool is_within_another = holder != similar_[i].end();
    const Index start =
        is_within_another ? shifts[*holder] + only_rows(packed_[*holder], reached).offset : bytes;
    shifts[i] = start - packed.offset;
    visitor(
        {operand, only_rows(operand.access.region, reached), packed, shifts[i], is_within_another});
    if (!is_within_another) bytes += DeviceMemory::rounded(packed.hull().size());
  }
  return bytes;
}

Index PieceLayout::bytes(Range rows) const {
  return visit(rows, [](const StagedPart& /*part*/) {});
}

Index PieceLayout::halo_rows(Range rows) const {
  const Index middle = std::midpoint(rows.first, rows.last);
  Index most = 0;
  for (const Operand& operand : plan_.operands) {
    if (operand.path != Path::Staged || operand.guide != nullptr) continue;
    const Range shared =
        intersection(operand.reach({rows.first, middle}), operand.reach({middle, rows.last}));
    most = std::max(most, shared.size());
  }
  return most;
}

}  // namespace trine::detail
