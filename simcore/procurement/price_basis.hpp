#pragma once

#include <cstdint>
#include <optional>

#include "hardware_db/cluster/bill_of_materials.hpp"

namespace rackcast {

/// Says how far a price in a bill of materials can be relied on.
enum class PriceBasis : std::uint8_t {
  kOwned,       ///< the item is already there, and costs nothing
  kIndicative,  ///< an estimate, from a third-party source, or over a year old; a quote is needed
  kStated,      ///< given in the plan
  kPublished,   ///< a recent published price
};

/// Classifies a line's price. `today` is the plan's date; without one, no price counts as old.
[[nodiscard]] PriceBasis price_basis(const BillLine& line, const std::optional<std::string>& today);

/// Returns the fraction of a bill's total that has indicative prices, or 0 for a bill that costs nothing.
[[nodiscard]] double indicative_share(const std::vector<BillLine>& bill, const std::optional<std::string>& today);

}  // namespace rackcast
