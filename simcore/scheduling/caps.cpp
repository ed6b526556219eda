#include "simcore/scheduling/caps.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "simcore/scheduling/priorities.hpp"

namespace rackcast {
namespace {

constexpr double kSlack = 1e-6;  // sums of sevenths of a GPU are not exact

/// Returns what the percentages of a relative QoS refer to: the nodes of its partition, or else all nodes. With a GPU
/// type, only the nodes that its jobs can use count.
NodeSet relative_base(const Problem& problem, const std::string& partition, const std::string& gpu_type) {
  NodeSet nodes(problem.nodes.size(), partition.empty() && gpu_type.empty());
  for (const Lane& lane : problem.lanes) {
    const Owner& owner = problem.owners[lane.owner];
    if ((!partition.empty() && owner.partition != partition) || (!gpu_type.empty() && owner.gpu_type != gpu_type))
      continue;
    const Shape& shape = problem.shapes[lane.shape];
    if (gpu_type.empty()) nodes.add(problem.pools[shape.blocks]);
    for (const Request& option : shape.ways) nodes.add(problem.pools[problem.pieces[option.piece].pool]);
  }
  return nodes;
}

Limits absolute_limits(Limits limits, const Problem& problem, const std::string& partition) {
  const auto total_of = [&](const NodeSet& nodes) {
    Resources sum;
    for (std::size_t node = 0; node < problem.nodes.size(); ++node)
      sum += problem.nodes[node] * (nodes.has(node) ? 1 : 0);
    return sum;
  };
  const auto part_of = [](double whole, double percent) {
    return std::floor(whole * std::min(percent, 100.0) / 100 + kSlack);
  };
  const NodeSet nodes = relative_base(problem, partition, "");
  if (limits.gpus) limits.gpus = part_of(total_of(nodes).gpus(), *limits.gpus);
  if (limits.cpus) limits.cpus = part_of(total_of(nodes).cores(), *limits.cpus);
  if (limits.nodes) limits.nodes = part_of(static_cast<double>(nodes.count()), *limits.nodes);
  for (auto& [type, limit] : limits.gpus_by_type)
    limit = part_of(total_of(relative_base(problem, partition, type)).gpus(), limit);
  return limits;
}

std::vector<Qos> with_absolute_limits(const Problem& problem) {
  std::vector<Qos> all = problem.config.qos;
  for (Qos& qos : all) {
    if (!qos.relative) continue;
    const auto partition = std::ranges::find(problem.config.partitions, qos.name, &Partition::qos);
    for (Limits* limits : {&qos.total, &qos.per_user, &qos.per_account})
      *limits = absolute_limits(*limits, problem, partition == problem.config.partitions.end() ? "" : partition->name);
  }
  return all;
}

}  // namespace

class Caps::Attacher {
 public:
  Attacher(Caps& caps, std::uint32_t index) : caps_(caps), index_(index), owner_(caps.problem_.owners[index]) {}

  void attach_qos(const Qos& qos) {
    attach("qos\n" + qos.name, qos.total, "group");
    attach("qos user\n" + qos.name + '\n' + owner_.user, qos.per_user, "user");
    attach("qos account\n" + qos.name + '\n' + owner_.account, qos.per_account, "account");
    settled_.merge(seen_);
  }

  /// Attaches the limits of the user's association and of all the accounts above it. These hold side by side.
  void attach_associations(std::map<std::string, std::vector<Association>>& by_account) {
    const Association* user = owner_.user.empty() ? nullptr
                                                  : find_association(by_account[owner_.account], owner_.account,
                                                                     owner_.user, owner_.partition);
    const std::string holder =
        "user\n" + owner_.account + '\n' + owner_.user + '\n' + (user != nullptr ? user->partition : "");
    if (user != nullptr) attach(holder, user->limits, "group");
    std::optional<double> max_jobs = user != nullptr ? user->max_jobs : std::nullopt;
    std::string name = owner_.account;
    for (int depth = 0; depth < kDeepestAccount; ++depth) {
      const Association* account = find_association(by_account[name], name, "");
      if (account != nullptr) attach("account\n" + name, account->limits, "group");
      if (account != nullptr && !max_jobs) max_jobs = account->max_jobs;
      if (name == "root") break;
      name = account == nullptr || account->parent.empty() ? "root" : account->parent;
    }
    attach("max " + holder, {.jobs = max_jobs}, settled_.contains("account jobs") ? "account" : "user");
  }

