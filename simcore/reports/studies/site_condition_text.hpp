#pragma once

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/replay_result.hpp"

namespace rackcast {

/// Returns the text of a finding with a code of planning/site/site_conditions.hpp, which replays and comparisons
/// share.
[[nodiscard]] std::string describe_site_condition(const Finding& finding);

/// Tabulates a replay's waits and preemptions by QoS and by partition, for each of the two that has several.
[[nodiscard]] std::vector<TextTable> group_wait_tables(const ReplayResult& result);

/// Lists the outages that were found in the trace. It has no rows if there are none.
[[nodiscard]] TextTable detected_outage_table(const ReplayResult& result);

/// Says what the detected outages rest on, and what they do to the backtest.
[[nodiscard]] std::string detected_outage_text(const ReplayResult& result);

}  // namespace rackcast
