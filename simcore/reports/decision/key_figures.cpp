// The key figures of one option. decision_summary.hpp declares these functions.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/results/worst_year.hpp"
#include "simcore/reports/decision/cumulative_cost.hpp"
#include "simcore/reports/decision/decision_summary.hpp"
#include "simcore/reports/verdict/verdict_text.hpp"

namespace rackcast {
namespace {

/// Returns the range of an option's cost over the Monte Carlo samples, if they cover that option.
std::optional<Band> sampled_cost(const Uncertainty& ranges, const std::vector<OptionSummary>& options,
                                 const OptionSummary& option) {
  if (option.candidate) {
    const auto range = std::ranges::find(ranges.candidates, option.label, &CandidateRange::name);
    return range == ranges.candidates.end() ? std::nullopt : std::optional(range->tco);
  }
  if (option.option.action == Advice::kKeep && ranges.baseline) return ranges.baseline->tco;
  const auto cheapest = std::ranges::find_if(options, [](const OptionSummary& o) { return !o.candidate; });
  return cheapest->is_same(option) ? ranges.rent : std::nullopt;
}

const char* figure_of_cost(const OptionSummary& option) {
  if (option.option.action == Advice::kApi) return "api";
  return option.candidate || option.option.action == Advice::kKeep ? "tco" : "renting";
}

KeyFigure cost_figure(const Comparison& comparison, const std::vector<OptionSummary>& options,
                      const OptionSummary& option) {
  const double cost = option.option.cost.amount();
  const CostSwings& swing = option.option.swings;
  // Each swing reaches its input's 90th percentile. The inputs are independent, and as likely to fall by a factor as to
  // rise by it. Only the speed of services has a swing of its own for each end.
  const double common =
      std::hypot(std::hypot(swing.speed_ups, swing.hardware_prices, swing.cloud_prices), swing.growth, swing.tariff);
  const Band estimate{cost * cost / std::max(1.0, cost + std::hypot(common, swing.fast_serving)), cost,
                      cost + std::hypot(common, swing.serving_speed)};
  // The samples vary neither the price of tokens nor the speed of services, so they would understate those ranges.
  const bool has_samples = comparison.uncertainty && comparison.has_jobs() && option.option.action != Advice::kApi;
  const auto sampled = has_samples ? sampled_cost(*comparison.uncertainty, options, option) : std::nullopt;
  const Band band = sampled.value_or(estimate);
  return {.title = fmt::format("Cost over {:g} year{}", comparison.years, comparison.years == 1 ? "" : "s"),
          .value = comparison.currency + ' ' + short_amount(cost),
          .note = fmt::format("{} {} to {}", sampled ? "P10 to P90:" : "likely about", short_amount(band.p10),
                              short_amount(band.p90)),
          .figure = figure_of_cost(option)};
}

KeyFigure saving_figure(const Comparison& comparison, const std::vector<OptionSummary>& options,
                        const OptionSummary& option) {
  const bool buys = option.option.action == Advice::kBuy;
  const auto other = std::ranges::find_if(options, [&](const OptionSummary& o) {
    return o.option.is_feasible && (o.option.action == Advice::kBuy) != buys;
  });
  if (other == options.end())
    return {"Saving", "none known", buys ? "only buying meets the limits" : "no purchase meets the limits"};
  const double saving = (other->option.total() - option.option.total()).amount();
  const Advice action = other->option.action;
  KeyFigure figure{.title = fmt::format("{} against {}", saving < 0 ? "Extra cost" : "Saving",
                                        action == Advice::kBuy    ? "buying"
                                        : action == Advice::kApi  ? "an API"
                                        : action == Advice::kKeep ? "today"
                                                                  : "renting"),
                   .value = comparison.currency + ' ' + short_amount(std::abs(saving)),
                   .figure = figure_of_cost(buys ? *other : option)};
  const bool is_certain =
      option.option.is_feasible && (comparison.verdict.action != Advice::kTooClose || !option.is_winner);
  if (is_certain && saving > 0) figure.state = KeyFigure::State::kGood;
  const auto payback = find_payback(buys ? option : *other, options, comparison);
  figure.note = payback                ? fmt::format("buying pays back in month {}", payback->month)
                : buys == (saving > 0) ? "buying pays back on resale"
                                       : "buying does not pay back";
  return figure;
}

std::string short_scope(const TargetYear& target) {
  if (target.min_gpus || !target.accounts.empty()) return ", some jobs";
  return target.max_gpus ? fmt::format(", ≤{:g} GPUs", *target.max_gpus) : "";
}

KeyFigure wait_figure(const Comparison& comparison, const OptionSummary& option) {
  KeyFigure figure{"Worst-year wait, P95", option.wait, "if the provider has capacity"};
  if (option.fleet == nullptr) return figure;
  if (!option.candidate && option.option.action != Advice::kKeep && comparison.rent &&
      comparison.rent->burst_after_hours) {
    figure.note = "jobs then go to the cloud";
    return figure;
  }
  const WorstYear worst = worst_year_of(*option.fleet);
  figure.figure = "waits";
  figure.note = fmt::format("in year {}; no target set", worst.year);
  figure.state = option.misses_wait ? KeyFigure::State::kBad : KeyFigure::State::kNeutral;
  // With targets, the wait that counts is that of the target and the year which come closest to their limit.
  for (const YearResult& year : option.fleet->by_year) {
    for (const TargetYear& target : year.targets) {
      const double share = year.overloaded ? kNever.value() : target.wait_s / std::max(1.0, target.limit_s);
      if (share <= figure.share_of_limit.value_or(-1) || (target.jobs == 0 && !year.overloaded)) continue;
      figure.share_of_limit = share;
      figure.title = fmt::format("Worst-year wait, P{:g}", target.percentile);
      figure.value = year.overloaded ? "unbounded" : in_words(Seconds(target.wait_s));
      figure.note =
          fmt::format("year {}; target {}{}", year.year, in_words(Seconds(target.limit_s)), short_scope(target));
    }
  }
  return figure;
}

KeyFigure volume_figure(const Comparison& comparison) {
  const std::vector<ServiceChoice>& choices = comparison.service_choices;
  double tokens = 0;
  for (const ServiceChoice& choice : choices) tokens += choice.tokens_per_month;
  const auto& break_even = choices.front().own_break_even_tokens_per_month;
  return {"Your volume per month", short_amount(tokens) + " tokens",
          choices.size() > 1         ? "in " + counted(choices.size(), "service")
          : break_even               ? "owning beats the API at " + short_amount(*break_even)
          : choices.front().api_cost ? "owning does not beat the API"
                                     : "no API is known or allowed"};
}

KeyFigure power_figure(const Comparison& comparison, const OptionSummary& option) {
  KeyFigure figure{"Nameplate power", "none", "nothing runs in your room"};
  if (option.fleet == nullptr) return figure;
  const double kw = option.fleet->max_it_kw;
  const auto& limit = comparison.room_limit_kw;
  figure.value = grouped(kw, kw < 100 ? 1 : 0) + " kW";
  figure.note = limit ? fmt::format("{} of the room's {:g} kW", percent(kw / *limit), *limit) : "no limit set";
  figure.state = option.exceeds_power ? KeyFigure::State::kBad : KeyFigure::State::kNeutral;
  figure.figure = "max_it_kw";
  if (limit) figure.share_of_limit = kw / *limit;
  return figure;
}

}  // namespace

std::vector<KeyFigure> key_figures(const Comparison& comparison, const std::vector<OptionSummary>& options,
                                   const OptionSummary& option) {
  const bool serves_only = !comparison.has_jobs() && !comparison.service_choices.empty();
  return {cost_figure(comparison, options, option), saving_figure(comparison, options, option),
          serves_only ? volume_figure(comparison) : wait_figure(comparison, option), power_figure(comparison, option)};
}

TextTable key_figure_table(const Comparison& comparison) {
  const std::vector<OptionSummary> options = summarise_options(comparison);
  if (options.empty() || !options.front().is_winner) return {};
  TextTable table{"Key figures: " + options.front().label, {}, "lrl"};
  for (const KeyFigure& figure : key_figures(comparison, options, options.front()))
    table.rows.push_back({figure.title, figure.value, figure.note});
  return table;
}

}  // namespace rackcast
