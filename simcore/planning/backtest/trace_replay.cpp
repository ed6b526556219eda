#include "simcore/planning/backtest/trace_replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hardware_db/support/large.hpp"
#include "simcore/planning/backtest/estate_nodes.hpp"
#include "simcore/planning/backtest/replay_codes.hpp"
#include "simcore/planning/backtest/replay_problem.hpp"
#include "simcore/planning/site/job_runs.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "simcore/scheduling/site/eligibility.hpp"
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
    from_eligible.push_back((outcome.start - job.ready - outcome.held).value());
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

/// Summarises the waits and preemptions of each QoS or partition, over all repeats. Returns none if no job has one.
std::vector<GroupWaits> waits_by_group(Label Job::* group, const Trace& trace, const Problem& problem,
                                       const std::vector<Schedule>& schedules) {
  if (std::ranges::all_of(trace.jobs, [&](const Job& job) { return job.*group == 0; })) return {};
  struct Tally {
    GroupWaits row;
    std::vector<double> recorded, replayed;
    std::optional<WaitSummary> mean;
  };
  std::map<Label, Tally> tallies;
  for (const Job& job : trace.jobs) {
    Tally& tally = tallies[job.*group];
    ++tally.row.jobs;
    tally.row.observed_preemptions += job.preemptions;
    if (job.wait) tally.recorded.push_back(job.wait->value());
  }
  const double share = 1.0 / static_cast<double>(schedules.size());
  const auto job_at = [&](JobIndex index) -> const Job& { return trace.jobs[problem.jobs[index].source]; };
  for (const auto& [outcomes, segments] : schedules) {
    for (JobIndex index = 0; index < outcomes.size(); ++index) {
      const Seconds wait = outcomes[index].start - (job_at(index).submit - trace.jobs.front().submit);
      if (outcomes[index].completed()) tallies[job_at(index).*group].replayed.push_back(wait.value());
    }
    for (const Segment& segment : segments)
      tallies[job_at(segment.job).*group].row.preemptions += segment.was_preempted() ? share : 0;
    for (auto& [label, tally] : tallies)
      add_weighted(tally.mean, summarise_waits(std::exchange(tally.replayed, {})), share);
  }
  std::vector<GroupWaits> rows;
  for (auto& [label, tally] : tallies) {
    if (!tally.mean) continue;
    GroupWaits& row = rows.emplace_back(std::move(tally.row));
    row.name = label == 0 ? "(none)" : trace.labels[label];
    row.wait_s = *tally.mean;
    row.observed_wait_s = summarise_waits(std::move(tally.recorded));
  }
  std::ranges::sort(rows, {}, &GroupWaits::name);
  return rows;
}

/// Records the preemptions, dependencies and outages that took part in the replay.
void add_site_figures(const Trace& trace, const Problem& problem, const std::vector<Schedule>& schedules,
                      ReplayResult& result) {
  for (const Schedule& schedule : schedules) {
    const InterruptionLosses losses = losses_in(problem, schedule.segments);
    result.preemptions += static_cast<double>(losses.preemptions);
    result.jobs_cancelled += static_cast<double>(losses.cancellations);
    result.preempted_gpu_hours += losses.preempted_gpu_hours;
  }
  for (double* sum : {&result.preemptions, &result.jobs_cancelled, &result.preempted_gpu_hours}) *sum /= result.repeats;
  for (const Job& job : trace.jobs) result.observed_preemptions += job.preemptions;
  result.observed_preempted_gpu_hours = trace.preempted_gpu_hours;
  result.wait_by_qos = waits_by_group(&Job::qos, trace, problem, schedules);
  result.wait_by_partition = waits_by_group(&Job::partition, trace, problem, schedules);
  std::vector<bool> depends(problem.jobs.size());
  for (const Dependency& dependency : problem.dependencies) depends[dependency.job] = true;
  result.dependent_jobs = static_cast<std::size_t>(std::count(depends.begin(), depends.end(), true));
  result.throttled_arrays = problem.throttles.size();
  result.out_of_service_share = share_out_of_service(problem, std::max(trace.span(), kSecond));
}

