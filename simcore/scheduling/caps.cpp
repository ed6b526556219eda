#include "simcore/scheduling/caps.hpp"

#include <algorithm>

#include "simcore/scheduling/priorities.hpp"

namespace rackcast {
namespace {

constexpr double kSlack = 1e-6;  // sums of sevenths of a GPU are not exact

}  // namespace

Caps::Caps(const Problem& problem) : problem_(problem), of_owner_(problem.owners.size()) {
  const SchedulerConfig& config = problem.config;
  for (std::uint32_t index = 0; index < problem.owners.size(); ++index) {
    const Owner& owner = problem.owners[index];
    if (const auto* user =
            owner.user.empty() ? nullptr : find_association(config.associations, owner.account, owner.user)) {
      attach(index, "user\n" + owner.account + '\n' + owner.user, user->limits);
    }
    std::string name = owner.account;
    for (int depth = 0; depth < kDeepestAccount; ++depth) {
      const Association* account = find_association(config.associations, name, "");
      if (account != nullptr) attach(index, "account\n" + name, account->limits);
      if (name == "root") break;
      name = account == nullptr || account->parent.empty() ? "root" : account->parent;
    }
    const auto partition = std::ranges::find(config.partitions, owner.partition, &Partition::name);
    for (const Qos& qos : config.qos) {
      if (qos.name != owner.qos && (partition == config.partitions.end() || qos.name != partition->qos)) continue;
      attach(index, "qos\n" + qos.name, qos.total);
      attach(index, "qos user\n" + qos.name + '\n' + owner.user, qos.per_user);
      attach(index, "qos account\n" + qos.name + '\n' + owner.account, qos.per_account);
    }
  }
  const bool decays = config.priority.half_life > Seconds{} || config.priority.reset_period > Seconds{};
  recovers_ = decays && std::ranges::any_of(caps_, &Cap::cumulative);
}

void Caps::attach(std::uint32_t owner, const std::string& holder, const Limits& limits) {
  const auto add = [&](const std::string& what, const std::optional<double>& limit, Resource resource,
                       bool cumulative) {
    if (!limit) return;
    const auto [entry, added] = by_holder_.try_emplace(holder + '\n' + what, caps_.size());
    if (added) caps_.push_back({resource, cumulative, cumulative ? *limit * kHour.value() : *limit});
    if (std::ranges::count(of_owner_[owner], entry->second) == 0) of_owner_[owner].push_back(entry->second);
  };
  add("gpus", limits.gpus, Resource::kGpus, false);
  add("cpus", limits.cpus, Resource::kCpus, false);
  add("nodes", limits.nodes, Resource::kNodes, false);
  add("jobs", limits.jobs, Resource::kJobs, false);
  add("gpu hours", limits.gpu_hours, Resource::kGpus, true);
  add("cpu hours", limits.cpu_hours, Resource::kCpus, true);
  if (const auto typed = limits.gpus_by_type.find(problem_.owners[owner].gpu_type);
      typed != limits.gpus_by_type.end()) {
    add("type " + typed->first, typed->second, Resource::kGpus, false);
  }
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

const std::vector<std::size_t>& Caps::caps_of(JobIndex job) const {
  return of_owner_[problem_.lanes[problem_.jobs[job].lane].owner];
}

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
  return std::ranges::all_of(caps_of(job), [&](std::size_t index) {
    return claim(caps_[index], job, option) <= caps_[index].limit + kSlack / 2;
  });
}

void Caps::start(JobIndex job, const Request& option) {
  for (const std::size_t index : caps_of(job)) caps_[index].held += claim(caps_[index], job, option);
}

void Caps::finish(JobIndex job, const Request& option, Seconds elapsed, Seconds now) {
  for (const std::size_t index : caps_of(job)) {
    Cap& cap = caps_[index];
    cap.held -= claim(cap, job, option);
    if (cap.held < kSlack * std::max(1.0, cap.limit * 1e-3))
      cap.held = 0;  // accumulated rounding errors must not block a job for ever
    if (!cap.cumulative) continue;
    cap.used = cap.used * usage_decay_factor(problem_.config.priority, cap.used_at, now) +
               amount(cap, option) * elapsed.value();
    cap.used_at = now;
  }
}

}  // namespace rackcast
