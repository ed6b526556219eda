#pragma once

#include <array>

#include "simcore/planning/results/verdict.hpp"

// The inputs of a what-if, and the values at which they flip the verdict. Members have the names of their JSON keys.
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

/// The name of each input in JSON and on the command line, in the order of WhatIfInput.
inline constexpr std::array kWhatIfKeys{"budget", "room_power",  "wait_target",     "growth",
                                        "nodes",  "electricity", "hardware_prices", "cloud_prices"};

[[nodiscard]] inline const char* key_of(WhatIfInput input) { return kWhatIfKeys.at(static_cast<std::size_t>(input)); }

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
  std::string candidate;                                ///< for kNodes
  std::optional<double> searched_least, searched_most;  ///< where the search ended, if that is short of the range
};

/// The output of `rackcast whatif --json`.
struct WhatIfReport {
  std::string currency;
  Verdict verdict;
  std::optional<Verdict> verdict_before;  ///< of the plan without the changes; absent if none was made
  std::vector<WhatIfControl> controls;
};

}  // namespace rackcast
