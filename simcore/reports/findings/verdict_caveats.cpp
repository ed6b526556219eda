#include "simcore/reports/findings/verdict_caveats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/verdict/stakes.hpp"
#include "simcore/reports/fleet/gpu_use_text.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/verdict/verdict_text.hpp"

namespace rackcast {
namespace {

Finding caveat_finding(const char* code, const char* path, std::string text, std::optional<Money> at_stake,
                       decltype(Finding::arguments) arguments = {}) {
  return {code,
          Severity::kWarning,
          path,
          std::move(arguments),
          std::move(text),
          at_stake ? std::optional(at_stake->amount()) : std::nullopt};
}

class RentCaveats {
 public:
  RentCaveats(const Comparison& comparison, const RentResult& rent, const Verdict& verdict, const CandidateResult* best)
      : comparison_(comparison), rent_(rent), verdict_(verdict), leader_(verdict.options.at(0)), best_(best) {}

  std::vector<Finding> list() && {
    add_estate();
    add_providers();
    add_storage();
    add_slower_gpus();
    return std::move(caveats_);
  }

 private:
  [[nodiscard]] std::string money(Money amount) const { return in_words(amount, comparison_.currency); }

  void add_estate() {
    const std::optional<ProviderCost>& all = rent_.without_estate;
    if (!all || !all->cost || *all->cost >= leader_.cost) return;
    caveats_.push_back(caveat_finding(
        code::kEstateCostsMore, "existing.nodes",
        fmt::format("Switching the estate off and renting all the work from {} would cost {}, which is less. Check "
                    "whether the estate is worth its running cost.",
                    all->provider, money(*all->cost)),
        leader_.cost - *all->cost));
  }

  void add_providers() {
    if (best_ == nullptr || best_->purchase_cost == Money{} || !rent_.is_feasible) return;
    std::vector<std::string> cheaper;
    std::size_t priced = 0;
    std::optional<Money> elsewhere;  // the lowest cost of buying or renting without the cheaper providers
    for (const ProviderCost& provider : rent_.providers) {
      priced += provider.cost ? 1 : 0;
      const auto own = best_->tco_by_provider.find(provider.provider);
      if (!provider.cost || own == best_->tco_by_provider.end()) continue;
      if (*provider.cost < own->second) {
        cheaper.push_back(provider.provider);
      } else {
        elsewhere = std::min(elsewhere.value_or(own->second), own->second);
      }
    }
    if (cheaper.empty() || 2 * cheaper.size() > priced || verdict_.action == Advice::kBuy) return;
    caveats_.push_back(caveat_finding(
        code::kFewCheapProviders, "cloud.provider",
        fmt::format("Renting costs less than buying only at {}, out of {} providers. Ask {} for a firm offer of the "
                    "capacity that you need.",
                    listed(cheaper, "and"), priced, cheaper.size() == 1 ? "it" : "them"),
        elsewhere.value_or(best_->tco) - leader_.cost));
  }

  void add_storage() {
    if (comparison_.baseline || !comparison_.has_jobs()) return;
    double owned_tb = 0;
    Money price;
    for (const FleetEntry& entry : best_ != nullptr ? best_->fleet : std::vector<FleetEntry>{}) {
      if (entry.retire_year || entry.tb == 0) continue;
      owned_tb += entry.tb;
      price += entry.price;
    }
    const Money more = rent_.cost_per_tb * (owned_tb - rent_.storage_tb);
    const Money storage = amount_of(rent_.items, CostKind::kStorage);
    const std::string rented = fmt::format("Storage accounts for {} of the rent, for {} TB.", money(storage),
                                           grouped(rent_.storage_tb, rent_.storage_tb < 10 ? 1 : 0));
    if (best_ != nullptr && owned_tb > 2 * rent_.storage_tb && more > rent_.cost * 0.05) {
      const bool reverses = rent_.cost < best_->tco && rent_.cost + more > best_->tco;
      // A higher rent takes nothing from a verdict to buy. What is then in doubt is the storage that no job needs.
      caveats_.push_back(caveat_finding(
          code::kStorageNotRented, "cloud.storage_tb",
          fmt::format("{} Renting the {} TB of {} would add {}{}. If you keep that much data, set cloud.storage_tb, "
                      "and otherwise buy less storage.",
                      rented, grouped(owned_tb), quoted_design(best_->name), money(more),
                      reverses ? ", and make owning cheaper" : ""),
          verdict_.action == Advice::kBuy ? price * (1 - rent_.storage_tb / owned_tb) : more,
          {{"owned_tb", owned_tb}, {"rented_tb", rent_.storage_tb}}));
    } else if (notable_part(rent_.items, CostKind::kStorage, 0.2)) {
      caveats_.push_back(caveat_finding(code::kLargeStorageRent, "cloud.storage_tb",
                                        rented + " Check how much you would need in the cloud.", storage));
    }
  }

