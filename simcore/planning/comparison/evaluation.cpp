#include "simcore/planning/comparison/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/calibration_effect.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/expected_work.hpp"
#include "simcore/planning/comparison/fleet_checks.hpp"
#include "simcore/planning/comparison/fleet_years.hpp"
#include "simcore/planning/comparison/verdict/api_option.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"
#include "simcore/planning/comparison/verdict/rent_option.hpp"
#include "simcore/planning/gpu_use/gpu_use_checks.hpp"
#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/right_sizing/class_suggestions.hpp"
#include "simcore/planning/site/site_conditions.hpp"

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
  SlurmSite site = resolve_site_conditions(spec, trace, result.findings);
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
  if (spec.config.availability == 1 && !spec.has_outages())
    note("Availability", "no drains or maintenance, so real waits will be longer");
  if (!spec.outages.empty() || !spec.calendar.outages.empty())
    note("Outages", "those of the trace's period recur, each on the same share of a candidate's nodes");
  const auto held = static_cast<double>(std::ranges::count_if(trace.jobs, &Job::waited_on_jobs));
  if (held > 0.02 * static_cast<double>(trace.jobs.size())) {
    result.findings.push_back({code::kWaitsIncludePredecessors,
                               Severity::kWarning,
                               "targets",
                               {{"share", held / static_cast<double>(trace.jobs.size())}}});
  }
  if (!trace.dependencies.empty())
    note("Dependencies", "a job that waited for another becomes eligible when that one ends on the candidate");
  if (spec.config.preemption.by.value_or(PreemptBy::kNone) != PreemptBy::kNone) {
    note("Preempted jobs", !trace.requeued_jobs_resume   ? "go on from the last checkpoint of their class"
                           : *trace.requeued_jobs_resume ? "resume where they stopped, as in the trace"
                                                         : "start again, as in the trace");
  }
  if (std::ranges::any_of(trace.jobs, [](const Job& job) { return !job.time_limit; })) {
    note("Default time limit of a job", fmt::format("{} times its run time", spec.config.limit_multiple));
  }
  return spec;
}

void list_plan_defaults(const Plan& plan, const Catalog& catalog, Comparison& result) {
  if (!plan.currency) result.assumptions.push_back({"Currency", result.currency, Provenance::rule(), {}, "currency"});
  if (!plan.years)
    result.assumptions.push_back(
        {"Planning period", fmt::format("{} years", result.years), Provenance::rule(), {}, "years"});
  const Fact& failure_rate = catalog.rules.failures_per_1000_node_days;
  if (!plan.failures) {
    result.assumptions.push_back({"Node failures", "none", Provenance::rule(), "queue"});
  } else if (!plan.failures->per_1000_node_days) {
    result.assumptions.push_back({"Node failures", fmt::format("{:.3g} per 1,000 node-days", failure_rate.value()),
                                  failure_rate.provenance, "queue"});
  }
  if (plan.failures && plan.failures->repair_hours == FailureSpec{}.repair_hours) {
    result.assumptions.push_back(
        {"Repair of a failed node", fmt::format("{} hours", plan.failures->repair_hours), Provenance::rule(), "queue"});
  }
  result.assumptions.push_back({"Speed of collectives and of serving",
                                "from fitted constants, which rackcast refit lists", catalog.constants.provenance,
                                "speed"});
  if (plan.workload.growth == 0)
    result.assumptions.push_back({"Demand growth", "none", Provenance::rule(), {}, "workload.growth"});
  append(result.assumptions, finance_assumptions(plan.finance, catalog.rules));
  if (const auto& vat = catalog.countries.at(plan.site.country.value_or("EU")).vat_rate;
      vat && plan.finance.vat_reclaimed)
    result.assumptions.push_back({"VAT", fmt::format("{:.3g}%, on both sides", 100 * vat->value()), vat->provenance});
  if (result.currency == "USD") return;
  const Price dollar = catalog.convert({{1, 1, {}}, "USD"}, result.currency);
  result.assumptions.push_back(
      {"Exchange rate", fmt::format("1 USD is {:.5g} {}", dollar.value(), result.currency),
       catalog.currencies.at(result.currency == "EUR" ? "USD" : result.currency).per_eur.provenance});
}

/// Returns how much of the filler the spare capacity of the fullest year could do, or nothing if there is no filler.
std::optional<double> filler_share_of(const CandidateResult& result, const Demand& demand) {
  const double yearly = demand.trace->filler_gpu_hours * (kYear / demand.span);
  if (yearly == 0) return std::nullopt;
  double share = 1;
  for (const YearResult& year : result.by_year) {
    if (year.gpus > 0)
      share = std::min(share, (year.capacity_gpu_hours - year.demand_gpu_hours) / (yearly * year.demand_factor));
  }
  return std::max(0.0, share);
}

