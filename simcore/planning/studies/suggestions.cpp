#include "simcore/planning/studies/suggestions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/studies/plan_values.hpp"
#include "simcore/planning/studies/search/optimize.hpp"
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {
namespace {

/// A design with its results under the plan's own limits, if those are known yet.
struct SuggestedDesign {
  Candidate candidate;
  std::optional<CandidateResult> result;
};

bool buys_gpu(const Candidate& candidate, const std::string& gpu) {
  return std::ranges::any_of(candidate.cluster.nodes,
                             [&](const NodeGroupSpec& group) { return group.gpu == gpu && !group.owned; });
}

/// Runs the small searches behind the suggestions.
class QuickSearch {
 public:
  QuickSearch(const Trace& trace, const Catalog& base, Simulator& simulator, const Progress& progress)
      : trace_(trace), base_(base), simulator_(simulator), progress_(progress) {}

  Comparison run(Plan plan) {
    // Fewer than a million jobs are replayed, and one GPU model leaves far fewer designs to choose from.
    const std::size_t replays = std::clamp<std::size_t>(600'000 / trace_.jobs.size(), 20, 100);
    if (!plan.search.effort)
      plan.search.effort = static_cast<int>(plan.search.gpus.size() == 1 ? replays / 2 : replays);
    return search_designs(plan, trace_, base_, simulator_, next_stage());
  }

  [[nodiscard]] std::vector<SuggestedDesign> designs_of(const Comparison& found, const Plan& plan) const {
    std::vector<SuggestedDesign> designs;
    designs.reserve(found.candidates.size());
    for (const CandidateResult& result : found.candidates)
      designs.push_back({parsed(result.found.value_or(Found{}).design, plan), result});
    return designs;
  }

  /// Lists the designs that a failed search found by relaxing limits.
  [[nodiscard]] std::vector<Candidate> nearest(const Comparison& failed, const Plan& plan) const {
    std::vector<Candidate> designs;
    for (const Relaxation& change : failed.search.value_or(SearchReport{}).relaxations)
      designs.push_back(parsed(change.candidate, plan));
    return designs;
  }

  /// Replays the designs that the searches did not evaluate under the plan's own limits.
  void evaluate(std::vector<SuggestedDesign>& designs, Plan plan) {
    plan.candidates.clear();
    for (const SuggestedDesign& design : designs) {
      if (!design.result) plan.candidates.push_back(design.candidate);
    }
    if (plan.candidates.empty()) return;
    Comparison compared = evaluate_plan_once(plan, trace_, base_, simulator_, next_stage());
    auto result = compared.candidates.begin();
    for (SuggestedDesign& design : designs) {
      if (!design.result) design.result = std::move(*result++);
    }
  }

 private:
  [[nodiscard]] Candidate parsed(const std::string& design, const Plan& plan) const {
    return with_values(plan, {{"candidates", '[' + design + ']'}}, base_).candidates.at(0);
  }

  /// The number of stages is not known in advance, so each takes most of the progress that is left.
  Progress next_stage() {
    const double from = std::exchange(done_, done_ + 0.6 * (1 - done_));
    return stage(progress_, from, done_);
  }

  const Trace& trace_;
  const Catalog& base_;
  Simulator& simulator_;
  const Progress& progress_;
  double done_ = 0;
};

double tco_of(const SuggestedDesign& design) { return design.result ? design.result->tco.amount() : 0; }

/// Picks the cheapest of the feasible designs, and those that show the other choices a buyer has.
std::vector<SuggestedDesign> distinct_choices(std::vector<SuggestedDesign> front) {
  std::ranges::stable_sort(front, {}, tco_of);
  // A design that costs over twice as much as the cheapest is no real alternative.
  std::erase_if(front,
                [most = 2 * tco_of(front.front())](const auto& design) { return most > 0 && tco_of(design) > most; });
  constexpr double kNegligibleWaitS = 600;
  const auto wait_s = [](const SuggestedDesign& design) {
    return design.result && design.result->worst_wait_s ? design.result->worst_wait_s->p95 : 0;
  };
  std::vector<SuggestedDesign> picks{front.front()};
  const auto other_use_of_cloud = std::ranges::find_if(front, [&](const SuggestedDesign& design) {
    return design.candidate.burst.has_value() != front.front().candidate.burst.has_value();
  });
  if (other_use_of_cloud != front.end()) picks.push_back(*other_use_of_cloud);
  const double shortest = wait_s(std::ranges::min(picks, {}, wait_s));
  const auto quicker =
      std::ranges::find_if(front, [&](const SuggestedDesign& design) { return wait_s(design) <= shortest / 2; });
  if (quicker != front.end() && shortest > kNegligibleWaitS) picks.push_back(*quicker);
  return picks;
}

/// Returns the wait target that a design within all other limits meets, if the failed search found one.
std::optional<double> reachable_target_hours(const Comparison& failed) {
  const std::vector<Relaxation> changes = failed.search.value_or(SearchReport{}).relaxations;
  for (const Relaxation& change : changes) {
    if (change.limit.starts_with("targets") && std::ranges::count(changes, change.design, &Relaxation::design) == 1)
      return std::ceil(change.to);
  }
  return std::nullopt;
}

/// Returns the findings that say how a search applied a single budget.
std::vector<Finding> budget_findings(const Comparison& found) {
  std::vector<Finding> findings = found.search.value_or(SearchReport{}).findings;
  std::erase_if(findings, [](const Finding& finding) {
    return finding.code != code::search::kBudgetCoversAllYears && finding.code != code::search::kBudgetCoversYearOne;
  });
  return findings;
}

/// Returns the cheapest design that buys the GPU within the limits, or else the nearest to them.
SuggestedDesign design_with(const std::string& gpu, Plan plan, const Audit& audit, const Catalog& base,
                            QuickSearch& search) {
  plan.search.gpus = {gpu};
  const Comparison found = search.run(plan);
  for (const SuggestedDesign& design : search.designs_of(found, plan)) {
    if (buys_gpu(design.candidate, gpu)) return design;
  }
  for (const Candidate& nearest : search.nearest(found, plan)) {
    if (buys_gpu(nearest, gpu)) return {nearest};
  }
  return {rough_design(plan, audit, gpu, *catalog_of(plan, base))};
}

/// Runs the main search, and records in `suggestions` what it assumed or why it failed.
std::vector<SuggestedDesign> main_choices(Suggestions& suggestions, const Audit& audit, const Catalog& base,
                                          QuickSearch& search) {
  Plan& plan = suggestions.plan;
  const Comparison found = search.run(plan);
  suggestions.baseline = found.baseline;
  if (!found.candidates.empty()) {
    suggestions.findings = budget_findings(found);
    std::vector<SuggestedDesign> front = search.designs_of(found, plan);
    // Hybrids crowd the other designs out of a small search, so these get their own where that takes little time.
    constexpr std::size_t kSmallTraceJobs = 10'000;
    if (front.front().candidate.burst && audit.jobs <= kSmallTraceJobs) {
      Plan on_site = plan;
      on_site.search.burst = false;
      const Comparison owned = search.run(on_site);
      if (budget_findings(owned) == suggestions.findings)
        std::ranges::copy(search.designs_of(owned, plan), std::back_inserter(front));
    }
    return distinct_choices(front);
  }
  suggestions.failed_search = found;
  // A target that the user never asked for must not rule out a design that meets their own limits.
  if (const auto hours = reachable_target_hours(found); hours && suggestions.target == TargetSource::kDefault) {
    plan.targets = {{*hours}};
    suggestions.target = TargetSource::kLengthened;
  }
  const std::vector<Candidate> nearest = search.nearest(found, plan);
  return {{nearest.empty() ? suggest_candidates(plan, audit, *catalog_of(plan, base)).front() : nearest.front()}};
}

}  // namespace

Suggestions suggest_designs(const Plan& plan, const Trace& trace, const std::optional<std::string>& named_gpu,
                            const Catalog& base, Simulator& simulator, const Progress& progress) {
  const Audit workload = audit(trace);
  require_gpu_work(workload);
  Suggestions suggestions{.plan = plan, .named_gpu = named_gpu};
  if (plan.targets.empty() && !plan.search.wait_hours) {
    suggestions.plan.targets = {{kDefaultWaitTargetHours}};
    suggestions.target = TargetSource::kDefault;
  }
  QuickSearch search(trace, base, simulator, progress);
  std::vector<SuggestedDesign> picks = main_choices(suggestions, workload, base, search);
  const auto has_named_gpu = [&](const SuggestedDesign& design) {
    return named_gpu && buys_gpu(design.candidate, *named_gpu);
  };
  if (named_gpu && std::ranges::none_of(picks, has_named_gpu))
    picks.push_back(design_with(*named_gpu, suggestions.plan, workload, base, search));
  search.evaluate(picks, suggestions.plan);

  const auto order = [](const SuggestedDesign& design) {
    return design.result ? std::pair(!is_feasible(*design.result), design.result->tco.amount()) : std::pair(true, 0.0);
  };
  std::ranges::stable_sort(picks, {}, order);
  // The second search may find what the first one missed.
  if (!order(picks.front()).first) suggestions.failed_search.reset();
  for (const SuggestedDesign& design : picks) {
    if (!suggestions.with_named_gpu && has_named_gpu(design)) suggestions.with_named_gpu = suggestions.designs.size();
    CandidateResult& result = suggestions.designs.emplace_back(design.result.value_or(CandidateResult{}));
    if (std::ranges::count(suggestions.plan.candidates, design.candidate) > 0) continue;
    add_candidate(suggestions.plan, design.candidate);
    result.name = suggestions.plan.candidates.back().name;
  }
  return suggestions;
}

}  // namespace rackcast
