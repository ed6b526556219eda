#pragma once

#include <string>
#include <vector>

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/result.hpp"
#include "workloads/readers/read_trace.hpp"

// Results as tables of text. The command line, the window and the documents all show these, so they cannot disagree.
namespace rackcast {

// Tables with a column for each candidate, in comparison_tables.cpp.

/// Tabulates the headline figures: rank, costs, the worst year, the first year and size.
[[nodiscard]] TextTable comparison_table(const Comparison& comparison);
/// Tabulates the TCO by item, and how uncertain the prices are.
[[nodiscard]] TextTable cost_table(const Comparison& comparison);
[[nodiscard]] TextTable wait_by_size_table(const Comparison& comparison);
/// Tabulates the mean waits by QoS and by partition, for each of the two that the jobs have several of.
[[nodiscard]] std::vector<TextTable> wait_by_group_tables(const Comparison& comparison);
[[nodiscard]] TextTable wait_by_account_table(const Comparison& comparison);
/// Tabulates net present values, the payback period and prices per GPU-hour.
[[nodiscard]] TextTable own_or_rent_table(const Comparison& comparison);
/// Tabulates power, heat, energy and carbon.
[[nodiscard]] TextTable facility_table(const Comparison& comparison);
[[nodiscard]] TextTable gpu_time_table(const Comparison& comparison);
/// Returns a table for each inference service, with a last column for the cloud.
[[nodiscard]] std::vector<TextTable> service_tables(const Comparison& comparison);
/// Lists the candidates' errors, violations and warnings. Each line starts with the candidate's name, or with
/// "All options" if the plan has an existing estate and the note holds for every one.
[[nodiscard]] std::vector<std::string> candidate_notes(const Comparison& comparison);

/// Lists the members of `GpuTime`, each with its label.
[[nodiscard]] const std::vector<std::pair<const char*, double GpuTime::*>>& gpu_time_parts();
/// Returns one part's share of all GPU time.
[[nodiscard]] double share_of(const GpuTime& time, double GpuTime::* part);

// Tables whose rows each cite a source, in source_tables.cpp.

/// Tabulates the bill of materials and its total, followed by any later purchases.
[[nodiscard]] TextTable bill_table(const CandidateResult& candidate, const std::string& currency);
/// Tabulates the cloud instances that the jobs would use, with their prices.
[[nodiscard]] TextTable cloud_table(const Comparison& comparison);
/// Tabulates the plan's assumptions, followed by those of its candidates.
[[nodiscard]] TextTable assumptions_table(const Comparison& comparison);
/// Names the type of a source, such as "estimate", "third-party source" or "yours".
[[nodiscard]] std::string kind_of(const Provenance& provenance);

// Tables about a job trace and its replay on today's cluster, in trace_tables.cpp.

/// Tabulates the first rows of a trace. Each heading gives the column's name and the field that is read from it.
[[nodiscard]] TextTable preview_table(const Preview& preview);
[[nodiscard]] TextTable audit_table(const Audit& audit);
/// Returns the tables of usage by account, by job size and by month.
[[nodiscard]] std::vector<TextTable> usage_tables(const Audit& audit, std::size_t most_accounts);
/// Tabulates the replayed figures beside the recorded ones.
[[nodiscard]] TextTable replay_table(const ReplayResult& result);
/// Tabulates replayed and recorded queue waits and utilisation for groups of jobs. `heading` says what the groups are.
[[nodiscard]] TextTable backtest_table(const std::string& title, const std::string& heading,
                                       const std::vector<BacktestRow>& rows);
/// Returns "GPUs", "cores" or "nodes" for the `unit` of an audit or a replay.
[[nodiscard]] std::string unit_name(const std::string& unit);

}  // namespace rackcast