 private:
  /// `scope` says whose jobs the limits count. Limits of the same scope on the same resource replace each other.
  void attach(const std::string& holder, const Limits& limits, const std::string& scope) {
    const auto add = [&](const std::string& what, const std::optional<double>& limit, Resource resource,
                         bool cumulative) {
      if (!limit) return;
      const auto [entry, added] = caps_.by_holder_.try_emplace(holder + '\n' + what, caps_.caps_.size());
      if (added) caps_.caps_.push_back({resource, cumulative, cumulative ? *limit * kHour.value() : *limit});
      if (std::ranges::count(caps_.counted_[index_], entry->second) > 0) return;
      caps_.counted_[index_].push_back(entry->second);
      if (!settled_.contains(scope + ' ' + what)) caps_.enforced_[index_].push_back(entry->second);
      seen_.insert(scope + ' ' + what);
    };
    add("gpus", limits.gpus, Resource::kGpus, false);
    add("cpus", limits.cpus, Resource::kCpus, false);
    add("nodes", limits.nodes, Resource::kNodes, false);
    add("jobs", limits.jobs, Resource::kJobs, false);
    add("gpu hours", limits.gpu_hours, Resource::kGpus, true);
    add("cpu hours", limits.cpu_hours, Resource::kCpus, true);
    if (const auto typed = limits.gpus_by_type.find(owner_.gpu_type); typed != limits.gpus_by_type.end())
      add("type " + typed->first, typed->second, Resource::kGpus, false);
  }

