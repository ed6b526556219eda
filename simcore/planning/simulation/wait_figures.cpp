#include "simcore/planning/simulation/wait_figures.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "simcore/planning/simulation/node_access.hpp"

namespace rackcast {
namespace {

/// The waits of the completed jobs, with what they are grouped by. One pass over the trace gathers them.
struct JobWaits {
  std::vector<double> from_submit, from_eligible;
  std::vector<Label> bands, accounts, qos, partitions;
  std::vector<std::size_t> account_jobs;  ///< by label, with the jobs that did not complete
  bool has_one_qos = true, has_one_partition = true;

  JobWaits(const Trace& trace, const Problem& problem, const std::vector<Outcome>& outcomes)
      : account_jobs(trace.labels.size()) {
    const auto completed = static_cast<std::size_t>(std::ranges::count_if(outcomes, &Outcome::completed));
    for (auto* seconds : {&from_submit, &from_eligible}) seconds->resize(completed);
    for (auto* groups : {&bands, &accounts, &qos, &partitions}) groups->resize(completed);
    std::size_t row = 0;
    for (JobIndex index = 0; index < outcomes.size(); ++index) {
      const Job& job = trace.jobs[problem.jobs[index].source];
      const Job& first = trace.jobs.front();
      ++account_jobs[job.account];
      has_one_qos = has_one_qos && job.qos == first.qos;
      has_one_partition = has_one_partition && job.partition == first.partition;
      if (!outcomes[index].completed()) continue;
      from_eligible[row] = (outcomes[index].start - problem.jobs[index].ready - outcomes[index].held).value();
      from_submit[row] = (outcomes[index].start - (job.submit - first.submit)).value();
      bands[row] = static_cast<Label>(size_band(size_of(job, true)));
      accounts[row] = job.account;
      qos[row] = job.qos;
      partitions[row++] = job.partition;
    }
  }

  /// Returns the waits from submit time of each group, for groups that are numbered below `count`.
  [[nodiscard]] std::vector<std::vector<double>> grouped(const std::vector<Label>& groups, std::size_t count) const {
    std::vector<std::size_t> sizes(count);
    for (const Label group : groups) ++sizes[group];
    std::vector<std::vector<double>> waits(count);
    for (std::size_t group = 0; group < count; ++group) waits[group].resize(sizes[group]);
    for (std::size_t job = groups.size(); job-- > 0;) waits[groups[job]][--sizes[groups[job]]] = from_submit[job];
    return waits;
  }
};

void add_wait_row(std::string name, std::vector<double> seconds, std::vector<SizeWaits>& rows) {
  const std::size_t jobs = seconds.size();
  if (const auto summary = summarise_waits(std::move(seconds))) rows.push_back({std::move(name), jobs, *summary});
}

std::vector<SizeWaits> waits_by_size(const JobWaits& all) {
  if (all.bands.empty()) return {};
  auto waits = all.grouped(all.bands, std::ranges::max(all.bands) + 1);
  std::vector<SizeWaits> rows;
  for (std::size_t band = 0; band < waits.size(); ++band)
    add_wait_row(size_band_name(static_cast<int>(band)), std::move(waits[band]), rows);
  return rows;
}

std::vector<SizeWaits> waits_by_account(const JobWaits& all, const Labels& labels) {
  constexpr std::size_t kNamed = 10;
  const std::vector<std::size_t>& jobs = all.account_jobs;
  auto waits = all.grouped(all.accounts, labels.size());
  std::vector<Label> order;
  for (Label account = 0; account < jobs.size(); ++account) {
    if (jobs[account] > 0) order.push_back(account);
  }
  std::ranges::stable_sort(order, std::greater<>(), [&](Label account) { return jobs[account]; });
  for (std::size_t place = kNamed + 1; place < order.size(); ++place)
    waits[order[kNamed]].insert(waits[order[kNamed]].end(), waits[order[place]].begin(), waits[order[place]].end());
  std::vector<SizeWaits> rows;
  for (std::size_t place = 0; place < std::min(order.size(), kNamed + 1); ++place) {
    std::string name = labels[order[place]].empty() ? "(none)" : labels[order[place]];
    if (place == kNamed && order.size() > kNamed + 1) name = "(all others)";
    add_wait_row(std::move(name), std::move(waits[order[place]]), rows);
  }
  return rows;
}

/// Returns the waits of each QoS or partition.
std::vector<SizeWaits> waits_by(const std::vector<Label>& groups, const JobWaits& all, const Labels& labels) {
  auto waits = all.grouped(groups, labels.size());
  std::vector<SizeWaits> rows;
  for (Label label = 0; label < waits.size(); ++label) {
    if (!waits[label].empty()) add_wait_row(label == 0 ? "(none)" : labels[label], std::move(waits[label]), rows);
  }
  std::ranges::sort(rows, {}, &SizeWaits::name);
  return rows;
}

/// Returns the values at each percentile from 0 to 100, or none if there are no values.
std::vector<double> percentiles_of(std::vector<double> values) {
  boost::sort::pdqsort(values.begin(), values.end());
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
  JobWaits all(trace, problem, outcomes);
  result.jobs_completed = all.from_submit.size();
  result.jobs_unrunnable = outcomes.size() - all.from_submit.size();
  result.unrunnable = unrunnable_jobs(problem, outcomes);
  result.wait_by_size = waits_by_size(all);
  result.wait_by_account = waits_by_account(all, trace.labels);
  if (!all.has_one_qos) result.wait_by_qos = waits_by(all.qos, all, trace.labels);
  if (!all.has_one_partition) result.wait_by_partition = waits_by(all.partitions, all, trace.labels);
  const bool none_was_held = all.from_eligible == all.from_submit;
  result.eligible_wait_s = summarise_waits(std::move(all.from_eligible));
  result.wait_s = none_was_held ? result.eligible_wait_s : summarise_waits(all.from_submit);
  result.wait_percentiles_s = percentiles_of(std::move(all.from_submit));
  for (const WaitTarget& target : trial.targets)
    result.target_waits.push_back(wait_for(target, trace, problem, outcomes));
}

}  // namespace rackcast
