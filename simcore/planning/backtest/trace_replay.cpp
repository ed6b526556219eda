#include "simcore/planning/backtest/trace_replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hardware_db/support/large.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/backtest/replay_problem.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast {
namespace {

void add_share(std::optional<WaitSummary>& mean, const std::optional<WaitSummary>& summary, double share) {
  if (!summary) return;
  WaitSummary sum = mean.value_or(WaitSummary{});
  for (const auto figure : {&WaitSummary::mean, &WaitSummary::p50, &WaitSummary::p95, &WaitSummary::max}) {
    sum.*figure += share * (*summary).*figure;
  }
  mean = sum;
}

/// Adds one repeat's part of the means.
void add_repeat(const Trace& trace, const ReplayProblem& posed, const std::vector<Outcome>& outcomes,
                ReplayResult& result) {
  std::vector<double> from_submit;
  std::vector<double> from_eligible;
  reserve_large(from_submit, outcomes.size());
  reserve_large(from_eligible, outcomes.size());
  Seconds busy;
  Seconds horizon = std::max(trace.span(), kSecond);
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    const QueuedJob& job = posed.problem.jobs[index];
    if (!outcome.completed()) continue;
    from_eligible.push_back((outcome.start - job.ready).value());
    from_submit.push_back((outcome.start - (trace.jobs[job.source].submit - trace.jobs.front().submit)).value());
    busy += posed.sizes[job.source] * job.runtime;
    horizon = std::max(horizon, outcome.end);
  }
  const double share = 1.0 / result.repeats;
  result.utilization += share * (busy / horizon) / result.capacity;
  const bool alike = from_submit == from_eligible;
  auto waits = summarise_waits(std::move(from_submit));
  add_share(result.wait_s, waits, share);
  if (!alike) waits = summarise_waits(std::move(from_eligible));
  add_share(result.eligible_wait_s, waits, share);
}

}  // namespace

TraceReplay replay_trace(const Trace& trace, const ReplayRequest& request, Simulator& simulator,
                         const Progress& progress) {
  const ReplayProblem posed = pose_replay(trace, request);
  const double replay_share = request.backtest ? 0.2 : 1;
  const auto schedules = run_replays(posed.problem, request.repeats, simulator, stage(progress, 0, replay_share));

  TraceReplay replayed{posed.result};
  reserve_large(replayed.schedule, trace.jobs.size());
  replayed.schedule.resize(trace.jobs.size());
  ReplayResult& result = replayed.result;
  for (const auto& outcomes : schedules) add_repeat(trace, posed, outcomes, result);
  const std::vector<Outcome>& first = schedules.front();
  for (JobIndex index = 0; index < first.size(); ++index)
    replayed.schedule[posed.problem.jobs[index].source] = first[index];
  result.jobs_completed = static_cast<std::size_t>(std::ranges::count_if(first, &Outcome::completed));
  result.jobs_unrunnable = first.size() - result.jobs_completed;
  result.unrunnable = unrunnable_jobs(posed.problem, first);
  for (const auto& [reason, jobs] : result.unrunnable) {
    result.warnings.push_back(fmt::format("{} cannot run: each {}.", counted(jobs, "job"), reason));
  }
  result.observed_wait_s = recorded_waits(trace, WaitFrom::kSubmit);
  const bool held = std::ranges::any_of(trace.jobs, [](const Job& job) { return job.eligible != job.submit; });
  result.observed_eligible_wait_s = held ? recorded_waits(trace, WaitFrom::kEligible) : result.observed_wait_s;
  if (request.backtest)
    result.backtest = backtest(trace, posed, schedules, simulator, stage(progress, replay_share, 1));
  return replayed;
}

std::string schedule_csv(const Trace& trace, const std::vector<Outcome>& schedule) {
  std::string csv = "id,submit_s,start_s,end_s,eligible_s,wait_s,observed_wait_s,status\n";
  const auto text = [](Seconds time) { return fmt::to_string(std::round(time.value() * 1e6) / 1e6); };
  const Seconds origin = trace.jobs.front().submit;
  for (std::size_t index = 0; index < schedule.size(); ++index) {
    const Job& job = trace.jobs[index];
    const Outcome& outcome = schedule[index];
    const auto if_run = [&](Seconds time) { return outcome.completed() ? text(time) : ""; };
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{},{}\n", csv_cell(job.id), text(job.submit),
                   if_run(origin + outcome.start), if_run(origin + outcome.end), text(job.eligible),
                   if_run(outcome.start - (job.submit - origin)), job.wait ? text(*job.wait) : "",
                   outcome.completed() ? "completed" : "unrunnable");
  }
  return csv;
}

}  // namespace rackcast
