#include "simcore/reports/studies/progress_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/table_parts.hpp"

namespace rackcast {
namespace {

struct StageWords {
  const char* key;
  const char* text;
};

StageWords stage_words(StageKind kind) {
  switch (kind) {
    case StageKind::kStart: break;
    case StageKind::kRead: return {"read", "Reading the jobs"};
    case StageKind::kAudit: return {"audit", "Auditing the jobs"};
    case StageKind::kPrepare: return {"prepare", "Preparing the demand"};
    case StageKind::kReplay: return {"replay", "Replaying the jobs"};
    case StageKind::kPrice: return {"price", "Pricing and ranking"};
    case StageKind::kUncalibrated: return {"uncalibrated", "Comparing without calibration"};
    case StageKind::kBacktest: return {"backtest", "Running the backtest"};
    case StageKind::kSearch: return {"search", "Searching for designs"};
    case StageKind::kSample: return {"sample", "Drawing Monte Carlo samples"};
    case StageKind::kSensitivity: return {"sensitivity", "Testing each uncertain input"};
    case StageKind::kSweep: return {"sweep", "Comparing at each value"};
    case StageKind::kAlternatives: return {"alternatives", "Replaying the alternatives"};
    case StageKind::kRender: return {"render", "Writing the document"};
  }
  return {"start", "Starting"};
}

TextTable table_of_candidates(std::string title, const FinishedYear& year) {
  TextTable table{std::move(title), {""}, "lr", {}, year.candidates.size()};
  std::ranges::transform(year.candidates, std::back_inserter(table.header), &CandidateInYear::name);
  return table;
}

std::string wait_in_year(const YearResult& year, double WaitSummary::* statistic) {
  return year.overloaded ? "unbounded" : table_parts::wait(year.wait_s, statistic);
}

}  // namespace

const char* stage_key(StageKind kind) { return stage_words(kind).key; }

std::string stage_text(const Stage& stage) {
  return stage.year > 0 ? fmt::format("Replaying year {} of {}", stage.year, stage.years)
                        : stage_words(stage.kind).text;
}

std::string year_in_brief(const CandidateInYear& candidate) {
  const YearResult& year = candidate.figures;
  if (candidate.error) return "failed";
  if (year.gpus == 0) return "no GPUs";
  return fmt::format("{}, {}", percent(year.offered_load),
                     year.overloaded ? "overloaded" : wait_in_year(year, &WaitSummary::p95));
}

TextTable finished_year_table(const FinishedYear& year) {
  using C = const CandidateInYear&;
  TextTable table = table_of_candidates(fmt::format("Year {}", year.year), year);
  const auto add = [&](const std::string& label, const std::function<std::string(C)>& cell) {
    std::vector<std::string>& row = table.rows.emplace_back(1, label);
    for (C candidate : year.candidates)
      row.push_back(candidate.error || candidate.figures.gpus == 0 ? kNoFigure : cell(candidate));
  };
  add("GPUs", [](C c) { return grouped(c.figures.gpus); });
  add("Offered load", [](C c) { return percent(c.figures.offered_load); });
  add("Utilisation", [](C c) { return percent(c.utilization); });
  add("Overloaded", [](C c) { return c.figures.overloaded ? "yes" : "no"; });
  if (std::ranges::any_of(year.candidates, [](C c) { return c.figures.jobs_unrunnable > 0; }))
    add("Jobs that cannot run", [](C c) { return table_parts::count(c.figures.jobs_unrunnable); });
  add("Mean wait", [](C c) { return wait_in_year(c.figures, &WaitSummary::mean); });
  add("95% of jobs start within", [](C c) { return wait_in_year(c.figures, &WaitSummary::p95); });
  const auto simulated = std::ranges::find_if(year.candidates, [](C c) { return !c.error; });
  for (std::size_t index = 0; simulated != year.candidates.end() && index < simulated->figures.targets.size(); ++index)
    add(target_name(simulated->figures.targets[index]), [&](C c) { return target_wait_text(c.figures, index); });
  add("Bottleneck", [](C c) { return bottleneck_name(c.figures.bottleneck); });
  return table;
}

TextTable years_so_far_table(const std::vector<FinishedYear>& finished) {
  const FinishedYear& last = finished.back();
  TextTable table = table_of_candidates(kYearInBriefTitle, last);
  for (const FinishedYear& year : finished) {
    std::vector<std::string>& row = table.rows.emplace_back(1, fmt::format("Year {}", year.year));
    std::ranges::transform(year.candidates, std::back_inserter(row), year_in_brief);
  }
  for (int year = last.year + 1; year <= last.years; ++year) {
    std::vector<std::string>& row = table.rows.emplace_back(1, fmt::format("Year {}", year));
    row.resize(table.header.size(), year == last.year + 1 ? "running…" : "not started");
  }
  return table;
}

}  // namespace rackcast
