#include "simcore/planning/what_if/repricer.hpp"

#include <algorithm>

#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/purchase_figures.hpp"
#include "simcore/planning/comparison/ranking.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"
#include "simcore/planning/comparison/verdict/rent_option.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/what_if/kept_catalog.hpp"
#include "simcore/planning/what_if/limit_shift.hpp"
#include "simcore/planning/what_if/shifted_figures.hpp"
#include "simcore/planning/what_if/what_if.hpp"

namespace rackcast {
namespace {

/// Returns the costs of a fleet that do not depend on a replay.
std::vector<CostItem> standing_costs(const CostModel& model, const Purchase& purchase) {
  std::vector<Operation> operations;
  for (const FleetPeriod& period : purchase.fleet->periods()) {
    const bool has_nodes = period.cluster->nodes() + period.cluster->cpu_nodes() > 0;
    operations.push_back({period.year, period.start, period.end, has_nodes ? period.cluster.get() : nullptr});
  }
  return owning_flow(model, purchase, operations).items();
}

/// Returns what the price of hardware depends on. An own room's limit tells how much cooling it already has.
std::pair<double, std::optional<double>> purchase_terms(const Plan& plan) {
  return {plan.finance.hardware_price_factor, plan.site.own_room ? plan.site.max_it_kw : std::nullopt};
}

CandidateResult outline_of(CandidateResult fleet) {
  static_cast<Simulated&>(fleet) = {.jobs_completed = fleet.jobs_completed,
                                    .jobs_unrunnable = fleet.jobs_unrunnable,
                                    .overloaded = fleet.overloaded,
                                    .services = fleet.services};
  std::erase_if(fleet.findings, [](const Finding& finding) { return finding.severity != Severity::kViolation; });
  fleet.bill_of_materials = fleet.later_purchases = {};
  fleet.violations = fleet.warnings = {};
  fleet.other_clouds.clear();
  fleet.rack_layout.clear();
  fleet.assumptions.clear();
  fleet.fleet.clear();
  fleet.tco_by_provider.clear();
  return fleet;
}

Comparison outline_of(const Comparison& comparison) {
  Comparison outline{.workload{.jobs = comparison.workload.jobs},
                     .cloud_provider = comparison.cloud_provider,
                     .cloud_services = comparison.cloud_services,
                     .rent = comparison.rent,
                     .service_choices = comparison.service_choices,
                     .api = comparison.api};
  for (const CandidateResult& candidate : comparison.candidates) outline.candidates.push_back(outline_of(candidate));
  if (comparison.baseline) outline.baseline = outline_of(*comparison.baseline);
  if (outline.rent) outline.rent->instances.clear();
  return outline;
}

/// Lists the candidates, and then the baseline.
template <typename AnyComparison>
auto fleets_in(AnyComparison& comparison) {
  std::vector<decltype(comparison.candidates.data())> fleets;
  fleets.reserve(comparison.candidates.size() + 1);
  for (auto& candidate : comparison.candidates) fleets.push_back(&candidate);
  if (comparison.baseline) fleets.push_back(&*comparison.baseline);
  return fleets;
}

/// Returns whether an estate breaks a limit with which no cloud can help.
bool breaks_hard_limit(const CandidateResult& estate) {
  return std::ranges::any_of(estate.findings, [](const Finding& f) {
    return f.severity == Severity::kViolation && f.code != code::kTargetMissed && f.code != code::kServiceUnserved;
  });
}

}  // namespace

Repricer::Repricer(const Comparison& comparison, const Plan& compared, const Catalog& base)
    : comparison_(comparison),
      compared_(compared),
      catalog_(kept_catalog_of(compared, base)),
      site_(resolve_site(compared.site, compared.currency.value_or(kDefaultCurrency), *catalog_)),
      bought_at_(purchase_terms(compared)) {}

bool Repricer::can_follow(const Plan& changed) const {
  Plan restored = changed;
  restored.budget = compared_.budget;
  restored.budgets = compared_.budgets;
  restored.targets = compared_.targets;
  restored.site.max_it_kw = compared_.site.max_it_kw;
  restored.site.electricity_per_kwh = compared_.site.electricity_per_kwh;
  restored.finance.hardware_price_factor = compared_.finance.hardware_price_factor;
  restored.cloud.price_factor = compared_.cloud.price_factor;
  const auto years = static_cast<std::size_t>(horizon_of(compared_, *catalog_).count());
  const auto is_of_plan = [&](const CandidateResult* fleet) {
    return fleet->error ||
           (fleet->by_year.size() == years && fleet->by_year.front().targets.size() == compared_.targets.size());
  };
  return restored == compared_ && knows_waits_for(compared_, changed) && comparison_.rent && !comparison_.search &&
         comparison_.baseline.has_value() == compared_.existing.has_value() &&
         std::ranges::equal(comparison_.candidates, compared_.candidates, {}, &CandidateResult::name,
                            &Candidate::name) &&
         std::ranges::all_of(fleets_in(comparison_), is_of_plan);
}

template <typename Action>
void Repricer::with_shift(const Plan& changed, Action action) const {
  const Site site = resolve_site(changed.site, site_.currency, *catalog_);
  const CostModel model{changed, site, *catalog_, horizon_of(changed, *catalog_), {}, *catalog_, *catalog_};
  action(PriceShift{model, site_.electricity_per_kwh.value(), site.electricity_per_kwh.value(),
                    changed.finance.hardware_price_factor / compared_.finance.hardware_price_factor,
                    changed.cloud.price_factor / compared_.cloud.price_factor});
}

void Repricer::buy(const CostModel& model) {
  if (hardware_.empty()) {
    std::vector<Candidate> candidates = compared_.candidates;
    if (compared_.existing) candidates.push_back(baseline_candidate());
    for (Candidate& candidate : candidates) {
      Purchase purchase = evaluate_purchase(compared_, candidate, *catalog_);
      hardware_.push_back({std::move(candidate), standing_costs(model, purchase), std::move(purchase)});
    }
  }
  if (std::exchange(bought_at_, purchase_terms(model.plan)) == purchase_terms(model.plan)) return;
  for (Hardware& hardware : hardware_) {
    hardware.purchase = evaluate_purchase(model.plan, hardware.candidate, *catalog_);
    hardware.change = standing_costs(model, hardware.purchase);
    add_items(hardware.change, hardware.planned, -1);
  }
}

void Repricer::keep_estate(const PriceShift& shift, const Comparison& before, Comparison& result) const {
  if (!before.baseline || !result.baseline || !result.rent) return;
  RentResult& rent = *result.rent;
  CandidateResult estate = *result.baseline;
  std::erase_if(estate.findings, [](const Finding& finding) { return finding.code == code::kServiceUnserved; });
  const bool needs_bursting = !is_feasible(estate);
  if (needs_bursting && rent.burst_after_hours) {
    estate = *before.baseline;
    estate.cost_items = rent.items;
    estate.swings = rent.swings;
    estate.wait_cost = rent.wait_cost;
    shift_fleet(shift, *hardware_.back().purchase.fleet, hardware_.back().change, estate);
  }
  // Only a replay can tell whether bursting meets a target. It is taken to, unless it has been seen to fail.
  const bool bursting_fails = !rent.is_feasible && !breaks_hard_limit(*before.baseline);
  rent.is_feasible = !needs_bursting || (!breaks_hard_limit(*result.baseline) && !bursting_fails);
  rent.burst_after_hours =
      needs_bursting ? std::optional(timely_burst_rule(shift.model.plan).after_wait_hours) : std::nullopt;
  rent.cost = estate.tco;
  rent.items = std::move(estate.cost_items);
  rent.npv = estate.npv;
  rent.wait_cost = estate.wait_cost;
  rent.swings = estate.swings;
}

void Repricer::decide(const PriceShift& shift, const Comparison& before, Comparison& result) {
  buy(shift.model);
  const std::vector<CandidateResult*> fleets = fleets_in(result);
  for (std::size_t index = 0; index < fleets.size(); ++index) {
    CandidateResult& fleet = *fleets[index];
    const Hardware& hardware = hardware_.at(index);
    if (fleet.error) continue;
    if (!shift.is_none() || !hardware.change.empty()) {
      shift_fleet(shift, *hardware.purchase.fleet, hardware.change, fleet);
      split_costs(shift.model.horizon, fleet);
    }
    shift_limits(compared_, shift.model, hardware.purchase, fleet);
  }
  if (result.rent) {
    for (ServiceResult& service : result.rent->services) shift_service(shift, service);
    if (!result.baseline) shift_rent(shift, *result.rent);
  }
  keep_estate(shift, before, result);
  rank_candidates(result);
  shift_service_choices(shift, before, result);
  result.verdict = judge(result);
}

void Repricer::describe(const PriceShift& shift, Comparison& result) const {
  const std::vector<CandidateResult*> fleets = fleets_in(result);
  const std::vector<const CandidateResult*> before = fleets_in(comparison_);
  shift_plan_figures(shift, site_, comparison_, result);
  for (std::size_t index = 0; index < fleets.size(); ++index) {
    const Hardware& hardware = hardware_.at(index);
    if (fleets[index]->error) continue;
    shift_purchase_figures(shift.model, hardware.candidate, hardware.purchase, *fleets[index]);
    if (!shift.is_none() || !hardware.change.empty())
      shift_rent_figures(shift, comparison_, *before[index], *fleets[index]);
  }
}

Comparison Repricer::result_of(const Plan& changed) {
  Comparison result = comparison_;
  with_shift(changed, [&](const PriceShift& shift) {
    decide(shift, comparison_, result);
    describe(shift, result);
  });
  return result;
}

Verdict Repricer::verdict_of(const Plan& changed) {
  const Comparison& outline = outline_ ? *outline_ : outline_.emplace(outline_of(comparison_));
  Comparison result = outline;
  with_shift(changed, [&](const PriceShift& shift) { decide(shift, outline, result); });
  return std::move(result.verdict);
}

std::optional<Comparison> preview(const Comparison& comparison, const Plan& compared, const Plan& changed,
                                  const Catalog& base) {
  Repricer repricer(comparison, compared, base);
  if (!repricer.can_follow(changed)) return std::nullopt;
  return changed == compared ? comparison : repricer.result_of(changed);
}

}  // namespace rackcast
