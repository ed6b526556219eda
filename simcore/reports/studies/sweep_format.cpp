#include "simcore/reports/studies/sweep_format.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "simcore/planning/results/worst_year.hpp"
#include "simcore/reports/comparison_text.hpp"

namespace rackcast {
namespace {

std::vector<std::string> sweep_columns() {
  return {"candidate",
          "rank",
          "gpus",
          "capex",
          "tco",
          "cloud_cost",
          "wait_mean_s",
          "wait_p95_s",
          "utilization",
          "offered_load",
          "overloaded",
          "jobs_unrunnable",
          "capacity_reference_gpu_hours",
          "max_it_kw",
          "break_even_utilization",
          "violations",
          "error",
          "baseline",
          "feasible",
          "worst_year",
          "worst_overloaded",
          "worst_wait_mean_s",
          "worst_wait_p95_s",
          "purchase_cost",
          "running_cost",
          "cloud_spend",
          "rent_cost"};
}

std::vector<std::string> sweep_row(const CandidateResult& c, bool is_baseline, const std::optional<RentResult>& rent) {
  const auto yes_no = [](bool holds) { return holds ? "yes" : "no"; };
  if (c.error) {
    const std::map<std::string, std::string> known{
        {"candidate", c.name}, {"error", *c.error}, {"baseline", yes_no(is_baseline)}};
    std::vector<std::string> cells = sweep_columns();
    for (std::string& cell : cells) cell = known.contains(cell) ? known.at(cell) : "";
    return cells;
  }
  const auto fixed = [](double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); };
  const WorstYear worst = worst_year_of(c);
  return {c.name,
          c.rank ? std::to_string(*c.rank) : "",
          std::to_string(c.gpus),
          fixed(c.capex.amount(), 2),
          fixed(c.tco.amount(), 2),
          fixed(c.cloud_cost.amount(), 2),
          c.wait_s ? fixed(c.wait_s->mean, 1) : "",
          c.wait_s ? fixed(c.wait_s->p95, 1) : "",
          fixed(c.utilization, 4),
          fixed(c.offered_load, 4),
          yes_no(c.overloaded),
          std::to_string(c.jobs_unrunnable),
          fixed(c.capacity_reference_gpu_hours, 0),
          fixed(c.max_it_kw, 2),
          fixed(c.break_even_utilization, 4),
          fmt::to_string(fmt::join(c.violations, " ")),
          "",
          yes_no(is_baseline),
          yes_no(is_feasible(c)),
          std::to_string(worst.year),
          yes_no(worst.overloaded),
          worst.wait_s ? fixed(worst.wait_s->mean, 1) : "",
          worst.wait_s ? fixed(worst.wait_s->p95, 1) : "",
          fixed(c.purchase_cost.amount(), 2),
          fixed(c.running_cost.amount(), 2),
          fixed(c.cloud_spend.amount(), 2),
          rent ? fixed(rent->cost.amount(), 2) : ""};
}

}  // namespace

SweepFormat headline_sweep_format() {
  return {sweep_columns(), [](Comparison comparison) {
            std::vector<std::vector<std::string>> rows;
            const auto add = [&](CandidateResult& candidate, bool is_baseline) {
              narrate(candidate);
              rows.push_back(sweep_row(candidate, is_baseline, comparison.rent));
            };
            for (CandidateResult& candidate : comparison.candidates) add(candidate, false);
            if (comparison.baseline) add(*comparison.baseline, true);
            return rows;
          }};
}

}  // namespace rackcast