  void add_slower_gpus() {
    const std::optional<SlowerGpus>& slower = rent_.slower;
    if (!slower || leader_.action == Advice::kKeep) return;
    caveats_.push_back(caveat_finding(
        code::kSlowerGpusCheaper, "cloud.any_gpu",
        fmt::format("Allowing gaming cards and slow GPUs (cloud.any_gpu) would take about {} off the rent, chiefly "
                    "through the {} at {}.{}",
                    money(slower->saving), slower->gpu, slower->provider,
                    slower->time_factor > 1.05
                        ? fmt::format(" Jobs would take {:.1f} times as long as recorded.", slower->time_factor)
                        : ""),
        slower->saving));
  }

  const Comparison& comparison_;
  const RentResult& rent_;
  const Verdict& verdict_;
  const VerdictOption& leader_;
  const CandidateResult* best_;
  std::vector<Finding> caveats_;
};

std::optional<Finding> cheaper_provider_caveat(const Comparison& comparison) {
  if (!comparison.bill || !comparison.rent) return std::nullopt;
  const RentResult& rent = *comparison.rent;
  const auto today = std::ranges::find(rent.providers, comparison.bill->provider, &ProviderCost::provider);
  const Money saving = today == rent.providers.end() ? Money{} : today->cost.value_or(Money{}) - rent.cost;
  if (saving <= Money{}) return std::nullopt;
  return caveat_finding(
      code::kCheaperProvider, "cloud.provider",
      fmt::format("The rent is priced at {}, which costs {} less than staying at {}. If you would "
                  "not move, name {} as the provider.",
                  rent.provider, in_words(saving, comparison.currency), today->provider, today->provider),
      saving);
}

}  // namespace

std::vector<Finding> rent_caveats(const Comparison& comparison, const Verdict& verdict, const CandidateResult* best) {
  return comparison.rent ? RentCaveats(comparison, *comparison.rent, verdict, best).list() : std::vector<Finding>{};
}

std::vector<Finding> other_caveats(const Comparison& comparison, const Verdict& verdict, const CandidateResult* best) {
  std::vector<Finding> caveats;
  if (const auto& hybrid = comparison.hybrid; hybrid && (best == nullptr || hybrid->cost < best->tco)) {
    const VerdictOption* leader = leading_option(verdict);
    caveats.push_back(caveat_finding(
        code::kHybridOption, "", hybrid_outcome(*hybrid, comparison),
        leader == nullptr ? std::nullopt
                          : std::optional(std::max(Money{}, leader->total() - hybrid->cost - hybrid->wait_cost)),
        {{"candidate", hybrid->candidate}, {"after_hours", hybrid->burst_after_hours}}));
  }
  if (auto provider = cheaper_provider_caveat(comparison)) caveats.push_back(std::move(*provider));
  if (const Audit& jobs = comparison.workload; jobs.gpu_use && !jobs.bill && !jobs.gpu_use->mean_utilization) {
    const double swing = speed_swing(verdict);
    caveats.push_back(caveat_finding(code::kGpuUseUnmeasured, "workload.gpu_use.distribution",
                                     gpu_use_caveat(*jobs.gpu_use, false),
                                     swing > 0 ? std::optional(Money(swing)) : std::nullopt));
  }
  return caveats;
}

}  // namespace rackcast
