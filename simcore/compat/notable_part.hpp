#pragma once

#include <algorithm>
#include <optional>

#include "simcore/economics/cash_flow.hpp"

namespace rackcast {

/// Returns the amount of the item with that name, if it is more than `share` of the total.
[[deprecated("use the overload that takes a CostKind")]] [[nodiscard]] inline std::optional<Money> notable_part(
    const std::vector<CostItem>& items, const char* name, double share) {
  const auto item = std::ranges::find(items, name, &CostItem::name);
  if (item == items.end() || item->amount.amount() <= share * total(items).amount()) return std::nullopt;
  return item->amount;
}

}  // namespace rackcast
