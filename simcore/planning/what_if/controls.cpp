// Chooses the range of each what-if control, and finds the flips that need no replay.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"
#include "simcore/planning/what_if/flip_search.hpp"
#include "simcore/planning/what_if/repricer.hpp"

namespace rackcast {
namespace {

/// Removes the binary noise from a product of round numbers, so that 7 times 0.01 is the 0.07 that a user would type.
double tidy(double number) { return to_number(fmt::format("{:.12g}", number)).value_or(number); }

/// Returns the smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double digit = least / power * (1 - 1e-9);
  return tidy(power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10));
}

/// The values that are worth trying.
struct Span {
  double least = 0, most = 0;
  double finest_step = 0;
};

/// What the fleets of a comparison need, which is where the limits begin to matter.
struct FleetNeeds {
  double most_money = 0;
  double least_kw = kNever.value(), most_kw = 0;
  double longest_wait_hours = 0;
  bool buys = false;
};

FleetNeeds needs_in(const Plan& plan, const Comparison& comparison) {
  FleetNeeds needs;
  const auto add = [&](const CandidateResult& fleet) {
    if (fleet.error || fleet.by_year.empty()) return;
    // With a budget for each year, year 1's money also pays for later purchases.
    const Money due = plan.budgets.empty() ? fleet.by_year.front().purchase_cost : fleet.purchase_cost;
    needs.most_money = std::max(needs.most_money, due.amount());
    needs.buys = needs.buys || fleet.purchase_cost > Money{};
    needs.least_kw = std::min(needs.least_kw, fleet.max_it_kw);
    needs.most_kw = std::max(needs.most_kw, fleet.max_it_kw);
    for (const YearResult& year : fleet.by_year) {
      const double wait = year.targets.empty() ? year.wait_s.value_or(WaitSummary{}).p95 : year.targets.front().wait_s;
      if (!year.overloaded) needs.longest_wait_hours = std::max(needs.longest_wait_hours, Seconds(wait) / kHour);
    }
  };
  std::ranges::for_each(comparison.candidates, add);
  if (comparison.baseline) add(*comparison.baseline);
  return needs;
}

double usual_tariff(const Plan& plan, const Catalog& base) {
  Plan usual{.currency = plan.currency, .site{.country = plan.site.country}};
  usual.catalog = plan.catalog;
  usual.prices = plan.prices;
  return what_if_value(usual, WhatIfInput::kElectricity, {}, base).value_or(0);
}

/// Returns the span of an input, or nothing if the input has no effect on the plan. A span depends on the value only
/// near its ends, so that it stays in place while the value is changed.
std::optional<Span> span_of(WhatIfInput input, double value, const Plan& plan, const Comparison& comparison,
                            const Catalog& base) {
  const FleetNeeds needs = needs_in(plan, comparison);
  const auto only_if = [](bool applies, const Span& span) { return applies ? std::optional(span) : std::nullopt; };
  // Without a target, the range must reach a value that every fleet meets.
  const double most_hours = plan.targets.empty() ? kNever.value() : 48;
  const Span factors{std::min(0.25, 0.8 * value), std::max(2.0, 1.25 * value), 0.01};
  switch (input) {
    case WhatIfInput::kBudget:
      return only_if(needs.most_money > 0, {0, std::max(1.5 * needs.most_money, 1.25 * value)});
    case WhatIfInput::kRoomPower:
      return only_if(needs.most_kw > 0, {needs.least_kw / 2, std::max(1.5 * needs.most_kw, 1.25 * value), 0.1});
    case WhatIfInput::kWaitTarget:
      return only_if(comparison.has_jobs(),
                     {0, std::max({std::min(1.5 * needs.longest_wait_hours, most_hours), 2.0, 1.5 * value}), 0.05});
    case WhatIfInput::kGrowth:
      return only_if(comparison.has_jobs() && comparison.years > 1,
                     {std::min(-0.2, value - 0.1), std::max(0.5, value + 0.1), 0.01});
    case WhatIfInput::kNodes: return only_if(value > 0, {1, std::max(4.0, 2 * value), 1});
    case WhatIfInput::kElectricity:
      return only_if(needs.most_kw > 0, {0, std::max({3 * usual_tariff(plan, base), 1.25 * value, 0.01})});
    case WhatIfInput::kHardwarePrices: return only_if(needs.buys, factors);
    case WhatIfInput::kCloudPrices: return factors;
  }
  return std::nullopt;
}

