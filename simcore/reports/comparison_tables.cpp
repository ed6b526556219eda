#include <fmt/core.h>

#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/report.hpp"
#include "simcore/reports/table_parts.hpp"

namespace rackcast {
namespace {

using table_parts::CandidateColumns;

std::string rank_or_reason(const CandidateResult& candidate) {
  if (candidate.rank) return std::to_string(*candidate.rank);
  if (candidate.jobs_unrunnable > 0) return "too small";
  return candidate.overloaded ? "overloaded" : "over a limit";
}

/// Adds a row for each cost item. An item is shown as the step in the rounded running total, so that the whole units
/// shown add up to the total shown.
void add_cost_items(CandidateColumns& table, const std::string& prefix, std::vector<CostItem> CandidateResult::* list) {
  table.add_named(prefix, list, [list](const CandidateResult& candidate, const CostItem& item) {
    Money before;
    for (const CostItem* other = (candidate.*list).data(); other != &item; ++other) before += other->amount;
    return grouped(std::round((before + item.amount).amount()) - std::round(before.amount()));
  });
}

TextTable mean_wait_table(const Comparison& comparison, const std::string& by, const char* corner,
                          std::vector<SizeWaits> CandidateResult::* list) {
  CandidateColumns table(comparison, "Mean queue wait by " + by, corner);
  table.explain_as("waits");
  table.add_named("", list, [](const CandidateResult& candidate, const SizeWaits& waits) {
    return candidate.overloaded ? "unbounded" : in_words(Seconds(waits.wait_s.mean));
  });
  return table.finish();
}

}  // namespace

TextTable comparison_table(const Comparison& comparison) {
  CandidateColumns table(comparison, "Comparison");
  table.explain_as("owning");
  table.add("Rank by TCO", rank_or_reason, "failed");
  table.add_figures(FigureTable::kSummary);
  return table.finish();
}

TextTable cost_table(const Comparison& comparison) {
  using C = const CandidateResult&;
  CandidateColumns table(comparison, "Costs over all years, in " + comparison.currency);
  table.explain_as("owning");
  add_cost_items(table, "", &CandidateResult::cost_items);
  table.add_total("Total cost of owning", [](C c) { return table_parts::money(c.tco); });
  table.explain_as("renting");
  add_cost_items(table, "Renting: ", &CandidateResult::cloud_items);
  table.add_total("Total cost of renting", [](C c) { return table_parts::money(c.cloud_cost); });
  table.add_named("Renting from ", &CandidateResult::other_clouds,
                  [](C, const CostItem& item) { return table_parts::money(item.amount); });
  table.add_figures(FigureTable::kCosts);
  return table.finish();
}

TextTable own_or_rent_table(const Comparison& comparison) {
  CandidateColumns table(comparison, "Own or rent, in " + comparison.currency);
  table.add_figures(FigureTable::kOwnOrRent);
  table.explain_as("break-even");
  table.add("Time to upload the datasets",
            [&](const CandidateResult&) { return in_words(comparison.data_move_hours * kHour); });
  return table.finish();
}

TextTable facility_table(const Comparison& comparison) {
  CandidateColumns table(comparison, "Power, heat and carbon");
  table.add_figures(FigureTable::kFacility);
  return table.finish();
}

TextTable wait_by_account_table(const Comparison& comparison) {
  return mean_wait_table(comparison, "account", "Account", &CandidateResult::wait_by_account);
}

TextTable wait_by_size_table(const Comparison& comparison) {
  return mean_wait_table(comparison, "job size", "GPUs", &CandidateResult::wait_by_size);
}

const std::vector<std::pair<const char*, double GpuTime::*>>& gpu_time_parts() {
  static const std::vector<std::pair<const char*, double GpuTime::*>> parts{
      {"Useful work", &GpuTime::useful},
      {"Serving", &GpuTime::serving},
      {"Waiting for the network", &GpuTime::network},
      {"Waiting for storage", &GpuTime::storage},
      {"Lost to failures", &GpuTime::failures},
      {"Idle with jobs queued", &GpuTime::idle_with_queue},
      {"Idle", &GpuTime::idle}};
  return parts;
}

double share_of(const GpuTime& time, double GpuTime::* part) {
  double all = 0;
  for (const auto& [name, each] : gpu_time_parts()) all += time.*each;
  return all > 0 ? time.*part / all : 0;
}

TextTable gpu_time_table(const Comparison& comparison) {
  CandidateColumns table(comparison, "GPU time breakdown");
  table.explain_as("speed");
  for (const auto& [name, part] : gpu_time_parts()) {
    if (part == &GpuTime::serving && comparison.cloud_services.empty()) continue;
    table.add(name, [member = part](const CandidateResult& c) {
      return grouped(100 * share_of(c.gpu_time, member), 1) + '%';
    });
  }
  return table.finish();
}

std::vector<TextTable> service_tables(const Comparison& comparison) {
  using S = const ServiceResult&;
  const std::string& currency = comparison.currency;
  const std::vector<std::pair<std::string, std::function<std::string(S)>>> rows{
      {"GPUs", [](S s) { return fmt::format("{} {}", s.gpus, s.gpu); }},
      {"Replicas x tensor x pipeline", [](S s) { return fmt::format("{} x {} x {}", s.replicas, s.tp, s.pp); }},
      {"Time to first token (ms)", [](S s) { return grouped(s.ttft_ms); }},
      {"Time per output token (ms)", [](S s) { return grouped(s.tpot_ms, 1); }},
      {"Output tokens/s at peak load", [](S s) { return grouped(s.output_tokens_per_s); }},
      {"Cost over all years (" + currency + ")", [](S s) { return table_parts::money(s.cost); }},
      {currency + " per million tokens (in + out)", [](S s) { return grouped(s.cost_per_million_tokens, 2); }},
      {currency + " per million output tokens", [](S s) { return grouped(s.cost_per_million_output_tokens, 2); }}};
  std::vector<TextTable> tables;
  for (std::size_t index = 0; index < comparison.cloud_services.size(); ++index) {
    const ServiceResult& rented = comparison.cloud_services[index];
    CandidateColumns columns(comparison, "Service: " + rented.name);
    columns.explain_as("speed");
    for (const auto& row : rows) {
      columns.add(row.first, [&](const CandidateResult& c) {
        return c.services[index].gpu.empty() ? kNoFigure : row.second(c.services[index]);
      });
    }
    TextTable& table = tables.emplace_back(columns.finish());
    table.header.emplace_back("Rented");
    for (std::size_t row = 0; row < rows.size(); ++row) table.rows[row].push_back(rows[row].second(rented));
  }
  return tables;
}

std::vector<std::string> candidate_notes(const Comparison& comparison) {
  std::vector<std::string> notes;
  for (const CandidateResult& candidate : comparison.candidates) {
    if (candidate.error) notes.push_back(candidate.name + ": " + *candidate.error);
    for (const auto* list : {&candidate.violations, &candidate.warnings}) {
      for (const std::string& sentence : *list) notes.push_back(candidate.name + ": " + sentence);
    }
  }
  return notes;
}

}  // namespace rackcast
