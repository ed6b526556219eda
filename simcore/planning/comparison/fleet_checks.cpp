#include "simcore/planning/comparison/fleet_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/estate.hpp"

namespace rackcast {
namespace {

std::string group_label(const NodeGroupSpec& group) { return group.name.value_or(node_shape(group)); }

/// Warns if nodes that enter the plan at time `start`, in years, stay in service beyond the service life.
void check_service_life(const CostModel& costs, const NodeGroupSpec& group, bool owned, double start, std::string path,
                        std::vector<Finding>& findings) {
  constexpr double kYearsAfterLaunch = 2;  // about the middle of the time for which a GPU generation is sold
  const double life = costs.plan.finance.service_life_years.value_or(costs.catalog.rules.service_life_years.value());
  Finding finding{code::kPastServiceLife,
                  Severity::kWarning,
                  std::move(path),
                  {{"nodes", group_label(group)}, {"life_years", life}}};
  double age = group.age_years.value_or(0);
  if (owned && !group.age_years && group.has_gpus() && costs.plan.as_of) {
    if (const auto& launch = costs.catalog.gpus.at(group.gpu).launch_year) {
      age = std::max(0.0, to_number(costs.plan.as_of->substr(0, 4)).value_or(0) - launch->value() - kYearsAfterLaunch);
      finding.arguments.emplace("launch_year", launch->value());
    }
  }
  const double end = group.retire_year ? std::min(*group.retire_year - 1.0, costs.horizon.years) : costs.horizon.years;
  if (end <= start || age + end - start <= life + 1e-9) return;
  finding.arguments.emplace("year", std::floor(std::max(start, start + life - age) + 1e-9) + 1);
  finding.arguments.emplace("age_years", age + end - start);
  findings.push_back(std::move(finding));
}

void check_estate(const CostModel& costs, const ClusterSpec& estate, std::vector<Finding>& findings) {
  for (std::size_t index = 0; index < estate.nodes.size(); ++index)
    check_service_life(costs, estate.nodes[index], true, 0, fmt::format("existing.nodes[{}]", index), findings);
  std::ranges::move(check_estate_power(costs.plan, costs.hardware), std::back_inserter(findings));
}

void check_recorded_variants(const RecordedOn& recorded, const ClusterSpec& estate, std::vector<Finding>& findings) {
  std::set<std::string> gpus;
  if (recorded.gpu) gpus.insert(*recorded.gpu);
  for (const auto* names : {&recorded.by_type, &recorded.by_partition}) {
    for (const auto& [name, gpu] : *names) gpus.insert(gpu);
  }
  // Variants share the first part of their id, such as A100. The RTX cards share it too, but are other chips.
  const auto model_of = [](const std::string& id) { return id.starts_with("RTX") ? id : id.substr(0, id.find('-')); };
  for (const std::string& gpu : gpus) {
    const auto variant =
        std::ranges::find(estate.nodes, model_of(gpu), [&](const NodeGroupSpec& group) { return model_of(group.gpu); });
    if (variant == estate.nodes.end() || std::ranges::count(estate.nodes, gpu, &NodeGroupSpec::gpu) > 0) continue;
    findings.push_back({code::kRecordedOnOtherVariant,
                        Severity::kWarning,
                        "workload.recorded_on",
                        {{"recorded", gpu}, {"owned", variant->gpu}}});
  }
}

void check_targets(const Plan& plan, const Trace& trace, std::vector<Finding>& findings) {
  for (std::size_t index = 0; index < plan.targets.size(); ++index) {
    const WaitTarget& target = plan.targets[index];
    const std::string path = fmt::format("targets[{}]", index);
    const auto number = static_cast<double>(index + 1);
    for (const std::string& account : target.accounts) {
      if (std::ranges::none_of(trace.jobs, [&](const Job& job) { return trace.labels[job.account] == account; }))
        findings.push_back({code::kUnknownTargetAccount,
                            Severity::kWarning,
                            path + ".accounts",
                            {{"target", number}, {"account", account}}});
    }
    const auto is_covered = [&](const Job& job) {
      return target.covers(size_of(job, true)) &&
             (target.accounts.empty() || std::ranges::count(target.accounts, trace.labels[job.account]) > 0);
    };
    if (std::ranges::none_of(trace.jobs, is_covered))
      findings.push_back({code::kTargetCoversNothing, Severity::kWarning, path, {{"target", number}}});
  }
}

void check_partitions(const Plan& plan, const Trace& trace, std::vector<Finding>& findings) {
  for (const Candidate& candidate : plan.candidates) {
    for (std::size_t index = 0; index < candidate.cluster.nodes.size(); ++index) {
      const NodeGroupSpec& group = candidate.cluster.nodes[index];
      const auto is_served = [&](const Job& job) {
        return job.partition == 0 || std::ranges::count(group.partitions, trace.labels.original(job.partition)) > 0;
      };
      if (group.owned || group.partitions.empty() || std::ranges::any_of(trace.jobs, is_served)) continue;
      findings.push_back({code::kUnusedPartitions,
                          Severity::kWarning,
                          candidate_path(plan, candidate.name, fmt::format("nodes[{}].partitions", index)),
                          {{"candidate", candidate.name}, {"partitions", group.partitions}}});
    }
  }
}

}  // namespace

std::vector<Finding> check_fleet_dates(const CostModel& costs, const Candidate& candidate, const Fleet& fleet) {
  using Kind = Acquisition::Kind;
  std::vector<Finding> findings;
  // Returns the time of the delivery, and warns if the hardware is never in service.
  const auto delivery = [&](Kind kind, std::size_t index, const std::string& what, int year, const std::string& path) {
    const auto item = std::ranges::find_if(
        fleet.acquisitions(), [&](const Acquisition& each) { return each.kind == kind && each.index == index; });
    if (item != fleet.acquisitions().end() &&
        (item->year == 0 || item->delivered < std::min(item->retired, costs.horizon.years)))
      return item->delivered;
    findings.push_back(
        {code::kNeverInService, Severity::kWarning, path, {{"what", what}, {"year", static_cast<double>(year)}}});
    return costs.horizon.years;
  };
  // The candidate's own hardware comes first in the fleet, so it has the same indices there.
  for (std::size_t index = 0; index < candidate.cluster.nodes.size(); ++index) {
    const NodeGroupSpec& group = candidate.cluster.nodes[index];
    const std::string path = candidate_path(costs.plan, candidate.name, fmt::format("nodes[{}]", index));
    const double start = delivery(Kind::kNodes, index, group_label(group), group.buy_year.value_or(1), path);
    check_service_life(costs, group, group.owned, start, path, findings);
  }
  for (std::size_t index = 0; index < candidate.cluster.storage.size(); ++index) {
    const StorageSpec& storage = candidate.cluster.storage[index];
    (void)delivery(Kind::kStorage, index, storage.tier, storage.buy_year.value_or(1),
                   candidate_path(costs.plan, candidate.name, fmt::format("storage[{}]", index)));
  }
  const auto last_with_storage = std::ranges::adjacent_find(fleet.periods(), [](const FleetPeriod& one,
                                                                                const FleetPeriod& next) {
    return one.has_gpus() && next.has_gpus() && !one.cluster->has_default_storage && next.cluster->has_default_storage;
  });
  if (last_with_storage != fleet.periods().end()) {
    findings.push_back({code::kStorageRetired,
                        Severity::kWarning,
                        candidate_path(costs.plan, candidate.name, "storage"),
                        {{"year", static_cast<double>(std::next(last_with_storage)->year)}}});
  }
  return findings;
}

std::vector<Finding> check_budgets(const Plan& plan, const Horizon& horizon,
                                   const std::function<Money(int year)>& price_in) {
  std::vector<Finding> findings;
  Money spent;  // of the budgets; an overrun is reported once, and does not count against later years
  for (int year = 1; year <= horizon.count(); ++year) {
    const auto budget = budget_through(plan, year);
    if (!budget) continue;
    const Money available = Money(*budget) - spent;
    const Money due = price_in(year) * horizon.outlay(year);
    spent += std::min(due, available);
    if (due <= available) continue;
    findings.push_back({code::kOverBudget,
                        Severity::kViolation,
                        plan.budgets.empty() ? "budget" : "budgets",
                        {{"currency", plan.currency.value_or(kDefaultCurrency)},
                         {"due", due.amount()},
                         {"budget", available.amount()},
                         {"tax_rate", horizon.tax_rate},
                         {"year", static_cast<double>(year)}}});
  }
  return findings;
}

std::vector<Finding> check_estate_power(const Plan& plan, const Catalog& hardware) {
  if (!plan.existing) return {};
  const ClusterSpec& estate = plan.existing->cluster;
  std::vector<Finding> findings;
  const double kw = resolve_cluster(undated(estate), hardware).nameplate() / kKilowatt;
  if (const auto limit = plan.site.max_it_kw; limit && !estate.held.it_kw && kw > *limit)
    findings.push_back(
        {code::kEstateExceedsRoom, Severity::kWarning, "existing.it_kw", {{"needed_kw", kw}, {"limit_kw", *limit}}});
  constexpr double kImplausibleRatio = 20;  // the room may hold much that the plan omits, but this suggests watts
  if (const auto stated = estate.held.it_kw; stated && *stated > plan.site.max_it_kw.value_or(kImplausibleRatio * kw))
    findings.push_back(
        {code::kStatedPowerTooHigh, Severity::kWarning, "existing.it_kw", {{"stated_kw", *stated}, {"rated_kw", kw}}});
  return findings;
}

std::vector<Finding> check_peak_power(const Plan& plan, const Candidate& candidate, const CandidateResult& result) {
  const std::optional<double> stated = plan.existing ? plan.existing->cluster.held.it_kw : std::nullopt;
  if (!stated) return {};
  decltype(Finding::arguments) power{{"peak_kw", result.peak_it_kw}, {"stated_kw", *stated}};
  if (const auto limit = plan.site.max_it_kw; limit && result.max_it_kw <= *limit && result.peak_it_kw > *limit) {
    power.emplace("limit_kw", *limit);
    return {{code::kPeakExceedsRoom, Severity::kWarning, "existing.it_kw", power}};
  }
  if (candidate == baseline_candidate() && result.peak_it_kw > 1.05 * result.max_it_kw)
    return {{code::kPeakExceedsStated, Severity::kWarning, "existing.it_kw", power}};
  return {};
}

std::vector<Finding> check_fleet_settings(const CostModel& costs, const Trace& trace) {
  const Plan& plan = costs.plan;
  std::vector<Finding> findings;
  if (plan.existing) check_estate(costs, plan.existing->cluster, findings);
  if (plan.existing && !plan.workload.generate)
    check_recorded_variants(plan.workload.recorded_on, plan.existing->cluster, findings);
  for (std::size_t index = 0; index < plan.budgets.size(); ++index) {
    if (const int year = plan.budgets[index].year; year > costs.horizon.count())
      findings.push_back({code::kBudgetAfterHorizon,
                          Severity::kWarning,
                          fmt::format("budgets[{}].year", index),
                          {{"year", static_cast<double>(year)}}});
  }
  check_targets(plan, trace, findings);
  check_partitions(plan, trace, findings);
  return findings;
}

}  // namespace rackcast
