// Written by tests/tools/record_api.py from a release's headers. Never change it.
// clang-format off
// NOLINTBEGIN
#include "tests/compat/api_checks.hpp"

#include "simcore/calibration/readings.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { double flops; double bytes; }; RACKCAST_STARTS_AS_RELEASED(Effort, flops, bytes) }
use([](const Reading& self) -> double { return self.amount(); });
use([](const Reading& self) -> double { return self.rate(); });
use([](const Reading& self) -> double { return self.bus_factor(); });
{ struct Released { std::string test; std::string variant; std::optional<int> gpu; std::optional<int> peer; double size; Effort effort; double seconds; std::vector<Effort> kernels; int ranks; std::optional<int> nodes; std::string caveat; }; RACKCAST_STARTS_AS_RELEASED(Reading, test, variant, gpu, peer, size, effort, seconds, kernels, ranks, nodes, caveat) }
use([](const Gap& self) -> std::string { return self.title(); });
{ struct Released { std::string test; std::string variant; std::string reason; std::optional<int> gpu; bool failed; }; RACKCAST_STARTS_AS_RELEASED(Gap, test, variant, reason, gpu, failed) }
use([](const GpuReading& self) -> std::string { return self.impairment(); });
{ struct Released { int index; std::string name; std::optional<double> memory_gib; std::optional<double> pcie_gen; std::optional<double> pcie_width; std::optional<double> power_limit_w; std::optional<double> default_power_limit_w; std::optional<double> idle_w; std::optional<double> loaded_w; std::optional<std::vector<std::string>> throttling; std::optional<double> uncorrected_errors; std::string caveat; }; RACKCAST_STARTS_AS_RELEASED(GpuReading, index, name, memory_gib, pcie_gen, pcie_width, power_limit_w, default_power_limit_w, idle_w, loaded_w, throttling, uncorrected_errors, caveat) }
{ struct Released { std::string file; std::string tool; std::string date; std::optional<double> threads; std::optional<double> host_memory_gib; bool lists_every_gpu; bool on_one_nvme; std::optional<std::pair<int, int>> nvlink_pairs; std::vector<GpuReading> gpus; std::vector<Reading> readings; std::vector<Gap> gaps; std::vector<std::string> notes; }; RACKCAST_STARTS_AS_RELEASED(Readings, file, tool, date, threads, host_memory_gib, lists_every_gpu, on_one_nvme, nvlink_pairs, gpus, readings, gaps, notes) }
use([](const std::string & a0, const std::string & a1) -> Readings { return parse_readings(a0, a1); });
use([](std::string_view a0) -> bool { return is_measurement(std::move(a0)); });
use([](const std::vector<std::filesystem::path> & a0) -> std::vector<Readings> { return load_readings(a0); });
use([](const GpuReading & a0, const Catalog & a1) -> const Gpu * { return identify_gpu(a0, a1); });
use([](const GpuReading & a0, const Gpu & a1, const Catalog & a2) -> bool { return is_another_model(a0, a1, a2); });
use([](const std::vector<Readings> & a0, const std::optional<std::string> & a1, const Catalog & a2) -> const Gpu * { return model_of(a0, a1, a2); });
use([](const Reading & a0, const Gpu & a1) -> std::optional<double> { return peak_rate(a0, a1); });
(void)kPeakTolerance;
}
}

#include "simcore/calibration/acceptance.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { const char * key; const char * name; const char * unit; Same<bool (*)(const Reading &)> covers; }; RACKCAST_STARTS_AS_RELEASED(MinimumTerm, key, name, unit, covers) }
use([]() -> const std::vector<MinimumTerm> & { return minimum_terms(); });
static_assert(std::is_same_v<Minimums, std::map<std::string, double>>);
use([](const Gpu & a0, int a1, const Catalog & a2) -> Minimums { return catalog_minimums(a0, std::move(a1), a2); });
{ struct Released { std::optional<std::string> gpu; std::optional<NodeGroupSpec> node; Minimums minimums; }; RACKCAST_STARTS_AS_RELEASED(Order, gpu, node, minimums) }
{ struct Released { std::string file; std::string subject; std::string check; std::string required; std::string found; std::string result; }; RACKCAST_STARTS_AS_RELEASED(AcceptanceLine, file, subject, check, required, found, result) }
{ struct Released { std::optional<std::string> gpu; std::string verdict; std::string summary; std::vector<AcceptanceLine> lines; }; RACKCAST_STARTS_AS_RELEASED(Acceptance, gpu, verdict, summary, lines) }
use([](const std::vector<Readings> & a0, const Order & a1, const Catalog & a2) -> Acceptance { return accept(a0, a1, a2); });
}
}

#include "simcore/calibration/calibrate.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::optional<std::string> gpu; std::optional<std::string> fabric; std::optional<std::string> tier; std::optional<int> nodes; std::optional<int> nics_per_node; std::optional<double> tier_tb; }; RACKCAST_STARTS_AS_RELEASED(CalibrationOptions, gpu, fabric, tier, nodes, nics_per_node, tier_tb) }
use([](const std::vector<Readings> & a0, const CalibrationOptions & a1, const Catalog & a2) -> Profile { return calibrate(a0, a1, a2); });
use([](const Profile & a0, const std::filesystem::path & a1) -> void { return save_profile(a0, a1); });
}
}

#include "simcore/calibration/measured.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string kind; std::string id; std::string field; std::string name; std::string unit; double before; double after; std::optional<double> low; std::optional<double> high; Provenance provenance; }; RACKCAST_STARTS_AS_RELEASED(ValueChange, kind, id, field, name, unit, before, after, low, high, provenance) }
use([](const MeasuredValue & a0, const Catalog & a1) -> ValueChange { return change_of(a0, a1); });
{ struct Released { Catalog catalog; std::vector<ValueChange> changes; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(MeasuredCatalog, catalog, changes, warnings) }
use([](const Catalog & a0, const std::vector<std::filesystem::path> & a1) -> MeasuredCatalog { return with_profiles(a0, a1); });
}
}

#include "simcore/economics/cash_flow.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; Money amount; std::vector<Money> by_year; }; RACKCAST_STARTS_AS_RELEASED(CostItem, name, amount, by_year) }
use([](const std::vector<CostItem> & a0) -> Money { return total(a0); });
use([](const std::vector<CostItem> & a0) -> std::vector<Money> { return yearly_totals(a0); });
use([](const Horizon& self) -> int { return self.count(); });
use([](const Horizon& self, int a0) -> double { return self.length(std::move(a0)); });
use([](const Horizon& self, double a0, int a1) -> double { return self.after(std::move(a0), std::move(a1)); });
use([](const Horizon& self, int a0) -> double { return self.index(std::move(a0)); });
use([](const Horizon& self, int a0) -> double { return self.outlay(std::move(a0)); });
{ struct Released { double years; double discount_rate; double inflation; double tax_rate; }; RACKCAST_STARTS_AS_RELEASED(Horizon, years, discount_rate, inflation, tax_rate) }
use([](const Horizon & a0) { (void)CashFlow(a0); });
use([](CashFlow& self, const std::string & a0, int a1, double a2) -> void { return self.pay(a0, std::move(a1), std::move(a2)); });
use([](CashFlow& self, const std::string & a0, int a1, double a2, bool a3) -> void { return self.pay(a0, std::move(a1), std::move(a2), std::move(a3)); });
use([](CashFlow& self, const std::string & a0, int a1, Money a2) -> void { return self.book(a0, std::move(a1), std::move(a2)); });
use([](const CashFlow& self) -> std::vector<CostItem> { return self.items(); });
use([](const std::vector<Money> & a0, const Horizon & a1) -> Money { return net_present_value(a0, a1); });
use([](const std::vector<Money> & a0, const std::vector<Money> & a1, const Horizon & a2) -> std::optional<double> { return payback_months(a0, a1, a2); });
}
}

#include "simcore/economics/ownership.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::optional<double> discount_rate; double inflation; double tax_rate; double residual_share; double lead_months; double licence_per_gpu_year; std::optional<double> support_share; std::optional<double> warranty_years; std::optional<double> staff_fte; }; RACKCAST_STARTS_AS_RELEASED(FinanceSpec, discount_rate, inflation, tax_rate, residual_share, lead_months, licence_per_gpu_year, support_share, warranty_years, staff_fte) }
use([](const Cluster & a0, const Rules & a1) -> Watts { return idle_power(a0, a1); });
use([](const NodeGroup & a0, const Rules & a1) -> Watts { return power_per_busy_gpu(a0, a1); });
use([](int a0, const FinanceSpec & a1, const Rules & a2) -> double { return staff_for(std::move(a0), a1, a2); });
{ struct Released { const Cluster * cluster; std::vector<BillLine> bought; Watts mean_power; }; RACKCAST_STARTS_AS_RELEASED(OwnedYear, cluster, bought, mean_power) }
use([](const std::vector<OwnedYear> & a0, const Site & a1, const FinanceSpec & a2, const Rules & a3, const Horizon & a4, CashFlow & a5) -> void { return pay_for_owning(a0, a1, a2, a3, a4, a5); });
use([](const FinanceSpec & a0, const Rules & a1) -> std::vector<Assumption> { return finance_assumptions(a0, a1); });
use([](const CostLine& self, double a0) -> double { return self.at(std::move(a0)); });
{ struct Released { double fixed; double at_full_use; }; RACKCAST_STARTS_AS_RELEASED(CostLine, fixed, at_full_use) }
(void)kNoBreakEven;
use([](const CostLine & a0, const CostLine & a1) -> double { return break_even(a0, a1); });
}
}

#include "simcore/json_text.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ using here::to_json_text; }
{ using here::from_json_text; }
}
}

