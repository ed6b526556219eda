#include "simcore/planning/studies/search/optimize.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/studies/plan_values.hpp"
#include "simcore/planning/studies/search/binding_limit.hpp"
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {
namespace {

/// A limit that can be checked without a replay.
struct LimitTerm {
  const char* key;
  std::optional<double> DesignLimits::* value;
  Explorer::Cost cost;
  double (*needed)(const Sketch&);
};

constexpr std::array kLimits{
    LimitTerm{"budget", &DesignLimits::budget, [](const Sketch& s) { return s.due; },
              [](const Sketch& s) { return std::ceil(s.due); }},
    LimitTerm{"site.max_it_kw", &DesignLimits::kw, [](const Sketch& s) { return s.kw; },
              [](const Sketch& s) { return std::floor(10 * s.kw + 1) / 10; }},
    LimitTerm{"site.max_racks", &DesignLimits::racks, [](const Sketch& s) -> double { return s.racks; },
              [](const Sketch& s) -> double { return s.racks; }},
    LimitTerm{"search.min_vram_gb", &DesignLimits::vram_gb, [](const Sketch& s) { return 1e4 / s.least_vram_gb; },
              [](const Sketch& s) { return s.least_vram_gb; }}};

/// Returns the number of replays to spend. The default replays about six million jobs in total.
std::size_t effort_for(const Plan& plan, const Trace& trace) {
  return plan.search.effort ? static_cast<std::size_t>(*plan.search.effort)
                            : std::clamp<std::size_t>(6'000'000 / trace.jobs.size(), 40, 600);
}

/// Finds which limits to relax, and by how much, when no design meets all of them.
class Relaxer {
 public:
  Relaxer(Evaluation& evaluation, const Sketcher& sketcher, std::size_t replays)
      : evaluation_(evaluation), sketcher_(sketcher), limits_(DesignLimits::of(evaluation.plan())), replays_(replays) {}

  /// Records the wait target that the fastest replayed design would meet.
  void note_waits(const Explorer& explorer) {
    const Design* quickest = nullptr;
    for (const Design& design : explorer.designs()) {
      if (design.is_sound() && (quickest == nullptr || design.standing().wait_s < quickest->standing().wait_s))
        quickest = &design;
      if (design.result && !design.result->unrunnable.empty())
        unrunnable_reason = design.result->unrunnable.begin()->first;
    }
    if (quickest != nullptr) note(*quickest);
  }

  /// Searches with each limit lifted in turn, and then with all of them lifted if that finds nothing.
  void lift_limits() {
    for (const LimitTerm& term : kLimits) {
      DesignLimits lifted = limits_;
      if (std::exchange(lifted.*term.value, std::nullopt)) try_within(lifted, term.cost);
    }
    if (found.empty()) try_within({.wait_s = limits_.wait_s}, kLimits.front().cost);
    if (found.empty() && limits_.wait_s) try_within({}, kLimits.front().cost);
  }

  std::vector<Relaxation> found;
  std::optional<std::string> unrunnable_reason;  ///< why a job could not run on one of the replayed designs

 private:
  void try_within(const DesignLimits& lifted, Explorer::Cost cost) {
    Explorer explorer(evaluation_, sketcher_, lifted);
    explorer.explore(replays_, {}, cost);
    const Design* least = nullptr;
    for (const Design& design : explorer.designs()) {
      if (explorer.qualifies(design) && (least == nullptr || cost(design.sketch) < cost(least->sketch)))
        least = &design;
    }
    if (least != nullptr) note(*least);
  }

  void note(const Design& design) {
    for (const LimitTerm& term : kLimits) {
      DesignLimits alone;
      const auto value = alone.*term.value = limits_.*term.value;
      if (value && !alone.admits(design.sketch))
        found.push_back({term.key, *value, term.needed(design.sketch), design.candidate.name});
    }
    if (const double wait = design.standing().wait_s; limits_.wait_s && wait > *limits_.wait_s)
      found.push_back({"search.wait_hours", *limits_.wait_s / kHour.value(), std::floor(wait / 36 + 1) / 100,
                       design.candidate.name});
  }

  Evaluation& evaluation_;
  const Sketcher& sketcher_;
  DesignLimits limits_;
  std::size_t replays_;
};

std::vector<const Design*> run_search(Explorer& explorer, const Evaluation& evaluation, std::size_t effort,
                                      const Progress& progress) {
  const auto later_years =
      static_cast<std::size_t>(evaluation.plan().workload.growth == 0 ? 0 : evaluation.years() - 1);
  auto most = static_cast<std::size_t>(evaluation.plan().search.max_designs);
  if (explorer.designs().size() * (1 + later_years) <= effort) {
    explorer.exhaust(progress);
    return explorer.settle(most, {});
  }
  // A third of the effort goes to the later years of the designs that are reported.
  if (later_years > 0) most = std::min(most, std::max<std::size_t>(3, effort / 3 / later_years));
  const std::size_t first_years = std::max(effort / 2, effort - std::min(effort, most * later_years));
  const double share = later_years > 0 ? 0.55 : 1;
  explorer.explore(first_years, stage(progress, 0, share));
  return explorer.settle(most, stage(progress, share, 1));
}

}  // namespace

std::vector<Finding> omitted_search_limits(const Plan& plan) {
  std::vector<Finding> findings;
  if (!plan.budget) findings.push_back({code::search::kNoBudget, Severity::kNote, "budget"});
  if (!plan.search.wait_hours) findings.push_back({code::search::kNoWaitTarget, Severity::kNote, "search.wait_hours"});
  return findings;
}

Comparison search_designs(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                          const Progress& progress) {
  Evaluation evaluation(plan, trace, base, simulator);
  evaluation.simulate({}, evaluation.years(), {});
  evaluation.add_baseline();
  const Sketcher sketcher(evaluation);
  Explorer explorer(evaluation, sketcher, DesignLimits::of(plan));
  const std::size_t effort = effort_for(plan, trace);
  const std::vector<const Design*> front = run_search(explorer, evaluation, effort, stage(progress, 0.05, 1));

  SearchReport report{explorer.considered(), explorer.designs().size(), 0, explorer.front().size()};
  report.findings = omitted_search_limits(plan);
  for (const Design& design : explorer.designs()) {
    report.simulated += design.result ? 1 : 0;
    if (design.forecast.error)
      report.findings.push_back({.code = code::search::kDesignFailed,
                                 .arguments{{"design", design.candidate.name}, {"error", *design.forecast.error}}});
  }
  std::vector<CandidateResult> candidates;
  for (const Design* design : front) {
    candidates.push_back(evaluation.price(design->forecast));
    candidates.back().found = find_binding_limit(*design, explorer, sketcher, plan);
  }
  Relaxer relaxer(evaluation, sketcher, std::max<std::size_t>(12, effort / 5));
  if (candidates.empty()) {
    relaxer.note_waits(explorer);
    relaxer.lift_limits();
    report.relaxations = relaxer.found;
    if (relaxer.unrunnable_reason)
      report.findings.push_back({.code = code::search::kJobUnrunnable,
                                 .severity = Severity::kNote,
                                 .arguments{{"reason", *relaxer.unrunnable_reason}}});
  } else {
    report.cheapest = 0;
    report.best =
        std::ranges::max_element(candidates, {}, &CandidateResult::capacity_reference_gpu_hours) - candidates.begin();
  }
  Comparison result = evaluation.conclude(std::move(candidates));
  result.search = report;
  return result;
}

void adopt(Plan& plan, const CandidateResult& design, const Catalog& base) {
  add_candidate(
      plan,
      with_values(plan, {{"candidates", '[' + design.found.value_or(Found{}).design + ']'}}, base).candidates.at(0));
}

}  // namespace rackcast
