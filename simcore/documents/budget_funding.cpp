// The sections of the budget justification that say who pays: the request, the payers, operation and the recharge rate.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "hardware_db/support/text.hpp"
#include "simcore/documents/budget_sections.hpp"
#include "simcore/documents/document_writers.hpp"
#include "simcore/procurement/recharge_rate.hpp"

namespace rackcast::doc {
namespace {

/// Returns a formula that adds up the cash flow's items of these kinds, in one year or in all if `year` is empty.
std::string sum_of_costs(const CandidateResult& candidate, std::span<const CostKind> kinds,
                         std::optional<std::size_t> year) {
  std::string formula = "0";
  for (const CostItem& item : candidate.cost_items) {
    if (std::ranges::count(kinds, item.kind) > 0) formula += "+{" + cost_cell(item, year) + '}';
  }
  return formula;
}

std::string describe_rules(const Plan& plan, const Funder& funder) {
  std::string rules =
      plan.grant.funder == "generic"
          ? "No funder's rules were applied, and the eligible categories are an assumption."
          : fmt::format(
                "Rules: {}, as of {}, from {}. The eligible categories are an assumption. This is not a "
                "statement of compliance, so check the current call.",
                funder.name, funder.as_of, funder.source);
  for (const std::string& note : funder.notes) rules += ' ' + note;
  return rules;
}

}  // namespace

void add_request_table(Document& document, const Dossier& dossier, const Funding& funding) {
  const auto& [funder, grant] = funding;
  const Plan& plan = dossier.plan;
  Sheet sheet{"Calculation of the request, in " + dossier.comparison.currency, "Request", {"Step", "Value"}, "lr"};
  const auto add = [&](const std::string& step, Cell value) { sheet.rows.push_back({text(step), std::move(value)}); };
  std::vector<CostKind> eligible(funder.eligible.size());
  std::ranges::transform(funder.eligible, eligible.begin(), cost_kind_named);
  std::string purchases = sum_of_costs(dossier.result(), eligible, 0);
  for (const int year : grant.later_years)
    purchases += '+' + sum_of_costs(dossier.result(), eligible, static_cast<std::size_t>(year));
  add(listed(funder.eligible, "and") + (dossier.result().later_purchases.empty() ? "" : " ordered during the grant") +
          ", without tax",
      money(grant.investment_before_tax, purchases));
  add("Non-recoverable tax (%)", number(100 * plan.finance.tax_rate, 1, "", "tax"));
  add("Investment", money(grant.investment, "ROUND([-2,0]*(1+[-1,0]/100),2)", "investment"));
  if (funder.pays_depreciation) {
    add(grant.later_years.empty() ? "Years of depreciation within the grant"
                                  : "Years of depreciation within the grant, averaged over the orders",
        number(grant.depreciation_years, 2));
    add("Book life (years)", number(grant.book_years, 1));
    add("Project's share of use (%)", number(100 * plan.grant.use_share, 1));
    add("Eligible cost", money(grant.eligible, "ROUND({investment}*[-3,0]/[-2,0]*[-1,0]/100,2)", "eligible"));
  } else {
    add("Eligible cost", money(grant.eligible, "{investment}", "eligible"));
  }
  add("Funder's share (%)", number(100 * grant.share, 1, "", "share"));
  const std::string uncapped = "ROUND({eligible}*{share}/100,2)";
  if (grant.ceiling) add("Funder's maximum", money(*grant.ceiling));
  sheet.add_total({text("Total requested"),
                   money(grant.request, grant.ceiling ? "MIN([-1,0]," + uncapped + ')' : uncapped, "request")});
  document.add(sheet);
  if (!grant.conflicts.empty()) {
    std::string conflicts = "resolve the following before submitting.";
    for (const std::string& conflict : grant.conflicts) conflicts += ' ' + conflict;
    document.gap(conflicts);
  }
  const auto is_left_out = [&](const BillLine& line) {
    return std::ranges::count(funding.grant.later_years, line.year) == 0;
  };
  if (std::ranges::any_of(dossier.result().later_purchases, is_left_out))
    document.note(
        "The request leaves out later purchases that are ordered after the grant, or are in no eligible category.");
  document.note(describe_rules(plan, funder));
}

void add_payer_table(Document& document, const Dossier& dossier, const Funding& funding) {
  const Money request = funding.grant.request;
  const std::vector<PayerSplit> splits = cost_by_payer(funding.grant, dossier.result());
  std::vector<Cell> funder{text("Funder")};
  std::vector<Cell> institution{text("Institution")};
  std::vector<Cell> totals{text("Total")};
  PayerSplit sum;
  for (std::size_t year = 0; year < splits.size(); ++year) {
    const PayerSplit& split = splits[year];
    funder.push_back(money(
        split.funder,
        split.funder == Money{} ? "" : fmt::format("{{request}}*{:.15g}", split.funder.amount() / request.amount())));
    institution.push_back(money(split.institution, "[1,0]-[-1,0]"));
    totals.push_back(money(split.total, '{' + total_cost_cell(year) + '}'));
    sum = {sum.funder + split.funder, sum.institution + split.institution, sum.total + split.total};
  }
  const std::string all_years = sum_to_the_left(splits.size());
  funder.push_back(money(sum.funder, all_years));
  institution.push_back(money(sum.institution, all_years));
  totals.push_back(money(sum.total, all_years));

  Sheet sheet{"Cost by payer and year, in " + dossier.comparison.currency,
              "Payers",
              cash_flow(dossier).header,
              "lr",
              {funder, institution}};
  sheet.header.front() = "Payer";
  sheet.add_total(totals);
  document.add(sheet);
  if (funding.funder.pays_depreciation)
    document.note(
        "The institution buys the system, and is reimbursed as it depreciates. A negative amount is a net "
        "reimbursement.");
}

void add_operation(Document& document, const Dossier& dossier, const Funding& funding) {
  const CandidateResult& chosen = dossier.result();
  const double grant_years = funding.grant.grant_years;
  const double years = dossier.comparison.years;
  const bool buys_after_grant =
      std::ranges::any_of(chosen.later_purchases, [&](const BillLine& line) { return line.year > grant_years; });
  document.heading("Operation during and after the grant");
  document.say(
      fmt::format("{} needs {}, has a nameplate power of {} kW at most, and draws {} kW on average. ",
                  dossier.plan.existing ? "The whole cluster, with the existing estate," : "The system",
                  counted(static_cast<std::size_t>(chosen.racks), "rack"), grouped(chosen.max_it_kw, 1),
                  grouped(chosen.mean_it_kw, 1)) +
      (grant_years < years
           ? fmt::format("The grant runs for {} years, and the system for {}. Running {} after the grant costs the "
                         "institution {}.",
                         grant_years, years, buys_after_grant ? "and extending it" : "it",
                         dossier.in_words(cost_after_grant(chosen.cost_items, grant_years, years)))
           : "The grant covers its whole service life."));
  document.gap(
      "the institution's commitment to these costs, who will run the system, and how its time will be allocated.");
}

void add_recharge_rate(Document& document, const Dossier& dossier, const Funding& funding) {
  const auto& [funder, grant] = funding;
  const CandidateResult& chosen = dossier.result();
  const auto rate = recharge_rate(chosen, dossier.comparison.years, dossier.plan.finance, funder, grant);
  if (!rate) return;
  Sheet sheet{
      "Calculation of the recharge rate, in " + dossier.comparison.currency, "Recharge rate", {"Step", "Value"}, "lr"};
  const auto add = [&](const std::string& step, Cell value) { sheet.rows.push_back({text(step), std::move(value)}); };
  add("Years in service", number(rate->years_in_service, 2));
  add("Operating cost in an average year: energy, space, support, licences and staff",
      number(rate->operating_cost_per_year, 2,
             fmt::format("(({})*(1+{{tax}}/100)+{})/[-1,0]", sum_of_costs(chosen, kTaxedOperatingCosts, std::nullopt),
                         sum_of_costs(chosen, std::array{CostKind::kStaff}, std::nullopt)),
             "running"));
  const bool buys_later = !chosen.later_purchases.empty();
  std::string depreciable = "{purchase}*(1+{tax}/100)";
  if (funder.bars_recharging) {
    depreciable += "-{request}";
    for (const auto& [year, request] : grant.later_requests) depreciable += fmt::format("+{:.2f}", request.amount());
  }
  add(fmt::format("Capital cost{} with tax{}", buys_later ? " of year 1" : "",
                  funder.bars_recharging ? ", less what the funder paid" : ""),
      number(rate->depreciable_cost, 2, depreciable));
  add("Book life (years)", number(grant.book_years, 1));
  add("Depreciation per year", number(rate->depreciation_per_year, 2, "[-2,0]/[-1,0]"));
  if (buys_later)
    add("Depreciation of later purchases, in an average year", number(rate->later_depreciation_per_year, 2));
  add("GPU-hours used in an average year", number(rate->gpu_hours_per_year));
  add("Rate per GPU-hour, for operating costs only", number(rate->operating_rate, 2, "{running}/[-1,0]"));
  sheet.add_total(
      {text("Total rate per GPU-hour"),
       number(rate->full_rate, 2, buys_later ? "({running}+[-4,0]+[-3,0])/[-2,0]" : "({running}+[-3,0])/[-2,0]")});
  document.heading("Recharge rate");
  document.add(sheet);
  if (dossier.plan.existing)
    document.note(
        "The rate is for the whole cluster. Add any depreciation that is still due on the existing estate, because its "
        "price is not known here.");
  document.note(fmt::format(
      "Three figures should not be confused. The total cost of ownership, {}, is what the system costs all payers "
      "together. The eligible cost, {}, is what the funder's rules recognise. The recharge rate is what users would be "
      "billed.",
      dossier.in_words(chosen.tco), dossier.in_words(grant.eligible)));
}

}  // namespace rackcast::doc
