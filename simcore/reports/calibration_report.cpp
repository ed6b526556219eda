#include "simcore/reports/calibration_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "hardware_db/support/text.hpp"
#include "simcore/calibration/series.hpp"
#include "simcore/reports/studies/acceptance_text.hpp"

namespace rackcast {
namespace {

std::string three_figures(double value) { return value < 99.95 ? fmt::format("{:#.3g}", value) : grouped(value); }

std::string interval(const std::optional<double>& low, const std::optional<double>& high, double scale = 1) {
  return low && high ? three_figures(*low * scale) + " to " + three_figures(*high * scale) : kNoFigure;
}

std::string signed_percent(double ratio) { return fmt::format("{:+.1f}%", std::round(1000 * (ratio - 1)) / 10 + 0.0); }

TextTable curves_table(const Profile& profile) {
  TextTable table{
      "Fitted curves",
      {"Test", "Rate", "95% interval", "Share of peak", "Latency (us)", "Points", "Outliers", "Typical residual"},
      "lr"};
  for (const auto& [name, unit, peak, fit] : profile.curves) {
    table.rows.push_back({name, rate_in_words(fit.rate.value, unit),
                          interval(fit.rate.low, fit.rate.high, unit == "bytes" ? 1e-9 : 1e-12),
                          peak ? percent(fit.rate.value / *peak) : kNoFigure,
                          fit.latency_s ? three_figures(fit.latency_s->value * 1e6) : kNoFigure,
                          std::to_string(fit.points.size()),
                          std::to_string(std::ranges::count(fit.points, true, &CurvePoint::outlier)),
                          fit.points.size() > 2 ? fmt::format("{:.1f}%", 100 * fit.typical_error()) : kNoFigure});
  }
  return table;
}

TextTable held_out_table(const Profile& profile) {
  TextTable table{"Error of the predicted time of a transformer block that was held out of the fit",
                  {"Workload", "Measured (ms)", "Datasheet", "Catalogue", "This profile"},
                  "lr"};
  for (const HeldOut& test : profile.held_out) {
    table.rows.push_back(
        {test.name, three_figures(test.measured_s * 1e3), signed_percent(test.datasheet_s / test.measured_s),
         signed_percent(test.catalog_s / test.measured_s), signed_percent(test.profile_s / test.measured_s)});
  }
  return table;
}

}  // namespace

std::vector<std::string> profile_summary(const Profile& profile) {
  std::vector<std::string> ids;
  for (const MeasuredValue& value : profile.values) {
    if (std::ranges::count(ids, value.id) == 0) ids.push_back(value.id);
  }
  std::vector<std::string> sentences{
      ids.empty() ? "These measurements give no value that a prediction uses. The notes say why."
                  : fmt::format("Predictions will use {} for {}.", counted(profile.values.size(), "measured value"),
                                listed(ids, "and"))};
  if (profile.held_out.empty()) return sentences;
  const auto mean_error = [&](double HeldOut::* predicted) {
    double sum = 0;
    for (const HeldOut& test : profile.held_out) sum += std::abs(test.*predicted / test.measured_s - 1);
    return 100 * sum / static_cast<double>(profile.held_out.size());
  };
  sentences.push_back(
      fmt::format("On a workload that was held out of the fit, the mean error is {:.1f}% with the profile, "
                  "{:.1f}% with the catalogue and {:.1f}% with the datasheet.",
                  mean_error(&HeldOut::profile_s), mean_error(&HeldOut::catalog_s), mean_error(&HeldOut::datasheet_s)));
  return sentences;
}

TextTable measured_table(const std::vector<ValueChange>& changes) {
  TextTable table{"Measured values that predictions use",
                  {"Value", "Catalogue", "Measured", "95% interval", "Change", "Source"},
                  "lrrrrl"};
  for (const ValueChange& c : changes) {
    table.rows.push_back({fmt::format("{}: {} ({})", c.id, c.name, c.unit), three_figures(c.before),
                          three_figures(c.after), interval(c.low, c.high), signed_percent(c.after / c.before),
                          c.provenance.source});
  }
  return table;
}

std::vector<TextTable> profile_tables(const Profile& profile, const Catalog& catalog) {
  std::vector<ValueChange> changes(profile.values.size());
  std::ranges::transform(profile.values, changes.begin(),
                         [&](const MeasuredValue& value) { return change_of(value, catalog); });
  std::vector tables{measured_table(changes), held_out_table(profile), curves_table(profile)};
  std::erase_if(tables, [](const TextTable& table) { return table.rows.empty(); });
  return tables;
}

TextTable acceptance_table(const Acceptance& acceptance) {
  std::vector<AcceptanceLine> lines = acceptance.lines;
  for (AcceptanceLine& line : lines) {
    // A line that a caller built, or that an earlier release saved, has only its text members.
    if (line.finding.code.empty()) {
      line.outcome = outcome_with_key(line.result);
    } else {
      line.check = check_label(line.finding);
    }
  }
  std::ranges::stable_sort(lines, {}, &AcceptanceLine::outcome);
  std::set<std::string> files;
  for (const AcceptanceLine& line : lines) {
    if (!line.file.empty()) files.insert(line.file);
  }
  TextTable table{"Checks", {"Result", "Device", "Check", "Required", "Found"}, "l"};
  for (const AcceptanceLine& line : lines) {
    if (line.outcome == CheckOutcome::kFail) table.roles[table.rows.size()] = RowRole::kFailure;
    table.rows.push_back({line.outcome == CheckOutcome::kFail ? "FAIL" : line.result,
                          files.size() > 1 && !line.file.empty() ? line.file + ": " + line.subject : line.subject,
                          line.check, line.required, line.found});
  }
  return table;
}

std::vector<TextTable> before_and_after_tables(const Comparison& comparison) {
  if (!comparison.calibration) return {};
  const std::vector<Headline>& before = comparison.calibration->before;
  std::vector tables{measured_table(comparison.calibration->values),
                     measured_table(comparison.calibration->recorded_values)};
  tables.back().title = "Measured values of the machine that the trace ran on";
  std::erase_if(tables, [](const TextTable& table) { return table.rows.empty(); });
  if (before.size() != comparison.candidates.size()) return tables;

  TextTable& table = tables.emplace_back(TextTable{"Before and after calibration", {""}, "lr", {}, before.size()});
  for (const Headline& candidate : before) table.header.push_back(candidate.name);
  const auto add = [&](const std::string& label, auto show) {
    for (const bool after : {false, true}) {
      auto& row = table.rows.emplace_back(1, after ? "    after" : label + ", before");
      for (std::size_t index = 0; index < before.size(); ++index) {
        const Headline figures = after ? headline_of(comparison.candidates[index]) : before[index];
        row.push_back(figures.failed ? kNoFigure : show(figures));
      }
    }
  };
  using H = const Headline&;
  add("Mean wait in year 1", [](H h) { return h.wait_s ? in_words(Seconds(h.wait_s->mean)) : kNoFigure; });
  add("P95 wait in year 1", [](H h) { return h.wait_s ? in_words(Seconds(h.wait_s->p95)) : kNoFigure; });
  add(fmt::format("Capacity ({} GPU-hours per year)", comparison.reference_gpu),
      [](H h) { return grouped(h.capacity_reference_gpu_hours); });
  add("Energy (MWh)", [](H h) { return grouped(h.energy_kwh / 1000, 1); });
  add(fmt::format("TCO ({})", comparison.currency), [](H h) { return grouped(std::round(h.tco.amount())); });
  return tables;
}

}  // namespace rackcast