#include "simcore/planning/result.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; std::size_t jobs; WaitSummary wait_s; }; RACKCAST_STARTS_AS_RELEASED(SizeWaits, name, jobs, wait_s) }
{ struct Released { double useful; double network; double storage; double failures; double idle_with_queue; double idle; double serving; }; RACKCAST_STARTS_AS_RELEASED(GpuTime, useful, network, storage, failures, idle_with_queue, idle, serving) }
{ struct Released { std::string name; std::string gpu; std::string instance; int gpus; int replicas; int tp; int pp; double ttft_ms; double tpot_ms; double output_tokens_per_s; double input_tokens_per_s; double mean_load; double busy_it_kw; double hardware_share; Money cost; double cost_per_million_tokens; double cost_per_million_output_tokens; }; RACKCAST_STARTS_AS_RELEASED(ServiceResult, name, gpu, instance, gpus, replicas, tp, pp, ttft_ms, tpot_ms, output_tokens_per_s, input_tokens_per_s, mean_load, busy_it_kw, hardware_share, cost, cost_per_million_tokens, cost_per_million_output_tokens) }
{ struct Released { std::size_t jobs_completed; std::size_t jobs_unrunnable; std::size_t jobs_burst; std::map<std::string, std::size_t> unrunnable; std::optional<WaitSummary> wait_s; std::optional<WaitSummary> eligible_wait_s; std::vector<double> wait_percentiles_s; std::vector<SizeWaits> wait_by_size; std::vector<SizeWaits> wait_by_account; double utilization; double offered_load; bool overloaded; double excess_share; double busy_gpu_hours; GpuTime gpu_time; std::size_t node_failures; std::vector<ServiceResult> services; double capacity_reference_gpu_hours; double busy_it_kw; double peak_busy_it_kw; double rent_for_trace; double burst_rent_for_trace; double burst_data_for_trace; double timeline_step_s; std::vector<double> utilization_timeline; std::vector<double> queue_timeline; std::vector<double> busy_it_kw_timeline; }; RACKCAST_STARTS_AS_RELEASED(Simulated, jobs_completed, jobs_unrunnable, jobs_burst, unrunnable, wait_s, eligible_wait_s, wait_percentiles_s, wait_by_size, wait_by_account, utilization, offered_load, overloaded, excess_share, busy_gpu_hours, gpu_time, node_failures, services, capacity_reference_gpu_hours, busy_it_kw, peak_busy_it_kw, rent_for_trace, burst_rent_for_trace, burst_data_for_trace, timeline_step_s, utilization_timeline, queue_timeline, busy_it_kw_timeline) }
{ struct Released { int year; double demand_factor; int gpus; double offered_load; bool overloaded; std::optional<WaitSummary> wait_s; double energy_kwh; Money cost; Money cloud_cost; }; RACKCAST_STARTS_AS_RELEASED(YearResult, year, demand_factor, gpus, offered_load, overloaded, wait_s, energy_kwh, cost, cloud_cost) }
{ struct Released { std::string design; std::string binding_limit; std::string binding; }; RACKCAST_STARTS_AS_RELEASED(Found, design, binding_limit, binding) }
{ struct Released : Simulated { std::string name; int gpus; std::optional<std::string> error; std::optional<int> rank; int nodes; int racks; double max_it_kw; double peak_it_kw; double mean_it_kw; double standing_it_kw; double energy_kwh; double operating_tco2e; double embodied_tco2e; Money capex; Money capex_low; Money capex_high; Money tco; Money npv; Money cloud_cost; Money cloud_npv; Money burst_cost; double estimated_share; double tco_estimated_share; std::optional<double> cost_per_available_gpu_hour; std::optional<double> cost_per_used_gpu_hour; std::vector<CostItem> cost_items; std::vector<CostItem> cloud_items; std::vector<CostItem> other_clouds; std::vector<YearResult> by_year; std::optional<int> saturation_year; std::optional<double> payback_months; std::optional<double> break_even_cloud_factor; std::optional<double> break_even_cloud_price; double cloud_price; std::vector<Rack> rack_layout; double break_even_utilization; CostLine own_line; CostLine rent_line; std::vector<BillLine> bill_of_materials; std::vector<BillLine> later_purchases; std::vector<std::string> violations; std::vector<std::string> warnings; std::vector<Assumption> assumptions; std::optional<Found> found; }; RACKCAST_STARTS_AS_RELEASED(CandidateResult, name, gpus, error, rank, nodes, racks, max_it_kw, peak_it_kw, mean_it_kw, standing_it_kw, energy_kwh, operating_tco2e, embodied_tco2e, capex, capex_low, capex_high, tco, npv, cloud_cost, cloud_npv, burst_cost, estimated_share, tco_estimated_share, cost_per_available_gpu_hour, cost_per_used_gpu_hour, cost_items, cloud_items, other_clouds, by_year, saturation_year, payback_months, break_even_cloud_factor, break_even_cloud_price, cloud_price, rack_layout, break_even_utilization, own_line, rent_line, bill_of_materials, later_purchases, violations, warnings, assumptions, found) }
{ struct Released { std::string instance; std::string gpu; double per_hour; std::optional<double> spot; std::optional<double> one_year; std::optional<double> three_years; std::size_t jobs; double instance_hours; Provenance provenance; }; RACKCAST_STARTS_AS_RELEASED(InstanceUse, instance, gpu, per_hour, spot, one_year, three_years, jobs, instance_hours, provenance) }
{ struct Released { std::string name; bool failed; std::optional<WaitSummary> wait_s; double utilization; double capacity_reference_gpu_hours; double energy_kwh; Money tco; }; RACKCAST_STARTS_AS_RELEASED(Headline, name, failed, wait_s, utilization, capacity_reference_gpu_hours, energy_kwh, tco) }
use([](const CandidateResult & a0) -> Headline { return headline_of(a0); });
{ struct Released { std::vector<ValueChange> values; std::vector<ValueChange> recorded_values; std::vector<Headline> before; }; RACKCAST_STARTS_AS_RELEASED(CalibrationEffect, values, recorded_values, before) }
{ struct Released { std::string limit; double from; double to; std::string design; }; RACKCAST_STARTS_AS_RELEASED(Relaxation, limit, from, to, design) }
{ struct Released { std::size_t designs; std::size_t possible; std::size_t simulated; std::size_t on_front; std::optional<std::size_t> cheapest; std::optional<std::size_t> best; std::vector<Relaxation> relaxations; }; RACKCAST_STARTS_AS_RELEASED(SearchReport, designs, possible, simulated, on_front, cheapest, best, relaxations) }
{ struct Released { double p10; double p50; double p90; }; RACKCAST_STARTS_AS_RELEASED(Band, p10, p50, p90) }
{ struct Released { std::string name; Band mean_wait; Band p95_wait; Band tco; Band cloud_cost; double chance_best; double chance_ruled_out; }; RACKCAST_STARTS_AS_RELEASED(CandidateRange, name, mean_wait, p95_wait, tco, cloud_cost, chance_best, chance_ruled_out) }
{ struct Released { std::string input; std::string low; std::string high; double lead_low; double lead_high; std::string best_low; std::string best_high; }; RACKCAST_STARTS_AS_RELEASED(Swing, input, low, high, lead_low, lead_high, best_low, best_high) }
{ struct Released { int draws; std::vector<std::string> summary; std::string choice; std::string runner_up; double lead; double chance_renting; std::vector<CandidateRange> candidates; std::vector<Swing> tornado; }; RACKCAST_STARTS_AS_RELEASED(Uncertainty, draws, summary, choice, runner_up, lead, chance_renting, candidates, tornado) }
(void)kRenting;
{ struct Released { std::string name; std::string currency; double years; double discount_rate; double pue; std::string policy; std::string reference_gpu; std::vector<std::string> recommendation; std::vector<CandidateResult> candidates; Audit workload; std::string cloud_provider; std::optional<std::string> cloud_region; double cloud_time_factor; double data_move_hours; std::vector<InstanceUse> cloud_instances; std::vector<ServiceResult> cloud_services; std::vector<Assumption> assumptions; std::vector<std::string> ignored_settings; std::vector<std::string> warnings; std::optional<CalibrationEffect> calibration; std::optional<SearchReport> search; std::optional<Uncertainty> uncertainty; }; RACKCAST_STARTS_AS_RELEASED(Comparison, name, currency, years, discount_rate, pue, policy, reference_gpu, recommendation, candidates, workload, cloud_provider, cloud_region, cloud_time_factor, data_move_hours, cloud_instances, cloud_services, assumptions, ignored_settings, warnings, calibration, search, uncertainty) }
{ struct Released { std::string name; std::size_t jobs; double wait_s; double observed_wait_s; double utilization; double observed_utilization; }; RACKCAST_STARTS_AS_RELEASED(BacktestRow, name, jobs, wait_s, observed_wait_s, utilization, observed_utilization) }
{ struct Released { double availability; double unexplained_idle_share; double first_half_observed_wait_s; double first_half_wait_s; double second_half_observed_wait_s; double second_half_wait_s; double second_half_unfitted_wait_s; }; RACKCAST_STARTS_AS_RELEASED(AvailabilityFit, availability, unexplained_idle_share, first_half_observed_wait_s, first_half_wait_s, second_half_observed_wait_s, second_half_wait_s, second_half_unfitted_wait_s) }
{ struct Released { std::string grade; std::vector<std::string> verdict; BacktestRow overall; std::vector<BacktestRow> by_size; std::vector<BacktestRow> by_month; std::optional<AvailabilityFit> fit; }; RACKCAST_STARTS_AS_RELEASED(Backtest, grade, verdict, overall, by_size, by_month, fit) }
{ struct Released { std::string policy; int repeats; int nodes; std::string unit; double capacity; double availability; std::size_t jobs_completed; std::size_t jobs_unrunnable; std::map<std::string, std::size_t> unrunnable; double utilization; std::optional<WaitSummary> wait_s; std::optional<WaitSummary> eligible_wait_s; std::optional<WaitSummary> observed_wait_s; std::optional<WaitSummary> observed_eligible_wait_s; std::optional<Backtest> backtest; std::vector<std::string> ignored_settings; std::vector<std::string> unrelated_settings; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(ReplayResult, policy, repeats, nodes, unit, capacity, availability, jobs_completed, jobs_unrunnable, unrunnable, utilization, wait_s, eligible_wait_s, observed_wait_s, observed_eligible_wait_s, backtest, ignored_settings, unrelated_settings, warnings) }
{ struct Released { std::vector<std::string> columns; std::vector<std::vector<std::string>> rows; }; RACKCAST_STARTS_AS_RELEASED(SweepTable, columns, rows) }
{ struct Released { std::string file; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(ExportReport, file, warnings) }
(void)kResultFormat;
}
}

#include "simcore/planning/report.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const TextTable& self, std::size_t a0) -> bool { return self.aligns_right(std::move(a0)); });
{ struct Released { std::string title; std::vector<std::string> header; std::string alignment; std::vector<std::vector<std::string>> rows; std::size_t candidates; std::vector<std::string> figures; }; RACKCAST_STARTS_AS_RELEASED(TextTable, title, header, alignment, rows, candidates, figures) }
use([](const Comparison & a0) -> TextTable { return comparison_table(a0); });
use([](const Comparison & a0) -> TextTable { return cost_table(a0); });
use([](const Comparison & a0) -> TextTable { return wait_by_size_table(a0); });
use([](const Comparison & a0) -> TextTable { return wait_by_account_table(a0); });
use([](const Comparison & a0) -> TextTable { return own_or_rent_table(a0); });
use([](const Comparison & a0) -> TextTable { return facility_table(a0); });
use([](const Comparison & a0) -> TextTable { return gpu_time_table(a0); });
use([](const Comparison & a0) -> std::vector<TextTable> { return service_tables(a0); });
use([]() -> const std::vector<std::pair<const char *, double GpuTime::*>> & { return gpu_time_parts(); });
use([](const GpuTime & a0, double GpuTime::* a1) -> double { return share_of(a0, std::move(a1)); });
use([](const CandidateResult & a0, const std::string & a1) -> TextTable { return bill_table(a0, a1); });
use([](const Comparison & a0) -> TextTable { return cloud_table(a0); });
use([](const Comparison & a0) -> TextTable { return assumptions_table(a0); });
use([](const Comparison & a0) -> std::vector<std::string> { return candidate_notes(a0); });
use([](const Preview & a0) -> TextTable { return preview_table(a0); });
use([](const Audit & a0) -> TextTable { return audit_table(a0); });
use([](const Audit & a0, std::size_t a1) -> std::vector<TextTable> { return usage_tables(a0, std::move(a1)); });
use([](const ReplayResult & a0) -> TextTable { return replay_table(a0); });
use([](const std::string & a0, const std::string & a1, const std::vector<BacktestRow> & a2) -> TextTable { return backtest_table(a0, a1, a2); });
use([](const Provenance & a0) -> std::string { return kind_of(a0); });
use([](const std::string & a0) -> std::string { return unit_name(a0); });
}
}

#include "simcore/calibration/calibration_report.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Profile & a0) -> std::vector<std::string> { return profile_summary(a0); });
use([](const Profile & a0, const Catalog & a1) -> std::vector<TextTable> { return profile_tables(a0, a1); });
use([](const std::vector<ValueChange> & a0) -> TextTable { return measured_table(a0); });
use([](const Acceptance & a0) -> TextTable { return acceptance_table(a0); });
use([](const Comparison & a0) -> std::vector<TextTable> { return before_and_after_tables(a0); });
}
}

#include "simcore/calibration/readers.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
use([](std::string_view a0, const std::string & a1, Readings & a2) -> void { return read_probe(std::move(a0), a1, a2); });
use([](std::string_view a0, const std::string & a1, Readings & a2) -> void { return read_fio(std::move(a0), a1, a2); });
use([](std::string_view a0, const std::string & a1, Readings & a2) -> void { return read_nccl_tests(std::move(a0), a1, a2); });
use([](std::string_view a0, const std::string & a1, Readings & a2) -> void { return read_perftest(std::move(a0), a1, a2); });
use([](std::string_view a0, const std::string & a1, Readings & a2) -> void { return read_smi_xml(std::move(a0), a1, a2); });
use([](std::string_view a0, const std::string & a1, Readings & a2) -> void { return read_smi_topology(std::move(a0), a1, a2); });
use([](std::string_view a0) -> std::vector<std::string_view> { return words_of(std::move(a0)); });
use([](const std::optional<double> & a0, const std::optional<double> & a1) -> bool { return is_at_rest(a0, a1); });
}
}

#include "simcore/calibration/series.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { Reading first; std::string source; std::string as_of; bool on_one_nvme; Curve curve; std::string caveat; }; RACKCAST_STARTS_AS_RELEASED(TestSeries, first, source, as_of, on_one_nvme, curve, caveat) }
use([](const Calibration& self, std::string_view a0, std::string_view a1) -> const TestSeries * { return self.usable(std::move(a0), std::move(a1)); });
use([](Calibration& self, const char * a0, const std::string & a1, const char * a2, const Fitted & a3, const TestSeries & a4) -> void { return self.take(std::move(a0), a1, std::move(a2), a3, a4); });
use([](Calibration& self, TestSeries & a0, double a1, const std::string & a2) -> bool { return self.exceeds(a0, std::move(a1), a2); });
{ struct Released { const CalibrationOptions & options; const Catalog & catalog; const Gpu * gpu; std::vector<TestSeries> series; Profile profile; }; RACKCAST_STARTS_AS_RELEASED(Calibration, options, catalog, gpu, series, profile) }
use([](Calibration & a0) -> void { return take_network_values(a0); });
use([](double a0, const std::string & a1) -> std::string { return rate_in_words(std::move(a0), a1); });
}
}

#include "simcore/documents/document.hpp"
namespace rackcast::doc {
RACKCAST_CHECKS {
namespace here = ::rackcast::doc;
{ struct Released { std::string text; std::optional<double> number; int decimals; std::string formula; std::string name; }; RACKCAST_STARTS_AS_RELEASED(Cell, text, number, decimals, formula, name) }
use([](std::string a0) -> doc::Cell { return text(std::move(a0)); });
use([](double a0) -> doc::Cell { return number(std::move(a0)); });
use([](double a0, int a1, std::string a2, std::string a3) -> doc::Cell { return number(std::move(a0), std::move(a1), std::move(a2), std::move(a3)); });
use([](Money a0) -> doc::Cell { return money(std::move(a0)); });
use([](Money a0, std::string a1, std::string a2) -> doc::Cell { return money(std::move(a0), std::move(a1), std::move(a2)); });
use([](std::size_t a0) -> std::string { return sum_above(std::move(a0)); });
use([](std::size_t a0) -> std::string { return sum_to_the_left(std::move(a0)); });
{ struct Released { std::string text; bool starts_page; }; RACKCAST_STARTS_AS_RELEASED(Heading, text, starts_page) }
static_assert(are_numbered_in_order(Paragraph::Style::kPlain, Paragraph::Style::kLead, Paragraph::Style::kBullet, Paragraph::Style::kNote, Paragraph::Style::kGap));
{ struct Released { std::string text; doc::Paragraph::Style style; }; RACKCAST_STARTS_AS_RELEASED(Paragraph, text, style) }
use([](const Sheet& self, std::size_t a0) -> bool { return self.aligns_right(std::move(a0)); });
use([](const std::vector<Cell> & a0) -> bool { return Sheet::is_total(a0); });
{ struct Released { std::string title; std::string tab; std::vector<std::string> header; std::string alignment; std::vector<std::vector<Cell>> rows; std::vector<double> widths; }; RACKCAST_STARTS_AS_RELEASED(Sheet, title, tab, header, alignment, rows, widths) }
use([](const TextTable & a0, std::string a1) -> doc::Sheet { return sheet_of(a0, std::move(a1)); });
use([](const doc::Sheet & a0) -> TextTable { return table_of(a0); });
static_assert(are_numbered_in_order(Figure::Kind::kCosts, Figure::Kind::kWaits, Figure::Kind::kUtilisation, Figure::Kind::kOwnOrRent, Figure::Kind::kDemand, Figure::Kind::kBacktest, Figure::Kind::kTornado, Figure::Kind::kRacks));
{ struct Released { doc::Figure::Kind kind; std::string caption; }; RACKCAST_STARTS_AS_RELEASED(Figure, kind, caption) }
static_assert(std::is_same_v<Block, std::variant<Heading, Paragraph, Sheet, Figure>>);
use([](Document& self, std::string a0) -> void { return self.heading(std::move(a0)); });
use([](Document& self, std::string a0, bool a1) -> void { return self.heading(std::move(a0), std::move(a1)); });
use([](Document& self, std::string a0) -> void { return self.say(std::move(a0)); });
use([](Document& self, std::string a0, Paragraph::Style a1) -> void { return self.say(std::move(a0), std::move(a1)); });
use([](Document& self, std::string a0) -> void { return self.note(std::move(a0)); });
use([](Document& self, const std::string & a0) -> void { return self.gap(a0); });
use([](Document& self, const std::vector<std::string> & a0) -> void { return self.list(a0); });
use([](Document& self, doc::Block a0) -> void { return self.add(std::move(a0)); });
{ struct Released { std::string title; std::string subtitle; std::vector<Block> blocks; std::vector<std::string> warnings; bool is_a_form; }; RACKCAST_STARTS_AS_RELEASED(Document, title, subtitle, blocks, warnings, is_a_form) }
}
}

