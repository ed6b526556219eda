#pragma once

#include <map>

#include "simcore/planning/comparison/cost_model.hpp"
#include "workloads/synthesis/grown_traces.hpp"

namespace rackcast {

/// The simulated years of one candidate.
struct CandidateForecast {
  Candidate candidate;
  std::vector<CandidateYear> years;
  std::optional<std::string> error;  ///< of the first simulation that failed
  /// Set if only the costs of later years are needed. Unless those depend on queue waits, such years are then replayed
  /// with EASY backfill in order of arrival, which is many times faster.
  bool costs_only = false;
  bool was_killed = false;  ///< `error` comes from a signal
};

/// Asks for the replays of one year of a candidate.
struct YearRequest {
  const Candidate* candidate = nullptr;
  int year = 1;
  bool is_plain = false;  ///< replay with EASY backfill in order of arrival
};

/// The answer to a YearRequest.
struct ReplayedYear {
  CandidateYear year;
  std::optional<std::string> error;  ///< of the first simulation that failed
  bool was_killed = false;
};

/// Replays the years of candidates. It remembers each year's demand and each replay, so candidates and years that have
/// the same demand and hardware share one replay. The constructor's arguments must outlive it.
class Forecaster {
 public:
  /// `grown` may hold later years of today's trace, which are then not resampled again.
  Forecaster(CostModel& costs, const Demand& today, const SchedulerSpec& scheduler,
             const std::vector<Service>& services, Simulator& simulator, const GrownTraces* grown = nullptr)
      : costs_(costs),
        today_(today),
        scheduler_(scheduler),
        services_(services),
        simulator_(simulator),
        shared_years_(grown) {}

  /// Prices every year at every provider, and makes the cheapest the one whose prices the replays use. The caller must
  /// then give today's demand that provider's baselines.
  void choose_cloud(const Progress& progress = {});
  /// Extends each forecast, and the cloud studies of the cost model, to `last_year`. Calls `on_year` as soon as all the
  /// forecasts have a year.
  void extend(const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress,
              const std::function<void(int year)>& on_year = {});
  /// Replays each period of the requested years. The answers keep the order of the requests.
  [[nodiscard]] std::vector<ReplayedYear> replay(const std::vector<YearRequest>& requests, const Progress& progress);

  /// Returns a year's demand as a multiple of today's.
  [[nodiscard]] double demand_factor(int year) const;
  /// Returns a text that is equal for fleets that a replay cannot tell apart, whatever their dates and prices. `whole`
  /// is the candidate as `with_estate` returns it, and `cluster` is one of its periods.
  [[nodiscard]] std::string hardware_key(const Candidate& whole, const Cluster& cluster) const;
  /// Returns the same for a whole replay, which also depends on the year's demand and on the burst rule.
  [[nodiscard]] std::string replay_key(const Candidate& whole, const Cluster& cluster, int year) const;
  /// Returns the number of replays that have been run.
  [[nodiscard]] std::size_t replays() const { return replayed_.size(); }

 private:
  struct GrownDemand {
    std::shared_ptr<const Trace> trace;
    Demand demand;
  };
  struct Replay {
    Simulated simulated;
    std::optional<std::string> error;
    bool was_killed = false;
  };

  [[nodiscard]] const Demand& demand_in(int year);
  void limit_kept_demand();
  [[nodiscard]] bool may_replay_plainly(const CandidateForecast& forecast, int year) const;
  [[nodiscard]] std::vector<double> work_by_year(const std::vector<CandidateForecast*>& forecasts, int last_year) const;
  void extend_clouds(int year);
  void run(const std::vector<std::string>& keys, const std::vector<Task>& tasks, const Progress& progress);

  CostModel& costs_;
  const Demand& today_;
  const SchedulerSpec& scheduler_;
  const std::vector<Service>& services_;
  Simulator& simulator_;
  const GrownTraces* shared_years_;
  std::map<int, GrownDemand> grown_;        // by year
  std::map<std::string, Replay> replayed_;  // by `replay_key`
};

/// Returns the figures of a fleet that has no GPUs, so that all its work runs in the cloud.
[[nodiscard]] Simulated all_rented(const Candidate& whole, const Demand& demand, const std::vector<Service>& services);

/// Extends each forecast, and the cloud studies of `costs`, to `last_year`. Each period of a candidate's fleet is
/// replayed with its year's demand, unless demand and hardware are those of the period before.
void forecast_years(CostModel& costs, const Demand& today, const SchedulerSpec& scheduler,
                    const std::vector<Service>& services, Simulator& simulator,
                    const std::vector<CandidateForecast*>& forecasts, int last_year, const Progress& progress);

}  // namespace rackcast
