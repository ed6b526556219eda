#pragma once

#include <concepts>
#include <deque>
#include <functional>
#include <map>
#include <set>

#include "simcore/planning/studies/search/picker.hpp"

namespace rackcast {

/// A further order, retirement, fabric or burst rule has to save this share of the TCO to be worth its trouble.
inline constexpr double kCostOfAStep = 0.005;

/// A design in the search, with the results of its replays.
struct Design : SketchedDesign {
  CandidateForecast forecast;
  /// Present once a year of the design has been replayed. The other years are the fluid model's, and have no waits.
  std::optional<CandidateResult> result;
  std::vector<bool> is_replayed;  ///< by year; empty while there is no result
  Outlook outlook;                ///< of the other years
  int steps = 0;                  ///< see `roadmap::count_steps`
  int expanded = -1;              ///< the storage year with which its neighbours were added, or -1

  /// Returns its TCO, its P95 wait in the worst year, and its throughput.
  [[nodiscard]] Standing standing() const;
  /// Returns whether it runs all the work in every year that was replayed.
  [[nodiscard]] bool is_sound() const;
  [[nodiscard]] bool is_complete() const;
  /// Returns the mean share of its work that runs in the cloud, or 0 without a result.
  [[nodiscard]] double cloud_share() const;
  [[nodiscard]] bool is_mostly_rented() const { return cloud_share() > 0.5; }
};

/// Searches for the Pareto front by replaying the most promising designs within the given limits. It starts with the
/// year in which a design is most likely to fail, and tries the neighbours of the designs that do well.
class Explorer {
 public:
  /// A figure to minimise in place of the TCO.
  using Cost = double (*)(const Sketch&);

  /// Designs are priced by `Evaluator::price`, so that a class derived from Evaluation can add to their results.
  template <std::derived_from<Evaluation> Evaluator>
  Explorer(Evaluator& evaluation, const Sketcher& sketcher, const DesignLimits& limits)
      : Explorer(evaluation, sketcher, limits,
                 [&evaluation](const CandidateForecast& forecast) { return evaluation.price(forecast); }) {}

  /// Spends about `replays` more replays, and more if no design qualifies by then. Given a `cost`, it looks only for
  /// the design that minimises it.
  void explore(std::size_t replays, const Progress& progress, Cost cost = nullptr);
  /// Picks up to `most` designs from the front, replays their remaining years, and returns them cheapest first.
  [[nodiscard]] std::vector<const Design*> settle(std::size_t most, const Progress& progress);
  /// Adds neighbours while the whole space could still be replayed with that many replays, and returns whether it can.
  [[nodiscard]] bool can_exhaust(std::size_t replays);
  /// Replays every year of every design.
  void exhaust(const Progress& progress);
  /// Replays the designs with the shortest expected waits until one runs all the work, whatever the limits on waits.
  [[nodiscard]] const Design* quickest();

  /// Returns whether a design runs all the work and meets the limits on waits. A year that has not been replayed must
  /// be very likely to.
  [[nodiscard]] bool qualifies(const Design& design) const;
  /// Returns the qualifying design with the lowest TCO, allowing for its steps, or with the lowest `cost`.
  [[nodiscard]] Design* cheapest(Cost cost = nullptr);
  /// Returns the Pareto front of the qualifying designs in cost, wait and capacity, cheapest first.
  [[nodiscard]] std::vector<Design*> front();
  /// Returns the designs that passed the screening without a replay.
  [[nodiscard]] const std::deque<Design>& designs() const { return designs_; }
  /// Returns the one of them that equals `candidate`, or null.
  [[nodiscard]] const Design* find(const Candidate& candidate) const;
  [[nodiscard]] std::size_t considered() const { return known_.size(); }
  [[nodiscard]] std::size_t replays() const { return model_.observed(); }
  [[nodiscard]] const DesignSpace& space() const { return space_; }
  [[nodiscard]] const DesignLimits& limits() const { return limits_; }

 private:
  using Price = std::function<CandidateResult(const CandidateForecast&)>;

  Explorer(Evaluation& evaluation, const Sketcher& sketcher, const DesignLimits& limits, Price price);

  [[nodiscard]] std::vector<Design*> planned_designs();
  /// Returns whether no replay has shown the design to break a limit.
  [[nodiscard]] bool is_alive(const Design& design) const;
  void add(SketchedDesign design);
  Design* consider(Candidate candidate);
  bool expand(Design& design);
  [[nodiscard]] std::vector<Design*> promising(std::size_t count, bool only_cheapest, Cost cost);
  [[nodiscard]] std::vector<Design*> choose(std::size_t count, bool only_cheapest, Cost cost);
  [[nodiscard]] Design* unconfirmed(Design& best, Cost cost);
  [[nodiscard]] std::vector<Design*> doubtful_smaller_designs(const std::vector<Design*>& designs);
  void seek_cheapest(std::size_t replays, std::size_t batch, const Progress& progress, Cost cost);
  /// Replays the most telling year of each design, or all years.
  void replay(const std::vector<Design*>& designs, bool all_years, const Progress& progress = {});
  void record(Design& design, int year, ReplayedYear replayed);

  Evaluation& evaluation_;
  const Sketcher& sketcher_;
  DesignLimits limits_;
  Price price_;
  DesignSpace space_;
  PeriodModel model_;
  std::deque<Design> designs_;
  std::map<std::string, Design*> known_;  // by identity; null for a design that failed the screening
  std::size_t most_considered_ = 0;       // beyond this number, only the cheapest design gets neighbours
};

}  // namespace rackcast
