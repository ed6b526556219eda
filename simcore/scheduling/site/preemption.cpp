#include "simcore/scheduling/site/preemption.hpp"

#include <algorithm>

namespace rackcast {
namespace {

/// Returns how far down each QoS is in the order of preemption. Slurm refuses a cycle; here it ends the descent.
std::map<std::string, int> preemption_depths(const std::vector<Qos>& all) {
  std::map<std::string, int> depths;
  for (std::size_t round = 0; round < all.size(); ++round) {
    for (const Qos& qos : all) {
      for (const std::string& victim : qos.preempts) {
        if (victim != qos.name) depths[victim] = std::max(depths[victim], depths[qos.name] + 1);
      }
    }
  }
  return depths;
}

/// The nodes as they would be without some of the running jobs.
class Vacancy {
 public:
  Vacancy(const Piece& piece, const Request& request, const NodeSet& allowed, NodePool& nodes)
      : piece_(piece), free_(nodes.free()), room_(nodes.room_for(request)) {
    NodeSet barred = room_.nodes;
    barred.remove(allowed);
    barred.for_each_run([&](std::size_t first, std::size_t end) {
      for (std::size_t node = first; node < end; ++node) room_.set(node, 0);
    });
  }

  void remove(const Preemptible& job) {
    for (const Slice& slice : job.freed) room_.set(slice.node, piece_.count_in(free_[slice.node] += slice.size));
  }
  [[nodiscard]] const Room& room() const { return room_; }

 private:
  const Piece& piece_;
  std::vector<Resources> free_;
  Room room_;
};

}  // namespace

PreemptionRules::PreemptionRules(const Problem& problem)
    : treatments_(problem.owners.size()),
      views_(problem.owners.size()),
      victims_{std::vector<bool>(problem.owners.size())} {
  if (const PreemptBy by = problem.config.preemption.by.value_or(PreemptBy::kNone); by != PreemptBy::kNone)
    find_victims(problem, by);
  for (std::size_t owner = 0; owner < problem.owners.size(); ++owner) {
    if (!problem.owners[owner].has_reservation) continue;
    if (reservation_view_ == 0) {
      reservation_view_ = static_cast<std::uint32_t>(victims_.size());
      victims_.emplace_back(problem.owners.size());
    }
    views_[owner] = reservation_view_;
  }
}

void PreemptionRules::find_victims(const Problem& problem, PreemptBy by) {
  const SchedulerConfig& config = problem.config;
  std::map<std::string, int> depths = preemption_depths(config.qos);
  for (std::size_t owner = 0; owner < problem.owners.size(); ++owner) {
    const Qos& qos = rules_named(config.qos, problem.owners[owner].qos);
    const Partition& partition = rules_named(config.partitions, problem.owners[owner].partition);
    const bool by_qos = by == PreemptBy::kQos;
    const auto exempt_time = rules_named(config.qos, partition.qos).exempt_time;
    Treatment& treatment =
        treatments_[owner] = {(by_qos ? qos.preempt_mode : partition.preempt_mode).value_or(config.preemption.mode),
                              by_qos ? qos.grace_time : partition.grace_time,
                              exempt_time && !(qos.over_partition && qos.exempt_time)
                                  ? *exempt_time
                                  : qos.exempt_time.value_or(config.preemption.exempt_time),
                              by_qos ? qos.priority : partition.tier, by_qos ? depths[problem.owners[owner].qos] : 0};
    if (treatment.mode == PreemptMode::kSuspend) treatment.grace_time = treatment.exempt_time = {};
    if (problem.owners[owner].has_reservation) treatment = {};
  }

  std::map<std::string, std::uint32_t> known;
  for (std::size_t owner = 0; owner < problem.owners.size(); ++owner) {
    const std::string& name = by == PreemptBy::kQos ? problem.owners[owner].qos : problem.owners[owner].partition;
    const auto [entry, added] = known.try_emplace(name);
    if (added) {
      const std::vector<std::string>& named = rules_named(config.qos, name).preempts;
      std::vector<bool> victims(problem.owners.size());
      for (std::size_t other = 0; other < victims.size(); ++other) {
        const bool is_below = by == PreemptBy::kQos ? std::ranges::count(named, problem.owners[other].qos) > 0 &&
                                                          treatments_[other].depth > treatments_[owner].depth
                                                    : treatments_[other].rank < treatments_[owner].rank;
        victims[other] = is_below && treatments_[other].mode != PreemptMode::kOff;
      }
      entry->second = static_cast<std::uint32_t>(std::ranges::find(victims_, victims) - victims_.begin());
      if (entry->second == victims_.size()) victims_.push_back(std::move(victims));
    }
    views_[owner] = entry->second;
  }
}

std::optional<std::vector<std::uint32_t>> choose_victims(const Piece& piece, const Request& request,
                                                         const NodeSet& allowed, NodePool& nodes,
                                                         const std::vector<Preemptible>& leaving,
                                                         std::vector<Preemptible> candidates) {
  constexpr std::size_t kPasses = 3;  // with Slurm's default preempt_reorder_count of 1
  Vacancy before(piece, request, allowed, nodes);
  for (const Preemptible& job : leaving) before.remove(job);
  std::vector<std::uint32_t> victims;
  if (before.room().total >= request.pieces) return victims;

  std::vector<Slice> chosen;
  const auto nodes_shared = [&](const Preemptible& job) {
    return std::ranges::count_if(
        job.freed, [&](const Slice& slice) { return std::ranges::count(chosen, slice.node, &Slice::node) > 0; });
  };
  for (std::size_t pass = 1;; ++pass) {
    Vacancy vacancy = before;
    auto end = candidates.begin();
    while (end != candidates.end() && vacancy.room().total < request.pieces) vacancy.remove(*end++);
    if (vacancy.room().total < request.pieces) return std::nullopt;
    nodes.choose(request, vacancy.room(), vacancy.room().nodes, chosen);
    if (pass >= std::min(kPasses, candidates.size())) {
      for (auto job = candidates.begin(); job != end; ++job) {
        if (nodes_shared(*job) > 0) victims.push_back(job->ticket);
      }
      return victims;
    }
    std::rotate(candidates.begin(), end - 1, end);
    std::ranges::stable_sort(candidates.begin() + 1, end, std::greater<>(), nodes_shared);
  }
}

}  // namespace rackcast
