#pragma once

#include <algorithm>
#include <cmath>

#include "hardware_db/catalog/money.hpp"

namespace rackcast {

/// Rounds up to the three digits that a sentence shows, so that the amount named is enough.
[[nodiscard]] inline Money rounded_up(Money amount) {
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(std::max(1.0, amount.amount()))) - 2));
  return Money(std::ceil(amount.amount() / step) * step);
}

}  // namespace rackcast
