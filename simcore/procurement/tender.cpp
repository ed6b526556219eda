#include "simcore/procurement/tender.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simcore/planning/plan/estate.hpp"

namespace rackcast {
namespace {

/// How a quote's answers compare with the requirements.
struct Compliance {
  std::vector<BidAnswer> answers;
  std::vector<std::string> failed, unanswered;  ///< the numbers of "must" requirements
  double should_share = 0;                      ///< the fraction of "should" requirements that are met
};

Compliance check_compliance(const Quote& quote, const std::vector<Requirement>& requirements) {
  Compliance compliance;
  double should_count = 0;
  double should_met = 0;
  for (const Requirement& line : requirements) {
    const std::optional<bool> meets = quote.meets(line);
    compliance.answers.push_back({meets, line.least || line.most ? quote.number(line.key, line.unit) : std::nullopt});
    if (line.obligation == Obligation::kMust && meets != true)
      (meets.has_value() ? compliance.failed : compliance.unanswered).push_back(line.number);
    if (line.obligation == Obligation::kShould) {
      ++should_count;
      if (meets == true) ++should_met;
    }
  }
  compliance.should_share = should_met / std::max(1.0, should_count);
  return compliance;
}

/// Returns a finding for each node group, which says what GPU is simulated for it.
std::vector<Finding> match_gpus(const Quote& quote, const std::vector<Requirement>& requirements,
                                const std::string& path, const Catalog& catalog) {
  std::vector<Finding> findings;
  for (const Requirement& line : requirements) {
    const auto prefix = line.starts_node_group();
    if (!prefix) continue;
    const auto model = quote.text(*prefix + "model");
    const Gpu* gpu = gpu_named(model.value_or(""), quote.number(*prefix + "vram", "GB"), catalog);
    if (!model) {
      findings.push_back({code::kBidGpuMissing, Severity::kWarning, path});
    } else if (gpu == nullptr) {
      findings.push_back({code::kBidGpuUnknown, Severity::kWarning, path, {{"model", *model}}});
    } else {
      findings.push_back({code::kBidGpuMatched, Severity::kNote, path, {{"model", *model}, {"gpu", gpu->id}}});
    }
  }
  return findings;
}

bool is_response_key(const std::string& key, const std::vector<Requirement>& requirements) {
  return key == "bidder" || key == "currency" || key == kSupportKey || key.ends_with(".model") ||
         std::ranges::count(requirements, key, &Requirement::key) > 0 ||
         std::ranges::count(priced_parts(), key, &PricedPart::key) > 0;
}

BidStatus bid_status(const OfferedPrices& offer, const Compliance& compliance, const CandidateResult& simulated) {
  const auto is_storage = [](const FleetEntry& entry) { return entry.buy_year != 1 || !entry.tier.empty(); };
  const bool has_servers = simulated.fleet.empty() || !std::ranges::all_of(simulated.fleet, is_storage);
  if (has_servers && offer.parts.front().value_or(Money{}) == Money{}) return BidStatus::kNoServerPrice;
  if (!compliance.failed.empty()) return BidStatus::kFailsRequirement;
  return simulated.jobs_unrunnable > 0 || simulated.overloaded ? BidStatus::kCannotRunWorkload : BidStatus::kScored;
}

/// Evaluates each quote by itself, on terms that all of them share.
class BidEvaluator {
 public:
  BidEvaluator(const Plan& plan, const std::vector<Requirement>& requirements, const std::vector<Quote>& quotes,
               const Catalog& catalog)
      : plan_(plan),
        requirements_(requirements),
        catalog_(catalog),
        currency_(plan.currency.value_or(kDefaultCurrency)),
        terms_{plan.years.value_or(kDefaultYears), plan.finance.lead_months, plan.finance.tax_rate,
               plan.finance.support_share.value_or(catalog.rules.support_share.value())} {
    for (const Quote& quote : quotes)
      terms_.highest_installation =
          std::max(terms_.highest_installation, quote.price(kInstallationKey, currency_, catalog).value_or(Money{}));
  }

