#pragma once

#include "simcore/planning/what_if/what_if.hpp"
#include "tests/simcore/reports/estates.hpp"
#include "tests/simcore/verdict/priced_plans.hpp"

namespace rackcast::test {

inline Plan with_what_if(Plan plan, WhatIfInput input, std::optional<double> value) {
  set_what_if(plan, input, value, 0);
  return plan;
}

/// Returns a plan's result as the window has it, after a trip through JSON.
inline Comparison read_back(const Plan& plan, const Trace& trace) {
  return from_json_text<Comparison>(to_json_text(compared(plan, trace)));
}

inline WhatIfControl control_for(WhatIfInput input, const std::vector<WhatIfControl>& controls) {
  const auto found = std::ranges::find(controls, input, &WhatIfControl::input);
  REQUIRE(found != controls.end());
  return *found;
}

/// Returns a plan with one service and no jobs.
inline Plan service_plan(double price_per_million) {
  return {.currency = "USD",
          .cloud{.provider = "Azure"},
          .services = {{.name = "chat",
                        .model = "llama-3-8b",
                        .users = 300,
                        .pause_s = 10,
                        .api = ApiPrices{price_per_million, price_per_million}}},
          .candidates = {{"two", {{{"H200-NVL", 2}}}}}};
}

}  // namespace rackcast::test
