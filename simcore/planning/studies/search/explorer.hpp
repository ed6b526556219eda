#pragma once

#include <deque>
#include <set>

#include "simcore/planning/studies/search/picker.hpp"

namespace rackcast {

struct Design : SketchedDesign {
  CandidateForecast forecast;
  /// Once it has been replayed. Until the forecast has every year, the later ones are scaled from the first.
  std::optional<CandidateResult> result;

  [[nodiscard]] Standing standing() const;
  /// Replayed, and found to do all the work.
  [[nodiscard]] bool is_sound() const;
};

/// Replays the most promising designs within some limits.
class Explorer {
 public:
  /// What to keep low in place of the TCO.
  using Cost = double (*)(const Sketch&);

  Explorer(Study& study, const Sketcher& sketcher, const DesignLimits& limits);

  /// Replays up to so many more designs at today's demand. With a `cost`, looks only for the lowest.
  void explore(std::size_t replays, const Progress& progress, Cost cost = nullptr);
  /// Up to `most` designs of the front, with every year replayed, the cheapest first.
  [[nodiscard]] std::vector<const Design*> settle(std::size_t most, const Progress& progress);
  /// Every year of every design.
  void exhaust(const Progress& progress);

  /// Sound, and within the wait target.
  [[nodiscard]] bool qualifies(const Design& design) const;
  /// Those that qualify, and that no other beats in cost, wait and capacity at once.
  [[nodiscard]] std::vector<Design*> front();
  /// Those that no bound rules out.
  [[nodiscard]] const std::deque<Design>& designs() const { return designs_; }
  [[nodiscard]] std::size_t considered() const { return names_.size(); }

 private:
  [[nodiscard]] std::vector<Design*> plans_own();
  void consider(SketchedDesign design);
  void look_closely_around(const Design& design);
  void replay(const std::vector<Design*>& designs, int last_year, const Progress& progress);

  Study& study_;
  const Sketcher& sketcher_;
  DesignLimits limits_;
  std::deque<Design> designs_;
  std::set<std::string> names_;
};

}  // namespace rackcast
