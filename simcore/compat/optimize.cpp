#include "simcore/compat/optimize.hpp"

#include "simcore/planning/studies/search/binding_limit.hpp"
#include "simcore/planning/studies/study_codes.hpp"
#include "simcore/reports/studies/search_text.hpp"

namespace rackcast {

Comparison optimize(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                    const Progress& progress) {
  Comparison result = search_designs(plan, trace, base, simulator, progress);
  narrate_search(result);
  return result;
}

Found describe_find(const Design& design, const Explorer& explorer, const Sketcher& sketcher, const Plan& plan) {
  Found found = find_binding_limit(design, explorer, sketcher, plan);
  narrate(found);
  return found;
}

void describe_search(const Plan& plan, const std::string& obstacle, Comparison& result) {
  std::vector<Finding> findings = omitted_search_limits(plan);
  for (Finding& finding : findings) finding.text = describe_search_finding(finding);
  if (!obstacle.empty())
    findings.push_back({.code = code::search::kJobUnrunnable, .text = "The reason is that " + obstacle + '.'});
  add_search_advice(findings, result);
}

}  // namespace rackcast
