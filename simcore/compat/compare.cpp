#include "simcore/compat/compare.hpp"

namespace rackcast {
namespace {

/// Returns a copy whose findings and cost kinds agree with the sentences and names, which the caller may have set.
Comparison with_facts_from_text(Comparison comparison) {
  for (CandidateResult& candidate : comparison.candidates) {
    candidate.findings = unclassified_findings(candidate.violations, Severity::kViolation);
    for (auto* items : {&candidate.cost_items, &candidate.cloud_items}) {
      for (CostItem& item : *items) {
        if (item.kind == CostKind::kOther) item.kind = cost_kind_named(item.name);
      }
    }
  }
  return comparison;
}

}  // namespace

Comparison compare(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                   const Progress& progress) {
  return compare(plan, trace, base, simulator, progress, {});
}

Comparison compare(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                   const Progress& progress, const YearListener& on_year) {
  Comparison result = evaluate_plan(plan, trace, base, simulator, progress, on_year);
  narrate(result);
  return result;
}

Comparison compare_once(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                        const Progress& progress) {
  Comparison result = evaluate_plan_once(plan, trace, base, simulator, progress);
  narrate(result);
  return result;
}

Purchase price_purchase(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  Purchase purchase = evaluate_purchase(plan, candidate, catalog);
  narrate(purchase);
  return purchase;
}

void recommend(Comparison& comparison) {
  Comparison facts = with_facts_from_text(comparison);
  rank_candidates(facts);
  for (std::size_t index = 0; index < facts.candidates.size(); ++index)
    comparison.candidates[index].rank = facts.candidates[index].rank;
  write_recommendation(facts, comparison);
}

std::vector<std::string> reservations(const Comparison& comparison) {
  return caveats(with_facts_from_text(comparison));
}

}  // namespace rackcast
