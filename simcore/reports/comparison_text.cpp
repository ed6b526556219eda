#include "simcore/reports/comparison_text.hpp"

#include <fmt/core.h>

#include "hardware_db/cluster/cluster_text.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/calibration_effect.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/evaluation.hpp"
#include "simcore/reports/sentences.hpp"

namespace rackcast {
namespace comparison_sentences {
namespace {

using F = const Finding&;

std::string message(F f) { return f.word("message"); }
std::string share(F f) { return percent(f.number("share")); }
std::string quoted(F f, const char* name) { return in_quotes(f.word(name)); }
std::string terabytes(F f, const char* name) { return grouped(f.number(name), 1) + " TB"; }
std::string count_of(F f, const char* name, const char* noun) {
  return counted(static_cast<std::size_t>(f.number(name)), noun);
}

std::string unused_profile(F f, const char* reason) {
  return fmt::format("A profile measures {}, which {}, so those values are not used.", listed(f.words("ids"), "and"),
                     reason);
}

std::string over_budget(F f) {
  const Money due(f.number("due"));
  return fmt::format("The capital cost of {}{} is {} over the budget.", in_words(due, f.word("currency")),
                     f.number("tax_rate") > 0 ? " with tax" : "",
                     in_words(due - Money(f.number("budget")), f.word("currency")));
}

const std::vector<Sentence>& all() {
  static const std::vector<Sentence> sentences{
      // The purchase.
      {code::kRoomPower, describe_cluster_finding},
      {code::kRackCount, describe_cluster_finding},
      {code::kRackPower, describe_cluster_finding},
      {code::kRackWeight, describe_cluster_finding},
      {code::kRackHeight, describe_cluster_finding},
      {code::kLiquidCooling, describe_cluster_finding},
      {code::kTooManyNics, describe_cluster_finding},
      {code::kOverBudget, over_budget},
      {code::kStalePurchase,
       [](F f) {
         return share(f) + " of the capital cost is based on prices that are undated or over a year old. Get a quote.";
       }},

      // The replay on a candidate.
      {code::kServiceHoldsGpus,
       [](F f) {
         return fmt::format("The service {} holds {}, which jobs cannot use.", quoted(f, "service"),
                            count_of(f, "gpus", "GPU"));
       }},
      {code::kServiceUnserved,
       [](F f) {
         return fmt::format("No arrangement of its GPUs serves {} within the latency targets.", quoted(f, "service"));
       }},
      {code::kUnrunnableJobs,
       [](F f) { return fmt::format("{} cannot run: each {}.", count_of(f, "jobs", "job"), f.word("reason")); }},
      {code::kPartialFigures,
       [](F) -> std::string { return "Queue waits, energy and the cloud cost cover only the jobs that ran."; }},
      {code::kOverloaded,
       [](F) -> std::string {
         return "Demand exceeds capacity, so the queue grows without limit and the waits reflect only the length of "
                "the trace. The TCO includes the cloud cost of the excess work.";
       }},
      {code::kOverloadedLater,
       [](F f) {
         return fmt::format("In year {}, demand exceeds capacity. The TCO includes the cloud cost of the excess work.",
                            f.number("year"));
       }},
      {code::kStorageLoss, [](F f) { return share(f) + " of busy GPU time goes to waiting for storage."; }},
      {code::kNetworkLoss, [](F f) { return share(f) + " of busy GPU time goes to waiting for the network."; }},
      {code::kFailureLoss, [](F f) { return share(f) + " of busy GPU time goes to failures."; }},
      {code::kStorageTooSmall,
       [](F f) {
         return fmt::format(
             "Datasets ({}) and checkpoints ({}) outgrow the {} of \"{}\". Add capacity, or correct the job classes.",
             terabytes(f, "datasets_tb"), terabytes(f, "checkpoints_tb"), terabytes(f, "capacity_tb"), f.word("tier"));
       }},

      // The files that a plan reads.
      {code::kTraceFileWarning, message},
      {code::kSlurmFileWarning, message},
      {code::kProfileFileWarning, message},
      {code::kModelFileWarning, [](F f) { return f.word("service") + ": " + message(f); }},
      {code::kUnclassified, message},

      // The demand.
      {code::kRecordedGpuAssumed,
       [](F f) {
         return fmt::format(
             "The plan does not say which GPU the trace was recorded on, so {} is assumed. Every run "
             "time depends on it: set workload.recorded_on.gpu.",
             f.word("gpu"));
       }},
      {code::kUnknownJobClass,
       [](F f) {
         std::vector<std::string> names = f.words("examples");
         for (std::string& name : names) name = in_quotes(name);
         return fmt::format("The job class of {} is unknown (such as {}), so {} is used instead.",
                            count_of(f, "jobs", "job"), listed(names, "and"), f.word("fallback"));
       }},
      {code::kCpuOnlyJobs,
       [](F f) {
         return fmt::format(
             "The trace has {} without GPUs. Such jobs take cores on the GPU nodes, at their recorded "
             "speed. If they will run elsewhere, set workload.gpu_jobs_only.",
             count_of(f, "jobs", "job"));
       }},
      {code::kSimultaneousSubmits,
       [](F) -> std::string {
         return "All jobs were submitted at once, so the longest run time is used as the span of the trace.";
       }},
      {code::kShortTrace,
       [](F f) {
         return fmt::format(
             "The trace spans only {}, and its demand is scaled to whole years as if that period were "
             "typical. Use at least 90 days.",
             in_words(Seconds(f.number("span_s"))));
       }},
      {code::kAnonymisedAccounts,
       [](F) -> std::string {
         return "Anonymised names match none of the scheduler's accounts, so their shares and caps do not apply.";
       }},

      // Calibration.
      {code::kProfileUnusedByCandidates, [](F f) { return unused_profile(f, "no candidate has"); }},
      {code::kProfileUnusedByTrace, [](F f) { return unused_profile(f, "the trace was not recorded on"); }},
      {code::kTraceNotCalibrated,
       [](F f) {
         return fmt::format(
             "The trace was also recorded on {}, but that cluster is assumed to run at catalogue speed. "
             "If the profile was measured there, also name it in workload.recorded_on.profile.",
             f.word("gpu"));
       }},

      // Prices and settings.
      {code::kKeptPricesDiffer,
       [](F f) {
         return fmt::format(
             "The plan keeps the prices of {}, and the catalogue now differs in {}. To use the current "
             "prices, refresh them on the Catalogue page, or run: rackcast catalog refresh PLAN",
             printable(f.word("date")), count_of(f, "values", "value"));
       }},
      {code::kStalePrices,
       [](F f) { return "These prices are undated or over a year old: " + listed(f.words("items"), "and") + '.'; }},
      {code::kUnknownBurstAccount,
       [](F f) {
         return fmt::format("{} allows cloud bursting for the account {}, but no job has that account.",
                            quoted(f, "candidate"), quoted(f, "account"));
       }},
      {code::kFillAfterHorizon,
       [](F f) {
         return fmt::format("{} fills its empty GPU slots in year {}, which is after the plan's last year.",
                            quoted(f, "candidate"), f.number("year"));
       }},

      // The cloud.
      {code::kProviderNotPriced, [](F f) { return f.word("provider") + " is not priced: " + message(f); }},
      {code::kUnusedCloudGpus,
       [](F f) {
         return fmt::format(
             "At {}, {} of the rent pays for unused GPUs, because each job rents whole instances. "
             "Packing jobs onto shared instances would cost less.",
             f.word("provider"), share(f));
       }},
      {code::kLargeStorageRent, [](F f) {
         return fmt::format(
             "The cloud cost includes as much storage as each candidate has, but the job classes imply "
             "{} of data. If you would rent less, set cloud.storage_tb.",
             terabytes(f, "data_tb"));
       }}};
  return sentences;
}

}  // namespace
}  // namespace comparison_sentences

std::string describe_comparison_finding(const Finding& finding) {
  return describe(finding, comparison_sentences::all());
}

void narrate(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    if (finding.text.empty()) finding.text = describe_comparison_finding(finding);
  }
}

void narrate(Purchase& purchase) {
  narrate(purchase.findings);
  purchase.violations = texts_of(purchase.findings, Severity::kViolation);
}

void narrate(CandidateResult& candidate) {
  narrate(candidate.findings);
  candidate.violations = texts_of(candidate.findings, Severity::kViolation);
  candidate.warnings = texts_of(candidate.findings, Severity::kWarning);
}

void narrate(Comparison& comparison) {
  for (CandidateResult& candidate : comparison.candidates) narrate(candidate);
  narrate(comparison.findings);
  comparison.warnings = texts_of(comparison.findings, Severity::kWarning);
  comparison.recommendation = recommendation_of(comparison).sentences();
}

}  // namespace rackcast
