#include "simcore/planning/comparison/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simcore/planning/comparison/calibration_effect.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/fleet_checks.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast {
namespace {

template <typename Item>
void append(std::vector<Item>& all, const std::vector<Item>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// Wraps a reader's warnings about a user's file as findings.
std::vector<Finding> passed_on(const std::vector<std::string>& messages, const char* code, const char* path) {
  std::vector<Finding> findings;
  findings.reserve(messages.size());
  for (const std::string& message : messages)
    findings.push_back({code, Severity::kWarning, path, {{"message", message}}});
  return findings;
}

Site site_of(const Plan& plan, const Catalog& catalog) {
  return resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), catalog);
}

/// Reads the plan's Slurm folder, if any, and records the policy and the scheduler's assumptions in `result`.
SchedulerSpec resolve_scheduler(const Plan& plan, const Trace& trace, Comparison& result) {
  SchedulerSpec spec = plan.scheduler;
  SlurmSite site = load_scheduler(spec);
  spec.config = std::move(site.config);
  result.ignored_settings = std::move(site.ignored);
  append(result.findings, passed_on(site.warnings, code::kSlurmFileWarning, "scheduler.slurm"));
  if (spec.slurm && !plan.existing)
    result.ignored_settings.emplace_back("today's nodes, and their assignment to partitions");
  if (plan.workload.anonymise && !spec.config.associations.empty())
    result.findings.push_back({code::kAnonymisedAccounts, Severity::kWarning, "workload.anonymise"});
  result.policy = name_of(spec.config.policy);
  const auto note = [&](const char* name, const std::string& value) {
    result.assumptions.push_back({name, value, Provenance::rule()});
  };
  if (!spec.policy && !spec.slurm) note("Scheduler", "backfill, as Slurm does it");
  if (spec.config.availability == 1) note("Availability", "100%: no drains or outages, so real waits will be longer");
  if (std::ranges::any_of(trace.jobs, [](const Job& job) { return !job.time_limit; })) {
    note("Default time limit of a job", fmt::format("{} times its run time", spec.config.limit_multiple));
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

void list_plan_defaults(const Plan& plan, const Catalog& catalog, Comparison& result) {
  if (!plan.currency) result.assumptions.push_back({"Currency", result.currency, Provenance::rule()});
  if (!plan.years)
    result.assumptions.push_back({"Planning period", fmt::format("{} years", result.years), Provenance::rule()});
  const Fact& failure_rate = catalog.rules.failures_per_1000_node_days;
  if (!plan.failures) {
    result.assumptions.push_back({"Node failures", "none", Provenance::rule(), "queue"});
  } else if (!plan.failures->per_1000_node_days) {
    result.assumptions.push_back({"Node failures", fmt::format("{:.3g} per 1,000 node-days", failure_rate.value()),
                                  failure_rate.provenance, "queue"});
  }
  result.assumptions.push_back({"Speed of collectives and of serving",
                                "from fitted constants, which rackcast refit lists", catalog.constants.provenance,
                                "speed"});
  if (plan.workload.growth == 0) result.assumptions.push_back({"Demand growth", "none", Provenance::rule()});
  append(result.assumptions, finance_assumptions(plan.finance, catalog.rules));
  if (result.currency == "USD") return;
  const Price dollar = catalog.convert({{1, 1, {}}, "USD"}, result.currency);
  result.assumptions.push_back(
      {"Exchange rate", fmt::format("1 USD is {:.5g} {}", dollar.value(), result.currency),
       catalog.currencies.at(result.currency == "EUR" ? "USD" : result.currency).per_eur.provenance});
}

/// Adds the providers of cloud.also. One that cannot run the work gives a finding rather than an error.
void add_other_clouds(const Demand& demand, const std::vector<Service>& services, Simulator& simulator,
                      CostModel& costs, Comparison& result) {
  for (const std::string& provider : costs.plan.cloud.also) {
    CloudSpec spec = costs.plan.cloud;
    spec.provider = provider;
    spec.region.reset();
    spec.discount.reset();
    try {
      CloudStudy study{open_market(spec, costs.site, costs.catalog)};
      [[maybe_unused]] const auto rentable = find_baselines(demand, study.market, costs.catalog, simulator);
      study.services = rent_services(services, study.market, costs.horizon, costs.catalog, simulator);
      costs.clouds.push_back(std::move(study));
    } catch (const InputError& error) {
      result.findings.push_back({code::kProviderNotPriced,
                                 Severity::kWarning,
                                 "cloud.also",
                                 {{"provider", provider}, {"message", std::string(error.what())}}});
    }
  }
}

}  // namespace

Evaluation::Evaluation(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator)
    : base_(base),
      simulator_(simulator),
      catalog_(catalog_of(plan, base)),
      site_(site_of(plan, *catalog_)),
      hardware_(with_profiles(*catalog_, plan.profiles)),
      recorded_(with_profiles(*catalog_, plan.workload.recorded_on.profiles)),
      costs_{plan,
             site_,
             *catalog_,
             horizon_of(plan, *catalog_),
             {{open_market(plan.cloud, site_, *catalog_)}},
             hardware_.catalog,
             recorded_.catalog},
      demand_(analyse_plan_demand(trace, plan, recorded_.catalog)) {
  const Catalog& catalog = *catalog_;
  CloudMarket market = costs_.clouds.front().market;  // a copy, since more clouds are added
  Comparison& result = common_ = {.name = plan.name,
                                  .currency = site_.currency,
                                  .years = costs_.horizon.years,
                                  .discount_rate = costs_.horizon.discount_rate,
                                  .pue = site_.pue,
                                  .reference_gpu = demand_.recorded_gpu->id,
                                  .workload = audit(trace),
                                  .cloud_provider = market.provider,
                                  .cloud_region = market.region,
                                  .data_move_hours = demand_.datasets_tb * 1000 * kGigabyte / site_.internet / kHour};
  result.room_limit_kw = plan.site.max_it_kw;
  result.findings = passed_on(result.workload.warnings, code::kTraceFileWarning, "workload");
  append(result.findings, demand_.findings);
  scheduler_ = resolve_scheduler(plan, trace, result);
  set_topic(result.assumptions, "queue");
  list_plan_defaults(plan, catalog, result);
  set_topic(result.assumptions, "money");
  record_calibration(plan, hardware_, recorded_, result);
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
      result.findings.push_back({code::kModelFileWarning,
                                 Severity::kWarning,
                                 fmt::format("services[{}].model", services_.size() - 1),
                                 {{"service", spec.name}, {"message", caveat}}});
  }
  set_topic(result.assumptions, "speed");
  costs_.clouds.front().services = rent_services(services_, market, costs_.horizon, catalog, simulator);
  for (const RentedService& rented : costs_.clouds.front().services) result.cloud_services.push_back(rented.result);
  add_other_clouds(demand_, services_, simulator, costs_, result);
}

