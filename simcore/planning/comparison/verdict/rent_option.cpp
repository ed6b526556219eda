#include "simcore/planning/comparison/verdict/rent_option.hpp"

#include <algorithm>
#include <array>

#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/ranking.hpp"
#include "simcore/planning/comparison/verdict/demand_response.hpp"
#include "simcore/planning/plan/estate.hpp"

namespace rackcast {
namespace {

/// Finds what the cheapest GPUs of any provider would save on `instances`, the cost of the jobs' instances at `rented`.
std::optional<SlowerGpus> slower_gpus(const CostModel& model, const Demand& demand, const CloudStudy& rented,
                                      double instances) {
  const double planned = price_rent(model, rented).job_instances;
  std::optional<SlowerGpus> best;
  for (const CloudStudy& cloud : model.clouds) {
    double like_for_like = 0;
    double cheapest = 0;
    std::map<std::string, double> saved;  // by GPU
    for (const JobKind& kind : demand.kinds) {
      const CloudFit* fit = cloud.fit_of(kind);
      if (fit == nullptr) continue;
      const double hours = kind.runtime / kHour;
      const Baseline& cheap = fit->cheapest;
      const CloudOffer* offer = cheap.offer ? &cloud.market.offers[*cheap.offer] : nullptr;
      const bool is_slower =
          offer != nullptr && cloud.market.max_slowdown &&
          (cheap.is_too_slow || !can_stand_in(model.catalog.gpus.at(offer->gpu), demand.gpu_of(kind))) &&
          cheap.rent_per_hour < fit->shared.rent_per_hour;
      like_for_like += fit->shared.rent_per_hour * hours;
      cheapest += (is_slower ? cheap : fit->shared).rent_per_hour * hours;
      if (is_slower) saved[offer->gpu] += (fit->shared.rent_per_hour - cheap.rent_per_hour) * hours;
    }
    if (saved.empty() || planned <= 0) continue;
    const Money saving(instances * (1 - price_rent(model, cloud).job_instances * cheapest / like_for_like / planned));
    if (saving <= (best ? best->saving : Money(0.02 * instances))) continue;
    const auto most = std::ranges::max_element(saved, {}, [](const auto& entry) { return entry.second; });
    best = {cloud.market.provider, most->first, saving, cloud_time_factor(demand, cloud, &CloudFit::cheapest)};
  }
  return best;
}

/// Describes what is rented at `cloud`, and lists the providers with the cost that `cost_at` gives for each.
RentResult rent_at(const CloudStudy& cloud, const CostModel& model, const Demand& demand,
                   const std::vector<ProviderCost>& unpriced, const std::function<Money(const CloudStudy&)>& cost_at) {
  RentResult rent{
      .provider = cloud.market.provider,
      .region = cloud.market.region,
      .storage_tb = rented_tb(model, cloud.years.back()),
      .storage_class = std::array{"object", "file", "parallel"}.at(static_cast<std::size_t>(cloud.storage_class)),
      .time_factor = cloud.time_factor,
      .instances = instances_used(demand, cloud)};
  for (int year = 1; year <= model.horizon.count(); ++year)
    rent.cost_per_tb += Money(12 * model.horizon.length(year) * cloud.market.price_of(cloud.storage_class).value() *
                              model.horizon.outlay(year));
  for (const RentedService& service : cloud.services) rent.services.push_back(service.result);
  for (const CloudStudy& each : model.clouds) {
    const std::vector<InstanceUse> uses = instances_used(demand, each);
    const auto most = std::ranges::find_if(uses, [](const InstanceUse& use) { return !use.gpu.empty(); });
    const std::string served_on = each.services.empty() ? "" : each.services.front().result.gpu;
    rent.providers.push_back({each.market.provider, each.market.region, cost_at(each),
                              most != uses.end() ? most->gpu : served_on, each.time_factor});
  }
  std::ranges::stable_sort(rent.providers, {},
                           [&](const ProviderCost& p) { return std::pair(p.cost, p.provider != rent.provider); });
  rent.providers.insert(rent.providers.end(), unpriced.begin(), unpriced.end());
  return rent;
}

}  // namespace

double latest_burst_hours(double target_hours) {
  // A queue that is days long at the end of a trace would pass for work that the cluster does.
  constexpr double kLongestHours = 48;
  // The rest of a target's time is left for starting an instance and uploading data.
  return std::min(kLongestHours, target_hours - std::min(1.0, target_hours / 4));
}

BurstRule timely_burst_rule(const Plan& plan) {
  if (plan.targets.empty()) return {};
  const double latest = latest_burst_hours(std::ranges::min(plan.targets, {}, &WaitTarget::wait_hours).wait_hours);
  return {plan.finance.wait_cost_per_hour > 0 ? std::min(latest, BurstRule{}.after_wait_hours) : latest};
}

std::vector<BurstRule> burst_rules_to_try(const Plan& plan) {
  std::vector rules{timely_burst_rule(plan)};
  if (BurstRule{}.after_wait_hours < rules.front().after_wait_hours) rules.emplace_back();
  return rules;
}

std::optional<std::size_t> candidate_for_hybrid(const Plan& plan, const Comparison& result) {
  const std::vector<VerdictOption>& options = result.verdict.options;
  std::optional<std::size_t> cheapest;
  for (std::size_t index = 0; index < result.candidates.size(); ++index) {
    const CandidateResult& c = result.candidates[index];
    const auto needs_more_than_cloud = [](const Finding& f) {
      return f.severity == Severity::kViolation && f.code != code::kTargetMissed;
    };
    if (c.rank || c.error || with_estate(plan, plan.candidates[index]).burst ||
        std::ranges::any_of(c.findings, needs_more_than_cloud))
      continue;
    // Bursting adds to the cost, so only a candidate that costs less than every ranked one can gain by it.
    const auto costs_less = [&](const VerdictOption& o) {
      return o.is_feasible && o.action == Advice::kBuy && o.cost <= c.tco;
    };
    if (std::ranges::none_of(options, costs_less) && (!cheapest || c.tco < result.candidates[*cheapest].tco))
      cheapest = index;
  }
  return cheapest;
}

RentResult rent_everything(const CostModel& model, const Demand& demand, const std::vector<ProviderCost>& unpriced) {
  const CloudStudy& cloud = model.cheapest();
  RentResult result =
      rent_at(cloud, model, demand, unpriced, [&](const CloudStudy& each) { return price_rent(model, each).cost(); });
  const Rent rent = price_rent(model, cloud);
  result.cost = rent.cost();
  result.items = rent.items;
  result.npv = net_present_value(yearly_totals(rent.items), model.horizon);
  for (int year = 1; year <= model.horizon.count(); ++year)
    result.wait_cost += Money(cloud.years[static_cast<std::size_t>(year - 1)].wait_hours * model.horizon.length(year) *
                              model.plan.finance.wait_cost_per_hour * model.horizon.index(year));
  result.swings = cloud_swings(
      model.plan.uncertainty, [&](const ScaledDemand& scaled) { return extra_rent(model, scaled); }, rent.instances,
      rent.job_instances, cloud.time_factor);
  for (const RentedService& service : cloud.services) add_serving_swings(service.result, result.swings);
  result.slower = slower_gpus(model, demand, cloud, rent.job_instances);
  return result;
}

RentResult rent_beside(const CandidateResult& estate, const CostModel& model, const Demand& demand,
                       const std::vector<ProviderCost>& unpriced) {
  const auto named = std::ranges::find(model.clouds, estate.cloud_spend_provider,
                                       [](const CloudStudy& c) { return c.market.provider; });
  const CloudStudy& cloud = named != model.clouds.end() ? *named : model.cheapest();
  RentResult result = rent_at(cloud, model, demand, unpriced,
                              [&](const CloudStudy& each) { return estate.tco_by_provider.at(each.market.provider); });
  result.cost = estate.tco;
  result.items = estate.cost_items;
  result.npv = estate.npv;
  result.wait_cost = estate.wait_cost;
  result.swings = estate.swings;
  const CloudMarket& market = model.cheapest().market;
  result.without_estate = {market.provider, market.region, price_rent(model, model.cheapest()).cost()};
  // A service that the estate cannot hold is rented.
  CandidateResult with_rented_services = estate;
  std::erase_if(with_rented_services.findings,
                [](const Finding& finding) { return finding.code == code::kServiceUnserved; });
  result.is_feasible = is_feasible(with_rented_services);
  if (estate.cloud_spend > Money{}) result.slower = slower_gpus(model, demand, cloud, estate.cloud_spend.amount());
  return result;
}

}  // namespace rackcast
