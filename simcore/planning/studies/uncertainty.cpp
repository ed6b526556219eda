#include "simcore/planning/studies/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "simcore/planning/comparison/verdict/judge.hpp"
#include "simcore/planning/results/worst_year.hpp"
#include "simcore/planning/studies/scenario.hpp"
#include "simcore/planning/studies/study_codes.hpp"
#include "simcore/planning/studies/wait_error.hpp"

namespace rackcast {
namespace {

constexpr double kLargestShift = 3;  // in spreads: the largest shift that is tried in search of a different decision

std::string spread_path(Input input) { return std::string("uncertainty.") + key_of(input); }

/// Stands for the best option where none is feasible.
constexpr std::size_t kNoOption = SIZE_MAX;

/// One option's figures in one scenario.
struct ScenarioFigures {
  bool is_ranked = false, is_baseline = false, is_overloaded = false;
  double tco = 0, cloud_cost = 0, mean_wait = 0, p95_wait = 0, worst_p95_wait = 0;
  double wait_cost = 0;
};

/// The outcome of one scenario. Its options are numbered: first the candidates, and then buying nothing. That is the
/// baseline where it is feasible, and otherwise the cheaper of renting and paying per token.
struct ScenarioOutcome {
  std::vector<ScenarioFigures> figures;  ///< of the options, followed by those of the baseline if there is one

  [[nodiscard]] bool has_baseline() const { return figures.back().is_baseline; }
  [[nodiscard]] bool keeps_estate() const { return has_baseline() && figures.back().is_ranked; }
  [[nodiscard]] std::size_t not_buying() const { return figures.size() - (has_baseline() ? 2 : 1); }
  [[nodiscard]] double cost(std::size_t option) const { return figures[option].tco + figures[option].wait_cost; }
  /// Returns the feasible options, cheapest first. Buying nothing wins a tie.
  [[nodiscard]] std::vector<std::size_t> order() const {
    std::vector<std::size_t> options;
    for (std::size_t option = 0; option <= not_buying(); ++option) {
      if (figures[option].is_ranked) options.push_back(option);
    }
    std::ranges::stable_sort(options, {},
                             [this](std::size_t option) { return std::pair(cost(option), option != not_buying()); });
    return options;
  }
  [[nodiscard]] std::size_t best() const {
    const std::vector<std::size_t> options = order();
    return options.empty() ? kNoOption : options.front();
  }
};

ScenarioFigures figures_in_scenario(const CandidateResult& c, bool is_baseline) {
  if (c.error) throw std::runtime_error(c.name + ": " + *c.error);
  const WaitSummary wait = c.wait_s.value_or(WaitSummary{});
  const WorstYear worst = worst_year_of(c);
  return {is_baseline ? is_feasible(c) : c.rank.has_value(),
          is_baseline,
          worst.overloaded,
          c.tco.amount(),
          c.cloud_cost.amount(),
          wait.mean,
          wait.p95,
          worst.wait_s.value_or(WaitSummary{}).p95,
          c.wait_cost.amount()};
}

std::vector<ScenarioFigures> scenario_figures(const Comparison& comparison) {
  std::vector<ScenarioFigures> figures;
  figures.reserve(comparison.candidates.size() + 2);
  for (const CandidateResult& c : comparison.candidates) figures.push_back(figures_in_scenario(c, false));
  ScenarioFigures& nothing = figures.emplace_back();
  const Verdict verdict = judge(comparison);
  const auto cheapest =
      std::ranges::find_if(verdict.options, [](const VerdictOption& option) { return !option.candidate; });
  if (cheapest != verdict.options.end())
    nothing = {
        .is_ranked = cheapest->is_feasible, .tco = cheapest->cost.amount(), .wait_cost = cheapest->wait_cost.amount()};
  if (comparison.baseline) figures.push_back(figures_in_scenario(*comparison.baseline, true));
  return figures;
}

/// Summarises one option over the Monte Carlo samples.
CandidateRange range_over(const std::vector<ScenarioOutcome>& outcomes, std::size_t option, std::string name) {
  const auto share = [&](auto holds) {
    return static_cast<double>(std::ranges::count_if(outcomes, holds)) / static_cast<double>(outcomes.size());
  };
  const auto band = [&](auto figure) {
    std::vector<double> values(outcomes.size());
    std::ranges::transform(outcomes, values.begin(),
                           [&](const ScenarioOutcome& v) { return std::invoke(figure, v.figures[option]); });
    return Band{quantile(values, 0.1), quantile(values, 0.5), quantile(values, 0.9)};
  };
  double longest = 0;
  for (const ScenarioOutcome& outcome : outcomes) longest = std::max(longest, outcome.figures[option].worst_p95_wait);
  return {std::move(name),
          band(&ScenarioFigures::mean_wait),
          band(&ScenarioFigures::p95_wait),
          band(&ScenarioFigures::tco),
          band(&ScenarioFigures::cloud_cost),
          share([&](const ScenarioOutcome& v) { return v.best() == option; }),
          share([&](const ScenarioOutcome& v) { return !v.figures[option].is_ranked; }),
          band([&](const ScenarioFigures& f) { return f.is_overloaded ? longest : f.worst_p95_wait; }),
          share([&](const ScenarioOutcome& v) { return v.figures[option].is_overloaded; })};
}

class UncertaintyAnalysis {
 public:
  UncertaintyAnalysis(const Comparison& comparison, const ScenarioModel& scenarios, Simulator& simulator)
      : comparison_(comparison),
        scenarios_(scenarios),
        simulator_(simulator),
        planned_{scenario_figures(comparison)},
        order_(planned_.order()) {
    result.choice_index = identify(planned_.best());
    result.baseline_is_feasible = !planned_.has_baseline() || planned_.keeps_estate();
    result.estate_may_rent = !result.baseline_is_feasible && planned_.figures[planned_.not_buying()].is_ranked;
    if (order_.size() > 1) result.runner_up_index = identify(order_[1]);
    result.lead = lead_in(planned_);
    // Shifts replay later years with a simpler scheduler. Running the unchanged plan that way gives the bias.
    const ScenarioOutcome rough = run(std::vector{Shift{Input::kGrowth, 0}}, {}).front();
    for (std::size_t index = 0; index < rough.figures.size(); ++index)
      offsets_.push_back(planned_.cost(index) - rough.cost(index));
  }