/// Lists what is assumed about the cloud at which the verdict rents.
std::vector<Assumption> rent_assumptions(const CostModel& costs, const RentResult& rent) {
  const CloudStudy& cloud = costs.cheapest();
  const Price& storage = cloud.market.price_of(cloud.storage_class);
  std::vector<Assumption> assumptions = cloud.market.assumptions;
  if (!costs.plan.cloud.provider && costs.plan.cloud.also.empty())
    assumptions.insert(assumptions.begin(), {"Cloud provider",
                                             "the cheapest in the catalogue, which is " + rent.provider,
                                             Provenance::rule(),
                                             {},
                                             "cloud.provider"});
  if (rent.storage_tb > 0)
    assumptions.push_back(
        {"Cloud storage",
         fmt::format("up to {} TB of {} storage, at {} {:.2f} per TB-month", grouped(rent.storage_tb, 1),
                     rent.storage_class, storage.currency, storage.value()),
         storage.provenance,
         {},
         fmt::format("provider:{}:{}storage_per_tb_month", rent.provider,
                     rent.storage_class == "object" ? "" : rent.storage_class + '_')});
  set_topic(assumptions, "cloud");
  return assumptions;
}

}  // namespace

Evaluation::Evaluation(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                       const GrownTraces* grown, const Progress& progress)
    : base_(base),
      simulator_(simulator),
      catalog_(catalog_of(plan, base)),
      site_(site_of(plan, *catalog_)),
      hardware_(with_profiles(*catalog_, plan.profiles)),
      recorded_(with_profiles(*catalog_, plan.workload.recorded_on.profiles)),
      costs_{plan, site_, *catalog_, horizon_of(plan, *catalog_), {}, hardware_.catalog, recorded_.catalog},
      demand_(analyse_plan_demand(trace, plan, recorded_.catalog)),
      forecaster_(costs_, demand_, scheduler_, services_, simulator_, grown) {
  const Catalog& catalog = *catalog_;
  Comparison& result = common_ = {.name = plan.name,
                                  .currency = site_.currency,
                                  .years = costs_.horizon.years,
                                  .discount_rate = costs_.horizon.discount_rate,
                                  .pue = site_.pue,
                                  .reference_gpu = demand_.recorded_gpu->id,
                                  .workload = audit(trace),
                                  .data_move_hours = demand_.datasets_tb * 1000 * kGigabyte / site_.internet / kHour};
  result.room_limit_kw = plan.site.max_it_kw;
  result.findings = passed_on(result.workload.warnings, code::kTraceFileWarning, "workload");
  append(result.findings, demand_.findings);
  append(result.findings, check_default_class(demand_, plan.workload));
  scheduler_ = resolve_scheduler(plan, trace, result);
  append(result.findings, check_filler(plan.workload.filler, scheduler_.config, demand_));
  set_topic(result.assumptions, "queue");
  list_plan_defaults(plan, catalog, result);
  set_topic(result.assumptions, "money");
  record_calibration(plan, hardware_, recorded_, result);
  for (const auto& [assumptions, topic] : {std::pair{&site_.assumptions, "site"}, {&demand_.assumptions, "speed"}}) {
    append(result.assumptions, *assumptions);
    set_topic(result.assumptions, topic);
  }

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
  open_clouds(progress);
}

void Evaluation::open_clouds(const Progress& progress) {
  const auto [studying, choosing] = split_progress(progress, 1, 3);
  Providers providers = study_providers(costs_, demand_, services_, simulator_);
  costs_.clouds = std::move(providers.studies);
  unpriced_ = std::move(providers.unpriced);
  append(common_.findings, providers.findings);
  common_.bill = providers.bill;
  const CloudStudy& named = costs_.clouds.front();
  demand_.baselines = named.baselines_for(demand_, *catalog_, simulator_);
  report_progress(studying, 1);
  forecaster_.choose_cloud(choosing);
  demand_.baselines = costs_.cheapest().baselines_for(demand_, *catalog_, simulator_);
  if (!demand_.kinds.empty()) costs_.cloud_price_at = [this](double factor) { return rent_curve_.price_at(factor); };

  common_.cloud_provider = named.market.provider;
  common_.cloud_region = named.market.region;
  common_.cloud_instances = instances_used(demand_, named);
  common_.cloud_time_factor = named.time_factor;
  for (const RentedService& rented : named.services) common_.cloud_services.push_back(rented.result);
  RentResult rent = rent_everything(costs_, demand_, unpriced_);
  append(common_.assumptions, rent_assumptions(costs_, rent));
  if (!plan().existing) common_.rent = std::move(rent);
}

void Evaluation::set_baseline(CandidateResult baseline, bool costs_only) {
  const CandidateResult& kept = common_.baseline.emplace(std::move(baseline));
  if (kept.error) return;
  RentResult rent = rent_beside(kept, costs_, demand_, unpriced_);
  if (!rent.is_feasible) {
    Candidate estate = baseline_candidate();
    for (const BurstRule& rule : burst_rules_to_try(plan())) {
      estate.burst = rule;
      const auto bursting = with_bursting(estate, costs_only);
      if (!bursting) break;
      rent = rent_beside(*bursting, costs_, demand_, unpriced_);
      rent.burst_after_hours = rule.after_wait_hours;
      if (find_code(bursting->findings, code::kTargetMissed) == nullptr) break;
    }
  }
  common_.rent = std::move(rent);
}

