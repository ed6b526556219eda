#include "simcore/planning/comparison/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "simcore/planning/comparison/cloud/providers.hpp"
#include "simcore/planning/plan/names/candidate_names.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast {
namespace {

using Findings = std::vector<Finding>;

void warn(Findings& findings, const char* code, std::string path, decltype(Finding::arguments) arguments = {}) {
  findings.push_back({code, Severity::kWarning, std::move(path), std::move(arguments)});
}

void check_price_dates(const Plan& plan, const Site& site, const Comparison& result, Findings& findings) {
  std::vector<std::string> old;
  const auto check = [&](const std::string& name, const Provenance& provenance) {
    if (plan.as_of && is_stale(provenance, *plan.as_of) && std::ranges::count(old, name) == 0) old.push_back(name);
  };
  check("electricity", site.electricity_per_kwh.provenance);
  check("colocation", site.space_per_kw_month.provenance);
  check("staff", site.staff_per_year.provenance);
  for (const InstanceUse& use : result.rented_instances()) check(use.instance, use.provenance);
  for (const CandidateResult& candidate : result.candidates) {
    for (const auto* bill : {&candidate.bill_of_materials, &candidate.later_purchases}) {
      for (const BillLine& line : *bill) {
        // GPUs for empty slots have their year after a comma, and the same price in every year.
        const std::size_t end = line.category == kLaterGpusCategory ? line.item.rfind(',') : std::string::npos;
        if (line.amount > Money{}) check(line.item.substr(0, end), line.provenance);
      }
    }
  }
  if (!old.empty()) warn(findings, code::kStalePrices, "catalog", {{"items", old}});
}

void check_ineffective_settings(const Plan& plan, const Trace& trace, double years, Findings& findings) {
  for (const Candidate& candidate : plan.candidates) {
    for (const std::string& account : candidate.burst.value_or(BurstRule{}).accounts) {
      if (std::ranges::any_of(trace.jobs, [&](const Job& job) { return trace.labels[job.account] == account; }))
        continue;
      warn(findings, code::kUnknownBurstAccount, candidate_path(plan, candidate.name, "burst.accounts"),
           {{"candidate", candidate.name}, {"account", account}});
    }
    for (std::size_t group = 0; group < candidate.cluster.nodes.size(); ++group) {
      const double year = candidate.cluster.nodes[group].fill_year.value_or(0);
      if (year <= std::ceil(years)) continue;
      warn(findings, code::kFillAfterHorizon,
           candidate_path(plan, candidate.name, fmt::format("nodes[{}].fill_year", group)),
           {{"candidate", candidate.name}, {"year", year}});
    }
  }
}

void check_names(const Plan& plan, Findings& findings) {
  for (const Candidate& candidate : plan.candidates) {
    const std::optional<WrongCount> wrong = wrong_count_in_name(plan, candidate);
    if (!wrong) continue;
    warn(findings, code::kNameContradictsHardware, candidate_path(plan, candidate.name, "name"),
         {{"candidate", candidate.name},
          {"gpu", wrong->gpu},
          {"named", static_cast<double>(wrong->named)},
          {"actual", static_cast<double>(wrong->actual)},
          {"true_name", wrong->true_name}});
  }
}

}  // namespace

std::vector<Finding> check_price_factors(const Plan& plan) {
  Findings findings;
  if (const double factor = plan.finance.hardware_price_factor; factor != 1)
    warn(findings, code::kHardwarePricesScaled, "finance.hardware_price_factor", {{"factor", factor}});
  if (const double factor = plan.cloud.price_factor; factor != 1)
    warn(findings, code::kCloudPricesScaled, "cloud.price_factor", {{"factor", factor}});
  return findings;
}

std::vector<Finding> check_comparison(const CostModel& costs, const Demand& demand, const Catalog& base,
                                      const Comparison& result) {
  const Plan& plan = costs.plan;
  Findings findings = check_price_factors(plan);
  if (const auto changes = price_changes(plan, base); !changes.empty()) {
    warn(findings, code::kKeptPricesDiffer, "prices",
         {{"date", plan.prices.value_or(KeptPrices{}).date}, {"values", static_cast<double>(changes.size())}});
  }
  check_price_dates(plan, costs.site, result, findings);
  check_ineffective_settings(plan, *demand.trace, result.years, findings);
  check_names(plan, findings);
  for (const CloudStudy& cloud : costs.clouds) {
    // Of providers that the plan does not name, only the one in the verdict matters.
    const std::string& provider = cloud.market.provider;
    if (provider != plan.cloud.provider && std::ranges::count(plan.cloud.also, provider) == 0 &&
        (!result.rent || provider != result.rent->provider))
      continue;
    std::ranges::move(check_instances(demand, cloud), std::back_inserter(findings));
    if (const double share = cloud.years.front().empty_share; share >= 0.3)
      warn(findings, code::kUnusedCloudGpus, "cloud", {{"provider", provider}, {"share", share}});
  }
  if (!plan.cloud.storage_tb && !plan.existing && result.rent &&
      notable_part(result.rent->items, CostKind::kStorage, 0.2))
    warn(findings, code::kLargeStorageRent, "cloud.storage_tb", {{"data_tb", result.rent->storage_tb}});
  return findings;
}

}  // namespace rackcast
