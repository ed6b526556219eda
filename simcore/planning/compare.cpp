#include "simcore/planning/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/candidate_simulation.hpp"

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
    uses.push_back({offer.instance, offer.gpu, offer.per_hour.value(), 0, 0, offer.per_hour.provenance});
  }
  uses.push_back({"one core", "", market.core_hour.value(), 0, 0, market.core_hour.provenance});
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

/// A price that its source dates before the same month of the year before `today`, or does not date at all.
bool is_stale(const Provenance& provenance, const std::string& today) {
  if (provenance.grade == "plan") return false;
  const std::string_view date = split(provenance.as_of, '/').back();
  const std::string year_ago =
      fmt::format("{:.0f}{}", to_number(today.substr(0, 4)).value_or(0) - 1, today.substr(4, 3));
  return date == "undated" || date.substr(0, 7) < std::string_view(year_ago).substr(0, date.size());
}

struct Pricing {
  const Plan& plan;
  const Site& site;
  const CloudMarket& market;
  const Catalog& catalog;
  const std::vector<ServiceResult>& cloud_services;
  double years;
  double spans;  ///< how many times the trace goes into those years

  void add_purchase(const Purchase& purchase, CandidateResult& result) const {
    const Cluster& cluster = purchase.cluster;
    result.nodes = cluster.nodes();
    result.racks = purchase.racks;
    result.max_it_kw = cluster.nameplate() / kKilowatt;
    result.bill_of_materials = purchase.bill;
    result.capex = total(purchase.bill);
    result.capex_low = total(purchase.bill, &BillLine::low);
    result.capex_high = total(purchase.bill, &BillLine::high);
    result.violations = purchase.violations;
    result.warnings = cluster.warnings;
    result.assumptions = cluster.assumptions;
    Money estimated;
    Money stale;
    for (const BillLine& line : purchase.bill) {
      if (line.provenance.is_estimate()) estimated += line.amount;
      if (plan.as_of && is_stale(line.provenance, *plan.as_of)) stale += line.amount;
    }
    if (result.capex == Money{}) return;
    result.estimated_share = estimated.amount() / result.capex.amount();
    if (const double share = stale.amount() / result.capex.amount(); share >= 0.05) {
      result.warnings.push_back(fmt::format(
          "{} of the purchase rests on prices that are undated or over a year old. Get a quote.", percent(share)));
    }
  }

  void add_running_costs(const Purchase& purchase, CandidateResult& result) const {
    const Cluster& cluster = purchase.cluster;
    // Work beyond what fits in the years cannot draw power in them.
    const Watts busy_power = result.busy_it_kw * kKilowatt / std::max(1.0, result.offered_load);
    Watts idle = idle_power(cluster, catalog.rules);  // and what services add, whatever the jobs do
    for (const ServiceResult& service : result.services) idle += service.busy_it_kw * kKilowatt;
    result.mean_it_kw = (idle + busy_power) / kKilowatt;
    result.energy_kwh = (idle + busy_power) * (years * kYear) / kKilowattHour * site.pue;
    result.cost_items =
        ownership_costs(cluster, purchase.bill, idle + busy_power, years, site, catalog.rules, result.assumptions);
    const double busy_energy = energy_cost(busy_power, years, site).amount();
    result.own_line.fixed = total(result.cost_items).amount() - busy_energy;
    result.burst_cost = Money(result.burst_rent_for_trace * spans);
    if (result.jobs_burst > 0) result.cost_items.push_back({"Cloud bursting", result.burst_cost});
    result.tco = total(result.cost_items);

    double tb = 0;
    for (const Storage& storage : cluster.storage)
      tb += storage.tier->role == StorageTier::Role::kArchive ? 0 : storage.spec.tb;
    result.cloud_items = {{"Instances", Money(result.rent_for_trace * spans)},
                          {"Storage", Money(tb * market.storage_per_tb_month.value() * 12 * years)}};
    Money serving;
    for (const ServiceResult& service : cloud_services) serving += service.cost;
    if (!cloud_services.empty()) result.cloud_items.push_back({"Services", serving});
    for (ServiceResult& service : result.services)
      price_service(service, (result.tco - result.burst_cost) * service.hardware_share, years);
    result.cloud_cost = total(result.cloud_items);
    result.rent_line.fixed = (result.cloud_cost - result.cloud_items.front().amount).amount();
    if (result.offered_load > 0) {
      result.own_line.at_full_use =
          busy_energy / std::min(1.0, result.offered_load) + result.burst_cost.amount() / result.offered_load;
      result.rent_line.at_full_use = result.cloud_items.front().amount.amount() / result.offered_load;
    }
    result.break_even_utilization = break_even(result.own_line, result.rent_line);
  }
};

void warn_of_storage(const Demand& demand, const Cluster& cluster, CandidateResult& result) {
  const Storage& storage = cluster.working_storage();
  if (demand.datasets_tb + demand.checkpoints_tb <= storage.spec.tb) return;
  result.warnings.push_back(fmt::format(
      "Datasets ({} TB) and checkpoints ({} TB) outgrow the {} TB of \"{}\". Add capacity, or correct the job classes.",
      grouped(demand.datasets_tb, 1), grouped(demand.checkpoints_tb, 1), grouped(storage.spec.tb, 1),
      storage.tier->name));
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
        "say only how long the trace is. The cloud cost covers work that it cannot finish in time.");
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

