#include "simcore/planning/results/study_results.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace rackcast {
namespace {

// In the order of the enumerators.
constexpr std::array kBindingLimitKeys{"none", "budget", "room power", "racks", "job size", "demand", "wait target"};
constexpr std::array kInputKeys{"speed_ups", "hardware_prices", "cloud_prices", "growth", "tariff"};

}  // namespace

const char* key_of(BindingLimit limit) { return kBindingLimitKeys.at(static_cast<std::size_t>(limit)); }

BindingLimit binding_limit_with_key(std::string_view key) {
  const auto* const found = std::ranges::find(kBindingLimitKeys, key);
  return found == kBindingLimitKeys.end() ? BindingLimit::kNone
                                          : static_cast<BindingLimit>(found - kBindingLimitKeys.begin());
}

const char* key_of(Input input) { return kInputKeys.at(static_cast<std::size_t>(input)); }

Input input_with_key(std::string_view key) {
  const auto* const found = std::ranges::find(kInputKeys, key);
  if (found == kInputKeys.end()) throw std::invalid_argument("there is no uncertain input " + std::string(key));
  return static_cast<Input>(found - kInputKeys.begin());
}

}  // namespace rackcast
