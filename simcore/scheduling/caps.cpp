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
  const bool fades = config.priority.half_life > Seconds{} || config.priority.reset_period > Seconds{};
  recovers_ = fades && std::ranges::any_of(caps_, &Cap::of_time);
}

void Caps::attach(std::uint32_t owner, const std::string& holder, const Limits& limits) {
  const auto add = [&](const std::string& what, const std::optional<double>& limit, Counts counts, bool of_time) {
    if (!limit) return;
    const auto [entry, added] = by_holder_.try_emplace(holder + '\n' + what, caps_.size());
    if (added) caps_.push_back({counts, of_time, of_time ? *limit * kHour.value() : *limit});
    if (std::ranges::count(of_owner_[owner], entry->second) == 0) of_owner_[owner].push_back(entry->second);
  };
  add("gpus", limits.gpus, Counts::kGpus, false);
  add("cpus", limits.cpus, Counts::kCpus, false);
  add("nodes", limits.nodes, Counts::kNodes, false);
  add("jobs", limits.jobs, Counts::kJobs, false);
  add("gpu hours", limits.gpu_hours, Counts::kGpus, true);
  add("cpu hours", limits.cpu_hours, Counts::kCpus, true);
  if (const auto typed = limits.gpus_by_type.find(problem_.owners[owner].gpu_type);
      typed != limits.gpus_by_type.end()) {
    add("type " + typed->first, typed->second, Counts::kGpus, false);
  }
}

double Caps::amount(const Cap& cap, const Request& way) const {
  switch (cap.counts) {
    case Counts::kGpus: return way.total.gpus();
    case Counts::kCpus: return way.total.cores();
    case Counts::kNodes: return problem_.pieces[way.piece].one_per_node ? static_cast<double>(way.pieces) : 1;
    case Counts::kJobs: return 1;
  }
  return 0;
}

double Caps::claim(const Cap& cap, JobIndex job, const Request& way) const {
  return amount(cap, way) * (cap.of_time ? problem_.jobs[job].limit.value() * way.time_scale : 1);
}

const std::vector<std::size_t>& Caps::caps_of(JobIndex job) const {
  return of_owner_[problem_.lanes[problem_.jobs[job].lane].owner];
}

Seconds Caps::headroom(JobIndex job, const Request& way, Seconds now) const {
  Seconds longest = kNever;
  for (const std::size_t index : caps_of(job)) {
    const Cap& cap = caps_[index];
    const double wanted = amount(cap, way);
    double left = cap.limit - cap.held + kSlack;
    if (!cap.of_time && wanted > left) return Seconds(-1);
    if (!cap.of_time || wanted == 0) continue;
    left -= cap.used * surviving_share(problem_.config.priority, cap.used_at, now);
    longest = std::min(longest, Seconds(left / wanted / way.time_scale));
  }
  return longest;
}

bool Caps::could_ever_allow(JobIndex job, const Request& way) const {
  return std::ranges::all_of(caps_of(job), [&](std::size_t index) {
    return claim(caps_[index], job, way) <= caps_[index].limit + kSlack / 2;
  });
}

void Caps::start(JobIndex job, const Request& way) {
  for (const std::size_t index : caps_of(job)) caps_[index].held += claim(caps_[index], job, way);
}

void Caps::finish(JobIndex job, const Request& way, Seconds elapsed, Seconds now) {
  for (const std::size_t index : caps_of(job)) {
    Cap& cap = caps_[index];
    cap.held -= claim(cap, job, way);
    if (cap.held < kSlack * std::max(1.0, cap.limit * 1e-3))
      cap.held = 0;  // rounding must not pile up and bar a job for ever
    if (!cap.of_time) continue;
    cap.used =
        cap.used * surviving_share(problem_.config.priority, cap.used_at, now) + amount(cap, way) * elapsed.value();
    cap.used_at = now;
  }
}

}  // namespace rackcast
