#include "simcore/reports/studies/replay_text.hpp"

#include <fmt/core.h>
#include <array>
#include <cmath>
#include "hardware_db/support/text.hpp"
#include "simcore/planning/backtest/replay_codes.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "simcore/reports/sentences.hpp"
#include "simcore/reports/studies/site_condition_text.hpp"

namespace rackcast {
namespace {

std::string unrequested_resource_text(const Finding& finding) {
  const std::string& resource = finding.word("resource");
  return fmt::format("No job in the trace requests {0}, so the replay sets no limit on {0}.",
                     resource == "gpus"   ? "GPUs"
                     : resource == "cpus" ? "cores"
                                          : "memory");
}

const char* replay_machine(const Finding& finding) {
  return finding.path == "existing" ? "The existing estate" : "slurm.conf";
}

std::string replay_job_count(const Finding& finding) {
  return counted(static_cast<std::size_t>(finding.number("jobs")), "job");
}

constexpr std::array kReplaySentences{
    Sentence{code::replay::kInputWarning, [](const Finding& f) { return f.word("message"); }},
    Sentence{code::kPreemptionAssumed, describe_site_condition},
    Sentence{code::kPreemptionNotReplayed, describe_site_condition},
    Sentence{code::kOutagesOutsideTrace, describe_site_condition},
    Sentence{code::replay::kResourceNotRequested, unrequested_resource_text},
    Sentence{code::replay::kWholeNodes,
             [](const Finding&) -> std::string {
               return "Neither cores nor GPUs are limited, so each job takes whole nodes.";
             }},
    Sentence{code::replay::kMixedNodeSplit,
             [](const Finding&) -> std::string {
               return "A node with several GPU types is replayed as one node per type, with its cores and memory "
                      "divided among them.";
             }},
    Sentence{code::replay::kUnknownGpuType,
             [](const Finding& f) {
               return fmt::format("{} has no GPU of type {}, so jobs that request it may use any type.",
                                  replay_machine(f), in_quotes(f.word("gpu_type")));
             }},
    Sentence{code::replay::kUnknownPartition,
             [](const Finding& f) {
               return fmt::format("{} has no partition {}, so its jobs may use every node.", replay_machine(f),
                                  in_quotes(f.word("partition")));
             }},
    Sentence{code::replay::kTimeLimitsAssumed,
             [](const Finding& f) {
               return fmt::format("For {} with no time limit, the scheduler assumes a limit of {} times the run time.",
                                  replay_job_count(f), f.number("limit_multiple"));
             }},
    Sentence{code::replay::kJobsUnrunnable, [](const Finding& f) {
               return fmt::format("{} cannot run: each {}.", replay_job_count(f), f.word("reason"));
             }}};

std::string cancelling_errors_text(const Finding& finding) {
  const bool by_month = finding.word("groups") == "month";
  const double error = finding.number("error");
  return fmt::format(
      "That mean hides larger errors by {0}. The typical {0} is off by a factor of {1:.2f}, and the waits {2} {3} are "
      "{4} too {5}.",
      by_month ? "month" : "job size", finding.number("factor"), by_month ? "in" : "of jobs of size",
      finding.word("name"), percent(std::abs(error)), error < 0 ? "short" : "long");
}

constexpr std::array kBacktestSentences{
    Sentence{code::replay::kErrorsCancel, cancelling_errors_text},
    Sentence{code::replay::kWaitsClose,
             [](const Finding&) -> std::string {
               return "The agreement is close, also by month and by job size, so you can rely on the forecast waits "
                      "for this workload.";
             }},
    Sentence{
        code::replay::kWaitsRough,
        [](const Finding&) -> std::string {
          return "The agreement is rough. Use forecast waits to rank candidates, and expect errors of a similar size.";
        }},
    Sentence{code::replay::kWaitsFarTooShort,
             [](const Finding&) -> std::string {
               return "The replay is far off, so do not quote forecast waits. The trace omits something that delayed "
                      "jobs, such as drains, reservations or limits.";
             }},
    Sentence{
        code::replay::kWaitsFarTooLong,
        [](const Finding&) -> std::string {
          return "The replay is far off, so do not quote forecast waits. Check that the machine is described in full.";
        }},
    Sentence{code::replay::kFitGeneralises,
             [](const Finding& f) {
               return fmt::format(
                   "To forecast with the fitted availability, set the plan's scheduler.availability to {}.",
                   f.number("availability"));
             }},
    Sentence{
        code::replay::kFitDoesNotGeneralise, [](const Finding&) -> std::string {
          return "The fitted availability does not predict the second half better, so it would not improve a forecast.";
        }}};

/// Returns text such as "2 h against the recorded 4 h, 50% too short".
std::string against_recorded(double wait_s, double recorded_s) {
  std::string figures =
      fmt::format("{} against the recorded {}", in_words(Seconds(wait_s)), in_words(Seconds(recorded_s)));
  if (recorded_s < 1 || std::abs(wait_s / recorded_s - 1) < 0.005) return figures;
  return fmt::format("{}, {} too {}", figures, percent(std::abs(wait_s / recorded_s - 1)),
                     wait_s < recorded_s ? "short" : "long");
}

std::string availability_fit_text(const AvailabilityFit& fit) {
  return fmt::format(
      "An availability of {} fits the first half of the trace best. For the second half it gives a mean wait of {}. "
      "Full availability gives {}.",
      percent(fit.availability), against_recorded(fit.second_half_wait_s, fit.second_half_observed_wait_s),
      in_words(Seconds(fit.second_half_unfitted_wait_s)));
}

}  // namespace

void narrate(Backtest& backtest) {
  write_texts(backtest.findings, kBacktestSentences);
  backtest.verdict = {fmt::format(
      "The replay gives a mean wait{} of {}.", backtest.overall.observed_held_s >= 1 ? " from eligibility" : "",
      against_recorded(backtest.overall.eligible_wait_s(), backtest.overall.observed_eligible_wait_s()))};
  for (const Finding& finding : backtest.findings) {
    const bool concerns_fit =
        finding.code == code::replay::kFitGeneralises || finding.code == code::replay::kFitDoesNotGeneralise;
    backtest.verdict.push_back(concerns_fit && backtest.fit ? availability_fit_text(*backtest.fit) + ' ' + finding.text
                                                            : finding.text);
  }
}

void narrate(ReplayResult& result) {
  write_texts(result.findings, kReplaySentences);
  result.warnings = texts_of(result.findings, Severity::kWarning);
  if (result.backtest) narrate(*result.backtest);
}

}  // namespace rackcast
