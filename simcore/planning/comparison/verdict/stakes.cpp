#include "simcore/planning/comparison/verdict/stakes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/cloud/providers.hpp"
#include "simcore/planning/comparison/purchase.hpp"
#include "simcore/planning/gpu_use/gpu_use_checks.hpp"
#include "simcore/planning/gpu_use/measurement_checks.hpp"
#include "simcore/planning/right_sizing/class_suggestions.hpp"
#include "simcore/planning/simulation/recorded_hardware.hpp"
#include "simcore/planning/site/site_conditions.hpp"

namespace rackcast {
namespace stake_rules {
namespace {

using Stake = std::optional<double>;

/// A finding, and the result that it belongs to.
struct Case {
  const Finding& finding;
  const Comparison& comparison;

  /// Returns a numeric argument. One that is missing is not a number, which makes the stake unknown.
  [[nodiscard]] double number(const char* name) const {
    return finding.arguments.contains(name) ? finding.number(name) : std::nan("");
  }
  [[nodiscard]] bool is_about(const char* argument, const std::string& name) const {
    return finding.arguments.contains(argument) && finding.word(argument) == name;
  }
};

/// Lists the options that the verdict lies between: the leader and its rival.
std::vector<const VerdictOption*> contenders(const Verdict& verdict) {
  std::vector<const VerdictOption*> options;
  if (!verdict.options.empty()) options.push_back(&verdict.options.front());
  if (verdict.rival) options.push_back(&verdict.options.at(*verdict.rival));
  return options;
}

/// Returns the share of an option's unquoted purchases whose items `is_stale` selects.
template <typename Predicate>
double share_of_unquoted(const CandidateResult& option, const Predicate& is_stale) {
  double all = 0;
  double stale = 0;
  for (const auto* bill : {&option.bill_of_materials, &option.later_purchases}) {
    for (const BillLine& line : *bill) {
      const double amount = line.provenance.is_users() ? 0 : line.amount.amount();
      all += amount;
      stale += is_stale(line) ? amount : 0;
    }
  }
  return all > 0 ? stale / all : 0;
}

Stake blocked_saving(const Case& c, const CandidateResult& option) {
  const std::optional<Money> behind = behind_leader(option, c.comparison.verdict);
  if (!behind) return std::nullopt;
  if (*behind >= Money{}) return 0;
  // The cost of an option that leaves some work undone is too low, so its saving is not known.
  const bool is_partial = find_code(option.findings, code::kUnrunnableJobs) != nullptr ||
                          find_code(option.findings, code::kServiceUnserved) != nullptr;
  return is_partial ? std::nullopt : Stake(-behind->amount());
}

Stake share_of_cost(const Case& c, const CandidateResult& option) { return c.number("share") * option.tco.amount(); }

Stake share_of_purchase(const Case& c, const CandidateResult& option) {
  return c.number("share") * option.purchase_cost.amount();
}

Stake stale_purchase(const Case& c, const CandidateResult& option) {
  double unquoted = 0;
  for (const auto* bill : {&option.bill_of_materials, &option.later_purchases}) {
    for (const BillLine& line : *bill) unquoted += line.provenance.is_users() ? 0 : line.amount.amount();
  }
  return option.swings.hardware_prices * c.number("share") * option.capex.amount() / unquoted;
}

Stake rent_until_delivery(const Case& c, const CandidateResult& option) {
  const CostItem* rent = find_cost(option.cost_items, CostKind::kCloudUntilDelivery);
  const double year = c.number("year");
  if (rent == nullptr || !(year < static_cast<double>(rent->by_year.size()))) return std::nullopt;
  return rent->by_year[static_cast<std::size_t>(year)].amount();
}

Stake missing_storage(const Case& c, const CandidateResult& option) {
  const auto bought = std::ranges::find_if(option.fleet, [&](const FleetEntry& entry) {
    return entry.tb > 0 && !entry.owned && c.is_about("tier", entry.tier);
  });
  if (bought == option.fleet.end()) return std::nullopt;
  return (c.number("datasets_tb") + c.number("checkpoints_tb") - c.number("capacity_tb")) * bought->price.amount() /
         bought->tb;
}

Stake missing_serving_gpus(const Case& c, const CandidateResult& option) {
  const auto service =
      std::ranges::find_if(option.services, [&](const ServiceResult& s) { return c.is_about("service", s.name); });
  if (service == option.services.end()) return std::nullopt;
  const std::optional<int> needed = service->gpus_if_slow;
  return service->cost.amount() * (needed ? 1.0 * *needed / service->gpus - 1 : 1);
}

Stake stale_prices(const Case& c) {
  const std::vector<std::string>& items = c.finding.words("items");
  const auto is_stale = [&](const std::string& item) { return std::ranges::count(items, item) > 0; };
  const auto is_stale_line = [&](const BillLine& line) {
    return is_stale(line.item.substr(0, line.category == kLaterGpusCategory ? line.item.rfind(',') : line.item.size()));
  };
  double rent = 0;
  double stale_rent = 0;
  for (const InstanceUse& use : c.comparison.rented_instances()) {
    rent += use.per_hour * use.instance_hours;
    stale_rent += is_stale(use.instance) ? use.per_hour * use.instance_hours : 0;
  }
  double most = 0;
  for (const VerdictOption* option : contenders(c.comparison.verdict)) {
    double stake = (is_stale("electricity") ? option->swings.tariff : 0) +
                   (rent > 0 ? option->swings.cloud_prices * stale_rent / rent : 0);
    for (const CandidateResult& candidate : c.comparison.candidates) {
      if (!candidate.is_baseline && candidate.name == option->candidate)
        stake += option->swings.hardware_prices * share_of_unquoted(candidate, is_stale_line);
    }
    most = std::max(most, stake);
  }
  // The prices of staff and colocation have no spread.
  return most == 0 && (is_stale("staff") || is_stale("colocation")) ? std::nullopt : Stake(most);
}

Stake share_of_leader(const Case& c, double share) {
  const VerdictOption* leader = leading_option(c.comparison.verdict);
  return leader == nullptr ? std::nullopt : Stake(share * leader->cost.amount());
}

Stake firm_filler(const Case& c) {
  const Finding* filler = find_code(c.comparison.findings, code::kFillerLeftOut);
  if (filler == nullptr) return std::nullopt;
  const double share = Case{*filler, c.comparison}.number("share");
  return share_of_leader(c, share / (1 - share));
}

Stake doubtful_speed(const Case& c, double share) {
  // No swing means that the rented GPUs are as fast as the recorded ones, and not that the speeds are certain.
  const double swing = speed_swing(c.comparison.verdict);
  return swing > 0 ? Stake(swing * share) : std::nullopt;
}

Stake speed_of_share(const Case& c) { return doubtful_speed(c, c.number("share")); }

Stake speed_of_jobs(const Case& c) {
  const bool names_jobs = c.finding.arguments.contains("jobs");
  return doubtful_speed(c, names_jobs ? c.number("jobs") / static_cast<double>(c.comparison.workload.jobs) : 1);
}

Stake share_of_instances(const Case& c, double share) {
  if (!c.comparison.rent) return std::nullopt;
  Money instances;
  for (const CostKind kind : {CostKind::kOnDemand, CostKind::kSpot, CostKind::kCommitments, CostKind::kCloudBursting,
                              CostKind::kCloudBeyondCapacity})
    instances += amount_of(c.comparison.rent->items, kind);
  return share * instances.amount();
}

Stake ill_fitting_instances(const Case& c) {
  const std::optional<RentResult>& rent = c.comparison.rent;
  return rent && !c.is_about("provider", rent->provider) ? Stake(0) : share_of_instances(c, c.number("share"));
}

/// Returns the part of a scaled price that its factor accounts for.
double scaled_part(const Case& c) { return std::abs(1 - 1 / c.number("factor")); }

Stake scaled_hardware(const Case& c) {
  const auto best = std::ranges::find(c.comparison.candidates, 1, &CandidateResult::rank);
  return best == c.comparison.candidates.end() ? std::nullopt : Stake(best->purchase_cost.amount() * scaled_part(c));
}

Stake scaled_instances(const Case& c) {
  if (!c.comparison.rent) return std::nullopt;
  const double services = amount_of(c.comparison.rent->items, CostKind::kServices).amount();
  return share_of_instances(c, scaled_part(c)).value_or(0) + services * scaled_part(c);
}

Stake rented_storage(const Case& c) {
  const std::optional<RentResult>& rent = c.comparison.rent;
  return rent ? Stake(amount_of(rent->items, CostKind::kStorage).amount()) : std::nullopt;
}

struct OptionRule {
  std::string_view code;
  Stake (*stake)(const Case&, const CandidateResult&);
};

constexpr std::array kOptionRules{OptionRule{code::kPartialFigures, blocked_saving},
                                  OptionRule{code::kServiceHoldsGpus, blocked_saving},
                                  OptionRule{code::kOverloadedUntilDelivery, rent_until_delivery},
                                  OptionRule{code::kStorageLoss, share_of_cost},
                                  OptionRule{code::kNetworkLoss, share_of_cost},
                                  OptionRule{code::kFailureLoss, share_of_cost},
                                  OptionRule{code::kPreemptionLoss, share_of_cost},
                                  OptionRule{code::kWideJobsOnCards, share_of_purchase},
                                  OptionRule{code::kJobsDivided, share_of_purchase},
                                  OptionRule{code::kStalePurchase, stale_purchase},
                                  OptionRule{code::kStorageTooSmall, missing_storage},
                                  OptionRule{code::kServiceHasNoMargin, missing_serving_gpus}};

struct PlanRule {
  std::string_view code;
  Stake (*stake)(const Case&);
};

constexpr std::array kPlanRules{
    PlanRule{code::kStalePrices, stale_prices},
    PlanRule{code::kPreemptibleWork, [](const Case& c) { return share_of_leader(c, c.number("share")); }},
    PlanRule{code::kFillerCannotYield, firm_filler},
    PlanRule{code::kDefaultClassDoubtful, speed_of_share},
    PlanRule{code::kIdlePowerTakenAsBusy, speed_of_share},
    PlanRule{code::kMemoryExceedsGpu, speed_of_share},
    PlanRule{code::kPowerExceedsGpu, speed_of_share},
    PlanRule{code::kLittleGpuUseMeasured, [](const Case& c) { return doubtful_speed(c, 1 - c.number("measured")); }},
    PlanRule{code::kRecordedGpuAssumed, speed_of_jobs},
    PlanRule{code::kGpuTypesUnmatched, speed_of_jobs},
    PlanRule{code::kUnknownJobClass, speed_of_jobs},
    PlanRule{code::kUnusedCloudGpus, ill_fitting_instances},
    PlanRule{code::kSlowCloudGpus, ill_fitting_instances},
    PlanRule{code::kUnsuitableInstances, ill_fitting_instances},
    PlanRule{code::kHardwarePricesScaled, scaled_hardware},
    PlanRule{code::kCloudPricesScaled, scaled_instances},
    PlanRule{code::kLargeStorageRent, rented_storage}};

Stake stake_of(const Case& c, const CandidateResult* option) {
  if (option == nullptr) {
    const auto* rule = std::ranges::find(kPlanRules, c.finding.code, &PlanRule::code);
    return rule != kPlanRules.end() ? rule->stake(c) : c.finding.at_stake;
  }
  if (rules_out(c.finding)) return blocked_saving(c, *option);
  const auto* rule = std::ranges::find(kOptionRules, c.finding.code, &OptionRule::code);
  return rule != kOptionRules.end() ? rule->stake(c, *option) : c.finding.at_stake;
}

}  // namespace
}  // namespace stake_rules

const VerdictOption* leading_option(const Verdict& verdict) {
  return !verdict.options.empty() && verdict.options.front().is_feasible ? &verdict.options.front() : nullptr;
}

std::optional<Money> behind_leader(const CandidateResult& option, const Verdict& verdict) {
  const VerdictOption* leader = leading_option(verdict);
  if (leader == nullptr || option.error) return std::nullopt;
  return option.tco + option.wait_cost - leader->total();
}

bool rules_out(const Finding& finding) {
  return finding.severity == Severity::kViolation || finding.code == code::kOverloaded ||
         finding.code == code::kOverloadedLater || finding.code == code::kUnrunnableJobs;
}

double speed_swing(const Verdict& verdict) {
  double most = 0;
  for (const VerdictOption* option : stake_rules::contenders(verdict))
    most = std::max(most, std::abs(option->swings.speed_ups));
  return most;
}

std::optional<double> money_at_stake(const Finding& finding, const CandidateResult* option,
                                     const Comparison& comparison) {
  const std::optional<double> stake = stake_rules::stake_of({finding, comparison}, option);
  if (!stake || !std::isfinite(*stake)) return std::nullopt;
  return std::round(100 * std::max(0.0, *stake)) / 100;
}

void set_money_at_stake(Comparison& comparison) {
  const auto set = [&](std::vector<Finding>& findings, const CandidateResult* option) {
    for (Finding& finding : findings) finding.at_stake = money_at_stake(finding, option, comparison);
  };
  set(comparison.findings, nullptr);
  for (CandidateResult& candidate : comparison.candidates) set(candidate.findings, &candidate);
  if (comparison.baseline) set(comparison.baseline->findings, &*comparison.baseline);
}

}  // namespace rackcast
