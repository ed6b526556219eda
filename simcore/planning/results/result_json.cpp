#include "simcore/json_members.hpp"
#include "simcore/planning/results/result.hpp"
#include "simcore/planning/results/study_json.hpp"

namespace rackcast {

static void to_json(Json& json, const CostItem& item) {
  json = {{"name", item.name}, {"amount", item.amount}, {"by_year", item.by_year}, {"kind", cost_key(item.kind)}};
}

static void from_json(const Json& json, CostItem& item) {
  json.at("name").get_to(item.name);
  json.at("amount").get_to(item.amount);
  json.at("by_year").get_to(item.by_year);
  // Results of version 0.2.0 and earlier have only the name.
  item.kind = json.contains("kind") ? cost_kind_keyed(json.at("kind").get<std::string>()) : cost_kind_named(item.name);
}

RACKCAST_JSON(Usage, name, jobs, gpu_hours, cpu_hours)
RACKCAST_JSON(Audit, trace_format, rows, jobs, skipped, users, first_submit, last_submit, span_s, gpu_hours, cpu_hours,
              unit, multi_node_share, largest_job, peak_in_use, observed_wait_s, observed_eligible_wait_s, by_account,
              by_size, by_month, load_step_s, offered_load, warnings)
RACKCAST_JSON(SizeWaits, name, jobs, wait_s)
RACKCAST_JSON(Rack, count, contents, units, kw, kg)
RACKCAST_JSON(YearResult, year, demand_factor, gpus, offered_load, overloaded, wait_s, energy_kwh, cost, cloud_cost)
RACKCAST_JSON(CostLine, fixed, at_full_use)
RACKCAST_JSON(BillLine, category, item, quantity, unit_price, amount, low, high, provenance, owned_value)
RACKCAST_JSON(InstanceUse, instance, gpu, per_hour, spot, one_year, three_years, jobs, instance_hours, provenance)
RACKCAST_JSON(GpuTime, useful, network, storage, failures, idle_with_queue, idle, serving)
RACKCAST_JSON(ServiceResult, name, gpu, instance, gpus, replicas, tp, pp, ttft_ms, tpot_ms, output_tokens_per_s,
              input_tokens_per_s, mean_load, busy_it_kw, hardware_share, cost, cost_per_million_tokens,
              cost_per_million_output_tokens)
RACKCAST_JSON(Simulated, jobs_completed, jobs_unrunnable, jobs_burst, unrunnable, wait_s, eligible_wait_s, utilization,
              offered_load, overloaded, excess_share, busy_gpu_hours, gpu_time, node_failures, services,
              capacity_reference_gpu_hours, busy_it_kw, peak_busy_it_kw, rent_for_trace, burst_rent_for_trace,
              burst_data_for_trace, wait_by_size, wait_by_account, wait_percentiles_s, timeline_step_s,
              utilization_timeline, queue_timeline, busy_it_kw_timeline)
RACKCAST_MEMBERS(CandidateResult, write_heading, read_heading, name, gpus, error, rank)
RACKCAST_MEMBERS(CandidateResult, write_costs, read_costs, nodes, racks, max_it_kw, peak_it_kw, mean_it_kw,
                 standing_it_kw, energy_kwh, operating_tco2e, embodied_tco2e, capex, capex_low, capex_high,
                 estimated_share, tco, npv, tco_estimated_share, cost_per_available_gpu_hour, cost_per_used_gpu_hour,
                 cost_items, cloud_cost, cloud_npv, cloud_items, other_clouds, burst_cost, break_even_utilization,
                 payback_months, cloud_price, break_even_cloud_price, break_even_cloud_factor, saturation_year, by_year,
                 rack_layout, own_line, rent_line, violations, warnings, bill_of_materials, later_purchases,
                 assumptions)

/// Reads `findings`. Results of version 0.2.0 and earlier have none, so their sentences are wrapped instead.
static std::vector<Finding> read_findings(const Json& json) {
  if (json.contains("findings")) return json.at("findings").get<std::vector<Finding>>();
  std::vector<Finding> findings;
  for (const auto& [key, severity] : {std::pair{"violations", Severity::kViolation}, {"warnings", Severity::kWarning}})
    std::ranges::move(unclassified_findings(json.value(key, std::vector<std::string>{}), severity),
                      std::back_inserter(findings));
  return findings;
}

// A candidate that failed has no figures, so that nobody reads a zero as one.
static void to_json(Json& json, const CandidateResult& candidate) {
  write_heading(json, candidate);
  if (candidate.error) return;
  to_json(json, static_cast<const Simulated&>(candidate));
  write_costs(json, candidate);
  json["findings"] = candidate.findings;
  if (const auto& found = candidate.found) {
    json["binding_limit"] = found->binding_limit;
    json["binding"] = found->binding;
    json["design"] = Json::parse(found->design);
  }
}

static void from_json(const Json& json, CandidateResult& candidate) {
  read_heading(json, candidate);
  if (candidate.error) return;
  from_json(json, static_cast<Simulated&>(candidate));
  read_costs(json, candidate);
  candidate.findings = read_findings(json);
  if (json.contains("design"))
    candidate.found = {json.at("design").dump(), json.at("binding_limit").get<std::string>(),
                       json.at("binding").get<std::string>()};
}

RACKCAST_JSON(Headline, name, failed, wait_s, utilization, capacity_reference_gpu_hours, energy_kwh, tco)
RACKCAST_JSON(CalibrationEffect, values, recorded_values, before)
RACKCAST_JSON(ExportReport, file, warnings)
RACKCAST_MEMBERS(Comparison, write_comparison, read_comparison, name, currency, years, discount_rate, pue, policy,
                 reference_gpu, recommendation, candidates, workload, cloud_provider, cloud_region, cloud_time_factor,
                 data_move_hours, cloud_instances, cloud_services, calibration, search, uncertainty, assumptions,
                 ignored_settings, warnings)

static void to_json(Json& json, const Comparison& comparison) {
  write_comparison(json, comparison);
  json["findings"] = comparison.findings;
}

static void from_json(const Json& json, Comparison& comparison) {
  read_comparison(json, comparison);
  comparison.findings = read_findings(json);
}

RACKCAST_JSON_TEXT(Simulated, kResultFormat)
RACKCAST_JSON_TEXT(Comparison, kResultFormat)
RACKCAST_JSON_TEXT(Audit, "rackcast-audit/1")
RACKCAST_JSON_TEXT(ExportReport, "rackcast-export/1")

}  // namespace rackcast
