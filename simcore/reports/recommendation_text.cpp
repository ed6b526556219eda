#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/results/worst_year.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "simcore/reports/fleet_report.hpp"

namespace rackcast {
namespace {

/// Writes the sentences for a decision that has a best candidate.
class RecommendationWriter {
 public:
  RecommendationWriter(const Comparison& comparison, const Decision& decision)
      : comparison_(comparison), decision_(decision), best_(*decision.best) {}

  [[nodiscard]] Recommendation write() const {
    Recommendation text{.verdict = decision_.advice, .details = alternatives(), .caveats = caveats()};
    if (const auto& baseline = comparison_.baseline) {
      text.headline = headline_with_estate(*baseline);
      const std::vector<std::string> reasons = reasons_with_estate(*baseline);
      text.details.insert(text.details.begin(), reasons.begin(), reasons.end());
    } else if (decision_.advice == Advice::kBuy) {
      text.headline = action() + best_candidate();
      const std::vector<std::string> steps =
          is_phased() || best_.burst_cost > Money{} ? roadmap_steps(best_, comparison_) : std::vector<std::string>{};
      text.details.insert(text.details.begin(), steps.begin(), steps.end());
      text.details.push_back(own_or_rent());
    } else {
      text.headline = "Rent: " + own_or_rent();
      text.details.insert(text.details.begin(), best_candidate());
    }
    return text;
  }

 private:
  [[nodiscard]] std::string money(Money amount) const { return in_words(amount, comparison_.currency); }

  [[nodiscard]] std::string cost_and_wait() const {
    const WorstYear worst = worst_year_of(best_);
    const std::string wait = in_words(Seconds(worst.wait_s.value_or(WaitSummary{}).p95));
    std::string cost =
        fmt::format("{} over {} year{}", money(best_.tco), comparison_.years, comparison_.years == 1 ? "" : "s");
    if (!worst.wait_s && !best_.by_year.empty()) return cost;
    const auto waits_as_long = [&](const YearResult& year) {
      return year.wait_s && in_words(Seconds(year.wait_s->p95)) == wait;
    };
    const std::string when = best_.by_year.size() <= 1 ? ""
                             : std::ranges::all_of(best_.by_year, waits_as_long)
                                 ? " in every year"
                                 : fmt::format(" in the worst year (year {})", worst.year);
    // A target for only some jobs may be shorter than this wait, and still be met.
    const auto is_shorter = [&](const TargetYear& target) {
      return target.limit_s < worst.wait_s.value_or(WaitSummary{}).p95;
    };
    const bool seems_missed = !best_.by_year.empty() && std::ranges::any_of(best_.by_year.front().targets, is_shorter);
    return fmt::format("{}, with 95% of {}jobs starting within {}{}{}", cost, seems_missed ? "all " : "", wait, when,
                       seems_missed ? ", and each wait target met for its own jobs" : "");
  }

  [[nodiscard]] std::string best_candidate() const {
    return fmt::format("{} is the cheapest candidate that runs all the work within the plan's limits: {}.",
                       quoted_design(best_.name), cost_and_wait());
  }

  [[nodiscard]] bool is_phased() const {
    return std::ranges::any_of(best_.fleet,
                               [](const FleetEntry& entry) { return entry.buy_year > 1 || entry.retire_year; });
  }

  /// Returns the words that start the headline.
  [[nodiscard]] std::string action() const {
    if (decision_.advice == Advice::kKeep) return "Buy no hardware: ";
    const auto first =
        std::ranges::find_if(best_.by_year, [](const YearResult& y) { return y.purchase_cost > Money{}; });
    return first == best_.by_year.end() || first->year == 1 ? "Buy: " : fmt::format("Buy in year {}: ", first->year);
  }

  [[nodiscard]] std::string headline_with_estate(const CandidateResult& baseline) const {
    if (&best_ != &baseline) return action() + best_candidate();
    return fmt::format("Buy nothing: the existing estate runs all the work within the plan's limits, for {}.",
                       cost_and_wait());
  }

  /// Says so if the estate misses a wait target while year 1's order is on its way, which the ranking excuses.
  [[nodiscard]] std::optional<std::string> wait_for_delivery(const CandidateResult& baseline) const {
    if (baseline.by_year.empty() || std::ranges::all_of(baseline.by_year.front().targets, &TargetYear::met))
      return std::nullopt;
    double first = kNever.value();
    for (const FleetEntry& entry : best_.fleet) first = entry.buy_year == 1 ? std::min(first, entry.in_service) : first;
    if (first <= 0 || std::isinf(first) || best_.burst_cost > Money{}) return std::nullopt;
    return fmt::format(
        "Until the first delivery, in month {}, waits stay as long as they are today. The targets count from then.",
        month_at(first));
  }

