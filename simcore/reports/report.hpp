#pragma once

#include <string>
#include <vector>

#include "hardware_db/support/text_table.hpp"
#include "simcore/planning/results/result.hpp"
#include "workloads/readers/read_trace.hpp"

// Results as tables of text. The command line and the window both show these, so they cannot disagree.
namespace rackcast {

// One column for each candidate.
[[nodiscard]] TextTable comparison_table(const Comparison& comparison);
[[nodiscard]] TextTable cost_table(const Comparison& comparison);
[[nodiscard]] TextTable wait_by_size_table(const Comparison& comparison);
[[nodiscard]] TextTable wait_by_account_table(const Comparison& comparison);
[[nodiscard]] TextTable own_or_rent_table(const Comparison& comparison);
[[nodiscard]] TextTable facility_table(const Comparison& comparison);
[[nodiscard]] TextTable gpu_time_table(const Comparison& comparison);
/// One for each service, with the cloud in a last column.
[[nodiscard]] std::vector<TextTable> service_tables(const Comparison& comparison);

/// The parts of `GpuTime`, each with its name.
[[nodiscard]] const std::vector<std::pair<const char*, double GpuTime::*>>& gpu_time_parts();
[[nodiscard]] double share_of(const GpuTime& time, double GpuTime::* part);

[[nodiscard]] TextTable bill_table(const CandidateResult& candidate, const std::string& currency);
[[nodiscard]] TextTable cloud_table(const Comparison& comparison);
/// Those of the plan as a whole, then those of its candidates.
[[nodiscard]] TextTable assumptions_table(const Comparison& comparison);
/// Failures, broken limits and warnings, each starting with its candidate's name.
[[nodiscard]] std::vector<std::string> candidate_notes(const Comparison& comparison);

/// Each column is headed by its name, and by the field that is read from it.
[[nodiscard]] TextTable preview_table(const Preview& preview);
[[nodiscard]] TextTable audit_table(const Audit& audit);
/// By account, by job size and by month.
[[nodiscard]] std::vector<TextTable> usage_tables(const Audit& audit, std::size_t most_accounts);

[[nodiscard]] TextTable replay_table(const ReplayResult& result);
[[nodiscard]] TextTable backtest_table(const std::string& title, const std::string& heading,
                                       const std::vector<BacktestRow>& rows);

/// "estimate", "second-hand", "yours" and so on.
[[nodiscard]] std::string kind_of(const Provenance& provenance);
/// "GPUs", "cores" or "nodes" for a result's unit.
[[nodiscard]] std::string unit_name(const std::string& unit);

}  // namespace rackcast
