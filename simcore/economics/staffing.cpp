#include "simcore/economics/staffing.hpp"

#include <algorithm>
#include <cmath>

namespace rackcast {

namespace {

constexpr int kSmallServerGpus = 4;
constexpr int kFullNodeGpus = 8;

}  // namespace

double default_staff(double gpus, const Rules& rules) {
  if (gpus <= 0) return 0;
  // Sources give 0.25 FTE for one 8-GPU node and 0.5 to 1.5 FTE for a cluster. A square root fits both.
  const auto fitted = [&](double count) { return rules.staff_per_8_gpus.value() * std::sqrt(count / kFullNodeGpus); };
  if (gpus >= kFullNodeGpus) return fitted(gpus);
  // The work on a small server is its system, its users and its data, which further cards do not add to.
  return std::lerp(fitted(1), fitted(kFullNodeGpus),
                   std::max(0.0, gpus - kSmallServerGpus) / (kFullNodeGpus - kSmallServerGpus));
}

int staffed_gpus_of(const Cluster& cluster) {
  if (cluster.nodes() == 0) return 0;
  if (cluster.nodes() == 1) {
    int gpus = cluster.gpus();
    for (const NodeGroup& group : cluster.groups)
      gpus = std::max(gpus, group.spec.count * group.spec.gpu_slots.value_or(0));
    return gpus;
  }
  return std::max(cluster.gpus(), std::min(kFullNodeGpus, kSmallServerGpus + cluster.nodes() - 1));
}

}  // namespace rackcast
