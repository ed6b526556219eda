#include "simcore/reports/studies/hybrid_text.hpp"

#include <fmt/core.h>
#include <array>
#include "hardware_db/support/text.hpp"
#include "simcore/planning/studies/study_codes.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "simcore/reports/sentences.hpp"

namespace rackcast {
namespace {

std::string hybrid_tco(const Finding& finding) {
  return in_words(Money(finding.number("tco")), finding.word("currency"));
}

std::string own_nodes_text(const Finding& finding) {
  return fmt::format(
      "It is cheapest to own {} of {}, with a TCO of {}. Then {} of jobs run in the cloud, and 95% start within {}.",
      counted(static_cast<std::size_t>(finding.number("nodes")), "node"), finding.word("node"), hybrid_tco(finding),
      percent(finding.number("burst_share")), in_words(Seconds(finding.number("wait_p95_s"))));
}

constexpr std::array kHybridSentences{
    Sentence{code::hybrid::kNothingFeasible,
             [](const Finding&) -> std::string {
               return "No number of these nodes runs all the work within the plan's limits.";
             }},
    Sentence{code::hybrid::kRentEverything,
             [](const Finding& f) {
               return fmt::format("It is cheapest to own nothing and rent it all, for {}.", hybrid_tco(f));
             }},
    Sentence{code::hybrid::kOwnNodes, own_nodes_text},
    Sentence{code::hybrid::kBurstRuleAssumed,
             [](const Finding&) -> std::string {
               return "Every option uses cloud bursting to keep queue waits short. The candidate itself has no burst "
                      "rule, and may cost less by letting jobs wait.";
             }},
    Sentence{code::hybrid::kLargestIsCheapest, [](const Finding&) -> std::string {
               return "That is the largest number of nodes that was tried. Give the candidate more nodes to extend the "
                      "curve.";
             }}};

}  // namespace

HybridCurve narrated_curve(HybridStudy study) {
  HybridCurve& curve = study.curve;
  write_texts(curve.findings, kHybridSentences);
  for (const Finding& finding : curve.findings) curve.summary.push_back(finding.text);

  narrate(study.comparison.findings);
  curve.warnings = texts_of(study.comparison.findings, Severity::kWarning);
  curve.findings.insert(curve.findings.end(), study.comparison.findings.begin(), study.comparison.findings.end());

  if (!study.rent_is_priced) curve.points.at(0).obstacle = "not priced";
  for (std::size_t index = 0; index < study.comparison.candidates.size(); ++index) {
    CandidateResult& candidate = study.comparison.candidates[index];
    narrate(candidate);
    curve.points.at(index + 1).obstacle =
        candidate.violations.empty() ? disqualification(candidate) : candidate.violations.front();
  }
  return std::move(curve);
}

}  // namespace rackcast