#include "simcore/economics/cloud.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::optional<std::string> provider; std::optional<std::string> region; std::vector<std::string> gpus; std::optional<double> discount; std::vector<std::string> residency; std::optional<double> spot_share; bool commitments; std::optional<double> egress_gb_per_gpu_hour; std::optional<double> staff_fte; std::vector<std::string> also; std::optional<double> storage_tb; }; RACKCAST_STARTS_AS_RELEASED(CloudSpec, provider, region, gpus, discount, residency, spot_share, commitments, egress_gb_per_gpu_hour, staff_fte, also, storage_tb) }
(void)kDefaultProvider;
{ struct Released { std::string provider; std::optional<std::string> region; std::vector<CloudOffer> offers; Price storage_per_tb_month; Price archive_per_tb_month; Price egress_per_tb; Price core_hour; double spot_share; double egress_gb_per_gpu_hour; std::vector<Assumption> assumptions; }; RACKCAST_STARTS_AS_RELEASED(CloudMarket, provider, region, offers, storage_per_tb_month, archive_per_tb_month, egress_per_tb, core_hour, spot_share, egress_gb_per_gpu_hour, assumptions) }
use([](const std::string & a0, const Catalog & a1) -> std::vector<std::string> { return regions_of(a0, a1); });
use([](const std::string & a0, const Catalog & a1) -> std::vector<std::string> { return gpus_of(a0, a1); });
use([](const CloudSpec & a0, const Site & a1, const Catalog & a2) -> CloudMarket { return open_market(a0, a1, a2); });
}
}

#include "simcore/performance/service_spec.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; std::string model; std::string precision; std::string engine; double max_ttft_ms; double max_tpot_ms; double users; double pause_s; int input_tokens; int output_tokens; std::optional<std::filesystem::path> requests; double request_factor; double mean_load; }; RACKCAST_STARTS_AS_RELEASED(ServiceSpec, name, model, precision, engine, max_ttft_ms, max_tpot_ms, users, pause_s, input_tokens, output_tokens, requests, request_factor, mean_load) }
(void)kMostServingGpus;
}
}

#include "simcore/scheduling/config.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(are_numbered_in_order(PolicyKind::kFifo, PolicyKind::kEasy, PolicyKind::kBackfill, PolicyKind::kBuiltin));
use([]() -> const std::vector<std::string> & { return policy_names(); });
use([](PolicyKind a0) -> const std::string & { return name_of(std::move(a0)); });
use([](const std::string & a0) -> PolicyKind { return policy_named(a0); });
{ struct Released { Seconds sched_interval; Seconds batch_sched_delay; int default_queue_depth; Seconds bf_interval; Seconds bf_resolution; Seconds bf_window; int bf_max_job_test; int bf_max_job_user; }; RACKCAST_STARTS_AS_RELEASED(Timers, sched_interval, batch_sched_delay, default_queue_depth, bf_interval, bf_resolution, bf_window, bf_max_job_test, bf_max_job_user) }
{ struct Released { double age; double fair_share; double job_size; double partition; double qos; bool favor_small; Seconds max_age; Seconds half_life; Seconds reset_period; Seconds calc_period; }; RACKCAST_STARTS_AS_RELEASED(PrioritySpec, age, fair_share, job_size, partition, qos, favor_small, max_age, half_life, reset_period, calc_period) }
{ struct Released { double cpu; double gpu; double memory_gb; bool largest_only; }; RACKCAST_STARTS_AS_RELEASED(Billing, cpu, gpu, memory_gb, largest_only) }
{ struct Released { std::optional<double> gpus; std::optional<double> cpus; std::optional<double> nodes; std::optional<double> jobs; std::optional<double> gpu_hours; std::optional<double> cpu_hours; std::map<std::string, double> gpus_by_type; }; RACKCAST_STARTS_AS_RELEASED(Limits, gpus, cpus, nodes, jobs, gpu_hours, cpu_hours, gpus_by_type) }
{ struct Released { std::string account; std::string user; std::string parent; std::optional<double> shares; Limits limits; }; RACKCAST_STARTS_AS_RELEASED(Association, account, user, parent, shares, limits) }
{ struct Released { std::string name; double priority; double usage_factor; Limits total; Limits per_user; Limits per_account; }; RACKCAST_STARTS_AS_RELEASED(Qos, name, priority, usage_factor, total, per_user, per_account) }
{ struct Released { std::string name; int tier; double priority; std::string qos; std::optional<Billing> billing; std::vector<std::string> gpus; }; RACKCAST_STARTS_AS_RELEASED(Partition, name, tier, priority, qos, billing, gpus) }
{ struct Released { PolicyKind policy; Timers timers; PrioritySpec priority; Billing billing; std::vector<Association> associations; std::vector<Qos> qos; std::vector<Partition> partitions; double limit_multiple; double availability; }; RACKCAST_STARTS_AS_RELEASED(SchedulerConfig, policy, timers, priority, billing, associations, qos, partitions, limit_multiple, availability) }
}
}

#include "simcore/scheduling/slurm/slurm_site.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; double cpus; double memory_mib; std::map<std::string, double> gpus; }; RACKCAST_STARTS_AS_RELEASED(SlurmNode, name, cpus, memory_mib, gpus) }
{ struct Released { std::vector<std::size_t> nodes; bool exclusive; }; RACKCAST_STARTS_AS_RELEASED(SlurmPartition, nodes, exclusive) }
{ struct Released { std::vector<SlurmNode> nodes; std::map<std::string, SlurmPartition> partitions; std::string default_partition; bool whole_nodes; bool counts_memory; SchedulerConfig config; std::vector<std::string> ignored; std::vector<std::string> unrelated; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(SlurmSite, nodes, partitions, default_partition, whole_nodes, counts_memory, config, ignored, unrelated, warnings) }
use([](const std::filesystem::path & a0) -> SlurmSite { return read_slurm_site(a0); });
use([](std::string_view a0) -> std::vector<std::string> { return expand_host_list(std::move(a0)); });
}
}

#include "simcore/planning/plan.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
(void)kPlanFormat;
{ struct Released { std::optional<std::string> gpu; std::optional<int> gpus_per_node; std::optional<std::string> fabric; std::optional<int> nics_per_node; std::vector<std::filesystem::path> profiles; }; RACKCAST_STARTS_AS_RELEASED(RecordedOn, gpu, gpus_per_node, fabric, nics_per_node, profiles) }
{ struct Released { std::vector<std::filesystem::path> traces; ReadOptions reading; std::optional<WorkloadProfile> generate; RecordedOn recorded_on; std::optional<std::string> job_class; std::vector<ClassSpec> classes; std::vector<ClassRule> class_rules; bool fewer_gpus; bool gpu_jobs_only; bool anonymise; double demand_factor; double growth; int seed; }; RACKCAST_STARTS_AS_RELEASED(WorkloadSpec, traces, reading, generate, recorded_on, job_class, classes, class_rules, fewer_gpus, gpu_jobs_only, anonymise, demand_factor, growth, seed) }
{ struct Released { std::optional<std::filesystem::path> slurm; std::optional<PolicyKind> policy; SchedulerConfig config; bool keep_gpu_types; }; RACKCAST_STARTS_AS_RELEASED(SchedulerSpec, slurm, policy, config, keep_gpu_types) }
{ struct Released { int nodes; std::optional<int> cpus_per_node; std::optional<int> gpus_per_node; std::optional<double> memory_gb_per_node; }; RACKCAST_STARTS_AS_RELEASED(UniformMachine, nodes, cpus_per_node, gpus_per_node, memory_gb_per_node) }
{ struct Released { int slices; std::vector<std::string> classes; }; RACKCAST_STARTS_AS_RELEASED(GpuSharing, slices, classes) }
{ struct Released { std::optional<double> per_1000_node_days; double restart_minutes; int seed; }; RACKCAST_STARTS_AS_RELEASED(FailureSpec, per_1000_node_days, restart_minutes, seed) }
{ struct Released { double after_wait_hours; std::optional<double> monthly_cap; std::vector<std::string> accounts; }; RACKCAST_STARTS_AS_RELEASED(BurstRule, after_wait_hours, monthly_cap, accounts) }
{ struct Released { std::string date; std::vector<CatalogEntry> entries; std::map<std::string, std::string> servers; }; RACKCAST_STARTS_AS_RELEASED(KeptPrices, date, entries, servers) }
{ struct Released { std::string name; ClusterSpec cluster; std::optional<BurstRule> burst; std::optional<GpuSharing> gpu_sharing; }; RACKCAST_STARTS_AS_RELEASED(Candidate, name, cluster, burst, gpu_sharing) }
{ struct Released { std::optional<double> wait_hours; std::optional<double> min_vram_gb; std::vector<std::string> gpus; std::vector<std::string> fabrics; std::vector<std::string> tiers; std::vector<int> gpus_per_node; std::vector<double> burst_after_hours; std::optional<int> max_nodes; std::optional<double> storage_tb; bool mixes; bool burst; std::optional<int> effort; int max_designs; }; RACKCAST_STARTS_AS_RELEASED(SearchSpec, wait_hours, min_vram_gb, gpus, fabrics, tiers, gpus_per_node, burst_after_hours, max_nodes, storage_tb, mixes, burst, effort, max_designs) }
{ struct Released { double speed_ups; double hardware_prices; double cloud_prices; double growth; double tariff; int seed; }; RACKCAST_STARTS_AS_RELEASED(UncertaintySpec, speed_ups, hardware_prices, cloud_prices, growth, tariff, seed) }
{ struct Released { std::string name; std::vector<std::string> accounts; }; RACKCAST_STARTS_AS_RELEASED(GrantProject, name, accounts) }
{ struct Released { std::string funder; double years; std::optional<double> book_years; std::optional<double> share; double use_share; std::vector<GrantProject> projects; }; RACKCAST_STARTS_AS_RELEASED(GrantSpec, funder, years, book_years, share, use_share, projects) }
{ struct Released { double cost; double throughput; double energy; double should; std::vector<std::filesystem::path> quotes; }; RACKCAST_STARTS_AS_RELEASED(TenderSpec, cost, throughput, energy, should, quotes) }
{ struct Released { std::string name; std::optional<std::string> currency; std::optional<double> years; std::optional<double> budget; std::optional<std::string> as_of; FinanceSpec finance; SiteSpec site; WorkloadSpec workload; std::optional<UniformMachine> today; SchedulerSpec scheduler; CloudSpec cloud; std::vector<ServiceSpec> services; std::optional<FailureSpec> failures; std::vector<Candidate> candidates; std::vector<CatalogEntry> catalog; std::optional<KeptPrices> prices; std::vector<std::filesystem::path> profiles; Minimums minimums; SearchSpec search; UncertaintySpec uncertainty; GrantSpec grant; TenderSpec tender; std::optional<std::string> schema; }; RACKCAST_STARTS_AS_RELEASED(Plan, name, currency, years, budget, as_of, finance, site, workload, today, scheduler, cloud, services, failures, candidates, catalog, prices, profiles, minimums, search, uncertainty, grant, tender, schema) }
(void)kDefaultCurrency;
(void)kDefaultYears;
(void)kDefaultClass;
(void)kDefaultRecordedGpu;
use([](std::string_view a0, const std::string & a1, const std::filesystem::path & a2, const Catalog & a3) -> Plan { return parse_plan(std::move(a0), a1, a2, a3); });
use([](const std::filesystem::path & a0, const Catalog & a1) -> Plan { return load_plan(a0, a1); });
use([]() -> const std::vector<std::string> & { return funder_ids(); });
use([]() -> const std::vector<std::string> & { return example_names(); });
use([](const Catalog & a0) -> Plan { return example_plan(a0); });
use([](const Catalog & a0, const std::string & a1) -> Plan { return example_plan(a0, a1); });
use([](const Plan & a0, const std::filesystem::path & a1) -> std::string { return to_json_text(a0, a1); });
use([](const Candidate & a0) -> std::string { return candidate_text(a0); });
use([](const Plan & a0, const std::filesystem::path & a1) -> void { return save_plan(a0, a1); });
use([](const std::vector<Readings> & a0, const Plan & a1, const std::optional<std::string> & a2, const std::optional<std::string> & a3, const Catalog & a4) -> Acceptance { return accept_for_plan(a0, a1, a2, a3, a4); });
use([](const Plan & a0, const std::optional<std::string> & a1) -> std::size_t { return candidate_index(a0, a1); });
use([](const Plan & a0) -> Plan { return as_recorded(a0); });
use([](Plan & a0) -> std::vector<std::filesystem::path *> { return named_paths(a0); });
use([](Plan a0) -> std::vector<std::filesystem::path> { return missing_files(std::move(a0)); });
use([](Plan & a0, const std::filesystem::path & a1, const std::filesystem::path & a2) -> void { return relocate(a0, a1, a2); });
use([](const SchedulerSpec & a0) -> SlurmSite { return load_scheduler(a0); });
use([](const WorkloadSpec & a0) -> Trace { return load_workload(a0); });
}
}

#include "simcore/performance/network.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Tier& self) -> bool { return self.is_oversubscribed(); });
use([](const Tier& self, int a0) -> int { return self.packed_crossing(std::move(a0)); });
{ struct Released { int members; int block; BytesPerSecond rate; BytesPerSecond uplink_rate; Seconds latency; Seconds uplink_latency; }; RACKCAST_STARTS_AS_RELEASED(Tier, members, block, rate, uplink_rate, latency, uplink_latency) }
{ struct Released { Tier nodes; Tier gpus; bool rdma; double switch_speed; double tree_share; Seconds launch; }; RACKCAST_STARTS_AS_RELEASED(Network, nodes, gpus, rdma, switch_speed, tree_share, launch) }
{ struct Released { bool between_nodes; int members; int crossing; Bytes chunk; }; RACKCAST_STARTS_AS_RELEASED(RingStep, between_nodes, members, crossing, chunk) }
use([](const Flows& self, std::size_t a0) -> const Network & { return self.network(std::move(a0)); });
use([](Flows& self, std::size_t a0, const RingStep & a1) -> Seconds { return self.ring_step(std::move(a0), a1); });
use([](const Network & a0) { (void)FormulaFlows(a0); });
use([](std::vector<Network> a0) { (void)FormulaFlows(std::move(a0)); });
use([](const FormulaFlows& self, std::size_t a0) -> const Network & { return self.network(std::move(a0)); });
use([](FormulaFlows& self, std::size_t a0, const RingStep & a1) -> Seconds { return self.ring_step(std::move(a0), a1); });
{ struct Released { const Fabric * fabric; double nics; }; RACKCAST_STARTS_AS_RELEASED(NodeLink, fabric, nics) }
use([](const Gpu & a0, int a1, const Constants & a2) -> Tier { return board_of(a0, std::move(a1), a2); });
use([](const NodeLink & a0, BytesPerSecond a1, int a2, const Constants & a3) -> BytesPerSecond { return node_rate(a0, std::move(a1), std::move(a2), a3); });
use([](const Gpu & a0, int a1, const NodeLink & a2, int a3, const Constants & a4) -> Network { return open_network(a0, std::move(a1), a2, std::move(a3), a4); });
use([](Network a0, const NodeLink & a1, const FabricSize & a2, double a3, const Rules & a4) -> Network { return switched_network(std::move(a0), a1, a2, std::move(a3), a4); });
use([](const Cluster & a0, const NodeGroup & a1, const Catalog & a2) -> Network { return network_of(a0, a1, a2); });
use([](const CloudOffer & a0, int a1, const Catalog & a2) -> Network { return rented_network(a0, std::move(a1), a2); });
use([](const Gpu & a0, int a1, const Fabric & a2, const Catalog & a3) -> int { return usual_nics(a0, std::move(a1), a2, a3); });
}
}

