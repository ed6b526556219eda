#pragma once

#include <string>
#include <vector>

#include "simcore/planning/comparison/ranking.hpp"

// The sentences that weigh owning against renting and paying per token.
namespace rackcast {

/// Names the provider at which renting is judged: the cheapest allowed one, or for an older result the plan's.
[[nodiscard]] const std::string& rent_provider(const Comparison& comparison);

/// Returns whether the option of paying per token also rents GPUs, for jobs or for other services.
[[nodiscard]] bool rents_beside_api(const Comparison& comparison);

/// Names an option for use in a sentence, such as "renting from Nebius".
[[nodiscard]] std::string option_phrase(const VerdictOption& option, const Comparison& comparison);

/// Writes about a decision whose verdict is not kNone.
class VerdictWriter {
 public:
  VerdictWriter(const Comparison& comparison, const Decision& decision)
      : comparison_(comparison), verdict_(decision.verdict), leader_(verdict_.options.at(0)), best_(decision.best) {}

  /// Returns the headline for renting, paying per token or a close call.
  [[nodiscard]] std::string headline() const;
  /// Compares the leader with its rival, and for a close call says what would settle it.
  [[nodiscard]] std::vector<std::string> reasons() const;
  /// Says what the comparison with renting rests on, and what would change it.
  [[nodiscard]] std::vector<std::string> caveats() const;

 private:
  [[nodiscard]] std::string money(Money amount) const { return in_words(amount, comparison_.currency); }
  [[nodiscard]] const VerdictOption* rival() const {
    return verdict_.rival ? &verdict_.options.at(*verdict_.rival) : nullptr;
  }
  [[nodiscard]] std::string cost_of(const VerdictOption& option) const;
  [[nodiscard]] std::string against_buying() const;
  [[nodiscard]] std::string dearer_option(const VerdictOption& other) const;
  [[nodiscard]] std::string what_settles(const VerdictOption& rival) const;
  [[nodiscard]] std::string break_even(const CandidateResult& best) const;

  const Comparison& comparison_;
  const Verdict& verdict_;
  const VerdictOption& leader_;
  const CandidateResult* best_;
};

/// Says what renting costs where no candidate is ranked, or why an estate cannot get by with it.
[[nodiscard]] std::string rent_outcome(const RentResult& rent, const Comparison& comparison);

/// Says what a candidate that is too small would cost with a bursting rule.
[[nodiscard]] std::string hybrid_outcome(const HybridOption& hybrid, const Comparison& comparison);

/// Compares the ways to provide a service, and gives the break-even token volume.
[[nodiscard]] std::string service_outcome(const ServiceChoice& choice, const Comparison& comparison);

/// Formats a number of tokens, such as "4.2 billion".
[[nodiscard]] std::string token_count(double tokens);

}  // namespace rackcast