Task simulation_of(const Trial& trial) {
  return {platform_of(trial), [trial](Engine& engine, const Progress& progress) {
            const auto stranded = [&](const std::vector<int>& free) { return stranded_jobs(trial, free, engine); };
            const auto [services, free_gpus] =
                place_services(trial.services, trial.cluster, trial.catalog, engine, stranded);
            const Problem problem = problem_of(trial, free_gpus, engine);
            const std::vector<Outcome> outcomes = replay(problem, engine, 0, progress);
            Simulated result = summarise(trial, problem, outcomes, engine.lost_on_uplinks());
            result.services = services;
            return to_json_text(result);
          }};
}

void note_defaults(const Plan& plan, const Catalog& catalog, Comparison& result) {
  if (!plan.currency) result.assumptions.push_back({"Currency", result.currency, Provenance::rule()});
  if (!plan.years)
    result.assumptions.push_back({"Service life", fmt::format("{} years", result.years), Provenance::rule()});
  const Fact& failure_rate = catalog.rules.failures_per_1000_node_days;
  if (!plan.failures) {
    result.assumptions.push_back({"Node failures", "none", Provenance::rule()});
  } else if (!plan.failures->per_1000_node_days) {
    result.assumptions.push_back(
        {"Node failures", fmt::format("{:.3g} in 1,000 node-days", failure_rate.value()), failure_rate.provenance});
  }
  result.assumptions.push_back({"Speed of collectives and of serving",
                                "from fitted constants, which rackcast refit lists", catalog.constants.provenance});
  if (result.currency == "USD") return;
  const Price dollar = catalog.convert({{1, 1, {}}, "USD"}, result.currency);
  result.assumptions.push_back({"Exchange rate", fmt::format("1 USD is {:.5g} {}", dollar.value(), result.currency),
                                catalog.currencies.at("USD").per_eur.provenance});
}

}  // namespace

Purchase price_purchase(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  const Site site = site_of(plan, catalog);
  Purchase purchase{resolve_cluster(candidate.cluster, catalog)};
  purchase.bill = bill_of_materials(purchase.cluster, site, catalog);
  purchase.racks = count_racks(purchase.cluster, site);
  purchase.violations = broken_limits(purchase.cluster, site);
  if (const Money capex = total(purchase.bill); plan.budget && capex > Money(*plan.budget)) {
    purchase.violations.push_back(fmt::format("The purchase of {} is {} over the budget.",
                                              in_words(capex, site.currency),
                                              in_words(capex - Money(*plan.budget), site.currency)));
  }
  return purchase;
}

Comparison compare(const Plan& plan, const Trace& trace, const Catalog& catalog, Simulator& simulator,
                   const Progress& progress) {
  if (plan.candidates.empty()) throw InputError("the plan has no candidates. Add at least one to \"candidates\".");
  const Site site = site_of(plan, catalog);
  const CloudMarket market = open_market(plan.cloud, site, catalog);
  Demand demand = describe_demand(trace, plan.workload, catalog);
  Comparison result{.name = plan.name,
                    .currency = site.currency,
                    .years = plan.years.value_or(kDefaultYears),
                    .reference_gpu = demand.recorded_gpu->id,
                    .workload = audit(trace),
                    .cloud_provider = market.provider,
                    .cloud_region = market.region};
  result.warnings = result.workload.warnings;
  append(result.warnings, demand.warnings);
  const SchedulerSpec scheduler = settle_scheduler(plan, trace, result);
  note_defaults(plan, catalog, result);
  for (const auto* assumptions : {&std::as_const(demand).assumptions, &site.assumptions, &market.assumptions})
    append(result.assumptions, *assumptions);

  std::vector<Purchase> purchases;
  purchases.reserve(plan.candidates.size());
  for (const Candidate& candidate : plan.candidates) purchases.push_back(price_purchase(plan, candidate, catalog));
  demand.baselines = find_baselines(demand, market, catalog, simulator);
  result.cloud_instances = instances_used(demand, market);
  result.cloud_time_factor = cloud_time_factor(demand);
  std::vector<Service> services;
  for (const ServiceSpec& spec : plan.services) {
    services.push_back(load_service(spec));
    result.assumptions.push_back(describe_service(services.back()));
    for (const std::string& caveat : services.back().demand.model.shape.caveats)
      result.warnings.push_back(spec.name + ": " + caveat);
  }
  result.cloud_services = rent_services(services, market, result.years, catalog, simulator);

  std::vector<Task> tasks;
  tasks.reserve(purchases.size());
  for (std::size_t i = 0; i < purchases.size(); ++i) {
    tasks.push_back(
        simulation_of({plan.candidates[i], purchases[i].cluster, demand, scheduler, catalog, services, plan.failures}));
  }
  const std::vector<TaskResult> simulations = simulator.run(tasks, progress);
  const Pricing pricing{
      plan, site, market, catalog, result.cloud_services, result.years, result.years * kYear / demand.span};
  for (std::size_t i = 0; i < purchases.size(); ++i) {
    const auto& [bytes, error] = simulations[i];
    CandidateResult& candidate =
        result.candidates.emplace_back(CandidateResult{error ? Simulated{} : from_json_text<Simulated>(bytes),
                                                       plan.candidates[i].name, purchases[i].cluster.gpus(), error});
    if (error) continue;
    pricing.add_purchase(purchases[i], candidate);
    pricing.add_running_costs(purchases[i], candidate);
    warn_of_results(candidate);
    warn_of_storage(demand, purchases[i].cluster, candidate);
  }
  recommend(result);
  return result;
}

}  // namespace rackcast
