#include "simcore/procurement/smaller_design.hpp"

#include <algorithm>

#include "simcore/planning/comparison/ranking.hpp"
#include "simcore/planning/studies/search/design_space.hpp"

namespace rackcast {

std::optional<Candidate> next_smaller_design(const Candidate& design, const Catalog& catalog) {
  std::optional<Candidate> smaller = DesignSpace::resized(design, -1);
  if (!smaller && design.cluster.nodes.size() > 1) {
    smaller = design;
    std::vector<NodeGroupSpec>& groups = smaller->cluster.nodes;
    const auto bought = std::ranges::find(groups, false, &NodeGroupSpec::owned);
    if (bought == groups.end()) return std::nullopt;
    groups.erase(bought);
  }
  if (smaller) {
    smaller->name = "One node fewer";
    return smaller;
  }
  Candidate half = design;
  NodeGroupSpec& node = half.cluster.nodes.front();
  if (node.gpus_per_node == 1 || node.owned || (!catalog.gpus.at(node.gpu).is_card && node.gpus_per_node <= 4))
    return std::nullopt;
  node = {.gpu = node.gpu, .gpus_per_node = node.gpus_per_node / 2, .cpus = node.cpus, .memory_gb = node.memory_gb};
  half.name = "Half the GPUs";
  return half;
}

bool smaller_design_suffices(const CandidateResult& smaller, const CandidateResult& chosen) {
  // A caller that builds its own results may set `violations` without findings.
  if (!is_feasible(smaller) || !smaller.violations.empty() || smaller.saturation_year || !smaller.wait_s) return false;
  return smaller.wait_s->p95 < std::max(600.0, 1.5 * chosen.wait_s.value_or(WaitSummary{}).p95);
}

}  // namespace rackcast