  /// Evaluates the Monte Carlo samples, and records the ranges and chances.
  void run_samples(int samples, const Progress& progress) {
    std::vector<ParallelTask> tasks(static_cast<std::size_t>(samples));
    for (int index = 0; index < samples; ++index) {
      tasks[static_cast<std::size_t>(index)] = [this, index](Simulator& inner) {
        return to_bytes(scenario_figures(scenarios_.evaluate_sample(index, inner)));
      };
    }
    const std::vector<ScenarioOutcome> outcomes = run(tasks, progress);
    result.draws = samples;
    for (std::size_t index = 0; index < planned_.not_buying(); ++index)
      result.candidates.push_back(range_over(outcomes, index, name_of(index)));
    const std::size_t nothing = planned_.not_buying();
    const auto chance_of = [&](bool keeps_estate) {
      const auto holds = [&](const ScenarioOutcome& v) {
        return v.best() == nothing && v.keeps_estate() == keeps_estate;
      };
      return static_cast<double>(std::ranges::count_if(outcomes, holds)) / samples;
    };
    result.rent = range_over(outcomes, nothing, "").tco;
    result.chance_renting = chance_of(false);
    if (planned_.has_baseline())
      result.baseline.emplace(range_over(outcomes, nothing + 1, name_of(nothing))).chance_best = chance_of(true);
  }

