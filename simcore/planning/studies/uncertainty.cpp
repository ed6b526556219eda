#include "simcore/planning/studies/uncertainty.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/studies/scenario.hpp"

namespace rackcast {
namespace {

constexpr double kFarthest = 3;  // spreads, to which a flip is looked for

/// A candidate in one scenario.
struct Figures {
  bool is_ranked = false, runs_all = false;
  double tco = 0, cloud_cost = 0, mean_wait = 0, p95_wait = 0;
};

/// The options are the candidates and, after them, renting.
struct Verdict {
  std::vector<Figures> figures;

  [[nodiscard]] std::size_t renting() const { return figures.size(); }
  /// Renting needs the storage and the staff of some design, and takes those of the one that would be bought.
  [[nodiscard]] double cost(std::size_t option) const {
    if (option < renting()) return figures[option].tco;
    return std::ranges::min(figures, {}, [](const Figures& f) { return std::tuple(!f.is_ranked, !f.runs_all, f.tco); })
        .cloud_cost;
  }
  /// Those that do all the work within the limits, the cheapest first.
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

std::vector<Figures> figures_of(const Comparison& comparison) {
  std::vector<Figures> figures;
  for (const CandidateResult& c : comparison.candidates) {
    if (c.error) throw std::runtime_error(c.name + ": " + *c.error);
    const WaitSummary wait = c.wait_s.value_or(WaitSummary{});
    figures.push_back(
        {c.rank.has_value(), c.jobs_unrunnable == 0, c.tco.amount(), c.cloud_cost.amount(), wait.mean, wait.p95});
  }
  return figures;
}

class Assessment {
 public:
  Assessment(const Comparison& comparison, const Scenarios& scenarios, Simulator& simulator)
      : comparison_(comparison),
        scenarios_(scenarios),
        simulator_(simulator),
        planned_{figures_of(comparison)},
        order_(planned_.order()) {
    result.choice = name_of(order_.front());
    if (order_.size() > 1) result.runner_up = name_of(order_[1]);
    result.lead = lead_in(planned_);
    // Scenarios replay later years more roughly, so each is held against the plan done in the same way.
    const Verdict rough = run(std::vector{Shift{Input::kGrowth, 0}}, {}).front();
    for (std::size_t index = 0; index < rough.figures.size(); ++index)
      offsets_.push_back(planned_.figures[index].tco - rough.figures[index].tco);
  }

  void draw(int draws, const Progress& progress) {
    std::vector<ParallelTask> tasks(static_cast<std::size_t>(draws));
    for (int index = 0; index < draws; ++index) {
      tasks[static_cast<std::size_t>(index)] = [this, index](Simulator& inner) {
        return to_bytes(figures_of(scenarios_.drawn(index, inner)));
      };
    }
    const std::vector<Verdict> verdicts = run(tasks, progress);
    const auto share = [&](auto holds) { return static_cast<double>(std::ranges::count_if(verdicts, holds)) / draws; };
    result.draws = draws;
    result.chance_renting = share([](const Verdict& v) { return v.best() == v.renting(); });
    for (std::size_t index = 0; index < planned_.renting(); ++index) {
      const auto band = [&](double Figures::* figure) {
        std::vector<double> values(verdicts.size());
        std::ranges::transform(verdicts, values.begin(), [&](const Verdict& v) { return v.figures[index].*figure; });
        return Band{quantile(values, 0.1), quantile(values, 0.5), quantile(values, 0.9)};
      };
      result.candidates.push_back({name_of(index), band(&Figures::mean_wait), band(&Figures::p95_wait),
                                   band(&Figures::tco), band(&Figures::cloud_cost),
                                   share([&](const Verdict& v) { return v.best() == index; }),
                                   share([&](const Verdict& v) { return !v.figures[index].is_ranked; })});
    }
    describe_draws();
  }

  void swing(const Progress& progress) {
    std::vector<Shift> shifts;
    for (const Input input : kInputs) {
      if (scenarios_.spread_of(input) > 0) shifts.insert(shifts.end(), {{input, -1}, {input, 1}});
    }
    const std::vector<Verdict> verdicts = run(shifts, stage(progress, 0, 0.4));
    for (std::size_t low = 0; low < shifts.size(); low += 2) {
      result.tornado.push_back({Scenarios::name_of(shifts[low].input), scenarios_.describe(shifts[low]),
                                scenarios_.describe(shifts[low + 1]), lead_in(verdicts[low]),
                                lead_in(verdicts[low + 1]), name_of(verdicts[low].best()),
                                name_of(verdicts[low + 1].best())});
    }
    std::ranges::stable_sort(result.tornado, std::greater<>(),
                             [](const Swing& s) { return std::abs(s.lead_high - s.lead_low); });
    if (!shifts.empty()) find_flip(shifts, verdicts, stage(progress, 0.4, 1));
  }

  Uncertainty result;

 private:
  [[nodiscard]] std::string name_of(std::size_t option) const {
    return option == planned_.renting() ? kRenting : comparison_.candidates[option].name;
  }
  [[nodiscard]] std::string in_sentence(std::size_t option) const {
    return option == planned_.renting() ? "renting" : in_quotes(name_of(option));
  }
  [[nodiscard]] double lead_in(const Verdict& verdict) const {
    return order_.size() > 1 ? verdict.cost(order_[1]) - verdict.cost(order_[0]) : 0;
  }
  [[nodiscard]] std::string money(double amount) const { return in_words(Money(amount), comparison_.currency); }

