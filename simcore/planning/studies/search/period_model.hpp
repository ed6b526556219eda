#pragma once

#include <span>
#include <unordered_map>

#include "simcore/planning/studies/search/design_limits.hpp"

namespace rackcast {

/// What is expected of the years of a design that have not been replayed.
struct Outlook {
  double chance = 1;       ///< that they meet every limit
  double wait_s = 0;       ///< their longest P95 wait
  double uncertainty = 0;  ///< of the logarithm of that wait
  double extra_cost = 0;   ///< what they spend on bursting beyond the sketch's estimate
  int next_year = 0;       ///< the one whose replay tells the most, or 0 if none needs a replay
  int replays = 0;         ///< the replays that they still need
};

/// Predicts the replay of a period from those of similar periods, of any design and year. It only orders the search,
/// and no figure that is reported comes from it.
class PeriodModel {
 public:
  PeriodModel(const Plan& plan, const DesignLimits& limits);

  /// Starts to follow the periods of a design.
  void add(std::span<const SketchedPeriod> periods);
  /// Learns from the replay of a period that was added.
  void observe(const SketchedPeriod& period, const Simulated& replay);

  [[nodiscard]] bool is_known(const SketchedPeriod& period) const { return state_of(period).is_known; }
  /// Predicts a design's years, leaving out those that `is_replayed` marks.
  [[nodiscard]] Outlook outlook(std::span<const SketchedPeriod> periods, const std::vector<bool>& is_replayed) const;

  /// Counts the distinct periods that were added, and those that were observed.
  [[nodiscard]] std::size_t periods() const { return states_.size(); }
  [[nodiscard]] std::size_t observed() const { return observations_.size(); }

 private:
  /// The figures to predict. Each of the plan's targets has a further one, from `kTargets` on.
  enum Figure : std::uint8_t { kLoad, kBurst, kWait, kTargets };

  struct State {
    SketchedPeriod period;
    double log_load = 0, log_gpus = 0, log_speed = 0, log_node_size = 0;
    double usual_wait = 0;  ///< the logarithm of the wait that queueing theory gives
    bool is_known = false;
    double weight = 0, nearest = 0;  ///< the total weight of the observations, and the distance to the closest
    std::vector<double> sums;        ///< by figure: the weighted departures from the theory

    [[nodiscard]] double departure(std::size_t figure) const { return sums[figure] / weight; }
    [[nodiscard]] double uncertainty() const;
    [[nodiscard]] double wait_s(std::size_t figure) const;
  };

  [[nodiscard]] const State& state_of(const SketchedPeriod& period) const { return states_[index_.at(period.replay)]; }
  static void learn(State& state, const State& observed);
  [[nodiscard]] double pooled_wait(std::span<const SketchedPeriod> year, std::size_t figure) const;
  [[nodiscard]] double chance_of(std::span<const SketchedPeriod> year, double uncertainty) const;

  std::vector<double> limits_s_;  // by target
  std::optional<double> first_limit_s_;
  std::vector<State> states_;
  std::unordered_map<std::size_t, std::size_t> index_;  // into `states_`, by `SketchedPeriod::replay`
  std::vector<std::size_t> observations_;               // indices into `states_`
};

}  // namespace rackcast
