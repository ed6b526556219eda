#include "simcore/reports/studies/uncertainty_text.hpp"

#include <fmt/core.h>
#include <array>
#include <cmath>
#include "hardware_db/support/text.hpp"
#include "simcore/planning/studies/study_codes.hpp"
#include "simcore/reports/sentences.hpp"
#include "simcore/reports/uncertainty_report.hpp"

namespace rackcast {
namespace {

std::string changed_decision_text(const Finding& finding) {
  const Input input = input_with_key(finding.word("input"));
  const std::string best = finding.arguments.contains("candidate") ? in_quotes(finding.word("candidate")) : "renting";
  const bool is_rate = input == Input::kGrowth || input == Input::kSpeedUps;
  return fmt::format("The smallest change that alters the decision: {} {}{}. Then {}", lowercase(input_label(input)),
                     is_rate ? "of " : "",
                     shifted_value_text(input, finding.number("value"), finding.number("spreads") > 0),
                     finding.arguments.contains("none") ? "no option is feasible" : best + " is best");
}

std::string spread_range_text(const Finding& finding) {
  const Input input = input_with_key(finding.word("input"));
  return shifted_value_text(input, finding.number("low"), false) + " to " +
         shifted_value_text(input, finding.number("high"), true);
}

constexpr std::array kUncertaintySentences{
    Sentence{code::uncertainty::kDecisionChanges, [](const Finding& f) { return changed_decision_text(f) + '.'; }},
    Sentence{code::uncertainty::kChoiceRuledOut,
             [](const Finding& f) {
               return fmt::format("{}, because {} is overloaded or breaks a limit.", changed_decision_text(f),
                                  in_quotes(f.word("choice")));
             }},
    Sentence{code::uncertainty::kDecisionHolds,
             [](const Finding& f) {
               return fmt::format("No single input changes the decision, even at {} times its spread.",
                                  f.number("spreads"));
             }},
    Sentence{code::uncertainty::kWaitError,
             [](const Finding& f) {
               return fmt::format(
                   "The ranges of the waits allow for real waits of {:.2g} to {:.2g} times the replayed ones, as {}. "
                   "The chance of meeting a wait target does not.",
                   f.number("low"), f.number("high"),
                   f.word("source") == "plan" ? "the plan states" : "the backtest's months and job sizes show");
             }},
    Sentence{code::uncertainty::kWaitErrorUnknown,
             [](const Finding&) -> std::string {
               return "The ranges of the waits leave out the error of the replay itself, since there is no backtest.";
             }},
    Sentence{code::uncertainty::kDefaultSpread, [](const Finding& f) {
               return fmt::format("By default, the range of {} from P10 to P90 is {}.",
                                  lowercase(input_label(input_with_key(f.word("input")))), spread_range_text(f));
             }}};

/// Returns the sentences about how the choice fares over the Monte Carlo samples.
std::vector<std::string> samples_summary(const Uncertainty& uncertainty, const std::string& currency) {
  const auto best_in = [&](const std::string& option, double chance) {
    return fmt::format("{} is the best choice in {:.0f} of {} Monte Carlo samples.", option, chance * uncertainty.draws,
                       uncertainty.draws);
  };
  const CandidateRange* chosen =
      uncertainty.baseline && uncertainty.baseline_is_feasible ? &*uncertainty.baseline : nullptr;
  if (uncertainty.choice_index) {
    chosen = &uncertainty.candidates.at(*uncertainty.choice_index);
  } else if (!uncertainty.may_buy_nothing()) {
    return {"No option is feasible in the plan as it stands."};
  }
  const Band rent = uncertainty.rent.value_or(Band{});
  const std::string rent_range = fmt::format("From P10 to P90, buying nothing costs {} to {}.",
                                             in_words(Money(rent.p10), currency), in_words(Money(rent.p90), currency));
  if (chosen == nullptr) return {best_in(kRenting, uncertainty.chance_renting), rent_range};
  const CandidateRange& range = *chosen;
  std::vector sentences{
      best_in(in_quotes(range.name), range.chance_best),
      fmt::format("From P10 to P90, its TCO is {} to {}, and its 95th-percentile wait in the worst year is {} to {}.",
                  in_words(Money(range.tco.p10), currency), in_words(Money(range.tco.p90), currency),
                  worst_wait_text(range, &Band::p10), worst_wait_text(range, &Band::p90))};
  if (range.chance_ruled_out > 0)
    sentences.push_back(
        fmt::format("In {} of the samples it is overloaded or breaks a limit.", percent(range.chance_ruled_out)));
  if (uncertainty.choice_index && uncertainty.rent && (!uncertainty.baseline || uncertainty.estate_may_rent))
    sentences.push_back(fmt::format("Renting is best in {:.0f} samples. {}",
                                    uncertainty.chance_renting * uncertainty.draws, rent_range));
  return sentences;
}

}  // namespace

std::string input_label(Input input) {
  return std::array{"Speed-ups", "Hardware prices", "Cloud prices", "Growth", "Electricity prices"}.at(
      static_cast<std::size_t>(input));
}

std::string shifted_value_text(Input input, double value, bool is_upward) {
  if (input == Input::kGrowth) return fmt::format("{:.0f}% per year", std::round(100 * value) + 0.0);  // never "-0"
  if (input == Input::kSpeedUps) return fmt::format("{:.2f}x instead of 2x", std::pow(2, value));
  return percent(std::abs(value - 1)) + (is_upward ? " higher" : " lower");
}

void narrate(Uncertainty& uncertainty, const std::string& currency) {
  const auto option_name = [&](const CandidateOrRenting& option) -> std::string {
    if (option) return uncertainty.candidates.at(*option).name;
    return uncertainty.baseline && uncertainty.baseline_is_feasible ? uncertainty.baseline->name : kRenting;
  };
  constexpr const char* kNoneFeasible = "None is feasible";
  uncertainty.choice =
      uncertainty.choice_index || uncertainty.may_buy_nothing() ? option_name(uncertainty.choice_index) : kNoneFeasible;
  uncertainty.runner_up = uncertainty.has_runner_up() ? option_name(uncertainty.runner_up_index) : "";
  for (Swing& swing : uncertainty.tornado) {
    swing.input = input_label(swing.input_key);
    swing.low = shifted_value_text(swing.input_key, swing.low_value, false);
    swing.high = shifted_value_text(swing.input_key, swing.high_value, true);
    swing.best_low = swing.feasible_low ? option_name(swing.best_low_index) : kNoneFeasible;
    swing.best_high = swing.feasible_high ? option_name(swing.best_high_index) : kNoneFeasible;
  }
  write_texts(uncertainty.findings, kUncertaintySentences);
  uncertainty.summary = samples_summary(uncertainty, currency);
  for (const Finding& finding : uncertainty.findings) {
    if (finding.code != code::uncertainty::kDefaultSpread) uncertainty.summary.push_back(finding.text);
  }
}

void attach_uncertainty(Comparison& comparison, Uncertainty uncertainty) {
  narrate(uncertainty, comparison.currency);
  if (comparison.api)
    uncertainty.summary.emplace_back("Renting here includes paying per token, where that costs less.");
  for (const Finding& finding : uncertainty.findings) {
    if (finding.code != code::uncertainty::kDefaultSpread) continue;
    comparison.assumptions.push_back({input_label(input_with_key(finding.word("input"))) + ", P10 to P90",
                                      spread_range_text(finding), Provenance::rule()});
  }
  comparison.uncertainty = std::move(uncertainty);
}

}  // namespace rackcast
