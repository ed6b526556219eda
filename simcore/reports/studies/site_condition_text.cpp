#include "simcore/reports/studies/site_condition_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "simcore/reports/sentences.hpp"
#include "simcore/reports/table_parts.hpp"

namespace rackcast {
namespace {

/// Returns text such as: the QoS "low" and "scavenger".
std::string named_groups(const Finding& finding) {
  std::vector<std::string> names = finding.words("names");
  for (std::string& name : names) name = in_quotes(name);
  const char* noun = finding.word("by") == "qos" ? "QoS" : names.size() == 1 ? "partition" : "partitions";
  return fmt::format("the {} {}", noun, listed(names, "and"));
}

constexpr std::array kSiteConditionSentences{
    Sentence{code::kPreemptionAssumed,
             [](const Finding& f) {
               return fmt::format(
                   "The trace shows jobs of {} preempted, so all other jobs are taken to preempt them. "
                   "Give Slurm's files, or state the rules in the plan, to be exact.",
                   named_groups(f));
             }},
    Sentence{code::kPreemptionNotReplayed,
             [](const Finding& f) {
               return fmt::format(
                   "The trace has {}, which cost {} GPU-hours. The scheduler has no rules for preemption, "
                   "so each of those jobs is replayed once, without the lost work.",
                   counted(static_cast<std::size_t>(f.number("preemptions")), "preemption"),
                   grouped(f.number("gpu_hours"), 1));
             }},
    Sentence{code::kOutagesOutsideTrace,
             [](const Finding& f) {
               return fmt::format(
                   "No outage or reservation falls within the trace, of the {} given, so none is used. "
                   "Check their dates and the time zone.",
                   grouped(f.number("outages")));
             }},
    Sentence{code::kPreemptibleWork,
             [](const Finding& f) {
               return fmt::format(
                   "Jobs of {} can be preempted, and have {} of the GPU-hours. The options are sized and "
                   "priced for them too. If the site need not buy for that work, mark it as filler.",
                   named_groups(f), percent(f.number("share")));
             }},
    Sentence{
        code::kWaitsIncludePredecessors,
        [](const Finding& f) {
          return fmt::format(
              "{} of the jobs wait for other jobs to end, and the queue waits shown include that time. Wait targets "
              "count from eligibility, so they show better what more hardware buys.",
              percent(f.number("share")));
        }},
    Sentence{code::kFillerLeftOut,
             [](const Finding& f) {
               return fmt::format(
                   "Filler is left out of demand, waits, energy and rent. It has {} GPU-hours a year, "
                   "which is {} of all.",
                   grouped(f.number("gpu_hours")), percent(f.number("share")));
             }},
    Sentence{code::kFillerCannotYield, [](const Finding& f) {
               return fmt::format(
                   "Jobs of {} are marked as filler, but nothing preempts them. Unless the site "
                   "preempts them, the other jobs will wait longer than shown.",
                   named_groups(f));
             }}};

TextTable group_wait_table(const char* heading, const char* title, const std::vector<GroupWaits>& rows) {
  const bool any_preempted =
      std::ranges::any_of(rows, [](const GroupWaits& row) { return row.preemptions + row.observed_preemptions > 0; });
  TextTable table{title, {heading, "Jobs", "Mean wait", "Recorded wait"}, "lr"};
  if (any_preempted) table.header.insert(table.header.end(), {"Preemptions", "Recorded preemptions"});
  for (const GroupWaits& row : rows) {
    auto& cells =
        table.rows.emplace_back(std::vector{row.name, table_parts::count(row.jobs), in_words(Seconds(row.wait_s.mean)),
                                            table_parts::wait(row.observed_wait_s, &WaitSummary::mean)});
    if (any_preempted) cells.insert(cells.end(), {grouped(row.preemptions), grouped(row.observed_preemptions)});
  }
  return table;
}

}  // namespace

std::string describe_site_condition(const Finding& finding) { return describe(finding, kSiteConditionSentences); }

std::vector<TextTable> group_wait_tables(const ReplayResult& result) {
  std::vector<TextTable> tables;
  if (result.wait_by_qos.size() > 1) tables.push_back(group_wait_table("QoS", "By QoS", result.wait_by_qos));
  if (result.wait_by_partition.size() > 1)
    tables.push_back(group_wait_table("Partition", "By partition", result.wait_by_partition));
  return tables;
}

TextTable detected_outage_table(const ReplayResult& result) {
  constexpr std::array kKinds{"maintenance", "unplanned", "nodes not installed"};
  TextTable table{
      result.uses_detected_outages ? "Outages found in the trace, and used" : "Outages found in the trace, to confirm",
      {"Start", "Length", "Nodes", "Likely kind"},
      "lrrl"};
  for (const OutageSpec& outage : result.detected_outages) {
    std::string start = to_number(outage.start) ? outage.start + " s" : outage.start.substr(0, 16);
    std::ranges::replace(start, 'T', ' ');
    table.rows.push_back({start, in_words(outage.hours * kHour), percent(outage.share),
                          kKinds.at(static_cast<std::size_t>(outage.kind))});
  }
  return table;
}

std::string detected_outage_text(const ReplayResult& result) {
  std::string text =
      "In these times, nodes stood idle although jobs waited. Limits on users can look the same, so check "
      "them against your own records.";
  if (!result.backtest || !result.backtest->error_with_outages) return text;
  const WaitError& without = result.backtest->error;
  const WaitError& with = *result.backtest->error_with_outages;
  return text + fmt::format(
                    " With them, the typical month is off by a factor of {:.3g} instead of {:.3g}, and the whole "
                    "span by {:.3g} instead of {:.3g}.",
                    with.by_month, without.by_month, with.overall, without.overall);
}

}  // namespace rackcast
