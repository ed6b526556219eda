#include "simcore/reports/findings/price_caveats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"

namespace rackcast {
namespace {

std::optional<double> stake_if_any(double amount) { return amount > 0 ? std::optional(amount) : std::nullopt; }

std::optional<Finding> list_price_caveat(const Comparison& comparison, const RentResult& rent, const Plan& plan) {
  constexpr double kLowestContractFactor = 0.4;  // three-year commitments reach about 60% off the list price
  const Verdict& verdict = comparison.verdict;
  const bool is_own_price = comparison.bill || plan.cloud.discount || plan.cloud.price_factor != 1 ||
                            (!rent.instances.empty() && rent.instances.front().provenance.is_users());
  const auto best = std::ranges::find(comparison.candidates, verdict.candidate.value_or(""), &CandidateResult::name);
  if (is_own_price || comparison.baseline || !verdict.rival || best == comparison.candidates.end()) return std::nullopt;
  const double factor = best->break_even_cloud_factor.value_or(0);
  if (factor < kLowestContractFactor || factor >= 1) return std::nullopt;
  const std::string price = rent.instances.empty()
                                ? "list prices"
                                : fmt::format("list price of {} {:.2f} per hour for {}", comparison.currency,
                                              rent.instances.front().per_hour, rent.instances.front().instance);
  return Finding{
      code::kCloudListPrice,
      Severity::kWarning,
      "cloud.discount",
      {},
      fmt::format("The rent rests on {}'s {}. With {} off, renting would cost as little as buying. Ask for a quote "
                  "before you order.",
                  rent.provider, price, percent(1 - factor)),
      stake_if_any(std::abs(swings_between(verdict.options.front(), verdict.options.at(*verdict.rival)).cloud_prices))};
}

std::optional<Finding> residency_caveat(const RentResult& rent, const Plan& plan) {
  std::vector<std::string> left;
  for (const ProviderCost& provider : rent.providers) {
    if (provider.cost) left.push_back(provider.provider);
  }
  if (plan.cloud.residency.empty() || left.empty() || 2 * left.size() > rent.providers.size()) return std::nullopt;
  return Finding{
      code::kResidencyLimitsProviders,
      Severity::kWarning,
      "cloud.residency",
      {},
      fmt::format("With the data kept in {}, only {} can run the work, out of {} providers. Others may cost less, and "
                  "a local provider may be missing from the catalogue.",
                  listed(plan.cloud.residency, "or"), listed(left, "and"), rent.providers.size())};
}

std::optional<Finding> api_caveat(const Comparison& comparison, const Plan& plan) {
  const std::vector<ServiceChoice>& choices = comparison.service_choices;
  const auto dearest = std::ranges::max_element(choices, {}, &ServiceChoice::api_cost);
  const auto index = static_cast<std::size_t>(dearest - choices.begin());
  if (comparison.verdict.action != Advice::kApi || dearest == choices.end() || !dearest->api_cost ||
      index >= plan.services.size())
    return std::nullopt;
  std::string text = fmt::format(
      "The verdict rests on {} of {} {:.2f} per million input tokens and {:.2f} per million output tokens, and on a "
      "mean load of {} of the peak.",
      dearest->api_provider.empty() ? "your price" : dearest->api_provider + "'s list price", comparison.currency,
      dearest->input_per_million, dearest->output_per_million, percent(plan.services[index].mean_load));
  if (const auto volume = dearest->own_break_even_tokens_per_month;
      volume > dearest->tokens_per_month && dearest->tokens_per_month > 0)
    text += fmt::format(" Owning would cost less at {:.1f} times that volume.",
                        volume.value_or(0) / dearest->tokens_per_month);
  return Finding{code::kApiPriceAndVolume,
                 Severity::kWarning,
                 fmt::format("services[{}].mean_load", index),
                 {},
                 text,
                 stake_if_any(comparison.verdict.options.at(0).swings.cloud_prices)};
}

}  // namespace

std::vector<Finding> price_caveats(const Comparison& comparison, const Plan& plan) {
  std::vector<Finding> caveats;
  const auto add = [&](std::optional<Finding> caveat) {
    if (caveat) caveats.push_back(std::move(*caveat));
  };
  add(api_caveat(comparison, plan));
  if (!comparison.rent) return caveats;
  add(list_price_caveat(comparison, *comparison.rent, plan));
  add(residency_caveat(*comparison.rent, plan));
  return caveats;
}

}  // namespace rackcast