  [[nodiscard]] std::vector<std::string> reasons_with_estate(const CandidateResult& baseline) const {
    std::vector<std::string> sentences = roadmap_steps(best_, comparison_);
    if (decision_.advice == Advice::kKeep) sentences.erase(sentences.begin());  // the headline says to buy nothing
    if (&best_ != &baseline) {
      if (const auto gap = wait_for_delivery(baseline)) sentences.push_back(*gap);
      sentences.push_back(baseline_outcome(baseline, comparison_));
      if (!comparison_.search && !baseline.error && baseline.tco < best_.tco && baseline.cloud_spend > Money{} &&
          best_.burst_cost == Money{})
        sentences.back() += " That is less than buying, so also try a candidate with a cloud bursting rule.";
    } else if (const auto first = std::ranges::find(comparison_.candidates, 1, &CandidateResult::rank);
               first != comparison_.candidates.end()) {
      sentences.push_back(first->tco == best_.tco
                              ? quoted_design(first->name) + " costs the same."
                              : fmt::format("The cheapest feasible candidate, {}, costs {} more.",
                                            quoted_design(first->name), money(first->tco - best_.tco)));
    }
    return sentences;
  }

  [[nodiscard]] std::vector<std::string> alternatives() const {
    std::vector<std::string> sentences;
    if (const CandidateResult* quicker = decision_.quicker; quicker != nullptr)
      sentences.push_back(fmt::format("For {} more{}, {} cuts the wait to {}.", money(quicker->tco - best_.tco),
                                      comparison_.baseline ? " than the recommended option" : "",
                                      quoted_design(quicker->name),
                                      in_words(Seconds(worst_year_of(*quicker).wait_s.value_or(WaitSummary{}).p95))));
    if (const CandidateResult* missed = decision_.near_miss; missed != nullptr)
      sentences.push_back(fmt::format("A candidate that is not ranked costs {} less. {}",
                                      money(best_.tco - missed->tco), what_it_lacks(*missed, comparison_)));
    const std::string subject =
        comparison_.baseline && &best_ == &*comparison_.baseline ? "The estate" : quoted_design(best_.name);
    if (const auto year = best_.saturation_year)
      sentences.push_back(fmt::format("{} is saturated {}.", subject,
                                      *year == 1 ? "from the start" : fmt::format("from year {}", *year)));
    if (const auto rent = decision_.rent_until_delivery)
      sentences.push_back(fmt::format("{} of the cost of {} is cloud rental until it is delivered.", money(*rent),
                                      quoted_design(best_.name)));
    return sentences;
  }

  [[nodiscard]] std::string own_or_rent() const {
    const bool buys = decision_.advice == Advice::kBuy;
    const std::string& provider = comparison_.cloud_provider;
    std::string text =
        buys ? fmt::format("Renting the same work from {} costs {}.", provider, money(best_.cloud_cost))
             : fmt::format("the work costs {} at {}, which is less than owning.", money(best_.cloud_cost), provider);
    if (const auto months = best_.payback_months; months && buys)
      text += fmt::format(" Owning pays back in month {:.0f}.", std::max(1.0, std::ceil(*months)));
    if (decision_.discounting_reverses)
      text += fmt::format(" At a {} discount rate, {} is cheaper.", percent(comparison_.discount_rate),
                          buys ? "renting" : "owning");
    if (decision_.too_close) text += " The two costs are within 10%, so get quotes for both before you decide.";
    return text;
  }

  [[nodiscard]] std::string break_even() const {
    std::string text = best_.break_even_utilization > 1
                           ? "Owning costs more than renting at any utilisation."
                           : fmt::format(
                                 "The break-even utilisation is {}, and this workload needs {} of the cluster's "
                                 "capacity at today's demand.",
                                 percent(best_.break_even_utilization), percent(best_.offered_load));
    if (const double factor = best_.break_even_cloud_factor.value_or(0); factor > 0)
      text += fmt::format(" Owning and renting would cost the same if cloud instances cost {}.",
                          factor >= 2 ? fmt::format("{:.1f} times as much", factor)
                                      : percent(std::abs(factor - 1)) + (factor < 1 ? " less" : " more"));
    return text;
  }

