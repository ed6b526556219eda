#include "simcore/planning/comparison/forecast.hpp"

#include <cmath>

#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/simulation/candidate_simulation.hpp"
#include "simcore/planning/simulation/replay_cache.hpp"
#include "workloads/synthesis/resample.hpp"

namespace rackcast {
namespace {

Task simulation_of(const Trial& trial, const std::optional<std::filesystem::path>& cache) {
  return {platform_of(trial), [trial, cache](Engine& engine, const Progress& progress) {
            const auto stranded = [&](const std::vector<int>& free) { return stranded_jobs(trial, free, engine); };
            const auto [services, free_gpus] =
                place_services(trial.services, trial.cluster, trial.catalog, engine, stranded);
            const Problem problem = problem_of(trial, free_gpus, engine);
            Replayed replayed = replay_once(problem, platform_of(trial), engine, progress, cache);
            Simulated result = summarise(trial, problem, std::move(replayed.outcomes), replayed.lost_on_uplinks);
            result.services = services;
            return to_json_text(result);
          }};
}

/// Returns the figures of a fleet that has no GPUs, so that all its work runs in the cloud.
Simulated all_rented(const Candidate& candidate, const Demand& demand, const std::vector<Service>& services) {
  Simulated rented{.jobs_completed = demand.trace->jobs.size(), .bottleneck = Bottleneck::kGpus};
  for (std::size_t kind = 0; kind < demand.kinds.size(); ++kind)
    rented.rent_for_trace += demand.baselines[kind].rent_per_hour * (demand.kinds[kind].runtime / kHour);
  for (const Service& service : services) rented.services.push_back({service.spec.name});
  rented.overloaded = !candidate.burst || candidate.burst->monthly_cap || !candidate.burst->accounts.empty();
  if (rented.overloaded) {
    rented.excess_share = 1;
  } else {
    rented.jobs_burst = rented.jobs_completed;
    rented.burst_rent_for_trace = rented.rent_for_trace;
  }
  return rented;
}

class Forecast {
 public:
  Forecast(CostModel& costs, const SchedulerSpec& scheduler, const std::vector<Service>& services, Simulator& simulator,
           const std::vector<CandidateForecast*>& forecasts)
      : forecasts_(forecasts),
        costs_(costs),
        plan_(costs.plan),
        scheduler_(scheduler),
        services_(services),
        simulator_(simulator) {
    plain_scheduler_.config.policy = PolicyKind::kEasy;
    plain_scheduler_.config.priority.age = plain_scheduler_.config.priority.fair_share = 0;
    for (const CandidateForecast* forecast : forecasts) {
      wholes_.push_back(with_estate(plan_, forecast->candidate));
      fleets_.push_back(fleet_of(plan_, forecast->candidate, costs_.hardware));
    }
  }

  void run(const Demand& today, int count, const Progress& progress) {
    const double stages = plan_.workload.growth == 0 ? 1 : count;
    for (int year = 1; year <= count; ++year) {
      const double factor = std::pow(1 + plan_.workload.growth, year - 1);
      const Progress part = year <= stages ? stage(progress, (year - 1) / stages, year / stages) : Progress();
      if (factor == 1) {
        add_year(year, today, factor, part);
        continue;
      }
      Trace grown = *today.trace;
      resample(grown, factor, plan_.workload.seed);
      Demand demand = analyse_grown_demand(grown, today, plan_.workload, costs_.recorded);
      demand.baselines = find_baselines(demand, costs_.clouds.front().market, costs_.catalog, simulator_);
      add_year(year, demand, factor, part);
    }
  }

 private:
  void add_year(int year, const Demand& demand, double factor, const Progress& progress) {
    const Catalog& catalog = costs_.catalog;
    const bool new_demand = year == 1 || factor != 1;
    for (CloudStudy& cloud : costs_.clouds) {
      if (std::ssize(cloud.years) >= year) continue;
      if (!new_demand) {
        cloud.add_year(cloud.years.back(), costs_.horizon);
      } else if (&cloud == &costs_.clouds.front()) {
        cloud.add_year(measure_cloud_year(demand, demand.baselines, cloud.market, catalog.rules), costs_.horizon);
      } else {
        cloud.add_year(measure_cloud_year(demand, find_baselines(demand, cloud.market, catalog, simulator_),
                                          cloud.market, catalog.rules),
                       costs_.horizon);
      }
    }
    std::vector<Task> tasks;
    std::vector<std::pair<CandidateForecast*, Simulated*>> targets;
    for (std::size_t index = 0; index < forecasts_.size(); ++index) {
      CandidateForecast& forecast = *forecasts_[index];
      if (std::ssize(forecast.years) >= year) continue;
      const Fleet& fleet = *fleets_[index];
      const Candidate& whole = wholes_[index];
      const std::span<const FleetPeriod> periods = fleet.periods_in(year);
      // A full cluster bursts its excess work whatever the order of the queue, so the policy no longer affects costs.
      const bool is_plain = forecast.costs_only && year > 1 && plan_.targets.empty() &&
                            !(whole.burst && forecast.years.front().simulated.offered_load * factor < 0.9);
      const Cluster* replayed = new_demand ? nullptr : fleet.periods_in(year - 1).back().cluster.get();
      const Simulated previous = new_demand ? Simulated{} : forecast.years.back().simulated;
      CandidateYear& next = forecast.years.emplace_back(CandidateYear{*periods.back().cluster,
                                                                      {},
                                                                      factor,
                                                                      kYear / demand.span,
                                                                      demand.yearly_gpu_hours(),
                                                                      std::vector<Simulated>(periods.size() - 1)});
      for (std::size_t at = 0; at < periods.size() && !forecast.error; ++at) {
        Simulated& slot = at < next.earlier.size() ? next.earlier[at] : next.simulated;
        if (!periods[at].has_gpus()) {
          slot = all_rented(whole, demand, services_);
        } else if (periods[at].cluster.get() == replayed) {
          slot = previous;
        } else {
          targets.emplace_back(&forecast, &slot);
          tasks.push_back(simulation_of(
              {whole, *periods[at].cluster, demand, is_plain ? plain_scheduler_ : scheduler_, catalog, services_,
               plan_.failures, costs_.clouds.front().market, costs_.site.internet, plan_.targets},
              simulator_.cache));
        }
      }
    }
    if (tasks.empty()) return;
    const std::vector<TaskResult> results = simulator_.run(tasks, progress);
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      const auto& [forecast, slot] = targets[task];
      if (!results[task].error) {
        *slot = from_json_text<Simulated>(results[task].bytes);
      } else if (!forecast->error) {
        forecast->error = results[task].error;
        forecast->was_killed = results[task].was_killed;
      }
    }
  }

  const std::vector<CandidateForecast*>& forecasts_;
  CostModel& costs_;
  const Plan& plan_;
  const SchedulerSpec& scheduler_;
  SchedulerSpec plain_scheduler_ = scheduler_;
  const std::vector<Service>& services_;
  Simulator& simulator_;
  std::vector<Candidate> wholes_;  // by forecast, each with the existing estate
  std::vector<std::shared_ptr<const Fleet>> fleets_;
};

}  // namespace

void forecast_years(CostModel& costs, const Demand& today, const SchedulerSpec& scheduler,
                    const std::vector<Service>& services, Simulator& simulator,
                    const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress) {
  Forecast(costs, scheduler, services, simulator, forecasts).run(today, last_year, progress);
}

}  // namespace rackcast
