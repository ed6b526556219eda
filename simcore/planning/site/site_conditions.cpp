#include "simcore/planning/site/site_conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/calendar.hpp"
#include "workloads/readers/date_parser.hpp"

namespace rackcast {
namespace {

template <typename Rules>
Rules& rules_to_change(std::vector<Rules>& all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &Rules::name);
  return found != all.end() ? *found : all.emplace_back(Rules{.name = name});
}

/// Lets the groups that were never preempted preempt those that were. Returns false if the trace has only one sort.
bool assume_preemption(PreemptBy by, const Trace& trace, SchedulerConfig& config, std::vector<Finding>& findings) {
  std::map<Label, bool> was_preempted;
  for (const Job& job : trace.jobs)
    was_preempted[by == PreemptBy::kQos ? job.qos : job.partition] |= job.preemptions > 0;
  std::vector<std::string> victims;
  std::vector<std::string> others;
  std::vector<std::string> shown;
  for (const auto& [label, preempted] : was_preempted) {
    (preempted ? victims : others).push_back(trace.labels.original(label));
    if (preempted) shown.push_back(trace.labels[label]);
  }
  if (others.empty()) return false;
  if (by == PreemptBy::kQos) {
    for (const std::string& name : others) rules_to_change(config.qos, name).preempts = victims;
  } else {
    for (const std::string& name : others) rules_to_change(config.partitions, name).preempt_mode = PreemptMode::kOff;
    for (const std::string& name : victims) rules_to_change(config.partitions, name).tier = 0;
  }
  if (!config.preemption.by && !trace.requeued_jobs_resume) config.preemption.mode = PreemptMode::kCancel;
  config.preemption.by = by;
  findings.push_back({code::kPreemptionAssumed,
                      Severity::kWarning,
                      "scheduler.preemption",
                      {{"by", by == PreemptBy::kQos ? "qos" : "partition"}, {"names", shown}}});
  return true;
}

void complete_preemption(SchedulerConfig& config, const Trace& trace, std::vector<Finding>& findings) {
  std::optional<PreemptBy>& by = config.preemption.by;
  const bool names_victims = !std::ranges::all_of(config.qos, &std::vector<std::string>::empty, &Qos::preempts);
  const auto has_mode = [](const Partition& partition) { return partition.preempt_mode.has_value(); };
  if (!by && names_victims) by = PreemptBy::kQos;
  if (!by && std::ranges::any_of(config.partitions, has_mode)) by = PreemptBy::kPartition;
  double preemptions = 0;
  for (const Job& job : trace.jobs) preemptions += job.preemptions;
  if (preemptions == 0 || by == PreemptBy::kPartition || (by == PreemptBy::kQos && names_victims)) return;
  if (by != PreemptBy::kNone && assume_preemption(PreemptBy::kQos, trace, config, findings)) return;
  if (!by && assume_preemption(PreemptBy::kPartition, trace, config, findings)) return;
  findings.push_back({code::kPreemptionNotReplayed,
                      Severity::kWarning,
                      "scheduler.preemption",
                      {{"preemptions", preemptions}, {"gpu_hours", trace.preempted_gpu_hours}}});
}

/// Sites close a project by allowing it no jobs. That is today's state, and must not stop the jobs that it has run.
void reopen_closed_accounts(SlurmSite& site, const Trace& trace) {
  bool has_warned = false;
  for (Association& entry : site.config.associations) {
    if (entry.limits.jobs != 0 && entry.max_jobs != 0) continue;
    if (entry.limits.jobs == 0) entry.limits.jobs.reset();
    if (entry.max_jobs == 0) entry.max_jobs.reset();
    const auto is_its = [&](const Job& job) {
      return trace.labels[job.account] == entry.account && (entry.user.empty() || trace.labels[job.user] == entry.user);
    };
    if (!has_warned && std::ranges::any_of(trace.jobs, is_its)) {
      has_warned = true;
      site.warnings.push_back(
          fmt::format("Accounts or users that may run no jobs today, such as {}, have jobs in the trace. "
                      "Those are replayed without that limit.",
                      in_quotes(entry.user.empty() ? entry.account : entry.user)));
    }
  }
}

/// Converts the times of outages to the clock of a replay, which starts at the trace's first submit.
class ReplayClock {
 public:
  explicit ReplayClock(const Trace& trace) : trace_(trace), zone_(trace.time_zone) {}