  /// Evaluates each input at its P10 and its P90, and then looks for the smallest shift that changes the decision.
  void run_sensitivity(const Progress& progress) {
    std::vector<Shift> shifts;
    for (const Input input : kInputs) {
      if (scenarios_.spread_of(input) > 0) shifts.insert(shifts.end(), {{input, -1}, {input, 1}});
    }
    const std::vector<ScenarioOutcome> outcomes = run(shifts, stage(progress, 0, 0.4));
    for (std::size_t low = 0; low < shifts.size(); low += 2) {
      result.tornado.push_back({.lead_low = lead_in(outcomes[low]),
                                .lead_high = lead_in(outcomes[low + 1]),
                                .input_key = shifts[low].input,
                                .low_value = scenarios_.value_of(shifts[low]),
                                .high_value = scenarios_.value_of(shifts[low + 1]),
                                .best_low_index = identify(outcomes[low].best()),
                                .best_high_index = identify(outcomes[low + 1].best()),
                                .feasible_low = outcomes[low].best() != kNoOption,
                                .feasible_high = outcomes[low + 1].best() != kNoOption});
    }
    std::ranges::stable_sort(result.tornado, std::greater<>(),
                             [](const Swing& s) { return std::abs(s.lead_high - s.lead_low); });
    if (!shifts.empty()) find_flip(shifts, outcomes, stage(progress, 0.4, 1));
  }

  Uncertainty result;

 private:
  [[nodiscard]] CandidateOrRenting identify(std::size_t option) const {
    return option >= planned_.not_buying() ? std::nullopt : std::optional(option);
  }
  /// Names a candidate or the baseline.
  [[nodiscard]] std::string name_of(std::size_t option) const {
    return option < planned_.not_buying() || !comparison_.baseline ? comparison_.candidates.at(option).name
                                                                   : comparison_.baseline->name;
  }
  [[nodiscard]] double lead_in(const ScenarioOutcome& outcome) const {
    return order_.size() > 1 ? outcome.cost(order_[1]) - outcome.cost(order_[0]) : 0;
  }

  std::vector<ScenarioOutcome> run(const std::vector<ParallelTask>& tasks, const Progress& progress) {
    std::vector<ScenarioOutcome> outcomes;
    for (const TaskResult& answer : simulator_.run_parallel(tasks, progress)) {
      if (answer.error) throw std::runtime_error("in one of the scenarios, " + *answer.error);
      outcomes.push_back({from_bytes<ScenarioFigures>(answer.bytes)});
    }
    return outcomes;
  }
  std::vector<ScenarioOutcome> run(const std::vector<Shift>& shifts, const Progress& progress) {
    std::vector<ParallelTask> tasks(shifts.size());
    std::ranges::transform(shifts, tasks.begin(), [this](const Shift& shift) -> ParallelTask {
      return [this, shift](Simulator& inner) {
        return to_bytes(scenario_figures(scenarios_.evaluate_shift(shift, inner)));
      };
    });
    std::vector<ScenarioOutcome> outcomes = run(tasks, progress);
    for (ScenarioOutcome& outcome : outcomes) {
      for (std::size_t index = 0; index < offsets_.size(); ++index) outcome.figures[index].tco += offsets_[index];
    }
    return outcomes;
  }

  /// Finds the smallest shift that changes the decision, by bisection. Each step keeps the inputs that still change it.
  void find_flip(std::vector<Shift> shifts, std::vector<ScenarioOutcome> outcomes, const Progress& progress) {
    constexpr int kHalvings = 5;
    const auto flips = [this](const ScenarioOutcome& outcome) { return outcome.best() != planned_.best(); };
    double holds = 0;
    double flipped = 1;
    const auto at = [](std::vector<Shift> moved, double spreads) {
      for (Shift& shift : moved) shift.spreads = std::copysign(spreads, shift.spreads);
      return moved;
    };
    if (std::ranges::none_of(outcomes, flips)) {
      holds = std::exchange(flipped, kLargestShift);
      outcomes = run(at(shifts, flipped), stage(progress, 0, 0.5));
    }
    if (std::ranges::none_of(outcomes, flips)) {
      result.findings.push_back(
          {code::uncertainty::kDecisionHolds, Severity::kNote, "uncertainty", {{"spreads", kLargestShift}}});
      return;
    }
    for (int halving = 0; halving <= kHalvings; ++halving) {
      for (std::size_t index = shifts.size(); index-- > 0;) {
        if (flips(outcomes[index])) continue;
        shifts.erase(shifts.begin() + static_cast<std::ptrdiff_t>(index));
        outcomes.erase(outcomes.begin() + static_cast<std::ptrdiff_t>(index));
      }
      if (halving == kHalvings) break;
      const double middle = (holds + flipped) / 2;
      std::vector<ScenarioOutcome> nearer =
          run(at(shifts, middle), stage(progress, 0.5 + 0.1 * halving, 0.6 + 0.1 * halving));
      const bool any = std::ranges::any_of(nearer, flips);
      (any ? flipped : holds) = middle;
      if (any) outcomes = std::move(nearer);
    }
    record_flip(at(shifts, flipped).front(), outcomes.front());
  }