void set_range(const Span& span, WhatIfControl& control) {
  constexpr double kMostSteps = 200;
  const WhatIfBounds bounds = what_if_bounds(control.input);
  const bool is_count = control.input == WhatIfInput::kNodes;
  control.step = is_count ? 1 : round_step(std::max(span.finest_step, (span.most - span.least) / kMostSteps));
  const double least = std::min(span.least, control.value.value_or(span.least));
  const double lowest_step = std::ceil(bounds.least / control.step - 1e-9);
  control.least = tidy(std::max(lowest_step, std::floor(least / control.step + 1e-9)) * control.step);
  control.most = std::min(bounds.most, tidy(std::ceil(span.most / control.step - 1e-9) * control.step));
  control.least = std::min(control.least, control.value.value_or(control.least));
  control.most = std::max(control.most, control.value.value_or(control.most));
}

/// Rounds to three significant digits, or to a multiple of `finest` if that is coarser.
double three_digits(double value, double finest) {
  const double unit = std::max(finest, std::pow(10, std::floor(std::log10(std::max(value, finest))) - 2));
  return tidy(std::round(value / unit) * unit);
}

void find_previewed_flips(const Verdict& verdict, Plan plan, Repricer& repricer, WhatIfControl& control) {
  const double finest = std::pow(10, std::floor(std::log10(control.step)) - 2);
  const FlipSearch search{
      [&](double value) {
        set_what_if(plan, control.input, value, {});
        return probe_of(value, repricer.verdict_of(plan));
      },
      [finest](double one, double other) { return only_between(three_digits((one + other) / 2, finest), one, other); }};
  const double start = control.value.value_or(control.most);
  const auto towards = [&](double end) {
    constexpr int kStops = 6;
    std::vector<double> stops;
    for (int stop = 1; stop < kStops; ++stop) {
      const double value = three_digits(std::lerp(start, end, static_cast<double>(stop) / kStops), finest);
      if (only_between(value, start, end)) stops.push_back(value);
    }
    stops.push_back(end);
    return end == start ? std::nullopt : search.from(probe_of(start, verdict), stops);
  };
  control.below = towards(control.least);
  control.above = towards(control.most);
  control.is_searched = true;
}

}  // namespace

bool what_if_applies(WhatIfInput input, const Plan& plan, const Comparison& comparison,
                     std::optional<std::size_t> candidate, const Catalog& base) {
  return span_of(input, what_if_value(plan, input, candidate, base).value_or(0), plan, comparison, base).has_value();
}

std::vector<WhatIfControl> what_if_controls(const Plan& plan, const Comparison& comparison,
                                            std::optional<std::size_t> candidate, const Catalog& base) {
  Repricer repricer(comparison, plan, base);
  const bool can_preview = repricer.can_follow(plan);
  const Verdict verdict = judge(comparison);
  std::vector<WhatIfControl> controls;
  for (std::size_t index = 0; index < kWhatIfKeys.size(); ++index) {
    const auto input = static_cast<WhatIfInput>(index);
    WhatIfControl control{input, what_if_value(plan, input, candidate, base)};
    const auto span = span_of(input, control.value.value_or(0), plan, comparison, base);
    if (!span) continue;
    set_range(*span, control);
    if (input == WhatIfInput::kNodes && candidate) control.candidate = plan.candidates[*candidate].name;
    if (can_preview && !needs_replay(input)) find_previewed_flips(verdict, plan, repricer, control);
    controls.push_back(std::move(control));
  }
  return controls;
}

std::vector<WhatIfControl> what_if_controls_in(const std::string& json) {
  return from_json_text<WhatIfReport>(json).controls;
}

}  // namespace rackcast
