#pragma once

#include "simcore/procurement/bid_cost.hpp"
#include "simcore/procurement/scoring.hpp"

namespace rackcast {

namespace code {
/// A bid fails "must" requirements. Arguments: numbers.
inline constexpr const char* kBidFailsRequirements = "bid-fails-requirements";
/// A bid gives no answer to some "must" requirements. Arguments: numbers.
inline constexpr const char* kBidIncomplete = "bid-incomplete";
/// A bid meets every "must" requirement. No arguments.
inline constexpr const char* kBidCompliant = "bid-compliant";
/// Some of a bid's figures are estimates. Arguments: prices (response keys), unknown_gpus (a count of node groups).
inline constexpr const char* kBidEstimated = "bid-estimated";
/// A bid's GPU was found in the catalogue. Arguments: model (the bidder's words), gpu (the catalogue's id).
inline constexpr const char* kBidGpuMatched = "bid-gpu-matched";
/// A bid's GPU matches no single GPU in the catalogue, so the planned one is simulated. Arguments: model.
inline constexpr const char* kBidGpuUnknown = "bid-gpu-unknown";
/// A bid names no GPU, so the planned one is simulated. No arguments.
inline constexpr const char* kBidGpuMissing = "bid-gpu-missing";
/// A bid's purchase, with tax, exceeds the budget of year 1. Arguments: excess, currency.
inline constexpr const char* kBidOverBudget = "bid-over-budget";
/// A response has a key that this tender does not ask for. Arguments: file, key.
inline constexpr const char* kUnknownResponseKey = "unknown-response-key";
}  // namespace code

/// Says whether a bid is scored, or why not. If several reasons apply, the last in this list is given.
enum class BidStatus : std::uint8_t { kScored, kCannotRunWorkload, kFailsRequirement, kNoServerPrice };

/// A bid's answer to one requirement.
struct BidAnswer {
  std::optional<bool> meets;      ///< absent if the bid gives no answer
  std::optional<double> offered;  ///< the stated value, if the requirement has a bound
};

/// A quote that has been checked, priced and scored.
struct Bid {
  std::string bidder;
  BidStatus status = BidStatus::kScored;
  std::vector<BidAnswer> answers;  ///< in the order of the requirements
  BidCost cost;
  Criteria figures;
  Criteria points;              ///< all zero unless the bid is scored
  bool is_provisional = false;  ///< it leaves a "must" requirement unanswered, or has estimated figures
  std::vector<Finding> findings;
};

struct TenderEvaluation {
  std::vector<Bid> bids;              ///< in the order of the quotes
  Criteria weights;                   ///< they add up to 100
  std::optional<std::size_t> winner;  ///< the first bid with the most points; absent if none is scored
  std::vector<Finding> findings;      ///< problems with the response files
};

/// Checks each quote against the requirements, prices it on the full scope, and scores those that qualify. `simulated`
/// has the result of `candidate_of` for each quote. Throws InputError for an answer that is unclear.
[[nodiscard]] TenderEvaluation evaluate_tender(const Plan& plan, const std::vector<Requirement>& requirements,
                                               const std::vector<Quote>& quotes,
                                               const std::vector<CandidateResult>& simulated, const Catalog& catalog);

}  // namespace rackcast
