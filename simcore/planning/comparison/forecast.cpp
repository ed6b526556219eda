#include "simcore/planning/comparison/forecast.hpp"

#include <cmath>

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
      Demand demand = analyse_demand(grown, plan_.workload, costs_.recorded);
      demand.span = today.span;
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
    std::vector<CandidateForecast*> simulated;
    for (CandidateForecast* forecast : forecasts_) {
      const Candidate& candidate = forecast->candidate;
      auto& history = forecast->years;
      if (std::ssize(history) >= year) continue;
      CandidateYear next{resolve_cluster(candidate.cluster, costs_.hardware, year),
                         history.empty() ? Simulated{} : history.back().simulated, factor, kYear / demand.span};
      const bool changed = new_demand || next.cluster.gpus() != history.back().cluster.gpus();
      history.push_back(std::move(next));
      if (!changed || forecast->error) continue;
      simulated.push_back(forecast);
      // A full cluster bursts its excess work whatever the order of the queue, so the policy no longer affects costs.
      const bool waits_cost = candidate.burst && history.front().simulated.offered_load * factor < 0.9;
      const SchedulerSpec& scheduler = forecast->costs_only && year > 1 && !waits_cost ? plain_scheduler_ : scheduler_;
      tasks.push_back(simulation_of({candidate, history.back().cluster, demand, scheduler, catalog, services_,
                                     plan_.failures, costs_.clouds.front().market, costs_.site.internet},
                                    simulator_.cache));
    }
    if (tasks.empty()) return;
    const std::vector<TaskResult> results = simulator_.run(tasks, progress);
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      simulated[task]->error = results[task].error;
      simulated[task]->was_killed = results[task].was_killed;
      if (!results[task].error)
        simulated[task]->years.back().simulated = from_json_text<Simulated>(results[task].bytes);
    }
  }

  const std::vector<CandidateForecast*>& forecasts_;
  CostModel& costs_;
  const Plan& plan_;
  const SchedulerSpec& scheduler_;
  SchedulerSpec plain_scheduler_ = scheduler_;
  const std::vector<Service>& services_;
  Simulator& simulator_;
};

}  // namespace

void forecast_years(CostModel& costs, const Demand& today, const SchedulerSpec& scheduler,
                    const std::vector<Service>& services, Simulator& simulator,
                    const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress) {
  Forecast(costs, scheduler, services, simulator, forecasts).run(today, last_year, progress);
}

}  // namespace rackcast
