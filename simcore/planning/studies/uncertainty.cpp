#include "simcore/planning/studies/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "simcore/planning/studies/scenario.hpp"
#include "simcore/planning/studies/study_codes.hpp"

namespace rackcast {
namespace {

constexpr double kLargestShift = 3;  // in spreads: the largest shift that is tried in search of a different decision

std::string spread_path(Input input) { return std::string("uncertainty.") + key_of(input); }

/// One candidate's figures in one scenario.
struct ScenarioFigures {
  bool is_ranked = false, runs_all = false;
  double tco = 0, cloud_cost = 0, mean_wait = 0, p95_wait = 0;
};

/// The outcome of one scenario. Its options are numbered: first the candidates, and then renting.
struct ScenarioOutcome {
  std::vector<ScenarioFigures> figures;

  [[nodiscard]] std::size_t renting() const { return figures.size(); }
  /// Returns an option's cost. Renting needs storage and staff too, so it uses those of the candidate that would be
  /// bought.
  [[nodiscard]] double cost(std::size_t option) const {
    if (option < renting()) return figures[option].tco;
    return std::ranges::min(figures, {},
                            [](const ScenarioFigures& f) { return std::tuple(!f.is_ranked, !f.runs_all, f.tco); })
        .cloud_cost;
  }
  /// Returns the feasible options, cheapest first.
  [[nodiscard]] std::vector<std::size_t> order() const {
    std::vector<std::size_t> options;
    for (std::size_t option = 0; option <= renting(); ++option) {
      if (option == renting() || figures[option].is_ranked) options.push_back(option);
    }
    std::ranges::stable_sort(options, {}, [this](std::size_t option) { return cost(option); });
    return options;
  }
  [[nodiscard]] std::size_t best() const { return order().front(); }
};

std::vector<ScenarioFigures> scenario_figures(const Comparison& comparison) {
  std::vector<ScenarioFigures> figures;
  for (const CandidateResult& c : comparison.candidates) {
    if (c.error) throw std::runtime_error(c.name + ": " + *c.error);
    const WaitSummary wait = c.wait_s.value_or(WaitSummary{});
    figures.push_back(
        {c.rank.has_value(), c.jobs_unrunnable == 0, c.tco.amount(), c.cloud_cost.amount(), wait.mean, wait.p95});
  }
  return figures;
}

class UncertaintyAnalysis {
 public:
  UncertaintyAnalysis(const Comparison& comparison, const ScenarioModel& scenarios, Simulator& simulator)
      : comparison_(comparison),
        scenarios_(scenarios),
        simulator_(simulator),
        planned_{scenario_figures(comparison)},
        order_(planned_.order()) {
    result.choice_index = identify(order_.front());
    if (order_.size() > 1) result.runner_up_index = identify(order_[1]);
    result.lead = lead_in(planned_);
    // Scenarios replay later years with a simpler scheduler. Running the unchanged plan that way gives the bias.
    const ScenarioOutcome rough = run(std::vector{Shift{Input::kGrowth, 0}}, {}).front();
    for (std::size_t index = 0; index < rough.figures.size(); ++index)
      offsets_.push_back(planned_.figures[index].tco - rough.figures[index].tco);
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
    const auto share = [&](auto holds) {
      return static_cast<double>(std::ranges::count_if(outcomes, holds)) / samples;
    };
    result.draws = samples;
    result.chance_renting = share([](const ScenarioOutcome& v) { return v.best() == v.renting(); });
    for (std::size_t index = 0; index < planned_.renting(); ++index) {
      const auto band = [&](double ScenarioFigures::* figure) {
        std::vector<double> values(outcomes.size());
        std::ranges::transform(outcomes, values.begin(),
                               [&](const ScenarioOutcome& v) { return v.figures[index].*figure; });
        return Band{quantile(values, 0.1), quantile(values, 0.5), quantile(values, 0.9)};
      };
      result.candidates.push_back({comparison_.candidates[index].name, band(&ScenarioFigures::mean_wait),
                                   band(&ScenarioFigures::p95_wait), band(&ScenarioFigures::tco),
                                   band(&ScenarioFigures::cloud_cost),
                                   share([&](const ScenarioOutcome& v) { return v.best() == index; }),
                                   share([&](const ScenarioOutcome& v) { return !v.figures[index].is_ranked; })});
    }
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
                                .best_high_index = identify(outcomes[low + 1].best())});
    }
    std::ranges::stable_sort(result.tornado, std::greater<>(),
                             [](const Swing& s) { return std::abs(s.lead_high - s.lead_low); });
    if (!shifts.empty()) find_flip(shifts, outcomes, stage(progress, 0.4, 1));
  }

  Uncertainty result;

 private:
  [[nodiscard]] CandidateOrRenting identify(std::size_t option) const {
    return option == planned_.renting() ? std::nullopt : std::optional(option);
  }
  [[nodiscard]] double lead_in(const ScenarioOutcome& outcome) const {
    return order_.size() > 1 ? outcome.cost(order_[1]) - outcome.cost(order_[0]) : 0;
  }

  std::vector<ScenarioOutcome> run(const std::vector<ParallelTask>& tasks, const Progress& progress) {
    std::vector<ScenarioOutcome> outcomes;
    for (const TaskResult& answer : simulator_.run_parallel(tasks, progress)) {
      if (answer.error) throw std::runtime_error("in one of the scenarios, " + *answer.error);
      outcomes.push_back({from_bytes<ScenarioFigures>(answer.bytes)});
      for (std::size_t index = 0; index < offsets_.size(); ++index)
        outcomes.back().figures[index].tco += offsets_[index];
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
    return run(tasks, progress);
  }

  /// Finds the smallest shift that changes the decision, by bisection. Each step keeps the inputs that still change it.
  void find_flip(std::vector<Shift> shifts, std::vector<ScenarioOutcome> outcomes, const Progress& progress) {
    constexpr int kHalvings = 5;
    const auto flips = [this](const ScenarioOutcome& outcome) { return outcome.best() != order_.front(); };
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
    if (const auto best = identify(outcome.best())) finding.arguments["candidate"] = comparison_.candidates[*best].name;
    if (const auto choice = identify(order_.front()); choice && !outcome.figures[*choice].is_ranked) {
      finding.code = code::uncertainty::kChoiceRuledOut;
      finding.arguments["choice"] = comparison_.candidates[*choice].name;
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

}  // namespace

Uncertainty assess_uncertainty(const Comparison& comparison, int samples, const Plan& plan, const Trace& trace,
                               const Catalog& base, Simulator& simulator, const Progress& progress) {
  if (std::ranges::none_of(comparison.candidates,
                           [](const CandidateResult& c) { return !c.error && c.jobs_unrunnable == 0; }))
    throw InputError("no candidate runs every job, so there is no decision to analyse. Add a candidate that does.");
  const ScenarioModel scenarios(plan, trace, base);
  UncertaintyAnalysis analysis(comparison, scenarios, simulator);
  const double share = samples / (samples + 15.0);
  analysis.run_samples(samples, stage(progress, 0, share));
  analysis.run_sensitivity(stage(progress, share, 1));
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
