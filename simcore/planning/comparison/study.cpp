#include "simcore/planning/comparison/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/forecast.hpp"
#include "simcore/planning/comparison/profile_use.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/results/notable_part.hpp"

namespace rackcast {
namespace {

template <typename Item>
void append(std::vector<Item>& all, const std::vector<Item>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

Site site_of(const Plan& plan, const Catalog& catalog) {
  return resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog);
}

/// The scheduler with its Slurm folder read and its policy settled.
SchedulerSpec settle_scheduler(const Plan& plan, const Trace& trace, Comparison& result) {
  SchedulerSpec spec = plan.scheduler;
  SlurmSite site = load_scheduler(spec);
  spec.config = std::move(site.config);
  result.ignored_settings = std::move(site.ignored);
  append(result.warnings, site.warnings);
  if (spec.slurm) result.ignored_settings.emplace_back("today's nodes, and which of them each partition has");
  if (plan.workload.anonymise && !spec.config.associations.empty()) {
    result.warnings.emplace_back(
        "Anonymised names match none of the scheduler's accounts, so their shares and caps do not apply.");
  }
  result.policy = name_of(spec.config.policy);
  const auto note = [&](const char* name, const std::string& value) {
    result.assumptions.push_back({name, value, Provenance::rule()});
  };
  if (!spec.policy && !spec.slurm) note("Scheduler", "backfill, as Slurm does it");
  if (spec.config.availability == 1) note("Availability", "100%: no drains or outages, so real waits will be longer");
  if (std::ranges::any_of(trace.jobs, [](const Job& job) { return !job.time_limit; })) {
    note("Time limit of a job that has none", fmt::format("{} times its run time", spec.config.limit_multiple));
  }
  return spec;
}

std::vector<InstanceUse> instances_used(const Demand& demand, const CloudMarket& market) {
  std::vector<InstanceUse> uses;
  uses.reserve(market.offers.size() + 1);
  for (const CloudOffer& offer : market.offers) {
    const auto hourly = [](const std::optional<Price>& price) {
      return price ? std::optional(price->value()) : std::nullopt;
    };
    uses.push_back({offer.instance, offer.gpu, offer.per_hour.value(), hourly(offer.spot), hourly(offer.one_year),
                    hourly(offer.three_years), 0, 0, offer.per_hour.provenance});
  }
  uses.push_back({"one core", "", market.core_hour.value(), {}, {}, {}, 0, 0, market.core_hour.provenance});
  for (std::size_t index = 0; index < demand.kinds.size(); ++index) {
    const Baseline& baseline = demand.baselines[index];
    const JobKind& kind = demand.kinds[index];
    InstanceUse& use = baseline.offer ? uses[*baseline.offer] : uses.back();
    use.jobs += kind.jobs;
    use.instance_hours += (baseline.offer ? baseline.instances : std::max(1.0, kind.cpus)) * baseline.cloud_time_scale *
                          (kind.runtime / kHour);
  }
  std::erase_if(uses, [](const InstanceUse& use) { return use.jobs == 0; });
  std::ranges::stable_sort(uses, std::greater<>(),
                           [](const InstanceUse& use) { return use.instance_hours * use.per_hour; });
  return uses;
}

double cloud_time_factor(const Demand& demand) {
  Seconds recorded;
  Seconds rented;
  for (std::size_t index = 0; index < demand.kinds.size(); ++index) {
    recorded += demand.kinds[index].gpus * demand.kinds[index].runtime;
    rented += demand.kinds[index].gpus * demand.kinds[index].runtime * demand.baselines[index].cloud_time_scale;
  }
  return recorded > Seconds{} ? rented / recorded : 1;
}

void warn_of_storage(const Demand& demand, const Cluster& cluster, CandidateResult& result) {
  const Storage& storage = cluster.working_storage();
  if (demand.datasets_tb + demand.checkpoints_tb <= storage.spec.tb) return;
  result.warnings.push_back(fmt::format(
      "Datasets ({} TB) and checkpoints ({} TB) outgrow the {} TB of \"{}\". Add capacity, or correct the job classes.",
      grouped(demand.datasets_tb, 1), grouped(demand.checkpoints_tb, 1), grouped(storage.spec.tb, 1),
      storage.tier->name));
}

void warn_of_rented_storage(const Demand& demand, Comparison& result) {
  if (std::ranges::none_of(result.candidates, [](const CandidateResult& c) {
        return notable_part(c.cloud_items, "Storage", 0.2).has_value();
      }))
    return;
  result.warnings.push_back(fmt::format(
      "Renting includes as much storage as each candidate has, while the job classes put the data at {} TB. If less "
      "would do, set cloud.storage_tb.",
      grouped(demand.datasets_tb + demand.checkpoints_tb, 1)));
}

void warn_of_results(CandidateResult& result) {
  for (const ServiceResult& service : result.services) {
    if (service.gpus > 0 && result.jobs_unrunnable > 0)
      result.warnings.push_back(fmt::format("{} holds {} of its GPUs.", in_quotes(service.name), service.gpus));
    if (service.gpus > 0) continue;
    result.violations.push_back(
        fmt::format("No arrangement of its GPUs serves {} within the latency targets.", in_quotes(service.name)));
  }
  for (const auto& [reason, jobs] : result.unrunnable) {
    result.warnings.push_back(fmt::format("{} cannot run: each {}.", counted(jobs, "job"), reason));
  }
  if (result.jobs_unrunnable > 0)
    result.warnings.emplace_back("Waits, energy and the cloud cost cover only the jobs that ran.");
  if (result.overloaded) {
    result.warnings.emplace_back(
        "Work comes in faster than it can be done, so the queue grows without end and the waits "
        "say only how long the trace is. The cost includes renting for the work beyond its capacity.");
  } else if (const auto year = std::ranges::find(result.by_year, true, &YearResult::overloaded);
             year != result.by_year.end()) {
    result.warnings.push_back(fmt::format(
        "In year {} work comes in faster than it can be done. The cost includes renting for the rest.", year->year));
  }
  const GpuTime& time = result.gpu_time;
  for (const auto& [hours, cause] : {std::pair{time.storage, "waiting for storage"},
                                     {time.network, "waiting for the network"},
                                     {time.failures, "failures"}}) {
    if (hours > 0.05 * result.busy_gpu_hours)
      result.warnings.push_back(
          fmt::format("{} of busy GPU time goes to {}.", percent(hours / result.busy_gpu_hours), cause));
  }
}

void note_defaults(const Plan& plan, const Catalog& catalog, Comparison& result) {
  if (!plan.currency) result.assumptions.push_back({"Currency", result.currency, Provenance::rule()});
  if (!plan.years)
    result.assumptions.push_back({"Service life", fmt::format("{} years", result.years), Provenance::rule()});
  const Fact& failure_rate = catalog.rules.failures_per_1000_node_days;
  if (!plan.failures) {
    result.assumptions.push_back({"Node failures", "none", Provenance::rule(), "queue"});
  } else if (!plan.failures->per_1000_node_days) {
    result.assumptions.push_back({"Node failures", fmt::format("{:.3g} in 1,000 node-days", failure_rate.value()),
                                  failure_rate.provenance, "queue"});
  }
  result.assumptions.push_back({"Speed of collectives and of serving",
                                "from fitted constants, which rackcast refit lists", catalog.constants.provenance,
                                "speed"});
  if (plan.workload.growth == 0) result.assumptions.push_back({"Growth of demand", "none", Provenance::rule()});
  append(result.assumptions, finance_assumptions(plan.finance, catalog.rules));
  if (result.currency == "USD") return;
  const Price dollar = catalog.convert({{1, 1, {}}, "USD"}, result.currency);
  result.assumptions.push_back(
      {"Exchange rate", fmt::format("1 USD is {:.5g} {}", dollar.value(), result.currency),
       catalog.currencies.at(result.currency == "EUR" ? "USD" : result.currency).per_eur.provenance});
}

void warn_of_plan(const Plan& plan, const Trace& trace, const Site& site, const Catalog& base, Comparison& result) {
  if (const auto changes = price_changes(plan, base); !changes.empty()) {
    result.warnings.push_back(fmt::format(
        "The plan keeps the prices of {}, and the catalogue now differs in {}. To take today's, refresh them "
        "on the Catalogue page, or with: rackcast catalog refresh PLAN",
        printable(plan.prices.value_or(KeptPrices{}).date), counted(changes.size(), "value")));
  }
  std::vector<std::string> old;
  const auto check = [&](const std::string& name, const Provenance& provenance) {
    if (plan.as_of && is_stale(provenance, *plan.as_of) && std::ranges::count(old, name) == 0) old.push_back(name);
  };
  check("electricity", site.electricity_per_kwh.provenance);
  check("colocation", site.space_per_kw_month.provenance);
  check("staff", site.staff_per_year.provenance);
  for (const InstanceUse& use : result.cloud_instances) check(use.instance, use.provenance);
  for (const CandidateResult& candidate : result.candidates) {
    for (const BillLine& line : candidate.bill_of_materials) {
      if (line.amount > Money{}) check(line.item, line.provenance);
    }
  }
  if (!old.empty())
    result.warnings.push_back("These prices are undated or over a year old: " + listed(old, "and") + '.');

  for (const Candidate& candidate : plan.candidates) {
    for (const std::string& account : candidate.burst.value_or(BurstRule{}).accounts) {
      if (std::ranges::any_of(trace.jobs, [&](const Job& job) { return trace.labels[job.account] == account; }))
        continue;
      result.warnings.push_back(fmt::format("{} lets the account {} burst, but no job has it.",
                                            in_quotes(candidate.name), in_quotes(account)));
    }
    for (const NodeGroupSpec& nodes : candidate.cluster.nodes) {
      if (nodes.fill_year > std::ceil(result.years))
        result.warnings.push_back(
            fmt::format("{} fills its slots only after the plan's last year.", in_quotes(candidate.name)));
    }
  }
}

/// A provider that the plan only asks about may turn out to be no option.
void study_other_clouds(const Demand& demand, const std::vector<Service>& services, Simulator& simulator,
                        Pricing& pricing, Comparison& result) {
  for (const std::string& provider : pricing.plan.cloud.also) {
    CloudSpec spec = pricing.plan.cloud;
    spec.provider = provider;
    spec.region.reset();
    spec.discount.reset();
    try {
      CloudStudy study{open_market(spec, pricing.site, pricing.catalog)};
      [[maybe_unused]] const auto rentable = find_baselines(demand, study.market, pricing.catalog, simulator);
      study.services = rent_services(services, study.market, pricing.horizon, pricing.catalog, simulator);
      pricing.clouds.push_back(std::move(study));
    } catch (const InputError& error) {
      result.warnings.push_back(fmt::format("{} is not priced: {}", provider, error.what()));
    }
  }
}

}  // namespace

Study::Study(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator)
    : base_(base),
      simulator_(simulator),
      catalog_(catalog_of(plan, base)),
      site_(site_of(plan, *catalog_)),
      hardware_(with_profiles(*catalog_, plan.profiles)),
      recorded_(with_profiles(*catalog_, plan.workload.recorded_on.profiles)),
      pricing_{plan,
               site_,
               *catalog_,
               horizon_of(plan, *catalog_),
               {{open_market(plan.cloud, site_, *catalog_)}},
               hardware_.catalog,
               recorded_.catalog},
      demand_(describe_demand(trace, plan.workload, recorded_.catalog)) {
  const Catalog& catalog = *catalog_;
  CloudMarket market = pricing_.clouds.front().market;  // a copy, since more clouds are added
  Comparison& result = heading_ = {.name = plan.name,
                                   .currency = site_.currency,
                                   .years = pricing_.horizon.years,
                                   .discount_rate = pricing_.horizon.discount_rate,
                                   .pue = site_.pue,
                                   .reference_gpu = demand_.recorded_gpu->id,
                                   .workload = audit(trace),
                                   .cloud_provider = market.provider,
                                   .cloud_region = market.region,
                                   .data_move_hours = demand_.datasets_tb * 1000 * kGigabyte / site_.internet / kHour};
  result.warnings = result.workload.warnings;
  append(result.warnings, demand_.warnings);
  scheduler_ = settle_scheduler(plan, trace, result);
  set_topic(result.assumptions, "queue");
  note_defaults(plan, catalog, result);
  set_topic(result.assumptions, "money");
  note_profiles(plan, hardware_, recorded_, result);
  for (const auto& [assumptions, topic] :
       {std::pair{&site_.assumptions, "site"}, {&market.assumptions, "cloud"}, {&demand_.assumptions, "speed"}}) {
    append(result.assumptions, *assumptions);
    set_topic(result.assumptions, topic);
  }

  demand_.baselines = find_baselines(demand_, market, catalog, simulator);
  result.cloud_instances = instances_used(demand_, market);
  result.cloud_time_factor = cloud_time_factor(demand_);
  for (const ServiceSpec& spec : plan.services) {
    services_.push_back(load_service(spec));
    result.assumptions.push_back(describe_service(services_.back()));
    for (const std::string& caveat : services_.back().demand.model.shape.caveats)
      result.warnings.push_back(spec.name + ": " + caveat);
  }
  set_topic(result.assumptions, "speed");
  pricing_.clouds.front().services = rent_services(services_, market, pricing_.horizon, catalog, simulator);
  for (const RentedService& rented : pricing_.clouds.front().services) result.cloud_services.push_back(rented.result);
  study_other_clouds(demand_, services_, simulator, pricing_, result);
}

void Study::simulate(const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress) {
  forecast_years(pricing_, demand_, scheduler_, services_, simulator_, forecasts, last_year, progress);
}

Trial Study::trial(const Candidate& candidate, const Cluster& cluster, const Demand& demand) const {
  return {candidate,     cluster,   demand,          scheduler_,
          *catalog_,     services_, plan().failures, pricing_.clouds.front().market,
          site_.internet};
}

CandidateResult Study::price(const CandidateForecast& forecast) const {
  const auto& [candidate, years, error, costs_only, was_killed] = forecast;
  const Purchase purchase = price_purchase(plan(), candidate, hardware_.catalog);
  CandidateResult result{error ? Simulated{} : years.front().simulated, candidate.name, purchase.cluster.gpus(), error};
  result.was_killed = was_killed;
  if (error) return result;
  pricing_.price(purchase, years, result);
  warn_of_results(result);
  warn_of_storage(demand_, purchase.cluster, result);

  return result;
}

Comparison Study::compare(bool costs_only, const Progress& progress) {
  std::vector<CandidateForecast> forecasts(plan().candidates.size());
  std::vector<CandidateForecast*> all(forecasts.size());
  for (std::size_t index = 0; index < all.size(); ++index)
    all[index] = &(forecasts[index] = {.candidate = plan().candidates[index], .costs_only = costs_only});
  simulate(all, years(), progress);
  std::vector<CandidateResult> results(forecasts.size());
  std::ranges::transform(forecasts, results.begin(), [&](const auto& forecast) { return price(forecast); });
  return conclude(std::move(results));
}

Comparison Study::conclude(std::vector<CandidateResult> candidates) const {
  Comparison result = heading_;
  result.candidates = std::move(candidates);
  warn_of_plan(plan(), *demand_.trace, site_, base_, result);
  for (const CloudStudy& cloud : pricing_.clouds) {
    if (cloud.years.front().empty_share < 0.3) continue;
    result.warnings.push_back(
        fmt::format("At {}, {} of the rent is for GPUs that jobs leave empty, since each job rents whole instances. "
                    "Packing jobs together would cost less.",
                    cloud.market.provider, percent(cloud.years.front().empty_share)));
  }
  if (!plan().cloud.storage_tb) warn_of_rented_storage(demand_, result);
  recommend(result);
  return result;
}

}  // namespace rackcast