std::vector<Outcome> in_trace_order(std::vector<Outcome> outcomes, const Problem& problem, std::size_t jobs) {
  if (outcomes.size() == jobs && std::ranges::is_sorted(problem.jobs, {}, &QueuedJob::source)) return outcomes;
  std::vector<Outcome> ordered;
  reserve_large(ordered, jobs);
  ordered.resize(jobs);
  for (JobIndex index = 0; index < outcomes.size(); ++index) ordered[problem.jobs[index].source] = outcomes[index];
  return ordered;
}

ReplayProblem with_outages(const Trace& trace, ReplayRequest request, const std::vector<OutageSpec>& outages) {
  add_outages(request.scheduler, outages);
  return build_replay_problem(trace, request);
}

}  // namespace

ReplayRequest replay_request_of(const Plan& plan, const Catalog& base, bool backtest) {
  return {plan.today, plan.scheduler, 1, backtest,
          plan.existing && !plan.today ? std::make_shared<const EstateNodes>(plan, base) : nullptr};
}

TraceReplay simulate_trace(const Trace& trace, const ReplayRequest& request, Simulator& simulator,
                           const Progress& progress) {
  const auto [first_replay, later_replays] = split_progress(progress, 1, request.backtest ? 1 : 0);
  const Progress replaying = begin_stage(first_replay, {StageKind::kReplay});
  ReplayProblem replay = build_replay_problem(trace, request);
  std::vector<OutageSpec> detected;
  if (request.use_detected_outages || (request.backtest && !replay.knows_outages))
    detected = detect_outages(trace, replay);
  const bool uses_detected = request.use_detected_outages && !detected.empty();
  if (uses_detected) replay = with_outages(trace, request, detected);
  std::vector<Schedule> full = run_schedules(replay.problem, request.repeats, simulator, replaying);
  add_site_figures(trace, replay.problem, full, replay.result);
  std::vector<std::vector<Outcome>> schedules(full.size());
  std::ranges::transform(full, schedules.begin(), [](Schedule& schedule) { return std::move(schedule.outcomes); });

  TraceReplay replayed{replay.result};
  ReplayResult& result = replayed.result;
  for (const auto& outcomes : schedules) add_repeat(trace, replay, outcomes, result);
  const std::vector<Outcome>& first = schedules.front();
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
  result.detected_outages = detected;
  result.uses_detected_outages = uses_detected;
  if (request.backtest) {
    const bool tries_outages = !detected.empty() && !uses_detected;
    const auto [fitting, trying] =
        split_progress(begin_stage(later_replays, {StageKind::kBacktest}), 3, tries_outages ? 2 : 0);
    Backtest& backtest = result.backtest.emplace(run_backtest(trace, replay, schedules, simulator, fitting));
    if (tries_outages) {
      const ReplayProblem trial = with_outages(trace, request, detected);
      const auto outcomes = run_replays(trial.problem, request.repeats, simulator, trying);
      backtest.error_with_outages = tabulate_backtest(trace, trial, outcomes).error;
    }
  }
  replayed.schedule = in_trace_order(std::move(schedules.front()), replay.problem, trace.jobs.size());
  return replayed;
}

std::string schedule_csv(const Trace& trace, const std::vector<Outcome>& schedule) {
  std::string csv = "id,submit_s,start_s,end_s,eligible_s,wait_s,observed_wait_s,status\n";
  const auto text = [](Seconds time) { return fmt::to_string(std::round(time.value() * 1e6) / 1e6); };
  const Seconds origin = trace.jobs.front().submit;
  const ReadyTimes ready(trace);
  for (std::size_t index = 0; index < schedule.size(); ++index) {
    const Job& job = trace.jobs[index];
    const Outcome& outcome = schedule[index];
    const auto if_run = [&](Seconds time) { return outcome.completed() ? text(time) : ""; };
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{},{}\n", csv_cell(job.id), text(job.submit),
                   if_run(origin + outcome.start), if_run(origin + outcome.end),
                   text(origin + ready.of(static_cast<JobIndex>(index)) + outcome.held),
                   if_run(outcome.start - (job.submit - origin)), job.wait ? text(*job.wait) : "",
                   outcome.completed() ? "completed" : "unrunnable");
  }
  return csv;
}

}  // namespace rackcast
