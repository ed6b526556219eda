// Converts the parts of a candidate's result to and from JSON. It is slow to compile, so only this folder includes it.
#pragma once

#include <concepts>

#include "simcore/json_members.hpp"
#include "simcore/planning/results/figures.hpp"

namespace rackcast {

RACKCAST_JSON(SizeWaits, name, jobs, wait_s)
RACKCAST_JSON(Rack, count, contents, units, kw, kg)
NLOHMANN_JSON_SERIALIZE_ENUM(Bottleneck, {{Bottleneck::kNone, "none"},
                                          {Bottleneck::kGpus, "gpus"},
                                          {Bottleneck::kGpuMemory, "gpu_memory"},
                                          {Bottleneck::kPartitions, "partitions"},
                                          {Bottleneck::kJobSize, "job_size"},
                                          {Bottleneck::kCores, "cores"},
                                          {Bottleneck::kMemory, "memory"},
                                          {Bottleneck::kStorage, "storage"},
                                          {Bottleneck::kNetwork, "network"},
                                          {Bottleneck::kOutages, "outages"}})
RACKCAST_JSON(TargetWait, jobs, wait_s, percentiles_s)
RACKCAST_JSON(TargetYear, limit_s, percentile, min_gpus, max_gpus, accounts, jobs, wait_s, met)
RACKCAST_JSON(FleetEntry, name, gpu, tier, nodes, gpus, tb, owned, buy_year, in_service, retire_year, retired_early,
              warranty_end, age_years, price, out_of_service, mig, jobs_per_gpu, max_utilization)
RACKCAST_MEMBERS(YearResult, write_released, read_released, year, demand_factor, gpus, offered_load, overloaded, wait_s,
                 energy_kwh, cost, cloud_cost)
RACKCAST_JSON_ADDED(YearResult, demand_gpu_hours, capacity_gpu_hours, it_kw, racks, jobs_unrunnable, cloud_share,
                    bottleneck, targets, purchase_cost, running_cost, cloud_spend, depreciation, book_value)
RACKCAST_JSON(CostLine, fixed, at_full_use)
RACKCAST_MEMBERS(BillLine, write_released, read_released, category, item, quantity, unit_price, amount, low, high,
                 provenance, owned_value)
RACKCAST_JSON_ADDED(BillLine, year, price_key)
RACKCAST_MEMBERS(GpuTime, write_released, read_released, useful, network, storage, failures, idle_with_queue, idle,
                 serving)
RACKCAST_JSON_ADDED(GpuTime, preemption)
RACKCAST_MEMBERS(ServiceResult, write_released, read_released, name, gpu, instance, gpus, replicas, tp, pp, ttft_ms,
                 tpot_ms, output_tokens_per_s, input_tokens_per_s, mean_load, busy_it_kw, hardware_share, cost,
                 cost_per_million_tokens, cost_per_million_output_tokens)
RACKCAST_JSON_ADDED(ServiceResult, stranded_gpus, ep, attention_dp, speed_low, speed_high, gpus_if_slow, gpus_if_fast,
                    fits_if_slow)
RACKCAST_MEMBERS(CostSwings, write_released, read_released, speed_ups, hardware_prices, cloud_prices, growth, tariff)
RACKCAST_JSON_ADDED(CostSwings, serving_speed, fast_serving)

inline void to_json(Json& json, const CostItem& item) {
  json = {{"name", item.name}, {"amount", item.amount}, {"by_year", item.by_year}, {"kind", cost_key(item.kind)}};
}

inline void from_json(const Json& json, CostItem& item) {
  json.at("name").get_to(item.name);
  json.at("amount").get_to(item.amount);
  json.at("by_year").get_to(item.by_year);
  // Results of version 0.2.0 and earlier have only the name.
  item.kind = json.contains("kind") ? cost_kind_keyed(json.at("kind").get<std::string>()) : cost_kind_named(item.name);
}

namespace figure_types {

/// The name of a struct's entry under "definitions" in result.schema.json.
template <typename Type>
inline constexpr const char* kDefinition = nullptr;
template <>
inline constexpr const char* kDefinition<WaitSummary> = "wait_summary";
template <>
inline constexpr const char* kDefinition<GpuTime> = "gpu_time";
template <>
inline constexpr const char* kDefinition<ServiceResult> = "service_result";
template <>
inline constexpr const char* kDefinition<SizeWaits> = "size_waits";
template <>
inline constexpr const char* kDefinition<CostItem> = "cost_item";
template <>
inline constexpr const char* kDefinition<YearResult> = "year_result";
template <>
inline constexpr const char* kDefinition<Rack> = "rack";
template <>
inline constexpr const char* kDefinition<CostLine> = "cost_line";
template <>
inline constexpr const char* kDefinition<BillLine> = "bill_line";
template <>
inline constexpr const char* kDefinition<Assumption> = "assumption";
template <>
inline constexpr const char* kDefinition<Finding> = "finding";
template <>
inline constexpr const char* kDefinition<Bottleneck> = "bottleneck";
template <>
inline constexpr const char* kDefinition<TargetWait> = "target_wait";
template <>
inline constexpr const char* kDefinition<FleetEntry> = "fleet_entry";
template <>
inline constexpr const char* kDefinition<CostSwings> = "cost_swings";

template <typename Type>
concept Optional = std::same_as<Type, std::optional<typename Type::value_type>>;
template <typename Type>
concept Number = std::is_arithmetic_v<Type> || std::same_as<Type, Money>;

template <typename Type>
Json schema_of() {
  if constexpr (std::same_as<Type, bool>) {
    return {{"type", "boolean"}};
  } else if constexpr (Number<Type>) {
    return {{"type", std::integral<Type> ? "integer" : "number"}};
  } else if constexpr (std::same_as<Type, std::string>) {
    return {{"type", "string"}};
  } else if constexpr (Optional<Type>) {
    const Json value = schema_of<typename Type::value_type>();
    if (value.contains("$ref")) return {{"anyOf", Json::array({value, Json{{"type", "null"}}})}};
    return {{"type", Json::array({value.at("type"), "null"})}};
  } else if constexpr (requires { typename Type::mapped_type; }) {
    return {{"type", "object"}, {"additionalProperties", schema_of<typename Type::mapped_type>()}};
  } else if constexpr (requires { typename Type::value_type; }) {
    return {{"type", "array"}, {"items", schema_of<typename Type::value_type>()}};
  } else {
    static_assert(kDefinition<Type> != nullptr, "name this struct's definition in the schema above");
    return {{"$ref", std::string("#/definitions/") + kDefinition<Type>}};
  }
}

inline std::optional<double> number_of(Money money) { return money.amount(); }
template <Number Type>
std::optional<double> number_of(Type number) {
  return static_cast<double>(number);
}
template <Number Type>
std::optional<double> number_of(const std::optional<Type>& number) {
  return number ? number_of(*number) : std::nullopt;
}

}  // namespace figure_types

/// Returns the functions that write, read and describe one member of `CandidateResult` or `Simulated`.
template <auto kMember>
FigureMember member() {
  using Type = std::remove_cvref_t<decltype(std::declval<CandidateResult>().*kMember)>;
  FigureMember access{
      .write = [](Json& object, const char* key, const CandidateResult& result) { object[key] = result.*kMember; },
      .read = [](const Json& value, CandidateResult& result) { result.*kMember = value.get<Type>(); },
      .schema = figure_types::schema_of<Type>,
      .is_simulated = std::is_invocable_v<decltype(kMember), Simulated>};
  if constexpr (requires(Type value) { figure_types::number_of(value); })
    access.value = [](const CandidateResult& result) { return figure_types::number_of(result.*kMember); };
  return access;
}

}  // namespace rackcast
