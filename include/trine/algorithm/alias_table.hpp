#pragma once

#include <vector>

#include <trine/data/array.hpp>
#include <trine/math/alias.hpp>
#include <trine/math/number.hpp>

namespace trine {

// The table from which Random::discrete draws position i in proportion to weights[i]. It is built
// on the host.
template <detail::Data X>
[[nodiscard]] Array<AliasEntry> alias_table(X&& weights) {
  static_assert(detail::Number<detail::ValueOf<X>>, "Trine: weights must be numbers");
  detail::refuse_while_recording("calls alias_table", "make the table before record");
  const Array given(detail::as_part(weights));
  std::vector<double> shares;
  shares.reserve(static_cast<std::size_t>(given.size()));
  for (const auto& weight : given.read()) shares.push_back(detail::convert<double>(weight));
  Array<AliasEntry> table(given.size());
  detail::build_alias_table(shares, table.write().data());
  return table;
}

}  // namespace trine
