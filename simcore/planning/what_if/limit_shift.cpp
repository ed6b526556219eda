#include "simcore/planning/what_if/limit_shift.hpp"

#include <algorithm>

#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/fleet_checks.hpp"
#include "simcore/planning/comparison/fleet_years.hpp"

namespace rackcast {
namespace {

bool has_same_jobs(WaitTarget target, const WaitTarget& other) {
  target.wait_hours = other.wait_hours;
  return target == other;
}

/// Returns the index of the plan's target that differs from `target` at most in its hours.
std::optional<std::size_t> twin_of(const WaitTarget& target, const Plan& plan) {
  const auto twin = std::ranges::find_if(plan.targets, [&](const WaitTarget& t) { return has_same_jobs(t, target); });
  return twin == plan.targets.end() ? std::nullopt : std::optional<std::size_t>(twin - plan.targets.begin());
}

/// Reports the room's limit in the years in which it is first broken or broken by more, as `evaluate_purchase` does.
std::vector<Finding> check_room_power(const Fleet& fleet, const Site& site) {
  std::vector<Finding> findings;
  Watts worst = site.room_limit.value_or(Watts{}) * (1 + 1e-12);
  for (const FleetPeriod& period : fleet.periods()) {
    if (!site.room_limit || period.precedes_first_delivery || period.cluster->nameplate() <= worst) continue;
    worst = period.cluster->nameplate();
    for (Finding& finding : check_site_limits(*period.cluster, site)) {
      if (finding.code == code::kRoomPower)
        findings.emplace_back(std::move(finding)).arguments.emplace("year", static_cast<double>(period.year));
    }
  }
  return findings;
}

void shift_targets(const Plan& compared, const Plan& changed, const Fleet& hardware, CandidateResult& fleet) {
  for (YearResult& year : fleet.by_year) {
    std::vector<TargetYear> targets;
    for (const WaitTarget& wanted : changed.targets) {
      // A new target covers all jobs, and is judged by their wait from submission.
      const auto twin = twin_of(wanted, compared);
      TargetYear& target = targets.emplace_back(twin ? year.targets.at(*twin)
                                                     : TargetYear{.jobs = year.wait_s ? fleet.jobs_completed : 0,
                                                                  .wait_s = year.wait_s.value_or(WaitSummary{}).p95});
      target.limit_s = wanted.wait_hours * kHour.value();
      target.met = is_met(target, year, hardware.periods_in(year.year).back());
    }
    year.targets = std::move(targets);
  }
  std::vector<TargetWait> waits;
  for (const WaitTarget& wanted : changed.targets) {
    const auto twin = twin_of(wanted, compared);
    waits.push_back(twin && *twin < fleet.target_waits.size()
                        ? fleet.target_waits[*twin]
                        : TargetWait{fleet.jobs_completed, fleet.eligible_wait_s.value_or(WaitSummary{}).p95});
  }
  fleet.target_waits = std::move(waits);
}

}  // namespace

bool knows_waits_for(const Plan& compared, const Plan& changed) {
  return std::ranges::all_of(changed.targets, [&](const WaitTarget& target) {
    return twin_of(target, compared) || has_same_jobs(target, WaitTarget{});
  });
}

void shift_limits(const Plan& compared, const CostModel& changed, const Purchase& purchase, CandidateResult& fleet) {
  const Plan& plan = changed.plan;
  std::vector<Finding> limits = check_room_power(*purchase.fleet, changed.site);
  std::ranges::move(check_budgets(plan, changed.horizon, [&](int year) { return total(purchase.fleet->bill(year)); }),
                    std::back_inserter(limits));
  std::erase_if(fleet.findings,
                [](const Finding& f) { return f.code == code::kRoomPower || f.code == code::kOverBudget; });
  fleet.findings.insert(fleet.findings.begin(), limits.begin(), limits.end());
  if (plan.targets == compared.targets) return;
  shift_targets(compared, plan, *purchase.fleet, fleet);
  std::erase_if(fleet.findings, [](const Finding& f) { return f.code == code::kTargetMissed; });
  std::ranges::move(check_wait_targets(plan, fleet), std::back_inserter(fleet.findings));
}

}  // namespace rackcast
