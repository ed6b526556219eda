#include "hardware_db/catalog/money.hpp"

#include <fmt/core.h>

#include <cmath>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {

Money::Money(double amount) {
  constexpr double kLargest = 1e15;  // ninety such amounts still add up within 64 bits
  if (!std::isfinite(amount) || std::abs(amount) > kLargest) {
    throw InputError(
        fmt::format("a cost came to {:.3g}, too large to be realistic. Check the prices, and that the trace's time "
                    "span is not too short.",
                    amount));
  }
  hundredths_ = std::llround(amount * 100);
}

std::string in_words(Money money, const std::string& currency) {
  const double size = std::abs(money.amount());
  for (const auto& [unit, word] : {std::pair{1e12, "trillion"}, {1e9, "billion"}, {1e6, "million"}}) {
    if (size >= 0.9995 * unit) return fmt::format("{} {:.3g} {}", currency, money.amount() / unit, word);
  }
  const double step = size < 1000 ? 1 : std::pow(10, std::floor(std::log10(size)) - 2);
  return fmt::format("{} {}", currency, grouped(std::round(money.amount() / step) * step));
}

}  // namespace rackcast
