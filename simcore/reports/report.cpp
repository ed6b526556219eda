#include "simcore/reports/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

using Cell = std::function<std::string(const CandidateResult&)>;

std::string count(std::size_t number) { return grouped(static_cast<double>(number)); }
std::string money(Money amount) { return grouped(std::round(amount.amount())); }
std::string rate(const std::optional<double>& price) {
  return price ? grouped(*price, *price < 1000 ? 2 : 0) : kNoFigure;
}
std::string hours(const std::optional<double>& value) {
  return value ? grouped(*value, *value < 100 ? 2 : 0) : "unknown";
}

std::string wait(const std::optional<WaitSummary>& summary, double WaitSummary::* figure) {
  return summary ? in_words(Seconds((*summary).*figure)) : kNoFigure;
}

void add_sourced(TextTable& table, std::vector<std::string> row, const Provenance& provenance) {
  row.insert(row.end(), {kind_of(provenance), provenance.as_of, provenance.source});
  table.rows.push_back(std::move(row));
}

TextTable usage_table(const std::string& title, const std::string& heading, const std::vector<Usage>& rows) {
  TextTable table{title, {heading, "Jobs", "GPU-hours", "Core-hours"}, "lr"};
  for (const Usage& usage : rows) {
    const auto cell = [&](const std::optional<double>& value) { return usage.jobs == 0 ? kNoFigure : hours(value); };
    table.rows.push_back({usage.name, count(usage.jobs), cell(usage.gpu_hours), cell(usage.cpu_hours)});
  }
  return table;
}

class ByCandidate {
 public:
  ByCandidate(std::string title, std::string corner, const Comparison& comparison)
      : comparison_(comparison), table_{std::move(title), {std::move(corner)}, "lr", {}, comparison.candidates.size()} {
    for (const CandidateResult& candidate : comparison.candidates) table_.header.push_back(candidate.name);
  }

  /// The figure that the following rows are.
  void of(const char* figure) { figure_ = figure; }

  void add(const std::string& label, const Cell& cell, const char* if_failed = kNoFigure) {
    table_.figures.push_back(figure_);
    auto& row = table_.rows.emplace_back(1, label);
    for (const CandidateResult& candidate : comparison_.candidates)
      row.push_back(candidate.error ? if_failed : cell(candidate));
  }

  /// A row for each name that any candidate has in `list`.
  template <typename List, typename Show>
  void add_named(const std::string& prefix, List list, Show show) {
    std::vector<std::string> names;
    for (const CandidateResult& candidate : comparison_.candidates) {
      auto place = names.begin();
      for (const auto& item : std::invoke(list, candidate)) {
        const auto known = std::ranges::find(names, item.name);
        place = 1 + (known != names.end() ? known : names.insert(place, item.name));
      }
    }
    for (const std::string& name : names) {
      add(prefix + name, [&](const CandidateResult& candidate) {
        const auto& items = std::invoke(list, candidate);
        const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.name == name; });
        return found == items.end() ? kNoFigure : show(candidate, *found);
      });
    }
  }

  [[nodiscard]] TextTable done() { return std::move(table_); }

 private:
  const Comparison& comparison_;
  TextTable table_;
  std::string figure_;
};

TextTable wait_table(const Comparison& comparison, const std::string& by, const char* corner,
                     std::vector<SizeWaits> CandidateResult::* list) {
  ByCandidate table("Mean wait by " + by, corner, comparison);
  table.of("waits");
  table.add_named("", list, [](const CandidateResult& candidate, const SizeWaits& waits) {
    return candidate.overloaded ? "unbounded" : in_words(Seconds(waits.wait_s.mean));
  });
  return table.done();
}

}  // namespace

std::string kind_of(const Provenance& provenance) {
  static const std::map<std::string, std::string> kinds{
      {"A", "publisher's own"}, {"B", "data set"}, {"C", "second-hand"}, {"plan", "yours"}};
  return kinds.contains(provenance.grade) ? kinds.at(provenance.grade) : provenance.grade;
}

std::string unit_name(const std::string& unit) {
  if (unit == "gpu") return "GPUs";
  return unit == "cpu" ? "cores" : "nodes";
}

