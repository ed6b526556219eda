#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/documents/writers.hpp"
#include "simcore/planning/comparison/pricing.hpp"

namespace rackcast::doc {

void add_bill(Document& document, const Dossier& dossier) {
  const CandidateResult& chosen = dossier.result();
  Sheet sheet{"Bill of materials, in " + dossier.comparison.currency + " without tax",
              "Bill of materials",
              {"Item", "Quantity", "Each", "Amount", "Price", "As of"},
              "lrrrl"};
  Money indicative;
  for (const BillLine& line : chosen.bill_of_materials) {
    const Provenance& source = line.provenance;
    const bool is_old = dossier.plan.as_of && is_stale(source, *dossier.plan.as_of);
    const bool needs_quote = source.is_estimate() || source.grade == "C" || is_old;
    const bool is_owned = line.amount == Money{} && line.owned_value > Money{};
    if (needs_quote) indicative += line.amount;
    const bool multiplies = line.unit_price * line.quantity == line.amount;
    sheet.rows.push_back({text(line.item), number(line.quantity, line.quantity == std::floor(line.quantity) ? 0 : 2),
                          money(line.unit_price), money(line.amount, multiplies ? "ROUND([0,-2]*[0,-1],2)" : ""),
                          text(is_owned            ? "owned"
                               : needs_quote       ? "indicative"
                               : source.is_users() ? "stated"
                                                   : "published"),
                          text(source.as_of)});
  }
  sheet.rows.push_back({text("Total"), {}, {}, money(chosen.capex, sum_above(sheet.rows.size()), "purchase"), {}, {}});
  document.add(sheet);
  if (indicative == Money{}) return;
  document.note(
      fmt::format("A quote is required for each indicative price, which is an estimate, second-hand or over a year "
                  "old. Those make up {} of the purchase.",
                  percent(indicative.amount() / chosen.capex.amount())));
}

Sheet cash_flow(const Dossier& dossier) {
  const CandidateResult& chosen = dossier.result();
  Sheet sheet{
      "Cost by category and year, in " + dossier.comparison.currency, "Cost by year", {"Category", "Start"}, "lr"};
  for (const YearResult& year : chosen.by_year) sheet.header.push_back(fmt::format("Year {}", year.year));
  sheet.header.emplace_back("All");
  const auto add = [&](const std::string& name, std::vector<Money> amounts, Money all, const std::string& formula) {
    amounts.resize(chosen.by_year.size() + 1);
    std::vector<Cell> row{text(name)};
    for (std::size_t year = 0; year < amounts.size(); ++year)
      row.push_back(money(amounts[year], formula, fmt::format("{} {}", name, year)));
    row.push_back(money(all, sum_to_the_left(amounts.size()), name + " all"));
    for (Cell& cell : row) cell.text = cell.number == 0 ? "–" : cell.text;
    sheet.rows.push_back(std::move(row));
  };
  for (const CostItem& item : chosen.cost_items) add(item.name, item.by_year, item.amount, "");
  add("Total", yearly_totals(chosen.cost_items), chosen.tco, sum_above(sheet.rows.size()));
  return sheet;
}

std::vector<std::string> backtest_verdict(const Dossier& dossier) {
  if (dossier.backtest && dossier.backtest->backtest) return dossier.backtest->backtest->verdict;
  const char* reason = dossier.plan.workload.generate                 ? "the jobs were generated"
                       : !dossier.comparison.workload.observed_wait_s ? "the log holds no start times"
                                                                      : "the plan does not describe today's machine";
  return {fmt::format(
      "The replay was not checked against recorded waits, since {}. Real waits are usually longer than replayed ones, "
      "because a log does not show drains, holds and reservations.",
      reason)};
}

std::string describe_workload(const Dossier& dossier) {
  const Audit& audit = dossier.comparison.workload;
  const WorkloadSpec& workload = dossier.plan.workload;
  std::string sentence = fmt::format(
      "{} {}{} over {}{}. They take {} GPU-hours on {}, and the largest needs {} at once.",
      workload.generate ? "The workload is generated from stated demand, and is no measurement. It has"
                        : "The accounting log holds",
      counted(audit.jobs, "job"), audit.users > 0 ? " of " + counted(audit.users, "user") : "",
      in_words(Seconds(audit.span_s)),
      audit.first_submit && audit.last_submit
          ? fmt::format(", from {} to {}", audit.first_submit->substr(0, 10), audit.last_submit->substr(0, 10))
          : "",
      grouped(audit.gpu_hours.value_or(0)), dossier.comparison.reference_gpu,
      counted(static_cast<std::size_t>(std::ceil(audit.largest_job)), "GPU"));
  if (workload.demand_factor != 1)
    sentence += fmt::format(" These figures are after scaling the demand by {}.", workload.demand_factor);
  if (workload.growth != 0)
    sentence += fmt::format(" Demand is assumed to {} by {} a year.", workload.growth > 0 ? "grow" : "fall",
                            percent(std::abs(workload.growth)));
  return sentence;
}

std::string p95_wait(const CandidateResult& candidate) {
  return candidate.overloaded ? "unbounded" : !candidate.wait_s ? "–" : in_words(Seconds(candidate.wait_s->p95));
}

}  // namespace rackcast::doc
