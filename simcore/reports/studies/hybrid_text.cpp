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

std::string hybrid_nodes(const Finding& finding) {
  return fmt::format("{} of {}", counted(static_cast<std::size_t>(finding.number("nodes")), "node"),
                     finding.word("node"));
}

std::string hybrid_outcome(const Finding& finding) {
  return fmt::format(
      "Then {} of the work runs in the cloud, and 95% of jobs start within {} in the worst year (year {}).",
      percent(finding.number("cloud_share")), in_words(Seconds(finding.number("worst_wait_p95_s"))),
      finding.number("worst_year"));
}

std::string own_nodes_text(const Finding& finding) {
  return fmt::format("It is cheapest to {} {}, with a TCO of {}. {}", finding.number("has_estate") > 0 ? "add" : "own",
                     hybrid_nodes(finding), hybrid_tco(finding), hybrid_outcome(finding));
}

std::string mostly_rented_text(const Finding& finding) {
  return fmt::format("It is cheapest to rent most of the work, and to {} only {}, with a TCO of {}. {}",
                     finding.number("has_estate") > 0 ? "add" : "own", hybrid_nodes(finding), hybrid_tco(finding),
                     hybrid_outcome(finding));
}

std::string keep_estate_text(const Finding& finding) {
  return fmt::format(
      "It is cheapest to buy nothing, and to rent what the existing estate cannot start in time, with a TCO of {}. {}",
      hybrid_tco(finding), hybrid_outcome(finding));
}

/// Returns the first violation of a point, or else in a few words why it cannot be chosen.
std::string obstacle_of(CandidateResult& candidate) {
  narrate(candidate);
  return candidate.violations.empty() ? disqualification(candidate) : candidate.violations.front();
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
    Sentence{code::hybrid::kMostlyRented, mostly_rented_text},
    Sentence{code::hybrid::kKeepEstate, keep_estate_text},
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
  if (auto& baseline = study.comparison.baseline) curve.points.at(0).obstacle = obstacle_of(*baseline);
  for (std::size_t index = 0; index < study.comparison.candidates.size(); ++index)
    curve.points.at(index + 1).obstacle = obstacle_of(study.comparison.candidates[index]);
  return std::move(curve);
}

}  // namespace rackcast