TextTable comparison_table(const Comparison& comparison) {
  using C = const CandidateResult&;
  const auto any = [&](auto holds) { return std::ranges::any_of(comparison.candidates, holds); };
  const auto wait_row = [](double WaitSummary::* figure) {
    return [=](C c) { return c.overloaded ? "unbounded" : wait(c.wait_s, figure); };
  };
  const std::string& currency = comparison.currency;
  ByCandidate table("Comparison", "", comparison);
  table.of("owning");
  table.add(
      "Rank by cost",
      [](C c) {
        if (c.rank) return std::to_string(*c.rank);
        if (c.jobs_unrunnable > 0) return std::string("too small");
        return std::string(c.overloaded ? "overloaded" : "over a limit");
      },
      "failed");
  table.add(fmt::format("Total cost, {} year{} ({})", comparison.years, comparison.years == 1 ? "" : "s", currency),
            [](C c) { return money(c.tco); });
  table.of("purchase");
  table.add(fmt::format("Purchase ({})", currency), [](C c) { return money(c.capex); });
  table.of("renting");
  table.add(fmt::format("Renting instead ({})", currency), [](C c) { return money(c.cloud_cost); });
  table.of("break-even");
  table.add("Owning pays above a load of",
            [](C c) { return c.break_even_utilization > 1 ? "never" : percent(c.break_even_utilization); });
  table.of("speed");
  table.add("Load", [](C c) { return percent(c.offered_load); });
  table.add("Saturated from year",
            [](C c) { return c.saturation_year ? std::to_string(*c.saturation_year) : "never"; });
  table.add("Utilisation in the replay", [](C c) { return percent(c.utilization); });
  table.of("waits");
  table.add("Mean wait", wait_row(&WaitSummary::mean));
  table.add("Median wait", wait_row(&WaitSummary::p50));
  table.add("95% of jobs start within", wait_row(&WaitSummary::p95));
  table.add("Jobs completed", [](C c) { return count(c.jobs_completed); });
  if (any([](C c) { return c.jobs_burst > 0; }))
    table.add("Of those, in the cloud", [](C c) { return count(c.jobs_burst); });
  if (any([](C c) { return c.jobs_unrunnable > 0; }))
    table.add("Jobs that cannot run", [](C c) { return count(c.jobs_unrunnable); });
  table.of("speed");
  table.add(fmt::format("Capacity ({} hours a year)", comparison.reference_gpu),
            [](C c) { return grouped(c.capacity_reference_gpu_hours); });
  table.of("power");
  table.add("GPUs / nodes / racks", [](C c) { return fmt::format("{} / {} / {}", c.gpus, c.nodes, c.racks); });
  table.add("Nameplate power (kW)", [](C c) { return grouped(c.max_it_kw, 1); });
  return table.done();
}

TextTable cost_table(const Comparison& comparison) {
  using C = const CandidateResult&;
  ByCandidate table(fmt::format("Costs over the years, in {}", comparison.currency), "", comparison);
  // Each is rounded as the running sum is, so that the whole units shown add up to the total shown.
  const auto amount_in = [](std::vector<CostItem> CandidateResult::* list) {
    return [list](C c, const CostItem& item) {
      Money before;
      for (const CostItem* other = (c.*list).data(); other != &item; ++other) before += other->amount;
      return grouped(std::round((before + item.amount).amount()) - std::round(before.amount()));
    };
  };
  table.of("owning");
  table.add_named("", &CandidateResult::cost_items, amount_in(&CandidateResult::cost_items));
  table.add("Total cost of owning", [](C c) { return money(c.tco); });
  table.of("renting");
  table.add_named("Renting: ", &CandidateResult::cloud_items, amount_in(&CandidateResult::cloud_items));
  table.add("Total cost of renting", [](C c) { return money(c.cloud_cost); });
  table.add_named("Renting from ", &CandidateResult::other_clouds,
                  [](C, const CostItem& item) { return money(item.amount); });
  table.of("purchase");
  table.add("Purchase at the lowest prices", [](C c) { return money(c.capex_low); });
  table.add("Purchase at the highest prices", [](C c) { return money(c.capex_high); });
  table.add("Purchase priced by estimate", [](C c) { return percent(c.estimated_share); });
  table.of("owning");
  table.add("Cost of owning that is estimated", [](C c) { return percent(c.tco_estimated_share); });
  return table.done();
}

