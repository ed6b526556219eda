#include "simcore/reports/verdict/verdict_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"
#include "simcore/reports/findings/verdict_caveats.hpp"
#include "simcore/reports/fleet_report.hpp"

namespace rackcast {
namespace {

/// Repeats a candidate's warnings about services that have no margin, because they bear on the decision to buy it.
std::vector<std::string> missing_margins(const CandidateResult& candidate) {
  std::vector<std::string> sentences;
  for (const Finding& finding : candidate.findings) {
    if (finding.code == code::kServiceHasNoMargin)
      sentences.push_back(fmt::format("{}: {}", in_quotes(candidate.name), finding.text));
  }
  return sentences;
}

std::string over_the_years(const Comparison& comparison) {
  return fmt::format("over {} year{}", comparison.years, comparison.years == 1 ? "" : "s");
}

std::string as_sentence(std::string text) {
  if (!text.empty() && text.front() >= 'a' && text.front() <= 'z')
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
  return text;
}

/// Puts "a" or "an" before a percentage of up to 50.
std::string with_article(const std::string& rate) {
  return (rate == "8%" || rate == "11%" || rate == "18%" ? "an " : "a ") + rate;
}

std::size_t priced_providers(const RentResult& rent) {
  return static_cast<std::size_t>(
      std::ranges::count_if(rent.providers, [](const ProviderCost& p) { return p.cost.has_value(); }));
}

/// Returns " (the cheapest of 9 providers)", or nothing if there is no choice.
std::string among_providers(const Comparison& comparison) {
  const std::size_t count = comparison.rent ? priced_providers(*comparison.rent) : 1;
  return count > 1 ? fmt::format(" (the {} of {} providers)", count == 2 ? "cheaper" : "cheapest", count) : "";
}

std::string bill_outcome(const BillBasis& bill, const RentResult& rent, const std::string& currency) {
  std::string text = fmt::format("By your bill of {:.0f} days, you pay {} {} {} per GPU-hour.", bill.days,
                                 bill.provider, currency, grouped(bill.price_per_gpu_hour, 2));
  if (const auto today = std::ranges::find(rent.providers, bill.provider, &ProviderCost::provider);
      today != rent.providers.end())
    text += fmt::format(" At that price, staying there costs {}.", in_words(today->cost.value_or(Money{}), currency));
  if (const Money rest = bill.storage_per_year + bill.other_per_year; rest > Money{})
    text += fmt::format(" The rest of the bill, {} per year, is left out on both sides.", in_words(rest, currency));
  if (bill.storage_per_year > Money{})
    text += fmt::format(
        " Storage is {} of that: if a cluster would replace it, set cloud.storage_tb, and give the candidates as much.",
        in_words(bill.storage_per_year, currency));
  return text;
}

std::string burst_clause(const RentResult& rent) {
  const double hours = rent.burst_after_hours.value_or(0);
  if (!rent.burst_after_hours) return "rent what it cannot hold from " + rent.provider;
  return fmt::format("send the jobs that {} to {}",
                     hours > 0 ? "have waited " + in_words(hours * kHour) : "cannot start at once", rent.provider);
}

}  // namespace

bool rents_beside_api(const Comparison& comparison) {
  const auto uses_api = [](const ServiceChoice& choice) {
    return choice.api_cost && *choice.api_cost <= choice.rent_cost;
  };
  const auto lacks_api = [](const ServiceChoice& choice) { return !choice.api_cost; };
  const auto& choices = comparison.service_choices;
  return !comparison.baseline && (comparison.has_jobs() || std::ranges::any_of(choices, lacks_api) ||
                                  (std::ranges::any_of(choices, uses_api) && !std::ranges::all_of(choices, uses_api)));
}

const std::string& rent_provider(const Comparison& comparison) {
  return comparison.rent ? comparison.rent->provider : comparison.cloud_provider;
}

std::string option_phrase(const VerdictOption& option, const Comparison& comparison) {
  if (option.candidate) return (option.action == Advice::kBuy ? "buying " : "") + quoted_design(*option.candidate);
  if (option.action == Advice::kKeep) return "keeping the estate as it is";
  const std::string estate = comparison.baseline ? "keeping the estate and " : "";
  if (option.action != Advice::kApi)
    return fmt::format("{}renting {}from {}", estate, comparison.baseline ? "the rest " : "",
                       option.provider.value_or(""));
  return fmt::format("{}paying {}per token{}", estate, option.provider ? *option.provider + ' ' : "",
                     rents_beside_api(comparison)
                         ? " and renting the rest" + (comparison.has_jobs() ? " from " + rent_provider(comparison) : "")
                         : "");
}

std::string VerdictWriter::cost_of(const VerdictOption& option) const {
  return money(option.total()) + (option.wait_cost > Money{} ? " with the cost of waiting" : "");
}

std::string VerdictWriter::against_buying() const {
  return rival() == nullptr ? ""
                            : fmt::format(", which is {} less than {}", money(verdict_.saving),
                                          comparison_.baseline ? "buying" : "owning");
}

std::string VerdictWriter::headline() const {
  const std::string years = over_the_years(comparison_);
  if (const VerdictOption* other = rival(); other != nullptr && verdict_.action == Advice::kTooClose)
    return fmt::format("Too close to call: {} costs {} {}, and {} costs {}.", option_phrase(leader_, comparison_),
                       cost_of(leader_), years, option_phrase(*other, comparison_), money(other->total()));
  if (leader_.action == Advice::kApi)
    return fmt::format("Use an API: {} costs {} {}{}.", option_phrase(leader_, comparison_), cost_of(leader_), years,
                       against_buying());
  if (comparison_.baseline && comparison_.rent)
    return fmt::format("Rent: keep the existing estate, and {}. That costs {} {}{}.", burst_clause(*comparison_.rent),
                       cost_of(leader_), years, against_buying());
  return fmt::format("Rent: the work costs {} at {}{} {}{}{}.", money(leader_.total()), rent_provider(comparison_),
                     among_providers(comparison_), years,
                     leader_.wait_cost > Money{} ? ", with the cost of waiting" : "", against_buying());
}

std::string VerdictWriter::what_settles(const VerdictOption& rival) const {
  const CostSwings swings = swings_between(leader_, rival);
  const VerdictOption& renter = leader_.action == Advice::kBuy ? rival : leader_;
  const bool pays_per_token = renter.action == Advice::kApi && !comparison_.has_jobs();
  std::vector<std::pair<double, std::string>> inputs{
      {swings.cloud_prices, "a contract price from " + (pays_per_token ? renter.provider.value_or("the API's provider")
                                                                       : rent_provider(comparison_))},
      {swings.hardware_prices, "a quote for the hardware"},
      {swings.growth, "a firmer forecast of demand"},
      {swings.speed_ups, "a trial of your own jobs on the rented GPUs"},
      {swings.serving_speed, "a load test of the model on these GPUs"},
      {swings.tariff, "your electricity price"}};
  std::ranges::stable_sort(inputs, std::greater<>(), [](const auto& input) { return std::abs(input.first); });
  std::vector<std::string> steps;
  for (const auto& [swing, step] : inputs) {
    if (steps.size() < 3 && std::abs(swing) > std::abs(inputs.front().first) / 3)
      steps.push_back(fmt::format("{} (± {})", step, money(Money(std::abs(swing)))));
  }
  if (steps.empty()) return "To settle it, confirm the discount rate.";
  return fmt::format("To settle it, get {}.", listed(steps, "and"));
}

std::string VerdictWriter::dearer_option(const VerdictOption& other) const {
  const bool rents = other.action == Advice::kRent && !other.candidate;
  std::string text =
      fmt::format("{}{} costs {}, which is {} more.", as_sentence(option_phrase(other, comparison_)),
                  rents ? among_providers(comparison_) : "", cost_of(other), money(other.total() - leader_.total()));
  if (best_ != nullptr && best_->payback_months && rents && !comparison_.baseline && leader_.action == Advice::kBuy)
    text +=
        fmt::format(" Owning pays back in month {:.0f}.", std::max(1.0, std::ceil(best_->payback_months.value_or(0))));
  return text;
}

std::vector<std::string> VerdictWriter::reasons() const {
  std::vector<std::string> sentences;
  const VerdictOption* other = rival();
  const bool buys = leader_.action == Advice::kBuy;
  if (other != nullptr) {
    std::string text;
    if (verdict_.action == Advice::kTooClose && verdict_.saving < verdict_.margin) {
      text = fmt::format("The lead of {} is so small that the other option wins at least one time in four. ",
                         money(verdict_.saving));
    } else if (verdict_.action == Advice::kBuy) {
      text = dearer_option(*other) + ' ';
    }
    if (other->npv + other->wait_cost < leader_.npv + leader_.wait_cost)
      text += fmt::format("At {} discount rate, {} is cheaper. ", with_article(percent(comparison_.discount_rate)),
                          !buys                            ? "owning"
                          : other->action == Advice::kRent ? "renting"
                                                           : option_phrase(*other, comparison_));
    if (verdict_.action == Advice::kTooClose) text += what_settles(*other);
    // A result without `rent` has no swings to judge a close call by.
    if (!comparison_.rent && !comparison_.baseline && verdict_.saving < (buys ? leader_ : *other).cost * 0.1)
      text += "The two costs are within 10%, so get quotes for both before you decide.";
    if (!text.empty()) sentences.emplace_back(trimmed(text));
  }
  // Plain renting is always named, also where a candidate that buys nothing or an API comes before it.
  for (const VerdictOption& option : verdict_.options) {
    if (option.action == Advice::kRent && !option.candidate && option.is_feasible && &option != other &&
        &option != &leader_ && comparison_.has_jobs())
      sentences.push_back(dearer_option(option));
  }
  if (comparison_.hybrid && best_ != nullptr && comparison_.hybrid->cost < best_->tco)
    sentences.push_back(hybrid_outcome(*comparison_.hybrid, comparison_));
  if (comparison_.rent && !comparison_.rent->is_feasible)
    sentences.push_back(rent_outcome(*comparison_.rent, comparison_));
  if (comparison_.bill && comparison_.rent)
    sentences.push_back(bill_outcome(*comparison_.bill, *comparison_.rent, comparison_.currency));
  for (const ServiceChoice& choice : comparison_.service_choices)
    sentences.push_back(service_outcome(choice, comparison_));
  if (best_ != nullptr) std::ranges::move(missing_margins(*best_), std::back_inserter(sentences));
  return sentences;
}

std::string VerdictWriter::break_even(const CandidateResult& best) const {
  std::string text;
  if (comparison_.has_jobs()) {
    const std::string load =
        fmt::format("this workload needs {} of the cluster's GPU time at today's demand", percent(best.offered_load));
    text = best.break_even_utilization > 1 ? "Owning costs more than renting at any utilisation. "
           : best.break_even_utilization == 0
               ? "Owning costs less than renting at any utilisation. "
               : fmt::format("The break-even utilisation is {}, and {}. ", percent(best.break_even_utilization), load);
  }
  if (const double factor = best.break_even_cloud_factor.value_or(0); factor > 0)
    text += fmt::format("Owning and renting would cost the same if cloud instances cost {}.",
                        factor >= 2 ? fmt::format("{:.1f} times as much", factor)
                                    : percent(std::abs(factor - 1)) + (factor < 1 ? " less" : " more"));
  if (!text.empty() && best.wait_cost > Money{})
    text = std::string(trimmed(text)) + " These figures leave out the cost of waiting.";
  return std::string(trimmed(text));
}

std::vector<std::string> VerdictWriter::caveats() const {
  std::vector<std::string> sentences;
  if (best_ != nullptr && !comparison_.baseline && (comparison_.has_jobs() || leader_.action != Advice::kApi)) {
    if (std::string text = break_even(*best_); !text.empty()) sentences.push_back(std::move(text));
  }
  for (Finding& caveat : rent_caveats(comparison_, verdict_, best_)) sentences.push_back(std::move(caveat.text));
  return sentences;
}

std::string rent_outcome(const RentResult& rent, const Comparison& comparison) {
  const std::string cost = in_words(rent.cost, comparison.currency);
  if (!comparison.baseline)
    return fmt::format("Renting all the work from {}{} costs {}.", rent.provider, among_providers(comparison), cost);
  if (rent.is_feasible)
    return fmt::format("Without a purchase, you can keep the estate and {}, for {}.", burst_clause(rent), cost);
  return fmt::format(
      "Keeping the estate and renting the rest from {} would cost {}, but would still miss a wait target or break a "
      "limit.",
      rent.provider, cost);
}

std::string hybrid_outcome(const HybridOption& hybrid, const Comparison& comparison) {
  return fmt::format(
      "{} is too small by itself, but with cloud bursting after {} it runs all the work for {}. Give it that bursting "
      "rule to have it ranked.",
      quoted_design(hybrid.candidate), in_words(hybrid.burst_after_hours * kHour),
      in_words(hybrid.cost, comparison.currency));
}

std::string token_count(double tokens) {
  for (const auto& [size, name] :
       std::array{std::pair{1e12, "trillion"}, std::pair{1e9, "billion"}, std::pair{1e6, "million"}}) {
    if (tokens >= size)
      return grouped(tokens / size, tokens < 10 * size ? 2 : tokens < 100 * size ? 1 : 0) + ' ' + name;
  }
  return grouped(tokens);
}

std::string service_outcome(const ServiceChoice& choice, const Comparison& comparison) {
  const auto money = [&](Money amount) { return in_words(amount, comparison.currency); };
  std::vector<std::string> costs;
  if (choice.own_cost) costs.push_back(money(*choice.own_cost) + " on your own GPUs");
  costs.push_back(money(choice.rent_cost) + " on rented GPUs");
  if (choice.api_cost)
    costs.push_back(fmt::format("{} through {} API", money(*choice.api_cost),
                                choice.api_provider.empty() ? "the" : choice.api_provider + "'s"));
  std::string text = fmt::format("At {} tokens per month, the service {} costs {}.",
                                 token_count(choice.tokens_per_month), in_quotes(choice.name), listed(costs, "and"));
  if (!choice.api_cost) return text;
  const auto& own = choice.own_break_even_tokens_per_month;
  const auto& rented = choice.rent_break_even_tokens_per_month;
  if (own || rented) {
    const bool owns = own && (!rented || *own <= *rented);
    text += fmt::format(" {} GPUs cost less than the API above {} tokens per month.", owns ? "Your own" : "Rented",
                        token_count((owns ? own : rented).value_or(0)));
  } else {
    text += " At this ratio of mean to peak load, those GPUs cannot serve enough tokens to cost less than the API.";
  }
  if (comparison.has_jobs() && choice.own_cost && *choice.api_cost < *choice.own_cost * 0.8)
    text += " Remove the service from the plan to see whether a smaller cluster would then do.";
  return text;
}

}  // namespace rackcast
