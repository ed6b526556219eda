#include "simcore/planning/simulation/wait_figures.hpp"

#include <algorithm>

#include "simcore/planning/simulation/node_access.hpp"

namespace rackcast {
namespace {

std::vector<SizeWaits> waits_by_account(const Trace& trace, std::vector<std::vector<double>> waits) {
  constexpr std::size_t kNamed = 10;
  std::vector<std::size_t> jobs(waits.size());
  for (const Job& job : trace.jobs) ++jobs[job.account];
  std::vector<Label> order;
  for (Label account = 0; account < jobs.size(); ++account) {
    if (jobs[account] > 0) order.push_back(account);
  }
  std::ranges::stable_sort(order, std::greater<>(), [&](Label account) { return jobs[account]; });
  for (std::size_t place = kNamed + 1; place < order.size(); ++place)
    waits[order[kNamed]].insert(waits[order[kNamed]].end(), waits[order[place]].begin(), waits[order[place]].end());
  std::vector<SizeWaits> result;
  for (std::size_t place = 0; place < std::min(order.size(), kNamed + 1); ++place) {
    const std::string& name = trace.labels[order[place]];
    const std::size_t completed = waits[order[place]].size();
    if (const auto summary = summarise_waits(std::move(waits[order[place]])))
      result.push_back({place == kNamed && order.size() > kNamed + 1 ? "(all others)"
                        : name.empty()                               ? "(none)"
                                                                     : name,
                        completed, *summary});
  }
  return result;
}

/// Returns the waits of each QoS or partition, or none if all jobs have the same.
std::vector<SizeWaits> waits_by(Label Job::* group, const Trace& trace, const Problem& problem,
                                const std::vector<Outcome>& outcomes) {
  if (std::ranges::adjacent_find(trace.jobs, std::not_equal_to<>(), group) == trace.jobs.end()) return {};
  std::map<Label, std::vector<double>> waits;
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Job& job = trace.jobs[problem.jobs[index].source];
    if (outcomes[index].completed())
      waits[job.*group].push_back((outcomes[index].start - (job.submit - trace.jobs.front().submit)).value());
  }
  std::vector<SizeWaits> rows;
  for (auto& [label, seconds] : waits) {
    const std::size_t jobs = seconds.size();
    rows.push_back({label == 0 ? "(none)" : trace.labels[label], jobs,
                    summarise_waits(std::move(seconds)).value_or(WaitSummary{})});
  }
  std::ranges::sort(rows, {}, &SizeWaits::name);
  return rows;
}

/// Returns the values at each percentile from 0 to 100, or none if there are no values.
std::vector<double> percentiles_of(std::vector<double> values) {
  std::ranges::sort(values);
  std::vector<double> percentiles;
  for (std::size_t percent = 0; percent <= 100 && !values.empty(); ++percent)
    percentiles.push_back(values[(percent * (values.size() - 1) + 50) / 100]);
  return percentiles;
}

TargetWait wait_for(const WaitTarget& target, const Trace& trace, const Problem& problem,
                    const std::vector<Outcome>& outcomes) {
  const std::vector<bool> is_named = labels_among(target.accounts, trace.labels);
  std::vector<double> waits;
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    const Job& job = trace.jobs[problem.jobs[index].source];
    if (outcomes[index].completed() && target.covers(size_of(job, true)) &&
        (target.accounts.empty() || is_named[job.account]))
      waits.push_back((outcomes[index].start - problem.jobs[index].ready - outcomes[index].held).value());
  }
  if (waits.empty()) return {};
  TargetWait result{waits.size(), quantile(waits, target.percentile / 100)};
  result.percentiles_s = percentiles_of(std::move(waits));
  return result;
}

}  // namespace

void add_waits(const Trial& trial, const Problem& problem, const std::vector<Outcome>& outcomes, Simulated& result) {
  const Trace& trace = *trial.demand.trace;
  std::vector<double> from_submit;
  std::vector<double> from_eligible;
  std::map<int, std::vector<double>> by_size;
  std::vector<std::vector<double>> by_account(trace.labels.size());
  for (JobIndex index = 0; index < outcomes.size(); ++index) {
    if (!outcomes[index].completed()) continue;
    const Job& job = trace.jobs[problem.jobs[index].source];
    from_eligible.push_back((outcomes[index].start - problem.jobs[index].ready - outcomes[index].held).value());
    from_submit.push_back((outcomes[index].start - (job.submit - trace.jobs.front().submit)).value());
    by_size[size_band(size_of(job, true))].push_back(from_submit.back());
    by_account[job.account].push_back(from_submit.back());
  }
  result.jobs_completed = from_submit.size();
  result.jobs_unrunnable = outcomes.size() - from_submit.size();
  result.unrunnable = unrunnable_jobs(problem, outcomes);
  for (auto& [band, waits] : by_size) {
    const std::size_t jobs = waits.size();
    result.wait_by_size.push_back(
        {size_band_name(band), jobs, summarise_waits(std::move(waits)).value_or(WaitSummary{})});
  }
  result.wait_by_account = waits_by_account(trace, std::move(by_account));
  result.wait_by_qos = waits_by(&Job::qos, trace, problem, outcomes);
  result.wait_by_partition = waits_by(&Job::partition, trace, problem, outcomes);
  result.wait_s = summarise_waits(from_submit);
  result.eligible_wait_s = summarise_waits(std::move(from_eligible));
  result.wait_percentiles_s = percentiles_of(std::move(from_submit));
  for (const WaitTarget& target : trial.targets)
    result.target_waits.push_back(wait_for(target, trace, problem, outcomes));
}

}  // namespace rackcast
