// Checks the replays of one candidate, year by year.
#include <fmt/core.h>

#include <algorithm>

#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/fleet_years.hpp"

namespace rackcast {
namespace {

void check_wait_target(const CandidateResult& result, std::size_t index, std::vector<Finding>& findings) {
  const auto misses = [index](const YearResult& year) { return !year.targets.at(index).met; };
  const auto first = std::ranges::find_if(result.by_year, misses);
  if (first == result.by_year.end()) return;
  std::vector<std::string> later_years;
  for (auto year = first + 1; year != result.by_year.end(); ++year) {
    if (misses(*year)) later_years.push_back(std::to_string(year->year));
  }
  const TargetYear& target = first->targets[index];
  Finding finding{code::kTargetMissed,
                  Severity::kViolation,
                  fmt::format("targets[{}]", index),
                  {{"year", static_cast<double>(first->year)},
                   {"limit_s", target.limit_s},
                   {"percentile", target.percentile},
                   {"later_years", later_years},
                   {"accounts", target.accounts}}};
  if (!first->overloaded) finding.arguments.emplace("wait_s", target.wait_s);
  if (target.min_gpus) finding.arguments.emplace("min_gpus", *target.min_gpus);
  if (target.max_gpus) finding.arguments.emplace("max_gpus", *target.max_gpus);
  findings.push_back(std::move(finding));
}

class CandidateChecker {
 public:
  CandidateChecker(const Plan& plan, const Fleet& fleet, const std::vector<CandidateYear>& years,
                   const CandidateResult& result)
      : plan_(plan), fleet_(fleet), years_(years), result_(result) {
    for (int year = 1; year <= std::ssize(years); ++year) {
      const FleetPeriod& last = fleet.periods_in(year).back();
      if (last.has_gpus() && !last.awaits_delivery) settled_years_.push_back(year);
    }
  }

  std::vector<Finding> check(const Demand& demand) && {
    for (std::size_t index = 0; index < result_.services.size(); ++index) check_service(index);
    check_unrunnable();
    check_overload();
    std::ranges::move(check_wait_targets(plan_, result_), std::back_inserter(findings_));
    check_lost_time(&GpuTime::storage, code::kStorageLoss, path("storage"));
    check_lost_time(&GpuTime::network, code::kNetworkLoss, path("fabric"));
    check_lost_time(&GpuTime::failures, code::kFailureLoss, "failures");
    check_lost_time(&GpuTime::preemption, code::kPreemptionLoss, "scheduler.preemption");
    check_storage_size(demand);
    return std::move(findings_);
  }

 private:
  [[nodiscard]] const CandidateYear& in(int year) const { return years_.at(static_cast<std::size_t>(year - 1)); }
  [[nodiscard]] std::string path(const char* key) const { return candidate_path(plan_, result_.name, key); }
  void warn(const char* code, std::string place, decltype(Finding::arguments) arguments = {}) {
    findings_.push_back({code, Severity::kWarning, std::move(place), std::move(arguments)});
  }

  void check_service(std::size_t index) {
    const ServiceResult& service = result_.services[index];
    const std::string place = fmt::format("services[{}]", index);
    const auto unserved =
        std::ranges::find_if(settled_years_, [&](int year) { return in(year).simulated.services.at(index).gpus == 0; });
    if (unserved != settled_years_.end()) {
      findings_.push_back({code::kServiceUnserved,
                           Severity::kViolation,
                           place,
                           {{"service", service.name}, {"year", static_cast<double>(*unserved)}}});
    } else if (result_.jobs_unrunnable > 0) {
      warn(code::kServiceHoldsGpus, place, {{"service", service.name}, {"gpus", static_cast<double>(service.gpus)}});
    }
    if (service.gpus == 0 || service.fits_if_slow) return;
    warn(code::kServiceHasNoMargin, place, {{"service", service.name}, {"speed_low", service.speed_low}});
    if (service.gpus_if_slow) findings_.back().arguments["gpus"] = static_cast<double>(*service.gpus_if_slow);
  }

  void check_unrunnable() {
    const auto year =
        std::ranges::find_if(settled_years_, [&](int each) { return in(each).simulated.jobs_unrunnable > 0; });
    if (year == settled_years_.end()) return;
    for (const auto& [reason, jobs] : in(*year).simulated.unrunnable) {
      warn(code::kUnrunnableJobs, path("nodes"),
           {{"jobs", static_cast<double>(jobs)}, {"reason", reason}, {"year", static_cast<double>(*year)}});
    }
    warn(code::kPartialFigures, path("nodes"));
  }

  void check_overload() {
    const auto first = std::ranges::find(result_.by_year, true, &YearResult::overloaded);
    if (first == result_.by_year.begin()) {
      warn(code::kOverloaded, path("nodes"), {{"offered_load", first->offered_load}});
    } else if (first != result_.by_year.end()) {
      warn(code::kOverloadedLater, path("nodes"),
           {{"year", static_cast<double>(first->year)}, {"offered_load", first->offered_load}});
    }
    for (const YearResult& year : result_.by_year) {
      double months = 0;
      for (const auto& [when, replay] : replayed_periods(fleet_, year.year, in(year.year)))
        months += when->awaits_delivery && replay != nullptr && replay->overloaded ? 12 * when->length() : 0;
      if (months > 0 && !year.overloaded)
        warn(code::kOverloadedUntilDelivery, path("nodes"),
             {{"year", static_cast<double>(year.year)}, {"months", months}});
    }
  }

  /// Reports the first year in which more than 5% of the busy GPU time is lost in this way.
  void check_lost_time(double GpuTime::* loss, const char* code, const std::string& place) {
    for (const int year : settled_years_) {
      const Simulated& replay = in(year).simulated;
      if (replay.gpu_time.*loss <= 0.05 * replay.busy_gpu_hours) continue;
      warn(code, place,
           {{"share", replay.gpu_time.*loss / replay.busy_gpu_hours}, {"year", static_cast<double>(year)}});
      return;
    }
  }

  void check_storage_size(const Demand& demand) {
    for (const int year : settled_years_) {
      const Cluster& cluster = in(year).cluster;
      const StorageTier& tier = *cluster.working_storage().tier;
      // Growth brings more jobs and so more checkpoints, but the same datasets.
      const double checkpoints_tb = demand.checkpoints_tb * in(year).demand_factor;
      if (demand.datasets_tb + checkpoints_tb <= cluster.capacity_tb(tier)) continue;
      warn(code::kStorageTooSmall, path("storage"),
           {{"datasets_tb", demand.datasets_tb},
            {"checkpoints_tb", checkpoints_tb},
            {"capacity_tb", cluster.capacity_tb(tier)},
            {"tier", tier.name},
            {"year", static_cast<double>(year)}});
      return;
    }
  }

  const Plan& plan_;
  const Fleet& fleet_;
  const std::vector<CandidateYear>& years_;
  const CandidateResult& result_;
  std::vector<int> settled_years_;  // those that end with GPUs in service and no order outstanding
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_wait_targets(const Plan& plan, const CandidateResult& result) {
  std::vector<Finding> findings;
  for (std::size_t index = 0; index < plan.targets.size(); ++index) check_wait_target(result, index, findings);
  return findings;
}

std::vector<Finding> check_candidate(const Plan& plan, const Demand& demand, const Fleet& fleet,
                                     const std::vector<CandidateYear>& years, const CandidateResult& result) {
  return CandidateChecker(plan, fleet, years, result).check(demand);
}

}  // namespace rackcast
