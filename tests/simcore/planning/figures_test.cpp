#include "simcore/planning/results/figures.hpp"

#include <nlohmann/json.hpp>

#include "hardware_db/support/files.hpp"
#include "simcore/reports/explain.hpp"
#include "simcore/reports/money_report.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

std::vector<std::string> first_candidate_keys(const std::string& result) {
  const auto parsed = nlohmann::ordered_json::parse(result);
  std::vector<std::string> keys;
  for (const auto& [key, value] : parsed.at("candidates").at(0).items()) keys.push_back(key);
  return keys;
}

std::vector<std::string> totals_of(const TextTable& table) {
  std::vector<std::string> labels;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (table.role_of(row) == RowRole::kTotal) labels.push_back(table.rows[row].front());
  }
  return labels;
}

std::string cell_of(const TextTable& table, const std::string& label) {
  const auto row = std::ranges::find(table.rows, label, [](const auto& cells) { return cells.front(); });
  return row == table.rows.end() ? "no such row" : row->at(1);
}

}  // namespace

TEST_CASE("a released result keeps its keys in their order, and gains cost kinds and findings") {
  auto saved = nlohmann::ordered_json::parse(read_file(sample("result-1.json")));
  saved["candidates"][0]["violations"] = {"It is too heavy."};
  const Comparison result = from_json_text<Comparison>(saved.dump());
  const std::vector<std::string> released = first_candidate_keys(saved.dump());
  std::vector<std::string> written = first_candidate_keys(to_json_text(result));
  CHECK(std::ranges::count(written, "findings") == 1);
  written.resize(released.size());
  CHECK(written == released);

  const CandidateResult& candidate = result.candidates.at(0);
  CHECK(candidate.cost_items.at(0).kind == CostKind::kServers);
  CHECK(std::ranges::count(candidate.cloud_items, CostKind::kOther, &CostItem::kind) == 0);
  CHECK(candidate.findings.at(0).text == "It is too heavy.");
  CHECK_FALSE(is_feasible(candidate));
}

TEST_CASE("each kind of cost has its own key and name, which the manual lists") {
  const std::string manual = read_file(sample("../../docs/results.md"));
  for (int index = 1; index <= static_cast<int>(CostKind::kEgress); ++index) {
    const auto kind = static_cast<CostKind>(index);
    CAPTURE(cost_key(kind));
    CHECK(cost_kind_keyed(cost_key(kind)) == kind);
    CHECK(CostItem{cost_name(kind)}.kind == kind);
    CHECK(manual.find(fmt::format("`{}`", cost_key(kind))) != std::string::npos);
  }
  const std::vector<CostItem> items{{"Strom", Money(7), {}, CostKind::kEnergy},
                                    {"Energy", Money(9), {}, CostKind::kOther}};
  CHECK(amount_of(items, CostKind::kEnergy) == Money(7));
  CHECK(amount_of(items, CostKind::kTax) == Money{});
}

TEST_CASE("tables format each figure by its unit, and hide a row that says nothing") {
  Comparison comparison{.currency = "CHF", .years = 1, .pue = 1.25, .candidates = std::vector<CandidateResult>(1)};
  CandidateResult& only = comparison.candidates.front();
  only.tco = Money(1'234'567.6);
  only.offered_load = 0.43;
  only.overloaded = true;
  only.break_even_utilization = 1.2;
  only.energy_kwh = 2500;
  only.peak_it_kw = 10;
  only.payback_months = 13.2;
  const TextTable summary = comparison_table(comparison);
  CHECK(cell_of(summary, "TCO over 1 year (CHF)") == "1,234,568");
  CHECK(cell_of(summary, "Offered load in year 1") == "43%");
  CHECK(cell_of(summary, "Mean queue wait in year 1") == "unbounded");
  CHECK(cell_of(summary, "Break-even utilisation") == "never");
  CHECK(cell_of(summary, "Jobs that cannot run in year 1") == "no such row");
  CHECK(cell_of(facility_table(comparison), "Energy at a PUE of 1.25 (MWh)") == "2.5");
  CHECK(cell_of(facility_table(comparison), "Peak heat output (BTU/h)") == "34,121");
  CHECK(cell_of(own_or_rent_table(comparison), "Payback period (months)") == "14");
  CHECK(cell_of(own_or_rent_table(comparison), "Cost per used GPU-hour") == "-");
  only.jobs_unrunnable = 3;
  CHECK(cell_of(comparison_table(comparison), "Jobs that cannot run in year 1") == "3");
}

TEST_CASE("every calculated figure can be explained by its key, and every row has a value") {
  const Comparison comparison = from_json_text<Comparison>(read_file(sample("result-1.json")));
  for (const ResultFigure& figure : result_figures()) {
    CAPTURE(figure.key);
    for (const FigureRow& row : figure.rows) CHECK((row.value != nullptr || figure.member.value != nullptr));
    if (figure.method == nullptr) {
      CHECK_FALSE(is_explainable(figure.key));
    } else {
      CHECK_THAT(explain(comparison, 0, figure.key).method, Contains(figure.help));
    }
  }
  CHECK(explain(comparison, 0, "capex").inputs.rows == explain(comparison, 0, "purchase").inputs.rows);
}

TEST_CASE("an account, candidate or service named like a total is an ordinary row") {
  const std::string name = GENERATE("Total", "TotalEnergies");
  Plan plan = plan_for("mcmc", {cluster(name)});
  plan.services = {{.name = name, .model = "llama-3-8b"}};
  const Comparison comparison = compared(plan, trace_of("submit,runtime,gpus,account\n0,60,1," + name + "\n"));
  const TextTable accounts = wait_by_account_table(comparison);
  CHECK(accounts.rows.at(0).front() == name);
  for (const TextTable& table : {accounts, usage_tables(comparison.workload, 5).front(),
                                 service_tables(comparison).at(0), assumptions_table(comparison)})
    CHECK(totals_of(table).empty());

  const std::vector<std::string> totals{"Total cost of owning", "Total cost of renting"};
  CHECK(totals_of(cost_table(comparison)) == totals);
  CHECK(totals_of(cash_flow_table(comparison.candidates[0], "USD")) == totals);
  CHECK(totals_of(bill_table(comparison.candidates[0], "USD")) == std::vector<std::string>{"Total"});
}

}  // namespace rackcast::test
