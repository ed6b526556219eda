#include "simcore/planning/backtest/trace_replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hardware_db/support/large.hpp"
#include "simcore/planning/backtest/estate_nodes.hpp"
#include "simcore/planning/backtest/replay_codes.hpp"
#include "simcore/planning/backtest/replay_problem.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast {
namespace {

void add_weighted(std::optional<WaitSummary>& mean, const std::optional<WaitSummary>& summary, double share) {
  if (!summary) return;
  WaitSummary sum = mean.value_or(WaitSummary{});
  for (const auto figure : {&WaitSummary::mean, &WaitSummary::p50, &WaitSummary::p95, &WaitSummary::max}) {
    sum.*figure += share * (*summary).*figure;
  }
  mean = sum;
}

/// Adds one repeat's contribution to the mean waits and utilisation.
void add_repeat(const Trace& trace, const ReplayProblem& replay, const std::vector<Outcome>& outcomes,
                ReplayResult& result) {
  std::vector<double> from_submit;
  std::vector<double> from_eligible;
  reserve_large(from_submit, outcomes.size());
  reserve_large(from_eligible, outcomes.size());
  Seconds busy;
  Seconds horizon = std::max(trace.span(), kSecond);
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Outcome& outcome = outcomes[index];
    const QueuedJob& job = replay.problem.jobs[index];
    if (!outcome.completed()) continue;
    from_eligible.push_back((outcome.start - job.ready).value());
    from_submit.push_back((outcome.start - (trace.jobs[job.source].submit - trace.jobs.front().submit)).value());
    busy += replay.sizes[job.source] * job.runtime;
    horizon = std::max(horizon, outcome.end);
  }
  const double share = 1.0 / result.repeats;
  result.utilization += share * (busy / horizon) / result.capacity;
  const bool same_waits = from_submit == from_eligible;
  auto waits = summarise_waits(std::move(from_submit));
  add_weighted(result.wait_s, waits, share);
  if (!same_waits) waits = summarise_waits(std::move(from_eligible));
  add_weighted(result.eligible_wait_s, waits, share);
}

}  // namespace

ReplayRequest replay_request_of(const Plan& plan, const Catalog& base, bool backtest) {
  return {plan.today, plan.scheduler, 1, backtest,
          plan.existing && !plan.today ? std::make_shared<const EstateNodes>(plan, base) : nullptr};
}

TraceReplay simulate_trace(const Trace& trace, const ReplayRequest& request, Simulator& simulator,
                           const Progress& progress) {
  const ReplayProblem replay = build_replay_problem(trace, request);
  const double replay_share = request.backtest ? 0.2 : 1;
  const auto schedules = run_replays(replay.problem, request.repeats, simulator, stage(progress, 0, replay_share));

  TraceReplay replayed{replay.result};
  reserve_large(replayed.schedule, trace.jobs.size());
  replayed.schedule.resize(trace.jobs.size());
  ReplayResult& result = replayed.result;
  for (const auto& outcomes : schedules) add_repeat(trace, replay, outcomes, result);
  const std::vector<Outcome>& first = schedules.front();
  for (JobIndex index = 0; index < first.size(); ++index)
    replayed.schedule[replay.problem.jobs[index].source] = first[index];
  result.jobs_completed = static_cast<std::size_t>(std::ranges::count_if(first, &Outcome::completed));
  result.jobs_unrunnable = first.size() - result.jobs_completed;
  result.unrunnable = unrunnable_jobs(replay.problem, first);
  for (const auto& [reason, jobs] : result.unrunnable) {
    result.findings.push_back(
        {.code = code::replay::kJobsUnrunnable, .arguments{{"jobs", static_cast<double>(jobs)}, {"reason", reason}}});
  }
  result.observed_wait_s = recorded_waits(trace, WaitFrom::kSubmit);
  const bool any_held = std::ranges::any_of(trace.jobs, [](const Job& job) { return job.eligible != job.submit; });
  result.observed_eligible_wait_s = any_held ? recorded_waits(trace, WaitFrom::kEligible) : result.observed_wait_s;
  if (request.backtest)
    result.backtest = run_backtest(trace, replay, schedules, simulator, stage(progress, replay_share, 1));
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