  /// Returns `kNever` for a trace without dates.
  [[nodiscard]] Seconds at_local(Seconds wall_clock) const {
    return wall_clock == kNever ? kNever : at_unix(zone_.to_unix(wall_clock).earlier);
  }
  [[nodiscard]] Seconds start_of(const OutageSpec& outage) const {
    if (const auto seconds = to_number(outage.start)) return Seconds(*seconds) - trace_.jobs.front().submit;
    const auto written = readers::parse_date(outage.start);
    const auto wall_clock = written ? written->wall_clock() : std::nullopt;
    if (!written || !wall_clock)
      throw InputError("scheduler.outages",
                       in_quotes(outage.start) + " is not a time. Write it as in 2026-03-01T08:00.");
    return written->utc_offset ? at_unix(*wall_clock - *written->utc_offset) : at_local(*wall_clock);
  }

 private:
  [[nodiscard]] Seconds at_unix(Seconds time) const {
    const std::optional<Seconds> origin = unix_origin_of(trace_);
    return origin ? time - *origin - trace_.jobs.front().submit : kNever;
  }

  const Trace& trace_;
  TimeZone zone_;
};

/// Builds the calendar of one problem.
class CalendarBuilder {
 public:
  CalendarBuilder(const SchedulerSpec& spec, const Trace& trace, Problem& problem)
      : spec_(spec), problem_(problem), clock_(trace), nodes_(problem.nodes.size()), end_(trace.span()) {
    for (const Job& job : trace.jobs) {
      if (job.wait) end_ = std::max(end_, job.submit + *job.wait - trace.jobs.front().submit);
      if (job.reservation != 0) used_reservations_.insert(trace.labels.original(job.reservation));
    }
  }

  void add_stated(const std::function<bool(OutageKind)>& applies) {
    for (const OutageSpec& outage : spec_.outages) {
      if (!applies(outage.kind)) continue;
      const Seconds begin = clock_.start_of(outage);
      const auto count = static_cast<std::size_t>(std::lround(outage.share * static_cast<double>(nodes_)));
      add(begin, begin + outage.hours * kHour,
          outage.kind == OutageKind::kMaintenance ? Notice::kMaintenance : Notice::kDrain,
          [&](std::size_t node) { return (node + 1) * count / nodes_ > node * count / nodes_; });
    }
  }

  /// `site_nodes` is empty if each node is to follow the recorded one at the same share of the list of nodes.
  void add_recorded(const std::vector<std::size_t>& site_nodes, const std::function<bool(OutageKind)>& applies) {
    const std::size_t recorded = spec_.calendar.nodes;
    for (const RecordedOutage& outage : spec_.calendar.outages) {
      const bool is_whole = outage.nodes.size() == recorded;
      const bool is_maintenance = is_whole && notice_of(outage) == Notice::kMaintenance;
      if ((is_maintenance || !outage.is_reservation) &&
          !applies(is_maintenance ? OutageKind::kMaintenance : OutageKind::kUnplanned))
        continue;
      const auto closed =
          static_cast<std::size_t>(std::lround(closed_share(outage) * static_cast<double>(outage.nodes.size())));
      NodeSet out(recorded);
      for (std::size_t at = 0; at < closed; ++at) out.put(outage.nodes[at], true);
      add(clock_.at_local(outage.begin), clock_.at_local(outage.end), notice_of(outage), [&](std::size_t node) {
        return out.has(site_nodes.empty() ? (2 * node + 1) * recorded / (2 * nodes_) : site_nodes[node]);
      });
    }
  }

  /// Spreads the windows evenly over the span, and gives them together the share of it that the plan states.
  void add_regular(const MaintenanceSpec& maintenance, Seconds span) {
    const double due = span / (maintenance.every_days * kDay);
    const double windows = std::max(1.0, std::round(due));
    const Seconds interval = span / windows;
    const Seconds length = maintenance.hours * kHour * (due / windows);
    for (int window = 0; window < windows; ++window) {
      const Seconds begin = (window + 0.5) * interval - length / 2;
      add(begin, begin + length, Notice::kMaintenance, [](std::size_t) { return true; });
    }
    if (windows > 1) problem_.longest_notice = (interval - length) / 2;
  }

  void finish() { std::ranges::stable_sort(problem_.outages, {}, &Outage::begin); }

 private:
  [[nodiscard]] Notice notice_of(const RecordedOutage& outage) const {
    if (!outage.is_reservation) return outage.was_drained ? Notice::kDrain : Notice::kNone;
    return used_reservations_.contains(outage.name) ? Notice::kReservation : Notice::kMaintenance;
  }

  /// If the trace does not say which jobs had a reservation, they are replayed like all others. Only the part that they
  /// left unused is then closed. Slurm adds up the unused time only as it passes.
  [[nodiscard]] double closed_share(const RecordedOutage& outage) const {
    const Seconds passed = std::min(clock_.at_local(outage.end), end_) - clock_.at_local(outage.begin);
    if (!outage.unused || !used_reservations_.empty() || !(passed > Seconds{})) return 1;
    return std::min(1.0, *outage.unused / passed);
  }