  [[nodiscard]] std::vector<std::string> caveats() const {
    std::vector<std::string> sentences;
    if (!comparison_.baseline) {
      sentences.push_back(break_even());
    } else if (best_.cloud_cost < best_.tco) {
      sentences.push_back(
          fmt::format("Switching the estate off and renting all the work from {} would cost {}, which is less. {}",
                      comparison_.cloud_provider, money(best_.cloud_cost),
                      best_.cloud_spend > best_.running_cost
                          ? "That includes spot and committed instances, while bursting is priced on demand."
                          : "Check whether the estate is worth its running cost."));
    }
    if (const auto storage = decision_.storage_rent)
      sentences.push_back(
          fmt::format("Storage accounts for {} of the rent, so check how much storage you would need in the cloud.",
                      money(*storage)));
    if (const CostItem* other = decision_.cheaper_provider; other != nullptr)
      sentences.push_back(fmt::format("Renting from {} costs {}, which is {} than owning.", other->name,
                                      money(other->amount), other->amount < best_.tco ? "less" : "still more"));
    if (decision_.slow_cloud_gpus)
      sentences.push_back(
          fmt::format("The cheapest way to rent or burst is mostly on {} GPUs, where jobs take {:.1f} times as long "
                      "as recorded. To rent faster GPUs, name them in the plan's cloud.gpus.",
                      comparison_.cloud_instances.front().gpu, comparison_.cloud_time_factor));
    sentences.push_back(
        fmt::format("Run times on new hardware are predicted from job classes, and {} of the total cost of ownership "
                    "(TCO) is based on estimates.",
                    percent(best_.tco_estimated_share)));
    return sentences;
  }

  const Comparison& comparison_;
  const Decision& decision_;
  const CandidateResult& best_;
};

Recommendation nothing_ranked(const Comparison& comparison, const Decision& decision) {
  constexpr std::size_t kMaxExplained = 3;
  const auto& baseline = comparison.baseline;
  const bool has_candidates = !std::ranges::all_of(comparison.candidates, &CandidateResult::is_baseline);
  Recommendation text{.headline = baseline && !has_candidates
                                      ? "The existing estate does not run all the work within the plan's limits."
                                      : "No candidate runs all the work within the plan's limits, so none is ranked."};
  for (std::size_t place = 0; place < std::min(kMaxExplained, decision.nearest.size()); ++place)
    text.details.push_back(what_it_lacks(*decision.nearest[place], comparison));
  if (baseline) text.details.push_back(baseline_outcome(*baseline, comparison));
  text.details.emplace_back(
      "Run optimize to search for a roadmap within the limits as they are. It also tries cloud bursting, and says "
      "which limit to relax if it finds none.");
  return text;
}

}  // namespace

std::vector<std::string> Recommendation::sentences() const {
  std::vector all{headline};
  all.insert(all.end(), details.begin(), details.end());
  all.insert(all.end(), caveats.begin(), caveats.end());
  return all;
}

Recommendation recommendation_of(const Comparison& comparison) {
  const Decision decision = decide(comparison);
  if (decision.best == nullptr) return nothing_ranked(comparison, decision);
  return RecommendationWriter(comparison, decision).write();
}

std::vector<std::string> caveats(const Comparison& comparison) { return recommendation_of(comparison).caveats; }

std::string disqualification(const CandidateResult& candidate) {
  if (candidate.error) return "simulation failed";
  // `violations` lists the findings that have been narrated, and callers may add to it. The rest are counted as well.
  std::size_t violations = candidate.violations.size();
  for (const Finding& finding : candidate.findings)
    violations += finding.severity == Severity::kViolation && finding.text.empty() ? 1 : 0;
  // Missed targets are among the shortfalls.
  violations -=
      std::min(violations,
               static_cast<std::size_t>(std::ranges::count(candidate.findings, code::kTargetMissed, &Finding::code)));
  std::vector<std::string> reasons;
  for (const Shortfall& shortfall : shortfalls_of(candidate)) {
    const std::array<std::string, 3> words{"cannot run " + counted(shortfall.jobs, "job"), "overloaded",
                                           "misses a wait target"};
    reasons.push_back(fmt::format("{} in year {}", words.at(static_cast<std::size_t>(shortfall.kind)), shortfall.year));
  }
  if (violations > 0) reasons.push_back("breaks " + counted(violations, "limit"));
  return listed(reasons, "and");
}

}  // namespace rackcast