TextTable own_or_rent_table(const Comparison& comparison) {
  using C = const CandidateResult&;
  ByCandidate table(fmt::format("Own or rent, in {}", comparison.currency), "", comparison);
  table.of("owning");
  table.add("Owning, discounted at " + percent(comparison.discount_rate), [](C c) { return money(c.npv); });
  table.of("renting");
  table.add("Renting, discounted", [](C c) { return money(c.cloud_npv); });
  table.of("break-even");
  table.add("Owning pays back in month",
            [](C c) { return c.payback_months ? grouped(std::max(1.0, std::ceil(*c.payback_months))) : "never"; });
  table.of("owning");
  table.add("An available GPU-hour, owned", [](C c) { return rate(c.cost_per_available_gpu_hour); });
  table.add("A used GPU-hour, owned", [](C c) { return rate(c.cost_per_used_gpu_hour); });
  table.of("renting");
  table.add(fmt::format("An hour of {}'s work, rented", comparison.reference_gpu),
            [](C c) { return rate(c.cloud_price); });
  table.of("break-even");
  table.add("Owning pays while that is above", [](C c) { return rate(c.break_even_cloud_price); });
  table.add("Moving the datasets takes", [&](C) { return in_words(comparison.data_move_hours * kHour); });
  return table.done();
}

TextTable facility_table(const Comparison& comparison) {
  constexpr double kBtuPerKwh = 3412.14;
  using C = const CandidateResult&;
  ByCandidate table("Power, heat and carbon", "", comparison);
  table.of("power");
  table.add("Nameplate (kW)", [](C c) { return grouped(c.max_it_kw, 1); });
  table.add("Simulated peak (kW)", [](C c) { return grouped(c.peak_it_kw, 1); });
  table.add("Mean (kW)", [](C c) { return grouped(c.mean_it_kw, 1); });
  table.add("Heat at the peak (BTU/h)", [](C c) { return grouped(c.peak_it_kw * kBtuPerKwh); });
  table.add(fmt::format("Energy at a PUE of {:.3g} (MWh)", comparison.pue),
            [](C c) { return grouped(c.energy_kwh / 1000, 1); });
  table.add("Carbon of running it (t CO2e)", [](C c) { return grouped(c.operating_tco2e, 1); });
  table.add("Carbon of making it (t CO2e)", [](C c) { return grouped(c.embodied_tco2e, 1); });
  return table.done();
}

TextTable wait_by_account_table(const Comparison& comparison) {
  return wait_table(comparison, "group", "Account", &CandidateResult::wait_by_account);
}

TextTable wait_by_size_table(const Comparison& comparison) {
  return wait_table(comparison, "job size", "GPUs", &CandidateResult::wait_by_size);
}

