#include "simcore/planning/plan/plan_order.hpp"

namespace rackcast {

Order order_in_plan(const std::vector<Readings>& files, const Plan& plan, const std::optional<std::string>& candidate,
                    const std::optional<std::string>& gpu, const Catalog& catalog) {
  const Gpu* model = model_of(files, gpu, catalog);
  const std::string found = model == nullptr ? "" : model->id;
  Order order{.gpu = gpu, .minimums = plan.minimums};
  (void)candidate_index(plan, candidate);  // rejects an unknown name
  for (const Candidate& each : plan.candidates) {
    if (candidate && each.name != candidate) continue;
    for (const NodeGroupSpec& nodes : each.cluster.nodes) {
      if (!nodes.has_gpus()) continue;
      if (!order.node || (nodes.gpu == found && order.node->gpu != found)) order.node = nodes;
    }
  }
  return order;
}

}  // namespace rackcast
