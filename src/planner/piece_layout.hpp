// Where the staged data of a piece lies, in a staging buffer and at the same offsets on the device.
#pragma once

#include <cstddef>
#include <vector>

#include <trine/core/function_ref.hpp>

#include "planner/plan.hpp"

namespace trine::detail {

// What a piece reaches of a staged operand.
struct StagedPart {
  const Operand& operand;
  Layout source;
  Layout packed;  // counted from `shift`
  Index shift;
  bool is_within_another;  // so that it takes no room, and is not copied

  [[nodiscard]] Runs runs() const { return {shift + packed.offset, packed.hull().size()}; }
  [[nodiscard]] bool moves() const { return !is_within_another && source.size() > 0; }
};

class PieceLayout {
 public:
  explicit PieceLayout(const Plan& plan);

  // Visits the parts that these rows reach. Returns the bytes that they take.
  Index visit(Range rows, FunctionRef<void(const StagedPart&)> visitor) const;
  [[nodiscard]] Index bytes(Range rows) const;

  // The most rows of any operand that both halves of `rows` reach.
  [[nodiscard]] Index halo_rows(Range rows) const;

  [[nodiscard]] const Layout& packed(std::size_t operand) const { return packed_[operand]; }

 private:
  [[nodiscard]] bool is_staged(std::size_t operand) const;
  [[nodiscard]] bool read_rows_of_one_parent(std::size_t first, std::size_t second) const;

  const Plan& plan_;
  std::vector<Layout> packed_;                     // for each operand
  std::vector<std::vector<std::size_t>> similar_;  // the earlier operands that may hold its rows
};

}  // namespace trine::detail