std::optional<CandidateResult> Evaluation::with_bursting(Candidate candidate, bool costs_only) {
  CandidateForecast forecast{.candidate = std::move(candidate), .costs_only = costs_only};
  simulate({&forecast}, years(), {});
  return forecast.error ? std::nullopt : std::optional(price(forecast));
}

std::optional<HybridOption> Evaluation::try_hybrid(const Comparison& result) {
  const auto cheapest = candidate_for_hybrid(plan(), result);
  if (!cheapest) return std::nullopt;
  Candidate candidate = plan().candidates[*cheapest];
  for (const BurstRule& rule : burst_rules_to_try(plan())) {
    candidate.burst = rule;
    if (const auto hybrid = with_bursting(candidate, false); hybrid && is_feasible(*hybrid))
      return HybridOption{hybrid->name,          hybrid->cloud_spend_provider,
                          rule.after_wait_hours, hybrid->tco,
                          hybrid->npv,           hybrid->wait_cost};
  }
  return std::nullopt;
}

void Evaluation::simulate(const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress) {
  forecaster_.extend(forecasts, last_year, progress);
}

Trial Evaluation::trial(const Candidate& candidate, const Cluster& cluster, const Demand& demand) const {
  return {candidate,      cluster,       demand,          scheduler_,
          *catalog_,      services_,     plan().failures, costs_.cheapest().market,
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
  result.filler_share = filler_share_of(result, demand_);
  append(result.findings, check_candidate(plan(), demand_, *purchase.fleet, years, result));
  append(result.findings, check_fleet_dates(costs_, candidate, *purchase.fleet));
  append(result.findings, check_gpu_choice(plan(), candidate, demand_, years, hardware_.catalog));
  append(result.findings, check_peak_power(plan(), candidate, result));
  return result;
}

FinishedYear Evaluation::finished_year(const std::vector<CandidateForecast>& forecasts, int year) const {
  FinishedYear finished{year, years()};
  for (const CandidateForecast& forecast : forecasts) {
    CandidateInYear& candidate = finished.candidates.emplace_back();
    candidate = {forecast.candidate.name, plan().existing && &forecast == &forecasts.back(), forecast.error};
    if (forecast.error) continue;
    const CandidateYear& replays = forecast.years.at(static_cast<std::size_t>(year - 1));
    candidate.utilization = replays.simulated.utilization;
    candidate.figures = summarise_year(plan(), site_, *fleet_of(plan(), forecast.candidate, hardware()), year, replays);
  }
  std::ranges::stable_partition(finished.candidates, &CandidateInYear::is_baseline);
  return finished;
}

Comparison Evaluation::compare(bool costs_only, const Progress& progress, const YearListener& on_year) {
  const ExpectedWork work(plan());
  const auto [replaying, pricing] = split_progress(progress, work.replaying(compared_fleets(plan())), work.pricing());
  std::vector<CandidateForecast> forecasts;
  for (const Candidate& candidate : plan().candidates)
    forecasts.push_back({.candidate = candidate, .costs_only = costs_only});
  if (plan().existing) forecasts.push_back({.candidate = baseline_candidate(), .costs_only = costs_only});
  std::vector<CandidateForecast*> all(forecasts.size());
  std::ranges::transform(forecasts, all.begin(), [](CandidateForecast& forecast) { return &forecast; });
  forecaster_.extend(all, years(), replaying, [&](int year) {
    if (on_year) on_year(finished_year(forecasts, year));
  });
  const Progress concluding = begin_stage(pricing, {StageKind::kPrice});
  std::vector<CandidateResult> results(forecasts.size());
  std::ranges::transform(forecasts, results.begin(), [&](const auto& forecast) { return price(forecast); });
  if (plan().existing) {
    set_baseline(std::move(results.back()), costs_only);
    results.pop_back();
  }
  Comparison result = conclude(std::move(results));
  if (!is_scenario_ && result.has_jobs()) result.hybrid = try_hybrid(result);
  report_progress(concluding, 1);
  return result;
}

void Evaluation::add_baseline(const Progress& progress) {
  if (!plan().existing) return;
  CandidateForecast forecast{baseline_candidate()};
  simulate({&forecast}, years(), progress);
  set_baseline(price(forecast), false);
}

Comparison Evaluation::conclude(std::vector<CandidateResult> candidates) const {
  Comparison result = common_;
  result.candidates = std::move(candidates);
  append(result.findings, check_comparison(costs_, demand_, base_, result));
  append(result.findings, check_fleet_settings(costs_, *demand_.trace));
  append(result.findings, check_gpu_use(demand_, result.workload.gpu_use));
  rank_candidates(result);
  result.service_choices = choose_for_services(costs_, services_, result, simulator_);
  result.api = api_option(costs_, result);
  result.verdict = judge(result);
  return result;
}

}  // namespace rackcast