#include "simcore/scheduling/node_set.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](std::size_t a0) { (void)NodeSet(std::move(a0)); });
use([](std::size_t a0, bool a1) { (void)NodeSet(std::move(a0), std::move(a1)); });
use([](const NodeSet& self, std::size_t a0) -> bool { return self.has(std::move(a0)); });
use([](NodeSet& self, std::size_t a0, bool a1) -> void { return self.put(std::move(a0), std::move(a1)); });
use([](const NodeSet& self) -> bool { return self.empty(); });
use([](const NodeSet& self) -> std::int64_t { return self.count(); });
use([](NodeSet& self, const NodeSet & a0) -> bool { return self.keep(a0); });
use([](NodeSet& self, const NodeSet & a0) -> void { return self.remove(a0); });
use([](NodeSet& self, const NodeSet & a0) -> void { return self.add(a0); });
}
}

#include "simcore/scheduling/problem.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(std::is_same_v<JobIndex, std::uint32_t>);
(void)Resources::kGpu;
(void)Resources::kCore;
use([](double a0, double a1, double a2) -> Resources { return Resources::of(std::move(a0), std::move(a1), std::move(a2)); });
use([](const Resources& self) -> double { return self.gpus(); });
use([](const Resources& self) -> double { return self.cores(); });
use([](const Resources& self, const Resources & a0) -> bool { return self.covers(a0); });
use([](Resources& self, const Resources & a0) -> Resources & { return self.operator+=(a0); });
use([](Resources& self, const Resources & a0) -> Resources & { return self.operator-=(a0); });
use([](const Resources& self, std::int64_t a0) -> Resources { return self.operator*(std::move(a0)); });
{ struct Released { std::int64_t gpu; std::int64_t cpu; std::int64_t memory_mib; }; RACKCAST_STARTS_AS_RELEASED(Resources, gpu, cpu, memory_mib) }
use([](const Piece& self, const Resources & a0) -> std::int64_t { return self.count_in(a0); });
{ struct Released { Resources size; bool one_per_node; std::uint32_t pool; }; RACKCAST_STARTS_AS_RELEASED(Piece, size, one_per_node, pool) }
{ struct Released { std::uint32_t stream; std::int32_t weight; }; RACKCAST_STARTS_AS_RELEASED(StorageUse, stream, weight) }
{ struct Released { double time_scale; BytesPerSecond per_flow; }; RACKCAST_STARTS_AS_RELEASED(Pace, time_scale, per_flow) }
{ struct Released { double per_node_second; Seconds restart; std::uint64_t seed; }; RACKCAST_STARTS_AS_RELEASED(Failures, per_node_second, restart, seed) }
{ struct Released { std::uint32_t piece; std::int64_t pieces; std::int64_t short_pieces; Resources total; double time_scale; StorageUse storage; std::vector<Pace> paces; Seconds checkpoint_interval; std::uint32_t group; double network_share; }; RACKCAST_STARTS_AS_RELEASED(Request, piece, pieces, short_pieces, total, time_scale, storage, paces, checkpoint_interval, group, network_share) }
{ struct Released { std::vector<Request> ways; std::uint32_t blocks; std::string obstacle; double rent_per_hour; double cloud_time_scale; }; RACKCAST_STARTS_AS_RELEASED(Shape, ways, blocks, obstacle, rent_per_hour, cloud_time_scale) }
{ struct Released { std::string account; std::string user; std::string qos; std::string partition; std::string gpu_type; }; RACKCAST_STARTS_AS_RELEASED(Owner, account, user, qos, partition, gpu_type) }
{ struct Released { std::uint32_t shape; std::uint32_t owner; }; RACKCAST_STARTS_AS_RELEASED(Lane, shape, owner) }
{ struct Released { Seconds ready; Seconds runtime; Seconds limit; std::uint32_t lane; JobIndex source; }; RACKCAST_STARTS_AS_RELEASED(QueuedJob, ready, runtime, limit, lane, source) }
{ struct Released { Seconds after; std::optional<double> monthly_cap; std::vector<bool> permitted; }; RACKCAST_STARTS_AS_RELEASED(Bursting, after, monthly_cap, permitted) }
use([](const Problem& self, JobIndex a0) -> const Shape & { return self.shape_of(std::move(a0)); });
use([](const Problem& self) -> Resources { return self.capacity(); });
{ struct Released { std::vector<Resources> nodes; std::vector<NodeSet> pools; std::vector<Piece> pieces; std::vector<Shape> shapes; std::vector<Owner> owners; std::vector<Lane> lanes; std::vector<QueuedJob> jobs; SchedulerConfig config; std::optional<Bursting> burst; std::vector<std::uint32_t> leaf_of_node; std::optional<Failures> failures; }; RACKCAST_STARTS_AS_RELEASED(Problem, nodes, pools, pieces, shapes, owners, lanes, jobs, config, burst, leaf_of_node, failures) }
use([](std::vector<Resources> a0, const SchedulerConfig & a1) { (void)ProblemBuilder(std::move(a0), a1); });
use([](ProblemBuilder& self, const NodeSet & a0) -> std::uint32_t { return self.pool(a0); });
use([](ProblemBuilder& self, const Resources & a0, std::optional<int> a1, std::uint32_t a2) -> std::optional<Request> { return self.request(a0, std::move(a1), std::move(a2)); });
use([](const ProblemBuilder& self, const Resources & a0, std::optional<int> a1, std::uint32_t a2) -> std::string { return self.obstacle(a0, std::move(a1), std::move(a2)); });
use([](ProblemBuilder& self, Shape a0) -> std::uint32_t { return self.add_shape(std::move(a0)); });
use([](ProblemBuilder& self, const Trace & a0, const std::vector<std::uint32_t> & a1) -> Problem { return std::move(self).finish(a0, a1); });
}
}

#include "simcore/scheduling/replay.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::uint32_t index; std::int32_t flows; }; RACKCAST_STARTS_AS_RELEASED(UplinkUse::Leaf, index, flows) }
{ struct Released { std::vector<UplinkUse::Leaf> leaves; BytesPerSecond per_flow; double gpus; }; RACKCAST_STARTS_AS_RELEASED(UplinkUse, leaves, per_flow, gpus) }
use([](Execution& self, std::uint32_t a0, Seconds a1, StorageUse a2, const UplinkUse & a3) -> void { return self.start(std::move(a0), std::move(a1), std::move(a2), a3); });
use([](Execution& self, Seconds a0, std::vector<std::uint32_t> & a1) -> Seconds { return self.advance(std::move(a0), a1); });
use([](const Execution& self) -> Seconds { return self.lost_on_uplinks(); });
static_assert(are_numbered_in_order(Fate::kWaiting, Fate::kRan, Fate::kBurst, Fate::kTooLarge, Fate::kOverCap));
use([](const Outcome& self) -> bool { return self.completed(); });
{ struct Released { Seconds start; Seconds end; std::uint32_t way; Fate fate; std::uint16_t crossing; }; RACKCAST_STARTS_AS_RELEASED(Outcome, start, end, way, fate, crossing) }
static_assert(std::is_same_v<Progress, std::function<void (double)>>);
use([](const Problem & a0, Execution & a1) -> std::vector<Outcome> { return replay(a0, a1); });
use([](const Problem & a0, Execution & a1, std::uint64_t a2, const Progress & a3) -> std::vector<Outcome> { return replay(a0, a1, std::move(a2), a3); });
use([](const Problem & a0, const std::vector<Outcome> & a1) -> std::map<std::string, std::size_t> { return unrunnable_jobs(a0, a1); });
}
}

#include "simcore/simulator.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { BytesPerSecond capacity; std::vector<BytesPerSecond> streams; }; RACKCAST_STARTS_AS_RELEASED(SharedStorage, capacity, streams) }
{ struct Released { std::vector<Network> networks; SharedStorage storage; std::vector<BytesPerSecond> uplinks; }; RACKCAST_STARTS_AS_RELEASED(Platform, networks, storage, uplinks) }
{ struct Released { Platform platform; std::function<std::string (Engine &, const Progress &)> work; }; RACKCAST_STARTS_AS_RELEASED(Task, platform, work) }
{ struct Released { std::string bytes; std::optional<std::string> error; }; RACKCAST_STARTS_AS_RELEASED(TaskResult, bytes, error) }
static_assert(std::is_same_v<Errand, std::function<std::string (Simulator &)>>);
use([](Simulator& self, const std::vector<Task> & a0, const Progress & a1) -> std::vector<TaskResult> { return self.run(a0, a1); });
use([](Simulator& self, const std::vector<Errand> & a0, const Progress & a1) -> std::vector<TaskResult> { return self.run_apart(a0, a1); });
use([](Simulator& self, Task a0) -> std::string { return self.run_one(std::move(a0)); });
use([](Simulator& self, Task a0, const Progress & a1) -> std::string { return self.run_one(std::move(a0), a1); });
static_assert(std::is_same_v<decltype(Simulator::cache), std::optional<std::filesystem::path>>);
{ using here::to_bytes; }
{ using here::from_bytes; }
use([](const Progress & a0, double a1, double a2) -> Progress { return stage(a0, std::move(a1), std::move(a2)); });
}
}

#include "simcore/planning/compare.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Plan & a0, const Trace & a1, const Catalog & a2, Simulator & a3) -> Comparison { return compare(a0, a1, a2, a3); });
use([](const Plan & a0, const Trace & a1, const Catalog & a2, Simulator & a3, const Progress & a4) -> Comparison { return compare(a0, a1, a2, a3, a4); });
use([](const Plan & a0, const Trace & a1, const Catalog & a2, Simulator & a3) -> Comparison { return compare_once(a0, a1, a2, a3); });
use([](const Plan & a0, const Trace & a1, const Catalog & a2, Simulator & a3, const Progress & a4) -> Comparison { return compare_once(a0, a1, a2, a3, a4); });
{ struct Released { Cluster cluster; std::vector<BillLine> bill; Watts nameplate; std::vector<Rack> racks; std::vector<std::string> violations; }; RACKCAST_STARTS_AS_RELEASED(Purchase, cluster, bill, nameplate, racks, violations) }
use([](const Plan & a0, const Candidate & a1, const Catalog & a2) -> Purchase { return price_purchase(a0, a1, a2); });
use([](Comparison & a0) -> void { return recommend(a0); });
use([](const Comparison & a0) -> std::vector<std::string> { return reservations(a0); });
use([](const CandidateResult & a0) -> std::string { return disqualification(a0); });
}
}

#include "simcore/documents/dossier.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(are_numbered_in_order(DocumentKind::kComparison, DocumentKind::kBudget, DocumentKind::kSpec, DocumentKind::kNamedSpec, DocumentKind::kResponse, DocumentKind::kQuotes));
use([]() -> const std::vector<std::string> & { return document_names(); });
use([](const Dossier& self) -> const CandidateResult & { return self.result(); });
use([](const Dossier& self) -> const Candidate & { return self.candidate(); });
use([](const Dossier& self, Money a0) -> std::string { return self.in_words(std::move(a0)); });
{ struct Released { DocumentKind kind; Plan plan; Comparison comparison; std::size_t chosen; std::vector<CandidateResult> others; std::optional<ReplayResult> backtest; }; RACKCAST_STARTS_AS_RELEASED(Dossier, kind, plan, comparison, chosen, others, backtest) }
{ struct Released { DocumentKind kind; std::optional<std::string> candidate; std::optional<int> draws; }; RACKCAST_STARTS_AS_RELEASED(DocumentRequest, kind, candidate, draws) }
use([](const DocumentRequest & a0, const Plan & a1, const Catalog & a2, Simulator & a3) -> Dossier { return gather(a0, a1, a2, a3); });
use([](const DocumentRequest & a0, const Plan & a1, const Catalog & a2, Simulator & a3, const Progress & a4) -> Dossier { return gather(a0, a1, a2, a3, a4); });
use([](const Dossier & a0, const Catalog & a1) -> doc::Document { return write_document(a0, a1); });
use([](const Dossier & a0) -> std::string { return pack(a0); });
use([](std::string_view a0, const Catalog & a1) -> Dossier { return unpack(std::move(a0), a1); });
}
}

#include "simcore/documents/funder.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; std::string as_of; std::string source; std::string currency; std::vector<std::string> eligible; bool pays_depreciation; double share; std::optional<double> least_investment; std::optional<double> most_investment; std::optional<double> least_request; std::optional<double> most_request; bool bars_recharging; std::vector<std::string> notes; }; RACKCAST_STARTS_AS_RELEASED(Funder, name, as_of, source, currency, eligible, pays_depreciation, share, least_investment, most_investment, least_request, most_request, bars_recharging, notes) }
use([](const std::string & a0) -> std::string { return funder_text(a0); });
use([](const std::string & a0, const Catalog & a1) -> Funder { return load_funder(a0, a1); });
{ struct Released { Money investment; double grant_years; double book_years; double share; Money eligible; std::optional<Money> ceiling; Money request; std::vector<Money> by_year; std::vector<std::string> conflicts; }; RACKCAST_STARTS_AS_RELEASED(GrantSums, investment, grant_years, book_years, share, eligible, ceiling, request, by_year, conflicts) }
use([](const Plan & a0, const Funder & a1, const CandidateResult & a2, const Catalog & a3) -> GrantSums { return work_out_grant(a0, a1, a2, a3); });
}
}

#include "simcore/documents/requirements.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Requirement& self) -> std::string { return self.bound(); });
{ struct Released { std::string section; std::string number; std::string key; std::string level; std::string text; std::optional<double> least; std::optional<double> most; std::string unit; }; RACKCAST_STARTS_AS_RELEASED(Requirement, section, number, key, level, text, least, most, unit) }
{ struct Released { std::vector<Requirement> lines; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(Requirements, lines, warnings) }
use([](const Plan & a0, const Candidate & a1, const Catalog & a2) -> Requirements { return requirements_of(a0, a1, a2); });
}
}

