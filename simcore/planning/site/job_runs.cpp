#include "simcore/planning/site/job_runs.hpp"

#include <algorithm>

namespace rackcast {

std::optional<JobRuns> split_into_runs(const Problem& problem, const Schedule& schedule) {
  const auto was_held = [](const Outcome& outcome) { return outcome.held > Seconds{}; };
  if (schedule.segments.empty() && std::ranges::none_of(schedule.outcomes, was_held)) return std::nullopt;
  std::vector<std::pair<QueuedJob, Outcome>> runs;
  runs.reserve(problem.jobs.size() + schedule.segments.size());
  std::vector<bool> is_split(problem.jobs.size());
  for (const Segment& segment : schedule.segments) {
    const QueuedJob& job = problem.jobs[segment.job];
    is_split[segment.job] = true;
    runs.push_back({{segment.ready, segment.kept, job.limit, job.lane, job.source},
                    {segment.start, segment.end, segment.way,
                     segment.cause == SegmentEnd::kBurst ? Fate::kBurst : Fate::kRan, segment.crossing}});
  }
  for (JobIndex index = 0; index < problem.jobs.size(); ++index) {
    if (is_split[index]) continue;
    auto& [job, outcome] = runs.emplace_back(problem.jobs[index], schedule.outcomes[index]);
    job.ready += std::exchange(outcome.held, {});
  }
  std::ranges::stable_sort(runs, {}, [](const auto& run) { return run.first.ready; });

  JobRuns split{problem};
  split.problem.jobs.clear();
  split.problem.dependencies.clear();
  split.problem.arrays.clear();
  split.outcomes.reserve(runs.size());
  for (const auto& [job, outcome] : runs) {
    split.problem.jobs.push_back(job);
    split.outcomes.push_back(outcome);
  }
  return split;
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
