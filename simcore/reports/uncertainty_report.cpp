#include "simcore/reports/uncertainty_report.hpp"

#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {

TextTable range_table(const Uncertainty& uncertainty, const std::string& currency) {
  TextTable table{"Over " + counted(static_cast<std::size_t>(uncertainty.draws), "draw"),
                  {""},
                  "lr",
                  {},
                  uncertainty.candidates.size()};
  const auto add = [&](const std::string& label, const char* figure, const auto& cell) {
    table.figures.emplace_back(figure);
    std::vector<std::string>& row = table.rows.emplace_back(std::vector{label});
    for (const CandidateRange& range : uncertainty.candidates) row.push_back(cell(range));
  };
  const auto add_band = [&](const std::string& label, const char* figure, Band CandidateRange::* band,
                            const auto& write) {
    for (const auto& point : {std::pair{", P10", &Band::p10}, {", P50", &Band::p50}, {", P90", &Band::p90}})
      add(label + point.first, figure, [&](const CandidateRange& range) { return write(range.*band.*point.second); });
  };
  const auto money = [](double amount) { return grouped(std::round(amount / 100) * 100); };
  const auto time = [](double seconds) { return in_words(Seconds(seconds)); };
  for (const CandidateRange& range : uncertainty.candidates) table.header.push_back(range.name);
  add("Chance of being best (renting: " + percent(uncertainty.chance_renting) + ")", "",
      [](const CandidateRange& range) { return percent(range.chance_best); });
  add("Chance of being ruled out", "", [](const CandidateRange& range) { return percent(range.chance_ruled_out); });
  add_band("Owning (" + currency + ")", "owning", &CandidateRange::tco, money);
  add_band("Renting (" + currency + ")", "renting", &CandidateRange::cloud_cost, money);
  add_band("Mean wait", "waits", &CandidateRange::mean_wait, time);
  add_band("95% start within", "waits", &CandidateRange::p95_wait, time);
  return table;
}

TextTable tornado_table(const Uncertainty& uncertainty, const std::string& currency) {
  TextTable table{"Each input alone", {"Input", "At", "Lead (" + currency + ")", "Best"}, "llrl"};
  const auto lead = [&](double amount) { return uncertainty.runner_up.empty() ? "-" : grouped(std::round(amount)); };
  table.rows.push_back({"All", "as planned", lead(uncertainty.lead), uncertainty.choice});
  for (const Swing& swing : uncertainty.tornado) {
    table.rows.push_back({swing.input, swing.low, lead(swing.lead_low), swing.best_low});
    table.rows.push_back({swing.input, swing.high, lead(swing.lead_high), swing.best_high});
  }
  return table;
}

}  // namespace rackcast