const std::vector<std::pair<const char*, double GpuTime::*>>& gpu_time_parts() {
  static const std::vector<std::pair<const char*, double GpuTime::*>> parts{
      {"Useful work", &GpuTime::useful},
      {"Serving", &GpuTime::serving},
      {"Waiting on the network", &GpuTime::network},
      {"Waiting on storage", &GpuTime::storage},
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
  ByCandidate table("Where GPU time went", "", comparison);
  table.of("speed");
  for (const auto& [name, part] : gpu_time_parts()) {
    if (part == &GpuTime::serving && comparison.cloud_services.empty()) continue;
    table.add(name, [member = part](const CandidateResult& c) {
      return grouped(100 * share_of(c.gpu_time, member), 1) + '%';
    });
  }
  return table.done();
}

std::vector<TextTable> service_tables(const Comparison& comparison) {
  using S = const ServiceResult&;
  const std::string& currency = comparison.currency;
  const std::vector<std::pair<std::string, std::function<std::string(S)>>> rows{
      {"GPUs", [](S s) { return fmt::format("{} {}", s.gpus, s.gpu); }},
      {"Replicas x tensor x pipeline", [](S s) { return fmt::format("{} x {} x {}", s.replicas, s.tp, s.pp); }},
      {"Time to first token (ms)", [](S s) { return grouped(s.ttft_ms); }},
      {"Time per token (ms)", [](S s) { return grouped(s.tpot_ms, 1); }},
      {"Output tokens/s at the peak", [](S s) { return grouped(s.output_tokens_per_s); }},
      {"Cost over the years (" + currency + ")", [](S s) { return money(s.cost); }},
      {currency + " a million tokens, in and out", [](S s) { return grouped(s.cost_per_million_tokens, 2); }},
      {currency + " a million output tokens", [](S s) { return grouped(s.cost_per_million_output_tokens, 2); }}};
  std::vector<TextTable> tables;
  for (std::size_t index = 0; index < comparison.cloud_services.size(); ++index) {
    const ServiceResult& rented = comparison.cloud_services[index];
    ByCandidate columns("Service: " + rented.name, "", comparison);
    columns.of("speed");
    for (const auto& row : rows) {
      columns.add(row.first, [&](const CandidateResult& c) {
        return c.services[index].gpu.empty() ? kNoFigure : row.second(c.services[index]);
      });
    }
    TextTable& table = tables.emplace_back(columns.done());
    table.header.emplace_back("Rented");
    for (std::size_t row = 0; row < rows.size(); ++row) table.rows[row].push_back(rows[row].second(rented));
  }
  return tables;
}

TextTable bill_table(const CandidateResult& candidate, const std::string& currency) {
  TextTable table{
      "Bill of materials, without tax: " + candidate.name,
      {"Item", "Quantity", "Each (" + currency + ")", "Amount (" + currency + ")", "Kind", "As of", "Source"},
      "lrrrl"};
  const auto add = [&](const BillLine& line) {
    add_sourced(table,
                {line.item, fmt::format("{}", line.quantity), grouped(line.unit_price.amount(), 2),
                 grouped(line.amount.amount(), 2)},
                line.provenance);
  };
  std::ranges::for_each(candidate.bill_of_materials, add);
  table.rows.push_back({"Total", "", "", grouped(candidate.capex.amount(), 2), "", "", ""});
  std::ranges::for_each(candidate.later_purchases, add);
  return table;
}

TextTable cloud_table(const Comparison& comparison) {
  TextTable table{fmt::format("Renting the trace's work from {}{}", comparison.cloud_provider,
                              comparison.cloud_region ? " in " + *comparison.cloud_region : ""),
                  {"Instance", "GPU", "Jobs", "Hours", comparison.currency + " an hour", "Spot", "1 year", "3 years",
                   "Kind", "As of", "Source"},
                  "llrrrrrrl"};
  for (const InstanceUse& use : comparison.cloud_instances) {
    add_sourced(table,
                {use.instance, use.gpu, count(use.jobs), grouped(use.instance_hours), rate(use.per_hour),
                 rate(use.spot), rate(use.one_year), rate(use.three_years)},
                use.provenance);
  }
  return table;
}

TextTable assumptions_table(const Comparison& comparison) {
  std::vector<Assumption> all = comparison.assumptions;
  for (const CandidateResult& candidate : comparison.candidates) {
    for (const Assumption& assumption : candidate.assumptions) {
      const auto shares = [&](const CandidateResult& other) {
        return std::ranges::count(other.assumptions, assumption) > 0;
      };
      const bool common = std::ranges::all_of(comparison.candidates, shares);
      assume(all, {common ? assumption.name : candidate.name + ": " + assumption.name, assumption.value,
                   assumption.provenance});
    }
  }
  TextTable table{"Assumptions", {"What", "Value", "Kind", "As of", "Source"}, "l"};
  for (const Assumption& assumption : all)
    add_sourced(table, {assumption.name, assumption.value}, assumption.provenance);
  return table;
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

TextTable preview_table(const Preview& preview) {
  TextTable table{"The first rows, read as " + preview.format, preview.header, "l", preview.rows};
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    for (const auto& [field, name] : preview.columns) {
      if (name == preview.header[column] && name != field) table.header[column] += " → " + field;
    }
  }
  return table;
}

TextTable audit_table(const Audit& audit) {
  TextTable table{
      "Audit", {}, "lr", {{"Format", audit.trace_format}, {"Rows", count(audit.rows)}, {"Jobs", count(audit.jobs)}}};
  const auto add = [&](const std::string& label, const std::string& value) { table.rows.push_back({label, value}); };
  for (const auto& [reason, rows] : audit.skipped) add("Skipped: " + reason, count(rows));
  if (audit.users > 0) add("Users", count(audit.users));
  if (audit.first_submit && audit.last_submit)
    add("Submitted", audit.first_submit->substr(0, 10) + " to " + audit.last_submit->substr(0, 10));
  add("Span", in_words(Seconds(audit.span_s)));
  add("GPU-hours", hours(audit.gpu_hours));
  add("Core-hours", hours(audit.cpu_hours));
  add("Hours in multi-node jobs", audit.multi_node_share ? percent(*audit.multi_node_share) : "unknown");
  if (audit.peak_in_use) add("Most " + unit_name(audit.unit) + " in use at once", grouped(*audit.peak_in_use));
  add("Recorded wait, mean", audit.observed_wait_s ? wait(audit.observed_wait_s, &WaitSummary::mean) : "unknown");
  if (!audit.observed_wait_s) return table;
  add("Recorded wait, median", wait(audit.observed_wait_s, &WaitSummary::p50));
  add("Recorded wait, 95th percentile", wait(audit.observed_wait_s, &WaitSummary::p95));
  add("Recorded wait from eligible, mean", wait(audit.observed_eligible_wait_s, &WaitSummary::mean));
  return table;
}

std::vector<TextTable> usage_tables(const Audit& audit, std::size_t most_accounts) {
  TextTable accounts = usage_table("By account", "Account", audit.by_account);
  if (accounts.rows.size() > most_accounts) {
    accounts.title += fmt::format(": the {} largest of {}", most_accounts, accounts.rows.size());
    accounts.rows.resize(most_accounts);
  }
  return {accounts, usage_table("By job size", unit_name(audit.unit), audit.by_size),
          usage_table("By month of submission", "Month", audit.by_month)};
}

TextTable replay_table(const ReplayResult& result) {
  const std::string holding =
      result.unit == "node" ? "" : fmt::format(" with {} {}", grouped(result.capacity), unit_name(result.unit));
  TextTable table{
      fmt::format("Replay on {}{}, policy {}", counted(static_cast<std::size_t>(result.nodes), "node"), holding,
                  result.policy),
      {"", "Replayed", "Recorded"},
      "lr",
      {{"Jobs completed", count(result.jobs_completed), count(result.jobs_completed + result.jobs_unrunnable)},
       {"Utilisation", percent(result.backtest ? result.backtest->overall.utilization : result.utilization),
        result.backtest ? percent(result.backtest->overall.observed_utilization) : kNoFigure}}};
  for (const auto& [label, figure] : {std::pair{"Mean wait", &WaitSummary::mean},
                                      {"Median wait", &WaitSummary::p50},
                                      {"95% of jobs start within", &WaitSummary::p95}}) {
    table.rows.push_back({label, wait(result.wait_s, figure), wait(result.observed_wait_s, figure)});
  }
  table.rows.push_back({"Mean wait from eligible", wait(result.eligible_wait_s, &WaitSummary::mean),
                        wait(result.observed_eligible_wait_s, &WaitSummary::mean)});
  return table;
}

TextTable backtest_table(const std::string& title, const std::string& heading, const std::vector<BacktestRow>& rows) {
  TextTable table{title, {heading, "Jobs", "Mean wait", "Recorded", "Utilisation", "Recorded"}, "lr"};
  for (const BacktestRow& row : rows) {
    const auto cell = [&](double seconds) { return row.jobs == 0 ? kNoFigure : in_words(Seconds(seconds)); };
    table.rows.push_back({row.name, count(row.jobs), cell(row.wait_s), cell(row.observed_wait_s),
                          percent(row.utilization), percent(row.observed_utilization)});
  }
  return table;
}

}  // namespace rackcast