  Caps& caps_;
  std::uint32_t index_;
  const Owner& owner_;
  std::set<std::string> settled_, seen_;  // the kinds of limit that an earlier level has set, and this one
};

Caps::Caps(const Problem& problem)
    : problem_(problem),
      enforced_(problem.owners.size()),
      counted_(problem.owners.size()),
      near_limits_(problem.owners.size()) {
  const SchedulerConfig& config = problem.config;
  const std::vector<Qos> qos = with_absolute_limits(problem);
  std::map<std::string, std::vector<Association>> by_account;
  for (const Association& entry : config.associations) by_account[entry.account].push_back(entry);
  for (std::uint32_t index = 0; index < problem.owners.size(); ++index) {
    const Qos& own = rules_named(qos, problem.owners[index].qos);
    const Qos& partitions = rules_named(qos, rules_named(config.partitions, problem.owners[index].partition).qos);
    Attacher attacher(*this, index);
    attacher.attach_qos(own.over_partition ? own : partitions);
    attacher.attach_qos(own.over_partition ? partitions : own);
    attacher.attach_associations(by_account);
    for (const std::size_t cap : enforced_[index]) caps_[cap].owners.push_back(index);
  }
  for (const Lane& lane : problem.lanes) {
    for (const std::size_t index : enforced_[lane.owner]) {
      for (const Request& option : problem.shapes[lane.shape].ways)
        caps_[index].largest_claim = std::max(caps_[index].largest_claim, amount(caps_[index], option));
    }
  }
  for (Cap& cap : caps_) update_nearness(cap);
  const bool decays = config.priority.half_life > Seconds{} || config.priority.reset_period > Seconds{};
  recovers_ = decays && std::ranges::any_of(caps_, &Cap::cumulative);
  limits_nodes_ = std::ranges::count(caps_, Resource::kNodes, &Cap::resource) > 0;
}

void Caps::update_nearness(Cap& cap) {
  const bool is_near = cap.cumulative || cap.held + cap.largest_claim > cap.limit;
  if (std::exchange(cap.is_near, is_near) == is_near) return;
  for (const std::uint32_t owner : cap.owners) near_limits_[owner] += is_near ? 1 : -1;
}

double Caps::amount(const Cap& cap, const Request& option) const {
  switch (cap.resource) {
    case Resource::kGpus: return option.total.gpus();
    case Resource::kCpus: return option.total.cores();
    case Resource::kNodes: return problem_.pieces[option.piece].one_per_node ? static_cast<double>(option.pieces) : 1;
    case Resource::kJobs: return 1;
  }
  return 0;
}

double Caps::claim(const Cap& cap, JobIndex job, const Request& option) const {
  return amount(cap, option) * (cap.cumulative ? problem_.jobs[job].limit.value() * option.time_scale : 1);
}

const std::vector<std::size_t>& Caps::caps_of(JobIndex job) const { return enforced_[problem_.owner_of(job)]; }

Seconds Caps::headroom(JobIndex job, const Request& option, Seconds now) const {
  Seconds longest = kNever;
  for (const std::size_t index : caps_of(job)) {
    const Cap& cap = caps_[index];
    const double wanted = amount(cap, option);
    double left = cap.limit - cap.held + kSlack;
    if (!cap.cumulative && wanted > left) return Seconds(-1);
    if (!cap.cumulative || wanted == 0) continue;
    left -= cap.used * usage_decay_factor(problem_.config.priority, cap.used_at, now);
    longest = std::min(longest, Seconds(left / wanted / option.time_scale));
  }
  return longest;
}

bool Caps::could_ever_allow(JobIndex job, const Request& option) const {
  if (caps_.empty() || near_limits_[problem_.owner_of(job)] == 0) return true;
  return std::ranges::all_of(caps_of(job), [&](std::size_t index) {
    return claim(caps_[index], job, option) <= caps_[index].limit + kSlack / 2;
  });
}

bool Caps::leaves_nodes(JobIndex job, const Request& option, const Room& room) const {
  return std::ranges::all_of(caps_of(job), [&](std::size_t index) {
    const Cap& cap = caps_[index];
    if (cap.resource != Resource::kNodes) return true;
    std::int64_t pieces = std::max<std::int64_t>(0, cap.nodes_left()) * room.most_on_a_node;
    for (const auto& [node, jobs] : cap.jobs_on_node) pieces += room.count_on(node);
    return pieces >= option.pieces;
  });
}

void Caps::keep_within_node_limits(JobIndex job, const Request& option, const Room& room, NodeSet& nodes) const {
  for (const std::size_t index : caps_of(job)) {
    const Cap& cap = caps_[index];
    if (cap.resource != Resource::kNodes) continue;
    NodeSet kept(problem_.nodes.size());
    for (const auto& [node, jobs] : cap.jobs_on_node) kept.put(node, nodes.has(node));
    if (!room.holds_on(kept, option.pieces)) {
      if (cap.nodes_left() >= option.pieces) continue;
      std::vector<std::uint32_t> others;
      for (std::uint32_t node = 0; node < problem_.nodes.size(); ++node) {
        if (nodes.has(node) && !cap.jobs_on_node.contains(node)) others.push_back(node);
      }
      if (!room.counts.empty())
        std::ranges::stable_sort(others, std::greater<>(), [&](std::uint32_t node) { return room.counts[node]; });
      for (std::int64_t taken = 0; taken < std::min(cap.nodes_left(), std::ssize(others)); ++taken)
        kept.put(others[static_cast<std::size_t>(taken)], true);
    }
    nodes = std::move(kept);
  }
}

void Caps::start(JobIndex job, const Request& option, const std::vector<Slice>& slices) {
  for (const std::size_t index : counted_[problem_.owner_of(job)]) {
    Cap& cap = caps_[index];
    if (cap.resource != Resource::kNodes || slices.empty()) {
      cap.held += claim(cap, job, option);
      update_nearness(cap);
      continue;
    }
    for (const Slice& slice : slices) ++cap.jobs_on_node[slice.node];
  }
}

void Caps::finish(JobIndex job, const Request& option, Seconds elapsed, Seconds now, const std::vector<Slice>& slices) {
  for (const std::size_t index : counted_[problem_.owner_of(job)]) {
    Cap& cap = caps_[index];
    if (cap.resource == Resource::kNodes && !slices.empty()) {
      for (const Slice& slice : slices) {
        if (--cap.jobs_on_node[slice.node] == 0) cap.jobs_on_node.erase(slice.node);
      }
      continue;
    }
    cap.held -= claim(cap, job, option);
    if (cap.held < kSlack * std::max(1.0, cap.limit * 1e-3))
      cap.held = 0;  // accumulated rounding errors must not block a job for ever
    update_nearness(cap);
    if (!cap.cumulative) continue;
    cap.used = cap.used * usage_decay_factor(problem_.config.priority, cap.used_at, now) +
               amount(cap, option) * elapsed.value();
    cap.used_at = now;
  }
}

}  // namespace rackcast
