#include "simcore/planning/site/job_runs.hpp"

#include <algorithm>

#include "hardware_db/support/large.hpp"

namespace rackcast {

namespace {

/// A run that does not follow the order of the problem's jobs.
struct DisplacedRun {
  Seconds ready;
  std::size_t number = 0;  ///< counts the segments first, and then the jobs; it breaks ties

  bool operator<(const DisplacedRun& other) const {
    return ready != other.ready ? ready < other.ready : number < other.number;
  }
};

void add_run(std::size_t number, const Problem& problem, const Schedule& schedule, JobRuns& runs) {
  if (number < schedule.segments.size()) {
    const Segment& segment = schedule.segments[number];
    const QueuedJob& job = problem.jobs[segment.job];
    runs.problem.jobs.push_back({segment.ready, segment.kept, job.limit, job.lane, job.source});
    runs.outcomes.push_back({segment.start, segment.end, segment.way,
                             segment.cause == SegmentEnd::kBurst ? Fate::kBurst : Fate::kRan, segment.crossing});
    return;
  }
  const std::size_t index = number - schedule.segments.size();
  Outcome& outcome = runs.outcomes.emplace_back(schedule.outcomes[index]);
  runs.problem.jobs.emplace_back(problem.jobs[index]).ready += std::exchange(outcome.held, {});
}

}  // namespace

std::optional<JobRuns> split_into_runs(const Problem& problem, const Schedule& schedule) {
  const auto was_held = [](const Outcome& outcome) { return outcome.held > Seconds{}; };
  if (schedule.segments.empty() && std::ranges::none_of(schedule.outcomes, was_held)) return std::nullopt;
  // The jobs are in the order of their ready times, so only the segments and the held jobs need to be sorted.
  const std::size_t segments = schedule.segments.size();
  std::vector<DisplacedRun> displaced;
  std::vector<bool> is_displaced(problem.jobs.size());
  for (const Segment& segment : schedule.segments) {
    is_displaced[segment.job] = true;
    displaced.push_back({segment.ready, displaced.size()});
  }
  for (JobIndex index = 0; index < problem.jobs.size(); ++index) {
    if (is_displaced[index] || !was_held(schedule.outcomes[index])) continue;
    is_displaced[index] = true;
    displaced.push_back({problem.jobs[index].ready + schedule.outcomes[index].held, segments + index});
  }
  std::sort(displaced.begin(), displaced.end());

  JobRuns runs;
  reserve_large(runs.problem.jobs, problem.jobs.size() + segments);
  reserve_large(runs.outcomes, problem.jobs.size() + segments);
  runs.problem = problem;
  runs.problem.jobs.clear();
  runs.problem.dependencies.clear();
  runs.problem.arrays.clear();
  auto next = displaced.begin();
  for (JobIndex index = 0; index < problem.jobs.size(); ++index) {
    if (is_displaced[index]) continue;
    const DisplacedRun whole{problem.jobs[index].ready, segments + index};
    for (; next != displaced.end() && *next < whole; ++next) add_run(next->number, problem, schedule, runs);
    add_run(whole.number, problem, schedule, runs);
  }
  for (; next != displaced.end(); ++next) add_run(next->number, problem, schedule, runs);
  return runs;
}

InterruptionLosses losses_in(const Problem& problem, const std::vector<Segment>& segments) {
  InterruptionLosses losses;
  for (const Segment& segment : segments) {
    const double gpus = problem.shape_of(segment.job).ways[segment.way].total.gpus();
    losses.preemptions += segment.was_preempted() ? 1 : 0;
    losses.cancellations += segment.cause == SegmentEnd::kCancelled ? 1 : 0;
    losses.failures += segment.cause == SegmentEnd::kNodeFailed ? 1 : 0;
    (segment.was_preempted() ? losses.preempted_gpu_hours : losses.failed_gpu_hours) += gpus * (segment.lost / kHour);
    losses.failed_gpu_hours += gpus * (segment.restart / kHour);
  }
  return losses;
}

}  // namespace rackcast