#include "simcore/documents/quotes.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { const char * key; const char * name; }; RACKCAST_STARTS_AS_RELEASED(PricedPart, key, name) }
use([]() -> const std::vector<PricedPart> & { return priced_parts(); });
(void)kSupportKey;
use([](const std::filesystem::path & a0) { (void)Quote(a0); });
use([](const Quote& self) -> const std::string & { return self.file(); });
use([](const Quote& self) -> std::vector<std::string> { return self.keys(); });
use([](const Quote& self, const std::string & a0) -> std::optional<std::string> { return self.text(a0); });
use([](const Quote& self, const std::string & a0) -> std::optional<double> { return self.number(a0); });
use([](const Quote& self, const std::string & a0, const std::string & a1) -> std::optional<double> { return self.number(a0, a1); });
use([](const Quote& self, const Requirement & a0) -> std::optional<bool> { return self.meets(a0); });
use([](const Quote& self, const std::string & a0, const std::string & a1, const Catalog & a2) -> std::optional<Money> { return self.price(a0, a1, a2); });
static_assert(std::is_same_v<decltype(Quote::bidder), std::string>);
use([](const Plan & a0) -> std::vector<Quote> { return load_quotes(a0); });
use([](const std::string & a0, std::optional<double> a1, const Catalog & a2) -> const Gpu * { return gpu_named(a0, std::move(a1), a2); });
use([](const Quote & a0, Candidate a1, const Catalog & a2) -> Candidate { return candidate_of(a0, std::move(a1), a2); });
}
}

#include "simcore/documents/workbook_reader.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const std::filesystem::path & a0) -> std::vector<std::string> { return read_workbook(a0); });
}
}

#include "simcore/documents/writers.hpp"
namespace rackcast::doc {
RACKCAST_CHECKS {
namespace here = ::rackcast::doc;
use([](const Dossier & a0) -> doc::Document { return comparison(a0); });
use([](const Dossier & a0, const Catalog & a1) -> doc::Document { return budget(a0, a1); });
use([](const Dossier & a0, const Catalog & a1) -> doc::Document { return specification(a0, a1); });
use([](const Dossier & a0, const Catalog & a1) -> doc::Document { return response(a0, a1); });
use([](const Dossier & a0, const Catalog & a1) -> doc::Document { return quotes(a0, a1); });
use([](doc::Document & a0, const Dossier & a1) -> void { return add_bill(a0, a1); });
use([](const Dossier & a0) -> doc::Sheet { return cash_flow(a0); });
use([](const Dossier & a0) -> std::vector<std::string> { return backtest_verdict(a0); });
use([](const Dossier & a0) -> std::string { return describe_workload(a0); });
use([](const CandidateResult & a0) -> std::string { return p95_wait(a0); });
}
}

#include "simcore/economics/rental.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { double hours; std::vector<double> layers; double spot_share; double spot_stretch; }; RACKCAST_STARTS_AS_RELEASED(PoolYear, hours, layers, spot_share, spot_stretch) }
use([](const RentYear& self) -> double { return self.total(); });
{ struct Released { double on_demand; double spot; double committed; }; RACKCAST_STARTS_AS_RELEASED(RentYear, on_demand, spot, committed) }
use([](const CloudOffer & a0, const std::vector<PoolYear> & a1, const Horizon & a2) -> std::vector<RentYear> { return cheapest_mix(a0, a1, a2); });
use([](double a0, Seconds a1, Seconds a2) -> double { return interruption_stretch(std::move(a0), std::move(a1), std::move(a2)); });
}
}

#include "simcore/engine/flow_network.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Tier & a0, simgrid::s4u::NetZone & a1, const std::string & a2) { (void)FlowTier(a0, a1, a2); });
use([](const FlowTier& self, const RingStep & a0) -> Seconds { return self.ring_step(a0); });
}
}

#include "simcore/engine/simgrid_engine.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Platform & a0) -> std::unique_ptr<Engine> { return make_simgrid_engine(a0); });
}
}

#include "simcore/engine/forking_simulator.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(std::is_same_v<ForkingSimulator::EngineFactory, std::function<std::unique_ptr<Engine> (const Platform &)>>);
use([]() { (void)ForkingSimulator(); });
use([](ForkingSimulator::EngineFactory a0) { (void)ForkingSimulator(std::move(a0)); });
use([](ForkingSimulator& self, const std::vector<Task> & a0, const Progress & a1) -> std::vector<TaskResult> { return self.run(a0, a1); });
use([](ForkingSimulator& self, const std::vector<Errand> & a0, const Progress & a1) -> std::vector<TaskResult> { return self.run_apart(a0, a1); });
}
}

#include "simcore/performance/collectives.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Ranks& self) -> int { return self.count(); });
{ struct Released { int nodes; int per_node; double groups; std::optional<int> crossing; }; RACKCAST_STARTS_AS_RELEASED(Ranks, nodes, per_node, groups, crossing) }
use([](Flows & a0, std::size_t a1) { (void)Collectives(a0, std::move(a1)); });
use([](const Collectives& self) -> const Network & { return self.network(); });
use([](const Collectives& self, const Ranks & a0, Bytes a1) -> Seconds { return self.gather(a0, std::move(a1)); });
use([](const Collectives& self, const Ranks & a0, Bytes a1) -> Seconds { return self.all_reduce(a0, std::move(a1)); });
use([](const Collectives& self, const Ranks & a0, Bytes a1) -> Seconds { return self.shift(a0, std::move(a1)); });
}
}

#include "simcore/performance/training.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(are_numbered_in_order(Sharding::kNone, Sharding::kZero1, Sharding::kZero2, Sharding::kFsdp));
static_assert(are_numbered_in_order(Checkpointing::kNone, Checkpointing::kSelective, Checkpointing::kFull));
static_assert(are_numbered_in_order(Method::kFull, Method::kLora, Method::kQlora));
{ struct Released { ModelShape model; int seq_len; int global_batch; bool fp8; bool tuned; Method method; int lora_rank; int gpus; }; RACKCAST_STARTS_AS_RELEASED(TrainingJob, model, seq_len, global_batch, fp8, tuned, method, lora_rank, gpus) }
use([](const TrainingLayout& self, int a0) -> int { return self.dp(std::move(a0)); });
{ struct Released { int tp; int pp; int cp; int vp; Sharding sharding; Checkpointing checkpointing; int micro_batch; }; RACKCAST_STARTS_AS_RELEASED(TrainingLayout, tp, pp, cp, vp, sharding, checkpointing, micro_batch) }
use([](const TrainingMemory& self) -> Bytes { return self.total(); });
{ struct Released { Bytes states; Bytes activations; Bytes workspace; }; RACKCAST_STARTS_AS_RELEASED(TrainingMemory, states, activations, workspace) }
use([](const TrainingStep& self) -> Seconds { return self.total(); });
{ struct Released { Seconds compute; Seconds memory; Seconds nvlink; Seconds fabric; Seconds bubble; }; RACKCAST_STARTS_AS_RELEASED(TrainingStep, compute, memory, nvlink, fabric, bubble) }
use([](const TrainingJob & a0, const TrainingLayout & a1) -> TrainingMemory { return training_memory(a0, a1); });
use([](const TrainingJob & a0, const TrainingLayout & a1, const Gpu & a2, const Collectives & a3, const Rules & a4, const Constants & a5) -> TrainingStep { return training_step(a0, a1, a2, a3, a4, a5); });
use([](const TrainingJob & a0) -> double { return useful_flops_per_token(a0); });
}
}

#include "simcore/performance/layout_search.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::optional<int> tp; std::optional<int> pp; std::optional<int> cp; std::optional<int> vp; std::optional<Sharding> sharding; std::optional<Checkpointing> checkpointing; std::optional<int> micro_batch; }; RACKCAST_STARTS_AS_RELEASED(LayoutChoices, tp, pp, cp, vp, sharding, checkpointing, micro_batch) }
use([](const TrainingJob & a0, const LayoutChoices & a1, int a2) -> std::vector<TrainingLayout> { return possible_layouts(a0, a1, std::move(a2)); });
{ struct Released { TrainingLayout layout; TrainingMemory memory; TrainingStep step; }; RACKCAST_STARTS_AS_RELEASED(TimedLayout, layout, memory, step) }
(void)kComfortableVram;
use([](const TrainingJob & a0, const std::vector<TrainingLayout> & a1, const Gpu & a2, const Collectives & a3, const Catalog & a4) -> std::vector<TimedLayout> { return rank_layouts(a0, a1, a2, a3, a4); });
}
}

#include "simcore/performance/serving.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(are_numbered_in_order(Precision::k16, Precision::kFp8, Precision::kFp4, Precision::kInt8, Precision::kInt4));
use([]() -> const std::vector<std::string> & { return precision_names(); });
use([](std::string_view a0) -> bool { return is_tuned_engine(std::move(a0)); });
{ struct Released { ModelShape shape; Precision precision; bool tuned; }; RACKCAST_STARTS_AS_RELEASED(ServedModel, shape, precision, tuned) }
{ struct Released { double decoding; double context; double prefilling; double prefill_context; }; RACKCAST_STARTS_AS_RELEASED(Batch, decoding, context, prefilling, prefill_context) }
use([](const IterationTime& self) -> Seconds { return self.total(); });
{ struct Released { Seconds compute; Seconds memory; Seconds nvlink; Seconds overhead; }; RACKCAST_STARTS_AS_RELEASED(IterationTime, compute, memory, nvlink, overhead) }
{ struct Released { double batch; IterationTime iteration; Seconds ttft; double output_tokens_per_s; Bytes cache; }; RACKCAST_STARTS_AS_RELEASED(SteadyLoad, batch, iteration, ttft, output_tokens_per_s, cache) }
use([](const ServedModel & a0, const Gpu & a1, int a2, int a3, const Collectives & a4, const Rules & a5, const Constants & a6) { (void)Replica(a0, a1, std::move(a2), std::move(a3), a4, a5, a6); });
use([](const Replica& self) -> Bytes { return self.weights(); });
use([](const Replica& self) -> double { return self.kv_tokens(); });
use([](const Replica& self) -> double { return self.largest_batch(); });
use([](const Replica& self) -> Seconds { return self.request_overhead(); });
use([](const Replica& self, const Batch & a0) -> IterationTime { return self.iteration(a0); });
use([](const Replica& self, double a0, double a1, std::optional<double> a2) -> SteadyLoad { return self.steady(std::move(a0), std::move(a1), std::move(a2)); });
}
}

#include "simcore/performance/service.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { ServedModel model; Seconds max_ttft; Seconds max_tpot; double users; Seconds pause; double input_tokens; double output_tokens; std::vector<ServedRequest> requests; }; RACKCAST_STARTS_AS_RELEASED(ServiceDemand, model, max_ttft, max_tpot, users, pause, input_tokens, output_tokens, requests) }
{ struct Released { Seconds ttft; Seconds tpot; double output_tokens_per_s; double input_tokens_per_s; }; RACKCAST_STARTS_AS_RELEASED(ServiceLevel, ttft, tpot, output_tokens_per_s, input_tokens_per_s) }
use([](const Deployment& self) -> int { return self.gpus(); });
{ struct Released { int replicas; int tp; int pp; ServiceLevel level; }; RACKCAST_STARTS_AS_RELEASED(Deployment, replicas, tp, pp, level) }
use([](const std::vector<ServedRequest> & a0, std::size_t a1, std::size_t a2, const Replica & a3, std::vector<double> & a4, std::vector<double> & a5) -> Seconds { return replay_requests(a0, std::move(a1), std::move(a2), a3, a4, a5); });
use([](const ServiceDemand & a0, const Replica & a1, int a2) -> ServiceLevel { return service_level(a0, a1, std::move(a2)); });
use([](const ServiceDemand & a0, const Gpu & a1, int a2, const Collectives & a3, const Catalog & a4) -> std::optional<Deployment> { return size_service(a0, a1, std::move(a2), a3, a4); });
use([](const ModelShape & a0, const Network & a1) -> std::vector<std::pair<int, int>> { return replica_shapes(a0, a1); });
(void)kMostReplicaNodes;
}
}

#include "simcore/estimating/cases.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(are_numbered_in_order(Subject::kTraining, Subject::kInference));
{ struct Released { const char * name; const char * group; const char * help; }; RACKCAST_STARTS_AS_RELEASED(CaseField, name, group, help) }
use([](Subject a0) -> std::vector<CaseField> { return case_fields(std::move(a0)); });
use([](const Hardware& self, int a0, const Catalog & a1, const Constants & a2) -> Network { return self.network(std::move(a0), a1, a2); });
{ struct Released { const Gpu * gpu; int gpus_per_node; Fabric fabric; int nics; std::optional<double> oversubscription; }; RACKCAST_STARTS_AS_RELEASED(Hardware, gpu, gpus_per_node, fabric, nics, oversubscription) }
{ struct Released { Hardware hardware; TrainingJob job; LayoutChoices choices; std::vector<std::string> notes; }; RACKCAST_STARTS_AS_RELEASED(TrainingCase, hardware, job, choices, notes) }
{ struct Released { Hardware hardware; ServiceDemand demand; std::optional<int> gpus; std::optional<int> tp; std::optional<int> pp; std::optional<double> concurrency; bool has_targets; std::vector<std::string> notes; }; RACKCAST_STARTS_AS_RELEASED(InferenceCase, hardware, demand, gpus, tp, pp, concurrency, has_targets, notes) }
use([](const Fields & a0, const Catalog & a1) -> Hardware { return read_hardware(a0, a1); });
use([](const Fields & a0, const Catalog & a1) -> TrainingCase { return read_training_case(a0, a1); });
use([](const Fields & a0, const Catalog & a1) -> InferenceCase { return read_inference_case(a0, a1); });
use([](const TrainingCase & a0) -> std::optional<int> { return fewest_gpus(a0); });
use([](Sharding a0) -> std::string { return name_of(std::move(a0)); });
use([](Checkpointing a0) -> std::string { return name_of(std::move(a0)); });
}
}

