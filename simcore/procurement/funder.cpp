#include "simcore/procurement/funder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/json_field.hpp"
#include "resources/resources.hpp"

namespace rackcast {

std::string funder_text(const std::string& id) {
  if (std::ranges::count(funder_ids(), id) == 0) throw InputError(unknown("funder", id, funder_ids()));
  return std::string(resource("funders/" + id + ".json"));
}

Funder load_funder(const std::string& id_or_file, const Catalog& catalog) {
  const JsonField root = JsonField::parse(
      id_or_file.ends_with(".json") ? decode_text(read_file(id_or_file)) : funder_text(id_or_file), id_or_file);
  root.require_format("rackcast-funder/1", "a funder's rules");
  root.allow({"format", "name", "as_of", "source", "currency", "eligible", "basis", "share", "least_investment",
              "most_investment", "least_request", "most_request", "bars_recharging", "notes"});
  Funder funder{root.at("name").text(), root.at("as_of").text(), root.at("source").text(),
                root.at("currency").one_of("currency", catalog.currencies.ids())};
  for (const JsonField& category : root.at("eligible").elements())
    funder.eligible.push_back(category.one_of("category", {"Servers", "Network", "Storage", "Racks and cooling"}));
  funder.pays_depreciation = root.at("basis").one_of("basis", {"purchase", "depreciation"}) == "depreciation";
  root.read("share", funder.share, 0, 1);
  root.read("least_investment", funder.least_investment, 0, 1e15);
  root.read("most_investment", funder.most_investment, 0, 1e15);
  root.read("least_request", funder.least_request, 0, 1e15);
  root.read("most_request", funder.most_request, 0, 1e15);
  root.read("bars_recharging", funder.bars_recharging);
  for (const JsonField& note : root.list("notes")) funder.notes.push_back(note.text());
  return funder;
}

GrantSums work_out_grant(const Plan& plan, const Funder& funder, const CandidateResult& candidate,
                         const Catalog& catalog) {
  const std::string currency = plan.currency.value_or(kDefaultCurrency);
  const double years = plan.years.value_or(kDefaultYears);
  const double rate = catalog.convert({{1, 1, {}}, funder.currency}, currency).value();
  GrantSums sums{.grant_years = std::min(years, plan.grant.years),
                 .book_years = plan.grant.book_years.value_or(years),
                 .share = plan.grant.share.value_or(funder.share)};
  for (const BillLine& line : candidate.bill_of_materials) {
    if (std::ranges::count(funder.eligible, line.category) > 0) sums.investment += line.amount;
  }
  sums.investment = sums.investment * (1 + plan.finance.tax_rate);
  // Depreciation starts on delivery.
  const double delivery = plan.finance.lead_months / 12;
  const double claimed = std::clamp(sums.grant_years - delivery, 0.0, sums.book_years);
  sums.eligible =
      funder.pays_depreciation ? sums.investment * (claimed / sums.book_years * plan.grant.use_share) : sums.investment;
  if (funder.most_request) sums.ceiling = Money(*funder.most_request * rate);
  const Money wanted = sums.eligible * sums.share;
  sums.request = std::min(wanted, sums.ceiling.value_or(wanted));

  sums.by_year.resize(candidate.by_year.size() + 1);
  Money so_far;
  for (std::size_t year = 0; year < sums.by_year.size(); ++year) {
    const double done = funder.pays_depreciation && claimed > 0
                            ? std::clamp((static_cast<double>(year) - delivery) / claimed, 0.0, 1.0)
                            : 1;
    so_far += sums.by_year[year] = sums.request * done - so_far;
  }

  const auto check = [&](const char* what, Money amount, const std::optional<double>& least,
                         const std::optional<double>& most) {
    const bool is_low = amount.amount() < least.value_or(0) * rate;
    const bool is_high = amount.amount() > most.value_or(kNever.value()) * rate;
    if (!is_low && !is_high) return;
    sums.conflicts.push_back(fmt::format("The {} of {} is {} the funder's {}.", what, in_words(amount, currency),
                                         is_low ? "below" : "above",
                                         in_words(Money((is_low ? least : most).value_or(0)), funder.currency)));
  };
  check("investment", sums.investment, funder.least_investment, funder.most_investment);
  check("uncapped request", wanted, {}, funder.most_request);
  check("request", sums.request, funder.least_request, {});
  if (sums.share > funder.share)
    sums.conflicts.emplace_back("The plan asks for a larger share than the funder's usual one.");
  return sums;
}

}  // namespace rackcast
