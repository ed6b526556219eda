#include "simcore/procurement/grant.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rackcast {
namespace {

constexpr std::size_t kMaxListedAccounts = 12;

/// Spreads the request evenly over the years of depreciation, or puts all of it at the start if the funder pays for the
/// purchase. The running sum is rounded, so that the payments add up exactly.
std::vector<Money> funder_payments(const GrantSums& sums, const Funder& funder, double delivery, std::size_t years) {
  std::vector<Money> payments(years + 1);
  Money paid;
  for (std::size_t year = 0; year <= years; ++year) {
    const double share_due =
        funder.pays_depreciation && sums.depreciation_years > 0
            ? std::clamp((static_cast<double>(year) - delivery) / sums.depreciation_years, 0.0, 1.0)
            : 1;
    payments[year] = sums.request * share_due - paid;
    paid += payments[year];
  }
  return payments;
}

std::vector<Finding> funder_conflicts(const GrantSums& sums, const Funder& funder, const std::string& currency,
                                      double exchange_rate) {
  std::vector<Finding> findings;
  const auto add = [&](const char* code, Money amount, double limit) {
    findings.push_back(
        {code,
         Severity::kWarning,
         "grant.funder",
         {{"amount", amount.amount()}, {"currency", currency}, {"limit", limit}, {"limit_currency", funder.currency}}});
  };
  const double investment = sums.investment.amount();
  const Money uncapped = sums.eligible * sums.share;
  if (const auto least = funder.least_investment; least && investment < *least * exchange_rate) {
    add(code::kInvestmentBelowMinimum, sums.investment, *least);
  } else if (const auto most = funder.most_investment; most && investment > *most * exchange_rate) {
    add(code::kInvestmentAboveMaximum, sums.investment, *most);
  }
  if (const auto most = funder.most_request; most && uncapped.amount() > *most * exchange_rate)
    add(code::kRequestCapped, uncapped, *most);
  if (const auto least = funder.least_request; least && sums.request.amount() < *least * exchange_rate)
    add(code::kRequestBelowMinimum, sums.request, *least);
  if (sums.share > funder.share)
    findings.push_back({code::kShareAboveUsual,
                        Severity::kWarning,
                        "grant.share",
                        {{"share", sums.share}, {"usual_share", funder.share}}});
  return findings;
}

void add_usage(Usage& sum, const Usage& account) {
  sum.jobs += account.jobs;
  sum.gpu_hours = sum.gpu_hours.value_or(0) + account.gpu_hours.value_or(0);
}

}  // namespace

GrantSums evaluate_grant(const Plan& plan, const Funder& funder, const CandidateResult& candidate,
                         const Catalog& catalog) {
  const std::string currency = plan.currency.value_or(kDefaultCurrency);
  const double years = plan.years.value_or(kDefaultYears);
  const double exchange_rate = catalog.convert({{1, 1, {}}, funder.currency}, currency).value();
  GrantSums sums{.grant_years = std::min(years, plan.grant.years),
                 .book_years = plan.grant.book_years.value_or(years),
                 .share = plan.grant.share.value_or(funder.share)};
  for (const BillLine& line : candidate.bill_of_materials) {
    if (std::ranges::count(funder.eligible, line.category) > 0) sums.investment_before_tax += line.amount;
  }
  sums.investment = sums.investment_before_tax * (1 + plan.finance.tax_rate);

  const double delivery = plan.finance.lead_months / 12;
  sums.depreciation_years = std::clamp(sums.grant_years - delivery, 0.0, sums.book_years);
  sums.eligible = funder.pays_depreciation
                      ? sums.investment * (sums.depreciation_years / sums.book_years * plan.grant.use_share)
                      : sums.investment;
  sums.request = sums.eligible * sums.share;
  if (funder.most_request) {
    sums.ceiling = Money(*funder.most_request * exchange_rate);
    sums.request = std::min(sums.request, *sums.ceiling);
  }
  sums.by_year = funder_payments(sums, funder, delivery, candidate.by_year.size());
  sums.findings = funder_conflicts(sums, funder, currency, exchange_rate);
  return sums;
}

std::vector<PayerSplit> cost_by_payer(const GrantSums& grant, const CandidateResult& candidate) {
  std::vector<Money> totals = yearly_totals(candidate.cost_items);
  totals.resize(grant.by_year.size());
  std::vector<PayerSplit> splits(totals.size());
  std::ranges::transform(grant.by_year, totals, splits.begin(),
                         [](Money funder, Money total) { return PayerSplit{funder, total - funder, total}; });
  return splits;
}

Money cost_after_grant(const std::vector<CostItem>& costs, double grant_years, double service_years) {
  const Horizon horizon{service_years};
  Money sum;
  for (int year = 1; year <= horizon.count(); ++year) {
    const double share_after = horizon.after(grant_years, year) / horizon.length(year);
    for (const CostItem& item : costs) {
      if (item.amount > Money{}) sum += item.by_year.at(static_cast<std::size_t>(year)) * share_after;
    }
  }
  return sum;
}

ProjectUsage usage_by_project(const std::vector<GrantProject>& projects, const std::vector<Usage>& accounts) {
  ProjectUsage usage;
  for (const GrantProject& project : projects) {
    for (const std::string& account : project.accounts) {
      if (std::ranges::count(accounts, account, &Usage::name) > 0) continue;
      usage.findings.push_back({code::kUnknownProjectAccount,
                                Severity::kWarning,
                                fmt::format("grant.projects[{}].accounts", usage.named.size()),
                                {{"project", project.name}, {"account", account}}});
    }
    usage.named.push_back({project.name, 0, 0});
  }
  for (const Usage& account : accounts) {
    const auto owner = std::ranges::find_if(
        projects, [&](const GrantProject& project) { return std::ranges::count(project.accounts, account.name) > 0; });
    if (owner != projects.end()) {
      add_usage(usage.named[static_cast<std::size_t>(owner - projects.begin())], account);
    } else if (projects.empty() && usage.named.size() < kMaxListedAccounts) {
      add_usage(usage.named.emplace_back(Usage{account.name}), account);
    } else {
      add_usage(usage.others ? *usage.others : usage.others.emplace(), account);
    }
  }
  return usage;
}

}  // namespace rackcast