  void record_flip(const Shift& shift, const ScenarioOutcome& outcome) {
    Finding finding{
        code::uncertainty::kDecisionChanges,
        Severity::kNote,
        spread_path(shift.input),
        {{"input", key_of(shift.input)}, {"spreads", shift.spreads}, {"value", scenarios_.value_of(shift)}}};
    if (outcome.best() < outcome.not_buying() || (outcome.best() == outcome.not_buying() && outcome.keeps_estate()))
      finding.arguments["candidate"] = name_of(outcome.best());
    if (outcome.best() == kNoOption) finding.arguments["none"] = 1.0;
    if (const std::size_t choice = planned_.best();
        choice < outcome.not_buying() && !outcome.figures[choice].is_ranked) {
      finding.code = code::uncertainty::kChoiceRuledOut;
      finding.arguments["choice"] = name_of(choice);
    }
    result.findings.push_back(std::move(finding));
  }

  const Comparison& comparison_;
  const ScenarioModel& scenarios_;
  Simulator& simulator_;
  ScenarioOutcome planned_;
  std::vector<std::size_t> order_;
  std::vector<double> offsets_;  // added to each candidate's TCO, to remove that bias
};

/// Leaves out the providers that cost so much more than the cheapest that no scenario would choose them.
Plan with_close_providers(Plan plan, const Comparison& comparison) {
  if (!comparison.rent || comparison.bill) return plan;
  plan.cloud.also.clear();
  for (const ProviderCost& provider : comparison.rent->providers) {
    if (provider.cost && *provider.cost <= comparison.rent->cost * 1.15) plan.cloud.also.push_back(provider.provider);
  }
  return plan;
}

}  // namespace

Uncertainty assess_uncertainty(const Comparison& comparison, int samples, const Plan& plan, const Trace& trace,
                               const Catalog& base, Simulator& simulator, const Progress& progress) {
  if (!comparison.baseline && std::ranges::none_of(comparison.candidates, [](const CandidateResult& c) {
        return !c.error && c.jobs_unrunnable == 0;
      }))
    throw InputError("no candidate runs every job, so there is no decision to analyse. Add a candidate that does.");
  const ScenarioModel scenarios(with_close_providers(plan, comparison), trace, base);
  const auto [sampling, shifting] = split_progress(progress, samples, 15);
  const Progress samples_done = begin_stage(sampling, {StageKind::kSample});
  UncertaintyAnalysis analysis(comparison, scenarios, simulator);
  analysis.run_samples(samples, samples_done);
  analysis.run_sensitivity(begin_stage(shifting, {StageKind::kSensitivity}));
  add_wait_error(analysis.result, plan, trace, base, simulator);
  for (const Input input : kInputs) {
    if (spread_in({}, input) != scenarios.spread_of(input)) continue;
    analysis.result.findings.push_back({code::uncertainty::kDefaultSpread,
                                        Severity::kNote,
                                        spread_path(input),
                                        {{"input", key_of(input)},
                                         {"low", scenarios.value_of({input, -1})},
                                         {"high", scenarios.value_of({input, 1})}}});
  }
  return analysis.result;
}

}  // namespace rackcast
