#pragma once

// Changes one input of a plan at a time, and finds the values at which the verdict flips.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// An input that a what-if control changes.
enum class WhatIfInput : std::uint8_t {
  kBudget,          ///< the money of year 1
  kRoomPower,       ///< kW
  kWaitTarget,      ///< hours, of the plan's first target
  kGrowth,          ///< a fraction per year
  kNodes,           ///< of the first group of GPU nodes that one candidate buys
  kElectricity,     ///< per kWh
  kHardwarePrices,  ///< a factor
  kCloudPrices,     ///< a factor
};

/// The nearest value of an input at which the verdict differs, and the verdict there.
struct Flip {
  double value = 0;
  Advice action = Advice::kNone;
  std::optional<std::string> candidate;
};

struct WhatIfControl {
  WhatIfInput input = WhatIfInput::kBudget;
  std::optional<double> value;           ///< absent for a limit that the plan does not set
  double least = 0, most = 1, step = 1;  ///< a range that is worth trying, in round steps; it includes `value`
  bool is_searched = false;              ///< the range has been searched, so an absent flip means that there is none
  std::optional<Flip> below, above;
  std::string candidate;  ///< for kNodes
};

/// Lists the controls that apply to a plan, in the order of WhatIfInput. `comparison` is the plan's result, and
/// `candidate` the index of the one whose nodes vary. It takes milliseconds, and so searches only the inputs that
/// `preview` can follow.
[[nodiscard]] std::vector<WhatIfControl> what_if_controls(const Plan& plan, const Comparison& comparison,
                                                          std::optional<std::size_t> candidate, const Catalog& base);

/// Returns the value that an input has in a plan, with defaults applied. `candidate` matters only for kNodes.
[[nodiscard]] std::optional<double> what_if_value(const Plan& plan, WhatIfInput input,
                                                  std::optional<std::size_t> candidate, const Catalog& base);

/// Sets an input. No value removes a limit. `candidate` matters only for kNodes.
void set_what_if(Plan& plan, WhatIfInput input, std::optional<double> value, std::optional<std::size_t> candidate);

/// Returns the result of `changed` without a replay, given the result of `compared`. Returns nothing unless the two
/// plans differ only in prices and limits that the controls set. The result has findings but no sentences.
[[nodiscard]] std::optional<Comparison> preview(const Comparison& comparison, const Plan& compared, const Plan& changed,
                                                const Catalog& base);

/// Reads the controls from the output of `rackcast whatif --json`.
[[nodiscard]] std::vector<WhatIfControl> what_if_controls_in(const std::string& json);

}  // namespace rackcast
