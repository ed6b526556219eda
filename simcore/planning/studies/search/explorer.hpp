#pragma once

#include <concepts>
#include <deque>
#include <functional>
#include <set>

#include "simcore/planning/studies/search/picker.hpp"

namespace rackcast {

/// A design in the search, with the results of its replays.
struct Design : SketchedDesign {
  CandidateForecast forecast;
  /// Present once the design has been replayed. Years that the forecast lacks are scaled from the first.
  std::optional<CandidateResult> result;

  [[nodiscard]] Standing standing() const;
  /// Returns whether a replay showed that the design runs all the work.
  [[nodiscard]] bool is_sound() const;
};

/// Searches for the Pareto front by replaying the most promising designs within the given limits.
class Explorer {
 public:
  /// A figure to minimise in place of the TCO.
  using Cost = double (*)(const Sketch&);

  /// Designs are priced by `Evaluator::price`, so that a class derived from Evaluation can add to their results.
  template <std::derived_from<Evaluation> Evaluator>
  Explorer(Evaluator& evaluation, const Sketcher& sketcher, const DesignLimits& limits)
      : Explorer(evaluation, sketcher, limits,
                 [&evaluation](const CandidateForecast& forecast) { return evaluation.price(forecast); }) {}

  /// Replays up to `replays` more designs at today's demand. Given a `cost`, it looks only for the design that
  /// minimises it.
  void explore(std::size_t replays, const Progress& progress, Cost cost = nullptr);
  /// Picks up to `most` designs from the front, replays their remaining years, and returns them cheapest first.
  [[nodiscard]] std::vector<const Design*> settle(std::size_t most, const Progress& progress);
  /// Replays every year of every design.
  void exhaust(const Progress& progress);

  /// Returns whether a design runs all the work and meets the wait target.
  [[nodiscard]] bool qualifies(const Design& design) const;
  /// Returns the Pareto front of the qualifying designs in cost, wait and capacity, cheapest first.
  [[nodiscard]] std::vector<Design*> front();
  /// Returns the designs that passed the screening without a replay.
  [[nodiscard]] const std::deque<Design>& designs() const { return designs_; }
  [[nodiscard]] std::size_t considered() const { return names_.size(); }

 private:
  using Price = std::function<CandidateResult(const CandidateForecast&)>;

  Explorer(Evaluation& evaluation, const Sketcher& sketcher, const DesignLimits& limits, Price price);

  [[nodiscard]] std::vector<Design*> planned_designs();
  void consider(SketchedDesign design);
  void refine_around(const Design& design);
  void replay(const std::vector<Design*>& designs, int last_year, const Progress& progress);

  Evaluation& evaluation_;
  const Sketcher& sketcher_;
  DesignLimits limits_;
  Price price_;
  std::deque<Design> designs_;
  std::set<std::string> names_;
};

}  // namespace rackcast
