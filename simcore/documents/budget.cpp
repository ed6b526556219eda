// The budget justification: its outline, its opening statement and its methods.
#include <fmt/core.h>

#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "simcore/documents/budget_sections.hpp"
#include "simcore/documents/document_writers.hpp"
#include "simcore/reports/procurement_text.hpp"

namespace rackcast::doc {
namespace {

std::string describe_nodes(const Candidate& candidate) {
  std::vector<std::string> groups;
  groups.reserve(candidate.cluster.nodes.size());
  for (const NodeGroupSpec& group : candidate.cluster.nodes)
    groups.push_back(fmt::format("{} with {} {} {}{}{}", counted(static_cast<std::size_t>(group.count), "node"),
                                 group.gpus_per_node, group.gpu, group.gpus_per_node == 1 ? "GPU" : "GPUs",
                                 group.count > 1 ? " each" : "", group.owned ? " (already owned)" : ""));
  return listed(groups, "and");
}

void add_methods(Document& document, const Dossier& dossier) {
  const Comparison& comparison = dossier.comparison;
  document.heading("Methods");
  std::string methods = fmt::format(
      "We replayed each job on a model of the system with Rackcast {}, which uses SimGrid. Run times were scaled from "
      "{} by job class, allowing for traffic on the proposed network and for reading from the proposed storage. Jobs "
      "were scheduled with the policy \"{}\", and energy use was calculated from the replay at a PUE of {}. Costs are "
      "undiscounted and assume {} inflation. Estimates make up {} of the total.",
      version(), comparison.reference_gpu, comparison.policy, comparison.pue, percent(dossier.plan.finance.inflation),
      percent(dossier.result().tco_estimated_share));
  for (const std::string& sentence : backtest_verdict(dossier)) methods += ' ' + sentence;
  document.say(methods);
  if (const auto& uncertainty = comparison.uncertainty) {
    const Band& cost = uncertainty->candidates.at(dossier.chosen).tco;
    document.say(
        fmt::format("Over {} Monte Carlo samples of jobs, speeds, prices and growth, the total cost lies between {} "
                    "(P10) and {} (P90).",
                    uncertainty->draws, dossier.in_words(Money(cost.p10)), dossier.in_words(Money(cost.p90))));
  }
}

}  // namespace

Document budget(const Dossier& dossier, const Catalog& catalog) {
  const Plan& plan = dossier.plan;
  const CandidateResult& chosen = dossier.result();
  Funding funding{load_funder(plan.grant.funder, catalog)};
  funding.grant = evaluate_grant(plan, funding.funder, chosen, catalog);
  narrate(funding.grant);

  Document document{"Budget justification for a GPU cluster", plan.name, {}, funding.grant.conflicts};
  document.heading("Request");
  document.say(
      fmt::format("We request {} {} towards a system of {}. It costs {} to buy, and {} to buy and run for {} years.",
                  dossier.comparison.currency, grouped(funding.grant.request.amount()),
                  describe_nodes(dossier.candidate()), dossier.in_words(chosen.capex * (1 + plan.finance.tax_rate)),
                  dossier.in_words(chosen.tco), dossier.comparison.years),
      Paragraph::Style::kLead);
  add_request_table(document, dossier, funding);
  document.heading("Scientific case");
  document.gap("the research that the system will make possible, and why existing resources cannot support it.");
  add_evidence_of_need(document, dossier);
  add_size_justification(document, dossier);
  add_cloud_comparison(document, dossier);
  document.heading("Itemised cost");
  add_bill(document, dossier);
  document.add(cash_flow(dossier));
  add_payer_table(document, dossier, funding);
  add_operation(document, dossier, funding);
  add_recharge_rate(document, dossier, funding);
  add_methods(document, dossier);
  return document;
}

}  // namespace rackcast::doc
