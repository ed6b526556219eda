#pragma once

#include <QColor>

#include "simcore/reports/decision/decision_summary.hpp"

class QChart;

namespace rackcast::ui {

/// Returns the colour of an option. A candidate has the one that it has in every other chart.
[[nodiscard]] QColor option_colour(const OptionSummary& option);

/// Plots what each option has cost by each point in time, and marks when `chosen`, or else the best purchase, pays
/// back. An option that breaks a limit is dashed.
[[nodiscard]] QChart* cumulative_cost_chart(const Comparison& comparison, const std::vector<OptionSummary>& options,
                                            const OptionSummary& chosen);

/// Plots the capacity of a fleet in each year, beside that of today's cluster, against the demand.
[[nodiscard]] QChart* capacity_chart(const Comparison& comparison, const OptionSummary& option);

/// Plots what a million tokens of each service cost on own GPUs, on rented ones and through an API.
[[nodiscard]] QChart* token_cost_chart(const Comparison& comparison);

}  // namespace rackcast::ui