  std::vector<Verdict> run(const std::vector<ParallelTask>& tasks, const Progress& progress) {
    std::vector<Verdict> verdicts;
    for (const TaskResult& answer : simulator_.run_parallel(tasks, progress)) {
      if (answer.error) throw std::runtime_error("in one of the scenarios, " + *answer.error);
      verdicts.push_back({from_bytes<Figures>(answer.bytes)});
      for (std::size_t index = 0; index < offsets_.size(); ++index)
        verdicts.back().figures[index].tco += offsets_[index];
    }
    return verdicts;
  }
  std::vector<Verdict> run(const std::vector<Shift>& shifts, const Progress& progress) {
    std::vector<ParallelTask> tasks(shifts.size());
    std::ranges::transform(shifts, tasks.begin(), [this](const Shift& shift) -> ParallelTask {
      return [this, shift](Simulator& inner) { return to_bytes(figures_of(scenarios_.shifted(shift, inner))); };
    });
    return run(tasks, progress);
  }

  void describe_draws() {
    const std::size_t choice = order_.front();
    const bool rents = choice == planned_.renting();
    const double chance = rents ? result.chance_renting : result.candidates[choice].chance_best;
    result.summary.push_back(fmt::format("{} is the best choice in {:.0f} of {} draws.",
                                         rents ? kRenting : in_sentence(choice), chance * result.draws, result.draws));
    if (rents) return;
    const CandidateRange& range = result.candidates[choice];
    result.summary.push_back(fmt::format(
        "From P10 to P90 it costs {} to {}, and 95% of its jobs start within {} to {}.", money(range.tco.p10),
        money(range.tco.p90), in_words(Seconds(range.p95_wait.p10)), in_words(Seconds(range.p95_wait.p90))));
    if (range.chance_ruled_out > 0)
      result.summary.push_back(
          fmt::format("In {} of the draws it is overloaded or breaks a limit.", percent(range.chance_ruled_out)));
  }

  /// Halves the way between no change and the nearest shifts that flip the decision, keeping those that still do.
  void find_flip(std::vector<Shift> shifts, std::vector<Verdict> verdicts, const Progress& progress) {
    constexpr int kHalvings = 5;
    const auto flips = [this](const Verdict& verdict) { return verdict.best() != order_.front(); };
    double holds = 0;
    double flipped = 1;
    const auto at = [](std::vector<Shift> moved, double spreads) {
      for (Shift& shift : moved) shift.spreads = std::copysign(spreads, shift.spreads);
      return moved;
    };
    if (std::ranges::none_of(verdicts, flips)) {
      holds = std::exchange(flipped, kFarthest);
      verdicts = run(at(shifts, flipped), stage(progress, 0, 0.5));
    }
    if (std::ranges::none_of(verdicts, flips)) {
      result.summary.emplace_back("No one input changes the decision, even at three times its spread.");
      return;
    }
    for (int halving = 0; halving <= kHalvings; ++halving) {
      for (std::size_t index = shifts.size(); index-- > 0;) {
        if (flips(verdicts[index])) continue;
        shifts.erase(shifts.begin() + static_cast<std::ptrdiff_t>(index));
        verdicts.erase(verdicts.begin() + static_cast<std::ptrdiff_t>(index));
      }
      if (halving == kHalvings) break;
      const double middle = (holds + flipped) / 2;
      std::vector<Verdict> nearer = run(at(shifts, middle), stage(progress, 0.5 + 0.1 * halving, 0.6 + 0.1 * halving));
      const bool any = std::ranges::any_of(nearer, flips);
      (any ? flipped : holds) = middle;
      if (any) verdicts = std::move(nearer);
    }
    describe_flip(at(shifts, flipped).front(), verdicts.front());
  }

  void describe_flip(const Shift& shift, const Verdict& verdict) {
    const std::size_t choice = order_.front();
    const bool is_out = choice != planned_.renting() && !verdict.figures[choice].is_ranked;
    const bool is_rate = shift.input == Input::kGrowth || shift.input == Input::kSpeedUps;
    result.summary.push_back(
        fmt::format("The smallest change that flips the decision is {} {}{}. Then {} is best{}.",
                    lowercase(Scenarios::name_of(shift.input)), is_rate ? "of " : "", scenarios_.describe(shift),
                    in_sentence(verdict.best()),
                    is_out ? ", since " + in_sentence(choice) + " is overloaded or breaks a limit" : ""));
  }

  const Comparison& comparison_;
  const Scenarios& scenarios_;
  Simulator& simulator_;
  Verdict planned_;
  std::vector<std::size_t> order_;
  std::vector<double> offsets_;  // of the TCO
};

}  // namespace

void add_uncertainty(Comparison& comparison, int draws, const Plan& plan, const Trace& trace, const Catalog& base,
                     Simulator& simulator, const Progress& progress) {
  if (std::ranges::none_of(comparison.candidates,
                           [](const CandidateResult& c) { return !c.error && c.jobs_unrunnable == 0; }))
    throw InputError("no candidate runs every job, so there is no decision to weigh. Add one that does.");
  const Scenarios scenarios(plan, trace, base);
  Assessment assessment(comparison, scenarios, simulator);
  const double share = draws / (draws + 15.0);
  assessment.draw(draws, stage(progress, 0, share));
  assessment.swing(stage(progress, share, 1));
  comparison.uncertainty = assessment.result;
  for (const Input input : kInputs) {
    if (spread_in({}, input) == scenarios.spread_of(input))
      comparison.assumptions.push_back({Scenarios::name_of(input) + ", P10 to P90",
                                        scenarios.describe({input, -1}) + " to " + scenarios.describe({input, 1}),
                                        Provenance::rule()});
  }
}

}  // namespace rackcast
