#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/comparison_text.hpp"

namespace rackcast {
namespace {

/// Writes the sentences for a decision that has a best candidate.
class RecommendationWriter {
 public:
  RecommendationWriter(const Comparison& comparison, const Decision& decision)
      : comparison_(comparison), decision_(decision), best_(*decision.best) {}

  [[nodiscard]] Recommendation write() const {
    Recommendation text{.verdict = decision_.advice, .details = alternatives(), .caveats = caveats()};
    if (decision_.advice == Advice::kBuy) {
      text.headline = "Buy: " + best_candidate();
      text.details.push_back(own_or_rent());
    } else {
      text.headline = "Rent: " + own_or_rent();
      text.details.insert(text.details.begin(), best_candidate());
    }
    return text;
  }

 private:
  [[nodiscard]] std::string money(Money amount) const { return in_words(amount, comparison_.currency); }
  [[nodiscard]] static std::string p95_wait(const CandidateResult& candidate) {
    return in_words(Seconds(candidate.wait_s.value_or(WaitSummary{}).p95));
  }

  [[nodiscard]] std::string best_candidate() const {
    return fmt::format(
        "{} is the cheapest candidate that runs all the work within the plan's limits: {} over {} year{}, with 95% of "
        "jobs starting within {}.",
        in_quotes(best_.name), money(best_.tco), comparison_.years, comparison_.years == 1 ? "" : "s", p95_wait(best_));
  }

  [[nodiscard]] std::vector<std::string> alternatives() const {
    std::vector<std::string> sentences;
    if (const CandidateResult* quicker = decision_.quicker; quicker != nullptr)
      sentences.push_back(fmt::format("For {} more, {} cuts that wait to {}.", money(quicker->tco - best_.tco),
                                      in_quotes(quicker->name), p95_wait(*quicker)));
    if (const auto year = best_.saturation_year)
      sentences.push_back(fmt::format("{} is saturated {}.", in_quotes(best_.name),
                                      *year == 1 ? "from the start" : fmt::format("from year {}", *year)));
    if (const auto rent = decision_.rent_until_delivery)
      sentences.push_back(fmt::format("{} of the cost of {} is cloud rental until it is delivered.", money(*rent),
                                      in_quotes(best_.name)));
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
    std::string text =
        best_.break_even_utilization > 1
            ? "Owning costs more than renting at any utilisation."
            : fmt::format("The break-even utilisation is {}, and this workload needs {} of the cluster's capacity.",
                          percent(best_.break_even_utilization), percent(best_.offered_load));
    if (const double factor = best_.break_even_cloud_factor.value_or(0); factor > 0)
      text += fmt::format(" Owning and renting would cost the same if cloud instances cost {}.",
                          factor >= 2 ? fmt::format("{:.1f} times as much", factor)
                                      : percent(std::abs(factor - 1)) + (factor < 1 ? " less" : " more"));
    return text;
  }

  [[nodiscard]] std::vector<std::string> caveats() const {
    std::vector sentences{break_even()};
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

}  // namespace

std::vector<std::string> Recommendation::sentences() const {
  std::vector all{headline};
  all.insert(all.end(), details.begin(), details.end());
  all.insert(all.end(), caveats.begin(), caveats.end());
  return all;
}

Recommendation recommendation_of(const Comparison& comparison) {
  const Decision decision = decide(comparison);
  if (decision.best == nullptr)
    return {.headline =
                "No candidate runs all the work within the plan's limits, so none is ranked. Add a larger candidate, "
                "or allow cloud bursting."};
  return RecommendationWriter(comparison, decision).write();
}

std::vector<std::string> caveats(const Comparison& comparison) { return recommendation_of(comparison).caveats; }

std::string disqualification(const CandidateResult& candidate) {
  if (candidate.error) return "simulation failed";
  // `violations` lists the findings that have been narrated, and callers may add to it. The rest are counted as well.
  std::size_t violations = candidate.violations.size();
  for (const Finding& finding : candidate.findings)
    violations += finding.severity == Severity::kViolation && finding.text.empty() ? 1 : 0;
  std::vector<std::string> reasons;
  if (candidate.jobs_unrunnable > 0) reasons.push_back("cannot run " + counted(candidate.jobs_unrunnable, "job"));
  if (candidate.overloaded) reasons.emplace_back("overloaded");
  if (violations > 0) reasons.push_back("breaks " + counted(violations, "limit"));
  return listed(reasons, "and");
}

}  // namespace rackcast