  /// Returns a bid with everything but its points. `path` is the quote's place in the plan.
  [[nodiscard]] Bid evaluate(const Quote& quote, const CandidateResult& simulated, const std::string& path) const {
    const Compliance compliance = check_compliance(quote, requirements_);
    const OfferedPrices offer = offered_prices(quote, currency_, catalog_);
    Bid bid{quote.bidder, bid_status(offer, compliance, simulated), compliance.answers,
            price_bid(offer, simulated.cost_items, terms_)};
    bid.figures = {bid.cost.total.amount(), simulated.capacity_reference_gpu_hours, simulated.energy_kwh / 1000,
                   100 * compliance.should_share};

    const std::vector<Finding> gpus = match_gpus(quote, requirements_, path, catalog_);
    const auto unknown_gpus =
        static_cast<double>(std::ssize(gpus) - std::ranges::count(gpus, code::kBidGpuMatched, &Finding::code));
    const bool has_estimates = unknown_gpus > 0 || !bid.cost.estimated.empty();
    bid.is_provisional = has_estimates || !compliance.unanswered.empty();

    std::vector<Finding>& findings = bid.findings;
    if (!compliance.failed.empty())
      findings.push_back({code::kBidFailsRequirements, Severity::kViolation, path, {{"numbers", compliance.failed}}});
    if (!compliance.unanswered.empty())
      findings.push_back({code::kBidIncomplete, Severity::kWarning, path, {{"numbers", compliance.unanswered}}});
    if (findings.empty()) findings.push_back({code::kBidCompliant, Severity::kNote, path});
    if (has_estimates)
      findings.push_back({code::kBidEstimated,
                          Severity::kWarning,
                          path,
                          {{"prices", bid.cost.estimated}, {"unknown_gpus", unknown_gpus}}});
    findings.insert(findings.end(), gpus.begin(), gpus.end());
    const std::optional<double> budget = budget_through(plan_, 1);
    if (const Money due = bid.cost.purchase * (1 + terms_.tax_rate); budget && due > Money(*budget))
      findings.push_back({code::kBidOverBudget,
                          Severity::kWarning,
                          path,
                          {{"excess", (due - Money(*budget)).amount()}, {"currency", currency_}}});
    return bid;
  }

 private:
  const Plan& plan_;
  const std::vector<Requirement>& requirements_;
  const Catalog& catalog_;
  std::string currency_;
  BidTerms terms_;
};

/// Sets the points of the bids that qualify, and picks the winner.
void score_bids(TenderEvaluation& tender) {
  std::vector<std::size_t> scored;
  std::vector<Criteria> figures;
  for (std::size_t index = 0; index < tender.bids.size(); ++index) {
    if (tender.bids[index].status != BidStatus::kScored) continue;
    scored.push_back(index);
    figures.push_back(tender.bids[index].figures);
  }
  if (scored.empty()) return;
  const std::vector<Criteria> points = award_points(figures, tender.weights);
  for (std::size_t place = 0; place < scored.size(); ++place) tender.bids[scored[place]].points = points[place];
  tender.winner = std::ranges::max(scored, {}, [&](std::size_t index) { return tender.bids[index].points.sum(); });
}

}  // namespace

TenderEvaluation evaluate_tender(const Plan& plan, const std::vector<Requirement>& requirements,
                                 const std::vector<Quote>& quotes, const std::vector<CandidateResult>& simulated,
                                 const Catalog& catalog) {
  const BidEvaluator evaluator(plan, requirements, quotes, catalog);
  TenderEvaluation tender{.weights = weights_in_percent(plan.tender)};
  for (std::size_t index = 0; index < quotes.size(); ++index) {
    const Quote& quote = quotes[index];
    const std::string path = fmt::format("tender.quotes[{}]", index);
    tender.bids.push_back(evaluator.evaluate(quote, simulated.at(index), path));
    for (const std::string& key : quote.keys()) {
      if (!is_response_key(key, requirements))
        tender.findings.push_back(
            {code::kUnknownResponseKey, Severity::kWarning, path, {{"file", quote.file()}, {"key", key}}});
    }
  }
  score_bids(tender);
  return tender;
}

}  // namespace rackcast
