#include "simcore/reports/studies/sweep_format.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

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
          "error"};
}

std::vector<std::string> sweep_row(const CandidateResult& c) {
  if (c.error) {
    std::vector<std::string> cells(sweep_columns().size());
    cells.front() = c.name;
    cells.back() = *c.error;
    return cells;
  }
  const auto fixed = [](double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); };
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
          c.overloaded ? "yes" : "no",
          std::to_string(c.jobs_unrunnable),
          fixed(c.capacity_reference_gpu_hours, 0),
          fixed(c.max_it_kw, 2),
          fixed(c.break_even_utilization, 4),
          fmt::to_string(fmt::join(c.violations, " ")),
          ""};
}

}  // namespace

SweepFormat headline_sweep_format() {
  return {sweep_columns(), [](Comparison comparison) {
            for (CandidateResult& candidate : comparison.candidates) narrate(candidate);
            std::vector<std::vector<std::string>> rows(comparison.candidates.size());
            std::ranges::transform(comparison.candidates, rows.begin(), sweep_row);
            return rows;
          }};
}

}  // namespace rackcast
