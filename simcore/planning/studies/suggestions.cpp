#include "simcore/planning/studies/suggestions.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "simcore/planning/comparison/starter.hpp"
#include "simcore/planning/comparison/verdict/rent_option.hpp"
#include "simcore/planning/plan/names/design_name.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/simulation/services.hpp"
#include "simcore/planning/studies/plan_values.hpp"
#include "simcore/planning/studies/search/optimize.hpp"
#include "simcore/planning/studies/search/roadmap.hpp"
#include "simcore/planning/studies/server_steps.hpp"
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
    const std::size_t replays =
        std::clamp<std::size_t>(600'000 / std::max<std::size_t>(1, trace_.jobs.size()), 20, 100);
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

/// Sorts the designs that meet every limit first, and each group by its cost.
std::pair<bool, double> standing_of(const SuggestedDesign& design) {
  return {!design.result || !is_feasible(*design.result), tco_of(design)};
}

bool meets_limits(const SuggestedDesign& design) { return !standing_of(design).first; }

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
  const auto is_phased = [](const SuggestedDesign& design) {
    return roadmap::order_years(design.candidate).size() > 1;
  };
  const auto phased = std::ranges::find_if(front, is_phased);
  if (phased != front.end() && std::ranges::none_of(picks, is_phased)) picks.push_back(*phased);
  const double shortest = wait_s(std::ranges::min(picks, {}, wait_s));
  const auto quicker =
      std::ranges::find_if(front, [&](const SuggestedDesign& design) { return wait_s(design) <= shortest / 2; });
  if (quicker != front.end() && shortest > kNegligibleWaitS) picks.push_back(*quicker);
  // A buyer with one option cannot see what more money would get.
  const auto capacity = [](const SuggestedDesign& design) {
    return design.result && !design.result->by_year.empty() ? design.result->by_year.back().capacity_gpu_hours : 0;
  };
  constexpr double kMuchLarger = 1.2;
  const auto larger = std::ranges::find_if(
      front, [&](const SuggestedDesign& design) { return capacity(design) > kMuchLarger * capacity(front.front()); });
  if (picks.size() == 1 && larger != front.end()) picks.push_back(*larger);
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
    // Hybrids crowd the other designs out of a small search, so these get their own unless the trace is huge.
    constexpr std::size_t kSmallTraceJobs = 100'000;
    if (front.front().candidate.burst && audit.jobs <= kSmallTraceJobs) {
      Plan on_site = plan;
      on_site.search.burst = false;
      const Comparison owned = search.run(on_site);
      // A design that needs more money in later years does not keep a budget that the others keep for all years.
      const bool overspends = find_code(budget_findings(owned), code::search::kBudgetCoversYearOne) != nullptr &&
                              find_code(suggestions.findings, code::search::kBudgetCoversYearOne) == nullptr;
      suggestions.needs_cloud = owned.candidates.empty() || overspends;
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

/// Returns the servers of `server_steps`, each without the cloud and, if the plan allows that, with it.
std::vector<SuggestedDesign> server_variants(std::vector<Candidate> steps, const Plan& plan,
                                             const Candidate& cheapest) {
  std::vector<SuggestedDesign> variants;
  for (Candidate& step : steps) {
    // With the same storage, the designs differ only in their GPUs.
    if (roadmap::count_gpu_nodes(cheapest) == 1 && roadmap::order_years(cheapest) == std::set{1})
      step.cluster.storage = cheapest.cluster.storage;
    step.name = roadmap::name_of(step);
    variants.push_back({step});
    if (!plan.search.burst) continue;
    step.burst = cheapest.burst.value_or(timely_burst_rule(plan));
    step.name = roadmap::name_of(step);
    variants.push_back({step});
  }
  return variants;
}

/// Returns the best server whose slots are filled never, later and now. Returns nothing if half a server is enough
/// without the cloud, or if none of them meets the limits.
std::vector<SuggestedDesign> server_choices(std::vector<SuggestedDesign> variants) {
  if (variants.empty() || meets_limits(variants.front()) || std::ranges::none_of(variants, meets_limits)) return {};
  // More GPUs are bought to do without the cloud, so a design that manages that comes first. Of those that miss the
  // limits, the one that is filled soonest comes nearest.
  std::ranges::stable_sort(variants, {}, [](const SuggestedDesign& design) {
    const bool meets = meets_limits(design);
    return std::tuple(!meets, design.candidate.burst.has_value(), meets ? tco_of(design) : 0);
  });
  std::vector<SuggestedDesign> picks;
  std::set<std::pair<bool, bool>> kinds;
  for (const SuggestedDesign& design : variants) {
    const NodeGroupSpec& server = design.candidate.cluster.nodes.front();
    if (design.result && !design.result->error &&
        kinds.emplace(server.gpu_slots.has_value(), server.fill_year.has_value()).second)
      picks.push_back(design);
  }
  return picks;
}

/// Replaces all picks but a cheaper one with the ways to fill one server, if that is the site's choice.
void offer_server_steps(std::vector<SuggestedDesign>& picks, Suggestions& suggestions, const Audit& audit,
                        const Catalog& catalog, QuickSearch& search) {
  const SuggestedDesign cheapest = picks.front();
  const Plan& plan = suggestions.plan;
  if (!suggestions.named_gpu && roadmap::count_gpu_nodes(cheapest.candidate) != 1) return;
  const std::string gpu = suggestions.named_gpu ? *suggestions.named_gpu : cheapest.candidate.cluster.nodes.front().gpu;
  if (gpu.empty()) return;
  std::vector<SuggestedDesign> servers =
      server_variants(server_steps(plan, audit, gpu, catalog), plan, cheapest.candidate);
  try {
    search.evaluate(servers, plan);
  } catch (const InputError&) {
    return;  // no server has that many slots for this card
  }
  const auto stays_on_site = [](const SuggestedDesign& design) {
    return !design.candidate.burst && design.result && !design.result->error;
  };
  // A buyer must see what it costs to do without the cloud: a design that manages it, or else the full server.
  std::vector<SuggestedDesign> on_site;
  std::ranges::copy_if(picks, std::back_inserter(on_site), stays_on_site);
  std::ranges::copy_if(servers.rbegin(), servers.rend(), std::back_inserter(on_site), stays_on_site);
  servers = server_choices(std::move(servers));
  if (servers.empty()) return;
  constexpr double kSameCost = 0.99;
  if (meets_limits(cheapest) && tco_of(cheapest) < kSameCost * tco_of(std::ranges::min(servers, {}, standing_of)))
    servers.push_back(cheapest);
  if (!on_site.empty() && std::ranges::none_of(servers, stays_on_site)) {
    if (meets_limits(on_site.front())) {
      servers.push_back(on_site.front());
    } else {
      suggestions.nearest_on_site.emplace(on_site.front().result.value_or(CandidateResult{})).name =
          hardware_name(on_site.front().candidate);
    }
  }
  picks = std::move(servers);
}

std::vector<SuggestedDesign> choices_for_jobs(Suggestions& suggestions, const Audit& workload, const Catalog& base,
                                              QuickSearch& search) {
  require_gpu_work(workload);
  Plan& plan = suggestions.plan;
  const std::shared_ptr<const Catalog> catalog = catalog_of(plan, base);
  if (plan.targets.empty() && !plan.search.wait_hours) {
    suggestions.assumed_wait = default_wait(workload);
    plan.targets = {{suggestions.assumed_wait.hours}};
    suggestions.target = TargetSource::kDefault;
  }
  std::optional<std::string>& gpu = suggestions.named_gpu;
  if (gpu) {
    if (std::string card = gpu_for_one_server(plan, workload, *gpu, *catalog); card != *gpu)
      suggestions.replaced_module = std::exchange(gpu, std::move(card));
  }
  std::vector<SuggestedDesign> picks = main_choices(suggestions, workload, base, search);
  offer_server_steps(picks, suggestions, workload, *catalog, search);
  const auto has_named_gpu = [&](const SuggestedDesign& design) {
    return buys_gpu(design.candidate, gpu.value_or(""));
  };
  if (gpu && std::ranges::none_of(picks, has_named_gpu))
    picks.push_back(design_with(*gpu, plan, workload, base, search));
  return picks;
}

/// Returns the plan with FP8 for each service that runs its published 16-bit weights, and only GPUs that compute in it.
/// Returns nothing if there is no such service or GPU.
std::optional<Plan> with_fp8_services(Plan plan, const Catalog& catalog) {
  bool has_changed = false;
  for (ServiceSpec& service : plan.services) {
    if (service.precision != kPublishedPrecision || load_service(service).demand.model.precision != Precision::k16)
      continue;
    service.precision = name_of(Precision::kFp8);
    has_changed = true;
  }
  if (plan.search.gpus.empty()) plan.search.gpus = current_gpus();
  std::erase_if(plan.search.gpus, [&](const std::string& gpu) { return catalog.gpus.at(gpu).fp8_tflops.value() <= 0; });
  return has_changed && !plan.search.gpus.empty() ? std::optional(std::move(plan)) : std::nullopt;
}

/// Searches again in FP8, and records what that gains. If only FP8 keeps the limits, a plan that has no candidates of
/// its own is changed to it, and `picks` become its designs.
void weigh_fp8(std::vector<SuggestedDesign>& picks, Suggestions& suggestions, const Catalog& base,
               QuickSearch& search) {
  Plan& plan = suggestions.plan;
  const std::optional<Plan> in_fp8 = with_fp8_services(plan, *catalog_of(plan, base));
  if (!in_fp8) return;
  const Comparison found = search.run(*in_fp8);
  if (found.candidates.empty() || !is_feasible(found.candidates.front())) return;
  const bool is_needed = picks.empty() || !meets_limits(picks.front());
  constexpr double kWorthMentioning = 0.95;
  if (!is_needed && found.candidates.front().tco.amount() > kWorthMentioning * tco_of(picks.front())) return;
  std::vector<SuggestedDesign> designs = search.designs_of(found, *in_fp8);
  Fp8Choice& choice =
      suggestions.fp8.emplace(Fp8Choice{found.candidates.front(), picks.empty() ? std::nullopt : picks.front().result,
                                        is_needed && plan.candidates.empty()});
  choice.design.name = hardware_name(designs.front().candidate);
  if (choice.as_published) choice.as_published->name = hardware_name(picks.front().candidate);
  if (!choice.is_adopted) return;
  plan.services = in_fp8->services;
  suggestions.baseline = found.baseline;
  picks = std::move(designs);
}

std::vector<SuggestedDesign> choices_for_services(Suggestions& suggestions, const Catalog& base, QuickSearch& search) {
  constexpr std::size_t kMostDesigns = 3;
  const Comparison found = search.run(suggestions.plan);
  suggestions.baseline = found.baseline;
  std::vector<SuggestedDesign> picks = search.designs_of(found, suggestions.plan);
  weigh_fp8(picks, suggestions, base, search);
  if (picks.empty())
    throw InputError(
        "no cluster of current GPUs meets the latency targets of the services. Allow a longer time to the first "
        "token or per output token, or choose a smaller model or a lower precision.");
  picks.resize(std::min(picks.size(), kMostDesigns));
  return picks;
}

/// Names the designs of several searches in one way, without what they all have in common.
void name_alike(std::vector<SuggestedDesign>& picks) {
  std::vector<Candidate> named;
  for (const SuggestedDesign& design : picks) named.emplace_back(design.candidate).name = design_name(design.candidate);
  shorten_design_names(named);
  for (std::size_t index = 0; index < picks.size(); ++index) picks[index].candidate.name = named[index].name;
}

}  // namespace

DefaultWait default_wait(const Audit& audit) {
  constexpr double kShortestHours = 1;
  constexpr double kLongestHours = 48;
  const std::optional<WaitSummary> waits =
      audit.observed_eligible_wait_s ? audit.observed_eligible_wait_s : audit.observed_wait_s;
  // A log in which no job ever waited has copied its start times from the submit times.
  if (!waits || waits->max == 0) return {};
  return {std::clamp(std::ceil(waits->p95 / kHour.value()), kShortestHours, kLongestHours), waits->p95};
}

Suggestions suggest_designs(const Plan& plan, const Trace& trace, const std::optional<std::string>& named_gpu,
                            const Catalog& base, Simulator& simulator, const Progress& progress) {
  const bool has_only_services = plan.workload.is_empty() && !plan.services.empty();
  Suggestions suggestions{.plan = plan, .named_gpu = has_only_services ? std::nullopt : named_gpu};
  QuickSearch search(trace, base, simulator, progress);
  std::vector<SuggestedDesign> picks = has_only_services ? choices_for_services(suggestions, base, search)
                                                         : choices_for_jobs(suggestions, audit(trace), base, search);
  search.evaluate(picks, suggestions.plan);
  std::ranges::stable_sort(picks, {}, standing_of);
  name_alike(picks);
  // The second search may find what the first one missed.
  if (meets_limits(picks.front())) suggestions.failed_search.reset();
  for (const SuggestedDesign& design : picks) {
    if (meets_limits(design) && !design.candidate.burst) suggestions.needs_cloud = false;
    if (!suggestions.with_named_gpu && suggestions.named_gpu && buys_gpu(design.candidate, *suggestions.named_gpu))
      suggestions.with_named_gpu = suggestions.designs.size();
    CandidateResult& result = suggestions.designs.emplace_back(design.result.value_or(CandidateResult{}));
    const auto own = std::ranges::find_if(plan.candidates, [&](Candidate other) {
      other.name = design.candidate.name;
      return other == design.candidate;
    });
    if (own == plan.candidates.end()) add_candidate(suggestions.plan, design.candidate);
    result.name = own == plan.candidates.end() ? suggestions.plan.candidates.back().name : own->name;
  }
  return suggestions;
}

}  // namespace rackcast
