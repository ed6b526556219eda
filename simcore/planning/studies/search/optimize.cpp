#include "simcore/planning/studies/search/optimize.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simcore/planning/comparison/expected_work.hpp"
#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/plan/names/design_name.hpp"
#include "simcore/planning/studies/plan_values.hpp"
#include "simcore/planning/studies/search/binding_limit.hpp"
#include "simcore/planning/studies/search/relaxer.hpp"
#include "simcore/planning/studies/search/roadmap.hpp"
#include "simcore/planning/studies/search/serving_search.hpp"
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {
namespace {

/// Returns the number of replays to spend. The default replays about six million jobs in total.
std::size_t effort_for(const Evaluation& evaluation, const Trace& trace) {
  if (const auto effort = evaluation.plan().search.effort) return static_cast<std::size_t>(*effort);
  const double growth = (1 + evaluation.forecaster().demand_factor(evaluation.years())) / 2;
  return static_cast<std::size_t>(std::clamp(6e6 / (growth * static_cast<double>(trace.jobs.size())), 40.0, 600.0));
}

std::vector<const Design*> run_search(Explorer& explorer, const Evaluation& evaluation, std::size_t effort,
                                      const Progress& progress) {
  const auto later_years =
      static_cast<std::size_t>(evaluation.plan().workload.growth == 0 ? 0 : evaluation.years() - 1);
  auto most = static_cast<std::size_t>(evaluation.plan().search.max_designs);
  if (explorer.can_exhaust(effort)) {
    explorer.exhaust(progress);
    return explorer.settle(most, {});
  }
  // A third of the effort goes to the other years of the designs that are reported.
  if (later_years > 0) most = std::min(most, std::max<std::size_t>(3, effort / 3 / later_years));
  const std::size_t exploring = std::max(effort / 2, effort - std::min(effort, (most - 1) * later_years));
  const double share = static_cast<double>(exploring) / static_cast<double>(effort);
  explorer.explore(exploring, stage(progress, 0, share));
  return explorer.settle(most, stage(progress, share, 1));
}

SearchReport report_of(Explorer& explorer, const Plan& plan) {
  SearchReport report{explorer.considered(), explorer.designs().size(), 0, explorer.front().size()};
  report.findings = omitted_search_limits(plan);
  if (plan.budget && explorer.space().is_phased()) {
    const bool covers_all = explorer.limits().budget_covers_all_years;
    report.findings.push_back({covers_all ? code::search::kBudgetCoversAllYears : code::search::kBudgetCoversYearOne,
                               Severity::kNote, "budget"});
  }
  std::optional<std::string> obstacle;
  for (const Design& design : explorer.designs()) {
    report.simulated += design.result ? 1 : 0;
    if (design.result && !design.result->unrunnable.empty()) obstacle = design.result->unrunnable.begin()->first;
    if (design.forecast.error)
      report.findings.push_back({.code = code::search::kDesignFailed,
                                 .arguments{{"design", design.candidate.name}, {"error", *design.forecast.error}}});
  }
  if (obstacle && report.on_front == 0)
    report.findings.push_back(
        {.code = code::search::kJobUnrunnable, .severity = Severity::kNote, .arguments{{"reason", *obstacle}}});
  return report;
}

/// Returns the index of the design with the fewest steps and node types, among those within 5% of the lowest TCO.
std::size_t simplest_of(const std::vector<const Design*>& front) {
  constexpr double kSimilarCost = 1.05;
  const auto effort = [&](const Design* design) {
    return std::pair(design->standing().cost > kSimilarCost * front.front()->standing().cost,
                     design->steps + roadmap::count_node_types(design->candidate));
  };
  return static_cast<std::size_t>(std::ranges::min_element(front, {}, effort) - front.begin());
}

Comparison conclude_search(const Evaluation& evaluation, const Sketcher& sketcher, Explorer& explorer,
                           const std::vector<const Design*>& front) {
  SearchReport report = report_of(explorer, evaluation.plan());
  std::vector<CandidateResult> candidates;
  std::map<std::string, int> names;
  std::vector<Candidate> shown(front.size());
  std::ranges::transform(front, shown.begin(), &Design::candidate);
  shorten_design_names(shown);
  for (const Design* found : front) {
    Design design = *found;
    Candidate& named = shown[candidates.size()];
    // Designs that differ only in the size of their storage have the same name.
    if (const int number = ++names[named.name]; number > 1) named.name += fmt::format(" ({})", number);
    design.forecast.candidate.name = named.name;
    candidates.push_back(evaluation.price(design.forecast));
    Found& limits = candidates.back().found.emplace(find_binding_limit(design, explorer, sketcher, evaluation.plan()));
    limits.design = candidate_text(named);
  }
  if (!candidates.empty()) {
    report.cheapest = 0;
    if (const std::size_t simplest = simplest_of(front); simplest > 0)
      report.findings.push_back({code::search::kSimplerDesign,
                                 Severity::kNote,
                                 {},
                                 {{"design", candidates[simplest].name},
                                  {"extra", (candidates[simplest].tco - candidates.front().tco).amount()},
                                  {"currency", evaluation.plan().currency.value_or(kDefaultCurrency)}}});
    report.best =
        std::ranges::max_element(candidates, {}, &CandidateResult::capacity_reference_gpu_hours) - candidates.begin();
  }
  Comparison result = evaluation.conclude(std::move(candidates));
  result.search = std::move(report);
  return result;
}

}  // namespace

std::vector<Finding> omitted_search_limits(const Plan& plan) {
  std::vector<Finding> findings;
  if (!plan.budget && plan.budgets.empty()) findings.push_back({code::search::kNoBudget, Severity::kNote, "budget"});
  if (!plan.targets.empty()) return findings;
  if (const auto hours = plan.search.wait_hours; !hours) {
    findings.push_back({code::search::kNoWaitTarget, Severity::kNote, "targets"});
  } else if (plan.years.value_or(kDefaultYears) > 1) {
    findings.push_back({code::search::kWaitLimitCoversYearOne,
                        Severity::kNote,
                        "search.wait_hours",
                        {{"wait_s", *hours * kHour.value()}}});
  }
  return findings;
}

Comparison search_designs(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                          const Progress& progress) {
  const ExpectedWork work(plan);
  const auto [preparing, baseline, designs] =
      split_progress(progress, work.preparing(), work.replaying(plan.existing ? 1 : 0), work.searching());
  Evaluation evaluation(plan, trace, base, simulator, nullptr, begin_stage(preparing, {StageKind::kPrepare}));
  evaluation.add_baseline(baseline);
  const Progress searching = begin_stage(designs, {StageKind::kSearch});
  if (trace.jobs.empty()) return search_serving_designs(evaluation, searching);
  const Sketcher sketcher(evaluation);
  const std::size_t effort = effort_for(evaluation, trace);
  DesignLimits limits = DesignLimits::of(plan);
  Explorer explorer(evaluation, sketcher, limits);
  const std::vector<const Design*> front = run_search(explorer, evaluation, effort, searching);
  if (!front.empty()) return conclude_search(evaluation, sketcher, explorer, front);

  if (plan.budget && explorer.space().is_phased()) {
    limits.budget_covers_all_years = false;
    Explorer with_later_money(evaluation, sketcher, limits);
    if (const auto more = run_search(with_later_money, evaluation, effort, {}); !more.empty())
      return conclude_search(evaluation, sketcher, with_later_money, more);
  }
  Comparison result = conclude_search(evaluation, sketcher, explorer, {});
  if (result.search)
    result.search->relaxations =
        find_relaxations(evaluation, sketcher, explorer, std::clamp<std::size_t>(effort / 10, 12, 100));
  return result;
}

void adopt(Plan& plan, const CandidateResult& design, const Catalog& base) {
  add_candidate(
      plan,
      with_values(plan, {{"candidates", '[' + design.found.value_or(Found{}).design + ']'}}, base).candidates.at(0));
}

}  // namespace rackcast