#include "simcore/estimating/estimate.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; double amount; }; RACKCAST_STARTS_AS_RELEASED(Part, name, amount) }
{ struct Released { std::string model; std::string gpu; double parameters; int gpus; bool fits; double peak_gib; double vram_gib; std::string bottleneck; std::vector<Part> time_ms; std::vector<Part> memory_gib; std::vector<ValueChange> measured; std::vector<std::string> summary; std::vector<std::string> notes; }; RACKCAST_STARTS_AS_RELEASED(Estimate, model, gpu, parameters, gpus, fits, peak_gib, vram_gib, bottleneck, time_ms, memory_gib, measured, summary, notes) }
{ struct Released { int dp; int tp; int pp; int cp; int vp; std::string sharding; std::string checkpointing; int micro_batch; double tokens_per_s; double peak_gib; }; RACKCAST_STARTS_AS_RELEASED(LayoutFigures, dp, tp, pp, cp, vp, sharding, checkpointing, micro_batch, tokens_per_s, peak_gib) }
{ struct Released : Estimate { double tokens_per_s; double step_s; double mfu; int global_batch; std::vector<LayoutFigures> layouts; }; RACKCAST_STARTS_AS_RELEASED(TrainingEstimate, tokens_per_s, step_s, mfu, global_batch, layouts) }
{ struct Released : Estimate { int replicas; int tp; int pp; double output_tokens_per_s; double tpot_ms; double ttft_ms; double batch; std::optional<bool> meets_targets; }; RACKCAST_STARTS_AS_RELEASED(InferenceEstimate, replicas, tp, pp, output_tokens_per_s, tpot_ms, ttft_ms, batch, meets_targets) }
use([](const std::vector<Fields> & a0, const Catalog & a1, Simulator & a2) -> std::vector<TrainingEstimate> { return estimate_training(a0, a1, a2); });
use([](const std::vector<Fields> & a0, const Catalog & a1, Simulator & a2) -> std::vector<InferenceEstimate> { return estimate_inference(a0, a1, a2); });
{ struct Released { std::size_t rows; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(CasesReport, rows, warnings) }
use([](Subject a0, const FieldTable & a1) -> CasesReport { return report_on(std::move(a0), a1); });
use([](Subject a0, const FieldTable & a1, const Catalog & a2, Simulator & a3) -> std::string { return estimate_table(std::move(a0), a1, a2, a3); });
}
}

#include "simcore/estimating/measurements.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string source; double measured; std::function<double (const Constants &)> predict; double importance; }; RACKCAST_STARTS_AS_RELEASED(Measurement, source, measured, predict, importance) }
{ struct Released { std::string name; std::string unit; std::vector<Measurement> measurements; std::map<std::string, std::size_t> left_out; }; RACKCAST_STARTS_AS_RELEASED(Series, name, unit, measurements, left_out) }
{ struct Released { std::string benchmark; std::string series; const Gpu * gpu; double speed; }; RACKCAST_STARTS_AS_RELEASED(GpuSpeed, benchmark, series, gpu, speed) }
use([](std::optional<std::filesystem::path> a0, const Catalog & a1) { (void)MeasurementTables(std::move(a0), a1); });
use([](const MeasurementTables& self) -> std::vector<Series> { return self.series(); });
use([](const MeasurementTables& self) -> std::vector<GpuSpeed> { return self.applications(); });
}
}

#include "simcore/estimating/refit.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; std::size_t cases; Errors fitted; std::optional<Errors> held_out; }; RACKCAST_STARTS_AS_RELEASED(Accuracy, name, cases, fitted, held_out) }
{ struct Released { std::string source; double measured; double predicted; }; RACKCAST_STARTS_AS_RELEASED(Prediction, source, measured, predicted) }
{ struct Released { std::string unit; Accuracy overall; std::vector<Accuracy> by_source; std::map<std::string, std::size_t> left_out; std::vector<Prediction> predictions; }; RACKCAST_STARTS_AS_RELEASED(SeriesFit, unit, overall, by_source, left_out, predictions) }
{ struct Released { Accuracy accuracy; std::string evidence; double tensor_share; double fp32_share; double memory_share; }; RACKCAST_STARTS_AS_RELEASED(ClassFit, accuracy, evidence, tensor_share, fp32_share, memory_share) }
{ struct Released { std::map<std::string, double> constants; std::vector<SeriesFit> series; std::vector<ClassFit> classes; }; RACKCAST_STARTS_AS_RELEASED(Refit, constants, series, classes) }
use([](const MeasurementTables & a0, const Catalog & a1) -> Refit { return refit(a0, a1); });
use([](const Refit & a0, const std::string & a1) -> std::string { return constants_file(a0, a1); });
}
}

#include "simcore/estimating/estimate_report.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const TrainingEstimate & a0) -> std::vector<TextTable> { return estimate_tables(a0); });
use([](const InferenceEstimate & a0) -> std::vector<TextTable> { return estimate_tables(a0); });
use([](const Refit & a0) -> std::vector<TextTable> { return refit_tables(a0); });
use([](const Refit & a0) -> std::vector<std::string> { return refit_notes(a0); });
}
}

#include "simcore/estimating/least_squares.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(std::is_same_v<LogErrors, std::function<std::vector<double> (const std::vector<double> &)>>);
use([](const LogErrors & a0, const std::vector<double> & a1, const std::vector<double> & a2) -> std::vector<double> { return fit_constants(a0, a1, a2); });
}
}

#include "simcore/performance/gpu_rates.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Gpu & a0, const Rules & a1) -> double { return matmul_rate(a0, a1); });
use([](const Gpu & a0, const Fact & a1) -> double { return speed_up(a0, a1); });
(void)kStreamShare;
use([](const Gpu & a0) -> BytesPerSecond { return memory_rate(a0); });
use([](const Gpu & a0) -> BytesPerSecond { return pcie_rate(a0); });
use([](const Gpu & a0) -> Bytes { return vram_of(a0); });
use([](Seconds a0, Seconds a1) -> Seconds { return overlapped(std::move(a0), std::move(a1)); });
(void)kRuntimeMemory;
(void)kFourBitBytes;
}
}

#include "simcore/performance/speed.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { const Gpu * gpu; std::size_t network; double gpus; int nodes; double spread; std::optional<int> crossing; }; RACKCAST_STARTS_AS_RELEASED(Layout, gpu, network, gpus, nodes, spread, crossing) }
{ struct Released { Seconds compute; Seconds traffic; Seconds total; }; RACKCAST_STARTS_AS_RELEASED(StepTime, compute, traffic, total) }
use([](const Catalog & a0, const JobClasses & a1) { (void)SpeedModel(a0, a1); });
use([](const SpeedModel& self, const Gpu & a0) -> std::array<double, 4> { return self.part_slowdowns(a0); });
use([](const SpeedModel& self, const JobClass & a0, const Gpu & a1) -> double { return self.slowdown(a0, a1); });
use([](const SpeedModel& self, const JobClass & a0, const Gpu & a1, double a2) -> double { return self.slowdown(a0, a1, std::move(a2)); });
use([](const SpeedModel& self, const JobClass & a0, const Layout & a1, Flows & a2) -> StepTime { return self.step(a0, a1, a2); });
use([](const JobClass & a0, const Gpu & a1, double a2) -> double { return vram_needed_gb(a0, a1, std::move(a2)); });
}
}

#include "simcore/planning/demand.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { const JobClass * job_class; double gpus; double cpus; double memory_mib; int nodes; Label partition; Label gpu_type; double vram_gb; std::size_t jobs; Seconds runtime; }; RACKCAST_STARTS_AS_RELEASED(JobKind, job_class, gpus, cpus, memory_mib, nodes, partition, gpu_type, vram_gb, jobs, runtime) }
{ struct Released { Seconds recorded_step; std::optional<std::uint32_t> offer; double instances; double rent_per_hour; double cloud_time_scale; double empty_share; }; RACKCAST_STARTS_AS_RELEASED(Baseline, recorded_step, offer, instances, rent_per_hour, cloud_time_scale, empty_share) }
{ struct Released { const Trace * trace; std::shared_ptr<const JobClasses> classes; bool fewer_gpus; const Gpu * recorded_gpu; Network recorded_network; std::vector<JobKind> kinds; std::vector<std::uint32_t> kind_of_job; std::vector<Baseline> baselines; Seconds span; double datasets_tb; double checkpoints_tb; std::vector<Assumption> assumptions; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(Demand, trace, classes, fewer_gpus, recorded_gpu, recorded_network, kinds, kind_of_job, baselines, span, datasets_tb, checkpoints_tb, assumptions, warnings) }
use([](const Trace & a0, const WorkloadSpec & a1, const Catalog & a2) -> Demand { return describe_demand(a0, a1, a2); });
use([](const Demand & a0, const CloudMarket & a1, const Catalog & a2, Simulator & a3) -> std::vector<Baseline> { return find_baselines(a0, a1, a2, a3); });
use([](const JobKind & a0, const Gpu & a1, const Demand & a2, const SpeedModel & a3) -> std::optional<double> { return spread_on(a0, a1, a2, a3); });
}
}

#include "simcore/planning/services.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { ServiceSpec spec; ServiceDemand demand; }; RACKCAST_STARTS_AS_RELEASED(Service, spec, demand) }
use([](const ServiceSpec & a0) -> Service { return load_service(a0); });
use([](const Service & a0) -> Assumption { return describe_service(a0); });
{ struct Released { std::vector<ServiceResult> services; std::vector<int> free_gpus; }; RACKCAST_STARTS_AS_RELEASED(PlacedServices, services, free_gpus) }
static_assert(std::is_same_v<StrandedJobs, std::function<std::size_t (const std::vector<int> &)>>);
use([](const std::vector<Service> & a0, const Cluster & a1, const Catalog & a2, Flows & a3, const StrandedJobs & a4) -> PlacedServices { return place_services(a0, a1, a2, a3, a4); });
{ struct Released { ServiceResult result; double per_hour; std::vector<double> by_year; }; RACKCAST_STARTS_AS_RELEASED(RentedService, result, per_hour, by_year) }
use([](const std::vector<Service> & a0, const CloudMarket & a1, const Horizon & a2, const Catalog & a3, Simulator & a4) -> std::vector<RentedService> { return rent_services(a0, a1, a2, a3, a4); });
use([](ServiceResult & a0, Money a1, double a2) -> void { return price_service(a0, std::move(a1), std::move(a2)); });
}
}

#include "simcore/planning/candidate_simulation.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { const Candidate & candidate; const Cluster & cluster; const Demand & demand; const SchedulerSpec & scheduler; const Catalog & catalog; const std::vector<Service> & services; const std::optional<FailureSpec> & failures; const CloudMarket & market; BytesPerSecond internet; }; RACKCAST_STARTS_AS_RELEASED(Trial, candidate, cluster, demand, scheduler, catalog, services, failures, market, internet) }
use([](const Trial & a0) -> Platform { return platform_of(a0); });
use([](const Trial & a0, const std::vector<int> & a1, Flows & a2) -> Problem { return problem_of(a0, a1, a2); });
use([](const Trial & a0, const std::vector<int> & a1, Flows & a2) -> std::size_t { return stranded_jobs(a0, a1, a2); });
use([](const Trial & a0, const Problem & a1) -> double { return capacity_in_recorded_gpu_hours(a0, a1); });
use([](const Trial & a0, const Problem & a1, std::vector<Outcome> a2, Seconds a3) -> Simulated { return summarise(a0, a1, std::move(a2), std::move(a3)); });
}
}

#include "simcore/planning/classes_json.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const JsonField & a0) -> std::vector<ClassSpec> { return read_classes(a0); });
use([](const JsonField & a0, const JobClasses & a1) -> std::vector<ClassRule> { return read_class_rules(a0, a1); });
use([](const ClassSpec & a0) -> nlohmann::ordered_json { return write_class(a0); });
use([](const ClassRule & a0) -> nlohmann::ordered_json { return write_class_rule(a0); });
}
}

#include "simcore/planning/cloud_study.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::vector<PoolYear> pools; double cores; double on_demand; double empty_share; double gpu_hours; }; RACKCAST_STARTS_AS_RELEASED(CloudYear, pools, cores, on_demand, empty_share, gpu_hours) }
use([](const Demand & a0, const std::vector<Baseline> & a1, const CloudMarket & a2, const Rules & a3) -> CloudYear { return measure_cloud_year(a0, a1, a2, a3); });
use([](CloudStudy& self, CloudYear a0, const Horizon & a1) -> void { return self.add_year(std::move(a0), a1); });
{ struct Released { CloudMarket market; std::vector<CloudYear> years; std::vector<RentedService> services; std::vector<RentYear> job_rents; }; RACKCAST_STARTS_AS_RELEASED(CloudStudy, market, years, services, job_rents) }
}
}

#include "simcore/planning/explain.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string method; std::string kinds; TextTable inputs; }; RACKCAST_STARTS_AS_RELEASED(Explanation, method, kinds, inputs) }
use([]() -> std::vector<std::string> { return figure_keys(); });
use([](const Comparison & a0, std::size_t a1, const std::string & a2) -> Explanation { return explain(a0, std::move(a1), a2); });
use([](const Plan & a0, const Catalog & a1) -> TextTable { return design_table(a0, a1); });
}
}

#include "simcore/planning/pricing.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { Cluster cluster; Simulated simulated; double demand_factor; double spans; }; RACKCAST_STARTS_AS_RELEASED(CandidateYear, cluster, simulated, demand_factor, spans) }
use([](const Pricing& self, const Purchase & a0, const std::vector<CandidateYear> & a1, CandidateResult & a2) -> void { return self.price(a0, a1, a2); });
{ struct Released { const Plan & plan; const Site & site; const Catalog & catalog; Horizon horizon; std::vector<CloudStudy> clouds; const Catalog & hardware; const Catalog & recorded; }; RACKCAST_STARTS_AS_RELEASED(Pricing, plan, site, catalog, horizon, clouds, hardware, recorded) }
use([](const Plan & a0, const Catalog & a1) -> Horizon { return horizon_of(a0, a1); });
use([](const Provenance & a0, const std::string & a1) -> bool { return is_stale(a0, a1); });
}
}

#include "simcore/planning/forecast.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { Candidate candidate; std::vector<CandidateYear> years; std::optional<std::string> error; bool costs_only; }; RACKCAST_STARTS_AS_RELEASED(CandidateForecast, candidate, years, error, costs_only) }
use([](Pricing & a0, const Demand & a1, const SchedulerSpec & a2, const std::vector<Service> & a3, Simulator & a4, const std::vector<CandidateForecast *> & a5, int a6, const Progress & a7) -> void { return forecast_years(a0, a1, a2, a3, a4, a5, std::move(a6), a7); });
}
}

#include "simcore/planning/grant_json.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const JsonField & a0, const std::filesystem::path & a1) -> GrantSpec { return read_grant(a0, a1); });
use([](const GrantSpec & a0, const std::filesystem::path & a1) -> nlohmann::ordered_json { return write_grant(a0, a1); });
use([](const JsonField & a0, const std::filesystem::path & a1) -> TenderSpec { return read_tender(a0, a1); });
use([](const TenderSpec & a0, const std::filesystem::path & a1) -> nlohmann::ordered_json { return write_tender(a0, a1); });
}
}

