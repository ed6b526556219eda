#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/compare.hpp"
#include "simcore/planning/results/notable_part.hpp"

namespace rackcast {
namespace {

Seconds p95_wait(const CandidateResult& candidate) { return Seconds(candidate.wait_s.value_or(WaitSummary{}).p95); }

void add_own_or_rent(const CandidateResult& best, const Comparison& comparison, std::vector<std::string>& sentences) {
  const std::string& currency = comparison.currency;
  const bool owns = best.tco <= best.cloud_cost;
  const std::string rent = in_words(best.cloud_cost, currency);
  std::string verdict =
      owns ? fmt::format("Renting the same work from {} costs {}.", comparison.cloud_provider, rent)
           : fmt::format("Rent: the work costs {} at {}, which is less than owning.", rent, comparison.cloud_provider);
  if (owns && best.payback_months)
    verdict += fmt::format(" Owning pays back in month {:.0f}.", std::max(1.0, std::ceil(*best.payback_months)));
  if (owns != (best.npv <= best.cloud_npv))
    verdict += fmt::format(" Discounted at {}, the answer turns round.", percent(comparison.discount_rate));
  if (std::abs((best.tco - best.cloud_cost).amount()) < 0.1 * best.tco.amount())
    verdict += " The two are within 10%, so get quotes for both before you decide.";
  if (owns) sentences.front().insert(0, "Buy: ");
  sentences.insert(owns ? sentences.end() : sentences.begin(), verdict);
}

void add_break_even(const CandidateResult& best, const Comparison& comparison, std::vector<std::string>& sentences) {
  const std::string& currency = comparison.currency;
  std::string flip = best.break_even_utilization > 1
                         ? "Owning it pays at no level of use."
                         : fmt::format("The two break even at {} use, and this work loads it to {}.",
                                       percent(best.break_even_utilization), percent(best.offered_load));
  if (const double factor = best.break_even_cloud_factor.value_or(0); factor > 0)
    flip += fmt::format(" They would cost the same if instances cost {}.",
                        factor >= 2 ? fmt::format("{:.1f} times as much", factor)
                                    : percent(std::abs(factor - 1)) + (factor < 1 ? " less" : " more"));
  sentences.push_back(flip);
  if (const auto storage = notable_part(best.cloud_items, "Storage", 0.2))
    sentences.push_back(fmt::format("Storage is {} of the rent, so check how much of it you would rent.",
                                    in_words(*storage, currency)));
  const auto other = std::ranges::min_element(best.other_clouds, {}, &CostItem::amount);
  if (other != best.other_clouds.end() && other->amount < best.cloud_cost) {
    sentences.push_back(fmt::format("At {} renting costs {}, which is {} than owning.", other->name,
                                    in_words(other->amount, currency),
                                    other->amount < best.tco ? "less" : "still more"));
  }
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
  if (const auto year = best.saturation_year)
    sentences.push_back(fmt::format("{} is saturated {}.", in_quotes(best.name),
                                    *year == 1 ? "from the start" : fmt::format("from year {}", *year)));
  if (const auto bridge = notable_part(best.cost_items, "Cloud until delivery", 0.1)) {
    sentences.push_back(fmt::format("{} of the cost of {} is rent until it is delivered.",
                                    in_words(*bridge, comparison.currency), in_quotes(best.name)));
  }
  add_own_or_rent(best, comparison, sentences);
  std::ranges::move(reservations(comparison), std::back_inserter(sentences));
}

std::vector<std::string> reservations(const Comparison& comparison) {
  std::vector<std::string> sentences;
  const auto best = std::ranges::find(comparison.candidates, 1, &CandidateResult::rank);
  if (best == comparison.candidates.end()) return sentences;
  add_break_even(*best, comparison, sentences);
  if (comparison.cloud_time_factor > 1.2 && !comparison.cloud_instances.front().gpu.empty()) {
    sentences.push_back(
        fmt::format("The cheapest way to rent or burst is mostly on {} GPUs, where jobs take {:.1f} times as long "
                    "as recorded. To rent faster ones, name them in the plan's cloud.gpus.",
                    comparison.cloud_instances.front().gpu, comparison.cloud_time_factor));
  }
  sentences.push_back(
      fmt::format("Run times on new hardware rest on job classes, and {} of the cost of owning rests on estimates.",
                  percent(best->tco_estimated_share)));
  return sentences;
}

}  // namespace rackcast
