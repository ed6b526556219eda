#include "simcore/reports/findings/fixes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/cloud/providers.hpp"
#include "simcore/planning/comparison/fleet_checks.hpp"
#include "simcore/planning/gpu_use/gpu_use_checks.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "simcore/reports/findings/fix_parts.hpp"
#include "simcore/reports/findings/verdict_caveats.hpp"
#include "workloads/calendar.hpp"

namespace rackcast {
namespace fixes {

const Candidate* Case::candidate() const {
  const bool is_baseline = comparison.baseline && option == &*comparison.baseline;
  if (option == nullptr || is_baseline) return nullptr;
  const auto found = std::ranges::find(plan.candidates, option->name, &Candidate::name);
  return found == plan.candidates.end() ? nullptr : &*found;
}

std::size_t Case::last_index() const {
  const std::string_view rest = std::string_view(finding.path).substr(finding.path.rfind('[') + 1);
  return static_cast<std::size_t>(std::max(0.0, to_number(split_once(rest, ']').first).value_or(0)));
}

Fix change_candidate(const Candidate& candidate, std::string label, std::function<void(Candidate&)> change) {
  return {std::move(label), [name = candidate.name, change = std::move(change)](Plan& plan) {
            const auto found = std::ranges::find(plan.candidates, name, &Candidate::name);
            if (found != plan.candidates.end()) change(*found);
          }};
}

namespace {

/// Makes a fix that changes the node group at the finding's path, in a candidate or in the existing estate.
std::optional<Fix> change_group(const Case& c, std::string label, const std::function<void(NodeGroupSpec&)>& change) {
  const auto change_one = [index = c.last_index(), change](Candidate& changed) {
    if (index < changed.cluster.nodes.size()) change(changed.cluster.nodes[index]);
  };
  if (c.finding.path.starts_with("existing."))
    return Fix{std::move(label), [change_one](Plan& plan) {
                 if (plan.existing) change_one(*plan.existing);
               }};
  if (c.candidate() == nullptr) return std::nullopt;
  return change_candidate(*c.candidate(), std::move(label), change_one);
}

std::optional<Fix> set_filler(const Case& c) {
  // An anonymised trace's names are not those that the plan must give.
  const bool marks = c.finding.code == code::kPreemptibleWork;
  if (marks && c.plan.workload.anonymise) return std::nullopt;
  const auto list = c.finding.word("by") == "qos" ? &FillerSpec::qos : &FillerSpec::partitions;
  return Fix{marks ? "Mark as filler" : "Count it as demand", [=, names = c.finding.words("names")](Plan& plan) {
               std::vector<std::string>& filler = plan.workload.filler.*list;
               for (const std::string& name : names) {
                 std::erase(filler, name);
                 if (marks) filler.push_back(name);
               }
             }};
}

std::optional<Fix> leave_out_cpu_jobs(const Case& /*c*/) {
  return Fix{"Run those jobs elsewhere", [](Plan& plan) { plan.workload.gpu_jobs_only = true; }};
}

std::optional<Fix> use_owned_variant(const Case& c) {
  const std::string& owned = c.finding.word("owned");
  return Fix{"They ran on " + owned, [owned, recorded = c.finding.word("recorded")](Plan& plan) {
               RecordedOn& on = plan.workload.recorded_on;
               if (on.gpu == recorded) on.gpu = owned;
               for (auto* names : {&on.by_type, &on.by_partition}) {
                 for (auto& [name, gpu] : *names) gpu = gpu == recorded ? owned : gpu;
               }
             }};
}

std::optional<Fix> retire_in_time(const Case& c) {
  // Retiring the nodes that a candidate buys would leave it with nothing, so only the estate's are offered.
  const auto year = static_cast<int>(c.finding.number("year"));
  if (year < 2 || !c.finding.path.starts_with("existing.")) return std::nullopt;
  return change_group(c, fmt::format("Retire them in year {}", year),
                      [year](NodeGroupSpec& group) { group.retire_year = year; });
}

std::optional<Fix> state_peak_power(const Case& c) {
  const double kw = std::ceil(c.finding.number("peak_kw"));
  return Fix{fmt::format("State {} kW", grouped(kw)), [kw](Plan& plan) {
               if (plan.existing) plan.existing->cluster.held.it_kw = kw;
             }};
}

std::optional<Fix> drop_late_budget(const Case& c) {
  // Without any budget, the plan would have no limit at all.
  const auto is_late = [years = c.comparison.years](const YearBudget& b) { return b.year > std::ceil(years); };
  if (std::ranges::all_of(c.plan.budgets, is_late)) return std::nullopt;
  return Fix{"Remove that budget", [is_late](Plan& plan) { std::erase_if(plan.budgets, is_late); }};
}

std::optional<Fix> share_by_time(const Case& c) {
  if (c.candidate() == nullptr || !c.candidate()->gpu_sharing) return std::nullopt;
  return change_candidate(*c.candidate(), "Share GPUs by time", [](Candidate& changed) {
    if (changed.gpu_sharing) changed.gpu_sharing->mode = SharingMode::kTime;
  });
}

std::optional<Fix> rename_candidate(const Case& c) {
  const std::string& name = c.finding.word("true_name");
  if (c.candidate() == nullptr || std::ranges::count(c.plan.candidates, name, &Candidate::name) > 0)
    return std::nullopt;
  return change_candidate(*c.candidate(), "Correct the name", [name](Candidate& changed) { changed.name = name; });
}

std::optional<Fix> use_current_prices(const Case& c) {
  return Fix{"Use the current prices",
             [base = std::make_shared<const Catalog>(c.base)](Plan& plan) { refresh_prices(plan, *base, today()); }};
}

std::optional<Fix> drop_provider(const Case& c) {
  const std::string& provider = c.finding.word("provider");
  return Fix{"Leave out " + provider, [provider](Plan& plan) { std::erase(plan.cloud.also, provider); }};
}

std::optional<Fix> rent_as_much_storage(const Case& c) {
  const double tb = c.finding.number("owned_tb");
  return Fix{fmt::format("Rent {} TB too", grouped(tb)), [tb](Plan& plan) { plan.cloud.storage_tb = tb; }};
}

std::optional<Fix> allow_any_gpu(const Case& /*c*/) {
  return Fix{"Allow slower GPUs", [](Plan& plan) { plan.cloud.any_gpu = true; }};
}

std::optional<Fix> stay_at_provider(const Case& c) {
  if (!c.comparison.bill) return std::nullopt;
  const std::string& provider = c.comparison.bill->provider;
  return Fix{"Stay at " + provider, [provider](Plan& plan) {
               if (plan.cloud.provider != provider) plan.cloud.region.reset();
               plan.cloud.provider = provider;
               plan.cloud.also.clear();
             }};
}

std::optional<Fix> reset_hardware_prices(const Case& /*c*/) {
  return Fix{"Use the real prices", [](Plan& plan) { plan.finance.hardware_price_factor = 1; }};
}

std::optional<Fix> reset_cloud_prices(const Case& /*c*/) {
  return Fix{"Use the real prices", [](Plan& plan) { plan.cloud.price_factor = 1; }};
}

constexpr std::array kSettingRules{
    Rule{code::kHardwarePricesScaled, reset_hardware_prices},
    Rule{code::kCloudPricesScaled, reset_cloud_prices},
    Rule{code::kPreemptibleWork, set_filler},
    Rule{code::kFillerCannotYield, set_filler},
    Rule{code::kCpuOnlyJobs, leave_out_cpu_jobs},
    Rule{code::kHostsLimitCapacity, leave_out_cpu_jobs},
    Rule{code::kRecordedOnOtherVariant, use_owned_variant},
    Rule{code::kPastServiceLife, retire_in_time},
    Rule{code::kPeakExceedsStated, state_peak_power},
    Rule{code::kBudgetAfterHorizon, drop_late_budget},
    Rule{code::kFillAfterHorizon,
         [](const Case& c) {
           return change_group(c, "Leave the slots empty", [](NodeGroupSpec& group) { group.fill_year.reset(); });
         }},
    Rule{code::kUnusedPartitions,
         [](const Case& c) {
           return change_group(c, "Serve all partitions", [](NodeGroupSpec& group) { group.partitions.clear(); });
         }},
    Rule{code::kNoMig, share_by_time},
    Rule{code::kNameContradictsHardware, rename_candidate},
    Rule{code::kKeptPricesDiffer, use_current_prices},
    Rule{code::kProviderNotPriced, drop_provider},
    Rule{code::kStorageNotRented, rent_as_much_storage},
    Rule{code::kSlowerGpusCheaper, allow_any_gpu},
    Rule{code::kCheaperProvider, stay_at_provider}};

}  // namespace
}  // namespace fixes

std::optional<Fix> fix_for(const Finding& finding, const CandidateResult* option, const Comparison& comparison,
                           const Plan& plan, const Catalog& base) {
  for (const auto rules : {fixes::limit_rules(), std::span<const fixes::Rule>(fixes::kSettingRules)}) {
    const auto rule = std::ranges::find(rules, finding.code, &fixes::Rule::code);
    if (rule != rules.end()) return rule->make({finding, option, comparison, plan, base});
  }
  return std::nullopt;
}

}  // namespace rackcast
