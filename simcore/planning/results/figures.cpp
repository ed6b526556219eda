#include "simcore/planning/results/figures.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/results/figure_member.hpp"

namespace rackcast {
namespace figure_table {
namespace {

using C = CandidateResult;
using enum FigureUnit;
using enum FigureTable;

struct Methods {
  FigureMethod purchase{.key = "purchase",
                        .description =
                            "The capital cost is the sum of the bill of materials, without tax. A price with a range "
                            "counts at its midpoint. A bill holds only what is added to the hardware in service.",
                        .topics = {"hardware"},
                        .uses_bill = true};
  FigureMethod owning{
      .key = "owning",
      .description =
          "The TCO adds up, year by year, the purchases, the energy from the replay, space, "
          "support, staff and any work sent to the cloud. Hardware that is already owned adds only its running cost.",
      .topics = {"money", "site", "power"},
      .uses_bill = true};
  FigureMethod renting{
      .key = "renting",
      .description =
          "The same jobs are packed on to the cheapest instances that have their cores, memory and interconnect and "
          "are "
          "fast enough, with start-up and idle time. The cost uses the cheapest mix of on-demand, spot and committed "
          "instances, and includes storage, egress and staff.",
      .topics = {"cloud", "speed"},
      .uses_instances = true};
  FigureMethod break_even{
      .key = "break-even",
      .description =
          "At the break-even point, owning costs the same as renting from the cheapest allowed provider. The rent is "
          "measured on resampled traces, and work beyond the cluster's capacity is rented.",
      .topics = {"money", "site", "cloud"},
      .uses_bill = true,
      .uses_instances = true};
  FigureMethod waits{.key = "waits",
                     .description =
                         "Every job is replayed through the scheduler, with its run time scaled to this hardware by "
                         "its job class. Each period is replayed on the fleet in service then, with that year's "
                         "demand. A job trace does not record drains or holds, so real queue waits are longer "
                         "unless the plan sets an availability.",
                     .topics = {"queue", "speed"}};
  FigureMethod speed{
      .key = "speed",
      .description =
          "Each job's run time is scaled from the recorded hardware to this candidate by its job class, including its "
          "traffic on this fabric and its reads from this storage. Services are sized with the inference model.",
      .topics = {"speed", "hardware"}};
  FigureMethod power{.key = "power",
                     .description =
                         "Nameplate power is the sum of the equipment's ratings. In the replay, a node draws a share "
                         "of its rating that rises with its busy GPUs. Energy includes the PUE.",
                     .topics = {"power", "site", "hardware"}};
  FigureMethod api{.key = "api",
                   .description =
                       "An API is paid per token. A service's input and output tokens at its peak load are multiplied "
                       "by its mean-to-peak load ratio, and priced for every year. Unless the plan gives the prices, "
                       "they are those of the cheapest allowed API for the model. Any other work is rented.",
                   .topics = {"api"}};
};

const Methods& methods() {
  static const Methods all;
  return all;
}

template <double WaitSummary::* kStatistic>
std::optional<double> queue_wait(const C& c) {
  if (c.overloaded) return kNever.value();
  return c.wait_s ? std::optional((*c.wait_s).*kStatistic) : std::nullopt;
}

std::optional<double> reachable_break_even(const C& c) {
  return c.break_even_utilization > 1 ? std::nullopt : std::optional(c.break_even_utilization);
}

/// Returns a part of the TCO, or nothing for a result of version 0.2.0, which does not divide it.
template <Money C::* kPart>
std::optional<double> tco_part(const C& c) {
  if (c.fleet.empty()) return std::nullopt;
  const auto whole = [](Money amount) { return std::round(amount.amount()); };
  // The running cost takes up the rounding, so that the whole units shown add up.
  return kPart == &C::running_cost ? whole(c.tco) - whole(c.purchase_cost) - whole(c.cloud_spend) : whole(c.*kPart);
}

std::optional<double> later_capital_cost(const C& c) { return total(c.later_purchases).amount(); }

std::optional<double> peak_heat_btu_per_hour(const C& c) { return c.peak_it_kw * 3412.14; }

/// Gives access to a text in `CandidateResult::found`, which only the results of a search have.
template <std::string Found::* kText, bool kHoldsJson = false>
FigureMember search_member(Json (*schema)()) {
  return {.write =
              [](Json& object, const char* key, const C& c) {
                if (c.found) object[key] = kHoldsJson ? Json::parse((*c.found).*kText) : Json((*c.found).*kText);
              },
          .read =
              [](const Json& value, C& c) {
                Found& found = c.found ? *c.found : c.found.emplace();
                found.*kText = kHoldsJson ? value.dump() : value.get<std::string>();
              },
          .schema = schema};
}

Json binding_limit_schema() {
  return {{"enum", {"budget", "room power", "racks", "wait target", "demand", "job size", "none"}}};
}

Json design_schema() { return {{"type", "object"}}; }

// The tables are laid out by hand, with one entry per figure: key, member, unit, method, help and table rows.
// clang-format off
std::vector<ResultFigure> identity(const Methods& m) {
  return {
    {"name", member<&C::name>(), kNone, nullptr, "The candidate's name in the plan."},
    {"gpus", member<&C::gpus>(), kNone, &m.power, "The number of GPUs in year 1.", {{kFirstYear, 150, "GPUs in {first_year}"}}},
    {"error", member<&C::error>(), kNone, nullptr,
     "Why the simulation failed. A candidate with an error has no further figures."},
    {"rank", member<&C::rank>(), kNone, &m.owning,
     "The rank by TCO, among the candidates that run all the work within every limit, in every year."}};
}

std::vector<ResultFigure> replay(const Methods& m) {
  return {
    {"jobs_completed", member<&C::jobs_completed>(), kNone, &m.waits,
     "The jobs that ran, here or in the cloud. With `jobs_unrunnable`, they add up to the jobs of the trace.",
     {{kFirstYear, 110, "Jobs completed in the replay of {first_year}"}}},
    {"jobs_unrunnable", member<&C::jobs_unrunnable>(), kNone, &m.waits, "The jobs that fit nowhere on the candidate.",
     {{.table = kFirstYear, .position = 130, .label = "Jobs that cannot run in {first_year}", .hidden_if_zero = true}}},
    {"jobs_burst", member<&C::jobs_burst>(), kNone, &m.waits, "The completed jobs that ran in the cloud.",
     {{.table = kFirstYear, .position = 120, .label = "    of those, in the cloud", .hidden_if_zero = true}}},
    {"unrunnable", member<&C::unrunnable>(), kNone, &m.waits, "The number of jobs that cannot run, by reason."},
    {"wait_s", member<&C::wait_s>(), kSeconds, &m.waits, "The queue wait from submission, at today's demand.",
     {{kFirstYear, 80, "Mean queue wait in {first_year}", queue_wait<&WaitSummary::mean>},
      {kFirstYear, 90, "Median queue wait in {first_year}", queue_wait<&WaitSummary::p50>},
      {kFirstYear, 100, "95th-percentile wait in {first_year}", queue_wait<&WaitSummary::p95>}}},
    {"eligible_wait_s", member<&C::eligible_wait_s>(), kSeconds, &m.waits,
     "The queue wait from the time at which a job became eligible."},
    {"utilization", member<&C::utilization>(), kShare, &m.speed,
     "The share of GPU time that is busy, over the span of the trace or the replay, whichever is longer.",
     {{kFirstYear, 70, "Utilisation in {first_year}"}}},
    {"offered_load", member<&C::offered_load>(), kShare, &m.speed,
     "The GPU time that jobs need, divided by the time of the GPUs that can run any of them, over the span of the trace. "
     "Jobs that burst are left out.",
     {{kFirstYear, 50, "Offered load in {first_year}"}}},
    {"overloaded", member<&C::overloaded>(), kNone, &m.speed,
     "Whether some jobs' backlog grows without limit, so that the waits have no meaning. It can at an offered load below 1."},
    {"excess_share", member<&C::excess_share>(), kShare, &m.speed, "The share of the work that exceeds capacity, among the jobs that did not burst and weighted by on-demand price."},
    {"busy_gpu_hours", member<&C::busy_gpu_hours>(), kGpuHours, &m.speed, "The GPU time that jobs held in the replay."},
    {"gpu_time", member<&C::gpu_time>(), kGpuHours, &m.speed,
     "All GPU time, divided into `useful`, `serving`, lost to the `network`, `storage`, `failures` or `preemption`, "
     "`idle_with_queue` and `idle`."},
    {"node_failures", member<&C::node_failures>(), kNone, &m.waits, "The node failures that interrupted a job."},
    {"services", member<&C::services>(), kNone, &m.speed, "The GPUs, latency and cost of each inference service."},
    {"capacity_reference_gpu_hours", member<&C::capacity_reference_gpu_hours>(), kGpuHours, &m.speed,
     "The most work of the trace's mix that the candidate can do in a year, in hours of the reference GPU.",
     {{kFirstYear, 140, "Capacity in {first_year} ({gpu} hours)"}}},
    {"busy_it_kw", member<&C::busy_it_kw>(), kKilowatts, &m.power,
     "The mean power that jobs add to the idle power, over the span of the trace."},
    {"peak_busy_it_kw", member<&C::peak_busy_it_kw>(), kKilowatts, &m.power,
     "The highest power that jobs add to the idle power."},
    {"rent_for_trace", member<&C::rent_for_trace>(), kMoney, &m.renting,
     "The on-demand cost of cloud instances for the completed jobs of the trace, at the cheapest provider."},
    {"burst_rent_for_trace", member<&C::burst_rent_for_trace>(), kMoney, &m.renting,
     "The part of `rent_for_trace` for the jobs that ran in the cloud."},
    {"burst_data_for_trace", member<&C::burst_data_for_trace>(), kMoney, &m.renting,
     "The cost of storage and egress for the jobs that ran in the cloud."},
    {"wait_by_size", member<&C::wait_by_size>(), kSeconds, &m.waits, "The queue wait for each band of job sizes."},
    {"wait_by_account", member<&C::wait_by_account>(), kSeconds, &m.waits,
     "The queue wait for the ten accounts with the most jobs, and for all others together."},
    {"wait_percentiles_s", member<&C::wait_percentiles_s>(), kSeconds, &m.waits,
     "The queue wait at each percentile from 0 to 100."},
    {"timeline_step_s", member<&C::timeline_step_s>(), kSeconds, &m.waits, "The length of one step of the timelines."},
    {"utilization_timeline", member<&C::utilization_timeline>(), kShare, &m.speed, "The utilisation in each step."},
    {"queue_timeline", member<&C::queue_timeline>(), kNone, &m.waits, "The mean number of waiting jobs in each step."},
    {"busy_it_kw_timeline", member<&C::busy_it_kw_timeline>(), kKilowatts, &m.power,
     "The power that jobs add to the idle power in each step."}};
}

std::vector<ResultFigure> facility_and_costs(const Methods& m) {
  return {
    {"nodes", member<&C::nodes>(), kNone, &m.power, "The number of GPU nodes in year 1.",
     {{kFirstYear, 160, "GPU nodes in {first_year}"}}},
    {"racks", member<&C::racks>(), kNone, &m.power, "The most racks needed in any year.", 
     {{kFirstYear, 170, "Most racks in any year"}}},
    {"max_it_kw", member<&C::max_it_kw>(), kKilowatts, &m.power, "The highest nameplate power in any year.",
     {{kFirstYear, 180, "Highest nameplate power (kW)"}, {kFacility, 10, "Highest nameplate power (kW)"}}},
    {"peak_it_kw", member<&C::peak_it_kw>(), kKilowatts, &m.power, "The highest simulated IT power in any year.",
     {{kFacility, 20, "Simulated peak power (kW)"},
      {kFacility, 40, "Peak heat output (BTU/h)", peak_heat_btu_per_hour, kNone}}},
    {"mean_it_kw", member<&C::mean_it_kw>(), kKilowatts, &m.power, "The mean IT power while in service.",
     {{kFacility, 30, "Mean power (kW)"}}},
    {"standing_it_kw", member<&C::standing_it_kw>(), kKilowatts, &m.power,
     "The IT power in year 1 with services running but no jobs."},
    {"energy_kwh", member<&C::energy_kwh>(), kKilowattHours, &m.power, "The energy over all years, including the PUE.",
     {{kFacility, 50, "Energy at a PUE of {pue} (MWh)"}}},
    {"operating_tco2e", member<&C::operating_tco2e>(), kTonnesCo2e, &m.power,
     "The carbon emitted to supply that energy.", {{kFacility, 60, "Operational carbon (t CO2e)"}}},
    {"embodied_tco2e", member<&C::embodied_tco2e>(), kTonnesCo2e, &m.power,
     "The carbon emitted to manufacture the equipment that is bought.", {{kFacility, 70, "Embodied carbon (t CO2e)"}}},
    {"capex", member<&C::capex>(), kMoney, &m.purchase,
     "The capital cost of year 1: the sum of `bill_of_materials`, without tax.",
     {{kSummary, 20, "Capital cost in year 1, without tax"}}},
    {"capex_low", member<&C::capex_low>(), kMoney, &m.purchase, "The capital cost at the low end of each price range.",
     {{kCosts, 10, "Capital cost in year 1, at the lowest prices"}}},
    {"capex_high", member<&C::capex_high>(), kMoney, &m.purchase,
     "The capital cost at the high end of each price range.",
     {{kCosts, 20, "Capital cost in year 1, at the highest prices"}}},
    {"estimated_share", member<&C::estimated_share>(), kShare, &m.purchase,
     "The share of the capital cost that is based on estimated prices.",
     {{kCosts, 30, "Estimated share of capital cost"}}},
    {"tco", member<&C::tco>(), kMoney, &m.owning, "The total cost of ownership over all years, undiscounted.",
     {{.table = kSummary, .position = 10, .label = "TCO over {years} ({currency})", .is_total = true}}},
    {"npv", member<&C::npv>(), kMoney, &m.owning, "The net present value of the costs of owning.",
     {{kOwnOrRent, 10, "NPV of owning, at {discount_rate}"}}},
    {"tco_estimated_share", member<&C::tco_estimated_share>(), kShare, &m.owning,
     "The share of the TCO that is based on estimates.", {{kCosts, 40, "Estimated share of TCO"}}},
    {"cost_per_available_gpu_hour", member<&C::cost_per_available_gpu_hour>(), kMoneyPerGpuHour, &m.owning,
     "The TCO without cloud costs, divided by the GPU-hours available.",
     {{kOwnOrRent, 40, "Cost per available GPU-hour"}}},
    {"cost_per_used_gpu_hour", member<&C::cost_per_used_gpu_hour>(), kMoneyPerGpuHour, &m.owning,
     "The TCO without cloud costs, divided by the GPU-hours that jobs and services use.",
     {{kOwnOrRent, 50, "Cost per used GPU-hour"}}},
    {"cost_items", member<&C::cost_items>(), kMoney, &m.owning, "The items that add up to the TCO."},
    {"cloud_cost", member<&C::cloud_cost>(), kMoney, &m.renting,
     "The cost of renting for the same work at `cloud.provider` over all years, undiscounted."},
    {"cloud_npv", member<&C::cloud_npv>(), kMoney, &m.renting, "The net present value of `cloud_cost`."},
    {"cloud_items", member<&C::cloud_items>(), kMoney, &m.renting, "The items that add up to the cloud cost."},
    {"other_clouds", member<&C::other_clouds>(), kMoney, &m.renting,
     "The cloud cost at each provider in the plan's `cloud.also`."},
    {"burst_cost", member<&C::burst_cost>(), kMoney, &m.owning, "The part of the TCO that pays for cloud bursting."},
    {"break_even_utilization", member<&C::break_even_utilization>(), kShare, &m.break_even,
     "The `offered_load` at which owning costs the same as `rent`. Above 1, renting is always cheaper; 100 means "
     "that the two costs never meet.",
     {{.table = kSummary, .position = 40, .label = "Break-even utilisation", .value = reachable_break_even,
       .if_absent = "never", .label_with_estate = "", .needs_jobs = true}}},
    {"payback_months", member<&C::payback_months>(), kMonths, &m.break_even,
     "The time after which owning has cost no more than `rent`. It is never before delivery.",
     {{.table = kOwnOrRent, .position = 30, .label = "Payback period (months)", .if_absent = "never",
       .label_with_estate = ""}}},
    {"cloud_price", member<&C::cloud_price>(), kMoneyPerGpuHour, &m.renting,
     "The mean price of the work that the recorded GPU does in one hour, at the cheapest provider.",
     {{.table = kOwnOrRent, .position = 60, .label = "Cloud price per {gpu} GPU-hour", .needs_jobs = true}}},
    {"break_even_cloud_price", member<&C::break_even_cloud_price>(), kMoneyPerGpuHour, &m.break_even,
     "The `cloud_price` above which owning is cheaper.",
     {{.table = kOwnOrRent, .position = 70, .label = "Break-even cloud price", .label_with_estate = "", .needs_jobs = true}}},
    {"break_even_cloud_factor", member<&C::break_even_cloud_factor>(), kNone, &m.break_even,
     "The factor on instance prices at which owning and renting cost the same."},
    {"saturation_year", member<&C::saturation_year>(), kNone, &m.speed,
     "The first year in which the offered load reaches the catalogue's `saturated_load`.",
     {{.table = kFirstYear, .position = 10, .label = "Saturated from year", .if_absent = "never"}}},
    {"by_year", member<&C::by_year>(), kNone, &m.waits, "The demand, load, queue wait, energy and costs of each year."},
    {"rack_layout", member<&C::rack_layout>(), kNone, &m.power, "The contents, power and weight of the racks."},
    {"own_line", member<&C::own_line>(), kMoney, &m.break_even,
     "The TCO as a function of load: `fixed` plus the load times `at_full_use`."},
    {"rent_line", member<&C::rent_line>(), kMoney, &m.break_even, "The cost of `rent` as a function of load."},
    {"violations", member<&C::violations>(), kNone, nullptr, "A sentence for each limit that the candidate breaks."},
    {"warnings", member<&C::warnings>(), kNone, nullptr, "A sentence for each warning about the candidate."},
    {"bill_of_materials", member<&C::bill_of_materials>(), kMoney, &m.purchase, "The lines of the purchases of year 1."},
    {"later_purchases", member<&C::later_purchases>(), kMoney, &m.purchase,
     "The lines of the purchases after year 1, at today's prices.",
     {{.table = kSummary, .position = 22, .label = "Later purchases, at today's prices", .value = later_capital_cost,
       .hidden_if_zero = true}}},
    {"assumptions", member<&C::assumptions>(), kNone, nullptr,
     "The defaults that were used for the candidate, with their sources."}};
}

/// Lists the figures that a saved result may lack. Add new figures at the end of this list.
std::vector<ResultFigure> optional_figures(const Methods& m) {
  return {
    {"binding_limit", search_member<&Found::binding_limit>(binding_limit_schema), kNone, nullptr,
     "From `optimize` only: the limit that prevents adding a node, or else removing one."},
    {"binding", search_member<&Found::binding>(figure_types::schema_of<std::string>), kNone, nullptr,
     "From `optimize` only: the binding limit in a sentence."},
    {"design", search_member<&Found::design, true>(design_schema), kNone, nullptr,
     "From `optimize` only: the candidate, in the form that a plan uses."},
    {"findings", member<&C::findings>(), kNone, nullptr, "The violations and warnings, each with a code."},
    {"target_waits", member<&C::target_waits>(), kSeconds, &m.waits,
     "The queue wait of the jobs that each of the plan's `targets` covers, at today's demand."},
    {"bottleneck", member<&C::bottleneck>(), kNone, &m.speed,
     "The resource that most limits the work at today's demand. `by_year` gives that of each year."},
    {"worst_year", member<&C::worst_year>(), kNone, &m.waits,
     "The first overloaded year, or else the year with the longest 95th-percentile queue wait."},
    {"worst_wait_s", member<&C::worst_wait_s>(), kSeconds, &m.waits, "The queue wait from submission in `worst_year`."},
    {"purchase_cost", member<&C::purchase_cost>(), kMoney, &m.owning,
     "The part of the TCO that pays for the purchases of all years, with tax and inflation.",
     {{kSummary, 12, "    Purchase cost", tco_part<&C::purchase_cost>}}},
    {"running_cost", member<&C::running_cost>(), kMoney, &m.owning,
     "The part of the TCO that pays for energy, space, support, licences and staff, less any residual value.",
     {{kSummary, 14, "    Running cost", tco_part<&C::running_cost>}}},
    {"cloud_spend", member<&C::cloud_spend>(), kMoney, &m.owning,
     "The part of the TCO that goes to cloud providers: for bursting, until delivery, and for work beyond capacity.",
     {{kSummary, 16, "    Cloud cost", tco_part<&C::cloud_spend>}}},
    {"remaining_value", member<&C::remaining_value>(), kMoney, &m.owning,
     "The price of the purchases, written down in a straight line over the service life to the end of the planning "
     "period. It is not part of the TCO.",
     {{.table = kCosts, .position = 50, .label = "Value of the purchases that is left at the end",
       .hidden_if_zero = true}}},
    {"fleet", member<&C::fleet>(), kNone, &m.purchase, "Each node group and storage tier, with its dates."},
    {"burst_tb_months", member<&C::burst_tb_months>(), kNone, &m.renting,
     "The cloud storage that the jobs that ran in the cloud take, in TB-months."},
    {"preemptions", member<&C::preemptions>(), kNone, &m.waits, "The times that a job was preempted."},
    {"out_of_service_share", member<&C::out_of_service_share>(), kShare, &m.waits,
     "The share of node time that maintenance, outages and repairs take."},
    {"wait_by_qos", member<&C::wait_by_qos>(), kSeconds, &m.waits, "The queue wait for each QoS, if there are several."},
    {"wait_by_partition", member<&C::wait_by_partition>(), kSeconds, &m.waits,
     "The queue wait for each partition, if there are several."},
    {"filler_share", member<&C::filler_share>(), kShare, &m.speed,
     "The most of the filler that the spare capacity of the fullest year could do, with the filler's hours taken as "
     "hours of the reference GPU. It is null without filler."},
    {"cloud_spend_provider", member<&C::cloud_spend_provider>(), kNone, &m.renting,
     "The allowed provider at which `cloud_spend` is lowest, and is priced. It is empty if nothing is rented."},
    {"tco_by_provider", member<&C::tco_by_provider>(), kMoney, &m.owning,
     "The TCO with the rented work at each allowed provider."},
    {"wait_cost", member<&C::wait_cost>(), kMoney, &m.waits,
     "The hours that jobs wait from eligibility in all years, times `finance.wait_cost_per_hour`. It is not part of the TCO.",
     {{.table = kSummary, .position = 18, .label = "Cost of waiting, not in the TCO", .hidden_if_zero = true}}},
    {"swings", member<&C::swings>(), kMoney, &m.owning,
     "The change in the TCO when each input of `uncertainty` moves to its 90th percentile."}};
}
// clang-format on

std::vector<ResultFigure> all_figures() {
  std::vector<ResultFigure> all;
  const auto add = [&](std::vector<ResultFigure> group, FigurePresence presence) {
    for (ResultFigure& figure : group) all.emplace_back(std::move(figure)).presence = presence;
  };
  add(identity(methods()), FigurePresence::kAlways);
  add(replay(methods()), FigurePresence::kIfSimulated);
  add(facility_and_costs(methods()), FigurePresence::kIfSimulated);
  add(optional_figures(methods()), FigurePresence::kOptional);
  return all;
}

}  // namespace
}  // namespace figure_table

const std::vector<ResultFigure>& result_figures() {
  static const std::vector<ResultFigure> figures = figure_table::all_figures();
  return figures;
}

const ResultFigure* find_figure(std::string_view key) {
  const auto found = std::ranges::find(result_figures(), key, &ResultFigure::key);
  return found == result_figures().end() ? nullptr : &*found;
}

const std::vector<const FigureMethod*>& figure_methods() {
  const auto& m = figure_table::methods();
  static const std::vector all{&m.purchase, &m.owning, &m.renting, &m.break_even, &m.waits, &m.speed, &m.power, &m.api};
  return all;
}

}  // namespace rackcast
