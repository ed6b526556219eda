#include "simcore/planning/what_if/shifted_figures.hpp"

#include <algorithm>

#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/fleet_checks.hpp"
#include "simcore/planning/comparison/purchase_figures.hpp"
#include "simcore/planning/comparison/verdict/api_option.hpp"
#include "simcore/planning/comparison/verdict/own_or_rent.hpp"
#include "simcore/planning/comparison/verdict/rent_option.hpp"

namespace rackcast {
namespace {

double ratio_of(double after, double before) { return before != 0 ? after / before : 1; }

/// Returns the present value of a cost of 1 that is spread evenly over the years.
double steady_discount(const Horizon& horizon) {
  std::vector<Money> by_year(1);
  Money sum;
  for (int year = 1; year <= horizon.count(); ++year)
    sum += by_year.emplace_back(1e6 * horizon.length(year) * horizon.index(year));
  return net_present_value(by_year, horizon).amount() / sum.amount();
}

/// Returns by how much paying per token costs more than renting GPUs for the same services.
Money token_premium(const Comparison& comparison, const RentResult& rent) {
  Money premium;
  for (const std::size_t index : services_for_api(comparison))
    premium += comparison.service_choices[index].api_cost.value_or(Money{}) - rent.services[index].cost;
  return premium;
}

void shift_api(const PriceShift& shift, const Comparison& before, Comparison& result) {
  if (!result.api || !result.rent || !before.rent) return;
  VerdictOption& api = *result.api;
  const RentResult& rent = *result.rent;
  api.is_feasible = rent.is_feasible;
  api.wait_cost = rent.wait_cost;
  api.swings = api_swings(shift.model.plan.uncertainty, result, rent);
  const auto rents_nothing = [&](const Comparison& c) {
    return !c.has_jobs() && !c.baseline && services_for_api(c).size() == rent.services.size();
  };
  if (rents_nothing(before) && rents_nothing(result)) return;
  const Money change = token_premium(result, rent) - token_premium(before, *before.rent);
  api.cost += rent.cost - before.rent->cost + change;
  api.npv += rent.npv - before.rent->npv + change * steady_discount(shift.model.horizon);
}

void shift_hybrid(const PriceShift& shift, const Comparison& before, Comparison& result) {
  const Plan& plan = shift.model.plan;
  const auto index = candidate_for_hybrid(plan, result);
  if (!index || !result.hybrid || result.hybrid->candidate != result.candidates[*index].name) {
    result.hybrid.reset();
    return;
  }
  HybridOption& hybrid = *result.hybrid;
  const CandidateResult& was = before.candidates[*index];
  const CandidateResult& is = result.candidates[*index];
  // What bursting adds to the candidate's own cost is rented.
  const double bursting = instance_share(plan, shift.model.horizon, was) * (shift.cloud - 1);
  hybrid.cost += is.tco - was.tco + (hybrid.cost - was.tco) * bursting;
  hybrid.npv += is.npv - was.npv + (hybrid.npv - was.npv) * bursting;
  hybrid.burst_after_hours = timely_burst_rule(plan).after_wait_hours;
}

void shift_instances(std::vector<InstanceUse>& uses, double factor) {
  for (InstanceUse& use : uses) {
    use.per_hour *= factor;
    for (auto* price : {&use.spot, &use.one_year, &use.three_years}) {
      if (*price) **price *= factor;
    }
  }
}

void shift_cloud_prices(const PriceShift& shift, const Comparison& before, Comparison& result) {
  shift_instances(result.cloud_instances, shift.cloud);
  for (ServiceResult& service : result.cloud_services) shift_service(shift, service);
  if (!result.rent || !before.rent) return;
  RentResult& rent = *result.rent;
  shift_instances(rent.instances, shift.cloud);
  if (rent.slower) rent.slower->saving = rent.slower->saving * shift.cloud;
  for (ProviderCost& provider : rent.providers) {
    if (provider.cost) provider.cost = rent.cost + (*provider.cost - before.rent->cost) * shift.cloud;
  }
  if (rent.without_estate && rent.without_estate->cost && before.baseline) {
    const std::vector<CostItem>& items = before.baseline->cloud_items;
    const Money shifted = total(shifted_rent(shift, items, before.cloud_provider));
    rent.without_estate->cost = *rent.without_estate->cost * ratio_of(shifted.amount(), total(items).amount());
  }
}

/// Replaces the findings that have one of these codes.
void replace_findings(std::vector<Finding>& findings, std::initializer_list<std::string_view> codes,
                      const std::vector<Finding>& fresh) {
  std::erase_if(findings, [&](const Finding& finding) { return std::ranges::count(codes, finding.code) > 0; });
  findings.insert(findings.end(), fresh.begin(), fresh.end());
}

/// Lists a default of the site only while the plan relies on it.
void shift_site_assumptions(const Site& before, const Site& after, std::vector<Assumption>& assumptions) {
  const auto lists = [](const Site& site, const Assumption& assumption) {
    return std::ranges::count(site.assumptions, assumption.name, &Assumption::name) > 0;
  };
  std::erase_if(assumptions, [&](const Assumption& each) { return lists(before, each) && !lists(after, each); });
  for (const Assumption& each : after.assumptions) {
    if (!lists(before, each)) assumptions.push_back(each);
  }
  set_topic(assumptions, "site");
}

/// Returns the rent with which a fleet is compared: that of the jobs that it can run, at the cheapest provider. A
/// result holds its total, and the items of a similar rent.
Rent rent_against(const PriceShift& shift, const Comparison& before, const CandidateResult& fleet) {
  const bool is_renters = !before.baseline && before.rent;
  const std::vector<CostItem>& similar = is_renters ? before.rent->items : fleet.cloud_items;
  Rent rent;
  add_items(rent.items, shifted_rent(shift, similar, is_renters ? before.rent->provider : before.cloud_provider),
            ratio_of(fleet.rent_line.at(fleet.offered_load), total(similar).amount()));
  rent.instances = instance_cost(rent.items, shift.model.horizon);
  return rent;
}

/// Returns a line with `factor` times the slope, through a cost at a load.
CostLine line_through(const CostLine& line, double factor, double load, Money cost) {
  return {cost.amount() - factor * line.at_full_use * load, factor * line.at_full_use};
}

}  // namespace

void shift_service_choices(const PriceShift& shift, const Comparison& before, Comparison& result) {
  if (!result.rent || result.service_choices.empty()) return;
  // As in `choose_for_services`, the option of paying per token has no part in the choice of the owner.
  const std::optional<VerdictOption> api = std::exchange(result.api, std::nullopt);
  const CandidateResult* owner = owner_of_services(result);
  result.api = api;
  const bool is_alone = result.workload.jobs == 0 && result.service_choices.size() == 1 && !result.baseline;
  const auto scale = [](std::optional<double>& tokens, Money after, Money was) {
    if (tokens) *tokens *= ratio_of(after.amount(), was.amount());
  };
  for (std::size_t index = 0; index < result.service_choices.size(); ++index) {
    ServiceChoice& choice = result.service_choices[index];
    const ServiceChoice& was = before.service_choices[index];
    choice.rent_cost = is_alone ? result.rent->cost : result.rent->services.at(index).cost;
    scale(choice.rent_break_even_tokens_per_month, choice.rent_cost, was.rent_cost);
    if (owner == nullptr || index >= owner->services.size() || owner->services[index].gpus == 0) {
      choice.owner.clear();
      choice.own_cost.reset();
      choice.own_break_even_tokens_per_month.reset();
      continue;
    }
    const Money own_cost = is_alone ? owner->tco : owner->services[index].cost;
    choice.owner = owner->name;
    choice.own_cost = own_cost;
    scale(choice.own_break_even_tokens_per_month, own_cost, was.own_cost.value_or(own_cost));
  }
  shift_api(shift, before, result);
}

void shift_plan_figures(const PriceShift& shift, const Site& site, const Comparison& before, Comparison& result) {
  const CostModel& model = shift.model;
  shift_cloud_prices(shift, before, result);
  shift_hybrid(shift, before, result);
  result.room_limit_kw = model.plan.site.max_it_kw;
  shift_site_assumptions(site, model.site, result.assumptions);
  replace_findings(result.findings, {code::kHardwarePricesScaled, code::kCloudPricesScaled},
                   check_price_factors(model.plan));
  replace_findings(result.findings, {code::kEstateExceedsRoom, code::kStatedPowerTooHigh},
                   check_estate_power(model.plan, model.hardware));
  result.uncertainty.reset();
  result.recommendation.clear();
  if (!result.calibration) return;
  std::vector<Headline>& plain = result.calibration->before;
  for (std::size_t index = 0; index < plain.size(); ++index)
    plain[index].tco += result.candidates.at(index).tco - before.candidates.at(index).tco;
  if (auto& baseline = result.calibration->baseline_before; baseline && result.baseline && before.baseline)
    baseline->tco += result.baseline->tco - before.baseline->tco;
}

void shift_purchase_figures(const CostModel& model, const Candidate& candidate, const Purchase& purchase,
                            CandidateResult& fleet) {
  CandidateResult bought;
  describe_purchase(model, purchase, bought);
  fleet.bill_of_materials = std::move(bought.bill_of_materials);
  fleet.later_purchases = std::move(bought.later_purchases);
  fleet.fleet = std::move(bought.fleet);
  fleet.capex = bought.capex;
  fleet.capex_low = bought.capex_low;
  fleet.capex_high = bought.capex_high;
  fleet.remaining_value = bought.remaining_value;
  write_off(model, *purchase.fleet, fleet);
  replace_findings(fleet.findings, {code::kStalePurchase}, {});
  measure_estimated_shares(model, fleet);
  replace_findings(fleet.findings, {code::kPeakExceedsRoom, code::kPeakExceedsStated},
                   check_peak_power(model.plan, candidate, fleet));
}

void shift_rent_figures(const PriceShift& shift, const Comparison& compared, const CandidateResult& before,
                        CandidateResult& fleet) {
  const Horizon& horizon = shift.model.horizon;
  fleet.cloud_items = shifted_rent(shift, before.cloud_items, compared.cloud_provider);
  fleet.cloud_cost = total(fleet.cloud_items);
  fleet.cloud_npv = net_present_value(yearly_totals(fleet.cloud_items), horizon);
  split_costs(horizon, fleet);
  fleet.other_clouds.clear();
  add_items(fleet.other_clouds, before.other_clouds, ratio_of(fleet.cloud_cost.amount(), before.cloud_cost.amount()));
  for (auto& [provider, tco] : fleet.tco_by_provider) tco = fleet.tco + (tco - before.tco) * shift.cloud;
  fleet.burst_cost = amount_of(fleet.cost_items, CostKind::kCloudBursting);
  for (double* price : {&fleet.cloud_price, &fleet.rent_for_trace, &fleet.burst_rent_for_trace}) *price *= shift.cloud;

  const Rent rent = rent_against(shift, compared, before);
  fleet.payback_months = payback_of(fleet, rent, horizon);
  const double spared = rent.instances - instance_share(shift.model.plan, horizon, fleet) * fleet.cloud_spend.amount();
  if (before.break_even_cloud_factor && spared > 0) {
    const double factor = std::max(0.0, 1 + (fleet.tco - rent.cost()).amount() / spared);
    fleet.break_even_cloud_factor = factor;
    fleet.break_even_cloud_price = factor * fleet.cloud_price;
  }
  // Growth and load change the same costs, so the slope of the owner's line follows its swing of growth.
  const double load = fleet.offered_load;
  fleet.own_line = line_through(before.own_line, ratio_of(fleet.swings.growth, before.swings.growth), load, fleet.tco);
  fleet.rent_line = line_through(before.rent_line, shift.cloud, load, rent.cost());
  fleet.break_even_utilization = break_even(fleet.own_line, fleet.rent_line);
}

}  // namespace rackcast