void Evaluation::simulate(const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress) {
  forecaster_.extend(forecasts, last_year, progress);
}

Trial Evaluation::trial(const Candidate& candidate, const Cluster& cluster, const Demand& demand) const {
  return {candidate,      cluster,       demand,          scheduler_,
          *catalog_,      services_,     plan().failures, costs_.clouds.front().market,
          site_.internet, plan().targets};
}

CandidateResult Evaluation::price(const CandidateForecast& forecast) const {
  const auto& [candidate, years, error, costs_only, was_killed] = forecast;
  const Purchase purchase = evaluate_purchase(plan(), candidate, hardware_.catalog);
  const auto first = static_cast<std::size_t>(purchase.fleet->first_year_in_service() - 1);
  CandidateResult result{error ? Simulated{} : years.at(first).simulated, candidate.name, purchase.cluster.gpus(),
                         error};
  result.was_killed = was_killed;
  if (error) return result;
  costs_.price(purchase, years, result);
  append(result.findings, check_candidate(plan(), demand_, *purchase.fleet, years, result));
  append(result.findings, check_fleet_dates(costs_, candidate, *purchase.fleet));
  append(result.findings, check_peak_power(plan(), candidate, result));
  return result;
}

Comparison Evaluation::compare(bool costs_only, const Progress& progress) {
  std::vector<CandidateForecast> forecasts;
  for (const Candidate& candidate : plan().candidates)
    forecasts.push_back({.candidate = candidate, .costs_only = costs_only});
  if (plan().existing) forecasts.push_back({.candidate = baseline_candidate(), .costs_only = costs_only});
  std::vector<CandidateForecast*> all(forecasts.size());
  std::ranges::transform(forecasts, all.begin(), [](CandidateForecast& forecast) { return &forecast; });
  simulate(all, years(), progress);
  std::vector<CandidateResult> results(forecasts.size());
  std::ranges::transform(forecasts, results.begin(), [&](const auto& forecast) { return price(forecast); });
  if (plan().existing) {
    common_.baseline = std::move(results.back());
    results.pop_back();
  }
  return conclude(std::move(results));
}

void Evaluation::add_baseline(const Progress& progress) {
  if (!plan().existing) return;
  CandidateForecast forecast{baseline_candidate()};
  simulate({&forecast}, years(), progress);
  common_.baseline = price(forecast);
}

Comparison Evaluation::conclude(std::vector<CandidateResult> candidates) const {
  Comparison result = common_;
  result.candidates = std::move(candidates);
  append(result.findings, check_comparison(costs_, demand_, base_, result));
  append(result.findings, check_fleet_settings(costs_, *demand_.trace));
  rank_candidates(result);
  return result;
}

}  // namespace rackcast
