#include "simcore/scheduling/replay.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "simcore/scheduling/bursting.hpp"
#include "simcore/scheduling/policy.hpp"

namespace rackcast {
namespace {

class EventLoop {
 public:
  EventLoop(const Problem& problem, Execution& execution, Random random)
      : problem_(problem),
        execution_(execution),
        state_(problem, execution, random.uniform() * problem.config.priority.calc_period),
        policy_(make_policy(state_, random)),
        budget_(problem) {}

  std::vector<Outcome> run(const Progress& progress) && {
    const std::size_t report_every = problem_.jobs.size() / 200 + 1;
    std::size_t next_report = report_every;
    std::vector<std::uint32_t> done;
    for (Seconds wake = kNever;;) {
      const Seconds arrival = arrived_ < problem_.jobs.size() ? problem_.jobs[arrived_].ready : kNever;
      const Seconds release = completing_.empty() ? kNever : completing_.top().first;
      done.clear();
      const Seconds now = execution_.advance(std::min({wake, arrival, release, next_burst()}), done);
      if (now == kNever) break;
      state_.set_time(now);

      Events events{.freed = free_nodes(done)};
      for (; arrived_ < problem_.jobs.size() && problem_.jobs[arrived_].ready <= now; ++arrived_) {
        state_.admit(arrived_);
        if (state_.outcomes()[arrived_].fate != Fate::kWaiting && budget_.permits(arrived_)) offer_to_cloud(arrived_);
        events.arrived = true;
      }
      if (events.arrived || events.freed || now >= wake) wake = policy_->schedule(events);
      if (next_burst() <= now && send_overdue()) wake = policy_->schedule({.freed = true});
      if (progress && arrived_ + finished_ >= 2 * next_report) {
        next_report += report_every;
        progress(static_cast<double>(arrived_ + finished_) / static_cast<double>(2 * problem_.jobs.size()));
      }
    }
    // A job can still be pending only if a limit on hours holds it and usage never decays.
    for (Outcome& outcome : state_.outcomes()) {
      if (outcome.fate == Fate::kWaiting) outcome.fate = Fate::kOverCap;
    }
    return std::move(state_.outcomes());
  }

 private:
  /// Returns when the oldest pending job that may burst reaches the wait threshold.
  Seconds next_overdue() {
    for (; problem_.burst && oldest_ < arrived_; ++oldest_) {
      if (state_.outcomes()[oldest_].fate == Fate::kWaiting && budget_.permits(oldest_))
        return problem_.jobs[oldest_].ready + problem_.burst->after;
    }
    return kNever;
  }

  Seconds next_burst() {
    return std::min(next_overdue(), refused_.empty() ? kNever : std::max(state_.now(), budget_.next_increase()));
  }

  /// Sends a job to the cloud if the monthly cap allows, and returns whether it did. A refused job keeps its place in
  /// the queue, and is offered again later.
  bool offer_to_cloud(JobIndex job) {
    if (state_.outcomes()[job].completed()) return false;
    const bool taken = budget_.take(job, state_.now());
    taken ? state_.send_to_cloud(job) : refused_.push_back(job);
    return taken;
  }

  /// Offers the overdue and previously refused jobs to the cloud. Returns whether any job was sent.
  bool send_overdue() {
    bool left = false;
    if (budget_.has_increased(state_.now())) {
      for (const JobIndex job : std::exchange(refused_, {})) left |= offer_to_cloud(job);
    }
    for (; next_overdue() <= state_.now(); ++oldest_) left |= offer_to_cloud(oldest_);
    return left;
  }

  /// Finishes the jobs in `done`, and releases the nodes whose delay has passed. Returns whether any nodes became free.
  bool free_nodes(const std::vector<std::uint32_t>& done) {
    bool freed = false;
    for (const std::uint32_t ticket : done) {
      const Outcome& outcome = state_.finish(ticket);
      const Seconds delay =
          (outcome.end - outcome.start) * (1 / problem_.config.availability - 1) + policy_->release_delay();
      ++finished_;
      if (delay > Seconds{}) {
        completing_.emplace(state_.now() + delay, ticket);
      } else {
        state_.release(ticket);
        freed = true;
      }
    }
    for (; !completing_.empty() && completing_.top().first <= state_.now(); completing_.pop()) {
      state_.release(completing_.top().second);
      freed = true;
    }
    return freed;
  }

  using PendingRelease = std::pair<Seconds, std::uint32_t>;

  const Problem& problem_;
  Execution& execution_;
  SchedulerState state_;
  std::unique_ptr<Policy> policy_;
  std::priority_queue<PendingRelease, std::vector<PendingRelease>, std::greater<>>
      completing_;  // finished jobs whose nodes are not yet free
  BurstBudget budget_;
  std::vector<JobIndex> refused_;
  JobIndex arrived_ = 0;
  JobIndex oldest_ = 0;
  std::size_t finished_ = 0;
};

}  // namespace

std::vector<Outcome> replay(const Problem& problem, Execution& execution, std::uint64_t seed,
                            const Progress& progress) {
  return EventLoop(problem, execution, Random(seed)).run(progress);
}

std::map<std::string, std::size_t> unrunnable_jobs(const Problem& problem, const std::vector<Outcome>& outcomes) {
  std::map<std::string, std::size_t> reasons;
  for (JobIndex job = 0; job < outcomes.size(); ++job) {
    if (outcomes[job].fate == Fate::kTooLarge) ++reasons[problem.shape_of(job).obstacle];
    if (outcomes[job].fate == Fate::kOverCap) ++reasons["is over a cap of its account, user or QoS"];
  }
  return reasons;
}

}  // namespace rackcast
