#include "simcore/planning/what_if/flip_search.hpp"

namespace rackcast {

std::optional<Flip> FlipSearch::from(const Probe& start, const std::vector<double>& stops) const {
  Probe reached = start;  // the farthest value up to which the verdict is taken to hold
  for (const double stop : stops) {
    std::vector<Probe> ahead{probe(stop)};  // the nearest last
    while (!ahead.empty()) {
      const Probe& next = ahead.back();
      const bool holds = has_same_verdict(next.flip, start.flip);
      const auto middle =
          holds && next.regime == reached.regime ? std::nullopt : between(reached.flip.value, next.flip.value);
      if (middle) {
        ahead.push_back(probe(*middle));
        continue;
      }
      if (!holds) return next.flip;
      reached = next;
      ahead.pop_back();
    }
  }
  return std::nullopt;
}

}  // namespace rackcast