#include "simcore/planning/hybrid.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { int nodes; int gpus; Money tco; Money burst_cost; double wait_p95_s; double burst_share; std::string obstacle; }; RACKCAST_STARTS_AS_RELEASED(HybridPoint, nodes, gpus, tco, burst_cost, wait_p95_s, burst_share, obstacle) }
{ struct Released { std::string candidate; std::string currency; std::string node; double years; double after_wait_hours; std::vector<HybridPoint> points; std::size_t cheapest; std::vector<std::string> summary; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(HybridCurve, candidate, currency, node, years, after_wait_hours, points, cheapest, summary, warnings) }
use([](const Plan & a0, const std::string & a1, const Trace & a2, const Catalog & a3, Simulator & a4) -> HybridCurve { return sweep_owned_nodes(a0, a1, a2, a3, a4); });
use([](const Plan & a0, const std::string & a1, const Trace & a2, const Catalog & a3, Simulator & a4, const Progress & a5) -> HybridCurve { return sweep_owned_nodes(a0, a1, a2, a3, a4, a5); });
}
}

#include "simcore/planning/json_writer.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const std::filesystem::path & a0, const std::filesystem::path & a1) -> std::string { return path_from(a0, a1); });
}
}

#include "simcore/planning/prices.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([]() -> std::filesystem::path { return personal_catalog_file(); });
use([](const std::filesystem::path & a0) -> std::vector<CatalogEntry> { return load_entries(a0); });
use([](const std::vector<CatalogEntry> & a0, const std::filesystem::path & a1) -> void { return save_entries(a0, a1); });
use([]() -> Catalog { return personal_catalog(); });
use([](const std::filesystem::path & a0, const std::optional<std::string> & a1, const Catalog & a2) -> std::vector<CatalogEntry> { return read_price_list(a0, a1, a2); });
use([](const Plan & a0, const Catalog & a1) -> std::shared_ptr<const Catalog> { return catalog_of(a0, a1); });
use([](Plan & a0, const Catalog & a1, const std::string & a2) -> void { return keep_prices(a0, a1, a2); });
use([](Plan & a0, const Catalog & a1, const std::string & a2) -> void { return refresh_prices(a0, a1, a2); });
{ struct Released { CatalogEntry kept; CatalogEntry current; }; RACKCAST_STARTS_AS_RELEASED(PriceChange, kept, current) }
use([](const Plan & a0, const Catalog & a1) -> std::vector<PriceChange> { return price_changes(a0, a1); });
use([](const JsonField & a0, std::string_view a1) -> std::vector<CatalogEntry> { return read_entries(a0, std::move(a1)); });
use([](const CatalogEntry & a0) -> nlohmann::ordered_json { return write_entry(a0); });
use([](const std::vector<CatalogEntry> & a0) -> std::string { return entries_text(a0); });
}
}

#include "simcore/planning/money_report.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const CandidateResult & a0, const std::string & a1) -> TextTable { return cash_flow_table(a0, a1); });
use([](const CandidateResult & a0) -> TextTable { return growth_table(a0); });
use([](const CandidateResult & a0) -> TextTable { return rack_table(a0); });
use([](const HybridCurve & a0) -> TextTable { return hybrid_table(a0); });
use([](const std::vector<CatalogEntry> & a0, const std::string & a1) -> TextTable { return records_table(a0, a1); });
use([](const std::string & a0, const std::vector<CatalogEntry> & a1) -> TextTable { return entries_table(a0, a1); });
use([](const std::vector<PriceChange> & a0) -> TextTable { return changes_table(a0); });
}
}

#include "simcore/planning/notable_part.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const std::vector<CostItem> & a0, const char * a1, double a2) -> std::optional<Money> { return notable_part(a0, std::move(a1), std::move(a2)); });
}
}

#include "simcore/planning/profile_use.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Plan & a0, const MeasuredCatalog & a1, const MeasuredCatalog & a2, Comparison & a3) -> void { return note_profiles(a0, a1, a2, a3); });
use([](const Fields & a0, const Catalog & a1, const std::vector<std::filesystem::path> & a2, Simulator & a3) -> TrainingEstimate { return calibrated_training(a0, a1, a2, a3); });
use([](const Fields & a0, const Catalog & a1, const std::vector<std::filesystem::path> & a2, Simulator & a3) -> InferenceEstimate { return calibrated_inference(a0, a1, a2, a3); });
}
}

#include "simcore/planning/replay_cache.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::vector<Outcome> outcomes; Seconds lost_on_uplinks; }; RACKCAST_STARTS_AS_RELEASED(Replayed, outcomes, lost_on_uplinks) }
use([](const Problem & a0, const Platform & a1, Engine & a2, const Progress & a3, const std::optional<std::filesystem::path> & a4) -> Replayed { return replay_once(a0, a1, a2, a3, a4); });
}
}

#include "simcore/planning/trace_replay.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::optional<UniformMachine> machine; SchedulerSpec scheduler; int repeats; bool backtest; }; RACKCAST_STARTS_AS_RELEASED(ReplayRequest, machine, scheduler, repeats, backtest) }
{ struct Released { ReplayResult result; std::vector<Outcome> schedule; }; RACKCAST_STARTS_AS_RELEASED(TraceReplay, result, schedule) }
use([](const Trace & a0, const ReplayRequest & a1, Simulator & a2) -> TraceReplay { return replay_trace(a0, a1, a2); });
use([](const Trace & a0, const ReplayRequest & a1, Simulator & a2, const Progress & a3) -> TraceReplay { return replay_trace(a0, a1, a2, a3); });
use([](const Trace & a0, const std::vector<Outcome> & a1) -> std::string { return schedule_csv(a0, a1); });
}
}

#include "simcore/planning/replay_problem.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { Problem problem; std::vector<float> sizes; ReplayResult result; }; RACKCAST_STARTS_AS_RELEASED(ReplayProblem, problem, sizes, result) }
use([](const Trace & a0, const ReplayRequest & a1) -> ReplayProblem { return pose_replay(a0, a1); });
use([](const Problem & a0, int a1, Simulator & a2, const Progress & a3) -> std::vector<std::vector<Outcome>> { return run_replays(a0, std::move(a1), a2, a3); });
use([](const Trace & a0, const ReplayProblem & a1, const std::vector<std::vector<Outcome>> & a2, Simulator & a3, const Progress & a4) -> Backtest { return backtest(a0, a1, a2, a3, a4); });
}
}

#include "simcore/planning/scenario.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(are_numbered_in_order(Input::kSpeedUps, Input::kHardwarePrices, Input::kCloudPrices, Input::kGrowth, Input::kTariff));
(void)kInputs;
use([](const UncertaintySpec & a0, Input a1) -> double { return spread_in(a0, std::move(a1)); });
{ struct Released { Input input; double spreads; }; RACKCAST_STARTS_AS_RELEASED(Shift, input, spreads) }
use([](const Plan & a0, const Trace & a1, const Catalog & a2) { (void)Scenarios(a0, a1, a2); });
use([](const Scenarios& self, Input a0) -> double { return self.spread_of(std::move(a0)); });
use([](Input a0) -> std::string { return Scenarios::name_of(std::move(a0)); });
use([](const Scenarios& self, const Shift & a0) -> std::string { return self.describe(a0); });
use([](const Scenarios& self, const Shift & a0, Simulator & a1) -> Comparison { return self.shifted(a0, a1); });
use([](const Scenarios& self, int a0, Simulator & a1) -> Comparison { return self.drawn(std::move(a0), a1); });
}
}

#include "simcore/planning/scheduler_json.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const JsonField & a0, const std::filesystem::path & a1, const Catalog & a2) -> SchedulerSpec { return read_scheduler(a0, a1, a2); });
use([](const SchedulerSpec & a0, const std::filesystem::path & a1) -> nlohmann::ordered_json { return write_scheduler(a0, a1); });
}
}

#include "simcore/planning/study.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Plan & a0, const Trace & a1, const Catalog & a2, Simulator & a3) { (void)Study(a0, a1, a2, a3); });
use([](const Study& self) -> const Plan & { return self.plan(); });
use([](const Study& self) -> const Catalog & { return self.hardware(); });
use([](const Study& self) -> const Demand & { return self.demand(); });
use([](const Study& self) -> const Audit & { return self.workload(); });
use([](const Study& self) -> int { return self.years(); });
use([](const Study& self) -> Simulator & { return self.simulator(); });
use([](const Study& self, const Candidate & a0, const Cluster & a1, const Demand & a2) -> Trial { return self.trial(a0, a1, a2); });
use([](Study& self, const std::vector<CandidateForecast *> & a0, int a1, const Progress & a2) -> void { return self.simulate(a0, std::move(a1), a2); });
use([](const Study& self, const CandidateForecast & a0) -> CandidateResult { return self.price(a0); });
use([](const Study& self, std::vector<CandidateResult> a0) -> Comparison { return self.conclude(std::move(a0)); });
use([](Study& self, bool a0) -> Comparison { return self.compare(std::move(a0)); });
use([](Study& self, bool a0, const Progress & a1) -> Comparison { return self.compare(std::move(a0), a1); });
}
}

#include "simcore/planning/search/sketch.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { bool buildable; bool fits_work; int nodes; int gpus; int racks; double due; double kw; double least_vram_gb; double capacity; double load; double tco; }; RACKCAST_STARTS_AS_RELEASED(Sketch, buildable, fits_work, nodes, gpus, racks, due, kw, least_vram_gb, capacity, load, tco) }
use([](const Study & a0) { (void)Sketcher(a0); });
use([](const Sketcher& self, const Candidate & a0) -> Sketch { return self.sketch(a0); });
use([](const Sketcher& self, const std::vector<Candidate> & a0) -> std::vector<Sketch> { return self.sketch(a0); });
use([](const Sketcher& self, const Candidate & a0) -> Sketch { return self.measure(a0); });
use([](const Sketcher& self, CandidateForecast a0) -> CandidateForecast { return self.extend(std::move(a0)); });
}
}

#include "simcore/planning/search/design_space.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Plan & a0) -> DesignLimits { return DesignLimits::of(a0); });
use([](const DesignLimits& self, const Sketch & a0) -> bool { return self.admits(a0); });
{ struct Released { std::optional<double> budget; std::optional<double> kw; std::optional<double> racks; std::optional<double> vram_gb; std::optional<double> wait_s; }; RACKCAST_STARTS_AS_RELEASED(DesignLimits, budget, kw, racks, vram_gb, wait_s) }
use([](const Candidate & a0, const Sketch & a1) -> bool { return could_carry(a0, a1); });
{ struct Released { Candidate candidate; Sketch sketch; }; RACKCAST_STARTS_AS_RELEASED(SketchedDesign, candidate, sketch) }
use([](const Study & a0, const Sketcher & a1, const DesignLimits & a2) { (void)DesignSpace(a0, a1, a2); });
use([](const DesignSpace& self) -> std::vector<SketchedDesign> { return self.designs(); });
use([](Candidate a0, int a1) -> std::optional<Candidate> { return DesignSpace::resized(std::move(a0), std::move(a1)); });
}
}

#include "simcore/planning/search/picker.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Standing& self, const Standing & a0) -> bool { return self.is_as_good_as(a0); });
{ struct Released { double cost; double wait_s; double capacity; }; RACKCAST_STARTS_AS_RELEASED(Standing, cost, wait_s, capacity) }
{ struct Released { const SketchedDesign * design; Standing standing; bool is_replayed; bool is_sound; }; RACKCAST_STARTS_AS_RELEASED(Prospect, design, standing, is_replayed, is_sound) }
use([](const std::vector<Prospect> & a0, std::size_t a1, std::optional<double> a2, bool a3) -> std::vector<std::size_t> { return pick(a0, std::move(a1), std::move(a2), std::move(a3)); });
}
}

#include "simcore/planning/search/explorer.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Design& self) -> Standing { return self.standing(); });
use([](const Design& self) -> bool { return self.is_sound(); });
{ struct Released : SketchedDesign { CandidateForecast forecast; std::optional<CandidateResult> result; }; RACKCAST_STARTS_AS_RELEASED(Design, forecast, result) }
static_assert(std::is_same_v<Explorer::Cost, double (*)(const Sketch &)>);
use([](Study & a0, const Sketcher & a1, const DesignLimits & a2) { (void)Explorer(a0, a1, a2); });
use([](Explorer& self, std::size_t a0, const Progress & a1) -> void { return self.explore(std::move(a0), a1); });
use([](Explorer& self, std::size_t a0, const Progress & a1, Explorer::Cost a2) -> void { return self.explore(std::move(a0), a1, std::move(a2)); });
use([](Explorer& self, std::size_t a0, const Progress & a1) -> std::vector<const Design *> { return self.settle(std::move(a0), a1); });
use([](Explorer& self, const Progress & a0) -> void { return self.exhaust(a0); });
use([](const Explorer& self, const Design & a0) -> bool { return self.qualifies(a0); });
use([](Explorer& self) -> std::vector<Design *> { return self.front(); });
use([](const Explorer& self) -> const std::deque<Design> & { return self.designs(); });
use([](const Explorer& self) -> std::size_t { return self.considered(); });
}
}

#include "simcore/planning/search/optimize.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Plan & a0, const Trace & a1, const Catalog & a2, Simulator & a3) -> Comparison { return optimize(a0, a1, a2, a3); });
use([](const Plan & a0, const Trace & a1, const Catalog & a2, Simulator & a3, const Progress & a4) -> Comparison { return optimize(a0, a1, a2, a3, a4); });
use([](Plan & a0, const CandidateResult & a1, const Catalog & a2) -> void { return adopt(a0, a1, a2); });
use([](const Comparison & a0) -> TextTable { return front_table(a0); });
}
}

#include "simcore/planning/search/search_report.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Design & a0, const Explorer & a1, const Sketcher & a2, const Plan & a3) -> Found { return describe_find(a0, a1, a2, a3); });
use([](const Plan & a0, const std::string & a1, Comparison & a2) -> void { return describe_search(a0, a1, a2); });
}
}

#include "simcore/planning/search_json.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const JsonField & a0, const Catalog & a1) -> SearchSpec { return read_search(a0, a1); });
use([](const SearchSpec & a0) -> nlohmann::ordered_json { return write_search(a0); });
use([](const JsonField & a0) -> UncertaintySpec { return read_uncertainty(a0); });
use([](const UncertaintySpec & a0) -> nlohmann::ordered_json { return write_uncertainty(a0); });
}
}

#include "simcore/planning/services_json.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const JsonField & a0, const std::filesystem::path & a1) -> std::vector<ServiceSpec> { return read_services(a0, a1); });
use([](const ServiceSpec & a0, const std::filesystem::path & a1) -> nlohmann::ordered_json { return write_service(a0, a1); });
}
}

