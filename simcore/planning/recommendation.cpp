#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/compare.hpp"

namespace rackcast {
namespace {

Seconds p95_wait(const CandidateResult& candidate) { return Seconds(candidate.wait_s.value_or(WaitSummary{}).p95); }

std::string own_or_rent(const CandidateResult& best, const Comparison& comparison) {
  const std::string rent = fmt::format("Renting the same work from {} costs {}", comparison.cloud_provider,
                                       in_words(best.cloud_cost, comparison.currency));
  const char* winner = best.tco <= best.cloud_cost ? "owning" : "renting";
  if (best.break_even_utilization > 1)
    return fmt::format("{}, so {} is cheaper. Owning it pays at no level of use.", rent, winner);
  return fmt::format("{}, so {} is cheaper. The two break even at {} use, and this work loads it to {}.", rent, winner,
                     percent(best.break_even_utilization), percent(best.offered_load));
}

}  // namespace

std::string disqualification(const CandidateResult& candidate) {
  if (candidate.error) return "simulation failed";
  std::vector<std::string> reasons;
  if (candidate.jobs_unrunnable > 0) reasons.push_back("cannot run " + counted(candidate.jobs_unrunnable, "job"));
  if (candidate.overloaded) reasons.emplace_back("overloaded");
  if (!candidate.violations.empty()) reasons.push_back("breaks " + counted(candidate.violations.size(), "limit"));
  return listed(reasons, "and");
}

void recommend(Comparison& comparison) {
  std::vector<CandidateResult*> sound;
  for (CandidateResult& candidate : comparison.candidates) {
    if (disqualification(candidate).empty()) sound.push_back(&candidate);
  }
  std::ranges::stable_sort(sound, {}, &CandidateResult::tco);
  for (std::size_t place = 0; place < sound.size(); ++place) sound[place]->rank = static_cast<int>(place) + 1;

  auto& sentences = comparison.recommendation;
  if (sound.empty()) {
    sentences = {
        "No candidate runs all the work within the plan's limits, so none is ranked. Add a larger one, or a burst "
        "rule."};
    return;
  }
  const CandidateResult& best = *sound.front();
  sentences = {
      fmt::format("{} is the cheapest candidate that runs all the work within the plan's limits: {} over {} year{}, "
                  "with 95% of jobs starting within {}.",
                  in_quotes(best.name), in_words(best.tco, comparison.currency), comparison.years,
                  comparison.years == 1 ? "" : "s", in_words(p95_wait(best)))};
  const auto quicker = std::ranges::find_if(
      sound, [&](const auto* other) { return p95_wait(*other) + 10 * kMinute < p95_wait(best) / 2; });
  if (quicker != sound.end()) {
    sentences.push_back(fmt::format("For {} more, {} cuts that wait to {}.",
                                    in_words((*quicker)->tco - best.tco, comparison.currency),
                                    in_quotes((*quicker)->name), in_words(p95_wait(**quicker))));
  }
  sentences.push_back(own_or_rent(best, comparison));
  if (comparison.cloud_time_factor > 1.2 && !comparison.cloud_instances.front().gpu.empty()) {
    sentences.push_back(
        fmt::format("The cheapest way to rent or burst is mostly on {} GPUs, where jobs take {:.1f} times as long "
                    "as recorded. To rent faster ones, name them in the plan's cloud.gpus.",
                    comparison.cloud_instances.front().gpu, comparison.cloud_time_factor));
  }
  sentences.emplace_back(
      "Run times on new hardware rest on assumed job classes. Renting is priced on demand, without "
      "commitments, spot capacity, egress or staff.");
}

}  // namespace rackcast