  void add(Seconds begin, Seconds end, Notice notice, const std::function<bool(std::size_t)>& is_out) {
    if (end == kNever || end > end_ + kYear) end = std::max(begin, end_);
    if (begin > end_ || end <= std::max(begin, Seconds{})) return;
    Outage outage{begin, end, NodeSet(nodes_), notice};
    for (std::size_t node = 0; node < nodes_; ++node) outage.spared.put(node, !is_out(node));
    if (std::cmp_less(outage.spared.count(), nodes_)) problem_.outages.push_back(std::move(outage));
  }

  const SchedulerSpec& spec_;
  Problem& problem_;
  ReplayClock clock_;
  std::size_t nodes_;
  Seconds end_;  // the last submit or recorded start
  std::set<std::string> used_reservations_;
};

void fill_calendar(const SchedulerSpec& spec, const Trace& trace, Seconds span,
                   const std::vector<std::size_t>& site_nodes, const std::function<bool(OutageKind)>& applies,
                   Problem& problem) {
  if (trace.jobs.empty() || problem.nodes.empty() || !spec.has_outages()) return;
  const auto still_applies = [&](OutageKind kind) {
    return applies(kind) && (kind != OutageKind::kMaintenance || !spec.maintenance);
  };
  CalendarBuilder builder(spec, trace, problem);
  builder.add_stated(still_applies);
  builder.add_recorded(site_nodes, still_applies);
  if (spec.maintenance) builder.add_regular(*spec.maintenance, span);
  builder.finish();
}

}  // namespace

SlurmSite resolve_site_conditions(SchedulerSpec& spec, const Trace& trace, std::vector<Finding>& findings) {
  SlurmSite site = load_scheduler(spec);
  if (spec.slurm) reopen_closed_accounts(site, trace);
  complete_preemption(site.config, trace, findings);
  spec.config = site.config;
  spec.calendar = site.calendar;
  const std::size_t outages = spec.outages.size() + spec.calendar.outages.size();
  if (outages == 0 || trace.jobs.empty()) return site;
  const ReplayClock clock(trace);
  const auto is_stated_within = [&](const OutageSpec& outage) {
    return clock.start_of(outage) <= trace.span() && clock.start_of(outage) + outage.hours * kHour > Seconds{};
  };
  const auto is_recorded_within = [&](const RecordedOutage& outage) {
    return clock.at_local(outage.begin) <= trace.span() && clock.at_local(outage.end) > Seconds{};
  };
  if (std::ranges::none_of(spec.outages, is_stated_within) &&
      std::ranges::none_of(spec.calendar.outages, is_recorded_within)) {
    findings.push_back({code::kOutagesOutsideTrace,
                        Severity::kWarning,
                        spec.outages.empty() ? "scheduler.slurm" : "scheduler.outages",
                        {{"outages", static_cast<double>(outages)}}});
  }
  return site;
}

void add_recorded_outages(const SchedulerSpec& spec, const Trace& trace, const std::vector<std::size_t>& site_nodes,
                          Problem& problem) {
  fill_calendar(spec, trace, trace.span(), site_nodes, [](OutageKind) { return true; }, problem);
}

void add_expected_outages(const SchedulerSpec& spec, const Trace& trace, Seconds span, Problem& problem) {
  const bool has_repairs = problem.failures && problem.failures->take_nodes_down();
  const auto recurs = [&](OutageKind kind) {
    return kind == OutageKind::kMaintenance || (kind == OutageKind::kUnplanned && !has_repairs);
  };
  fill_calendar(spec, trace, span, {}, recurs, problem);
}

double share_out_of_service(const Problem& problem, Seconds span) {
  Seconds lost;
  std::vector<Seconds> counted_until(problem.nodes.size());
  for (const Outage& outage : problem.outages) {
    for (std::size_t node = 0; node < problem.nodes.size(); ++node) {
      const Seconds end = std::min(outage.end, span);
      if (outage.notice == Notice::kReservation || outage.spared.has(node) || end <= counted_until[node]) continue;
      lost += std::max(Seconds{}, end - std::max(outage.begin, counted_until[node]));
      counted_until[node] = end;
    }
  }
  const double closed = lost > Seconds{} ? lost / span / static_cast<double>(problem.nodes.size()) : 0;
  const Failures failures = problem.failures.value_or(Failures{});
  return 1 - (1 - closed) / (1 + failures.per_node_second * failures.repair.value());
}

}  // namespace rackcast