#include "simcore/planning/starter.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string country; std::string currency; std::string job_class; std::string gpu; std::optional<double> vram_gb; double growth; double years; bool data_stays; std::vector<std::filesystem::path> traces; double gpu_hours_per_month; int largest_job; }; RACKCAST_STARTS_AS_RELEASED(Answers, country, currency, job_class, gpu, vram_gb, growth, years, data_stays, traces, gpu_hours_per_month, largest_job) }
use([]() -> std::vector<std::string> { return current_gpus(); });
use([](const Answers & a0, const Catalog & a1) -> Plan { return first_plan(a0, a1); });
use([](const Plan & a0, const Audit & a1, const Catalog & a2) -> std::vector<Candidate> { return suggest_candidates(a0, a1, a2); });
use([]() -> const std::vector<std::string> & { return variation_axes(); });
use([](const Candidate & a0, const std::string & a1, const Catalog & a2) -> std::vector<std::string> { return variations(a0, a1, a2); });
use([](Candidate a0, const std::string & a1, const std::string & a2, const Catalog & a3) -> Candidate { return varied(std::move(a0), a1, a2, a3); });
static_assert(are_numbered_in_order(FileKind::kPlan, FileKind::kTrace, FileKind::kSlurmFolder, FileKind::kProfile, FileKind::kMeasurements));
use([](const std::filesystem::path & a0) -> FileKind { return kind_of_file(a0); });
use([](Plan & a0, Candidate a1) -> void { return add_candidate(a0, std::move(a1)); });
}
}

#include "simcore/planning/sweep.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(std::is_same_v<Assignment, std::pair<std::string, std::string>>);
use([](const Plan & a0, const std::vector<Assignment> & a1, const Catalog & a2) -> Plan { return with_values(a0, a1, a2); });
use([](Plan a0, const std::vector<std::string> & a1, const Catalog & a2) { (void)Sweep(std::move(a0), a1, a2); });
use([](const Sweep& self) -> std::size_t { return self.points(); });
use([](Sweep& self) -> void { return self.check(); });
use([](Sweep& self, std::size_t a0, std::size_t a1, Simulator & a2) -> SweepTable { return self.run(std::move(a0), std::move(a1), a2); });
use([](Sweep& self, std::size_t a0, std::size_t a1, Simulator & a2, const Progress & a3) -> SweepTable { return self.run(std::move(a0), std::move(a1), a2, a3); });
use([](const SweepTable & a0) -> std::string { return to_csv(a0); });
}
}

#include "simcore/planning/uncertainty.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
(void)kUsualDraws;
use([](Comparison & a0, int a1, const Plan & a2, const Trace & a3, const Catalog & a4, Simulator & a5) -> void { return add_uncertainty(a0, std::move(a1), a2, a3, a4, a5); });
use([](Comparison & a0, int a1, const Plan & a2, const Trace & a3, const Catalog & a4, Simulator & a5, const Progress & a6) -> void { return add_uncertainty(a0, std::move(a1), a2, a3, a4, a5, a6); });
use([](const Uncertainty & a0, const std::string & a1) -> TextTable { return range_table(a0, a1); });
use([](const Uncertainty & a0, const std::string & a1) -> TextTable { return tornado_table(a0, a1); });
}
}

#include "simcore/scheduling/caps.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Problem & a0) { (void)Caps(a0); });
use([](const Caps& self, JobIndex a0, const Request & a1, Seconds a2) -> Seconds { return self.longest_allowed(std::move(a0), a1, std::move(a2)); });
use([](const Caps& self) -> bool { return self.empty(); });
use([](const Caps& self, JobIndex a0, const Request & a1) -> bool { return self.could_ever_allow(std::move(a0), a1); });
use([](const Caps& self) -> bool { return self.recovers(); });
use([](Caps& self, JobIndex a0, const Request & a1) -> void { return self.start(std::move(a0), a1); });
use([](Caps& self, JobIndex a0, const Request & a1, Seconds a2, Seconds a3) -> void { return self.finish(std::move(a0), a1, std::move(a2), std::move(a3)); });
}
}

#include "simcore/scheduling/fair_tree.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const std::vector<Association> & a0) { (void)FairTree(a0); });
use([](FairTree& self, const std::string & a0, const std::string & a1) -> std::size_t { return self.user(a0, a1); });
use([](const FairTree& self) -> std::size_t { return self.size(); });
use([](FairTree& self, const std::vector<double> & a0) -> const std::vector<double> & { return self.factors(a0); });
use([](const std::vector<Association> & a0, const std::string & a1, const std::string & a2) -> const Association * { return find_association(a0, a1, a2); });
(void)kDeepestAccount;
}
}

#include "simcore/scheduling/priorities.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Ticks& self, Seconds a0) -> Seconds { return self.at_or_before(std::move(a0)); });
use([](const Ticks& self, Seconds a0) -> Seconds { return self.at_or_after(std::move(a0)); });
use([](const Ticks& self, Seconds a0) -> Seconds { return self.after(std::move(a0)); });
{ struct Released { Seconds period; Seconds phase; }; RACKCAST_STARTS_AS_RELEASED(Ticks, period, phase) }
use([](const PrioritySpec & a0, Seconds a1, Seconds a2) -> double { return surviving_share(a0, std::move(a1), std::move(a2)); });
use([](const Problem & a0, Seconds a1) { (void)Priorities(a0, std::move(a1)); });
use([](Priorities& self, Seconds a0) -> void { return self.advance(std::move(a0)); });
use([](Priorities& self, JobIndex a0, const Request & a1, double a2, Seconds a3) -> void { return self.charge(std::move(a0), a1, std::move(a2), std::move(a3)); });
use([](Priorities& self, JobIndex a0) -> double { return self.of(std::move(a0)); });
use([](const Priorities& self, Seconds a0) -> Seconds { return self.next_change(std::move(a0)); });
use([](const Priorities& self, JobIndex a0) -> std::size_t { return self.user_of(std::move(a0)); });
}
}

#include "simcore/scheduling/job_queue.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Problem & a0) { (void)JobQueue(a0); });
use([](JobQueue& self, JobIndex a0) -> void { return self.push(std::move(a0)); });
use([](JobQueue& self, JobIndex a0) -> void { return self.remove(std::move(a0)); });
use([](const JobQueue& self) -> bool { return self.empty(); });
use([](const JobQueue& self) -> const std::vector<std::uint32_t> & { return self.lanes(); });
use([](const JobQueue & a0, Priorities & a1) { (void)QueueWalk(a0, a1); });
use([](QueueWalk& self) -> void { return self.restart(); });
use([](const QueueWalk& self) -> bool { return self.done(); });
use([](const QueueWalk& self) -> JobIndex { return self.job(); });
use([](QueueWalk& self) -> void { return self.next(); });
use([](QueueWalk& self, Seconds a0) -> void { return self.skip_longer_than(std::move(a0)); });
use([](QueueWalk& self) -> void { return self.skip_lane(); });
}
}

#include "simcore/scheduling/node_pool.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::uint32_t node; Resources size; }; RACKCAST_STARTS_AS_RELEASED(Slice, node, size) }
use([](Room& self, std::size_t a0, std::int64_t a1) -> void { return self.set(std::move(a0), std::move(a1)); });
use([](const Room& self, const NodeSet & a0, std::int64_t a1) -> bool { return self.holds_on(a0, std::move(a1)); });
{ struct Released { NodeSet nodes; std::vector<std::int32_t> counts; std::int64_t total; std::int64_t most_on_a_node; }; RACKCAST_STARTS_AS_RELEASED(Room, nodes, counts, total, most_on_a_node) }
use([](const Problem & a0) { (void)NodePool(a0); });
use([](const NodePool& self) -> const std::vector<Resources> & { return self.free(); });
use([](NodePool& self, const Request & a0) -> const Room & { return self.room_for(a0); });
use([](NodePool& self, const Request & a0, const Room & a1, const NodeSet & a2, std::vector<Slice> & a3) -> void { return self.choose(a0, a1, a2, a3); });
use([](NodePool& self, const std::vector<Slice> & a0) -> void { return self.take(a0); });
use([](NodePool& self, const std::vector<Slice> & a0) -> void { return self.give_back(a0); });
}
}

#include "simcore/scheduling/scheduler_state.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { JobIndex job; Seconds deadline; std::vector<Slice> slices; }; RACKCAST_STARTS_AS_RELEASED(SchedulerState::Running, job, deadline, slices) }
static_assert(std::is_same_v<SchedulerState::Deadline, std::pair<Seconds, std::uint32_t>>);
use([](const Problem & a0, Execution & a1, Seconds a2) { (void)SchedulerState(a0, a1, std::move(a2)); });
use([](const SchedulerState& self) -> const Problem & { return self.problem(); });
use([](const SchedulerState& self) -> Seconds { return self.now(); });
use([](const SchedulerState& self) -> const JobQueue & { return self.queue(); });
use([](SchedulerState& self) -> NodePool & { return self.nodes(); });
use([](const SchedulerState& self) -> const Priorities & { return self.priorities(); });
use([](SchedulerState& self) -> QueueWalk & { return self.walk(); });
use([](const SchedulerState& self) -> const std::vector<SchedulerState::Deadline> & { return self.deadlines(); });
use([](const SchedulerState& self, std::uint32_t a0) -> const SchedulerState::Running & { return self.running(std::move(a0)); });
use([](const SchedulerState& self, const Request & a0) -> double { return self.stretch(a0); });
use([](const SchedulerState& self, JobIndex a0, const Request & a1) -> Seconds { return self.planned_time(std::move(a0), a1); });
use([](SchedulerState& self, const Request & a0) -> bool { return self.fits_now(a0); });
use([](SchedulerState& self, const Shape & a0) -> bool { return self.fits_now(a0); });
use([](SchedulerState& self) -> bool { return self.any_fits_now(); });
use([](const SchedulerState& self) -> bool { return self.has_caps(); });
use([](const SchedulerState& self, JobIndex a0, const Request & a1) -> bool { return self.is_allowed(std::move(a0), a1); });
use([](const SchedulerState& self, QueueWalk & a0) -> bool { return self.skip_if_capped(a0); });
use([](const SchedulerState& self) -> Seconds { return self.next_drift(); });
use([](SchedulerState& self, JobIndex a0, const Request & a1, const std::vector<Slice> & a2) -> void { return self.start(std::move(a0), a1, a2); });
use([](SchedulerState& self, JobIndex a0, const Request & a1, const NodeSet & a2) -> bool { return self.try_start(std::move(a0), a1, a2); });
use([](SchedulerState& self, Seconds a0) -> void { return self.set_time(std::move(a0)); });
use([](SchedulerState& self, JobIndex a0) -> void { return self.admit(std::move(a0)); });
use([](SchedulerState& self, JobIndex a0) -> void { return self.send_to_cloud(std::move(a0)); });
use([](SchedulerState& self, std::uint32_t a0) -> const Outcome & { return self.finish(std::move(a0)); });
use([](SchedulerState& self, std::uint32_t a0) -> void { return self.release(std::move(a0)); });
use([](SchedulerState& self) -> std::vector<Outcome> & { return self.outcomes(); });
}
}

#include "simcore/scheduling/backfill.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](SchedulerState & a0) { (void)BackfillCycle(a0); });
use([](BackfillCycle& self) -> bool { return self.run(); });
}
}

#include "simcore/scheduling/bursting.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
(void)BurstBudget::kMonth;
use([](const Problem & a0) { (void)BurstBudget(a0); });
use([](const BurstBudget& self, JobIndex a0) -> bool { return self.permits(std::move(a0)); });
use([](BurstBudget& self, JobIndex a0, Seconds a1) -> bool { return self.take(std::move(a0), std::move(a1)); });
use([](const BurstBudget& self) -> Seconds { return self.next_relief(); });
use([](BurstBudget& self, Seconds a0) -> bool { return self.eased(std::move(a0)); });
}
}

#include "simcore/scheduling/job_run.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Problem & a0, const Request & a1, const std::vector<Slice> & a2, UplinkUse & a3) -> int { return place_on_leaves(a0, a1, a2, a3); });
{ struct Released { Seconds solo; Seconds lost; std::size_t failures; }; RACKCAST_STARTS_AS_RELEASED(JobRun, solo, lost, failures) }
use([](const Problem & a0, JobIndex a1, const Request & a2, int a3) -> JobRun { return run_of(a0, std::move(a1), a2, std::move(a3)); });
}
}

#include "simcore/scheduling/policy.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { bool arrived; bool freed; }; RACKCAST_STARTS_AS_RELEASED(Events, arrived, freed) }
use([](Policy& self, Events a0) -> Seconds { return self.schedule(std::move(a0)); });
use([](const Policy& self) -> Seconds { return self.release_delay(); });
use([](SchedulerState & a0, Random & a1) -> std::unique_ptr<Policy> { return make_policy(a0, a1); });
use([](SchedulerState & a0) -> std::unique_ptr<Policy> { return make_easy_policy(a0); });
use([](SchedulerState & a0, Random & a1) -> std::unique_ptr<Policy> { return make_slurm_policy(a0, a1); });
use([](SchedulerState & a0) { (void)StrictOrder(a0); });
use([](StrictOrder& self) -> bool { return self.run(); });
use([](StrictOrder& self, int a0) -> bool { return self.run(std::move(a0)); });
}
}

#include "simcore/scheduling/slurm/sacctmgr.hpp"
namespace rackcast::slurm {
RACKCAST_CHECKS {
namespace here = ::rackcast::slurm;
use([](const std::filesystem::path & a0, const std::string & a1, SlurmSite & a2) -> void { return read_associations(a0, a1, a2); });
use([](const std::filesystem::path & a0, SlurmSite & a1) -> void { return read_qos(a0, a1); });
use([](std::vector<std::string> & a0, const std::string & a1) -> void { return note_once(a0, a1); });
}
}

#include "simcore/scheduling/slurm/statements.hpp"
namespace rackcast::slurm {
RACKCAST_CHECKS {
namespace here = ::rackcast::slurm;
use([](const Setting& self, std::string_view a0) -> void { return self.fail(std::move(a0)); });
use([](const Setting& self) -> double { return self.number(); });
use([](const Setting& self, double a0, double a1) -> double { return self.number(std::move(a0), std::move(a1)); });
use([](const Setting& self, std::string_view a0) -> bool { return self.has(std::move(a0)); });
use([](const Setting& self) -> std::string { return self.text(); });
{ struct Released { std::string name; std::string key; std::string value; std::string place; }; RACKCAST_STARTS_AS_RELEASED(Setting, name, key, value, place) }
static_assert(std::is_same_v<Statement, std::vector<Setting>>);
use([](const std::filesystem::path & a0) -> std::vector<Statement> { return read_statements(a0); });
}
}

int main() {}
// NOLINTEND
