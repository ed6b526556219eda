#include "simcore/planning/results/figure_member.hpp"
#include "simcore/planning/results/finished_year.hpp"
#include "simcore/planning/results/right_sizing_json.hpp"
#include "simcore/planning/results/study_json.hpp"
#include "simcore/planning/results/what_if_report.hpp"

namespace rackcast {

RACKCAST_JSON(Usage, name, jobs, gpu_hours, cpu_hours)
RACKCAST_MEMBERS(Audit, write_audit, read_audit, trace_format, rows, jobs, skipped, users, first_submit, last_submit,
                 span_s, gpu_hours, cpu_hours, unit, multi_node_share, largest_job, peak_in_use, observed_wait_s,
                 observed_eligible_wait_s, by_account, by_size, by_month, load_step_s, offered_load, warnings)
RACKCAST_MEMBERS(CloudBill, write_bill, read_bill, provider, currency, gpu_hours, gpu_cost, storage_cost, other_cost,
                 billed_cost)

RACKCAST_JSON(GpuUseSummary::Memory, p50, p95, max)
RACKCAST_JSON(GpuUseSummary, covered_share, borrowed_share, assumed_share, memory_covered_share, mean_utilization,
              mean_power_w, mean_sm_activity, peak_memory_gib)

static void to_json(Json& json, const Audit& audit) {
  write_audit(json, audit);
  if (audit.gpu_use) json["gpu_use"] = *audit.gpu_use;
  if (!audit.bill) return;
  const CloudBill& bill = *audit.bill;
  Json& object = json["bill"];
  write_bill(object, bill);
  object["cost_per_gpu_hour"] = bill.gpu_hours > 0 ? Json(bill.gpu_cost / bill.gpu_hours) : Json();
  object["period_s"] = bill.period.value();
  if (bill.start) object["start_s"] = bill.start->value();
}

static void from_json(const Json& json, Audit& audit) {
  read_audit(json, audit);
  if (json.contains("gpu_use")) audit.gpu_use = json.at("gpu_use").get<GpuUseSummary>();
  if (!json.contains("bill")) return;
  const Json& object = json.at("bill");
  CloudBill& bill = audit.bill.emplace();
  read_bill(object, bill);
  bill.period = Seconds(object.at("period_s").get<double>());
  if (object.contains("start_s")) bill.start = Seconds(object.at("start_s").get<double>());
}

RACKCAST_JSON(InstanceUse, instance, gpu, per_hour, spot, one_year, three_years, jobs, instance_hours, provenance)

/// Wraps the sentences of a result of version 0.2.0 or earlier, which has no `findings`.
static std::vector<Finding> findings_from_sentences(const Json& json) {
  std::vector<Finding> findings;
  for (const auto& [key, severity] : {std::pair{"violations", Severity::kViolation}, {"warnings", Severity::kWarning}})
    std::ranges::move(unclassified_findings(json.value(key, std::vector<std::string>{}), severity),
                      std::back_inserter(findings));
  return findings;
}

/// Returns whether JSON holds this figure of a candidate. One whose simulation failed has no numbers, so that nobody
/// mistakes a zero for a result.
static bool applies_to(const ResultFigure& figure, const CandidateResult& candidate) {
  return figure.presence == FigurePresence::kAlways || !candidate.error;
}

static void read_figure(const Json& json, const ResultFigure& figure, CandidateResult& candidate) {
  if (figure.presence != FigurePresence::kOptional || json.contains(figure.key))
    figure.member.read(json.at(figure.key), candidate);
}

static void to_json(Json& json, const CandidateResult& candidate) {
  for (const ResultFigure& figure : result_figures()) {
    if (applies_to(figure, candidate)) figure.member.write(json, figure.key, candidate);
  }
}

static void from_json(const Json& json, CandidateResult& candidate) {
  for (const ResultFigure& figure : result_figures()) {
    if (applies_to(figure, candidate)) read_figure(json, figure, candidate);
  }
  if (!json.contains("findings")) candidate.findings = findings_from_sentences(json);
  if (candidate.found) candidate.found->limit = binding_limit_with_key(candidate.found->binding_limit);
}

static void to_json(Json& json, const Simulated& simulated) {
  const CandidateResult candidate{simulated};
  for (const ResultFigure& figure : result_figures()) {
    if (figure.member.is_simulated) figure.member.write(json, figure.key, candidate);
  }
}

static void from_json(const Json& json, Simulated& simulated) {
  CandidateResult candidate;
  for (const ResultFigure& figure : result_figures()) {
    if (figure.member.is_simulated) read_figure(json, figure, candidate);
  }
  simulated = std::move(static_cast<Simulated&>(candidate));
}

RACKCAST_JSON(Headline, name, failed, wait_s, utilization, capacity_reference_gpu_hours, energy_kwh, tco)
RACKCAST_MEMBERS(CalibrationEffect, write_released, read_released, values, recorded_values, before)
RACKCAST_JSON_ADDED(CalibrationEffect, baseline_before)
RACKCAST_JSON(ProviderCost, provider, region, cost, gpu, time_factor, obstacle)
RACKCAST_JSON(SlowerGpus, provider, gpu, saving, time_factor)
RACKCAST_JSON(BillBasis, provider, days, price_per_gpu_hour, storage_per_year, other_per_year)
RACKCAST_JSON(RentResult, provider, region, cost, npv, wait_cost, items, is_feasible, burst_after_hours, swings,
              storage_tb, storage_class, cost_per_tb, time_factor, instances, services, slower, providers,
              without_estate)
RACKCAST_JSON(ServiceChoice, name, tokens_per_month, own_cost, owner, rent_cost, api_cost, api_provider,
              input_per_million, output_per_million, api_provenance, own_break_even_tokens_per_month,
              rent_break_even_tokens_per_month)
RACKCAST_JSON(VerdictOption, action, candidate, provider, cost, npv, wait_cost, is_feasible, swings)
RACKCAST_JSON(HybridOption, candidate, provider, burst_after_hours, cost, npv, wait_cost)
RACKCAST_JSON(Verdict, action, candidate, provider, saving, reasons, margin, options, rival)
RACKCAST_JSON(ExportReport, file, warnings)
RACKCAST_MEMBERS(Comparison, write_released, read_released, name, currency, years, discount_rate, pue, policy,
                 reference_gpu, recommendation, candidates, workload, cloud_provider, cloud_region, cloud_time_factor,
                 data_move_hours, cloud_instances, cloud_services, calibration, search, uncertainty, assumptions,
                 ignored_settings, warnings)

/// Visits the members that a result of version 0.2.0 lacks, with their keys.
template <typename Result, typename Visit>
static void for_added_members(Result& comparison, const Visit& visit) {
  visit("baseline", comparison.baseline);
  visit("room_limit_kw", comparison.room_limit_kw);
  visit("verdict", comparison.verdict);
  visit("rent", comparison.rent);
  visit("hybrid", comparison.hybrid);
  visit("api", comparison.api);
  visit("service_choices", comparison.service_choices);
  visit("bill", comparison.bill);
}

static void to_json(Json& json, const Comparison& comparison) {
  write_released(json, comparison);
  json["findings"] = comparison.findings;
  for_added_members(comparison, [&](const char* key, const auto& member) { json[key] = member; });
  if (comparison.right_sizing) json["right_sizing"] = *comparison.right_sizing;
}

static void from_json(const Json& json, Comparison& comparison) {
  read_released(json, comparison);
  comparison.findings =
      json.contains("findings") ? json.at("findings").get<std::vector<Finding>>() : findings_from_sentences(json);
  for_added_members(comparison, [&](const char* key, auto& member) {
    if (json.contains(key)) json.at(key).get_to(member);
  });
  if (json.contains("right_sizing"))
    comparison.right_sizing = std::make_shared<RightSizing>(json.at("right_sizing").get<RightSizing>());
}

RACKCAST_MEMBERS(CandidateInYear, write_identity, read_identity, name, is_baseline, error)
RACKCAST_MEMBERS(YearResult, write_replayed, read_replayed, gpus, offered_load, overloaded, wait_s, jobs_unrunnable,
                 bottleneck, targets)

static void to_json(Json& json, const CandidateInYear& candidate) {
  write_identity(json, candidate);
  if (candidate.error) return;
  write_replayed(json, candidate.figures);
  json["utilization"] = candidate.utilization;
}

static void from_json(const Json& json, CandidateInYear& candidate) {
  read_identity(json, candidate);
  if (candidate.error) return;
  read_replayed(json, candidate.figures);
  json.at("utilization").get_to(candidate.utilization);
}

RACKCAST_JSON(FinishedYear, year, years, candidates)

static void to_json(Json& json, WhatIfInput input) { json = key_of(input); }

static void from_json(const Json& json, WhatIfInput& input) {
  const auto key = json.get<std::string>();
  const auto* const found = std::ranges::find(kWhatIfKeys, key);
  if (found == kWhatIfKeys.end()) throw std::runtime_error("unknown what-if input: " + key);
  input = static_cast<WhatIfInput>(found - kWhatIfKeys.begin());
}

RACKCAST_JSON(Flip, value, action, candidate)
RACKCAST_JSON(WhatIfControl, input, value, least, most, step, is_searched, below, above, candidate, searched_least,
              searched_most)
RACKCAST_JSON(WhatIfReport, currency, verdict, verdict_before, controls)

RACKCAST_JSON_TEXT(WhatIfReport, "rackcast-whatif/1")
RACKCAST_JSON_TEXT(FinishedYear, "rackcast-year/1")
RACKCAST_JSON_TEXT(Simulated, kResultFormat)
RACKCAST_JSON_TEXT(Comparison, kResultFormat)
RACKCAST_JSON_TEXT(Audit, "rackcast-audit/1")
RACKCAST_JSON_TEXT(ExportReport, "rackcast-export/1")

}  // namespace rackcast
