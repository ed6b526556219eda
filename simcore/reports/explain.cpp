#include "simcore/reports/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/evaluate_plan.hpp"
#include "simcore/reports/table_parts.hpp"

namespace rackcast {
namespace {

/// Counts the inputs by the grade of their source. Estimates come first, because those are the ones to check.
std::string summarise_sources(const std::vector<Assumption>& inputs) {
  static const std::vector<std::pair<std::vector<std::string>, const char*>> groups{
      {{"estimate"}, "estimated"},
      {{"measured"}, "measured on your hardware"},
      {{"plan"}, "quoted or given by you"},
      {{"fitted"}, "fitted to published runs"},
      {{"A", "B"}, "from datasheets and price lists"},
      {{"C"}, "from third-party sources"}};
  std::vector<std::string> parts;
  for (const auto& [grades, words] : groups) {
    std::ptrdiff_t count = 0;
    for (const Assumption& input : inputs) count += std::ranges::count(grades, input.provenance.grade);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, words));
  }
  return fmt::format("Besides what the plan states, the figure depends on {}: {}.", counted(inputs.size(), "input"),
                     listed(parts, "and"));
}

/// Returns the method with that key, or the method of the figure with that key. Returns null if there is neither.
const FigureMethod* find_method(const std::string& key) {
  const auto method = std::ranges::find(figure_methods(), key, &FigureMethod::key);
  if (method != figure_methods().end()) return *method;
  const ResultFigure* figure = find_figure(key);
  return figure == nullptr ? nullptr : figure->method;
}

std::vector<Assumption> inputs_of(const FigureMethod& method, const Comparison& comparison,
                                  const CandidateResult& result) {
  std::vector<Assumption> inputs;
  if (method.uses_bill) {
    const auto money = [&](Money amount) { return comparison.currency + ' ' + grouped(amount.amount()); };
    for (const BillLine& line : result.bill_of_materials) {
      const std::string quantity = line.quantity == 1 ? "" : fmt::format(" for {:.6g}", line.quantity);
      inputs.push_back({line.item, money(line.amount) + quantity, line.provenance});
    }
  }
  if (method.uses_instances) {
    for (const InstanceUse& use : comparison.cloud_instances)
      inputs.push_back(
          {use.instance, fmt::format("{} {} per hour", comparison.currency, grouped(use.per_hour, 2)), use.provenance});
  }
  for (const auto* list : {&result.assumptions, &comparison.assumptions})
    std::ranges::copy_if(*list, std::back_inserter(inputs),
                         [&](const Assumption& input) { return std::ranges::count(method.topics, input.topic) > 0; });
  return inputs;
}

std::vector<std::string> describe_design(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  const Purchase purchase = evaluate_purchase(plan, candidate, catalog);
  const Cluster& cluster = purchase.cluster;
  const std::size_t violations = count_violations(purchase.findings);
  std::string gpus;
  for (const NodeGroup& group : cluster.groups)
    gpus += fmt::format("{}{} {}", gpus.empty() ? "" : " + ", group.gpus(), group.gpu->id);
  return {gpus,
          cluster.nodes() > 1 ? cluster.fabric->name : "none",
          fmt::format("{} / {}", cluster.nodes(), count_racks(purchase.racks)),
          grouped(purchase.nameplate / kKilowatt, 1),
          grouped(std::round(total(purchase.bill).amount())),
          violations == 0 ? "none" : std::to_string(violations)};
}

}  // namespace

std::vector<std::string> figure_keys() {
  std::vector<std::string> keys(figure_methods().size());
  std::ranges::transform(figure_methods(), keys.begin(), &FigureMethod::key);
  return keys;
}

bool is_explainable(const std::string& figure) { return find_method(figure) != nullptr; }

Explanation explain(const Comparison& comparison, std::size_t candidate, const std::string& figure) {
  const FigureMethod* method = find_method(figure);
  if (method == nullptr) throw InputError(unknown("figure", figure, figure_keys()));
  const CandidateResult& result = comparison.candidates.at(candidate);
  const std::vector<Assumption> inputs = inputs_of(*method, comparison, result);
  Explanation explanation{method->description,
                          summarise_sources(inputs),
                          {result.name, table_parts::with_source_columns({"Input", "Value"}), "l"}};
  if (const ResultFigure* defined = find_figure(figure); defined != nullptr)
    explanation.method = fmt::format("{}: {} {}", defined->key, defined->help, method->description);
  for (const Assumption& input : inputs)
    table_parts::add_sourced(explanation.inputs, {input.name, input.value}, input.provenance);
  return explanation;
}

TextTable design_table(const Plan& plan, const Catalog& catalog) {
  TextTable table{"Candidates",
                  {""},
                  "lr",
                  {{"GPUs"},
                   {"Fabric"},
                   {"Nodes / racks"},
                   {"Nameplate power (kW)"},
                   {"Purchase (capital cost, " + plan.currency.value_or(kDefaultCurrency) + ")"},
                   {"Limits exceeded"}},
                  plan.candidates.size()};
  for (const Candidate& candidate : plan.candidates) {
    table.header.push_back(candidate.name);
    std::vector<std::string> cells(table.rows.size(), "-");
    try {
      cells = describe_design(plan, candidate, catalog);
    } catch (const InputError&) {
      cells.front() = "cannot be built";
    }
    for (std::size_t row = 0; row < cells.size(); ++row) table.rows[row].push_back(cells[row]);
  }
  return table;
}

}  // namespace rackcast
