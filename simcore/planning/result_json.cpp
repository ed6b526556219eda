#include <nlohmann/json.hpp>

#include "resources/resources.hpp"
#include "simcore/estimating/estimate.hpp"
#include "simcore/estimating/refit.hpp"
#include "simcore/planning/hybrid.hpp"
#include "simcore/planning/result.hpp"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(ordered_json& json, const std::optional<Value>& value) {
    json = value ? ordered_json(*value) : ordered_json();
  }
  static void from_json(const ordered_json& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<Value>());
  }
};

namespace rackcast {

using Json = nlohmann::ordered_json;

// The library's own macro for this works only with its sorted kind of object.
#define RACKCAST_MEMBERS(Type, write, read, ...)                               \
  static void write(Json& nlohmann_json_j, const Type& nlohmann_json_t) {      \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  static void read(const Json& nlohmann_json_j, Type& nlohmann_json_t) {       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }
#define RACKCAST_JSON(Type, ...) RACKCAST_MEMBERS(Type, to_json, from_json, __VA_ARGS__)

// NOLINTBEGIN(misc-use-anonymous-namespace,bugprone-macro-parentheses): the library finds these by their arguments'
// namespace
static void to_json(Json& json, const Money& money) { json = money.amount(); }
static void from_json(const Json& json, Money& money) { money = Money(json.get<double>()); }

RACKCAST_JSON(Provenance, source, as_of, grade)
RACKCAST_JSON(Assumption, name, value, provenance, topic)
RACKCAST_JSON(WaitSummary, mean, p50, p95, max)
RACKCAST_JSON(Usage, name, jobs, gpu_hours, cpu_hours)
RACKCAST_JSON(Audit, trace_format, rows, jobs, skipped, users, first_submit, last_submit, span_s, gpu_hours, cpu_hours,
              unit, multi_node_share, largest_job, peak_in_use, observed_wait_s, observed_eligible_wait_s, by_account,
              by_size, by_month, load_step_s, offered_load, warnings)
RACKCAST_JSON(SizeWaits, name, jobs, wait_s)
RACKCAST_JSON(CostItem, name, amount, by_year)
RACKCAST_JSON(Rack, count, contents, units, kw, kg)
RACKCAST_JSON(YearResult, year, demand_factor, gpus, offered_load, overloaded, wait_s, energy_kwh, cost, cloud_cost)
RACKCAST_JSON(HybridPoint, nodes, gpus, tco, burst_cost, wait_p95_s, burst_share, obstacle)
RACKCAST_JSON(HybridCurve, candidate, currency, node, years, after_wait_hours, points, cheapest, summary, warnings)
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

// A candidate that failed has no figures, so that nobody reads a zero as one.
static void to_json(Json& json, const CandidateResult& candidate) {
  write_heading(json, candidate);
  if (candidate.error) return;
  to_json(json, static_cast<const Simulated&>(candidate));
  write_costs(json, candidate);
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
  if (json.contains("design"))
    candidate.found = {json.at("design").dump(), json.at("binding_limit").get<std::string>(),
                       json.at("binding").get<std::string>()};
}

RACKCAST_JSON(ValueChange, kind, id, field, name, unit, before, after, low, high, provenance)
RACKCAST_JSON(Headline, name, failed, wait_s, utilization, capacity_reference_gpu_hours, energy_kwh, tco)
RACKCAST_JSON(CalibrationEffect, values, recorded_values, before)
RACKCAST_JSON(AcceptanceLine, file, subject, check, required, found, result)
RACKCAST_JSON(Acceptance, gpu, verdict, summary, lines)
RACKCAST_JSON(Relaxation, limit, from, to, design)
RACKCAST_JSON(SearchReport, designs, possible, simulated, on_front, cheapest, best, relaxations)
RACKCAST_JSON(Band, p10, p50, p90)
RACKCAST_JSON(CandidateRange, name, mean_wait, p95_wait, tco, cloud_cost, chance_best, chance_ruled_out)
RACKCAST_JSON(Swing, input, low, high, lead_low, lead_high, best_low, best_high)
RACKCAST_JSON(Uncertainty, draws, summary, choice, runner_up, lead, chance_renting, candidates, tornado)
RACKCAST_JSON(SweepTable, columns, rows)
RACKCAST_JSON(ExportReport, file, warnings)
RACKCAST_JSON(Comparison, name, currency, years, discount_rate, pue, policy, reference_gpu, recommendation, candidates,
              workload, cloud_provider, cloud_region, cloud_time_factor, data_move_hours, cloud_instances,
              cloud_services, calibration, search, uncertainty, assumptions, ignored_settings, warnings)
RACKCAST_JSON(BacktestRow, name, jobs, wait_s, observed_wait_s, utilization, observed_utilization)
RACKCAST_JSON(AvailabilityFit, availability, unexplained_idle_share, first_half_observed_wait_s, first_half_wait_s,
              second_half_observed_wait_s, second_half_wait_s, second_half_unfitted_wait_s)
RACKCAST_JSON(Backtest, grade, verdict, overall, by_size, by_month, fit)
RACKCAST_JSON(ReplayResult, policy, repeats, nodes, unit, capacity, availability, jobs_completed, jobs_unrunnable,
              unrunnable, utilization, wait_s, eligible_wait_s, observed_wait_s, observed_eligible_wait_s, backtest,
              ignored_settings, unrelated_settings, warnings)
RACKCAST_JSON(Part, name, amount)
RACKCAST_JSON(LayoutFigures, dp, tp, pp, cp, vp, sharding, checkpointing, micro_batch, tokens_per_s, peak_gib)
RACKCAST_JSON(TrainingEstimate, model, parameters, gpu, gpus, fits, peak_gib, vram_gib, tokens_per_s, step_s, mfu,
              global_batch, layouts, bottleneck, time_ms, memory_gib, measured, summary, notes)
RACKCAST_JSON(InferenceEstimate, model, parameters, gpu, gpus, fits, peak_gib, vram_gib, replicas, tp, pp,
              output_tokens_per_s, tpot_ms, ttft_ms, batch, meets_targets, bottleneck, time_ms, memory_gib, measured,
              summary, notes)
RACKCAST_JSON(CasesReport, rows, warnings)
RACKCAST_JSON(Errors, median, p90)
RACKCAST_JSON(Accuracy, name, cases, fitted, held_out)
RACKCAST_JSON(Prediction, source, measured, predicted)
RACKCAST_JSON(SeriesFit, unit, overall, by_source, left_out, predictions)
RACKCAST_JSON(ClassFit, accuracy, evidence, tensor_share, fp32_share, memory_share)
RACKCAST_JSON(Refit, constants, series, classes)
// NOLINTEND(misc-use-anonymous-namespace,bugprone-macro-parentheses)

template <typename Result>
std::string to_json_text(const Result& result) {
  const char* format = kResultFormat;
  if constexpr (std::is_same_v<Result, Audit>) format = "rackcast-audit/1";
  if constexpr (std::is_same_v<Result, ReplayResult>) format = "rackcast-replay/1";
  if constexpr (std::is_base_of_v<Estimate, Result>) format = "rackcast-estimate/1";
  if constexpr (std::is_same_v<Result, CasesReport>) format = "rackcast-cases/1";
  if constexpr (std::is_same_v<Result, HybridCurve>) format = "rackcast-hybrid/1";
  if constexpr (std::is_same_v<Result, Refit>) format = "rackcast-refit/1";
  if constexpr (std::is_same_v<Result, Acceptance>) format = "rackcast-acceptance/1";
  if constexpr (std::is_same_v<Result, SweepTable>) format = "rackcast-sweep/1";
  if constexpr (std::is_same_v<Result, ExportReport>) format = "rackcast-export/1";
  Json json{{"format", format}, {"version", version()}};
  to_json(json, result);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <typename Result>
Result from_json_text(std::string_view text) {
  return Json::parse(text).get<Result>();
}

template std::string to_json_text(const Simulated&);
template std::string to_json_text(const Comparison&);
template std::string to_json_text(const ReplayResult&);
template std::string to_json_text(const Audit&);
template std::string to_json_text(const SweepTable&);
template std::string to_json_text(const TrainingEstimate&);
template std::string to_json_text(const InferenceEstimate&);
template std::string to_json_text(const CasesReport&);
template std::string to_json_text(const HybridCurve&);
template std::string to_json_text(const Refit&);
template std::string to_json_text(const Acceptance&);
template TrainingEstimate from_json_text(std::string_view);
template InferenceEstimate from_json_text(std::string_view);
template CasesReport from_json_text(std::string_view);
template HybridCurve from_json_text(std::string_view);
template Refit from_json_text(std::string_view);
template Acceptance from_json_text(std::string_view);
template Simulated from_json_text(std::string_view);
template Comparison from_json_text(std::string_view);
template ReplayResult from_json_text(std::string_view);
template Audit from_json_text(std::string_view);
template std::string to_json_text(const ExportReport&);
template ExportReport from_json_text(std::string_view);
template SweepTable from_json_text(std::string_view);

}  // namespace rackcast
