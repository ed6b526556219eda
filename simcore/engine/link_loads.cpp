#include "simcore/engine/link_loads.hpp"

#include <stdexcept>

namespace rackcast {

bool LinkLoads::add(std::uint32_t job, const UplinkUse& use) {
  const std::size_t nodes = platform_.nodes.size();
  links_.resize(2 * nodes + platform_.uplinks.size());
  if (job >= links_of_job_.size()) links_of_job_.resize(job + 1);
  bool contends = false;
  for (const UplinkUse::Node& node : use.nodes) {
    const NodeLinks& capacity = platform_.nodes.at(node.index);
    contends |= add_claim(job, node.index, node.storage_port, capacity.storage_port, node.weight);
    contends |= add_claim(job, nodes + node.index, node.nics, capacity.nics, node.weight);
  }
  for (const UplinkUse::Leaf& leaf : use.leaves) {
    contends |= add_claim(job, 2 * nodes + leaf.index, leaf.flows * use.per_flow + leaf.storage,
                          platform_.uplinks.at(leaf.index), leaf.flows > 0 ? leaf.flows : leaf.nodes);
  }
  return contends;
}

bool LinkLoads::add_claim(std::uint32_t job, std::size_t link, BytesPerSecond demand, BytesPerSecond capacity,
                          std::int32_t weight) {
  if (demand <= BytesPerSecond{}) return false;
  if (capacity <= BytesPerSecond{}) throw std::invalid_argument("a link that carries traffic needs bandwidth");
  auto& [users, load] = links_[link];
  users.push_back({job, {demand / capacity, weight}});
  links_of_job_[job].push_back(link);
  load += users.back().claim.share;
  if (load > kFullLoad) oversubscribed_.insert(link);
  return load > kFullLoad;
}

bool LinkLoads::remove(std::uint32_t job) {
  bool contended = false;
  for (const std::size_t link : links_of_job_[job]) {
    auto& [users, load] = links_[link];
    const bool was_oversubscribed = load > kFullLoad;
    std::erase_if(users, [&](const User& user) { return user.job == job; });
    load = 0;
    for (const User& user : users) load += user.claim.share;
    if (was_oversubscribed && load <= kFullLoad) oversubscribed_.erase(link);
    contended |= was_oversubscribed;
  }
  links_of_job_[job].clear();
  return contended;
}

}  // namespace rackcast
