#include "simcore/planning/studies/search/binding_limit.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/studies/search/roadmap.hpp"
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {
namespace {

using Binding = std::pair<BindingLimit, Finding>;

/// Returns the limit that one more node in the first group to buy would break.
std::optional<Binding> limit_on_growing(const Design& design, const DesignLimits& limits, const Sketcher& sketcher,
                                        const Plan& plan) {
  const std::optional<Candidate> grown = DesignSpace::resized(design.candidate, 1);
  if (!grown) return std::nullopt;
  const Sketch larger = sketcher.measure(*grown);
  // A second node on a separate fabric needs a switch, which it would not on the estate's.
  if (Candidate joined = *grown; roadmap::has_separate_fabric(joined, plan)) {
    joined.cluster.fabric.reset();
    if (limits.admits(sketcher.measure(joined))) return std::nullopt;
  }
  Finding over_budget{.code = code::search::kBoundByBudget,
                      .arguments{{"currency", plan.currency.value_or(kDefaultCurrency)}}};
  // One of the plan's own candidates may spend more than `budget` after year 1.
  const double spent = limits.admits(design.sketch) ? limits.spent_by(larger) : larger.due;
  if (const double excess = std::max(spent - limits.budget.value_or(spent), larger.shortfall); excess > 0) {
    over_budget.arguments.emplace("excess", excess);
    if (larger.shortfall > 0) over_budget.arguments.emplace("year", static_cast<double>(larger.worst_shortfall_year));
    return Binding{BindingLimit::kBudget, over_budget};
  }
  if (const double excess = larger.kw - limits.kw.value_or(larger.kw); excess > 0)
    return Binding{BindingLimit::kRoomPower,
                   {.code = code::search::kBoundByRoomPower, .arguments{{"excess_kw", excess}}}};
  if (larger.racks > limits.racks.value_or(larger.racks))
    return Binding{BindingLimit::kRacks, {code::search::kBoundByRacks}};
  return std::nullopt;
}

/// Returns the limit that the replayed years of a design break.
std::optional<Binding> broken_limit(const CandidateResult& result, const DesignLimits& limits) {
  for (const YearResult& year : result.by_year) {
    const auto when = static_cast<double>(year.year);
    if (year.jobs_unrunnable > 0) return Binding{BindingLimit::kJobSize, {code::search::kBoundByJobSize}};
    if (year.overloaded)
      return Binding{BindingLimit::kDemand, {.code = code::search::kBoundByOverload, .arguments{{"year", when}}}};
    const auto missed = std::ranges::find(year.targets, false, &TargetYear::met);
    if (missed == year.targets.end()) continue;
    return Binding{BindingLimit::kWaitTarget,
                   {.code = code::search::kBoundByYearlyTarget,
                    .arguments{{"year", when}, {"wait_s", missed->wait_s}, {"percentile", missed->percentile}}}};
  }
  const double wait_s = result.wait_s.value_or(WaitSummary{}).p95;
  if (wait_s <= limits.wait_s.value_or(wait_s)) return std::nullopt;
  return Binding{BindingLimit::kWaitTarget,
                 {.code = code::search::kBoundByWaitTarget, .arguments{{"wait_p95_s", wait_s}}}};
}

Binding limit_on_shrinking(const Design& design, const Explorer& explorer, const Sketcher& sketcher, const Plan& plan) {
  const std::optional<Candidate> smaller = explorer.space().one_node_fewer(design.candidate);
  if (!smaller) return {BindingLimit::kNone, {code::search::kFreeToGrow}};
  const Candidate whole = with_estate(plan, *smaller);
  const Sketch sketch = sketcher.sketch(*smaller);
  if (!sketch.fits_work && !could_carry(whole, sketch))
    return {BindingLimit::kJobSize, {code::search::kBoundByJobSize}};
  if (!could_carry(whole, sketch)) return {BindingLimit::kDemand, {code::search::kBoundByOverload}};
  const Design* tried = explorer.find(*smaller);
  if (tried != nullptr && tried->result) {
    if (auto broken = broken_limit(*tried->result, explorer.limits())) return std::move(*broken);
  }
  if (whole.burst && tried != nullptr &&
      (tried->result ? tried->standing().cost : sketch.tco + tried->outlook.extra_cost) > design.standing().cost)
    return {BindingLimit::kDemand, {code::search::kBoundByBursting}};
  return {BindingLimit::kNone, {code::search::kFreeToResize}};
}

/// Says for each early retirement what keeping those nodes would do.
std::vector<Finding> reasons_to_retire(const Design& design, const DesignLimits& limits, const Sketcher& sketcher) {
  std::vector<Finding> reasons;
  for (const EstateChange& change : design.candidate.retire) {
    Candidate kept = design.candidate;
    std::erase(kept.retire, change);
    const Sketch sketch = sketcher.sketch(kept);
    Finding reason{code::search::kRetiresForRoom, Severity::kNote, {}, {{"nodes", change.nodes}}};
    if (const double excess = sketch.kw - limits.kw.value_or(sketch.kw); excess > 0) {
      reason.arguments.emplace("excess_kw", excess);
    } else if (sketch.racks <= limits.racks.value_or(sketch.racks)) {
      if (sketch.tco <= design.sketch.tco) continue;
      reason.code = code::search::kRetiresToSave;
    }
    reasons.push_back(std::move(reason));
  }
  return reasons;
}

/// Returns a note if the wait comes within a fifth of a target, which is less than the error of a replay.
std::optional<Finding> narrow_margin(const CandidateResult& result) {
  std::optional<Finding> note;
  double closest = 0.8;
  for (const YearResult& year : result.by_year) {
    for (const TargetYear& target : year.targets) {
      if (target.wait_s > target.limit_s || target.wait_s <= closest * target.limit_s) continue;
      closest = target.wait_s / target.limit_s;
      note = {code::search::kNarrowMargin,
              Severity::kNote,
              {},
              {{"year", static_cast<double>(year.year)}, {"wait_s", target.wait_s}, {"limit_s", target.limit_s}}};
    }
  }
  return note;
}

std::vector<Finding> caveats_of(const Design& design, const DesignLimits& limits, const Sketcher& sketcher,
                                const Plan& plan) {
  std::vector<Finding> caveats = reasons_to_retire(design, limits, sketcher);
  const auto note = [&](const char* code, decltype(Finding::arguments) arguments = {}) {
    caveats.push_back({.code = code, .severity = Severity::kNote, .arguments = std::move(arguments)});
  };
  if (design.is_mostly_rented()) note(code::search::kMostlyRented, {{"share", design.cloud_share()}});
  const Candidate& candidate = design.candidate;
  if (const std::set<int> years = roadmap::node_order_years(candidate); !years.empty() && *years.rbegin() > 1) {
    const double last = *years.rbegin();
    const double months = 12 * (plan.years.value_or(kDefaultYears) - last + 1) - plan.finance.lead_months;
    if (months < 12) note(code::search::kLateOrder, {{"year", last}, {"months", months}});
  }
  if (roadmap::has_separate_fabric(candidate, plan))
    note(code::search::kSeparateFabric, {{"fabric", candidate.cluster.fabric.value_or("")}});
  if (auto margin = design.result ? narrow_margin(*design.result) : std::nullopt) caveats.push_back(std::move(*margin));
  const Candidate whole = with_estate(plan, candidate);
  const auto is_local = [](const StorageSpec& storage) { return storage.tier == roadmap::kLocalTier; };
  if (roadmap::count_gpu_nodes(whole) > 1 && !candidate.cluster.storage.empty() &&
      std::ranges::all_of(whole.cluster.storage, is_local))
    note(code::search::kLocalStorageOnly);
  const std::set<int> years = roadmap::order_years(candidate);
  const double beyond = design.sketch.due + design.sketch.later_due - plan.budget.value_or(kNever.value());
  if (const auto later = years.upper_bound(1); beyond > 0 && later != years.end()) {
    note(code::search::kNeedsLaterMoney, {{"amount", beyond},
                                          {"currency", plan.currency.value_or(kDefaultCurrency)},
                                          {"year", static_cast<double>(*later)}});
  }
  return caveats;
}

}  // namespace

Found find_binding_limit(const Design& design, const Explorer& explorer, const Sketcher& sketcher, const Plan& plan) {
  std::optional<Binding> binding = limit_on_growing(design, explorer.limits(), sketcher, plan);
  auto [limit, reason] = binding ? std::move(*binding) : limit_on_shrinking(design, explorer, sketcher, plan);
  reason.severity = Severity::kNote;
  return {candidate_text(design.candidate),
          key_of(limit),
          {},
          limit,
          std::move(reason),
          caveats_of(design, explorer.limits(), sketcher, plan)};
}

}  // namespace rackcast
