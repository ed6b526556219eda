#include "simcore/reports/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/evaluate_plan.hpp"

namespace rackcast {
namespace {

struct Figure {
  const char* key;
  const char* topics;  ///< of the assumptions that it rests on; "bill" and "instances" are its prices
  const char* method;
};

const std::vector<Figure>& figures() {
  static const std::vector<Figure> all{
      {"purchase", "bill hardware",
       "The sum of the bill of materials, without tax. A price with a range counts at its middle."},
      {"owning", "bill money site power",
       "The purchase, with energy from the replay, space, support, staff and any work sent to the cloud, year by "
       "year."},
      {"renting", "instances cloud speed",
       "The same jobs, each on the cheapest instance at that GPU's speed, with the cheapest mix of on-demand, spot and "
       "commitments, and with storage, egress and staff."},
      {"break-even", "bill instances money site cloud",
       "Where owning and renting cost the same, taking the costs of jobs to grow in step with load."},
      {"waits", "queue speed",
       "From a replay of every job through the scheduler, with its run time scaled to this hardware by its class. "
       "Drains and holds are not in a log, so real waits are longer unless an availability is set."},
      {"speed", "speed hardware",
       "Each job's recorded run time, scaled from the recorded hardware to this one by its class, with its traffic on "
       "this network and its reading from this storage. Services come from the inference model."},
      {"power", "power site hardware",
       "Nameplate adds up the ratings. In the replay a node draws a share of its own, which rises with its busy GPUs. "
       "Energy includes the PUE."}};
  return all;
}

/// Estimates first, since those are what to check.
std::string count_kinds(const std::vector<Assumption>& inputs) {
  std::vector<std::string> parts;
  for (const auto& [grades, words] : {std::pair{" estimate ", "estimated"},
                                      {" measured ", "measured here"},
                                      {" plan ", "quoted or given by you"},
                                      {" fitted ", "fitted to published runs"},
                                      {" A B ", "from datasheets and price lists"},
                                      {" C ", "second-hand"}}) {
    const std::string_view among = grades;
    const auto count = std::ranges::count_if(
        inputs, [&](const Assumption& input) { return contains(among, ' ' + input.provenance.grade + ' '); });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, words));
  }
  return fmt::format("Beside what the plan states, it rests on {}: {}.", counted(inputs.size(), "input"),
                     listed(parts, "and"));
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
  std::vector<std::string> keys(figures().size());
  std::ranges::transform(figures(), keys.begin(), &Figure::key);
  return keys;
}

Explanation explain(const Comparison& comparison, std::size_t candidate, const std::string& figure) {
  const auto found = std::ranges::find(figures(), figure, &Figure::key);
  if (found == figures().end()) throw InputError(unknown("figure", figure, figure_keys()));
  const auto rests_on = [&](const std::string& topic) { return !topic.empty() && contains(found->topics, topic); };
  const CandidateResult& result = comparison.candidates.at(candidate);
  std::vector<Assumption> inputs;
  for (const BillLine& line : result.bill_of_materials) {
    if (rests_on("bill"))
      inputs.push_back(
          {line.item, fmt::format("{} {}", comparison.currency, grouped(line.amount.amount())), line.provenance});
  }
  for (const InstanceUse& use : comparison.cloud_instances) {
    if (rests_on("instances"))
      inputs.push_back(
          {use.instance, fmt::format("{} {} an hour", comparison.currency, grouped(use.per_hour, 2)), use.provenance});
  }
  for (const auto* list : {&result.assumptions, &comparison.assumptions})
    std::ranges::copy_if(*list, std::back_inserter(inputs),
                         [&](const Assumption& input) { return rests_on(input.topic); });
  Explanation explanation{
      found->method, count_kinds(inputs), {result.name, {"Input", "Value", "Kind", "As of", "Source"}, "l"}};
  for (const auto& [name, value, provenance, topic] : inputs)
    explanation.inputs.rows.push_back({name, value, kind_of(provenance), provenance.as_of, provenance.source});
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
                   {"Purchase (" + plan.currency.value_or(kDefaultCurrency) + ")"},
                   {"Limits broken"}},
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
