#include "simcore/procurement/scoring.hpp"

#include <algorithm>

namespace rackcast {

bool lower_is_better(double Criteria::* criterion) {
  return criterion == &Criteria::cost || criterion == &Criteria::energy;
}

Criteria weights_in_percent(const TenderSpec& tender) {
  const double sum = tender.cost + tender.throughput + tender.energy + tender.should;
  return {100 * tender.cost / sum, 100 * tender.throughput / sum, 100 * tender.energy / sum, 100 * tender.should / sum};
}

std::vector<Criteria> award_points(const std::vector<Criteria>& figures, const Criteria& weights) {
  constexpr double kSmallestDivisor = 1e-9;
  std::vector<Criteria> points(figures.size());
  if (figures.empty()) return points;
  for (const auto criterion : {&Criteria::cost, &Criteria::throughput, &Criteria::energy, &Criteria::should}) {
    const auto [lowest, highest] = std::ranges::minmax(figures, {}, criterion);
    for (std::size_t bid = 0; bid < figures.size(); ++bid) {
      const double figure = figures[bid].*criterion;
      const double ratio = lower_is_better(criterion) ? lowest.*criterion / std::max(figure, kSmallestDivisor)
                                                      : figure / std::max(highest.*criterion, kSmallestDivisor);
      points[bid].*criterion = weights.*criterion * ratio;
    }
  }
  return points;
}

}  // namespace rackcast
